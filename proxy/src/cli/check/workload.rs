//! The objects that Kubernetes' controllers make of a workload, so that they can be judged now.

use serde_json::{Value, json};
use tenantgate_filters::{
    admit::{defaults, fields::items},
    user::User,
};

use super::{cluster::user, manifest::Manifest};

/// The kinds that make Pods: group, kind, the path of the template, and the controller that does it.
const WORKLOADS: [(&str, &str, &str, &str); 7] = [
    ("apps", "Deployment", "spec.template", "replicaset"),
    ("apps", "ReplicaSet", "spec.template", "replicaset"),
    ("apps", "StatefulSet", "spec.template", "statefulset"),
    ("apps", "DaemonSet", "spec.template", "daemon-set"),
    ("batch", "Job", "spec.template", "job"),
    ("batch", "CronJob", "spec.jobTemplate.spec.template", "job"),
    ("", "ReplicationController", "spec.template", "replication"),
];

/// What a controller makes of a workload's templates: each path, object and controller.
pub fn offspring(sent: &Manifest, stored: &Value) -> Vec<(String, Manifest, User)> {
    let Some((.., path, controller)) = WORKLOADS.iter().find(|(it, kind, ..)| sent.is(it, kind))
    else {
        return Vec::new();
    };
    let pod = ("Pod", path.to_string(), path.split('.').fold(stored, |parent, it| &parent[it]));
    let claims = items(&stored["spec"]["volumeClaimTemplates"]).map(|(index, template)| {
        ("PersistentVolumeClaim", format!("spec.volumeClaimTemplates[{index}]"), template)
    });
    let controller =
        user(&format!("system:serviceaccount:kube-system:{controller}-controller"), &[]);
    let make = |(kind, path, template): (&str, String, &Value)| {
        let metadata = json!({
            "name": format!("{}-0", sent.name()),
            "labels": template["metadata"]["labels"].as_object().cloned().unwrap_or_default(),
            "annotations": template["metadata"]["annotations"].as_object().cloned().unwrap_or_default(),
        });
        let spec = template.get("spec")?;
        let object = json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec});
        let mut made = Manifest::new(object, sent.place.clone()).ok()?;
        made.resource.namespace = sent.resource.namespace.clone();
        if kind == "Pod" && sent.is("apps", "DaemonSet") {
            defaults::fill_in_daemon(&mut made.object);
        }
        defaults::fill_in(&made.resource, kind, &mut made.object);
        Some((path, made, controller.clone()))
    };
    [pod].into_iter().chain(claims).filter_map(make).collect()
}
