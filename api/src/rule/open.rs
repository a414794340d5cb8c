//! An object that keeps the fields which its type does not have.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

// A matcher accepts anything in a field that it lacks, so pruning a misspelt one would widen it.
// `T` must flatten nothing itself, or its fields would count as unknown too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Open<T> {
    #[serde(flatten)]
    pub known: T,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

impl<T: Default + PartialEq> Open<T> {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
