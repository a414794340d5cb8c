//! The rule family for Pods.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Matcher;

/// Properties of a Pod to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadRule {
    /// The parts of a Pod to look at; all if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<WorkloadTarget>,
    /// Image references to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub registries: Vec<RegistryMatcher>,
    /// Quality-of-service classes to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qos_classes: Vec<String>,
    /// Scheduler names to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub schedulers: Vec<Matcher>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// A part of a Pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum WorkloadTarget {
    #[serde(rename = "pod/initcontainers")]
    InitContainers,
    #[serde(rename = "pod/ephemeralcontainers")]
    EphemeralContainers,
    #[serde(rename = "pod/containers")]
    Containers,
    #[serde(rename = "pod/volumes")]
    Volumes,
}

/// Matches image references.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RegistryMatcher {
    #[serde(flatten)]
    pub reference: Matcher,
    /// The pull policies that an allowed image may use; any, if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policy: Vec<String>,
}
