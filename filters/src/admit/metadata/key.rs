//! A label or an annotation, so that one piece of code serves both.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tenantgate_api::names::{is_label_key, is_label_value};

use crate::{
    admit::{Violation, Write, fields::map_mut},
    index::LAST_APPLIED,
    rules::At,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Section {
    Labels,
    Annotations,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub section: Section,
    pub name: String,
}

pub type Entries = BTreeMap<Key, String>;

impl Section {
    pub const BOTH: [Self; 2] = [Self::Labels, Self::Annotations];

    /// Its field in `metadata`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Labels => "labels",
            Self::Annotations => "annotations",
        }
    }

    pub fn key(self, name: &str) -> Key {
        Key { section: self, name: name.into() }
    }
}

impl Key {
    pub fn all_of(object: &Value) -> impl Iterator<Item = Self> {
        Section::BOTH.into_iter().flat_map(move |section| {
            let entries = object["metadata"][section.as_str()].as_object().into_iter().flatten();
            entries.map(move |(name, _)| section.key(name))
        })
    }

    /// Those that are added, changed or removed.
    pub fn changed(old: &Value, new: &Value) -> impl Iterator<Item = Self> {
        let set = Self::all_of(new).filter(move |key| key.get(old) != key.get(new));
        set.chain(Self::all_of(old).filter(move |key| key.get(new).is_none()))
    }

    pub fn get<'a>(&self, object: &'a Value) -> Option<&'a str> {
        object["metadata"][self.section.as_str()][&self.name].as_str()
    }

    pub fn set(&self, object: &mut Value, value: &str) {
        if let Some(entries) = map_mut(object, &["metadata", self.section.as_str()]) {
            entries.insert(self.name.clone(), value.into());
        }
    }

    pub fn remove(&self, object: &mut Value) {
        if let Some(entries) = map_mut(object, &["metadata", self.section.as_str()]) {
            entries.remove(&self.name);
        }
    }

    pub fn field(&self) -> String {
        format!("metadata.{}[{:?}]", self.section.as_str(), self.name)
    }

    /// kubectl and Helm each add one to a Namespace that they create.
    pub(super) fn is_of_a_client(&self, namespace: &Value) -> bool {
        match (self.section, self.name.as_str()) {
            (Section::Labels, "name") => {
                self.get(namespace) == namespace["metadata"]["name"].as_str()
            }
            (section, name) => (section, name) == (Section::Annotations, LAST_APPLIED),
        }
    }

    /// Of a Tenant option. It names the value that `object` has, if any.
    pub(super) fn violation(&self, source: &str, object: &Value, problem: &str) -> Violation {
        let reason = match self.section {
            Section::Labels => "ForbiddenLabel",
            Section::Annotations => "ForbiddenAnnotation",
        };
        let mut violation = Violation::new(reason, source, &self.field(), problem);
        violation.value = self.get(object).map(Into::into);
        violation
    }

    /// A fault if Kubernetes would refuse the key.
    pub(super) fn check(&self, at: &At) {
        let is_valid = match self.section {
            Section::Labels => is_label_key(&self.name),
            Section::Annotations => is_label_key(&self.name.to_ascii_lowercase()),
        };
        if !is_valid {
            at.fault(format!("{:?} is not a valid key", self.name));
        }
    }

    /// A fault if Kubernetes would refuse the value.
    pub(super) fn check_value(&self, value: &str, at: &At) {
        if self.section == Section::Labels && !is_label_value(value) {
            at.fault(format!("{value:?} is not a valid label value"));
        }
    }
}

/// `status` and `finalize` can carry labels and annotations too, and are judged only when they do.
pub(super) fn may_change_keys(write: &Write<'_>, new: Option<&Value>) -> bool {
    write.subresource().is_empty()
        || write.old.zip(new).is_none_or(|(old, new)| Key::changed(old, new).next().is_some())
}
