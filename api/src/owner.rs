//! Who owns a tenant: entries written in the Tenant, and TenantOwner objects that it selects.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::SubjectKind;

/// A subject that owns every Tenant whose `permissions.matchOwners` selects this object.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "TenantOwner")]
#[kube(shortname = "to", status = "TenantOwnerStatus", derive = "PartialEq")]
#[kube(doc = "An owner that Tenants select by label.")]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
pub struct TenantOwnerSpec {
    /// What the name refers to.
    pub kind: SubjectKind,
    /// The name of the user, group or service account.
    pub name: String,
    /// Treats the subject as a tenant user even if the CapsuleConfiguration does not list it.
    #[serde(default = "aggregate_by_default")]
    pub aggregate: bool,
    /// ClusterRoles bound to the owner in each namespace of its tenants.
    #[serde(default = "default_owner_roles")]
    pub cluster_roles: Vec<String>,
}

/// What the controller last saw of a TenantOwner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TenantOwnerStatus {
    /// The Tenants that select this owner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tenants: Vec<String>,
    /// The outcome of the last reconciliation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// An owner written in the Tenant itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Owner {
    /// What the name refers to.
    pub kind: SubjectKind,
    /// The name of the user, group or service account.
    pub name: String,
    /// ClusterRoles bound to the owner in each namespace of the tenant.
    #[serde(default = "default_owner_roles")]
    pub cluster_roles: Vec<String>,
    /// Labels for the owner's RoleBindings.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Annotations for the owner's RoleBindings.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
    /// Cluster-scoped kinds that the owner may reach through the proxy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proxy_settings: Vec<OwnerProxySetting>,
}

impl Owner {
    /// The owner that a manifest giving only a kind and a name describes.
    pub fn new(kind: SubjectKind, name: impl Into<String>) -> Self {
        Self {
            kind,
            name: name.into(),
            cluster_roles: default_owner_roles(),
            labels: BTreeMap::new(),
            annotations: BTreeMap::new(),
            proxy_settings: Vec::new(),
        }
    }
}

/// Operations granted on one cluster-scoped kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnerProxySetting {
    /// The kind that is opened up.
    pub kind: ProxyKind,
    /// What the owner may do with it.
    pub operations: Vec<ProxyOperation>,
}

/// A cluster-scoped kind that the proxy can open to an owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum ProxyKind {
    Nodes,
    StorageClasses,
    IngressClasses,
    PriorityClasses,
    RuntimeClasses,
    PersistentVolumes,
}

/// An operation that the proxy can grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum ProxyOperation {
    List,
    Update,
    Delete,
}

/// The ClusterRoles of an owner that has no `clusterRoles` field. An empty list means none.
pub fn default_owner_roles() -> Vec<String> {
    vec!["admin".into(), "capsule-namespace-deleter".into()]
}

fn aggregate_by_default() -> bool {
    true
}
