//! While the API server is away, a gate says so and serves nothing stale; then it catches up.

use serde_json::json;
use tenantgate_integration::{ControlPlane, Credential, wait_until};

use crate::shared;
use crate::tenancy::{NAMESPACES, TENANTS, Tenant};
use crate::views::{CONFIG_MAPS, in_namespace, keys};

#[test]
fn a_stopped_api_server_gives_a_status_and_the_gate_recovers() {
    let mut control_plane = ControlPlane::start().unwrap();
    let mut gate = shared::gate_builder().start(&control_plane).unwrap();
    let [ours, neighbour] = ["ours", "theirs"]
        .map(|stem| Tenant::builder(stem).control_plane(&control_plane).gate(&gate).create());
    let home = ours.namespace("a");
    neighbour.namespace("a");
    let mut watch = ours.owner.request("GET", &format!("{NAMESPACES}?watch=1")).lines();
    watch.wait_for(&home);

    control_plane.stop_api_server();
    watch.wait_for_end();
    wait_until("the gate is not ready", || matches!(gate.health("/readyz"), Ok((503, _))));
    assert_eq!(gate.health("/healthz").unwrap().0, 200);
    let (pods, across) = (in_namespace(&home, "pods"), format!("{CONFIG_MAPS}?watch=1"));
    // A token that cannot be checked is not a bad one.
    for actor in [&ours.owner, &gate.actor(&Credential::token("unchecked"))] {
        for path in ["/version", NAMESPACES, TENANTS, CONFIG_MAPS, &pods, &across] {
            let reply = actor.get(path);
            assert!([502, 503].contains(&reply.status), "{reply}");
            assert_eq!(reply.json()["kind"], "Status");
            assert_eq!(reply.json()["code"], reply.status);
        }
    }

    // The gate is held still, so that the namespace is made before it can watch again.
    let pid = rustix::process::Pid::from_raw(gate.pid().try_into().unwrap()).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::STOP).unwrap();
    control_plane.restart_api_server().unwrap();
    let late = format!("{}-late", ours.name);
    let namespace =
        json!({"metadata": {"name": late, "ownerReferences": [ours.owner_reference()]}});
    control_plane.admin().request("POST", NAMESPACES).json(&namespace).send().ok();
    rustix::process::kill_process(pid, rustix::process::Signal::CONT).unwrap();

    wait_until("the gate is ready", || gate.is_ready());
    assert_eq!(keys(&ours.owner.get(NAMESPACES).json()), [&*home, &late]);
    wait_until("its owner is bound", || ours.owner.get(&in_namespace(&late, "pods")).result());
    gate.ensure_running().unwrap();
}
