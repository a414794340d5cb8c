//! Other objects that a verdict depends on, such as a class or a volume. The engine asks for them
//! and a door fetches them, so nothing is cached for rules that no Tenant has, and nothing is stale.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use serde_json::{Map, Value};

use super::fields::map_mut;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    pub group: &'static str,
    pub version: String,
    pub plural: &'static str,
    /// `None` for a cluster-scoped kind, or for every namespace.
    pub namespace: Option<String>,
    /// `None` for all of them.
    pub name: Option<String>,
    /// For a list that tenants can make long. `None` asks for every object, whole.
    pub excerpt: Option<Excerpt>,
}

/// The part of a list that a family reads. An answer may hold more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Excerpt {
    /// As a `labelSelector` parameter takes it.
    pub labels: Option<String>,
    /// Each is names joined by dots.
    pub fields: &'static [&'static str],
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

impl Excerpt {
    pub fn is_of_metadata(&self) -> bool {
        self.fields.iter().all(|field| field.starts_with("metadata."))
    }

    /// The object with no other fields than these.
    pub fn of(&self, object: &Value) -> Value {
        let mut excerpt = Value::Object(Map::new());
        for field in self.fields {
            let path = Vec::from_iter(field.split('.'));
            let value = path.iter().fold(object, |parent, name| &parent[name]);
            if let Some((name, parents)) = path.split_last().filter(|_| !value.is_null())
                && let Some(parent) = map_mut(&mut excerpt, parents)
            {
                parent.insert((*name).into(), value.clone());
            }
        }
        excerpt
    }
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
