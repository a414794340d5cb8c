//! The proxy follows the kinds of a cluster as they come, go and fail.

use serde_json::json;
use tenantgate_integration::{ControlPlane, wait_until};

use crate::{
    confinement::empower,
    shared,
    tenancy::{NAMESPACES, Tenant, unique},
    views::{Pair, admin, create, keys},
};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

#[test]
fn a_kind_that_is_made_again_in_another_scope_never_shows_a_neighbours_objects() {
    let Pair { ours, home, next_door, .. } = Pair::new("scope");
    empower(&ours);
    let group = format!("{}.example.org", unique("scope"));
    let (name, all) = (format!("things.{group}"), format!("/apis/{group}/v1/things"));
    let define = |scope: &str| {
        let schema = json!({"openAPIV3Schema": {"type": "object"}});
        let spec = json!({
            "group": group, "scope": scope, "names": {"plural": "things", "kind": "Thing"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        });
        create(DEFINITIONS, json!({"metadata": {"name": name}, "spec": spec}));
    };
    let undefine = || {
        admin().request("DELETE", &format!("{DEFINITIONS}/{name}")).send().ok();
        wait_until("it is gone", || admin().get(&format!("{DEFINITIONS}/{name}")).status == 404);
    };
    let thing =
        json!({"apiVersion": format!("{group}/v1"), "kind": "Thing", "metadata": {"name": "t"}});
    let make = |path: &str| {
        wait_until("it is served", || admin().request("POST", path).json(&thing).send().result());
    };
    let listed = || ours.owner.get(&all).result().map(|reply| keys(&reply.json()));

    ours.owner.get(&all).expect_status(404);
    for _ in 0..2 {
        define("Cluster");
        make(&all);
        wait_until("the cluster-scoped one is listed", || listed().is_ok_and(|keys| keys == ["t"]));
        undefine();
        define("Namespaced");
        for namespace in [&next_door, &home] {
            make(&format!("/apis/{group}/v1/namespaces/{namespace}/things"));
        }
        // The first answer counts.
        assert_eq!(wait_until("it is listed", listed), [format!("{home}/t")]);
        undefine();
    }
    wait_until("the kind is unknown", || ours.owner.get(&all).status == 404);
}

/// On a cluster of its own, since a dead API keeps every namespace from being deleted.
#[test]
fn a_dead_aggregated_api_troubles_only_those_who_use_it() {
    let cluster = ControlPlane::start().unwrap();
    let service = json!({"metadata": {"name": "v1beta1.metrics.k8s.io"}, "spec": {
        "group": "metrics.k8s.io", "version": "v1beta1",
        "groupPriorityMinimum": 100, "versionPriority": 100,
        "service": {"namespace": "default", "name": "missing"},
    }});
    let (admin, services) = (cluster.admin(), "/apis/apiregistration.k8s.io/v1/apiservices");
    admin.request("POST", services).json(&service).send().ok();
    let metrics = "/apis/metrics.k8s.io/v1beta1/pods";
    wait_until("it is unavailable", || admin.get(metrics).status == 503);

    let gate = shared::gate_builder().start(&cluster).unwrap();
    let tenant = Tenant::builder("dead").control_plane(&cluster).gate(&gate).create();
    let (home, owner) = (tenant.namespace("a"), &tenant.owner);
    owner.get(metrics).expect_status(503);
    assert_eq!(keys(&owner.get(NAMESPACES).json()), [&*home]);
    owner.kubectl(format!("-n {home} create configmap it")).ok();
    assert!(owner.kubectl("get configmaps -A -o name").lines().contains(&"configmap/it".into()));
    assert!(gate.is_ready());

    admin.request("DELETE", &format!("{services}/v1beta1.metrics.k8s.io")).send().ok();
    wait_until("the API is unknown", || owner.get(metrics).status == 404);
}
