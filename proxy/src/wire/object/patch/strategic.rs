//! Extends a strategic merge patch, field by field and item by item.
//!
//! Where the caller's directives or nulls are in the way, something larger is replaced whole. The
//! API server drops a map marked `$patch: replace` unless the stored object has that map, so that is
//! a list, or a map that every object has.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::merge;
use crate::wire::object::{
    Fault,
    difference::{Change, Object, changes, items, members},
    schema::{Field, Message, Shape},
};

const DIRECTIVE: &str = "$patch";
const RETAIN_KEYS: &str = "$retainKeys";
const ORDER: &str = "$setElementOrder/";
const DELETIONS: &str = "$deleteFromPrimitiveList/";

pub fn extend(patch: &mut Object, before: &Object, after: &Object, message: Message) {
    let root = Place { message: Some(message), is_always_stored: true };
    if map(patch, before, after, root).is_none() {
        *patch = replacement(after);
    }
}

pub fn set_metadata(patch: &mut Value, name: &str, value: &str) -> Result<(), Fault> {
    let deletes = |map: &Value| map[DIRECTIVE] == "delete";
    if deletes(patch) || deletes(&patch["metadata"]) {
        return Err(Fault::new("the patch removes it").within("metadata"));
    }
    merge::set_metadata(patch, name, value)?;
    if let Some(metadata) = patch["metadata"].as_object_mut() {
        retain(metadata, name);
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Place {
    message: Option<Message>,
    is_always_stored: bool,
}

/// Here and below, `None` asks the caller to replace what it was extending.
fn map(patch: &mut Object, before: &Object, after: &Object, place: Place) -> Option<()> {
    if patch.contains_key(DIRECTIVE) {
        return None;
    }
    for change in changes(before, after) {
        let name = change.name;
        let field = place.message.and_then(|message| message.field(name));
        if name.starts_with('$') {
            return None;
        }
        if change.after.is_some() && retain(patch, name) {
            // The caller was removing it.
            patch.insert(name.into(), Value::Null);
        }
        match (change.after, field) {
            (Some(Value::Object(after)), _) if !field.is_some_and(Field::patch_replaces) => {
                let is_always_stored =
                    place.is_always_stored && field.is_some_and(is_always_printed);
                let place = Place { message: field.and_then(Field::message), is_always_stored };
                let patch = patch.entry(name).or_insert(json!({}));
                let inner = patch.as_object_mut();
                if inner.and_then(|it| map(it, members(change.before), after, place)).is_none() {
                    *patch = is_always_stored.then(|| replacement(after))?.into();
                }
            }
            (Some(Value::Array(_)), None) => return None,
            (Some(Value::Array(_)), Some(field)) if field.patch_merges() => match field.merge_key {
                Some(key) => keyed_list(patch, change, key, field.message())?,
                None => plain_list(patch, change)?,
            },
            (after, _) => {
                patch.remove(&format!("{ORDER}{name}"));
                patch.remove(&format!("{DELETIONS}{name}"));
                patch.insert(name.into(), json!(after));
            }
        }
    }
    Some(())
}

fn keyed_list(
    patch: &mut Object,
    change: Change,
    key: &str,
    message: Option<Message>,
) -> Option<()> {
    let (name, after) = (change.name, items(change.after));
    // The API server reorders the items that share a key, even in a replaced list.
    by_key(after, key)?;
    let order = format!("{ORDER}{name}");
    let list = match merged_items(patch.get(name), change, key, message) {
        Some(list) => {
            if let Some(order) = patch.get_mut(&order) {
                *order = after.iter().map(|item| json!({key: item[key]})).collect();
            }
            list
        }
        None => {
            patch.remove(&order);
            [after, &[json!({DIRECTIVE: "replace"})]].concat()
        }
    };
    patch.insert(name.into(), list.into());
    Some(())
}

/// Every item is named, if only by its key, because that fixes their order.
fn merged_items(
    sent: Option<&Value>,
    change: Change,
    key: &str,
    message: Option<Message>,
) -> Option<Vec<Value>> {
    let sent = sent.map_or(Some(&[][..]), |sent| sent.as_array().map(Vec::as_slice))?;
    let (deletions, sent): (Vec<_>, Vec<_>) =
        sent.iter().cloned().partition(|item| item[DIRECTIVE] == "delete");
    if sent.iter().any(|item| item.get(DIRECTIVE).is_some()) {
        return None;
    }
    let (sent, mut before) = (by_key(&sent, key)?, by_key(items(change.before), key)?);
    let mut list = Vec::new();
    for after in items(change.after) {
        let Some(before) = before.remove(&after[key]) else {
            list.push(after.clone());
            continue;
        };
        let mut item = sent.get(&after[key]).map_or(json!({key: after[key]}), |it| (*it).clone());
        if before != after {
            let place = Place { message, is_always_stored: false };
            map(item.as_object_mut()?, before.as_object()?, after.as_object()?, place)?;
        }
        list.push(item);
    }
    let removed = items(change.before).iter().filter(|item| before.contains_key(&item[key]));
    list.extend(removed.map(|item| json!({key: item[key], DIRECTIVE: "delete"})));
    list.extend(deletions);
    Some(list)
}

/// A list of values that merges as a set, such as the finalizers.
fn plain_list(patch: &mut Object, change: Change) -> Option<()> {
    let (name, after) = (change.name, items(change.after));
    if patch.get(name).is_some_and(|sent| !sent.is_array()) {
        return None;
    }
    let kept: HashSet<_> = after.iter().collect();
    let sent = patch.remove(&format!("{DELETIONS}{name}"));
    let candidates = items(sent.as_ref()).iter().chain(items(change.before));
    let deletions: Vec<_> = candidates.filter(|value| !kept.contains(value)).collect();
    if !deletions.is_empty() {
        patch.insert(format!("{DELETIONS}{name}"), json!(deletions));
    }
    if let Some(order) = patch.get_mut(&format!("{ORDER}{name}")) {
        *order = after.into();
    }
    patch.insert(name.into(), after.into());
    Some(())
}

/// `None` unless each item has a key of its own.
fn by_key<'a>(list: &'a [Value], key: &str) -> Option<HashMap<&'a Value, &'a Value>> {
    let found: HashMap<_, _> =
        list.iter().filter_map(|item| Some((item.get(key)?, item))).collect();
    (found.len() == list.len()).then_some(found)
}

/// Adds `name` to the patch's `$retainKeys`, if it has any, and says whether it was missing.
fn retain(patch: &mut Object, name: &str) -> bool {
    let keys = patch.get_mut(RETAIN_KEYS).and_then(Value::as_array_mut);
    keys.filter(|keys| !keys.contains(&name.into())).map(|keys| keys.push(name.into())).is_some()
}

fn is_always_printed(field: &Field) -> bool {
    let is_struct = field.shape == Shape::Single && field.message().is_some();
    is_struct && !field.is_pointer() && !field.omits_empty()
}

fn replacement(after: &Object) -> Object {
    let mut patch = after.clone();
    patch.insert(DIRECTIVE.into(), "replace".into());
    patch
}
