//! Who sees what, and why.
//!
//! ```text
//! index ─grants→ rights, each with its basis ─summed→ View ─for one kind→ Sight
//! ```
//!
//! A view keeps the rights alone, so that it changes only when they do. [`explain`] keeps the bases.

mod basis;
mod grants;
mod kinds;
mod quotas;
pub mod settings;
mod sight;
mod standing;
#[cfg(test)]
mod tests;
pub mod why;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;

pub use self::{
    basis::Basis,
    kinds::{
        DEFINITIONS, GLOBAL_CUSTOM_QUOTAS, Kind, NAMESPACES, NODE_METRICS, NODES, TENANTS, VOLUMES,
    },
    sight::{Item, Sight},
    standing::{Reach, Standing, owns},
};
use self::{
    grants::{Right, Write},
    settings::Selection,
    sight::{Proof, Test},
};
use crate::{
    index::{Snapshot, TenantRef},
    request::Verb,
    user::User,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    owned: BTreeSet<TenantRef>,
    namespaces: Sight,
    across: BTreeSet<String>,
    /// For the other kinds that have a rule of their own, before GlobalProxySettings.
    sights: BTreeMap<Kind, Sight>,
    /// By their description, which orders them and drops repeats.
    selections: BTreeMap<String, Arc<Selection>>,
    writes: BTreeMap<(Kind, Write), Sight>,
    /// Whether each of their Tenants has a `nodeSelector`; `None` when they have no Tenant.
    is_kept_to_nodes: Option<bool>,
}

/// Leave to use our own credentials, for a caller who gets only what their view holds.
#[derive(Clone, Copy, Debug)]
pub struct Permit(());

/// Each basis of the user's view, with the view that it would give alone.
pub fn explain<'a>(user: &User, snapshot: &'a Snapshot) -> Vec<(Basis<'a>, View)> {
    let mut parts = BTreeMap::new();
    grants::each(user, snapshot, &mut |basis, right| {
        parts.entry(basis).or_insert_with(View::empty).add(right);
    });
    parts.into_iter().collect()
}

impl View {
    pub fn of(user: &User, snapshot: &Snapshot) -> Self {
        let mut view = Self::empty();
        grants::each(user, snapshot, &mut |_, right| view.add(right));
        view
    }

    /// Those that they own. The sight of Tenants has all that they see.
    pub fn tenants(&self) -> &BTreeSet<TenantRef> {
        &self.owned
    }

    pub fn namespaces(&self) -> &BTreeSet<String> {
        self.namespaces.named()
    }

    /// Those in which a list across namespaces asks RBAC. None is [`Reach::Closed`].
    pub fn namespaces_across(&self) -> &BTreeSet<String> {
        &self.across
    }

    /// Whether a Namespace with these references is of a Tenant that they own, even if the index
    /// has not heard of it yet.
    pub fn holds_namespace(&self, references: &[OwnerReference]) -> bool {
        let tenant = references.iter().find_map(TenantRef::of_reference);
        tenant.is_some_and(|tenant| self.owned.contains(&tenant))
    }

    /// What they see of a cluster-scoped kind. `None` leaves the kind to RBAC alone.
    pub fn sight(&self, group: &str, plural: &str) -> Option<Sight> {
        let kind = Kind::of(group, plural);
        let mut sight = match kind {
            Some(NAMESPACES) => return Some(self.namespaces.clone()),
            Some(NODE_METRICS) => self.sight(NODES.group, NODES.plural),
            _ => kind.map(|kind| self.sights.get(&kind).cloned().unwrap_or_default()),
        };
        for selection in self.selections.values().filter(|it| it.covers(group, plural)) {
            sight.get_or_insert_default().add(Test::labels(&selection.selector));
        }
        sight
    }

    /// Whether a cluster-wide right in RBAC shows them the whole of a cluster-scoped kind.
    pub fn yields_to_rbac(&self, group: &str, plural: &str) -> bool {
        match Kind::of(group, plural) {
            Some(NODES | NODE_METRICS) => self.is_kept_to_nodes != Some(true),
            kind => kind.is_none(),
        }
    }

    /// The API groups, or `*`, in which GlobalProxySettings show them something.
    pub fn selected_groups(&self) -> impl Iterator<Item = &str> {
        self.selections.values().flat_map(|it| &it.groups).map(String::as_str)
    }

    pub fn permit(&self) -> Permit {
        Permit(())
    }

    /// Leave to update, patch or delete this object, from an owner's `proxySettings`.
    pub fn write_permit(
        &self,
        verb: Verb,
        group: &str,
        plural: &str,
        item: &Item<'_>,
    ) -> Option<Permit> {
        self.writable(verb, group, plural)?.shows(item).then_some(Permit(()))
    }

    /// Whether [`Self::write_permit`] could be given for some object of the kind.
    pub fn may_write_some(&self, verb: Verb, group: &str, plural: &str) -> bool {
        self.writable(verb, group, plural).is_some()
    }

    /// Whether a Tenant that they do not own may use one of these versions of an object, and not
    /// the other.
    pub fn differs_for_others(
        &self,
        kind: Kind,
        [old, new]: [&Item<'_>; 2],
        snapshot: &Snapshot,
    ) -> bool {
        let others = snapshot.tenants().filter(|tenant| !self.owned.contains(&tenant.reference));
        let mut tests = others.filter_map(|tenant| grants::usable(tenant, kind));
        old.labels != new.labels && tests.any(|test| test.passes(old) != test.passes(new))
    }

    fn writable(&self, verb: Verb, group: &str, plural: &str) -> Option<&Sight> {
        self.writes.get(&(Kind::of(group, plural)?, Write::of(verb)?))
    }

    fn empty() -> Self {
        Self {
            owned: BTreeSet::new(),
            namespaces: Sight::of_names_only(),
            across: BTreeSet::new(),
            sights: BTreeMap::new(),
            selections: BTreeMap::new(),
            writes: BTreeMap::new(),
            is_kept_to_nodes: None,
        }
    }

    fn add(&mut self, right: Right<'_>) {
        match right {
            Right::Own(tenant) => drop(self.owned.insert(tenant.clone())),
            Right::Tenant(TenantRef { name, uid }) => {
                let proof = Proof { uid: Some(uid.clone()), tenant: None };
                self.sights.entry(TENANTS).or_default().add_name(name, Some(proof));
            }
            Right::Namespace { name, proof, across } => {
                self.namespaces.add_name(name, proof);
                self.across.extend(across.then(|| name.to_owned()));
            }
            Right::Quota { kind, name, uid } => {
                let proof = Proof { uid: Some(uid.into()), tenant: None };
                self.sights.entry(kind).or_default().add_name(name, Some(proof));
            }
            Right::See(kind, test) => self.sights.entry(kind).or_default().add(test),
            Right::Write(kind, write, test) => {
                self.writes.entry((kind, write)).or_default().add(test)
            }
            Right::Selected(selection) => {
                if selection.covers(NAMESPACES.group, NAMESPACES.plural) {
                    self.namespaces.add(Test::labels(&selection.selector));
                }
                self.selections.insert(selection.to_string(), selection.clone());
            }
            Right::KeptToNodes(is_kept) => *self.is_kept_to_nodes.get_or_insert(true) &= is_kept,
        }
    }
}
