//! Tables for the metadata families, and for the machinery that all rules share.

mod machinery;
mod options;
mod rules;

use serde_json::{Value, json};

use crate::fixtures::{Cluster, Trial, reference};

fn object(api_version: &str, kind: &str, labels: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "it", "labels": labels}})
}

fn config_map(labels: Value) -> Value {
    object("v1", "ConfigMap", labels)
}

fn namespace(labels: Value) -> Value {
    let mut namespace = object("v1", "Namespace", labels);
    namespace["metadata"]["labels"]["capsule.clastix.io/tenant"] = "oak".into();
    namespace["metadata"]["ownerReferences"] = json!([reference("oak")]);
    namespace
}

fn rule(action: &str, kind: &str, labels: Value) -> Value {
    json!({"enforce": {"action": action, "metadata": [{"kinds": [kind], "labels": labels}]}})
}

fn update(cluster: &Cluster, old: Value, new: Value) -> Trial<'_> {
    Trial { old: Some(old), ..cluster.write(new) }
}

/// The labels that are stored, less those that name the Tenant or the object.
#[track_caller]
fn stored_labels(trial: Trial<'_>) -> Value {
    let (mut object, findings) = trial.run();
    assert_eq!(findings.violations, []);
    let mut labels = object["metadata"]["labels"].take();
    labels.as_object_mut().unwrap().retain(|key, _| !key.contains('/'));
    labels
}

/// One violation for each part, in order.
#[track_caller]
fn assert_violations(trial: Trial<'_>, parts: &[&str]) {
    let object = trial.object.clone();
    let found = trial.violations();
    let is_each_found = found.iter().zip(parts).all(|(text, part)| text.contains(part));
    assert!(found.len() == parts.len() && is_each_found, "{found:?} for {parts:?}: {object:?}");
}
