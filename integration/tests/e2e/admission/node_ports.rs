//! The inline door judges a dry run, whose node ports are not those that the real write would get.

use serde_json::json;

use super::door;
use crate::tenancy::{NAMESPACES, Tenant};

#[test]
fn a_port_that_the_dry_run_picked_is_stored_as_it_was_judged() {
    let (door, tenant) = (&door::all()[0], Tenant::new("picked"));
    let rule = json!({"action": "allow", "services": {"nodePorts": {"ports": [{"from": 30030, "to": 30031}]}}});
    door.change(&tenant, &json!({"spec": {"rules": [{"enforce": rule}]}}));
    let services = format!("{NAMESPACES}/{}/services", tenant.namespace("web"));
    let service = json!({"metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}});
    tenant.owner.request("POST", &services).json(&service).send().ok();

    // A dry run picks the number after the last, and this patch names that number only in passing.
    let ports = json!([
        {"name": "a", "port": 80, "nodePort": 30030},
        {"name": "b", "port": 81, "nodePort": 30031},
    ]);
    let patch = json!([
        {"op": "replace", "path": "/spec/type", "value": "NodePort"},
        {"op": "replace", "path": "/spec/ports", "value": ports},
        {"op": "remove", "path": "/spec/ports/1/nodePort"},
    ]);
    let request = tenant.owner.request("PATCH", &format!("{services}/web"));
    let stored = request.body("application/json-patch+json", patch.to_string()).send().ok().json();
    assert_eq!(stored["spec"]["ports"][1]["nodePort"], 30031);
}
