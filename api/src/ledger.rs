//! The QuantityLedger: usage that admission has granted but the cluster does not show yet.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// Names the object whose limit the ledger guards.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "QuantityLedger")]
#[kube(namespaced, shortname = "ql", status = "QuantityLedgerStatus", derive = "PartialEq")]
#[kube(doc = "Reservations held against a limit while writes are in flight.")]
#[kube(printcolumn(name = "TargetKind", type_ = "string", json_path = ".spec.targetRef.kind"))]
#[kube(printcolumn(
    name = "TargetNamespace",
    type_ = "string",
    json_path = ".spec.targetRef.namespace"
))]
#[kube(printcolumn(name = "TargetName", type_ = "string", json_path = ".spec.targetRef.name"))]
#[kube(printcolumn(name = "Reserved", type_ = "string", json_path = ".status.reserved"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
pub struct QuantityLedgerSpec {
    /// The object that sets the limit.
    pub target_ref: TargetRef,
}

/// The object that a ledger counts for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TargetRef {
    /// Its API group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_group: Option<String>,
    /// Its kind.
    #[schemars(length(min = 1))]
    pub kind: String,
    /// Its namespace, unless it is cluster-scoped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its name.
    #[schemars(length(min = 1))]
    pub name: String,
    /// Its UID, which tells it from a later object of the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
}

/// The ledger's entries and totals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QuantityLedgerStatus {
    /// What the controller has counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
    /// Usage granted to writes that have not been observed yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reservations: Vec<Reservation>,
    /// The sum of the reservations.
    #[serde(deserialize_with = "optional_amount")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reserved: Option<IntOrString>,
    /// The total that admission has accepted.
    #[serde(deserialize_with = "optional_amount")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allocated: Option<IntOrString>,
    /// Deletions that were admitted but have not been observed yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending_deletes: Vec<PendingDelete>,
    /// The outcome of the last reconciliation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

/// The use of a quota by the objects that exist.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    /// Differs each time that the controller writes the ledger.
    pub stamp: String,
    /// A hash of what the quota measures.
    pub basis: String,
    /// The kinds that were counted, each as `Kind.group`.
    pub kinds: Vec<String>,
    /// The namespaces that were counted, in order.
    pub namespaces: Vec<String>,
    /// The use of each resource.
    pub used: BTreeMap<String, Quantity>,
}

/// Usage set aside for one write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reservation {
    /// Identifies the reservation within the ledger.
    #[schemars(length(min = 1))]
    pub id: String,
    /// The object being written.
    pub object_ref: ObjectRef,
    /// The quantity set aside, or 1 where `amounts` says it.
    #[serde(deserialize_with = "amount")]
    pub usage: IntOrString,
    /// The quantity set aside of each resource.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub amounts: BTreeMap<String, Quantity>,
    /// For an update, the `resourceVersion` that it replaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// When the reservation was made.
    pub created_at: Time,
    /// When it was last changed.
    pub updated_at: Time,
    /// When it lapses if the write is never observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
}

/// An admitted deletion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PendingDelete {
    /// The object being deleted.
    pub object_ref: ObjectRef,
    /// When the deletion was admitted.
    pub created_at: Time,
}

/// An object that uses some of the limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObjectRef {
    /// Its API group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_group: Option<String>,
    /// Its API version.
    #[schemars(length(min = 1))]
    pub api_version: String,
    /// Its kind.
    #[schemars(length(min = 1))]
    pub kind: String,
    /// Its namespace, unless it is cluster-scoped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its name, if known yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its UID, if known yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
}

/// An amount as stored. The API server takes 64-bit integers where `IntOrString` holds 32 bits,
/// so a larger one is read as its digits, which is the same quantity.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredAmount {
    Fits(IntOrString),
    Wide(i64),
}

impl From<StoredAmount> for IntOrString {
    fn from(stored: StoredAmount) -> Self {
        match stored {
            StoredAmount::Fits(amount) => amount,
            StoredAmount::Wide(number) => Self::String(number.to_string()),
        }
    }
}

fn amount<'de, D: Deserializer<'de>>(input: D) -> Result<IntOrString, D::Error> {
    StoredAmount::deserialize(input).map(Into::into)
}

fn optional_amount<'de, D: Deserializer<'de>>(input: D) -> Result<Option<IntOrString>, D::Error> {
    Ok(Option::<StoredAmount>::deserialize(input)?.map(Into::into))
}
