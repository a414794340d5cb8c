//! The webhook: what only it stops, its registration, and its outages. The verdicts that it shares
//! with the proxy are in `admission`.

mod definitions;
mod namespaces;
mod outage;
mod port;
mod registration;
mod tuning;
pub mod versions;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, Reply, wait_until};

use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
};

pub const MUTATING: &str = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
pub const VALIDATING: &str =
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
const CONFIGURATION: &str = "/apis/capsule.clastix.io/v1beta2/capsuleconfigurations/default";
const REGISTERED: &str = "capsule-validating-webhook-configuration";
const ALLOWED: &str = "registry.example/app:1";
const FORBIDDEN: &str = "elsewhere.example/app:1";

#[test]
fn a_controllers_pod_is_judged() {
    let (control_plane, gate) = shared::with_webhook();
    let (tenant, home) = restricted("managed", control_plane, gate);
    let sets = format!("/apis/apps/v1/namespaces/{home}/replicasets");
    for (name, image) in [("good", ALLOWED), ("bad", FORBIDDEN)] {
        let template =
            json!({"metadata": {"labels": {"app": name}}, "spec": pod(name, image)["spec"]});
        let spec = json!({"selector": {"matchLabels": {"app": name}}, "template": template});
        let set = json!({"metadata": {"name": name}, "spec": spec});
        tenant.owner.request("POST", &sets).json(&set).send().ok();
    }
    let status = |name| tenant.owner.get(&format!("{sets}/{name}")).json()["status"].clone();
    wait_until("the allowed Pod is made", || status("good")["replicas"] == 1);
    wait_until("the other is refused", || {
        let message = status("bad")["conditions"][0]["message"].to_string();
        message.contains("spec.containerRegistries") && message.contains("elsewhere.example")
    });
    assert_eq!(status("bad")["replicas"], 0);
}

/// A cluster for one test at a time, for those that change or count what all would share.
pub fn exclusive() -> MutexGuard<'static, (ControlPlane, Gate)> {
    static SERVERS: LazyLock<Mutex<(ControlPlane, Gate)>> = LazyLock::new(|| {
        let control_plane = ControlPlane::start().unwrap();
        let gate = shared::gate_builder().webhook().start(&control_plane).unwrap();
        shared::wait_for_webhook(&control_plane);
        Mutex::new((control_plane, gate))
    });
    SERVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A Tenant that allows one registry and one pull policy, and a namespace that can take Pods.
fn restricted(stem: &str, control_plane: &ControlPlane, gate: &Gate) -> (Tenant, String) {
    let spec = json!({
        "containerRegistries": {"allowed": ["registry.example"]},
        "imagePullPolicies": ["IfNotPresent"],
    });
    let tenant = Tenant::builder(stem).spec(spec).control_plane(control_plane).gate(gate).create();
    let admin = control_plane.admin();
    wait_until("the Tenant is Ready", || {
        admin.get(&tenant.path()).json()["status"]["conditions"][0]["status"] == "True"
    });
    let home = tenant.namespace("home");
    let account = format!("{NAMESPACES}/{home}/serviceaccounts/default");
    wait_until("the default ServiceAccount exists", || admin.get(&account).result());
    (tenant, home)
}

fn pod(name: &str, image: &str) -> Value {
    json!({"metadata": {"name": name}, "spec": {"containers": [{"name": "app", "image": image}]}})
}

/// A dry run, so that it can be repeated.
fn try_pod(actor: &Actor, namespace: &str, pod: &Value) -> Reply {
    actor.request("POST", &format!("{NAMESPACES}/{namespace}/pods?dryRun=All")).json(pod).send()
}

fn merge(actor: &Actor, path: &str, patch: Value) -> Reply {
    actor.request("PATCH", path).body("application/merge-patch+json", patch.to_string()).send()
}

fn create_namespace(actor: &Actor, name: &str) -> Reply {
    actor.request("POST", NAMESPACES).json(&json!({"metadata": {"name": name}})).send()
}

fn message(reply: &Reply) -> String {
    reply.json()["message"].as_str().unwrap_or_default().to_owned()
}

/// The sum of the API server's samples whose line holds every part.
fn counted(control_plane: &ControlPlane, parts: &[&str]) -> u64 {
    let metrics = control_plane.admin().get("/metrics").text();
    let lines = metrics.lines().filter(|line| parts.iter().all(|part| line.contains(part)));
    lines.filter_map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum()
}
