//! Administrators' namespaces, and a dead API. Both need a cluster of their own.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use super::{held_config_map, merge, path, wait_field, wait_gone};
use crate::{
    shared,
    tenancy::{NAMESPACES, TENANTS, Tenant, unique},
};

const LABEL: &str = "capsule.clastix.io/tenant";
const OWNER_UID: &str = "/metadata/ownerReferences/0/uid";

#[test]
fn administrators_place_namespaces_at_both_doors_and_a_dead_api_stops_no_termination() {
    let cluster = ControlPlane::start().unwrap();
    let (admin, restorer) = (cluster.admin(), cluster.certificate("restorer", &[]));
    let mut gate = shared::gate_builder().start(&cluster).unwrap();
    let configuration = "/apis/capsule.clastix.io/v1beta2/capsuleconfigurations/default";
    let spec = json!({"administrators": [{"kind": "User", "name": "restorer"}]});
    merge(admin, configuration, json!({"spec": spec})).ok();
    place(&cluster, &gate, &gate.actor(&restorer), &gate.actor(admin.credential()));
    gate.terminate().unwrap();
    gate.wait_exit().unwrap();

    let gate = shared::gate_builder().webhook().start(&cluster).unwrap();
    shared::wait_for_webhook(&cluster);
    admin.kubectl("create clusterrole placer --verb=create,patch --resource=namespaces").ok();
    admin.kubectl("create clusterrolebinding placer --clusterrole=placer --user=restorer").ok();
    let direct = cluster.actor(&restorer);
    let may_patch = || direct.kubectl("auth can-i patch namespaces").succeeded();
    wait_until("the right works", may_patch);
    place(&cluster, &gate, &direct, admin);

    let tenant = Tenant::builder("undeterred").control_plane(&cluster).gate(&gate).create();
    let name = tenant.namespace("web");
    let held = held_config_map(&tenant.owner, &name);
    let dead = json!({
        "apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
        "metadata": {"name": "v1.dead.test"},
        "spec": {
            "group": "dead.test", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1,
            "service": {"namespace": "default", "name": "missing"},
        },
    });
    admin.apply(dead).ok();
    admin.request("DELETE", &path(&name)).send().ok();
    wait_gone(admin, &held);
    wait_until("our bindings go, and the log names the API", || {
        admin.kubectl(format!("get rolebindings -o name -n {name}")).ok().is_empty()
            && gate.log().contains("/apis/dead.test/v1")
    });
}

/// `other` may do everything, but is not one of the configuration's administrators.
fn place(cluster: &ControlPlane, gate: &Gate, restorer: &Actor, other: &Actor) {
    let admin = cluster.admin();
    let [first, second] = ["first", "second"]
        .map(|stem| Tenant::builder(stem).control_plane(cluster).gate(gate).create());
    let manifest = |name: &str, tenant: &str| {
        let metadata = json!({"name": name, "labels": {LABEL: tenant}});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
    };
    let create =
        |actor: &Actor, object: &Value| actor.request("POST", NAMESPACES).json(object).send();
    let apply = |name: &str, tenant: &str| {
        let request = restorer.request("PATCH", &format!("{}?fieldManager=sync", path(name)));
        request.body("application/apply-patch+yaml", manifest(name, tenant).to_string()).send()
    };
    let owners = |object: Value| object["metadata"]["ownerReferences"].clone();

    let restored = unique("restored");
    let mut backup = manifest(&restored, &first.name);
    backup["metadata"]["ownerReferences"] = json!([first.owner_reference()]);
    backup["metadata"]["ownerReferences"][0]["uid"] = "from-the-backup".into();
    let stored = wait_until("they are an administrator", || create(restorer, &backup).result());
    assert_eq!(owners(stored.json()), json!([first.owner_reference()]));
    let secrets = format!("{}/secrets", path(&restored));
    wait_until("its owner has access", || first.owner.get(&secrets).result());

    let relabel = |tenant: &str| json!({"metadata": {"labels": {LABEL: tenant}}});
    merge(restorer, &path(&restored), relabel("misspelt")).expect_status(403);
    let moved = merge(restorer, &path(&restored), relabel(&second.name)).ok();
    assert_eq!(owners(moved.json()), json!([second.owner_reference()]));
    wait_until("access follows", || {
        second.owner.get(&secrets).status == 200 && first.owner.get(&secrets).status == 403
    });
    let mut back = relabel(&first.name);
    back["metadata"]["ownerReferences"] = json!([first.owner_reference()]);
    back["metadata"]["ownerReferences"][0]["controller"] = true.into();
    assert_eq!(owners(merge(restorer, &path(&restored), back.clone()).ok().json()), owners(back));
    let removal = json!({"metadata": {"labels": {LABEL: null}, "ownerReferences": []}});
    assert_eq!(owners(merge(restorer, &path(&restored), removal).ok().json()), Value::Null);
    wait_until("access ends", || first.owner.get(&secrets).status == 403);

    let synced = unique("synced");
    for tenant in [&first, &first, &second] {
        let stored = apply(&synced, &tenant.name).ok().json();
        assert_eq!(owners(stored), json!([tenant.owner_reference()]));
    }

    let [early, late, monitoring, coming] = ["early", "late", "monitoring", "coming"].map(unique);
    let waiting = create(restorer, &manifest(&early, &coming)).ok();
    assert!(waiting.header("warning").is_some_and(|it| it.contains("once that exists")));
    create(other, &manifest(&monitoring, &coming)).ok();
    let tenant = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
        "metadata": {"name": coming}, "spec": {},
    });
    let uid =
        admin.request("POST", TENANTS).json(&tenant).send().ok().json()["metadata"]["uid"].take();
    assert_eq!(
        create(restorer, &manifest(&late, &coming)).ok().json().pointer(OWNER_UID),
        Some(&uid)
    );
    wait_field(admin, &path(&early), OWNER_UID, uid);
    wait_field(admin, &format!("{TENANTS}/{coming}"), "/status/namespaces", json!([early, late]));
    assert_eq!(owners(admin.get(&path(&monitoring)).ok().json()), Value::Null);
}
