//! Applies one object's change to a snapshot, keeping its secondary indexes in step.
//! Each `set_` method removes the object when it is given `None`.

use std::sync::Arc;

use imbl::{OrdMap, OrdSet};
use k8s_openapi::{api::rbac::v1::PolicyRule, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use tenantgate_api::{Tenant, TenantOwner};

use super::{BindingFacts, ByPrincipal, NamespaceFacts, Settings, Snapshot, TenantFacts};
use crate::user::Principal;

impl Snapshot {
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = Arc::new(settings);
    }

    pub fn set_tenant(&mut self, name: &str, tenant: Option<Arc<Tenant>>) {
        let facts = tenant.map(|tenant| TenantFacts::new(tenant, self.tenant_owners.values()));
        self.set_tenant_facts(name, facts);
    }

    /// Keeps a Tenant that cannot be read as one with no owners, so its namespaces stay closed.
    pub fn set_unreadable_tenant(&mut self, name: &str, metadata: ObjectMeta, cause: String) {
        self.set_tenant_facts(name, Some(TenantFacts::unreadable(metadata, cause)));
    }

    pub fn set_tenant_owner(&mut self, name: &str, owner: Option<Arc<TenantOwner>>) {
        let old = replace(&mut self.tenant_owners, name, owner.clone());
        let aggregated = |owner: &Option<Arc<TenantOwner>>| {
            let spec = &owner.as_ref().filter(|owner| owner.spec.aggregate)?.spec;
            Principal::of_subject(spec.kind, &spec.name)
        };
        self.aggregated_owners.replace(name, aggregated(&old), aggregated(&owner));

        let affected: Vec<_> = (self.tenants.values())
            .filter(|tenant| old.iter().chain(&owner).any(|owner| tenant.selects(owner)))
            .cloned()
            .collect();
        for tenant in affected {
            self.set_tenant(&tenant.reference.name, Some(tenant.object.clone()));
        }
    }

    pub fn set_namespace(&mut self, name: &str, namespace: Option<NamespaceFacts>) {
        let tenant = namespace.as_ref().and_then(|namespace| namespace.tenant.clone());
        let old = replace(&mut self.namespaces, name, namespace.map(Arc::new));
        if let Some(previous) = old.and_then(|old| old.tenant.clone()) {
            unlink(&mut self.namespaces_by_tenant, &previous, name);
        }
        if let Some(tenant) = tenant {
            self.namespaces_by_tenant.entry(tenant).or_default().insert(name.into());
        }
    }

    pub fn set_binding(&mut self, namespace: &str, name: &str, binding: Option<BindingFacts>) {
        let bindings = self.bindings.entry(namespace.into()).or_default();
        replace(bindings, name, binding.map(Arc::new));
        if bindings.is_empty() {
            self.bindings.remove(namespace);
        }
    }

    pub fn set_cluster_role(&mut self, name: &str, rules: Option<Vec<PolicyRule>>) {
        replace(&mut self.cluster_roles, name, rules.map(Arc::from));
    }

    fn set_tenant_facts(&mut self, name: &str, mut facts: Option<TenantFacts>) {
        if let (Some(facts), Some(previous)) = (&mut facts, self.tenant(name)) {
            facts.inherit_policy(previous);
        }
        let facts = facts.map(Arc::new);
        let old = replace(&mut self.tenants, name, facts.clone());
        let principals = |facts: &Option<Arc<TenantFacts>>| -> Vec<Principal> {
            let owners = facts.iter().flat_map(|facts| &facts.owners);
            owners.map(|owner| owner.principal.clone()).collect()
        };
        self.tenants_by_owner.replace(name, principals(&old), principals(&facts));
    }
}

impl ByPrincipal {
    fn replace(
        &mut self,
        object: &str,
        old: impl IntoIterator<Item = Principal>,
        new: impl IntoIterator<Item = Principal>,
    ) {
        for principal in old {
            let (map, key) = self.slot(principal);
            unlink(map, &key, object);
        }
        for principal in new {
            let (map, key) = self.slot(principal);
            map.entry(key).or_default().insert(object.into());
        }
    }

    fn slot(&mut self, principal: Principal) -> (&mut OrdMap<String, OrdSet<String>>, String) {
        match principal {
            Principal::User(name) => (&mut self.users, name),
            Principal::Group(name) => (&mut self.groups, name),
        }
    }
}

fn replace<V: Clone>(map: &mut OrdMap<String, V>, name: &str, value: Option<V>) -> Option<V> {
    match value {
        Some(value) => map.insert(name.into(), value),
        None => map.remove(name),
    }
}

fn unlink<K: Ord + Clone>(map: &mut OrdMap<K, OrdSet<String>>, key: &K, name: &str) {
    if let Some(names) = map.get_mut(key) {
        names.remove(name);
        if names.is_empty() {
            map.remove(key);
        }
    }
}
