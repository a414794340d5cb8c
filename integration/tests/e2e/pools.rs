//! ResourcePools and their claims, as an administrator and a tenant use them.

mod burst;
mod life;
mod views;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use crate::tenancy::Tenant;

const API: &str = "/apis/capsule.clastix.io/v1beta2";
const VERSION: &str = "capsule.clastix.io/v1beta2";

/// A Tenant whose owner may write claims, and a pool of the same name for its namespaces.
struct Site {
    admin: Actor,
    tenant: Tenant,
    namespaces: Vec<String>,
}

impl Site {
    fn new(
        (control_plane, gate): (&ControlPlane, &Gate),
        namespaces: usize,
        mut spec: Value,
    ) -> Self {
        let tenant = Tenant::builder("pool").control_plane(control_plane).gate(gate).create();
        let namespaces =
            Vec::from_iter((0..namespaces).map(|it| tenant.namespace(&it.to_string())));
        let admin = control_plane.admin().clone();
        for namespace in &namespaces {
            let rbac = format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}");
            let metadata = json!({"name": "claims"});
            let rules = json!([{"apiGroups": ["capsule.clastix.io"], "resources": ["resourcepoolclaims"], "verbs": ["*"]}]);
            create(
                &admin,
                &format!("{rbac}/roles"),
                &json!({"metadata": metadata, "rules": rules}),
            );
            let binding = json!({
                "metadata": metadata, "roleRef": {"kind": "Role", "name": "claims"},
                "subjects": [{"kind": "User", "name": tenant.owner_name}],
            });
            create(&admin, &format!("{rbac}/rolebindings"), &binding);
            // Every owner may read claims, so only a write shows that the binding works.
            let delete = || tenant.owner.request("DELETE", &format!("{}/none", claims(namespace)));
            wait_until("the owner may claim", || delete().send().status == 404);
        }
        spec["selectors"] = of_tenants(&[&tenant]);
        create(
            &admin,
            &format!("{API}/resourcepools"),
            &object("ResourcePool", &tenant.name, spec),
        );
        let site = Self { admin, tenant, namespaces };
        site.expect(&site.pool(), "/status/namespaceCount", json!(site.namespaces.len()));
        site
    }

    fn pool(&self) -> String {
        format!("{API}/resourcepools/{}", self.tenant.name)
    }

    fn quota(&self, namespace: &str) -> String {
        format!("/api/v1/namespaces/{namespace}/resourcequotas/capsule-pool-{}", self.tenant.name)
    }

    fn read(&self, path: &str) -> Value {
        self.admin.get(path).json()
    }

    #[track_caller]
    fn merge(&self, path: &str, patch: Value) {
        let request = self.admin.request("PATCH", path);
        request.body("application/merge-patch+json", patch.to_string()).send().ok();
    }

    #[track_caller]
    fn expect(&self, path: &str, pointer: &str, expected: Value) {
        wait_until(&format!("{path} has {expected} at {pointer}"), || {
            let object = self.read(path);
            (object.pointer(pointer).unwrap_or(&Value::Null) == &expected)
                .then_some(())
                .ok_or(object)
        });
    }

    /// Waits for the reason of the claim's Bound condition.
    #[track_caller]
    fn expect_bound(&self, namespace: &str, claim: &str, reason: &str) {
        let path = format!("{}/{claim}", claims(namespace));
        self.expect(&path, "/status/conditions/2/reason", json!(reason));
    }
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn of_tenants(tenants: &[&Tenant]) -> Value {
    let selector = |it: &&Tenant| json!({"matchLabels": {"capsule.clastix.io/tenant": it.name}});
    tenants.iter().map(selector).collect()
}

fn claims(namespace: &str) -> String {
    format!("{API}/namespaces/{namespace}/resourcepoolclaims")
}

fn pods(namespace: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/pods")
}

fn pod(name: &str) -> Value {
    let resources = json!({"requests": {"cpu": "500m"}});
    let container = json!({"name": "app", "image": "app", "resources": resources});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": [container]}})
}

/// Tries again while a new namespace lacks its ServiceAccount, or a gate has not heard of it.
#[track_caller]
fn create(actor: &Actor, path: &str, object: &Value) {
    wait_until(&format!("{path} takes {object}"), || {
        actor.request("POST", path).json(object).send().result()
    });
}
