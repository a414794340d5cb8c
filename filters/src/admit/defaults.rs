//! The API server's defaults for the fields that rules read. A webhook is sent objects that have
//! them; the proxy and `tenantgate check` fill them in here.

mod limit_ranges;
mod pod;
mod requests;
mod scheduling;

use serde_json::{Value, json};
use tenantgate_api::WorkloadKind;

use self::pod::fill;
pub use self::{
    limit_ranges::{add_range_defaults, fill_in_limit_ranges},
    pod::{MAX_CONTAINERS, has_too_many_containers},
    requests::{
        QOS_RESOURCES, fill_in_container_requests, fill_in_requests, forget_derived_requests,
        total_request,
    },
    scheduling::{fill_in_daemon, fill_in_tolerations},
};
use super::fields::{items, map_mut, text};
use crate::{labels, request::Resource};

pub fn fill_in(resource: &Resource, kind: &str, object: &mut Value) {
    // What the body leaves out, the API server takes from the path.
    let api_version = format!("{}/{}", resource.group, resource.version);
    fill(object, json!({"apiVersion": api_version.trim_start_matches('/'), "kind": kind}));
    let Some(metadata) = map_mut(object, &["metadata"]) else { return };
    if let Some(namespace) = resource.namespace.as_deref().filter(|_| !resource.is_namespaces())
        && metadata.get("namespace").and_then(text).is_none()
    {
        metadata.insert("namespace".into(), namespace.into());
    }
    // Go reads a null string as an empty one.
    for (_, entries) in
        metadata.iter_mut().filter(|(name, _)| *name == "labels" || *name == "annotations")
    {
        let values = entries.as_object_mut().into_iter().flat_map(|entries| entries.values_mut());
        values.filter(|value| value.is_null()).for_each(|value| *value = "".into());
    }
    if (resource.group.as_str(), kind) == ("", "Namespace") {
        namespace(object);
    }
    if let Some(kind) = WorkloadKind::of(&resource.group, kind) {
        pod::fill_in(kind, object);
        inherit_labels(kind, object);
    }
    if (resource.group.as_str(), kind) == ("", "LimitRange") {
        limit_ranges::fill_in(object);
    }
    if (resource.group.as_str(), kind) == ("", "Service") {
        service(object);
    }
    if (resource.group.as_str(), kind) == ("networking.k8s.io", "NetworkPolicy") {
        network_policy(object);
    }
}

/// Takes a template's labels out of `baseline` if a mutation changes the object's. The API server
/// would then find some and copy none, so they have to be sent along.
pub fn forget_inherited_labels(sent: &Value, baseline: &mut Value, mutated: &Value) {
    if has_labels(sent) || baseline["metadata"]["labels"] == mutated["metadata"]["labels"] {
        return;
    }
    let Some(metadata) = map_mut(baseline, &["metadata"]) else { return };
    match sent["metadata"].get("labels") {
        Some(none) => metadata.insert("labels".into(), none.clone()),
        None => metadata.remove("labels"),
    };
}

fn inherit_labels(kind: WorkloadKind, object: &mut Value) {
    let template = &object["spec"]["template"];
    if matches!(kind, WorkloadKind::Job | WorkloadKind::ReplicationController)
        && has_labels(template)
        && !has_labels(object)
    {
        let labels = template["metadata"]["labels"].clone();
        if let Some(metadata) = map_mut(object, &["metadata"]) {
            metadata.insert("labels".into(), labels);
        }
    }
}

fn has_labels(object: &Value) -> bool {
    object["metadata"]["labels"].as_object().is_some_and(|it| !it.is_empty())
}

fn namespace(object: &mut Value) {
    if let Some(name) = text(&object["metadata"]["name"]).map(String::from)
        && let Some(all_labels) = map_mut(object, &["metadata", "labels"])
    {
        all_labels.insert(labels::NAME.into(), name.into());
    }
}

fn service(object: &mut Value) {
    let Some(spec) = map_mut(object, &["spec"]) else { return };
    if spec.get("type").and_then(text).is_none() {
        spec.insert("type".into(), "ClusterIP".into());
    }
    if spec["type"] == "LoadBalancer" {
        spec.entry("allocateLoadBalancerNodePorts").or_insert(true.into());
    }
}

fn network_policy(object: &mut Value) {
    let has = |list: &str| items(&object["spec"][list]).next().is_some();
    let types = match (has("policyTypes"), has("egress")) {
        (true, _) => return,
        (false, true) => json!(["Ingress", "Egress"]),
        (false, false) => json!(["Ingress"]),
    };
    if let Some(spec) = map_mut(object, &["spec"]) {
        spec.insert("policyTypes".into(), types);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_body_leaves_out_comes_from_the_path() {
        let blank = json!({"apiVersion": "", "kind": null, "metadata": {"namespace": ""}});
        for (group, api_version, mut object) in
            [("", "v1", json!({})), ("a.test", "a.test/v1", blank)]
        {
            let (group, version, namespace) = (group.into(), "v1".into(), Some("oak-web".into()));
            let resource = Resource { group, version, namespace, ..Resource::default() };
            fill_in(&resource, "Note", &mut object);
            let metadata = json!({"namespace": "oak-web"});
            assert_eq!(
                object,
                json!({"apiVersion": api_version, "kind": "Note", "metadata": metadata})
            );
        }
    }
}
