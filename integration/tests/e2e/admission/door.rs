//! A way in for writes, with a cluster behind it.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Credential, Gate, Reply, wait_until};

use super::case::{Step, Verb};
use crate::{shared, tenancy::Tenant};

pub struct Door {
    pub name: &'static str,
    pub control_plane: &'static ControlPlane,
    pub gate: &'static Gate,
    /// Whether writes go to the API server, not to the gate.
    direct: bool,
}

pub fn all() -> Vec<Door> {
    let (control_plane, gate) = (shared::control_plane(), shared::gate());
    vec![Door { name: "inline", control_plane, gate, direct: false }, webhook()]
}

pub fn webhook() -> Door {
    let (control_plane, gate) = shared::with_webhook();
    Door { name: "webhook", control_plane, gate, direct: true }
}

impl Door {
    pub fn actor(&self, credential: &Credential) -> Actor {
        if self.direct { self.control_plane.actor(credential) } else { self.gate.actor(credential) }
    }

    /// Changes a Tenant, and waits until this door judges by it.
    pub fn change(&self, tenant: &Tenant, patch: &Value) {
        let admin = self.control_plane.admin();
        admin
            .request("PATCH", &tenant.path())
            .body("application/merge-patch+json", patch.to_string())
            .send()
            .ok();
        wait_until("the Tenant's rules are in force", || {
            let stored = admin.get(&tenant.path()).json();
            let status = &stored["status"];
            status["observedGeneration"] == stored["metadata"]["generation"]
                && status["conditions"][0]["status"] != "Unknown"
        });
    }

    /// Only the proxy holds back its answer to a create until the owner's rights work.
    pub fn wait_for_access(&self, owner: &Actor, namespace: &str) {
        let review = |verb, resource| {
            let attributes = json!({"namespace": namespace, "verb": verb, "resource": resource});
            let path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
            let question = json!({"spec": {"resourceAttributes": attributes}});
            owner.request("POST", path).json(&question).send().json()["status"]["allowed"] == true
        };
        wait_until("the owner's rights work", || {
            !self.direct
                || review("patch", "namespaces")
                    && review("delete", "namespaces")
                    && review("create", "pods")
        });
    }

    /// The path of the collection that `object` is in, once its kind is served.
    pub fn collection(&self, object: &Value, namespace: &str) -> String {
        let version = object["apiVersion"].as_str().unwrap();
        let base = format!("/{}/{version}", if version.contains('/') { "apis" } else { "api" });
        let resource = wait_until("the kind is served", || {
            let listed = self.control_plane.admin().get(&base).result().ok()?.json();
            let is_it = |it: &&Value| {
                it["kind"] == object["kind"] && !it["name"].as_str().unwrap().contains('/')
            };
            listed["resources"].as_array()?.iter().find(is_it).cloned()
        });
        let plural = resource["name"].as_str().unwrap();
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or(namespace);
        match resource["namespaced"] == true {
            true => format!("{base}/namespaces/{namespace}/{plural}"),
            false => format!("{base}/{plural}"),
        }
    }

    pub fn send(&self, writer: &Actor, step: &Step, namespace: &str) -> Reply {
        let collection = self.collection(&step.object, namespace);
        let object_path = format!(
            "{collection}/{}",
            step.object["metadata"]["name"].as_str().unwrap_or_default()
        );
        let path = step
            .subresource
            .as_ref()
            .map_or(object_path.clone(), |part| format!("{object_path}/{part}"));
        let patch =
            |media_type| writer.request("PATCH", &path).body(media_type, step.patch.to_string());
        let request = match step.verb {
            Verb::Create => writer.request("POST", &collection).json(&step.object),
            Verb::Replace => {
                let mut stored = self
                    .control_plane
                    .admin()
                    .get(&object_path)
                    .result()
                    .map_or(json!({}), |it| it.json());
                merge(&mut stored, &step.object);
                // Unconditional, since a controller may write the status in between.
                merge(&mut stored, &json!({"metadata": {"resourceVersion": null}}));
                writer.request("PUT", &path).json(&stored)
            }
            Verb::Apply => (writer
                .request("PATCH", &format!("{path}?fieldManager=case&force=true")))
            .body("application/apply-patch+yaml", step.object.to_string()),
            Verb::MergePatch => patch("application/merge-patch+json"),
            Verb::StrategicPatch => patch("application/strategic-merge-patch+json"),
            Verb::JsonPatch => patch("application/json-patch+json"),
            Verb::Delete => writer.request("DELETE", &path),
            Verb::DeleteCollection => writer.request("DELETE", &collection),
        };
        request.send()
    }
}

/// A JSON merge patch.
pub fn merge(target: &mut Value, patch: &Value) {
    let (Some(fields), Some(changes)) = (target.as_object_mut(), patch.as_object()) else {
        return target.clone_from(patch);
    };
    for (name, change) in changes {
        match change {
            Value::Null => drop(fields.remove(name)),
            change => merge(fields.entry(name).or_insert(json!({})), change),
        }
    }
}
