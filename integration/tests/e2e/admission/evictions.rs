//! What the rules on disruption budgets assume of Kubernetes' evictions.

use serde_json::json;
use tenantgate_integration::wait_until;

use crate::{
    shared,
    tenancy::{NAMESPACES, unique},
};

#[test]
fn a_terminating_budget_holds_back_an_eviction_but_none_holds_back_a_terminating_pod() {
    let (admin, name) = (shared::control_plane().admin(), unique("evictions"));
    admin.request("POST", NAMESPACES).json(&json!({"metadata": {"name": name}})).send().ok();
    let pods = format!("{NAMESPACES}/{name}/pods");
    let budgets = format!("/apis/policy/v1/namespaces/{name}/poddisruptionbudgets");
    let lingering = |name: &str| json!({"name": name, "finalizers": ["example.com/keep"]});

    let pod = json!({"metadata": lingering("web"), "spec": {"containers": [{"name": "c", "image": "web"}]}});
    wait_until("the default ServiceAccount exists", || {
        admin.request("POST", &pods).json(&pod).send().result()
    });
    let running = json!({"status": {"phase": "Running"}}).to_string();
    let status = admin.request("PATCH", &format!("{pods}/web/status"));
    status.body("application/merge-patch+json", running).send().ok();
    for name in ["a", "b"] {
        let budget = json!({"metadata": lingering(name), "spec": {"selector": {}}});
        admin.request("POST", &budgets).json(&budget).send().ok();
    }
    admin.request("DELETE", &format!("{budgets}/b")).send().ok();

    let eviction =
        json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "web"}});
    let evict = || admin.request("POST", &format!("{pods}/web/eviction")).json(&eviction).send();
    let refusal = evict().json()["message"].to_string();
    assert!(refusal.contains("more than one PodDisruptionBudget"), "{refusal}");

    admin.request("DELETE", &format!("{pods}/web")).send().ok();
    evict().ok();
}
