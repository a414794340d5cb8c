//! The GlobalResourceQuota: one ResourceQuota over many namespaces.

use std::collections::BTreeMap;

use k8s_openapi::{
    api::core::v1::ResourceQuotaSpec,
    apimachinery::pkg::{
        api::resource::Quantity,
        apis::meta::v1::{Condition, LabelSelector},
    },
};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The limits, and the namespaces that share them.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "GlobalResourceQuota")]
#[kube(plural = "globalresourcequotas", shortname = "globalquota", shortname = "grq")]
#[kube(status = "GlobalResourceQuotaStatus", derive = "PartialEq")]
#[kube(doc = "A ResourceQuota whose limits hold for the sum over the namespaces that it selects.")]
#[kube(printcolumn(name = "Namespaces", type_ = "integer", json_path = ".status.namespaceCount"))]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(
    name = "Status",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].message"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
pub struct GlobalResourceQuotaSpec {
    /// A namespace counts if any entry matches its labels. An empty entry matches all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespace_selectors: Vec<LabelSelector>,
    /// The limits and scopes, as in a ResourceQuota.
    pub quota: ResourceQuotaSpec,
}

/// What the selected namespaces use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GlobalResourceQuotaStatus {
    /// Ready is true while the limits are in force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// How many namespaces are selected.
    #[serde(default)]
    pub namespace_count: i64,
    /// Their names, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// The sum over all of them.
    #[serde(default)]
    pub total: GlobalQuotaTotal,
    /// The part of each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub namespace_usage: BTreeMap<String, GlobalQuotaUse>,
}

/// Amounts by resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GlobalQuotaTotal {
    /// The limits.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hard: BTreeMap<String, Quantity>,
    /// What the objects that exist use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub used: BTreeMap<String, Quantity>,
    /// What is left, and never less than zero.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub available: BTreeMap<String, Quantity>,
}

/// One namespace's part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GlobalQuotaUse {
    /// What its objects use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub used: BTreeMap<String, Quantity>,
}
