//! For whom a replication makes its items: each namespace, each Tenant, or nobody.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use tenantgate_api::{ReplicationScope, ResourceBlock, Selector};

use super::{Address, Definition, Labels, Replication};
use crate::{
    index::{NamespaceFacts, Snapshot, TenantFacts},
    template::fast,
};

#[derive(Clone, Default)]
pub struct Target {
    pub tenant: Option<Arc<TenantFacts>>,
    pub namespace: Option<Arc<NamespaceFacts>>,
}

impl Replication {
    /// The Tenant of a TenantResource, or those that a GlobalTenantResource selects.
    pub fn tenants(&self, snapshot: &Snapshot) -> Result<Vec<Arc<TenantFacts>>, String> {
        let Definition::Global(spec) = &self.definition else {
            let home = snapshot.namespace(self.namespace().unwrap_or_default());
            let tenant = home.and_then(|home| snapshot.tenant_of(home));
            return Ok(vec![tenant.ok_or("its namespace belongs to no Tenant")?.clone()]);
        };
        let selector = compile("tenantSelector", spec.tenant_selector.as_ref())?;
        let is_selected = |tenant: &&Arc<TenantFacts>| {
            selector.matches(tenant.object.metadata.labels.as_ref().unwrap_or(&Labels::new()))
        };
        Ok(snapshot.tenants().filter(is_selected).cloned().collect())
    }

    pub fn targets(&self, tenants: &[Arc<TenantFacts>], snapshot: &Snapshot) -> Vec<Target> {
        let target = |tenant: &Arc<TenantFacts>, namespace| Target {
            tenant: Some(tenant.clone()),
            namespace,
        };
        match self.scope() {
            ReplicationScope::None => vec![Target::default()],
            ReplicationScope::Tenant => tenants.iter().map(|tenant| target(tenant, None)).collect(),
            ReplicationScope::Namespace => (tenants.iter())
                .flat_map(|tenant| {
                    let living =
                        snapshot.namespaces_of(&tenant.reference).filter(|it| !it.terminating);
                    living.map(move |namespace| target(tenant, Some(namespace.clone())))
                })
                .collect(),
        }
    }

    /// The names of the target that would make this address, in the present scope.
    pub fn maker<'a>(&self, address: &'a Address) -> (&'a str, &'a str) {
        let is_per_namespace = self.scope() == ReplicationScope::Namespace;
        (&address.tenant, if is_per_namespace { &address.namespace } else { "" })
    }

    /// The one check of scope, for all that is read, written or deleted. `None` is the cluster.
    pub fn reaches(&self, namespace: Option<&str>, snapshot: &Snapshot) -> bool {
        let tenant = |name| snapshot.namespace(name).and_then(|it| it.tenant.as_ref());
        self.namespace().is_none_or(|home| {
            tenant(home).is_some_and(|own| namespace.and_then(tenant) == Some(own))
        })
    }
}

impl Target {
    /// The names of its Tenant and namespace, or `""`.
    pub fn names(&self) -> (&str, &str) {
        let tenant = self.tenant.as_ref().map_or("", |it| &it.reference.name);
        (tenant, self.namespace.as_ref().map_or("", |it| &it.name))
    }

    pub fn gets(&self, block: &ResourceBlock) -> Result<bool, String> {
        let selector = compile("namespaceSelector", block.namespace_selector.as_ref())?;
        Ok(self.namespace.as_ref().is_none_or(|namespace| selector.matches(&namespace.labels)))
    }

    pub(super) fn fill_in(&self, text: &str) -> String {
        let (tenant, namespace) = self.names();
        fast::render(text, tenant, namespace)
    }
}

pub(super) fn compile(field: &str, selector: Option<&LabelSelector>) -> Result<Selector, String> {
    let compiled = selector.map(Selector::try_from).transpose();
    Ok(compiled.map_err(|error| format!("{field}: {error}"))?.unwrap_or_default())
}
