//! Our annotations. Each holds a piece of the v1beta2 Tenant as JSON, from its root.
//!
//! A field has one of its own because server-side apply tracks an annotation as a whole: with one
//! for all, a field that a v1beta2 apply leaves out would come back from it.

use std::hash::Hasher;

use serde_json::{Map, Value};

use super::{Annotations, merge, nested, take};

const PREFIX: &str = "v1beta2.tenantgate.projectcapsule.dev/";
const READ_ONLY: &str = "v1beta2.tenantgate.projectcapsule.dev/read-only";
/// The API server's limits on all annotations together, and on the name in a key.
const MOST_BYTES: usize = 256 * 1024;
const LONGEST_NAME: usize = 63;
/// Past this, the fields share one annotation, which is smaller.
const MOST_BYTES_APART: usize = 64 * 1024;

pub fn reads(key: &str) -> bool {
    key.starts_with(PREFIX)
}

pub fn write(mut rest: Value, annotations: &mut Annotations) {
    let status = take(&mut rest, &["status"]);
    let mut pieces = Annotations::new();
    if apart(&rest, &mut Vec::new(), &mut pieces, &mut 0).is_none()
        || size(annotations) + size(&pieces) > MOST_BYTES
    {
        pieces = [(format!("{PREFIX}all"), rest.to_string())].into();
    }
    annotations.extend(pieces);
    if size(annotations) > MOST_BYTES {
        return give_up(annotations);
    }
    // The controller writes the status again, so it gives way and leaves room for an edit.
    let status = status.map(|it| nested(&["status"], it).to_string());
    if let Some(status) = status.filter(|it| size(annotations) + it.len() <= MOST_BYTES / 2) {
        annotations.insert(format!("{PREFIX}status"), status);
    }
}

/// Leaves a mark in place of the pieces.
pub fn give_up(annotations: &mut Annotations) {
    let mark = || (READ_ONLY.to_owned(), "true".to_owned());
    annotations.retain(|key, _| !reads(key));
    annotations.extend([mark()]);
    if size(annotations) > MOST_BYTES {
        *annotations = [mark()].into();
    }
}

/// Takes the pieces out, and joins them.
pub fn read(annotations: &mut Annotations) -> Result<Value, String> {
    if annotations.contains_key(READ_ONLY) {
        return Err("this Tenant is too large for v1beta1 to hold all of it; use v1beta2".into());
    }
    let mut rest = Value::Object(Map::new());
    for (key, text) in annotations.extract_if(.., |key, _| reads(key)) {
        let fault = |problem: &dyn std::fmt::Display| {
            format!("the annotation {key} is not as it was read, so use v1beta2: {problem}")
        };
        let piece: Map<_, _> = serde_json::from_str(&text).map_err(|error| fault(&error))?;
        let is_annotations = |it: &Value| {
            it.as_object().is_some_and(|all| all.keys().all(|name| name == "annotations"))
        };
        if !piece.get("metadata").is_none_or(is_annotations) {
            return Err(fault(&"it cannot hold metadata"));
        }
        merge(&mut rest, piece.into());
    }
    Ok(rest)
}

/// One piece for each field that is not a map of others. `None` once they are too large.
fn apart<'a>(
    value: &'a Value,
    path: &mut Vec<&'a str>,
    pieces: &mut Annotations,
    used: &mut usize,
) -> Option<()> {
    if let Some(fields) = value.as_object().filter(|it| !it.is_empty() || path.is_empty()) {
        for (name, field) in fields {
            path.push(name);
            apart(field, path, pieces, used)?;
            path.pop();
        }
        return Some(());
    }
    let (key, text) = (key(path), nested(path, value.clone()).to_string());
    *used += key.len() + text.len();
    // Two paths may have one hash.
    (*used <= MOST_BYTES_APART && pieces.insert(key, text).is_none()).then_some(())
}

/// The path where a key can hold it, else its plain start and a hash.
fn key(path: &[&str]) -> String {
    let is_plain = |it: &str| !it.is_empty() && it.chars().all(|it| it.is_ascii_alphanumeric());
    let plain: Vec<_> = path.iter().copied().take_while(|it| is_plain(it)).collect();
    let mut name = plain.join(".");
    if plain.len() < path.len() || name.len() > LONGEST_NAME {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(Value::from(path).to_string().as_bytes());
        name.truncate(LONGEST_NAME - 17);
        name = format!("{name}-{:016x}", hasher.finish()).trim_start_matches('-').into();
    }
    format!("{PREFIX}{name}")
}

fn size(annotations: &Annotations) -> usize {
    annotations.iter().map(|(key, text)| key.len() + text.len()).sum()
}
