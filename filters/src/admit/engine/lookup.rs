//! Other objects that a verdict depends on, such as a class or a volume. The engine asks for them
//! and a door fetches them, so nothing is cached for rules that no Tenant has, and nothing is stale.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    pub group: &'static str,
    pub version: String,
    pub plural: &'static str,
    /// `None` for a cluster-scoped kind, or for every namespace.
    pub namespace: Option<String>,
    /// `None` for all of them.
    pub name: Option<String>,
}

pub enum Found<'a> {
    /// Empty when there is no such object, or no such API.
    Objects(&'a [Value]),
    /// Not fetched yet, or there is no cluster to ask. The family skips what depends on it.
    Unknown,
}

#[derive(Default)]
pub struct Lookups {
    answers: BTreeMap<Lookup, Vec<Value>>,
    unanswered: Mutex<BTreeSet<Lookup>>,
}

impl Lookups {
    pub fn answer(&mut self, lookup: Lookup, objects: Vec<Value>) {
        self.answers.insert(lookup, objects);
    }

    /// What the engine has asked for in vain since this was last called.
    pub fn take_unanswered(&mut self) -> BTreeSet<Lookup> {
        std::mem::take(self.unanswered.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn get(&self, lookup: Lookup) -> Found<'_> {
        let Some(objects) = self.answers.get(&lookup) else {
            self.unanswered.lock().unwrap_or_else(PoisonError::into_inner).insert(lookup);
            return Found::Unknown;
        };
        Found::Objects(objects)
    }
}
