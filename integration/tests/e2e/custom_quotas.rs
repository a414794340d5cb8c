//! CustomQuotas and GlobalCustomQuotas, as kubectl shows them, through each door.

mod built_in;
mod custom_kinds;
mod expressions;
mod paths;

use anyhow::ensure;
use serde_json::{Value, json};
use tenantgate_integration::{Actor, Outcome, wait_until};

use crate::{
    admission::door::{self, Door},
    tenancy::unique,
};

const CAPSULE: &str = "capsule.clastix.io/v1beta2";

/// A stored quota of either kind.
struct Quota<'a> {
    admin: &'a Actor,
    name: String,
    path: String,
}

impl<'a> Quota<'a> {
    /// A GlobalCustomQuota, unless it has a namespace.
    #[track_caller]
    fn create(door: &'a Door, namespace: Option<&str>, spec: Value) -> Self {
        let (admin, name) = (door.control_plane.admin(), unique("custom"));
        let (kind, collection) = match namespace {
            Some(it) => ("CustomQuota", format!("/apis/{CAPSULE}/namespaces/{it}/customquotas")),
            None => ("GlobalCustomQuota", format!("/apis/{CAPSULE}/globalcustomquotas")),
        };
        admin.request("POST", &collection).json(&object(CAPSULE, kind, &name, spec)).send().ok();
        Self { admin, path: format!("{collection}/{name}"), name }
    }

    fn stored(&self) -> Value {
        self.admin.get(&self.path).ok().json()
    }

    #[track_caller]
    fn patch(&self, subresource: &str, patch: Value) {
        let request = self.admin.request("PATCH", &format!("{}{subresource}", self.path));
        request.body("application/merge-patch+json", patch.to_string()).send().ok();
    }

    /// The status, once it is Ready with this much in use.
    #[track_caller]
    fn wait_used(&self, used: &str) -> Value {
        self.wait_for(|it| it["usage"]["used"] == used && it["conditions"][0]["status"] == "True")
    }

    #[track_caller]
    fn wait_troubled(&self, cause: &str) -> Value {
        self.wait_for(|status| {
            let ready = &status["conditions"][0];
            ready["status"] == "False" && ready["message"].as_str().unwrap().contains(cause)
        })
    }

    #[track_caller]
    fn wait_for(&self, holds: impl Fn(&Value) -> bool) -> Value {
        wait_until("the quota's status is as expected", || {
            let stored = self.stored();
            let status = &stored["status"];
            let is_current = status["observedGeneration"] == stored["metadata"]["generation"];
            ensure!(is_current && holds(status), "{status}");
            Ok(status.clone())
        })
    }
}

fn at_each_door(scenario: fn(&Door)) {
    std::thread::scope(|scope| {
        for door in door::all() {
            let thread = std::thread::Builder::new().name(door.name.into());
            thread.spawn_scoped(scope, move || scenario(&door)).unwrap();
        }
    });
}

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn create(actor: &Actor, namespace: &str, object: &Value) -> Outcome {
    actor.kubectl_with_stdin(
        format!("-n {namespace} create --validate=false -f -"),
        object.to_string(),
    )
}

/// Waits until the series of a quota are these, in any order.
#[track_caller]
fn wait_for_series(door: &Door, quota: &Quota<'_>, expected: &[String]) {
    let label = format!("custom_quota=\"{}\"", quota.name);
    wait_until("the metrics follow the status", || {
        let metrics = door.gate.metrics()?;
        let own = metrics.lines().filter(|it| it.contains(&label));
        let found = Vec::from_iter(own.map(|it| it.replace(&label, "Q")));
        let is_all = found.len() == expected.len() && expected.iter().all(|it| found.contains(it));
        ensure!(is_all, "{found:#?}");
        Ok(())
    });
}
