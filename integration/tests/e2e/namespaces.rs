//! Inline admission of namespaces: creating, changing and counting them through the gate.

mod bodies;
mod create;
pub mod encodings;
mod guard;
mod lifecycle;
mod quota;

use std::sync::LazyLock;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Gate, Reply};

use crate::shared;
use crate::tenancy::{NAMESPACES, Tenant};

const LABEL: &str = "capsule.clastix.io/tenant";
const APPLY: &str = "application/apply-patch+yaml";
const MERGE: &str = "application/merge-patch+json";

/// A second replica beside the shared gate.
fn replica() -> &'static Gate {
    static REPLICA: LazyLock<Gate> =
        LazyLock::new(|| shared::gate_builder().start(shared::control_plane()).unwrap());
    &REPLICA
}

fn admin() -> &'static Actor {
    shared::control_plane().admin()
}

fn path(name: &str) -> String {
    format!("{NAMESPACES}/{name}")
}

fn manifest(metadata: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
}

fn create(actor: &Actor, metadata: Value) -> Reply {
    actor.request("POST", NAMESPACES).json(&manifest(metadata)).send()
}

/// The metadata that the API server holds.
#[track_caller]
fn stored(name: &str) -> Value {
    admin().get(&path(name)).ok().json()["metadata"].take()
}

#[track_caller]
fn assert_belongs(name: &str, tenant: &Tenant) {
    let metadata = stored(name);
    assert_eq!(metadata["ownerReferences"], json!([tenant.owner_reference()]), "{name}");
    assert_eq!(metadata["labels"][LABEL], tenant.name, "{name}");
}

#[track_caller]
fn assert_missing(name: &str) {
    admin().get(&path(name)).expect_status(404);
}

#[track_caller]
fn assert_refused(reply: Reply, status: u16, cause: &str) {
    let reply = reply.expect_status(status);
    let message = reply.json()["message"].take();
    assert!(message.as_str().unwrap().contains(cause), "expected {cause:?}: {reply}");
}
