//! The requests and limits that the API server's LimitRanger would give a Pod.

use serde_json::Value;

use super::requests::PARTS;
use crate::admit::{
    Context, Found, Lookup,
    fields::{items, map_mut},
    workloads::members_mut,
};

/// Only for the resources in `names`, so that the work does not grow with the LimitRanges.
pub fn fill_in_limit_ranges(context: &Context<'_>, names: &[&str], spec: &mut Value) {
    let containers = || PARTS.iter().flat_map(|part| items(&spec[part.field()]));
    let has_all = |list: &Value| names.iter().all(|name| list.get(name).is_some());
    if containers().all(|(_, it)| has_all(&it["resources"]["limits"])) {
        // Each has its request too then, and nothing needs to be fetched.
        return;
    }

    let lookup = Lookup {
        group: "",
        version: "v1".into(),
        plural: "limitranges",
        namespace: context.write.resource.namespace.clone(),
        name: None,
        excerpt: None,
    };
    let Found::Objects(ranges) = context.look_up(lookup) else { return };
    add_range_defaults(ranges, names, spec);
}

/// The same, for LimitRanges that are at hand.
pub fn add_range_defaults(ranges: &[Value], names: &[&str], spec: &mut Value) {
    // The first LimitRange that has a default wins, and within it the last entry.
    let entries = ranges.iter().filter_map(|range| range["spec"]["limits"].as_array());
    let entries = entries.flat_map(|it| it.iter().rev()).filter(|it| it["type"] == "Container");
    let entries = Vec::from_iter(entries);

    for (list, source) in [("limits", "default"), ("requests", "defaultRequest")] {
        for &name in names {
            let Some(default) = entries.iter().find_map(|it| it[source].get(name)) else {
                continue;
            };
            for part in PARTS {
                for container in members_mut(spec, part.field()) {
                    if let Some(amounts) = map_mut(container, &["resources", list]) {
                        amounts.entry(name).or_insert_with(|| default.clone());
                    }
                }
            }
        }
    }
}

/// A missing default is taken from `max`, and a missing default request from the default or `min`.
pub(super) fn fill_in(range: &mut Value) {
    let entries = range.pointer_mut("/spec/limits").and_then(Value::as_array_mut);
    for entry in entries.into_iter().flatten().filter(|it| it["type"] == "Container") {
        for (list, source) in
            [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")]
        {
            for (name, amount) in entry[source].as_object().cloned().unwrap_or_default() {
                if let Some(amounts) = map_mut(entry, &[list]) {
                    amounts.entry(name).or_insert(amount);
                }
            }
        }
    }
}
