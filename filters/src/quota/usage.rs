//! What the objects under one quota use, as the controller has counted them.

use std::{collections::BTreeMap, sync::Arc};

use super::{Amounts, Measure, ObjectKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// Has each resource that the quota limits, and is never below zero.
    pub total: Amounts,
    /// Every namespace that is counted, with each resource that the quota limits.
    pub namespaces: BTreeMap<String, Amounts>,
    /// The objects that the quota selects or cannot measure: by kind, namespace and name.
    pub items: Vec<Arc<Item>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub kind: Arc<ObjectKind>,
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub measure: Measure,
}
