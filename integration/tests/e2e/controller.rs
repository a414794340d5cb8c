//! What the controller installs, and the bindings and status that it keeps.

mod bindings;
mod install;
mod rule_status;
mod status;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

use crate::shared;
use crate::tenancy::NAMESPACES;

fn admin() -> &'static Actor {
    shared::control_plane().admin()
}

#[track_caller]
fn merge(path: &str, patch: Value) {
    let request = admin().request("PATCH", path);
    request.body("application/merge-patch+json", patch.to_string()).send().ok();
}

/// Gives a namespace these owners, as an administrator may.
#[track_caller]
fn reassign(namespace: &str, references: Value) {
    merge(
        &format!("{NAMESPACES}/{namespace}"),
        json!({"metadata": {"ownerReferences": references}}),
    );
}

#[track_caller]
fn wait_equal(description: &str, expected: Value, actual: impl Fn() -> Value) {
    wait_until(description, || match actual() {
        actual if actual == expected => Ok(()),
        actual => Err(format!("expected {expected}, found {actual}")),
    });
}
