//! What a kind of quota must say for admission and the controller to count for it.

use std::fmt;

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use super::Amounts;

pub trait Meter: fmt::Debug + Send + Sync {
    /// The kinds whose objects can use anything.
    fn counted(&self) -> &[Counted];

    /// What one object of a counted kind uses, in the quota's own resources. Unless its entry
    /// `reads_content`, `object` may hold nothing but its metadata.
    fn measure(&self, kind: &ObjectKind, object: &Value, now: Timestamp) -> Measure;

    /// Why a new object may not be created under the quota, whatever is left of it.
    fn objection(&self, _kind: &ObjectKind, _object: &Value) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counted {
    pub group: String,
    /// `None` for the one that the API server prefers.
    pub version: Option<String>,
    pub named: Named,
    /// Whether more than the metadata matters.
    pub reads_content: bool,
    /// Whether an update can make an object use more.
    pub can_grow: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Named {
    Kind(String),
    Plural(String),
}

/// A kind as the API server serves it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectKind {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measure {
    /// Empty when the quota does not select the object.
    pub amounts: Amounts,
    /// Why part of the object could not be measured. It quotes none of the object's content.
    pub fault: Option<String>,
    /// When the amounts change with no write, as a deleted Pod's do once its grace has passed.
    pub until: Option<Timestamp>,
}

impl Counted {
    /// In any version: an object is the same object in each.
    pub fn is(&self, kind: &ObjectKind) -> bool {
        self.group == kind.group
            && match &self.named {
                Named::Kind(name) => *name == kind.kind,
                Named::Plural(name) => *name == kind.plural,
            }
    }
}

/// As in `Bucket of s3.example/v1`, or `buckets of s3.example`.
impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Named::Kind(name) | Named::Plural(name)) = &self.named;
        match (self.group.as_str(), &self.version) {
            ("", None) => f.write_str(name),
            ("", Some(version)) => write!(f, "{name} of {version}"),
            (group, None) => write!(f, "{name} of {group}"),
            (group, Some(version)) => write!(f, "{name} of {group}/{version}"),
        }
    }
}
