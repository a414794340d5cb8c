//! An immutable picture of who owns what.
//!
//! ```text
//! TenantOwner ─selected by→ Tenant ←owner reference─ Namespace ←in─ RoleBinding
//!                             ↑ owns                      ↑ bound in, or promoted from
//!                        user or group              user, group or ServiceAccount
//! ```
//!
//! The maps share structure between copies, so a change costs what it touches, and a request
//! keeps one copy for as long as it likes.

mod accounts;
mod changes;
mod members;
mod mentions;
mod namespace;
mod owners;
mod pools;
mod proxy_settings;
mod quotas;
mod reflection;
mod settings;
mod tenant;
#[cfg(test)]
mod tests;
mod update;

use std::{collections::BTreeSet, sync::Arc};

pub use accounts::{AccountFacts, Promotion};
pub use changes::{Change, differing};
use imbl::{OrdMap, OrdSet};
use k8s_openapi::api::rbac::v1::PolicyRule;
pub use namespace::{BindingFacts, LAST_APPLIED, NamespaceFacts};
pub use owners::OwnerFacts;
pub use settings::{DEFAULT_USER_GROUP, Settings};
pub use tenant::{TenantFacts, TenantRef};
use tenantgate_api::{CapsuleConfiguration, TenantOwner};

use crate::{authorship::SigningKey, bindings::Granted, user::User};

#[derive(Clone, Default)]
pub struct Snapshot {
    settings: Arc<Settings>,
    configuration: Option<Arc<CapsuleConfiguration>>,
    tenants: OrdMap<String, Arc<TenantFacts>>,
    tenant_owners: OrdMap<String, Arc<TenantOwner>>,
    namespaces: OrdMap<String, Arc<NamespaceFacts>>,
    /// By namespace, then name.
    bindings: OrdMap<String, OrdMap<String, Arc<BindingFacts>>>,
    cluster_roles: OrdMap<String, Arc<[PolicyRule]>>,
    tenants_by_owner: ByPrincipal,
    /// The TenantOwners that make their subject a tenant user.
    aggregated_owners: ByPrincipal,
    namespaces_by_tenant: OrdMap<TenantRef, OrdSet<String>>,
    /// For each kind of promotion, those that carry its label: by namespace, then name.
    accounts: [OrdMap<String, OrdMap<String, Arc<AccountFacts>>>; 2],
    /// By namespace, where there is anything.
    granted: OrdMap<String, Arc<Granted>>,
    namespaces_by_member: ByPrincipal,
    namespaces_by_role: OrdMap<String, OrdSet<String>>,
    tenants_by_role: OrdMap<String, OrdSet<String>>,
    tenants_by_tenant_owner: OrdMap<String, OrdSet<String>>,
    /// `None` while the reflector is off.
    reflection: Option<reflection::Reflection>,
    proxy_settings: proxy_settings::ProxySettings,
    quotas: quotas::Quotas,
    pools: pools::Pools,
    signing_key: Option<Arc<SigningKey>>,
}

/// Names of objects, by the user or group that they mention.
#[derive(Clone, Default)]
struct ByPrincipal {
    users: OrdMap<String, OrdSet<String>>,
    groups: OrdMap<String, OrdSet<String>>,
}

impl Snapshot {
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// `None` once it is deleted, although its settings stay in force.
    pub fn configuration(&self) -> Option<&CapsuleConfiguration> {
        self.configuration.as_deref()
    }

    /// A replica has one before it serves.
    pub fn signing_key(&self) -> Option<&SigningKey> {
        self.signing_key.as_deref()
    }

    pub fn tenant_owner(&self, name: &str) -> Option<&TenantOwner> {
        self.tenant_owners.get(name).map(|owner| &**owner)
    }

    pub fn tenant_owners(&self) -> impl Iterator<Item = &Arc<TenantOwner>> {
        self.tenant_owners.values()
    }

    /// Their names, in order.
    pub fn tenants_selecting(&self, tenant_owner: &str) -> impl Iterator<Item = &String> {
        self.tenants_by_tenant_owner.get(tenant_owner).into_iter().flatten()
    }

    pub fn tenant(&self, name: &str) -> Option<&Arc<TenantFacts>> {
        self.tenants.get(name)
    }

    /// In order of name.
    pub fn tenants(&self) -> impl ExactSizeIterator<Item = &Arc<TenantFacts>> {
        self.tenants.values()
    }

    /// A Tenant made again under an old name does not inherit the old one's namespaces.
    pub fn resolve(&self, reference: &TenantRef) -> Option<&Arc<TenantFacts>> {
        self.tenant(&reference.name).filter(|tenant| tenant.reference == *reference)
    }

    /// In order of name.
    pub fn tenants_owned_by(&self, user: &User) -> Vec<&Arc<TenantFacts>> {
        let names: BTreeSet<_> = self.tenants_by_owner.mentioning(user).collect();
        names.into_iter().filter_map(|name| self.tenant(name)).collect()
    }

    pub fn is_aggregated_owner(&self, user: &User) -> bool {
        self.aggregated_owners.mentioning(user).next().is_some()
    }

    pub fn namespace(&self, name: &str) -> Option<&Arc<NamespaceFacts>> {
        self.namespaces.get(name)
    }

    /// In order of name.
    pub fn namespaces(&self) -> impl Iterator<Item = &Arc<NamespaceFacts>> {
        self.namespaces.values()
    }

    /// In order of name.
    pub fn namespaces_of(&self, tenant: &TenantRef) -> impl Iterator<Item = &Arc<NamespaceFacts>> {
        let names = self.namespaces_by_tenant.get(tenant).into_iter().flatten();
        names.filter_map(|name| self.namespace(name))
    }

    pub fn tenant_of(&self, namespace: &NamespaceFacts) -> Option<&Arc<TenantFacts>> {
        self.resolve(namespace.tenant.as_ref()?)
    }

    pub fn bindings_in(&self, namespace: &str) -> impl Iterator<Item = &Arc<BindingFacts>> {
        self.bindings.get(namespace).into_iter().flat_map(OrdMap::values)
    }

    /// In order of name.
    pub fn named_bindings_in(
        &self,
        namespace: &str,
    ) -> impl Iterator<Item = (&String, &Arc<BindingFacts>)> {
        self.bindings.get(namespace).into_iter().flatten()
    }

    pub fn cluster_role(&self, name: &str) -> Option<&[PolicyRule]> {
        self.cluster_roles.get(name).map(|rules| &**rules)
    }
}

impl ByPrincipal {
    fn mentioning<'a>(&'a self, user: &User) -> impl Iterator<Item = &'a String> {
        let by_group = user.groups.iter().filter_map(|group| self.groups.get(group));
        self.users.get(&user.name).into_iter().chain(by_group).flatten()
    }
}
