//! GlobalTenantResource and TenantResource: objects that are kept in the namespaces of Tenants.

mod status;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::status::*;
use crate::AdditionalMetadata;

/// What to keep for which Tenants.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "GlobalTenantResource")]
#[kube(status = "ReplicationStatus", derive = "PartialEq")]
#[kube(doc = "Keeps objects in the namespaces of the Tenants that it selects.")]
#[kube(printcolumn(name = "Items", type_ = "integer", json_path = ".status.size"))]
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
#[serde(rename_all = "camelCase")]
pub struct GlobalTenantResourceSpec {
    #[serde(flatten)]
    pub replication: ReplicationSpec,
    /// Whether the items are made once for each namespace, once for each Tenant, or just once.
    #[serde(default)]
    pub scope: ReplicationScope,
    /// Whose rights to read and write with. By default, the configuration's or Tenantgate's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_account: Option<AccountReference>,
    /// The Tenants to serve. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant_selector: Option<LabelSelector>,
}

/// What to keep in the namespaces of this namespace's Tenant.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "TenantResource", namespaced)]
#[kube(status = "ReplicationStatus", derive = "PartialEq")]
#[kube(doc = "Keeps objects in the namespaces of its own Tenant.")]
#[kube(printcolumn(name = "Items", type_ = "integer", json_path = ".status.size"))]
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
#[serde(rename_all = "camelCase")]
pub struct TenantResourceSpec {
    #[serde(flatten)]
    pub replication: ReplicationSpec,
    /// A ServiceAccount of this namespace, whose rights to read and write with. By default, the
    /// configuration's, or else those of whoever wrote this object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_account: Option<LocalReference>,
}

// What both kinds have. A doc comment here would replace theirs in the schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplicationSpec {
    /// Blocks of items, each with the namespaces that it is for.
    pub resources: Vec<ResourceBlock>,
    /// How often everything is looked at again, though no change was seen.
    #[serde(default = "a_minute")]
    pub resync_period: String,
    /// How to treat objects and fields that others have made.
    #[serde(default)]
    pub settings: ReplicationSettings,
    /// Pauses all writes and deletions.
    #[serde(default)]
    pub cordoned: bool,
    /// Others of this kind, in the same namespace, that must be Ready first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<LocalReference>,
    /// Whether an object that is no longer wanted is deleted or reverted. If not, it is released.
    #[serde(default = "yes")]
    pub pruning_on_delete: bool,
}

/// For what the items are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ReplicationScope {
    #[default]
    Namespace,
    Tenant,
    None,
}

/// How to treat objects and fields that others have made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReplicationSettings {
    /// Lets an item change an object that no replication created. Such an object is never deleted.
    pub adopt: bool,
    /// Takes a field over from another field manager, in place of reporting the conflict.
    pub force: bool,
}

/// Items, and the namespaces that they are for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourceBlock {
    /// The namespaces that get these items. By default, all of the Tenant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<LabelSelector>,
    /// Existing objects to copy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaced_items: Vec<ObjectsReference>,
    /// Manifests, in which {{tenant.name}} and {{namespace}} are replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub raw_items: Vec<RawItem>,
    /// Go templates that give manifests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generators: Vec<Generator>,
    /// Objects for the generators to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<TemplateContext>,
    /// Put on every item, over the item's own. Values may use {{tenant.name}} and {{namespace}}.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_metadata: Option<AdditionalMetadata>,
}

/// A manifest with `apiVersion`, `kind` and `metadata.name`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RawItem(#[schemars(schema_with = "crate::schema::any_object")] pub Map<String, Value>);

/// Objects to read. `name`, `namespace` and `selector` may use {{tenant.name}} and {{namespace}}.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObjectsReference {
    /// A group and version; a group alone or with "/*" for its preferred one; "*" for every group.
    /// By default, "v1".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub api_version: String,
    /// The kind, or "*" for all.
    pub kind: String,
    /// One object. By default, all that the selector matches.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// By default, a TenantResource's own namespace, and all for a GlobalTenantResource.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// Whether the named object may be missing.
    #[serde(default = "yes")]
    pub optional: bool,
    /// The labels that the objects must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<LabelSelector>,
}

/// Objects for the generators to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TemplateContext {
    /// Each becomes a list of objects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ContextResource>,
}

/// A list of objects, and its name in a template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ContextResource {
    /// The key under which a template finds the list. By default, its position, from "0".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub index: String,
    #[serde(flatten)]
    pub objects: ObjectsReference,
}

/// A Go template that gives any number of YAML documents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Generator {
    /// It reads `.tenant`, `.namespace` and the lists of the context.
    pub template: String,
    /// What a missing key gives: "<no value>", nothing, or a failure.
    pub missing_key: MissingKeyOption,
}

/// What a missing key gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MissingKeyOption {
    Invalid,
    #[default]
    Zero,
    Error,
}

/// An object in the same namespace, or in none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LocalReference {
    /// Its name.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
}

/// A ServiceAccount.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AccountReference {
    /// Its name.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// Its namespace.
    #[schemars(length(min = 1, max = 253))]
    pub namespace: String,
}

fn a_minute() -> String {
    "60s".into()
}

fn yes() -> bool {
    true
}
