//! Guesses what a patch of `kubectl apply` makes of an object, when the API server refuses to show
//! it. A guess only ever leads to an amended patch, whose dry run is then judged like any other.

use std::collections::HashMap;

use serde_json::{Map, Value};

/// kubectl sends this beside each list that merges by key, with that key of every item.
const ORDER: &str = "$setElementOrder/";

pub fn patched(stored: &Value, patch: &Value) -> Value {
    let Value::Object(changes) = patch else { return patch.clone() };
    let mut fields = stored.as_object().cloned().unwrap_or_default();
    for (name, change) in changes.iter().filter(|(name, _)| !name.starts_with('$')) {
        let key = patch[format!("{ORDER}{name}")][0].as_object().map(Map::keys);
        let value = match (key.and_then(|mut names| names.next()), &stored[name], change) {
            (Some(key), Value::Array(items), Value::Array(changes)) => merged(items, changes, key),
            (_, stored, _) => patched(stored, change),
        };
        fields.insert(name.clone(), value);
    }
    fields.retain(|_, value| !value.is_null());
    fields.into()
}

fn merged(items: &[Value], changes: &[Value], key: &str) -> Value {
    let mut unused: HashMap<_, _> = changes.iter().map(|change| (&change[key], change)).collect();
    let change = |item: &Value| match unused.remove(&item[key]) {
        Some(change) => patched(item, change),
        None => item.clone(),
    };
    let mut items: Vec<_> = items.iter().map(change).collect();
    items.extend(changes.iter().filter(|change| unused.contains_key(&change[key])).cloned());
    items.into()
}
