//! ResourcePools, which administrators fill, and the claims by which namespaces draw on them.

use std::collections::BTreeMap;

use k8s_openapi::{
    api::core::v1::ResourceQuotaSpec,
    apimachinery::pkg::{
        api::resource::Quantity,
        apis::meta::v1::{Condition, LabelSelector},
    },
};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What there is to claim, and which namespaces may claim it.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "ResourcePool")]
#[kube(shortname = "quotapool", status = "ResourcePoolStatus", derive = "PartialEq")]
#[kube(doc = "Resources that the selected namespaces share out among themselves, by claims.")]
#[kube(printcolumn(name = "Claims", type_ = "integer", json_path = ".status.claimCount"))]
#[kube(printcolumn(name = "Namespaces", type_ = "integer", json_path = ".status.namespaceCount"))]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(
    name = "Status",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].message"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
pub struct ResourcePoolSpec {
    /// `hard` is the total that can be claimed. The scopes go to each namespace's ResourceQuota.
    pub quota: ResourceQuotaSpec,
    /// A namespace is in the pool if any of these matches its labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selectors: Vec<LabelSelector>,
    /// What each namespace gets without a claim. It is not taken from the total.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: BTreeMap<String, Quantity>,
    /// How the pool behaves.
    #[serde(default)]
    pub config: PoolConfig,
}

/// The options of a pool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolConfig {
    /// Gives each resource of the pool that has no default the default 0, in place of no limit.
    #[serde(default)]
    pub defaults_zero: bool,
    /// Deletes the granted claims when the pool is deleted.
    #[serde(default)]
    pub delete_bound_resources: bool,
    /// Lets no claim pass an older one that waits for the same resource.
    #[serde(default)]
    pub ordered_queue: bool,
}

/// The record of what the pool has granted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourcePoolStatus {
    /// The total, what is granted of it, and what is left.
    #[serde(default)]
    pub allocation: PoolAllocation,
    /// How many claims are granted.
    #[serde(default)]
    pub claim_count: i64,
    /// The granted claims, by namespace.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub claims: BTreeMap<String, Vec<PoolGrant>>,
    /// Ready, and Exhausted while a claim waits.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// The resources that claims wait for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub exhaustions: BTreeMap<String, PoolExhaustion>,
    /// How many namespaces are selected.
    #[serde(default)]
    pub namespace_count: i64,
    /// The selected namespaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// A total, and how much of it is taken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PoolAllocation {
    /// What is left.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub available: BTreeMap<String, Quantity>,
    /// The total.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hard: BTreeMap<String, Quantity>,
    /// What is taken.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub used: BTreeMap<String, Quantity>,
}

/// What one claim holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PoolGrant {
    /// The claim's name.
    #[schemars(length(max = 63))]
    pub name: String,
    /// The claim's namespace.
    #[schemars(length(max = 253))]
    pub namespace: String,
    /// The claim's UID.
    pub uid: String,
    /// The amounts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub claims: BTreeMap<String, Quantity>,
}

/// A resource of which there is too little.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PoolExhaustion {
    /// What is left of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub available: Option<Quantity>,
    /// What the claims that wait for it ask for together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requesting: Option<Quantity>,
}

/// What this namespace asks of one pool.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "ResourcePoolClaim", namespaced)]
#[kube(status = "ResourcePoolClaimStatus", derive = "PartialEq")]
#[kube(doc = "Adds resources from a ResourcePool to this namespace's ResourceQuota.")]
#[kube(printcolumn(name = "Pool", type_ = "string", json_path = ".status.pool.name"))]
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
#[kube(printcolumn(
    name = "Bound",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Bound")].status"#
))]
#[kube(printcolumn(
    name = "Reason",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Bound")].message"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
pub struct ResourcePoolClaimSpec {
    /// The amounts, which are granted together or not at all.
    pub claim: BTreeMap<String, Quantity>,
    /// The pool's name. Left out, it is set to the first pool of the namespace that has room.
    #[serde(default)]
    pub pool: String,
}

/// How the claim fares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourcePoolClaimStatus {
    /// Once it is granted: its amounts, and how much of them the namespace uses.
    #[serde(default)]
    pub allocation: PoolAllocation,
    /// Deprecated, and never set. Read `conditions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// Ready, Assigned, Exhausted while it waits, and Bound while its resources are in use.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// The pool that it is assigned to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<PoolReference>,
}

/// One pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PoolReference {
    /// Its name.
    #[schemars(length(max = 63))]
    pub name: String,
    /// Its UID.
    pub uid: String,
}
