//! Who holds which role in a Tenant: members, administrators and promoted ServiceAccounts.

mod administrators;
mod configuration;
mod members;
mod promotion;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, wait_until};

use crate::shared;

const CONFIGURATION: &str = "/apis/capsule.clastix.io/v1beta2/capsuleconfigurations/default";

#[test]
fn the_proxy_alone_holds_administrators_and_promoted_accounts_to_their_rights() {
    let cluster = ControlPlane::start().unwrap();
    let gate = shared::gate_builder().start(&cluster).unwrap();
    administrators::check(&cluster, &gate, gate.endpoint());
    promotion::check(&cluster, &gate, gate.endpoint(), "False");
}

#[test]
fn the_webhook_holds_administrators_and_promoted_accounts_to_their_rights() {
    let cluster = ControlPlane::start().unwrap();
    let gate = shared::gate_builder().webhook().start(&cluster).unwrap();
    shared::wait_for_webhook(&cluster);
    administrators::check(&cluster, &gate, cluster.endpoint());
    promotion::check(&cluster, &gate, cluster.endpoint(), "True");
    configuration::check(&cluster, &gate);
}

/// Changes the configuration, and waits until its status tells of that.
#[track_caller]
fn configure(cluster: &ControlPlane, spec: Value) {
    let request = cluster.admin().request("PATCH", CONFIGURATION);
    let patch = json!({"spec": spec}).to_string();
    let stored = request.body("application/merge-patch+json", patch).send().ok().json();
    let generation = stored["metadata"]["generation"].clone();
    wait_status(cluster.admin(), CONFIGURATION, "/observedGeneration", generation);
}

/// A null stands for a field that is absent.
#[track_caller]
fn wait_status(admin: &Actor, path: &str, pointer: &str, expected: Value) {
    wait_until(&format!("status{pointer} is {expected}"), || {
        let status = admin.get(path).ok().json()["status"].take();
        let found = status.pointer(pointer).unwrap_or(&Value::Null);
        if *found == expected { Ok(()) } else { Err(status) }
    });
}

/// Waits until the namespace binds a subject of this name to these roles, the webhook's aside.
#[track_caller]
fn wait_roles(admin: &Actor, namespace: &str, subject: &str, expected: &[&str]) {
    wait_until(&format!("{subject} has {expected:?} in {namespace}"), || {
        let all = bindings_of(admin, namespace, subject);
        let mut roles: Vec<_> =
            all.iter().filter_map(|it| it["roleRef"]["name"].as_str()).collect();
        roles.retain(|role| !role.starts_with("tenantgate:"));
        roles.sort_unstable();
        if roles == expected { Ok(()) } else { Err(format!("{roles:?}")) }
    });
}

fn bindings_of(admin: &Actor, namespace: &str, subject: &str) -> Vec<Value> {
    let path = format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}/rolebindings");
    let mut all = admin.get(&path).ok().json()["items"].as_array().unwrap().clone();
    all.retain(|it| {
        it["subjects"].as_array().into_iter().flatten().any(|it| it["name"] == subject)
    });
    all
}

/// For a right that RBAC may not have learnt of yet.
#[track_caller]
fn eventually(actor: &Actor, command: &str) {
    wait_until(command, || actor.kubectl(command).result());
}

/// Waits until a dry run is refused in these words, and not by RBAC.
#[track_caller]
fn wait_refused(actor: &Actor, command: &str, words: &str) {
    wait_until(words, || match actor.kubectl(format!("{command} --dry-run=server")).result() {
        Err(error) if format!("{error:#}").contains(words) => Ok(()),
        other => Err(format!("{other:?}")),
    });
}
