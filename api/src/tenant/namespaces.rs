//! What a Tenant says about its namespaces.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AdditionalMetadata, ForbiddenKeys};

/// The number of a tenant's namespaces, and their metadata.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NamespaceOptions {
    /// The most namespaces that the tenant may have; unlimited if absent.
    #[schemars(range(min = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quota: Option<i64>,
    /// Labels and annotations put on every namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_metadata: Option<AdditionalMetadata>,
    /// Labels and annotations put on the namespaces that each entry selects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additional_metadata_list: Vec<SelectedMetadata>,
    /// Keeps only the metadata that the Tenant assigns on its namespaces.
    #[serde(default)]
    pub managed_metadata_only: bool,
    /// Labels and annotations that every namespace must carry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_metadata: Option<RequiredMetadata>,
    /// Labels that owners may not put on a namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden_labels: Option<ForbiddenKeys>,
    /// Annotations that owners may not put on a namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden_annotations: Option<ForbiddenKeys>,
}

/// Labels and annotations for some of a tenant's namespaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectedMetadata {
    /// The namespaces concerned; all of the tenant's if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<LabelSelector>,
    /// Labels to set.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Annotations to set.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}

/// Keys that a namespace must carry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequiredMetadata {
    /// Each required label, with a regular expression for its value.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Each required annotation, with a regular expression for its value.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}
