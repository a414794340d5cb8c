//! The rule family for PersistentVolumeClaims.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Open;

/// Properties of a claim to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StorageRule {
    /// PersistentVolumes of no Tenant that a claim may name: at most 64 entries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub volumes: Vec<Open<VolumeMatcher>>,
}

/// Matches a PersistentVolume by its labels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VolumeMatcher {
    /// What messages call this entry: a DNS label, unique in its list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Required. An empty one matches every volume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<Open<VolumeSelector>>,
}

/// A label selector. A volume must meet every requirement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VolumeSelector {
    /// Labels that it must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_labels: Option<BTreeMap<String, String>>,
    /// Requirements on its labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Open<LabelSelectorRequirement>>,
}

impl From<&VolumeSelector> for LabelSelector {
    fn from(selector: &VolumeSelector) -> Self {
        let requirements = selector.match_expressions.iter().map(|it| it.known.clone());
        Self {
            match_labels: selector.match_labels.clone(),
            match_expressions: Some(requirements.collect()),
        }
    }
}
