//! The `enforce` block of a rule, its metadata family and the matcher that all families share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    DeviceRule, IngressRule, Lenient, NetworkRule, Open, ServiceRule, StorageRule, WorkloadRule,
};

/// Values to look for in a write, and what to do on finding one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Enforcement {
    /// What a match leads to.
    #[serde(default)]
    pub action: Action,
    /// The block applies only to writes for which all of these hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<RuleCondition>,
    /// Matches Pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workloads: Option<WorkloadRule>,
    /// Matches Services.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub services: Option<ServiceRule>,
    /// Matches the hostnames of Ingresses, Gateways and routes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ingress: Option<IngressRule>,
    /// Matches NetworkPolicies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Lenient<Open<NetworkRule>>>,
    /// Matches the device classes of ResourceClaims and their templates.
    #[serde(default, skip_serializing_if = "Open::is_empty")]
    pub devices: Open<DeviceRule>,
    /// Matches the volumes that PersistentVolumeClaims name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Lenient<Open<StorageRule>>>,
    /// Matches labels and annotations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metadata: Vec<MetadataRule>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// A test of the write, in CEL.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuleCondition {
    /// What messages call it: a DNS label, unique in its list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A boolean expression over `object`, `request` and, for volume rules, `volume`.
    pub expression: String,
}

/// What a match leads to. The last matching allow or deny decides; audit only records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Allow,
    #[default]
    Deny,
    Audit,
}

/// Matches a string by exact value, by pattern, or by either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Matcher {
    /// Strings that match as a whole.
    #[schemars(length(min = 1))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact: Vec<String>,
    /// A regular expression, not anchored.
    #[schemars(length(min = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exp: Option<String>,
    /// Inverts the result.
    #[serde(default)]
    pub negate: bool,
}

/// Policies for the labels and annotations of some kinds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MetadataRule {
    /// The API groups of the kinds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub api_groups: Vec<String>,
    /// The kinds covered.
    #[schemars(length(min = 1), inner(length(min = 1)))]
    pub kinds: Vec<String>,
    /// A policy for each label key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, KeyPolicy>,
    /// A policy for each annotation key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, KeyPolicy>,
}

/// The policy for one label or annotation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KeyPolicy {
    /// Whether the key must be present.
    #[serde(default)]
    pub required: bool,
    /// The values that the action applies to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Matcher>,
    /// A value set when the key is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// A value that is always set, replacing any other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed: Option<String>,
}
