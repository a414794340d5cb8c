//! Cordons, adoption and deletion as the controller carries them out. Refusals are in the table of
//! admission cases.

mod adoption;
mod cordon;
mod deletion;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply, wait_until};

use crate::tenancy::NAMESPACES;

const HOLD: &str = "shop.test/hold";

fn path(namespace: &str) -> String {
    format!("{NAMESPACES}/{namespace}")
}

fn merge(actor: &Actor, path: &str, patch: Value) -> Reply {
    actor.request("PATCH", path).body("application/merge-patch+json", patch.to_string()).send()
}

/// Makes a ConfigMap with a finalizer that nobody removes, and returns its path.
#[track_caller]
fn held_config_map(actor: &Actor, namespace: &str) -> String {
    let collection = format!("{}/configmaps", path(namespace));
    let object = json!({"metadata": {"name": "held", "finalizers": [HOLD]}});
    actor.request("POST", &collection).json(&object).send().ok();
    format!("{collection}/held")
}

#[track_caller]
fn wait_field(actor: &Actor, path: &str, pointer: &str, expected: Value) {
    wait_until(&format!("{pointer} of {path} is {expected}"), || {
        let object = actor.get(path).json();
        let holds = *object.pointer(pointer).unwrap_or(&Value::Null) == expected;
        if holds { Ok(()) } else { Err(object) }
    });
}

/// The controller manager takes its time over a namespace, and learns of new kinds every 30 s.
#[track_caller]
fn wait_gone(actor: &Actor, path: &str) {
    let limit = std::time::Duration::from_secs(120);
    let is_gone = || match actor.get(path) {
        reply if reply.status == 404 => Ok(()),
        reply => Err(reply.text()),
    };
    tenantgate_integration::wait_within(limit, "it is gone", is_gone).unwrap();
}
