//! Runs a file of cases through every door, and holds the doors to the same outcome.

use serde_json::{Value, json};
use tenantgate_integration::{Reply, wait_until};

use super::{
    case::{Case, File, Step, Verb, Writer},
    door::{self, Door, merge},
};
use crate::tenancy::{NAMESPACES, Tenant};

/// Fields that the API server fills in anew for every object.
const VOLATILE: [&str; 9] = [
    "uid",
    "resourceVersion",
    "creationTimestamp",
    "deletionTimestamp",
    "managedFields",
    "status",
    "clusterIP",
    "clusterIPs",
    "healthCheckNodePort",
];

#[derive(Debug, PartialEq)]
struct Outcome {
    refusal: Option<String>,
    warnings: Vec<String>,
    object: Value,
}

/// With `CASE` set, only the cases whose name holds it run.
pub fn run(file_name: &str, text: &str) {
    let file: File = serde_saphyr::from_str(text).unwrap();
    let doors = door::all();
    for (door, object) in doors.iter().flat_map(|door| file.setup.iter().map(move |it| (door, it)))
    {
        let step = serde_json::from_value(json!({"verb": "apply", "object": object})).unwrap();
        door.send(door.control_plane.admin(), &step, "default").ok();
    }
    let only = std::env::var("CASE").unwrap_or_default();
    let mut failures = Vec::new();
    for (number, case) in file.cases.iter().enumerate() {
        let tenant = format!("{}-{number}", file_name.replace('_', "-"));
        let named = (case.to_string().replace("$NAMESPACE", "$TENANT-main"))
            .replace("$OWNER", "$TENANT-owner")
            .replace("$TENANT", &tenant);
        let case: Case = serde_json::from_str(&with_letters(&named)).unwrap();
        if case.name.contains(&only) {
            let outcomes: Vec<_> = doors.iter().map(|door| play(door, &case, &tenant)).collect();
            for (position, step) in case.steps.iter().enumerate() {
                let faults = doors.iter().zip(&outcomes).filter_map(|(door, all)| {
                    let fault = fault(step, &all[position])
                        .or_else(|| difference(&outcomes[0][position], &all[position]))?;
                    Some(format!("{:?}, step {position}, {}: {fault}", case.name, door.name))
                });
                failures.extend(faults);
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn with_letters(text: &str) -> String {
    let Some((before, rest)) = text.split_once("$LETTERS(") else { return text.to_owned() };
    let (count, after) = rest.split_once(')').unwrap();
    format!("{before}{}{}", "a".repeat(count.parse().unwrap()), with_letters(after))
}

fn play(door: &Door, case: &Case, name: &str) -> Vec<Outcome> {
    let builder =
        Tenant::builder(name).named(name).control_plane(door.control_plane).gate(door.gate);
    let tenant = builder.create();
    let metadata = json!({"annotations": case.tenant_annotations});
    door.change(&tenant, &json!({"metadata": metadata, "spec": case.tenant}));
    let namespace = format!("{name}-main");
    let mut metadata = if case.namespace.is_null() { json!({}) } else { case.namespace.clone() };
    merge(&mut metadata, &json!({"name": namespace}));
    tenant.owner.request("POST", NAMESPACES).json(&json!({"metadata": metadata})).send().ok();
    let admin = door.control_plane.admin();
    let account = format!("{NAMESPACES}/{namespace}/serviceaccounts");
    // Pods need one, and the controller manager may be slow to make it.
    wait_until("the default ServiceAccount exists", || {
        admin.get(&format!("{account}/default")).result()
    });

    let (owner, admin) = (door.actor(tenant.owner.credential()), door.actor(admin.credential()));
    door.wait_for_access(&owner, &namespace);
    let play_step = |step: &Step| {
        if let Some(spec) = &step.tenant {
            door.change(&tenant, &json!({"spec": spec}));
        }
        for expected in &step.wait_for {
            wait_for_object(door, expected, &namespace);
        }
        let writer = if matches!(step.r#as, Writer::Admin) { &admin } else { &owner };
        let reply = door.send(writer, step, &namespace);
        if step.object["kind"] == "Namespace" && reply.status < 300 && step.verb != Verb::Delete {
            wait_for_index(door);
            let metadata = &reply.json()["metadata"];
            if metadata["ownerReferences"][0]["name"] == name
                && metadata["deletionTimestamp"].is_null()
            {
                door.wait_for_access(&owner, metadata["name"].as_str().unwrap());
            }
        }
        for event in &step.events {
            wait_for_event(door, &step.object, event, &namespace, &reply);
        }
        outcome(step, &reply)
    };
    case.steps.iter().map(play_step).collect()
}

/// Later steps are judged by the namespace as the gate knows it. One watch brings the gate all
/// namespaces in order, and a create through it is answered once that watch has delivered it.
fn wait_for_index(door: &Door) {
    let marker = Tenant::builder("marker").control_plane(door.control_plane).gate(door.gate);
    marker.create().namespace("seen");
}

fn wait_for_object(door: &Door, expected: &Value, namespace: &str) {
    let name = expected["metadata"]["name"].as_str().unwrap();
    let path = format!("{}/{name}", door.collection(expected, namespace));
    wait_until(&format!("the {} door's cluster has {expected}", door.name), || {
        let stored = door.control_plane.admin().get(&path).json();
        if holds(&stored, expected) { Ok(()) } else { Err(stored) }
    });
}

fn wait_for_event(door: &Door, object: &Value, event: &str, namespace: &str, reply: &Reply) {
    let (severity, reason) = event.split_once(' ').unwrap();
    let regarding = json!({"kind": object["kind"], "name": object["metadata"]["name"]});
    let expected = json!({"type": severity, "reason": reason, "regarding": regarding});
    let path = format!("/apis/events.k8s.io/v1/namespaces/{namespace}/events");
    wait_until(&format!("the {} door records {expected} after {reply}", door.name), || {
        let list = door.control_plane.admin().get(&path).ok().json();
        let is_there = list["items"].as_array().unwrap().iter().any(|it| holds(it, &expected));
        if is_there { Ok(()) } else { Err(list) }
    });
}

fn outcome(step: &Step, reply: &Reply) -> Outcome {
    let warnings = reply.headers.get_all("warning").iter();
    let warnings =
        warnings.map(|it| String::from_utf8_lossy(it.as_bytes()).replace("\\\"", "\"")).collect();
    let mut object = reply.json();
    if reply.status >= 300 {
        let message = object["message"].as_str().unwrap();
        let ours = message.split_once(" denied the request: ").map_or(message, |(_, ours)| ours);
        return Outcome {
            refusal: Some(format!("{} {ours}", reply.status)),
            warnings: Vec::new(),
            object: Value::Null,
        };
    }
    if matches!(step.verb, Verb::Delete | Verb::DeleteCollection) {
        object = Value::Null;
    }
    if object["kind"] == "Deployment" {
        forget_revision(&mut object["metadata"]);
    }
    Outcome { refusal: None, warnings, object }
}

/// Its controller annotates a Deployment in its own time, which also raises the generation.
fn forget_revision(metadata: &mut Value) {
    let revision = json!({"deployment.kubernetes.io/revision": null});
    door::merge(metadata, &json!({"generation": null, "annotations": revision}));
    if metadata["annotations"] == json!({}) {
        door::merge(metadata, &json!({"annotations": null}));
    }
}

fn fault(step: &Step, outcome: &Outcome) -> Option<String> {
    let Outcome { refusal, warnings, object } = outcome;
    match (&step.refused, refusal) {
        (None, Some(refusal)) => Some(format!("refused: {refusal}")),
        (Some(_), None) => Some("admitted".into()),
        (Some(parts), Some(refusal)) => (parts.iter().map(String::as_str).chain(["403 "]))
            .find(|part| !refusal.contains(part))
            .map(|part| format!("{part:?} is not in: {refusal}")),
        (None, None)
            if warnings.len() != step.warnings.len()
                || warnings.iter().zip(&step.warnings).any(|(all, part)| !all.contains(part)) =>
        {
            Some(format!("the warnings are {warnings:?}"))
        }
        (None, None) => (!step.stored.is_null() && !holds(object, &step.stored))
            .then(|| format!("stored: {}", comparable(object))),
    }
}

fn difference(first: &Outcome, other: &Outcome) -> Option<String> {
    let [first, other] =
        [first, other].map(|it| (&it.refusal, &it.warnings, comparable(&it.object).to_string()));
    (first != other).then(|| format!("the doors differ:\n{first:?}\n{other:?}"))
}

/// Maps may hold more than is expected. Lists are compared item by item.
fn holds(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, it)| holds(&actual[name], it)),
        (Value::Array(all), Value::Array(items)) => {
            all.len() == items.len() && all.iter().zip(items).all(|(it, item)| holds(it, item))
        }
        _ => actual == expected,
    }
}

pub fn comparable(value: &Value) -> Value {
    let is_token_volume =
        |item: &&Value| item["name"].as_str().is_some_and(|it| it.starts_with("kube-api-access-"));
    match value {
        Value::Object(fields) => {
            let generated = |name: &str| name == "name" && fields.contains_key("generateName");
            // A Job repeats its UID in its labels, and a node port may be the API server's choice.
            let varies = |name: &str| {
                VOLATILE.contains(&name) || name.ends_with("controller-uid") || name == "nodePort"
            };
            let kept = fields.iter().filter(|(name, _)| !varies(name) && !generated(name));
            kept.map(|(name, it)| (name.clone(), comparable(it))).collect()
        }
        Value::Array(items) => {
            items.iter().filter(|item| !is_token_volume(item)).map(comparable).collect()
        }
        other => other.clone(),
    }
}
