//! What has to be reconciled between two snapshots.

use std::collections::BTreeSet;

use imbl::{OrdMap, ordmap::DiffItem};

use super::Snapshot;
use crate::life::awaited_tenant;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Configuration,
    GlobalProxySettings(String),
    Namespace(String),
    /// By namespace and name.
    ProxySetting(String, String),
    Tenant(String),
    TenantOwner(String),
}

impl Snapshot {
    /// Against an empty snapshot, this is everything.
    pub fn changes_since(&self, old: &Self) -> BTreeSet<Change> {
        let mut changes = BTreeSet::new();
        if !std::sync::Arc::ptr_eq(&self.settings, &old.settings)
            || self.configuration != old.configuration
        {
            changes.insert(Change::Configuration);
        }
        for name in differing(&old.tenants, &self.tenants) {
            changes.insert(Change::Tenant(name.clone()));
            let versions = [old.tenant(name), self.tenant(name)];
            // The configuration's status lists the Tenants, and a TenantOwner's those that it owns.
            changes.extend(versions.contains(&None).then_some(Change::Configuration));
            let none = BTreeSet::new();
            let [before, after] = versions.map(|it| it.map_or(&none, |it| &it.tenant_owners));
            changes.extend(before.symmetric_difference(after).cloned().map(Change::TenantOwner));
            // Our own status writes change a Tenant too, and must not revisit its namespaces.
            if let Some(tenant) = self.tenant(name)
                && old.tenant(name).is_none_or(|before| !before.demands_the_same(tenant))
            {
                let namespaces = self.namespaces_of(&tenant.reference);
                changes.extend(namespaces.map(|facts| Change::Namespace(facts.name.clone())));
            }
        }
        let is_new =
            |name: &str| self.tenant(name).is_some_and(|it| old.resolve(&it.reference).is_none());
        if differing(&old.tenants, &self.tenants).any(|name| is_new(name)) {
            let due = self.namespaces.values().filter(|it| awaited_tenant(it).is_some_and(is_new));
            changes.extend(due.map(|facts| Change::Namespace(facts.name.clone())));
        }
        for name in differing(&old.namespaces, &self.namespaces) {
            changes.insert(Change::Namespace(name.clone()));
            let versions = [old.namespace(name), self.namespace(name)].into_iter().flatten();
            let tenants = versions.filter_map(|namespace| namespace.tenant.as_ref());
            changes.extend(tenants.map(|tenant| Change::Tenant(tenant.name.clone())));
        }
        changes.extend(differing(&old.bindings, &self.bindings).cloned().map(Change::Namespace));
        for name in differing(&old.tenant_owners, &self.tenant_owners) {
            changes.extend([Change::TenantOwner(name.clone()), Change::Configuration]);
        }
        for role in differing(&old.cluster_roles, &self.cluster_roles) {
            if old.cluster_role(role).is_some() != self.cluster_role(role).is_some() {
                changes.extend(self.tenants_binding(role).cloned().map(Change::Tenant));
            }
        }
        changes.extend(self.proxy_settings.changes_since(&old.proxy_settings, &changes));
        changes
    }
}

/// The keys that are added, changed or removed.
pub fn differing<'a, K: Ord, V: PartialEq>(
    old: &'a OrdMap<K, V>,
    new: &'a OrdMap<K, V>,
) -> impl Iterator<Item = &'a K> {
    old.diff(new).map(|item| match item {
        DiffItem::Add(key, _)
        | DiffItem::Remove(key, _)
        | DiffItem::Update { new: (key, _), .. } => key,
    })
}
