//! While the API server is away, a gate says so and serves nothing stale; then it catches up.

use rustix::process::{Pid, Signal, kill_process};
use tenantgate_integration::{ControlPlane, Credential};

use super::*;
use crate::tenancy::TENANTS;

const SHORT_LEASE: &str = "--leader-election-lease-duration=5s --leader-election-renew-deadline=4s \
                           --leader-election-retry-period=500ms";

#[test]
fn a_paused_or_killed_api_server_gives_a_status_and_the_gate_recovers() {
    let mut control_plane = ControlPlane::start().unwrap();
    let mut gate = shared::gate_builder().flags(SHORT_LEASE).start(&control_plane).unwrap();
    let [ours, neighbour] = ["ours", "theirs"]
        .map(|stem| Tenant::builder(stem).control_plane(&control_plane).gate(&gate).create());
    let home = ours.namespace("a");
    neighbour.namespace("a");
    let mut watch = ours.owner.request("GET", &format!("{NAMESPACES}?watch=1")).lines();
    watch.wait_for(&home);
    assert_recovered(&control_plane, &gate, &ours, &[&home]);

    let lost_leases = || gate.log().matches("no longer leading").count();
    let lost_before = lost_leases();
    control_plane.pause_api_server().unwrap();
    // The first round is waiting when the gate finds out, and the second comes after.
    for _ in 0..2 {
        assert_refused(&gate, &ours, &home);
    }
    assert_unready(&gate);
    wait_until("the Lease is lost", || lost_leases() > lost_before);
    control_plane.resume_api_server().unwrap();
    wait_until("the gate is ready", || gate.is_ready());
    let after_pause = ours.namespace("b");
    assert_recovered(&control_plane, &gate, &ours, &[&home, &after_pause]);

    let mut watch = ours.owner.request("GET", &format!("{NAMESPACES}?watch=1")).lines();
    watch.wait_for(&after_pause);
    control_plane.stop_api_server();
    watch.wait_for_end();
    assert_unready(&gate);
    assert_refused(&gate, &ours, &home);

    // The gate is held still, so that the namespace is made before it can watch again.
    let pid = Pid::from_raw(gate.pid().try_into().unwrap()).unwrap();
    kill_process(pid, Signal::STOP).unwrap();
    control_plane.restart_api_server().unwrap();
    let late = format!("{}-late", ours.name);
    let namespace =
        json!({"metadata": {"name": late, "ownerReferences": [ours.owner_reference()]}});
    control_plane.admin().request("POST", NAMESPACES).json(&namespace).send().ok();
    kill_process(pid, Signal::CONT).unwrap();
    wait_until("the gate is ready", || gate.is_ready());
    assert_recovered(&control_plane, &gate, &ours, &[&home, &after_pause, &late]);
    gate.ensure_running().unwrap();
}

fn assert_unready(gate: &Gate) {
    wait_until("the gate is not ready", || matches!(gate.health("/readyz"), Ok((503, _))));
    assert_eq!(gate.health("/healthz").unwrap().0, 200);
}

/// Every sort of request, all at once, gets a `Status`.
fn assert_refused(gate: &Gate, ours: &Tenant, home: &str) {
    let (pods, across) = (in_namespace(home, "pods"), format!("{CONFIG_MAPS}?watch=1"));
    let (within, maps) = (format!("{pods}?watch=1"), in_namespace(home, "configmaps"));
    let reads = ["/version", NAMESPACES, TENANTS, CONFIG_MAPS, &pods, &across, &within];
    let object = json!({"metadata": {"name": format!("{}-unanswered", ours.name)}});
    // A token that cannot be checked is not a bad one.
    let actors = [&ours.owner, &gate.actor(&Credential::token("unchecked"))];
    std::thread::scope(|scope| {
        for actor in actors {
            let writes = [NAMESPACES, &maps]
                .map(|path| actor.request("POST", &format!("{path}?dryRun=All")).json(&object));
            for request in reads.map(|path| actor.request("GET", path)).into_iter().chain(writes) {
                scope.spawn(|| {
                    let reply = request.send();
                    assert!([502, 503, 504].contains(&reply.status), "{reply}");
                    assert_eq!(reply.json()["kind"], "Status");
                    assert_eq!(reply.json()["code"], reply.status);
                });
            }
        }
    });
}

/// The gate serves these namespaces, and reconciles: only the leader writes a status.
fn assert_recovered(control_plane: &ControlPlane, gate: &Gate, ours: &Tenant, all: &[&str]) {
    assert_eq!(keys(&ours.owner.get(NAMESPACES).json()), all);
    wait_until("the status counts them", || {
        control_plane.admin().get(&ours.path()).json()["status"]["size"] == all.len()
    });
    let newest = all.last().unwrap();
    wait_until("its owner is bound", || ours.owner.get(&in_namespace(newest, "pods")).result());
    assert_served(&ours.owner, all[0]);
    assert!(gate.is_ready());
}
