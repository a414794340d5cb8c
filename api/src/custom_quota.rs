//! Limits on any field of any kind: CustomQuota in one namespace, GlobalCustomQuota over many.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::{
    api::resource::Quantity,
    apis::meta::v1::{Condition, LabelSelector, LabelSelectorRequirement},
};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Open;

/// Declares a kind of custom quota, with the columns that both have.
macro_rules! custom_quota {
    (#[kube($($own:tt)*)] $spec:item) => {
        #[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[kube(group = "capsule.clastix.io", version = "v1beta2", derive = "PartialEq", $($own)*)]
        #[kube(printcolumn(name = "Limit", type_ = "string", json_path = ".spec.limit"))]
        #[kube(printcolumn(name = "Used", type_ = "string", json_path = ".status.usage.used"))]
        #[kube(printcolumn(
            name = "Available",
            type_ = "string",
            json_path = ".status.usage.available"
        ))]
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
        $spec
    };
}

custom_quota! {
    #[kube(
        kind = "CustomQuota", plural = "customquotas", shortname = "cq", namespaced,
        status = "CustomQuotaStatus",
        doc = "Limits the number of objects in this namespace, or the sum of a field of theirs."
    )]
    /// What is counted, and how much of it there may be.
    pub struct CustomQuotaSpec {
        /// The most that the sources may add up to.
        pub limit: Quantity,
        /// What is counted. The amounts of all sources make one total.
        pub sources: Vec<Open<QuotaSource>>,
        /// Only objects whose labels match one of these count. With none, all do.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub scope_selectors: Vec<LabelSelector>,
        /// What is reported.
        #[serde(default)]
        pub options: CustomQuotaOptions,
    }
}

custom_quota! {
    #[kube(
        kind = "GlobalCustomQuota", plural = "globalcustomquotas", shortname = "gcq",
        status = "GlobalCustomQuotaStatus",
        doc = "Limits the number of objects in many namespaces, or the sum of a field of theirs."
    )]
    /// What is counted, where, and how much of it there may be.
    pub struct GlobalCustomQuotaSpec {
        #[serde(flatten)]
        pub quota: CustomQuotaSpec,
        /// Namespaces whose labels match one of these share the limit. With none, all do.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub namespace_selectors: Vec<LabelSelector>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct CustomQuotaOptions {
    /// Adds a metric series for each object in `status.claims`.
    pub emit_metric_per_claim_usage: bool,
}

/// One kind of object, and what each uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QuotaSource {
    /// Such as `v1` or `apps/v1`; a group alone means its preferred version. Empty means `v1`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub api_version: String,
    /// A namespaced kind.
    #[schemars(length(min = 1))]
    pub kind: String,
    /// Whether the quantities of `path` or `cel` are added or subtracted, or each object counts as one.
    #[serde(default)]
    pub op: QuotaOperation,
    /// A JSONPath as kubectl reads it, without braces. `add` and `sub` need this or `cel`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// In place of `path`: a CEL expression over `object` that gives a quantity, or a list of them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cel: String,
    /// Only objects that match one of these count. With none, all do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selectors: Vec<Open<SourceSelector>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum QuotaOperation {
    #[default]
    Add,
    Sub,
    Count,
}

/// Requirements that an object must all meet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SourceSelector {
    /// Labels that it must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_labels: Option<BTreeMap<String, String>>,
    /// Requirements on its labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_expressions: Option<Vec<LabelSelectorRequirement>>,
    /// Each is a JSONPath that must give a true value, or `PATH=VALUE`, or `PATH!=VALUE`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field_selectors: Vec<String>,
    /// Each is a CEL expression over `object` that must be true.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cel_expressions: Vec<String>,
}

/// What is in use, and by which objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CustomQuotaStatus {
    /// Ready is false while a part of the quota cannot be counted or enforced.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// The sources, as they are in force.
    #[serde(default)]
    pub targets: Vec<QuotaTarget>,
    /// The objects that count: the 1000 that use most, if there are more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<QuotaClaim>,
    /// The total of all objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<CustomQuotaUsage>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// What is in use, where, and by which objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GlobalCustomQuotaStatus {
    #[serde(flatten)]
    pub quota: CustomQuotaStatus,
    /// The namespaces that are selected: the first 5000, if there are more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
}

/// A source, with its API version taken apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QuotaTarget {
    /// Empty for the core group.
    pub group: String,
    /// Empty for the group's preferred version.
    pub version: String,
    /// The source's kind.
    pub kind: String,
    /// The source's operation.
    #[serde(default)]
    pub op: QuotaOperation,
    /// The source's path.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The source's expression.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cel: String,
    /// Always `namespace`: only namespaced kinds are counted.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub scope: String,
    /// The source's selectors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selectors: Vec<SourceSelector>,
}

/// An object that counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QuotaClaim {
    /// Its API group.
    pub group: String,
    /// The version in which it was read.
    pub version: String,
    /// Its kind.
    pub kind: String,
    /// Its namespace.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[schemars(length(max = 253))]
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// Its UID.
    pub uid: String,
    /// What it uses, which `sub` can make negative.
    pub usage: Quantity,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CustomQuotaUsage {
    /// What exists uses this much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used: Option<Quantity>,
    /// What is left of the limit, and never less than zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub available: Option<Quantity>,
}
