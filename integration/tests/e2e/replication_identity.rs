//! Whose rights a replication uses, and how far they take it.

mod accounts;
mod authors;
mod guard;
mod reach;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, Reply, wait_until};

use crate::{admission::door::Door, tenancy::Tenant};

const AUTHOR: &str = "tenantgate.projectcapsule.dev/author";
const CAPSULE: &str = "capsule.clastix.io/v1beta2";
const RBAC: &str = "rbac.authorization.k8s.io/v1";
/// The ClusterRole that lets its holder write TenantResources, and nothing else.
const WRITER_ROLE: &str = "tenantresource-writer";

/// A Tenant with one namespace, in which its owner may write TenantResources.
struct Site {
    tenant: Tenant,
    home: String,
    /// Both talk to the door.
    owner: Actor,
    admin: Actor,
    /// Talks to the API server.
    root: Actor,
}

impl Site {
    fn at(door: &Door, spec: Value) -> Self {
        let site = Self::new(door.control_plane, door.gate, spec);
        door.change(&site.tenant, &json!({}));
        let [owner, admin] = [&site.owner, &site.admin].map(|it| door.actor(it.credential()));
        Self { owner, admin, ..site }
    }

    fn new(control_plane: &ControlPlane, gate: &Gate, spec: Value) -> Self {
        let root = control_plane.admin().clone();
        let rule = json!({"apiGroups": ["capsule.clastix.io"], "resources": ["tenantresources"], "verbs": ["*"]});
        let role = json!({"apiVersion": RBAC, "kind": "ClusterRole", "metadata": {"name": WRITER_ROLE}, "rules": [rule]});
        let path = format!("/apis/{RBAC}/clusterroles/{WRITER_ROLE}");
        wait_until("the role is stored", || apply(&root, &path, &role).result());
        let tenant = Tenant::builder("author").spec(spec).control_plane(control_plane).gate(gate);
        let tenant = tenant.create();
        let (home, owner) = (tenant.namespace("home"), tenant.owner.clone());
        let site = Self { tenant, home, owner, admin: gate.actor(root.credential()), root };
        site.bind(WRITER_ROLE, &site.tenant.owner_name);
        wait_until("the owner's role works", || site.owner.get(&site.collection()).result());
        site
    }

    /// Binds a ClusterRole to a user in the namespace.
    fn bind(&self, role: &str, user: &str) {
        let path = format!("/apis/{RBAC}/namespaces/{}/rolebindings", self.home);
        let binding = binding(&crate::tenancy::unique("given"), role, user);
        self.root.request("POST", &path).json(&binding).send().ok();
    }

    fn collection(&self) -> String {
        format!("/apis/{CAPSULE}/namespaces/{}/tenantresources", self.home)
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.collection())
    }

    fn config_map(&self, name: &str) -> String {
        format!("/api/v1/namespaces/{}/configmaps/{name}", self.home)
    }

    fn create(&self, writer: &Actor, name: &str, spec: Value) {
        writer.request("POST", &self.collection()).json(&resource(name, spec)).send().ok();
    }

    /// The status of the object at `path`, once it is of this generation and holds `text`.
    #[track_caller]
    fn status_with(&self, path: &str, ready: &str, text: &str) -> Value {
        wait_until(&format!("{path} is Ready={ready} with {text:?}"), || {
            let stored = self.root.get(path).result()?.json();
            let status = &stored["status"];
            anyhow::ensure!(
                is_ready(status, ready)
                    && status["observedGeneration"] == stored["metadata"]["generation"]
                    && status.to_string().contains(text),
                "{status}"
            );
            Ok(status.clone())
        })
    }

    /// Creates a GlobalTenantResource for this Tenant alone, and returns its path.
    fn global(&self, mut spec: Value) -> String {
        let (name, all) = (&self.tenant.name, format!("/apis/{CAPSULE}/globaltenantresources"));
        merge(&self.root, &self.tenant.path(), json!({"metadata": {"labels": {"site": name}}}))
            .ok();
        spec["tenantSelector"] = json!({"matchLabels": {"site": name}});
        let mut object = resource(name, spec);
        object["kind"] = "GlobalTenantResource".into();
        self.admin.request("POST", &all).json(&object).send().ok();
        format!("{all}/{name}")
    }
}

fn is_ready(status: &Value, ready: &str) -> bool {
    let mut conditions = status["conditions"].as_array().into_iter().flatten();
    conditions.any(|it| it["type"] == "Ready" && it["status"] == ready)
}

fn resource(name: &str, spec: Value) -> Value {
    json!({"apiVersion": CAPSULE, "kind": "TenantResource", "metadata": {"name": name}, "spec": spec})
}

fn config_map(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"by": "first"}})
}

fn binding(name: &str, role: &str, user: &str) -> Value {
    json!({
        "apiVersion": RBAC, "kind": "RoleBinding", "metadata": {"name": name},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
        "subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": user}],
    })
}

/// A spec with one raw item.
fn keeping(item: Value) -> Value {
    json!({"resources": [{"rawItems": [item]}]})
}

fn apply(writer: &Actor, path: &str, object: &Value) -> Reply {
    let request = writer.request("PATCH", &format!("{path}?fieldManager=test&force=true"));
    request.body("application/apply-patch+yaml", object.to_string()).send()
}

fn merge(writer: &Actor, path: &str, patch: Value) -> Reply {
    writer.request("PATCH", path).body("application/merge-patch+json", patch.to_string()).send()
}
