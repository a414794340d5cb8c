//! The format of a file of cases. Anywhere in a case, `$TENANT`, `$NAMESPACE` and `$OWNER` stand for
//! the names that it is given, and `$LETTERS(n)` for that many letters.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// Applied by the administrator before any case: classes, CRDs and the like.
    #[serde(default)]
    pub setup: Vec<Value>,
    pub cases: Vec<Value>,
}

/// A Tenant with one owner and the namespace `$NAMESPACE`, and the writes to try in it, in order.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    /// The Tenant's spec, without its owner.
    pub tenant: Value,
    #[serde(default)]
    pub tenant_annotations: Value,
    /// The namespace's `metadata`, without its name.
    #[serde(default)]
    pub namespace: Value,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Step {
    /// A merge patch for the Tenant's spec, in force before this step's write.
    pub tenant: Option<Value>,
    /// Objects, each with what a controller must have put into it before this step's write.
    #[serde(default)]
    pub wait_for: Vec<Value>,
    #[serde(default)]
    pub r#as: Writer,
    #[serde(default)]
    pub verb: Verb,
    /// In `$NAMESPACE` unless it says otherwise. For a patch or a delete, it only names the target.
    /// For `replace`, it is merged over the stored object.
    pub object: Value,
    #[serde(default)]
    pub patch: Value,
    pub subresource: Option<String>,
    /// Parts of the refusal's message. Without them, the write must be admitted.
    pub refused: Option<Vec<String>>,
    /// A part of each warning, in order. Without them, there must be none.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// What the stored object must hold. A null stands for a field that must be absent.
    #[serde(default)]
    pub stored: Value,
    /// The type and reason of Events that must be recorded about the object. They are found by its
    /// name, and a Tenant's Events are dropped past its first 30.
    #[serde(default)]
    pub events: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Writer {
    #[default]
    Owner,
    /// A cluster administrator.
    Admin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verb {
    #[default]
    Create,
    Replace,
    Apply,
    MergePatch,
    StrategicPatch,
    JsonPatch,
    Delete,
    DeleteCollection,
}
