//! The labels and annotations that the controller keeps on what is already stored.
//!
//! Admission leaves no mark on what it sets, so field managers cannot tell what to take back. The
//! caller remembers each namespace's [`Gifts`] instead, and hands them in as `former`.

mod demands;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::demands::Demands;
use super::Key;
use crate::{
    admit::{Context, Coverage, glob},
    index::{NamespaceFacts, Snapshot},
    user::User,
};

/// How many steps deep one label may select the entry that sets the next.
const MOST_ROUNDS: usize = 16;

pub type Gifts = BTreeSet<Gift>;

/// A value that every object of some kinds in one namespace is given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gift {
    pub to: Kinds,
    pub key: Key,
    pub value: String,
}

/// Patterns, in which `*` stands for any run of characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kinds {
    pub group: String,
    pub version: String,
    pub kind: String,
}

/// A kind that the cluster serves. Its objects are the same through each of its versions.
pub struct Kind {
    pub group: String,
    pub versions: Vec<String>,
    pub name: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("its labels never settle: the Tenant keeps changing those that its selectors read")]
pub struct Unsettled;

/// A Namespace as it should be, and what its Tenant demands of it and in it once it is so.
pub fn settle(
    stored: &Value,
    former: &Gifts,
    controller: &User,
    snapshot: &Snapshot,
) -> Result<(Value, Demands), Unsettled> {
    let (kind, none) = (Kind::namespace(), Gifts::new());
    // As at admission: each round starts from what is stored, and failing that from the last.
    for afresh in [true, false] {
        let mut object = stored.clone();
        for round in 0..MOST_ROUNDS {
            let facts = NamespaceFacts::from(&Context::metadata(&object));
            let demands = Demands::of(&facts, controller, snapshot);
            let next = match afresh || round == 0 {
                true => demands.revise(&kind, former, stored),
                false => demands.revise(&kind, &none, &object),
            };
            if next == object {
                return Ok((object, demands));
            }
            object = next;
        }
    }
    Err(Unsettled)
}

/// The merge patch that takes `stored`, and no other version of it, to the keys of `revised`.
pub fn patch(stored: &Value, revised: &Value) -> Option<Value> {
    let mut changed = Key::changed(stored, revised).peekable();
    changed.peek()?;
    let mut metadata = json!({"resourceVersion": stored["metadata"]["resourceVersion"]});
    for key in changed {
        metadata[key.section.as_str()][&key.name] = json!(key.get(revised));
    }
    Some(json!({"metadata": metadata}))
}

impl Kinds {
    pub fn cover(&self, kind: &Kind) -> bool {
        Coverage::of(&self.group, &self.kind).covers_kind(&kind.group, &kind.name)
            && kind.versions.iter().any(|version| glob(&self.version, version))
    }

    /// Whether they may cover objects in a namespace, rather than only the Namespace itself.
    pub fn reach_into(&self, group: &str) -> bool {
        (group, self.kind.as_str()) != ("", "Namespace") && glob(&self.group, group)
    }

    fn core(kind: &str) -> Self {
        Self { group: String::new(), version: "v1".into(), kind: kind.into() }
    }
}

impl Kind {
    pub fn namespace() -> Self {
        Self { group: String::new(), versions: vec!["v1".into()], name: "Namespace".into() }
    }
}
