//! Deleting Tenants, and the order in which their namespaces are emptied.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

use super::{HOLD, held_config_map, merge, path, wait_field, wait_gone};
use crate::{shared, tenancy::Tenant};

const OURS: &str = "tenantgate.projectcapsule.dev/termination";

#[test]
fn a_deleted_tenant_ends_its_namespaces_in_order_and_its_owner_keeps_access() {
    let (cluster, gate) = shared::with_webhook();
    let spec = json!({"owners": [{"kind": "User", "name": "leaver"}]});
    let tenant = Tenant::builder("ended").spec(spec).control_plane(cluster).gate(gate).create();
    let (admin, owner) = (cluster.admin(), &tenant.owner);
    let (stuck, free) = (tenant.namespace("stuck"), tenant.namespace("free"));
    let pods = format!("{}/pods", path(&stuck));
    let pod = json!({
        "metadata": {"name": "held", "finalizers": [HOLD]},
        "spec": {"containers": [{"name": "web", "image": "web"}]},
    });
    wait_until("the Pod is made", || owner.request("POST", &pods).json(&pod).send().result());
    let (pod, config_map) = (format!("{pods}/held"), held_config_map(owner, &stuck));
    held_config_map(owner, &free);
    let odd = json!({"metadata": {"name": "a?b #c", "finalizers": [HOLD]}});
    let roles = format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{free}/roles");
    owner.request("POST", &roles).json(&odd).send().ok();
    wait_field(admin, &tenant.path(), "/metadata/finalizers", json!([OURS]));
    assert!(bindings(admin, &stuck).iter().all(|it| it["metadata"]["finalizers"].is_null()));

    tenant.patch(json!({"cordoned": true}));
    admin.request("DELETE", &tenant.path()).send().ok();
    wait_gone(admin, &path(&free));
    wait_field(owner, &tenant.path(), "/status/namespaces", json!([stuck]));
    wait_field(owner, &tenant.path(), "/status/state", json!("Terminating"));
    assert!(owner.kubectl("get tnt").ok().contains(&format!("{}   Terminating", tenant.name)));
    for held in [&pod, &config_map] {
        assert_eq!(owner.get(held).ok().json()["metadata"]["finalizers"], json!([HOLD]));
    }

    // As a Kubernetes that does not delete in order would.
    wait_until("our bindings are held", || {
        bindings(admin, &stuck).iter().all(|it| it["metadata"]["finalizers"] == json!([OURS]))
    });
    admin.kubectl(format!("delete rolebindings --all --wait=false -n {stuck}")).ok();
    tenant.patch(json!({"owners": [{"kind": "User", "name": tenant.owner_name}]}));
    wait_until("only the former owner loses theirs", || {
        let left = bindings(admin, &stuck);
        !left.is_empty() && left.iter().all(|it| it["subjects"][0]["name"] == tenant.owner_name)
    });

    merge(owner, &pod, json!({"metadata": {"finalizers": null}})).ok();
    wait_gone(admin, &path(&stuck));
    wait_gone(admin, &tenant.path());
}

#[test]
fn orphaning_leaves_the_namespaces_and_takes_the_owners_access() {
    let (cluster, gate) = shared::with_webhook();
    let tenant = Tenant::builder("orphaning").control_plane(cluster).gate(gate).create();
    let (admin, name) = (cluster.admin(), tenant.namespace("web"));
    wait_field(admin, &tenant.path(), "/metadata/finalizers", json!([OURS]));
    admin.kubectl(["delete", "tenant", &tenant.name, "--cascade=orphan", "--wait=false"]).ok();
    wait_gone(admin, &tenant.path());
    assert_detached(admin, &name);
}

#[test]
fn a_delete_that_goes_around_the_proxy_takes_no_namespace_of_a_protected_tenant() {
    let tenant = Tenant::builder("protected").spec(json!({"preventDeletion": true})).create();
    let (admin, name) = (shared::control_plane().admin(), tenant.namespace("web"));
    wait_field(admin, &tenant.path(), "/metadata/finalizers", json!([OURS]));
    admin.request("DELETE", &tenant.path()).send().ok();
    let kept = "its namespaces are kept while spec.preventDeletion is true";
    wait_field(admin, &tenant.path(), "/status/conditions/0/message", json!(kept));
    admin.kubectl(["delete", "tenant", &tenant.name, "--cascade=orphan", "--wait=false"]).ok();
    assert_detached(admin, &name);
}

#[track_caller]
fn assert_detached(admin: &Actor, namespace: &str) {
    wait_field(admin, &path(namespace), "/metadata/ownerReferences/0", Value::Null);
    wait_until("our bindings are gone", || bindings(admin, namespace).is_empty());
    assert_eq!(admin.get(&path(namespace)).ok().json()["status"]["phase"], "Active");
}

fn bindings(admin: &Actor, namespace: &str) -> Vec<Value> {
    let path = format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}/rolebindings");
    admin.get(&path).ok().json()["items"].as_array().unwrap().clone()
}
