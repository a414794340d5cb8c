//! Every right that a user has, with its basis. Views and their explanations both come from here.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use tenantgate_api::{ProxyOperation, Selector};

use super::{
    Basis, Kind, NODES, Reach, VOLUMES,
    settings::Selection,
    sight::{Proof, Test},
};
use crate::{
    admit::classes::{self, ClassKind},
    index::{NamespaceFacts, Snapshot, TenantFacts, TenantRef},
    labels,
    request::Verb,
    user::{Principal, User},
};

pub(super) enum Right<'a> {
    Own(&'a TenantRef),
    Tenant(&'a TenantRef),
    Namespace {
        name: &'a str,
        /// `None` where a selection shows it.
        proof: Option<Proof>,
        across: bool,
    },
    /// A pool or a global quota.
    Quota {
        kind: Kind,
        name: &'a str,
        uid: &'a str,
    },
    See(Kind, Test),
    Write(Kind, Write, Test),
    Selected(&'a Arc<Selection>),
    /// Whether one of their Tenants has a `nodeSelector`.
    KeptToNodes(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Write {
    Update,
    Delete,
}

type Give<'g, 'a> = &'g mut dyn FnMut(Basis<'a>, Right<'a>);

/// Ownership comes first, so that a view does not change as the owners' bindings are made.
pub(super) fn each<'a>(user: &User, snapshot: &'a Snapshot, give: Give<'_, 'a>) {
    let mut seen = BTreeSet::new();
    let mut noting = |basis, right: Right<'a>| {
        if let Right::Namespace { name, .. } = &right {
            seen.insert(*name);
        }
        give(basis, right);
    };
    let mut grants = Grants { user, snapshot, give: &mut noting, whole: BTreeSet::new() };
    grants.as_owner();
    grants.as_member();
    grants.by_proxy_settings();
    grants.by_reflection();
    grants.by_global_settings();
    super::quotas::within(&seen, snapshot).for_each(|right| give(Basis::Namespaces, right));
}

struct Grants<'g, 'a> {
    user: &'g User,
    snapshot: &'a Snapshot,
    give: Give<'g, 'a>,
    /// The Tenants whose whole view has been given, to which a lesser grant adds nothing.
    whole: BTreeSet<&'a TenantRef>,
}

impl<'a> Grants<'_, 'a> {
    fn as_owner(&mut self) {
        for tenant in self.snapshot.tenants_owned_by(self.user) {
            let basis = Basis::Owner { tenant: &tenant.reference.name };
            self.whole.insert(&tenant.reference);
            (self.give)(basis, Right::Own(&tenant.reference));
            (self.give)(basis, Right::KeptToNodes(has_node_selector(tenant)));
            self.tenant(basis, tenant);
            for NamespaceFacts { name, tenant, .. } in self.namespaces_of(tenant) {
                let proof = Some(Proof { uid: None, tenant: tenant.clone() });
                (self.give)(basis, Right::Namespace { name, proof, across: true });
            }
            self.by_owner_settings(tenant);
        }
    }

    fn by_owner_settings(&mut self, tenant: &'a TenantFacts) {
        let (spec, user) = (&tenant.object.spec, self.user);
        let theirs = spec.owners.iter().enumerate().filter(|(_, owner)| {
            !owner.proxy_settings.is_empty()
                && Principal::of_subject(owner.kind, &owner.name).is_some_and(|it| it.names(user))
        });
        for (owner, listed) in theirs {
            let basis = Basis::OwnerSettings { tenant: &tenant.reference.name, owner };
            for setting in &listed.proxy_settings {
                let kind = Kind::from(setting.kind);
                let Some(test) = usable(tenant, kind) else { continue };
                for operation in &setting.operations {
                    let right = match operation {
                        ProxyOperation::List => Right::See(kind, test.clone()),
                        _ if spec.cordoned => continue,
                        ProxyOperation::Update => Right::Write(kind, Write::Update, test.clone()),
                        ProxyOperation::Delete => Right::Write(kind, Write::Delete, test.clone()),
                    };
                    (self.give)(basis, right);
                }
            }
        }
    }

    fn as_member(&mut self) {
        let (snapshot, mut met) = (self.snapshot, BTreeSet::new());
        let bound = snapshot.namespaces_binding(self.user).into_iter();
        for namespace in bound.filter_map(|name| snapshot.namespace(name)) {
            let tenant = snapshot.tenant_of(namespace);
            let Some(tenant) = tenant.filter(|it| !self.whole.contains(&it.reference)) else {
                continue;
            };
            let basis = Basis::Member { tenant: &tenant.reference.name };
            if met.insert(&tenant.reference) {
                (self.give)(basis, Right::KeptToNodes(has_node_selector(tenant)));
                self.tenant(basis, tenant);
            }
            let proof =
                Proof { uid: Some(namespace.uid.clone()), tenant: namespace.tenant.clone() };
            self.namespace(basis, namespace, Some(proof));
        }
    }

    /// Tenants write these, so only their subjects are read: nothing in one chooses what is shown.
    fn by_proxy_settings(&mut self) {
        let snapshot = self.snapshot;
        for (namespace, setting) in snapshot.proxy_settings_naming(self.user) {
            let tenant = snapshot.namespace(namespace).and_then(|it| snapshot.tenant_of(it));
            let Some(tenant) = tenant.filter(|it| it.readable && self.whole.insert(&it.reference))
            else {
                continue;
            };
            let basis = Basis::Shared { tenant: &tenant.reference.name, namespace, setting };
            self.tenant(basis, tenant);
            for namespace in self.namespaces_of(tenant) {
                let proof = Proof { uid: None, tenant: namespace.tenant.clone() };
                self.namespace(basis, namespace, Some(proof));
            }
        }
    }

    fn by_reflection(&mut self) {
        for across in [true, false] {
            for (name, binding) in self.snapshot.reflected(self.user, across) {
                let Some(namespace) = self.snapshot.namespace(name) else { continue };
                let proof = Some(Proof { uid: Some(namespace.uid.clone()), tenant: None });
                let basis = Basis::Reflected { namespace: name, binding };
                (self.give)(basis, Right::Namespace { name, proof, across });
            }
        }
    }

    fn by_global_settings(&mut self) {
        let snapshot = self.snapshot;
        for (settings, grant, selected) in snapshot.global_grants(self.user) {
            let basis = Basis::Global { settings, rule: grant.rule };
            (self.give)(basis, Right::Selected(&grant.selection));
            for namespace in selected.iter().filter_map(|name| snapshot.namespace(name)) {
                self.namespace(basis, namespace, None);
            }
        }
    }

    /// The Tenant itself, and the cluster-scoped objects that it may use.
    fn tenant(&mut self, basis: Basis<'a>, tenant: &'a TenantFacts) {
        (self.give)(basis, Right::Tenant(&tenant.reference));
        let nodes = has_node_selector(tenant).then_some(NODES);
        for kind in classes::KINDS.map(Kind::from).into_iter().chain([VOLUMES]).chain(nodes) {
            if let Some(test) = usable(tenant, kind) {
                (self.give)(basis, Right::See(kind, test));
            }
        }
    }

    /// To see a namespace does not open it: across namespaces, a ClusterRoleBinding would read it.
    fn namespace(&mut self, basis: Basis<'a>, facts: &'a NamespaceFacts, proof: Option<Proof>) {
        let across = Reach::of(self.user, Some(facts), self.snapshot) != Reach::Closed;
        (self.give)(basis, Right::Namespace { name: &facts.name, proof, across });
    }

    fn namespaces_of(
        &self,
        tenant: &'a TenantFacts,
    ) -> impl Iterator<Item = &'a NamespaceFacts> + use<'a> {
        self.snapshot.namespaces_of(&tenant.reference).map(|namespace| &**namespace)
    }
}

impl Write {
    pub fn of(verb: Verb) -> Option<Self> {
        match verb {
            Verb::Update | Verb::Patch => Some(Self::Update),
            Verb::Delete => Some(Self::Delete),
            _ => None,
        }
    }
}

fn has_node_selector(tenant: &TenantFacts) -> bool {
    !tenant.object.spec.node_selector.is_empty()
}

/// The nodes, volumes or classes that the Tenant may use. `None` when there can be none.
pub(super) fn usable(tenant: &TenantFacts, kind: Kind) -> Option<Test> {
    let labelled = |labels: BTreeMap<String, String>| {
        let selector = LabelSelector { match_labels: Some(labels), match_expressions: None };
        Selector::try_from(&selector).ok().map(|selector| Test::labels(&selector))
    };
    match kind {
        NODES => labelled(tenant.object.spec.node_selector.clone()),
        VOLUMES => labelled([(labels::TENANT.into(), tenant.reference.name.clone())].into()),
        _ => {
            let class = ClassKind::of_resource(kind.group, kind.plural)?;
            match tenant.policy().options.classes.shared(class) {
                None => Some(Test::All),
                Some(limit) => (!limit.allows_nothing()).then(|| Test::Class(limit.clone())),
            }
        }
    }
}
