//! What the controller reports about a Tenant.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AdditionalMetadata, RegistryMatcher, SubjectKind, default_owner_roles};

/// What the controller last saw of a Tenant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("required" = ["conditions", "size", "state"]))]
// Flux takes an object with no status for ready, so a new Tenant starts a generation behind.
#[schemars(extend("default" = {"conditions": [], "size": 0, "state": "Active", "observedGeneration": 0}))]
pub struct TenantStatus {
    /// Whether the tenant is in use, frozen or being deleted.
    #[serde(default)]
    pub state: TenantState,
    // A status stored under an older definition may lack what this one requires.
    /// The number of namespaces in the tenant.
    #[schemars(!default)]
    #[serde(default)]
    pub size: i64,
    /// The names of those namespaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// The state of each namespace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spaces: Vec<SpaceStatus>,
    /// Every owner, whether listed, selected or promoted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<OwnerStatus>,
    /// Service accounts that hold roles by promotion.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub promotions: Vec<PromotionStatus>,
    /// The classes that the tenant may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<AvailableClasses>,
    /// The outcome of the last reconciliation, and whether the tenant is cordoned.
    #[serde(default)]
    #[schemars(!default)]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// The phase that a tenant is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum TenantState {
    #[default]
    Active,
    Cordoned,
    Terminating,
}

/// The state of one namespace of a tenant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpaceStatus {
    /// The namespace's name.
    pub name: String,
    /// The namespace's UID.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    /// The outcome of the namespace's last reconciliation.
    #[serde(default)]
    #[schemars(!default)]
    pub conditions: Vec<Condition>,
    /// The labels and annotations that the Tenant put on the namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<AdditionalMetadata>,
    /// What is enforced in the namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enforce: Option<SpaceEnforcement>,
}

/// What is enforced in one namespace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpaceEnforcement {
    /// The image references that rules match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub registry: Vec<RegistryMatcher>,
}

/// An owner in effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnerStatus {
    /// What the name refers to.
    pub kind: SubjectKind,
    /// The name of the user, group or service account.
    pub name: String,
    /// ClusterRoles bound to the owner in each namespace.
    #[serde(default = "default_owner_roles")]
    pub cluster_roles: Vec<String>,
}

/// A promotion in effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PromotionStatus {
    /// What the name refers to.
    pub kind: SubjectKind,
    /// The name of the promoted subject.
    pub name: String,
    /// ClusterRoles that the promotion grants.
    #[serde(default = "default_owner_roles")]
    pub cluster_roles: Vec<String>,
    /// The namespaces in which it grants them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
}

/// The existing classes that a tenant may use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AvailableClasses {
    /// Names of DeviceClasses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub device: Vec<String>,
    /// Names of GatewayClasses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gateway: Vec<String>,
    /// Names of PriorityClasses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub priority: Vec<String>,
    /// Names of RuntimeClasses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runtime: Vec<String>,
    /// Names of StorageClasses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub storage: Vec<String>,
}
