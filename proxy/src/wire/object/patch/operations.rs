//! Extends a JSON patch (RFC 6902) by appending operations.
//!
//! They run before the API server fills in defaults, so where the caller wrote, a path of the dry
//! run's result may not exist yet. Lists, and the maps that the caller wrote, are set whole.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::wire::object::difference::{Change, Object, changes};

pub fn extend(operations: &mut Vec<Value>, before: &Object, after: &Object) {
    let writes = operations.iter().filter(|operation| operation["op"] != "test");
    let paths = writes.flat_map(|operation| [&operation["path"], &operation["from"]]);
    let written = paths.filter_map(Value::as_str).map(String::from).collect();
    append(operations, &written, "", before, after);
}

pub fn set_metadata(operations: &mut Vec<Value>, name: &str, value: &str) {
    operations.push(json!({"op": "add", "path": format!("/metadata/{name}"), "value": value}));
}

fn append(
    operations: &mut Vec<Value>,
    written: &HashSet<String>,
    parent: &str,
    before: &Object,
    after: &Object,
) {
    for Change { name, before, after } in changes(before, after) {
        let path = format!("{parent}/{}", name.replace('~', "~0").replace('/', "~1"));
        match (before, after) {
            (Some(Value::Object(before)), Some(Value::Object(after)))
                if !written.contains(parent) && !written.contains(&path) =>
            {
                append(operations, written, &path, before, after);
            }
            _ => {
                // Also ahead of a `remove`, which fails on a field that is only a default.
                operations.push(json!({"op": "add", "path": path, "value": after}));
                if after.is_none() {
                    operations.push(json!({"op": "remove", "path": path}));
                }
            }
        }
    }
}
