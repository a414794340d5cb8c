//! With every replica down, the webhook blocks tenants and nothing else.

use std::{io::Write, net::TcpStream};

use serde_json::json;
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use super::{
    ALLOWED, CONFIGURATION, FORBIDDEN, REGISTERED, VALIDATING, create_namespace, merge, message,
    pod, restricted, try_pod,
    versions::{self, OLD_TENANTS},
};
use crate::{
    shared,
    tenancy::{NAMESPACES, TENANTS},
};

#[test]
fn with_every_replica_down_nodes_system_namespaces_and_our_own_start_work() {
    let mut control_plane = ControlPlane::start().unwrap();
    let builder = shared::gate_builder().webhook().flags("--drain-timeout=1h");
    let gate = builder.start(&control_plane).unwrap();
    shared::wait_for_webhook(&control_plane);
    let (tenant, home) = restricted("down", &control_plane, &gate);
    let pods = format!("{NAMESPACES}/{home}/pods");
    tenant.owner.request("POST", &pods).json(&pod("running", ALLOWED)).send().ok();
    let admin = control_plane.admin().clone();
    let forbidden = json!({"forbiddenLabels": {"denied": ["zone"]}, "forbiddenAnnotations": {}});
    merge(&admin, CONFIGURATION, json!({"spec": {"nodeMetadata": forbidden}})).ok();
    admin
        .kubectl(
            "create clusterrolebinding kubelets --clusterrole=system:node --group=system:nodes",
        )
        .ok();

    versions::wait_served(&control_plane);
    let selector = json!({"nodeSelector": {"pool": "old"}});
    versions::apply(&admin, "v1beta1", "old", json!({}), &selector).ok();

    stop_during_a_create(gate, &tenant.owner, &pods);
    control_plane.restart_api_server().unwrap();
    let direct = control_plane.actor(tenant.owner.credential());
    for reply in [try_pod(&direct, &home, &pod("web", ALLOWED)), create_namespace(&direct, "more")]
    {
        assert!(message(&reply).contains("failed calling webhook"), "{reply}");
    }
    let label = || json!({"metadata": {"labels": {"during": "outage"}}});
    let kubelet =
        control_plane.actor(&control_plane.certificate("system:node:one", &["system:nodes"]));
    kubelet
        .request("POST", "/api/v1/nodes")
        .json(&json!({"metadata": {"name": "one"}}))
        .send()
        .ok();
    merge(&kubelet, "/api/v1/nodes/one", label()).ok();
    merge(&kubelet, &format!("{pods}/running/status"), json!({"status": {"phase": "Running"}}))
        .ok();
    create_namespace(&admin, "monitoring").ok();
    for namespace in ["kube-system", "capsule-system", "default", "monitoring"] {
        merge(&admin, &format!("{NAMESPACES}/{namespace}"), label()).ok();
        let maps = format!("{NAMESPACES}/{namespace}/configmaps");
        admin.request("POST", &maps).json(&json!({"metadata": {"name": "settings"}})).send().ok();
    }
    try_pod(&admin, "kube-system", &pod("web", FORBIDDEN)).ok();

    // A manager of v1beta1 fails an apply. Any other write goes through, and forgets the managers.
    wait_until("Tenants are listed", || admin.get(TENANTS).result());
    let applied = versions::apply(&admin, "v1beta2", "old", json!({}), &json!({}));
    assert!(message(&applied).contains("conversion webhook"), "{applied}");
    let patched = merge(&admin, &format!("{TENANTS}/old/status"), json!({"status": {"size": 7}}));
    assert!(patched.ok().json()["metadata"]["managedFields"].is_null());

    // It has to make these again before it can serve.
    admin.request("DELETE", CONFIGURATION).send().ok();
    admin.kubectl("delete clusterrole tenantgate:namespace-writer").ok();
    let gate = shared::gate_builder().webhook().start(&control_plane).unwrap();
    wait_until("tenants work again", || try_pod(&direct, &home, &pod("web", ALLOWED)).result());
    try_pod(&direct, &home, &pod("web", FORBIDDEN)).expect_status(403);

    wait_until("the conversion is at the new address", || admin.get(OLD_TENANTS).result());

    // The rights on namespaces go with the registration.
    let edit = || merge(&direct, &format!("{NAMESPACES}/{home}"), label());
    wait_until("the owner may edit", || edit().result());
    drop(gate);
    admin.request("DELETE", &format!("{VALIDATING}/{REGISTERED}")).send().ok();
    wait_until("the right to edit is gone", || message(&edit()).contains("cannot patch"));
    wait_until("the right to create is gone", || {
        message(&create_namespace(&direct, &home)).contains("cannot create")
    });
}

/// Over HTTP/2, as kubectl speaks it. The create is reviewed after the proxy's port has closed.
fn stop_during_a_create(mut gate: Gate, owner: &Actor, pods: &str) {
    let mut watch = owner.kubectl_lines(format!("get --raw {pods}?watch=1"));
    watch.wait_for("running");
    let (mut answer, mut body) = owner.kubectl_session(format!("create --raw {pods} -f -"));
    // More than kubectl can hold, so the gate has the request when this returns.
    body.write_all(&vec![b' '; 2_000_000]).unwrap();
    gate.terminate().unwrap();
    wait_until("the port closes", || TcpStream::connect(gate.endpoint().address).is_err());
    body.write_all(pod("last", ALLOWED).to_string().as_bytes()).unwrap();
    drop(body);
    answer.wait_for("creationTimestamp");
    assert!(watch.wait_for_end().iter().all(|line| line.starts_with('{')), "it ended in an error");
    assert_eq!(gate.wait_exit().unwrap().code(), Some(0));
}
