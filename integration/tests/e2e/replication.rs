//! GlobalTenantResources and TenantResources keep their objects, on the shared control plane.
//!
//! Every `resyncPeriod` here is an hour, so whatever happens was set off by a change.

mod management;
mod pruning;
mod reconciling;
mod sources;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

use crate::tenancy::{Tenant, unique};
use crate::views::{RBAC, admin, bind, create, in_namespace};

const API: &str = "/apis/capsule.clastix.io/v1beta2";
const MERGE: &str = "application/merge-patch+json";
const MANAGED_BY: &str = "projectcapsule.dev/managed-by";
const CREATED_BY: &str = "projectcapsule.dev/created-by";

/// Deleted when it is dropped.
struct Replication {
    name: String,
    path: String,
    /// Who changes it. For a TenantResource that is its author, through the gate.
    writer: Actor,
}

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

impl Replication {
    /// For these Tenants alone, since other tests have theirs beside them.
    fn global(tenants: &[&Tenant], spec: &str) -> Self {
        let (mut spec, names) = (yaml(spec), Vec::from_iter(tenants.iter().map(|it| &it.name)));
        let ours = json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": names});
        spec["tenantSelector"]["matchExpressions"] = json!([ours]);
        Self::create(admin(), &format!("{API}/globaltenantresources"), "GlobalTenantResource", spec)
    }

    fn local(tenant: &Tenant, namespace: &str, spec: &str) -> Self {
        let role = unique("replicator");
        let rule = json!({"apiGroups": ["capsule.clastix.io"], "resources": ["tenantresources"], "verbs": ["*"]});
        create(
            &format!("{RBAC}/clusterroles"),
            json!({"metadata": {"name": role}, "rules": [rule]}),
        );
        bind(&tenant.owner_name, &role, Some(namespace));
        let collection = format!("{API}/namespaces/{namespace}/tenantresources");
        wait_until("the binding works", || tenant.owner.get(&collection).result());
        Self::create(&tenant.owner, &collection, "TenantResource", yaml(spec))
    }

    fn create(writer: &Actor, collection: &str, kind: &str, mut spec: Value) -> Self {
        let name = unique("replication");
        if spec["resyncPeriod"].is_null() {
            spec["resyncPeriod"] = "1h".into();
        }
        let object = json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": kind, "metadata": {"name": name}, "spec": spec});
        writer
            .request("POST", &format!("{collection}?fieldValidation=Strict"))
            .json(&object)
            .send()
            .ok();
        Self { path: format!("{collection}/{name}"), name, writer: writer.clone() }
    }

    #[track_caller]
    fn change(&self, spec: &str) {
        let patch = json!({"spec": yaml(spec)}).to_string();
        self.writer.request("PATCH", &self.path).body(MERGE, patch).send().ok();
    }

    /// Its status, once that describes its spec and the message of Ready holds `text`.
    #[track_caller]
    fn says(&self, text: &str) -> Value {
        wait_until(&format!("{} says {text:?}", self.name), || {
            let mut object = admin().get(&self.path).json();
            let status = object["status"].take();
            let message = status["conditions"][0]["message"].as_str().unwrap_or_default();
            let is_current = status["observedGeneration"] == object["metadata"]["generation"];
            anyhow::ensure!(is_current && message.contains(text), "{status}");
            Ok(status)
        })
    }

    #[track_caller]
    fn ready(&self) -> Value {
        self.says("reconciled")
    }

    #[track_caller]
    fn delete(&self) {
        self.writer.request("DELETE", &self.path).send().ok();
        gone(&self.path);
    }
}

impl Drop for Replication {
    fn drop(&mut self) {
        let _ = admin().request("DELETE", &self.path).try_send();
    }
}

fn config_map_path(namespace: &str, name: &str) -> String {
    in_namespace(namespace, &format!("configmaps/{name}"))
}

/// The ConfigMap, once its data is this.
#[track_caller]
fn holds(namespace: &str, name: &str, data: Value) -> Value {
    wait_until(&format!("{namespace}/{name} holds {data}"), || {
        let object = admin().get(&config_map_path(namespace, name)).result()?.json();
        anyhow::ensure!(object["data"] == data, "{object}");
        Ok(object)
    })
}

#[track_caller]
fn gone(path: &str) {
    wait_until(&format!("{path} is gone"), || admin().get(path).status == 404);
}

#[track_caller]
fn edit(path: &str, patch: Value) {
    admin().request("PATCH", path).body(MERGE, patch.to_string()).send().ok();
}

#[track_caller]
fn plant(namespace: &str, name: &str, labels: Value, data: Value) {
    let object = json!({"metadata": {"name": name, "labels": labels}, "data": data});
    create(&in_namespace(namespace, "configmaps"), object);
}

/// A namespace of no Tenant.
fn platform() -> String {
    let name = unique("platform");
    create("/api/v1/namespaces", json!({"metadata": {"name": name}}));
    name
}

/// The `resources` of a spec with one ConfigMap.
fn one_item(name: &str, data: &str) -> String {
    format!(
        "resources: [{{rawItems: [{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {data}}}]}}]\n"
    )
}

/// `namespace/name=status` of each item.
fn items(status: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let all = status["processedItems"].as_array().into_iter().flatten();
    all.map(|it| {
        format!(
            "{}/{}={}",
            text(&it["namespace"]),
            text(&it["name"]),
            text(&it["status"]["status"])
        )
    })
    .collect()
}
