//! Gives a Pod the defaults of its namespace's LimitRanges, as a cluster does before any rule sees it.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tenantgate_filters::{
    admit::{defaults, fields::items},
    index::Snapshot,
    request::Resource,
};

use super::manifest::Manifest;

/// Any other object is returned as it was sent.
pub fn applied(sent: &Manifest, snapshot: &Snapshot, input: &[Manifest]) -> Value {
    let mut object = sent.object.clone();
    let spec = object.get_mut("spec").filter(|_| sent.is("", "Pod"));
    let (Some(spec), Some(namespace)) = (spec, &sent.resource.namespace) else { return object };

    let is_there = |it: &&Manifest| {
        it.is("", "LimitRange") && it.resource.namespace.as_ref() == Some(namespace)
    };
    let mut ranges = of_the_tenant(namespace, snapshot);
    ranges.extend(input.iter().filter(is_there).map(|it| it.object.clone()));

    // Whatever has a default has a default request too.
    let entries = ranges.iter().flat_map(|range| items(&range["spec"]["limits"]));
    let amounts = entries.filter_map(|(_, it)| it["defaultRequest"].as_object());
    let names = BTreeSet::from_iter(amounts.flat_map(|it| it.keys().map(String::as_str)));
    defaults::add_range_defaults(&ranges, &Vec::from_iter(names), spec);
    object
}

fn of_the_tenant(namespace: &str, snapshot: &Snapshot) -> Vec<Value> {
    let tenant = snapshot.namespace(namespace).and_then(|it| snapshot.tenant_of(it));
    let given = tenant.and_then(|it| it.object.spec.limit_ranges.as_ref());
    let stored = |spec| {
        let mut range = json!({"spec": spec});
        defaults::fill_in(&Resource::default(), "LimitRange", &mut range);
        range
    };
    given.into_iter().flat_map(|it| &it.items).map(stored).collect()
}
