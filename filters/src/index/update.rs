//! Applies one object's change to a snapshot, keeping its secondary indexes in step.
//! Each `set_` method removes the object when it is given `None`.

use std::{collections::BTreeSet, sync::Arc};

use imbl::{OrdMap, OrdSet};
use k8s_openapi::{api::rbac::v1::PolicyRule, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use tenantgate_api::{CapsuleConfiguration, Tenant, TenantOwner};

use super::{BindingFacts, ByPrincipal, NamespaceFacts, Settings, Snapshot, TenantFacts};
use crate::{authorship::SigningKey, quota::native, user::Principal};

impl Snapshot {
    /// The settings of one that is removed stay in force.
    pub fn set_configuration(&mut self, configuration: Option<Arc<CapsuleConfiguration>>) {
        if let Some(changed) = configuration.as_ref().filter(|it| it.spec != self.settings.spec) {
            self.set_settings((&changed.spec).into());
        }
        self.configuration = configuration;
    }

    pub fn set_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, Arc::new(settings));
        if !old.makes_the_same_owners(&self.settings) {
            self.tenants.clone().keys().for_each(|name| self.refresh_tenant(name, None));
        }
    }

    pub fn set_signing_key(&mut self, key: SigningKey) {
        self.signing_key = Some(Arc::new(key));
    }

    pub fn set_tenant(&mut self, name: &str, tenant: Option<Arc<Tenant>>) {
        self.set_tenant_quotas(
            name,
            tenant.as_deref().map(native::tenant_quotas).unwrap_or_default(),
        );
        let facts = tenant.map(|object| {
            let known = self.tenant(name).filter(|known| {
                known.readable && known.object.spec.permissions == object.spec.permissions
            });
            let mut facts = TenantFacts::new(object);
            match known {
                Some(known) => self.find_owners(&mut facts, known.tenant_owners.iter()),
                None => self.find_owners(&mut facts, self.tenant_owners.keys()),
            }
            facts
        });
        self.set_tenant_facts(name, facts);
    }

    /// Keeps a Tenant that cannot be read as one with no owners, so its namespaces stay closed.
    /// The quotas that it had stay too.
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

        // A new status changes no Tenant.
        if let (Some(old), Some(new)) = (&old, &owner)
            && (&old.spec, &old.metadata.labels) == (&new.spec, &new.metadata.labels)
        {
            return;
        }
        let selecting = self.tenants().filter(|it| owner.iter().any(|owner| it.selects(owner)));
        let affected = selecting.map(|it| &it.reference.name).chain(self.tenants_selecting(name));
        for tenant in affected.cloned().collect::<BTreeSet<_>>() {
            self.refresh_tenant(&tenant, Some(name));
        }
    }

    pub fn set_namespace(&mut self, name: &str, namespace: Option<NamespaceFacts>) {
        let tenant = namespace.as_ref().and_then(|namespace| namespace.tenant.clone());
        let old = replace(&mut self.namespaces, name, namespace.map(Arc::new));
        let previous = old.as_ref().and_then(|old| old.tenant.clone());
        relink(&mut self.namespaces_by_tenant, name, &previous, &tenant);
        if previous != tenant && self.accounts.iter().any(|all| all.contains_key(name)) {
            previous.iter().chain(&tenant).for_each(|it| self.refresh_tenant(&it.name, None));
        }
        self.refresh_grants(name);
        self.refresh_selections(name);
        self.refresh_quotas(name, old.as_deref());
        self.refresh_pools(name);
    }

    pub fn set_binding(&mut self, namespace: &str, name: &str, binding: Option<BindingFacts>) {
        self.reflect(namespace, name, binding.as_ref());
        replace_within(&mut self.bindings, namespace, name, binding.map(Arc::new));
    }

    pub fn set_cluster_role(&mut self, name: &str, rules: Option<Vec<PolicyRule>>) {
        replace(&mut self.cluster_roles, name, rules.map(Arc::from));
    }

    /// Finds a Tenant's owners again. `tenant_owner` is one that it may have come to select.
    pub(super) fn refresh_tenant(&mut self, name: &str, tenant_owner: Option<&str>) {
        let Some(known) = self.tenant(name).filter(|known| known.readable) else { return };
        let mut candidates = known.tenant_owners.clone();
        candidates.extend(tenant_owner.map(Into::into));
        let mut facts = TenantFacts::new(known.object.clone());
        self.find_owners(&mut facts, candidates.iter());
        self.set_tenant_facts(name, Some(facts));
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
        let versions = [old.as_deref(), facts.as_deref()];
        let [former, current] = versions.map(|it| it.into_iter().flat_map(|it| &it.tenant_owners));
        relink(&mut self.tenants_by_tenant_owner, name, former, current);

        if matches!(versions, [Some(old), Some(new)] if old.demands_the_same(new)) {
            return;
        }
        let [former, current] = versions.map(|it| it.into_iter().flat_map(TenantFacts::roles));
        relink(&mut self.tenants_by_role, name, former, current);
        let references: BTreeSet<_> = versions.iter().flatten().map(|it| &it.reference).collect();
        for reference in references {
            let namespaces = self.namespaces_by_tenant.get(reference).cloned();
            namespaces.iter().flatten().for_each(|namespace| self.refresh_grants(namespace));
        }
    }
}

impl ByPrincipal {
    pub(super) fn replace(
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

pub(super) fn replace<V: Clone>(
    map: &mut OrdMap<String, V>,
    name: &str,
    value: Option<V>,
) -> Option<V> {
    match value {
        Some(value) => map.insert(name.into(), value),
        None => map.remove(name),
    }
}

pub(super) fn replace_within<V: Clone>(
    map: &mut OrdMap<String, OrdMap<String, V>>,
    namespace: &str,
    name: &str,
    value: Option<V>,
) {
    let within = map.entry(namespace.into()).or_default();
    replace(within, name, value);
    if within.is_empty() {
        map.remove(namespace);
    }
}

/// Moves `name` from under the `old` keys to under the `new` ones.
pub(super) fn relink<'a, K: Ord + Clone + 'a>(
    map: &mut OrdMap<K, OrdSet<String>>,
    name: &str,
    old: impl IntoIterator<Item = &'a K>,
    new: impl IntoIterator<Item = &'a K>,
) {
    old.into_iter().for_each(|key| unlink(map, key, name));
    for key in new {
        map.entry(key.clone()).or_default().insert(name.into());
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
