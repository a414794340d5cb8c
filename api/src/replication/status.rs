//! What a replication has done. Its items are also the record from which it prunes.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::AccountReference;

/// What a replication has done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplicationStatus {
    /// The number of items.
    #[schemars(!default)]
    #[serde(default)]
    pub size: i64,
    /// Ready and Cordoned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Each object, once for each Tenant or namespace that it is made for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub processed_items: Vec<ProcessedItem>,
    /// The Tenants that a GlobalTenantResource selects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selected_tenants: Vec<String>,
    /// The ServiceAccount whose rights are used, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_account: Option<AccountReference>,
}

/// One object that a replication keeps, or fails to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProcessedItem {
    /// Its API group.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Its API version.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// Its kind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// Its name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Its namespace. For a cluster-scoped object, the one that it was made for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// The Tenant that it was made for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tenant: String,
    /// The block and the item in it, as in 0/raw-1.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub origin: String,
    /// How it has fared.
    #[schemars(!default)]
    #[serde(default)]
    pub status: ItemStatus,
}

/// How an item has fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ItemStatus {
    /// Always Ready.
    pub r#type: String,
    /// True or False.
    pub status: String,
    /// Why it is not ready.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// Whether a replication created the object. If not, it was adopted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub created: bool,
    /// Whether the object has no namespace.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cluster_scoped: bool,
    /// When it was last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_apply: Option<Time>,
}
