//! What has to be reconciled between two snapshots.

use std::collections::BTreeSet;

use imbl::{OrdMap, ordmap::DiffItem};

use super::{Snapshot, TenantFacts};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Configuration,
    Namespace(String),
    Tenant(String),
}

impl Snapshot {
    /// Against an empty snapshot, this is everything.
    pub fn changes_since(&self, old: &Self) -> BTreeSet<Change> {
        let mut changes = BTreeSet::new();
        if !std::sync::Arc::ptr_eq(&self.settings, &old.settings) {
            changes.insert(Change::Configuration);
        }
        for name in differing(&old.tenants, &self.tenants) {
            changes.insert(Change::Tenant(name.clone()));
            // Our own status writes change a Tenant too, and must not revisit its namespaces.
            if let Some(tenant) = self.tenant(name)
                && old.tenant(name).is_none_or(|before| !same_demands(before, tenant))
            {
                let namespaces = self.namespaces_of(&tenant.reference);
                changes.extend(namespaces.map(|facts| Change::Namespace(facts.name.clone())));
            }
        }
        for name in differing(&old.namespaces, &self.namespaces) {
            changes.insert(Change::Namespace(name.clone()));
            let versions = [old.namespace(name), self.namespace(name)].into_iter().flatten();
            let tenants = versions.filter_map(|namespace| namespace.tenant.as_ref());
            changes.extend(tenants.map(|tenant| Change::Tenant(tenant.name.clone())));
        }
        changes.extend(differing(&old.bindings, &self.bindings).cloned().map(Change::Namespace));
        changes
    }
}

fn same_demands(before: &TenantFacts, after: &TenantFacts) -> bool {
    before.reference == after.reference
        && before.owners == after.owners
        && before.object.metadata.generation == after.object.metadata.generation
}

fn differing<'a, V: PartialEq>(
    old: &'a OrdMap<String, V>,
    new: &'a OrdMap<String, V>,
) -> impl Iterator<Item = &'a String> {
    old.diff(new).map(|item| match item {
        DiffItem::Add(key, _)
        | DiffItem::Remove(key, _)
        | DiffItem::Update { new: (key, _), .. } => key,
    })
}
