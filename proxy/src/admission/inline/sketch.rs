//! Guesses what a patch makes of an object, when the API server refuses to show it.
//! A guess only ever leads to an amended patch, whose dry run is then judged like any other.

use std::collections::HashMap;

use serde_json::{Map, Value};

/// kubectl sends this beside each list that merges by key, with that key of every item.
const ORDER: &str = "$setElementOrder/";
/// Each operation could otherwise nest its value below that of the last, without end.
const DEEPEST_PATH: usize = 8;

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

/// For a JSON patch that only sets and removes fields. `None` for any other.
pub fn operated(stored: &Value, operations: &[Value]) -> Option<Value> {
    let mut object = stored.clone();
    for operation in operations.iter().filter(|it| it["op"] != "test") {
        let path =
            operation["path"].as_str().filter(|it| it.matches('/').count() <= DEEPEST_PATH)?;
        let (parent, name) = path.rsplit_once('/')?;
        let name = name.replace("~1", "/").replace("~0", "~");

        let fields = object.pointer_mut(parent)?.as_object_mut()?;
        match operation["op"].as_str()? {
            "add" | "replace" => fields.insert(name, operation["value"].clone()),
            "remove" => fields.remove(&name),
            _ => return None,
        };
    }
    Some(object)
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_json_patch_is_guessed_only_where_it_sets_and_removes_fields() {
        let stored = json!({"a": {"b/c": 1}, "list": [{"d": 1}]});
        let nest = |depth| json!({"op": "add", "path": "/a".repeat(depth), "value": {}});
        let table = [
            (
                vec![
                    json!({"op": "test", "path": "/list/0", "value": {"d": 1}}),
                    json!({"op": "remove", "path": "/a/b~1c"}),
                    json!({"op": "replace", "path": "/list/0/d", "value": 2}),
                ],
                Some(json!({"a": {}, "list": [{"d": 2}]})),
            ),
            (vec![json!({"op": "remove", "path": "/list/0"})], None),
            (vec![json!({"op": "copy", "from": "/a", "path": "/e"})], None),
            (vec![json!({"op": "add", "path": "/absent/e", "value": 1})], None),
            ((1..=9).map(nest).collect(), None),
        ];
        for (operations, expected) in table {
            assert_eq!(super::operated(&stored, &operations), expected, "{operations:?}");
        }
    }
}
