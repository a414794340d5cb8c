//! The rule family for ResourceClaims and their templates.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Matcher, Open};

/// Properties of a device request to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeviceRule {
    /// DeviceClasses to match: 1 to 64 entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<Vec<DeviceClassMatcher>>,
}

/// Matches a DeviceClass by name, by labels, or by either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceClassMatcher {
    #[serde(flatten)]
    pub name: Matcher,
    /// Selects classes by their labels. `negate` does not invert it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<Open<LabelSelector>>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}
