//! Matchers for where a Pod asks to run. A field that is unset, or an empty list, accepts anything.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Matcher, Open};

/// Scheduling settings to match. Each entry of a Pod gets a verdict of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacementRule {
    /// Scheduler names to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub schedulers: Vec<Open<Matcher>>,
    /// Pairs of the node selector to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub node_selector: Vec<Open<NodeSelectorMatcher>>,
    /// Tolerations to match, those that Kubernetes adds included.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tolerations: Vec<Open<TolerationMatcher>>,
    /// Spread constraints to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub topology_spread_constraints: Vec<Open<SpreadMatcher>>,
    /// Terms of node affinity, Pod affinity and Pod anti-affinity to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub affinity: Vec<Open<AffinityMatcher>>,
}

/// Matches one pair of a node selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeSelectorMatcher {
    /// The label's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Open<Matcher>>,
    /// The label's value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Open<Matcher>>,
}

/// Matches one toleration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TolerationMatcher {
    /// Its key, which may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Open<Matcher>>,
    /// Its value, which may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Open<Matcher>>,
    /// Equal or Exists. A toleration without one has Equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operators: Vec<String>,
    /// NoSchedule, PreferNoSchedule, NoExecute, or "" for a toleration that names none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<String>,
    /// How long it lasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toleration_seconds: Option<Open<DurationBounds>>,
}

/// Matches one topology spread constraint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpreadMatcher {
    /// Its topology key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology_key: Option<Open<Matcher>>,
    /// DoNotSchedule or ScheduleAnyway.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when_unsatisfiable: Vec<String>,
    /// Its maxSkew.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_skew: Option<Open<Bounds>>,
    /// Its minDomains, which is 1 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_domains: Option<Open<Bounds>>,
    /// Honor or Ignore. A constraint without one has Honor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub node_affinity_policy: Vec<String>,
    /// Honor or Ignore. A constraint without one has Ignore.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub node_taints_policy: Vec<String>,
    /// The Pods that it counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<Open<SelectorMatcher>>,
}

/// Matches one affinity term. The fields for node terms and those for Pod terms exclude each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AffinityMatcher {
    /// nodeAffinity, podAffinity or podAntiAffinity.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    /// required or preferred.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modes: Vec<String>,
    /// Its weight. Needs modes to be preferred alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Open<Bounds>>,
    /// Each of a node term's matchExpressions must match one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<Open<RequirementMatcher>>,
    /// Each of a node term's matchFields must match one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field_requirements: Vec<Open<RequirementMatcher>>,
    /// A Pod term's topology key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology_key: Option<Open<Matcher>>,
    /// Each namespace that a Pod term lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespaces: Option<Open<Matcher>>,
    /// A Pod term's selector of Pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<Open<SelectorMatcher>>,
    /// A Pod term's selector of namespaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<Open<SelectorMatcher>>,
    /// SameNamespace, for a Pod term that stays in its Pod's namespace, or Any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_scope: Option<String>,
}

/// Matches a label selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectorMatcher {
    /// Whether the selector must have a requirement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<bool>,
    /// Each of the selector's requirements must match one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<Open<RequirementMatcher>>,
}

/// Matches one requirement of a selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequirementMatcher {
    /// Its key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Open<Matcher>>,
    /// Each of its values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Open<Matcher>>,
    /// In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operators: Vec<String>,
}

/// A range of numbers, with both ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    /// The least that matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<i64>,
    /// The most that matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<i64>,
}

/// A range of seconds, with both ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DurationBounds {
    /// The least that matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<i64>,
    /// The most that matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<i64>,
    /// Whether a toleration with no limit matches; true if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_unlimited: Option<bool>,
}
