//! Quotas of every kind hold under concurrent writes, at both doors and across replicas.

mod bursts;
mod doors;
mod kinds;
mod service;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply, wait_until};

const API: &str = "/apis/capsule.clastix.io/v1beta2";
const MERGE: &str = "application/merge-patch+json";

/// Leases are what these tests count: any owner may make them, and no controller cares.
fn leases(namespace: &str) -> String {
    format!("/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases")
}

fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": kind,
        "metadata": {"name": name}, "spec": spec,
    })
}

fn deployment(replicas: usize) -> Value {
    let labels = json!({"app": "web"});
    let pod = json!({"containers": [{"name": "app", "image": "registry.example/app:1"}]});
    let template = json!({"metadata": {"labels": labels}, "spec": pod});
    let spec =
        json!({"replicas": replicas, "selector": {"matchLabels": labels}, "template": template});
    json!({"metadata": {"name": "web"}, "spec": spec})
}

fn post(actor: &Actor, path: &str, object: &Value) -> Reply {
    actor.request("POST", path).json(object).send()
}

fn merge(actor: &Actor, path: &str, patch: &Value) -> Reply {
    actor.request("PATCH", path).body(MERGE, patch.to_string()).send()
}

fn items(actor: &Actor, path: &str) -> Vec<Value> {
    actor.get(path).ok().json()["items"].as_array().unwrap().clone()
}

fn message(reply: &Reply) -> String {
    reply.json()["message"].as_str().unwrap_or_default().to_owned()
}

fn wait_ready(admin: &Actor, path: &str) {
    wait_until(&format!("{path} is Ready"), || {
        let status = admin.get(path).json()["status"].clone();
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        anyhow::ensure!(
            conditions.any(|it| it["type"] == "Ready" && it["status"] == "True"),
            "{status}"
        );
        Ok(())
    });
}
