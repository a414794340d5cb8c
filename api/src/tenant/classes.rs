//! Allow-lists of names and of classes.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Names allowed one by one or by pattern.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AllowedNames {
    /// Exact names that are allowed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<String>,
    /// Names matching this regular expression are allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_regex: Option<String>,
}

/// Classes allowed by name or by label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AllowedClasses {
    #[serde(flatten)]
    pub names: AllowedNames,
    #[serde(flatten)]
    pub selector: LabelSelector,
}

/// Classes allowed by name or by label, and the one to use when an object names none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DefaultedClasses {
    #[serde(flatten)]
    pub allowed: AllowedClasses,
    /// The class given to objects that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}
