//! Builds snapshots for the tables in this crate's tests.

use std::sync::Arc;

use k8s_openapi::{api::rbac::v1::RoleBinding, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use serde_json::{Value, from_value, json};
use tenantgate_api::{CapsuleConfigurationSpec, Tenant, TenantOwner};

use crate::{index::Snapshot, user::User};

#[derive(Clone, Default)]
pub struct Cluster(pub Snapshot);

pub fn user(name: &str, groups: &[&str]) -> User {
    let groups = groups.iter().map(|group| group.to_string()).collect();
    User { name: name.into(), groups, ..User::default() }
}

pub fn reference(tenant: &str) -> Value {
    json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant", "name": tenant, "uid": uid(tenant)})
}

impl Cluster {
    pub fn configuration(mut self, spec: Value) -> Self {
        self.0.set_settings((&from_value::<CapsuleConfigurationSpec>(spec).unwrap()).into());
        self
    }

    pub fn tenant(mut self, name: &str, spec: Value) -> Self {
        let mut tenant = Tenant::new(name, from_value(spec).unwrap());
        tenant.metadata.uid = Some(uid(name));
        self.0.set_tenant(name, Some(Arc::new(tenant)));
        self
    }

    pub fn tenant_owner(mut self, name: &str, labels: Value, spec: Value) -> Self {
        let mut owner = TenantOwner::new(name, from_value(spec).unwrap());
        owner.metadata.labels = from_value(labels).unwrap();
        self.0.set_tenant_owner(name, Some(Arc::new(owner)));
        self
    }

    pub fn namespace(mut self, name: &str, tenant: Option<&str>) -> Self {
        let owners = Vec::from_iter(tenant.map(reference));
        let metadata: ObjectMeta =
            from_value(json!({"name": name, "uid": uid(name), "ownerReferences": owners})).unwrap();
        self.0.set_namespace(name, Some((&metadata).into()));
        self
    }

    pub fn binding(mut self, namespace: &str, subject: Value) -> Self {
        let binding: RoleBinding = from_value(json!({
            "metadata": {"name": "by-hand", "namespace": namespace},
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
            "subjects": [subject],
        }))
        .unwrap();
        self.0.set_binding(namespace, "by-hand", Some(binding.into()));
        self
    }
}

fn uid(name: &str) -> String {
    format!("uid-of-{name}")
}
