//! Takes a stored object back to what its create would show admission, and says who would send it.

use serde_json::Value;
use tenantgate_api::WorkloadKind;

use super::Kind;
use crate::{
    admit::{
        Found, Lookup, Lookups,
        fields::{items, map_mut, text},
        forecast::Controller,
    },
    labels::{CONTROLLER, MANAGED_BY},
    user::User,
};

const BOUND_BY_CONTROLLER: &str = "pv.kubernetes.io/bound-by-controller";
const ENDPOINTS_MANAGER: &str = "endpoints.kubernetes.io/managed-by";
const SLICE_MANAGER: &str = "endpointslice.kubernetes.io/managed-by";

/// `None` for an object that will not be created again, or that another stands for.
pub(super) fn as_created(kind: &Kind, stored: &Value) -> Option<Value> {
    let metadata = &stored["metadata"];
    if metadata["deletionTimestamp"].is_string()
        || metadata["labels"][MANAGED_BY] == CONTROLLER
        || kind.workload().is_some_and(|it| {
            is_spent(it, stored) || it != WorkloadKind::ReplicaSet && is_from_a_template(it, stored)
        })
    {
        return None;
    }

    // The items of a list do not say what they are.
    let mut object = stored.clone();
    let fields = object.as_object_mut()?;
    fields.insert("apiVersion".into(), kind.api_version().into());
    fields.insert("kind".into(), kind.name.as_str().into());
    fields.remove("status");
    map_mut(&mut object, &["metadata"])?.remove("resourceVersion");

    let later: &[&str] = match (kind.resource.group.as_str(), kind.name.as_str()) {
        ("", "Pod") => &["nodeName", "ephemeralContainers"],
        ("", "PersistentVolumeClaim")
            if metadata["annotations"][BOUND_BY_CONTROLLER].is_string() =>
        {
            &["volumeName"]
        }
        _ => &[],
    };
    if let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut) {
        spec.retain(|name, _| !later.contains(&name.as_str()));
    }
    Some(object)
}

/// Whether it is a Deployment's ReplicaSet.
pub(super) fn is_revision(kind: &Kind, object: &Value) -> bool {
    kind.workload() == Some(WorkloadKind::ReplicaSet)
        && is_from_a_template(WorkloadKind::ReplicaSet, object)
}

/// Whether it is a ReplicaSet that makes the Pods of its Deployment's template. Another goes on
/// making its own for as long as a rollout is paused or stuck.
pub(super) fn is_current_revision(
    kind: &Kind,
    object: &Value,
    site: &str,
    lookups: &Lookups,
) -> bool {
    let Some(owner) = controller_reference(object).filter(|_| is_revision(kind, object)) else {
        return false;
    };

    let found = lookups.get(Lookup {
        group: "apps",
        version: "v1".into(),
        plural: "deployments",
        namespace: Some(site.into()),
        name: Some(text(&owner["name"]).unwrap_or_default().into()),
        excerpt: None,
    });
    matches!(found, Found::Objects([deployment])
        if deployment["spec"]["template"]["spec"] == object["spec"]["template"]["spec"])
}

/// The controller of Kubernetes that makes this object, if one does.
pub(super) fn maker(kind: &Kind, object: &Value) -> Option<User> {
    let (name, labels) = (&object["metadata"]["name"], &object["metadata"]["labels"]);
    let owner = controller_of(object).map(|(_, kind)| kind);
    let account = match (kind.resource.group.as_str(), kind.name.as_str(), owner) {
        ("", "ServiceAccount", _) if name == "default" => "service-account-controller",
        ("", "ConfigMap", _) if name == "kube-root-ca.crt" => "root-ca-cert-publisher",
        ("", "Endpoints", _) if labels[ENDPOINTS_MANAGER].is_string() => "endpoint-controller",
        ("", "PersistentVolumeClaim", Some("Pod")) => "ephemeral-volume-controller",
        ("apps", "ControllerRevision", Some("StatefulSet")) => "statefulset-controller",
        ("apps", "ControllerRevision", Some("DaemonSet")) => "daemon-set-controller",
        ("resource.k8s.io", "ResourceClaim", Some("Pod")) => "resource-claim-controller",
        ("discovery.k8s.io", "EndpointSlice", _) => match text(&labels[SLICE_MANAGER])? {
            "endpointslice-controller.k8s.io" => "endpointslice-controller",
            "endpointslicemirroring-controller.k8s.io" => "endpointslicemirroring-controller",
            _ => return None,
        },
        _ => return None,
    };
    Some(User::of_kubernetes(account))
}

/// Whether it has finished, or is an old revision that another controller keeps for a rollback.
fn is_spent(kind: WorkloadKind, stored: &Value) -> bool {
    let status = &stored["status"];
    match kind {
        WorkloadKind::Pod => status["phase"] == "Succeeded" || status["phase"] == "Failed",
        WorkloadKind::Job => items(&status["conditions"]).any(|(_, it)| {
            it["status"] == "True" && (it["type"] == "Complete" || it["type"] == "Failed")
        }),
        WorkloadKind::ReplicaSet | WorkloadKind::ReplicationController => {
            stored["spec"]["replicas"] == 0 && controller_of(stored).is_some()
        }
        _ => false,
    }
}

/// What replaces such an object is made of its owner's template, which is judged in its place.
fn is_from_a_template(kind: WorkloadKind, stored: &Value) -> bool {
    let owner = controller_of(stored).and_then(|(group, kind)| WorkloadKind::of(group, kind));
    owner.and_then(|it| Controller::chain(it).next()).is_some_and(|it| it.child == kind)
}

/// Its group and kind.
fn controller_of(object: &Value) -> Option<(&str, &str)> {
    let owner = controller_reference(object)?;
    let group = text(&owner["apiVersion"])?.split_once('/').map_or("", |(group, _)| group);
    Some((group, text(&owner["kind"])?))
}

fn controller_reference(object: &Value) -> Option<&Value> {
    let mut owners = items(&object["metadata"]["ownerReferences"]).map(|(_, it)| it);
    owners.find(|it| it["controller"] == true)
}
