//! What widens a view: GlobalProxySettings, which administrators write, and a tenant's ProxySettings.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{OwnerProxySetting, Subject, SubjectKind};

/// Which tenant users see which cluster-scoped objects, whatever their Tenants.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta1", kind = "GlobalProxySettings")]
#[kube(plural = "globalproxysettings", status = "ProxySettingsStatus", derive = "PartialEq")]
#[kube(doc = "Shows cluster-scoped objects to tenant users, by label.")]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
pub struct GlobalProxySettingsSpec {
    /// A user sees what any rule that names them selects.
    #[schemars(length(min = 1))]
    pub rules: Vec<GlobalProxyRule>,
}

/// Subjects, and the objects that they see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GlobalProxyRule {
    /// Whom the rule is for. It has no effect on one who is not a tenant user.
    pub subjects: Vec<Subject>,
    /// An object is shown if any entry selects it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cluster_resources: Vec<ClusterResource>,
}

/// Cluster-scoped objects, by kind and label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterResource {
    /// As in a ClusterRole: "" is the core group, and "*" is any.
    pub api_groups: Vec<String>,
    /// Plural names, or "*" for any.
    pub resources: Vec<String>,
    /// List allows get, list and watch. The others add nothing.
    #[serde(default = "reading")]
    pub operations: Vec<ClusterOperation>,
    /// The labels that an object must have. An empty selector selects every object.
    pub selector: LabelSelector,
}

/// What an entry of `clusterResources` may ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ClusterOperation {
    List,
    Get,
    Update,
    Delete,
}

/// Who shares the view of the Tenant that this namespace belongs to.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta1", kind = "ProxySetting", namespaced)]
#[kube(status = "ProxySettingsStatus", derive = "PartialEq")]
#[kube(doc = "Shares the view of this namespace's Tenant with other tenant users.")]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
pub struct ProxySettingSpec {
    /// Each sees the Tenant, its namespaces, and its nodes, classes and volumes.
    #[schemars(length(min = 1))]
    pub subjects: Vec<ProxySubject>,
}

/// One with whom a Tenant's view is shared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProxySubject {
    /// What the name refers to.
    pub kind: SubjectKind,
    /// The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service account.
    pub name: String,
    /// Adds nothing to the Tenant's view. Use GlobalProxySettings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cluster_resources: Vec<ClusterResource>,
    /// Adds nothing to the Tenant's view. Update and Delete are granted in the Tenant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proxy_settings: Vec<OwnerProxySetting>,
}

/// Whether the settings are in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProxySettingsStatus {
    /// Ready is false while a part cannot be used. Its message also names what has no effect.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

fn reading() -> Vec<ClusterOperation> {
    vec![ClusterOperation::List, ClusterOperation::Get]
}
