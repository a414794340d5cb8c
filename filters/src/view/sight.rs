//! What one user sees of one cluster-scoped kind, judged on each object's own metadata.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::{
    api::authorization::v1::ResourceRule, apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use tenantgate_api::Selector;

use crate::{admit::classes::Allowance, index::TenantRef, pairs};

pub(super) const ANY: &str = "*";

#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub name: &'a str,
    pub uid: &'a str,
    pub labels: &'a BTreeMap<String, String>,
    pub owner_references: &'a [OwnerReference],
}

/// Cheap to clone. The default shows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sight(Arc<Parts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Parts {
    names: BTreeSet<String>,
    /// Whether an object that passes a test must be among the names as well.
    names_only: bool,
    proofs: BTreeMap<String, Proof>,
    /// By their description, which orders them and drops repeats.
    tests: BTreeMap<String, Test>,
    /// For CRDs: plurals by group, with none that a wildcard covers.
    kinds: BTreeMap<String, BTreeSet<String>>,
}

/// What a named object must still have, since the index that named it may lag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Proof {
    pub uid: Option<String>,
    pub tenant: Option<TenantRef>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Test {
    All,
    Labels(Selector),
    Class(Arc<Allowance>),
}

impl Sight {
    pub fn shows(&self, item: &Item<'_>) -> bool {
        let Parts { names, names_only, proofs, tests, .. } = &*self.0;
        let defines = |(plural, group)| self.0.lists(group, plural);
        (!names_only || names.contains(item.name))
            && (proofs.get(item.name).is_some_and(|proof| proof.holds(item))
                || tests.values().any(|test| test.passes(item))
                || item.name.split_once('.').is_some_and(defines))
    }

    /// Whether it shows nothing, whatever exists.
    pub fn is_empty(&self) -> bool {
        self.names().is_some_and(BTreeSet::is_empty)
    }

    /// When it can show no other names.
    pub fn names(&self) -> Option<&BTreeSet<String>> {
        let Parts { names, names_only, tests, kinds, .. } = &*self.0;
        (*names_only || tests.is_empty() && kinds.is_empty()).then_some(names)
    }

    /// Also shows the CRDs of the kinds that these rules allow to list, within [`pairs::BUDGET`].
    #[must_use]
    pub fn with_listable_kinds(mut self, rules: &[ResourceRule]) -> Self {
        let parts = Arc::make_mut(&mut self.0);
        for rule in pairs::listing(rules) {
            for group in rule.api_groups.into_iter().flatten() {
                let plurals = rule.resources.iter().flatten().cloned();
                parts.kinds.entry(group).or_default().extend(plurals);
            }
        }
        parts.drop_covered_kinds();
        self
    }

    pub(super) fn of_names_only() -> Self {
        Self(Arc::new(Parts { names_only: true, ..Parts::default() }))
    }

    pub(super) fn named(&self) -> &BTreeSet<String> {
        &self.0.names
    }

    /// The first proof for a name stays, so that a second grant of it changes nothing. With none,
    /// the object must pass a test.
    pub(super) fn add_name(&mut self, name: &str, proof: Option<Proof>) {
        let parts = Arc::make_mut(&mut self.0);
        parts.names.insert(name.into());
        if let Some(proof) = proof {
            parts.proofs.entry(name.into()).or_insert(proof);
        }
    }

    pub(super) fn add(&mut self, test: Test) {
        let tests = &mut Arc::make_mut(&mut self.0).tests;
        let description = match &test {
            _ if tests.contains_key(ANY) => return,
            Test::All => {
                tests.clear();
                ANY.into()
            }
            Test::Labels(selector) => format!("labels {selector}"),
            Test::Class(allowance) => format!("classes {allowance}"),
        };
        tests.insert(description, test);
    }
}

impl Parts {
    fn lists(&self, group: &str, plural: &str) -> bool {
        let mut plurals = [group, ANY].into_iter().filter_map(|group| self.kinds.get(group));
        plurals.any(|plurals| plurals.contains(plural) || plurals.contains(ANY))
    }

    fn drop_covered_kinds(&mut self) {
        let everywhere = self.kinds.get(ANY).cloned().unwrap_or_default();
        let shows_all = self.tests.contains_key(ANY);
        self.kinds.retain(|group, plurals| {
            if plurals.contains(ANY) {
                plurals.retain(|plural| plural == ANY);
            }
            if group != ANY {
                plurals.retain(|plural| !everywhere.contains(plural) && !everywhere.contains(ANY));
            }
            !shows_all && !plurals.is_empty()
        });
    }
}

impl Proof {
    fn holds(&self, item: &Item<'_>) -> bool {
        let tenant = || item.owner_references.iter().find_map(TenantRef::of_reference);
        self.uid.as_ref().is_none_or(|uid| uid == item.uid)
            && (self.tenant.is_none() || self.tenant == tenant())
    }
}

impl Test {
    pub fn labels(selector: &Selector) -> Self {
        if *selector == Selector::default() { Self::All } else { Self::Labels(selector.clone()) }
    }

    pub fn passes(&self, item: &Item<'_>) -> bool {
        match self {
            Self::All => true,
            Self::Labels(selector) => selector.matches(item.labels),
            Self::Class(allowance) => allowance.allows(item.name, item.labels),
        }
    }
}
