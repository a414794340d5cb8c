//! What differs between two versions of a map, and which items of two lists are the same one.

use std::{
    collections::{HashMap, VecDeque},
    sync::LazyLock,
};

use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// A member that differs. Null counts as absent, as it does in Kubernetes.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub name: &'a str,
    pub before: Option<&'a Value>,
    pub after: Option<&'a Value>,
}

pub fn changes<'a>(before: &'a Object, after: &'a Object) -> impl Iterator<Item = Change<'a>> {
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    let member = |map: &'a Object, name| map.get::<str>(name).filter(|value| !value.is_null());
    names
        .map(move |name| Change { name, before: member(before, name), after: member(after, name) })
        .filter(|change| change.before != change.after)
}

/// For each item of `after`, the index of the item of `before` that it was: an equal one, else one
/// of the same identity, else, where neither has an identity, the one in its place.
pub fn origins(before: &[Value], after: &[Value]) -> Vec<Option<usize>> {
    let mut origins = vec![None; after.len()];
    let mut taken = vec![false; before.len()];
    let keys: [fn(&Value) -> Option<&Value>; 2] = [|item| Some(item), identity];
    for key in keys {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (index, item) in before.iter().enumerate().filter(|(index, _)| !taken[*index]) {
            free.entry(key(item)).or_default().push_back(index);
        }
        free.remove(&None);
        for (origin, item) in origins.iter_mut().zip(after).filter(|(it, _)| it.is_none()) {
            *origin = free.get_mut(&key(item)).and_then(VecDeque::pop_front);
            origin.iter().for_each(|index| taken[*index] = true);
        }
    }
    for (index, (old, new)) in before.iter().zip(after).enumerate() {
        if !taken[index] && identity(old).or(identity(new)).is_none() {
            origins[index].get_or_insert(index);
        }
    }
    origins
}

/// The members of a map. Anything else has none.
pub fn members(value: Option<&Value>) -> &Object {
    static NONE: LazyLock<Object> = LazyLock::new(Object::new);
    value.and_then(Value::as_object).unwrap_or(&NONE)
}

/// The items of a list. Anything else has none.
pub fn items(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The members that tell items apart in the built-in lists, most telling first.
fn identity(item: &Value) -> Option<&Value> {
    const KEYS: [&str; 9] = [
        "uid",
        "mountPath",
        "devicePath",
        "name",
        "containerPort",
        "port",
        "ip",
        "topologyKey",
        "key",
    ];
    KEYS.iter().find_map(|key| item.get(key))
}
