//! The API server's defaults for a Pod spec, in a Pod or in a controller's template.

use serde_json::{Map, Value, json};
use tenantgate_api::{PodPart, WorkloadKind};

use super::fill_in_requests;
use crate::admit::{
    fields::text,
    workloads::{Workload, amount, image, members_mut},
};

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
/// Defaults make an empty container hundreds of times larger, and that before RBAC is asked.
pub const MAX_CONTAINERS: usize = 1000;

pub fn has_too_many_containers(group: &str, kind: &str, object: &Value) -> bool {
    WorkloadKind::of(group, kind).is_some_and(|kind| {
        let spec = Workload::new(kind, object).spec;
        let lists = PodPart::CONTAINERS.into_iter().filter_map(|it| spec[it.field()].as_array());
        lists.map(Vec::len).sum::<usize>() > MAX_CONTAINERS
    })
}

pub(super) fn fill_in(kind: WorkloadKind, object: &mut Value) {
    let Some(spec) = Workload::spec_mut(kind, object) else { return };
    fill(
        spec,
        json!({
            "dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "securityContext": {},
            "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30,
        }),
    );
    if let Some(account) = text(&spec["serviceAccountName"]).or(text(&spec["serviceAccount"])) {
        let names = json!({"serviceAccountName": account, "serviceAccount": account});
        fill(spec, names);
    }
    let uses_host_ports = kind == WorkloadKind::Pod && spec["hostNetwork"] == true;
    for part in PodPart::CONTAINERS {
        members_mut(spec, part.field()).for_each(|it| container(it, uses_host_ports));
    }
    for source in members_mut(spec, "volumes").filter_map(|volume| volume.get_mut("image")) {
        fill(source, json!({"pullPolicy": pull_policy(&source["reference"])}));
    }
    spell_amounts(spec);
    if kind == WorkloadKind::Pod {
        fill(spec, json!({"enableServiceLinks": true}));
        fill_in_requests(spec);
    }
}

fn container(container: &mut Value, uses_host_ports: bool) {
    let defaults = json!({
        "imagePullPolicy": pull_policy(&container["image"]), "resources": {},
        "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
    });
    fill(container, defaults);
    spell_amounts(container);
    for port in members_mut(container, "ports") {
        fill(port, json!({"protocol": "TCP"}));
        if uses_host_ports {
            fill(port, json!({"hostPort": port["containerPort"]}));
        }
    }
    for name in PROBES {
        let Some(probe) = container.get_mut(name) else { continue };
        let timing = json!({
            "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
        });
        fill(probe, timing);
        if let Some(request) = probe.get_mut("httpGet") {
            fill(request, json!({"path": "/", "scheme": "HTTP"}));
        }
    }
}

fn pull_policy(reference: &Value) -> &'static str {
    if text(reference).is_some_and(image::is_latest) { "Always" } else { "IfNotPresent" }
}

/// Go reads null and `""` as unset.
pub(super) fn fill(target: &mut Value, defaults: Value) {
    let (Value::Object(fields), Value::Object(defaults)) = (target, defaults) else { return };
    for (name, default) in defaults {
        let field = fields.entry(name).or_insert(Value::Null);
        if field.is_null() || *field == "" {
            *field = default;
        }
    }
}

/// Amounts reach admission rounded up to a thousandth, in their canonical spelling: `0.5` as
/// `"500m"`, and null as `"0"`.
fn spell_amounts(holder: &mut Value) {
    for list in ["/resources/requests", "/resources/limits"] {
        let amounts = holder.pointer_mut(list).and_then(Value::as_object_mut);
        for value in amounts.into_iter().flat_map(Map::values_mut) {
            if let Some(amount) = amount(value).or(value.is_null().then(Default::default)) {
                *value = amount.rounded_up(3).to_string().into();
            }
        }
    }
}
