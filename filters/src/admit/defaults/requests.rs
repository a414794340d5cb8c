//! The requests that the API server derives from limits. It does so for Pods, and not for templates.

use serde_json::{Map, Value};
use tenantgate_api::{PodPart, quantity::Quantity};

use crate::admit::{
    fields::{items, map_mut},
    workloads::{amount, members_mut},
};

/// The resources that decide the QoS class, and that a Pod as a whole takes from its containers.
pub const QOS_RESOURCES: [&str; 2] = ["cpu", "memory"];
pub(super) const PARTS: [PodPart; 2] = [PodPart::InitContainers, PodPart::Containers];

/// A missing request takes its limit; that of the Pod as a whole prefers what its containers ask for.
pub fn fill_in_requests(spec: &mut Value) {
    fill_in_container_requests(spec);

    let mut requests = limits(spec);
    if !requests.is_empty() {
        for name in QOS_RESOURCES {
            let total = total_request(spec, name);
            requests.extend(total.map(|total| (name.into(), total.to_string().into())));
        }
        add_requests(spec, requests);
    }
}

pub fn fill_in_container_requests(spec: &mut Value) {
    for part in PARTS {
        members_mut(spec, part.field()).for_each(|it| add_requests(it, limits(it)));
    }
}

/// Takes the requests that were not `sent` out of `filled`, if a mutation has changed any resources.
/// They then count as part of that change and are written out. The API server would derive others
/// from the mutated Pod than it does ahead of a webhook.
pub fn forget_derived_requests(sent: &Value, filled: &mut Value, mutated: &Value) {
    let (sent, mutated) = (&sent["spec"], &mutated["spec"]);
    let Some(spec) = filled.get_mut("spec").filter(|it| resources(it).ne(resources(mutated)))
    else {
        return;
    };

    let forget = |holder: &mut Value, sent: &Value| {
        if let Some(Value::Object(requests)) = holder.pointer_mut("/resources/requests") {
            requests.retain(|name, _| sent["resources"]["requests"].get(name).is_some());
        }
    };
    forget(spec, sent);
    for list in PARTS.map(PodPart::field) {
        members_mut(spec, list)
            .zip(items(&sent[list]))
            .for_each(|(it, (_, sent))| forget(it, sent));
    }
}

/// The most that the containers ask for at one time. Sidecars run beside all that start later.
pub fn total_request(spec: &Value, name: &str) -> Option<Quantity> {
    let request = |container: &Value| amount(&container["resources"]["requests"][name]);
    let add = |sum: Option<Quantity>, more: Option<Quantity>| match (sum, more) {
        (Some(sum), Some(more)) => sum.checked_add(more),
        _ => sum.or(more),
    };
    let (mut sidecars, mut peak) = (None, None);
    for (_, container) in items(&spec["initContainers"]) {
        let running = add(sidecars, request(container));
        peak = peak.max(running);
        if container["restartPolicy"] == "Always" {
            sidecars = running;
        }
    }
    items(&spec["containers"]).map(|(_, it)| request(it)).fold(sidecars, add).max(peak)
}

fn resources(spec: &Value) -> impl Iterator<Item = &Value> {
    let containers = PARTS.into_iter().flat_map(|part| items(&spec[part.field()]));
    containers.map(|(_, it)| it).chain([spec]).map(|holder| &holder["resources"])
}

fn limits(holder: &Value) -> Map<String, Value> {
    holder["resources"]["limits"].as_object().cloned().unwrap_or_default()
}

fn add_requests(holder: &mut Value, defaults: Map<String, Value>) {
    for (name, default) in defaults {
        if let Some(requests) = map_mut(holder, &["resources", "requests"]) {
            requests.entry(name).or_insert(default);
        }
    }
}
