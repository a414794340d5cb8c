//! What each namespace gets from its Tenant, and what the status says about it.

mod copies;
mod metadata;
mod quiet;
mod status;
mod volumes;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use crate::shared;
use crate::tenancy::{NAMESPACES, Tenant};

/// A Tenant with one namespace, and the administrator of its cluster.
struct Site {
    admin: Actor,
    tenant: Tenant,
    namespace: String,
}

impl Site {
    fn new((control_plane, gate): (&ControlPlane, &Gate), spec: Value) -> Self {
        let builder = Tenant::builder("given").control_plane(control_plane).gate(gate);
        let tenant = builder.spec(spec).create();
        let mut site = Self { admin: control_plane.admin().clone(), tenant, namespace: "".into() };
        site.ready("True");
        site.namespace = site.tenant.namespace("a");
        site.expect(&site.tenant.path(), "/status/size", json!(1));
        site
    }

    /// Changes the Tenant, and returns once it says that every namespace has followed.
    #[track_caller]
    fn change(&self, spec: Value) {
        self.tenant.patch(spec);
        self.ready("True");
    }

    /// The status, once it is of this generation and its Ready condition is `expected`.
    #[track_caller]
    fn ready(&self, expected: &str) -> Value {
        wait_until("the Ready condition says so", || {
            let mut stored = self.admin.get(&self.tenant.path()).json();
            let status = stored["status"].take();
            let is_current = status["observedGeneration"] == stored["metadata"]["generation"];
            let holds = is_current && status["conditions"][0]["status"] == expected;
            if holds { Ok(status) } else { Err(status) }
        })
    }

    fn own_path(&self) -> String {
        format!("{NAMESPACES}/{}", self.namespace)
    }

    fn path(&self, api: &str, rest: &str) -> String {
        format!("{api}/namespaces/{}/{rest}", self.namespace)
    }

    /// Creates an object as the administrator, and returns its path.
    #[track_caller]
    fn create(&self, collection: &str, object: Value) -> String {
        // A Pod waits for its ServiceAccount, and a custom object for its definition.
        wait_until("it is made", || {
            self.admin.request("POST", collection).json(&object).send().result()
        });
        format!("{collection}/{}", object["metadata"]["name"].as_str().unwrap())
    }

    #[track_caller]
    fn merge(&self, path: &str, patch: Value) {
        let request = self.admin.request("PATCH", path);
        request.body("application/merge-patch+json", patch.to_string()).send().ok();
    }

    fn read(&self, path: &str, pointer: &str) -> Value {
        self.admin.get(path).json().pointer(pointer).cloned().unwrap_or_default()
    }

    #[track_caller]
    fn expect(&self, path: &str, pointer: &str, expected: Value) {
        wait_until(&format!("{pointer} of {path} is {expected}"), || {
            let found = self.read(path, pointer);
            if found == expected { Ok(()) } else { Err(found) }
        });
    }
}

fn inline() -> (&'static ControlPlane, &'static Gate) {
    (shared::control_plane(), shared::gate())
}

fn managing(groups: &[&str], kinds: &[&str], label: &str) -> Value {
    let entry = json!({"apiGroups": groups, "kinds": kinds, "labels": {label: {"managed": "yes"}}});
    json!({"enforce": {"metadata": [entry]}})
}

fn pod(name: &str) -> Value {
    let containers = json!([{"name": "web", "image": "shop.test/web:1"}]);
    json!({"metadata": {"name": name}, "spec": {"containers": containers}})
}

fn definition(group: &str, kind: &str, plural: &str, scope: &str) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object"}});
    let approval = json!({"api-approved.kubernetes.io": "unapproved, for tests"});
    json!({
        "metadata": {"name": format!("{plural}.{group}"), "annotations": approval},
        "spec": {
            "group": group, "scope": scope, "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
