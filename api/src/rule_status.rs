//! The RuleStatus: the rules of a Tenant as they hold in one of its namespaces.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Audience, Enforcement};

/// The name of the RuleStatus that the controller keeps in a namespace.
pub const MANAGED_RULE_STATUS: &str = "capsule-managed-rules";

/// A copy of the namespace's rules. Admission reads the Tenant, so changing it changes nothing.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "RuleStatus", namespaced)]
#[kube(plural = "rulestatuses", status = "RuleReport", derive = "PartialEq")]
#[kube(doc = "The rules of a Tenant that hold in this namespace.")]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(
    name = "Message",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].message"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[schemars(extend("default" = []))]
pub struct RuleStatusSpec(pub Vec<EffectiveRule>);

/// The rules in force, and whether all of them can be used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("required" = ["conditions"]))]
pub struct RuleReport {
    /// Ready is false while a rule cannot be used here.
    #[serde(default)]
    #[schemars(!default)]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// An older form of `rules`, which is not filled in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<EffectiveRule>,
    /// The rules that select the namespace, in the Tenant's order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<EffectiveRule>,
}

/// A rule with its templates rendered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EffectiveRule {
    /// The subjects whose requests the rule covers; everyone if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub audience: Vec<Audience>,
    /// What the rule allows, denies or audits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enforce: Option<Enforcement>,
}
