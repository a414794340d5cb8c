//! Policies for the requests and limits of Pods and their containers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Open;

/// Policies by the name of a resource, such as cpu.
pub type ResourcePolicies = BTreeMap<String, Open<ResourcePolicy>>;

/// How requests and limits are set and checked. At least one policy is needed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResourceRule {
    /// The policy for the request of each resource: Preserve, Default or Remove.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests: Option<ResourcePolicies>,
    /// The policy for the limit of each resource: Preserve, Default, Remove, MatchRequest or Ratio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<ResourcePolicies>,
}

/// What becomes of one request or limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResourcePolicy {
    /// Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
    /// limit equal to the request, and Ratio keeps it within a multiple of the request.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub policy: String,
    /// A quantity: the amount for Default, or the multiple for Ratio.
    #[schemars(schema_with = "crate::schema::free_form")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}
