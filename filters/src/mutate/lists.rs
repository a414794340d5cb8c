//! Merges lists whose items have an identity, in time linear in their size.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

/// Terms, their expressions, and their values. Each level that is sorted reads all below it again.
const DEEPEST_LIST: usize = 3;

pub fn slice(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Each supplied item updates the first of its identity, whose repeats go, or else is appended.
pub fn upsert(
    list: &mut Value,
    supplied: &Value,
    identity: impl Fn(&Value) -> Value,
    update: impl Fn(&mut Value, &Value),
) {
    if !list.is_null() && !list.is_array() || slice(supplied).is_empty() {
        return;
    }
    if is_alone(list, supplied) {
        return list.clone_from(supplied);
    }
    let wanted: HashMap<_, _> = slice(supplied).iter().map(|it| (identity(it), it)).collect();
    let own = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    let mut placed = HashSet::new();
    let merged = own.into_iter().chain(slice(supplied).iter().cloned()).filter_map(|mut item| {
        let Some((key, new)) = wanted.get_key_value(&identity(&item)) else { return Some(item) };
        update(&mut item, new);
        placed.insert(key).then_some(item)
    });
    *list = merged.collect();
}

/// Appends the supplied items, and keeps the first of each identity.
pub fn union(list: &mut Value, supplied: &Value, identity: impl Fn(&Value) -> Value) {
    if is_alone(list, supplied) {
        list.clone_from(supplied);
    } else if list.is_null() || list.is_array() {
        let mut seen = HashSet::new();
        let all = slice(list).iter().chain(slice(supplied));
        *list = all.filter(|item| seen.insert(identity(item))).cloned().collect();
    }
}

/// The named strings of an item, an absent one being empty.
pub fn texts(item: &Value, names: &[&str]) -> Value {
    names.iter().map(|name| item[name].as_str().unwrap_or_default()).collect()
}

/// One form for all the spellings of a term: lists are sets, and an empty field is an absent one.
/// An empty map stays, since an empty selector selects everything and an absent one nothing.
pub fn normal(value: &Value) -> Value {
    normal_within(value, DEEPEST_LIST)
}

/// The usual case: one item and no list, so that no identity has to be worked out.
fn is_alone(list: &Value, supplied: &Value) -> bool {
    (list.is_null() || list.as_array().is_some_and(Vec::is_empty)) && slice(supplied).len() == 1
}

fn normal_within(value: &Value, lists: usize) -> Value {
    match value {
        Value::Array(_) if lists == 0 => value.clone(),
        Value::Array(items) if items.is_empty() => Value::Null,
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(|it| normal_within(it, lists - 1)).collect();
            items.sort_by_cached_key(Value::to_string);
            items.dedup();
            items.into()
        }
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| {
                let value = match value {
                    Value::Object(labels) if name == "matchLabels" => {
                        (!labels.is_empty()).then(|| value.clone())?
                    }
                    _ => normal_within(value, lists),
                };
                (!value.is_null() && value != "").then(|| (name.clone(), value))
            };
            fields.iter().filter_map(field).collect::<Map<_, _>>().into()
        }
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lists_are_sorted_as_deep_as_a_real_term_goes() {
        assert_eq!(
            normal(&json!([{"all": [{"values": [2, 1]}]}])),
            json!([{"all": [{"values": [1, 2]}]}])
        );
        assert_eq!(normal(&json!([[[[2, 1]]]])), json!([[[[2, 1]]]]));
    }
}
