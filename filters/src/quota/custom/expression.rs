//! What a source's expressions see of an object, and how their failures are told.

use std::{cell::OnceCell, collections::BTreeMap};

use serde_json::Value;

use super::path::{Budget, PathError};
use crate::{
    admit::fields::map_mut,
    cel::{COST_LIMIT, CelError, Variables},
    quota::ObjectKind,
};

pub(super) const VARIABLES: &[&str] = &["object"];

/// The object that is being measured.
pub(super) struct Subject<'a> {
    pub object: &'a Value,
    pub labels: BTreeMap<String, String>,
    kind: &'a ObjectKind,
    variables: OnceCell<Variables>,
}

impl<'a> Subject<'a> {
    pub fn new(kind: &'a ObjectKind, object: &'a Value) -> Self {
        let labels = object["metadata"]["labels"].as_object().into_iter().flatten();
        // The API server stores a null label as an empty one.
        let labels = labels.map(|(key, it)| (key.clone(), it.as_str().unwrap_or("").to_owned()));
        Self { object, labels: labels.collect(), kind, variables: OnceCell::new() }
    }

    /// A door and the census must measure the same. The items of a list do not say what they are,
    /// and the census does not read `managedFields`.
    pub fn variables(&self) -> &Variables {
        self.variables.get_or_init(|| {
            let (mut object, ObjectKind { group, version, kind, .. }) =
                (self.object.clone(), self.kind);
            if let Some(fields) = object.as_object_mut() {
                let api_version = format!("{group}/{version}");
                fields.insert("apiVersion".into(), api_version.trim_start_matches('/').into());
                fields.insert("kind".into(), kind.as_str().into());
            }
            if let Some(metadata) = map_mut(&mut object, &["metadata"]) {
                metadata.remove("managedFields");
            }
            Variables::default().with("object", &object)
        })
    }
}

/// CEL's own messages may quote the object, which the readers of a quota's status may not see. Only
/// types, and keys that `source` spells out, are passed on.
pub(super) fn problem(error: &CelError, source: &str, budget: &Budget) -> String {
    match error {
        CelError::TooCostly if budget.0 == 0 => PathError::TooCostly.to_string(),
        CelError::TooCostly => format!("costs more than {COST_LIMIT}"),
        CelError::NotBool => "does not give a bool".into(),
        CelError::NotQuantity => "does not give a quantity or a list of them".into(),
        CelError::Failed(reason) if reason.starts_with("no such overload: ") => {
            format!("fails: {reason}")
        }
        other => match missing_key(&other.to_string()).filter(|key| source.contains(key)) {
            Some(key) => format!("fails: no such key: {key:?}"),
            None => "fails on a value that it cannot use".into(),
        },
    }
}

fn missing_key(reason: &str) -> Option<&str> {
    Some(reason.strip_prefix("no such key: \"")?.split_once('"')?.0)
}
