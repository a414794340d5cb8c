//! One replica reconciles at a time, all of them serve, and losing the leader loses nothing.

use std::collections::BTreeSet;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use crate::{shared, tenancy::Tenant};

const LEASE: &str =
    "/apis/coordination.k8s.io/v1/namespaces/capsule-system/leases/42c733ea.clastix.capsule.io";
const LEADING: &str = "\"leading\"";

/// The parts share a control plane, and each needs to be alone on it.
#[test]
fn the_lease_is_held_by_one_replica_and_handed_on() {
    let control_plane = ControlPlane::start().unwrap();
    a_killed_leader_ends_in_the_same_state_as_a_living_one(&control_plane);
    a_leader_that_cannot_renew_stops_before_another_starts(&control_plane);
    a_leader_that_is_told_to_stop_gives_up_the_lease(&control_plane);
}

#[test]
fn timings_out_of_order_are_refused() {
    let builder = shared::gate_builder().flags(["--leader-election-renew-deadline=20s"]);
    let error = builder.start(shared::control_plane()).err().unwrap();
    assert!(format!("{error:#}").contains("lease duration must be above"), "{error:#}");
}

fn a_killed_leader_ends_in_the_same_state_as_a_living_one(control_plane: &ControlPlane) {
    let admin = control_plane.admin();
    let leader = leader(control_plane, &["--workers=1"]);
    let follower = replica(control_plane, &[]);
    let tenant = Tenant::builder("handover").control_plane(control_plane).gate(&follower).create();
    for number in 0..30 {
        tenant.namespace(&number.to_string());
    }
    let owned_with = |role: &str| {
        let owner = json!({"kind": "User", "name": tenant.owner_name, "clusterRoles": [role]});
        tenant.patch(json!({"owners": [owner]}));
    };
    let settled = |role: &str| {
        wait_until("every namespace has the new binding alone, and the status says so", || {
            let stored = admin.get(&tenant.path()).json();
            let roles = bound_roles(admin, &tenant);
            (stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
                && stored["status"]["size"] == 30
                && roles.len() == 30
                && roles.iter().all(|(_, bound)| bound == role))
            .then(|| {
                (
                    roles,
                    stored["status"]["owners"].clone(),
                    stored["status"]["conditions"][0]["status"].clone(),
                )
            })
        })
    };
    owned_with("edit");
    let undisturbed = settled("edit");
    owned_with("view");
    settled("view");

    let query = format!("labelSelector=capsule.clastix.io/tenant={}&watch=1", tenant.name);
    let path = format!("/apis/rbac.authorization.k8s.io/v1/rolebindings?{query}");
    let mut changes = admin.request("GET", &path).lines();
    owned_with("edit");
    changes.wait_for("\"DELETED\"");
    signal(&leader, Signal::KILL);
    assert!(!follower.log().contains(LEADING) || leader.log().contains("no longer leading"));

    assert_eq!(settled("edit"), undisturbed);
    assert!(follower.log().contains(LEADING));
}

fn a_leader_that_cannot_renew_stops_before_another_starts(control_plane: &ControlPlane) {
    let admin = control_plane.admin();
    let deposed = leader(control_plane, &[]);
    let follower = replica(control_plane, &[]);
    let holder = admin.get(LEASE).json()["spec"]["holderIdentity"].clone();
    let api = "admissionregistration.k8s.io/v1";
    let leases = json!({"apiGroups": ["coordination.k8s.io"], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["leases"]});
    admin.apply(json!({
        "apiVersion": api, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": "no-renewal"},
        "spec": {
            "matchConstraints": {"resourceRules": [leases]},
            "validations": [{"expression": format!("object.spec.?holderIdentity.orValue('') != {holder}")}],
        },
    })).ok();
    admin.apply(json!({
        "apiVersion": api, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": "no-renewal"},
        "spec": {"policyName": "no-renewal", "validationActions": ["Deny"]},
    })).ok();

    wait_until("the follower leads", || follower.log().contains(LEADING));
    assert!(deposed.log().contains("no longer leading"));

    // With the new leader held still, the old one serves, and reconciles nothing.
    signal(&follower, Signal::STOP);
    let tenant = Tenant::builder("deposed").control_plane(control_plane).gate(&deposed).create();
    tenant.namespace("served");
    assert_eq!(admin.get(&tenant.path()).json()["status"]["observedGeneration"], 0);
    signal(&follower, Signal::CONT);
    wait_until("the leader writes the status", || {
        admin.get(&tenant.path()).json()["status"]["size"] == 1
    });
}

fn a_leader_that_is_told_to_stop_gives_up_the_lease(control_plane: &ControlPlane) {
    let mut leader = leader(control_plane, &[]);
    leader.terminate().unwrap();
    assert!(leader.wait_exit().unwrap().success());
    assert_eq!(control_plane.admin().get(LEASE).json()["spec"]["holderIdentity"], Value::Null);
}

fn replica(control_plane: &ControlPlane, flags: &[&str]) -> Gate {
    let timings = ["--leader-election-lease-duration=9s", "--leader-election-renew-deadline=6s"];
    let builder = shared::gate_builder().flags(timings).flags(flags);
    builder.start(control_plane).unwrap()
}

/// No other replica may be running.
fn leader(control_plane: &ControlPlane, flags: &[&str]) -> Gate {
    control_plane.admin().request("DELETE", LEASE).send();
    let gate = replica(control_plane, flags);
    wait_until("it leads", || gate.log().contains(LEADING));
    gate
}

fn signal(gate: &Gate, signal: Signal) {
    kill_process(Pid::from_raw(gate.pid().try_into().unwrap()).unwrap(), signal).unwrap();
}

/// The namespace and role of each binding that was made for the Tenant.
fn bound_roles(admin: &Actor, tenant: &Tenant) -> BTreeSet<(String, String)> {
    let selector = format!("labelSelector=capsule.clastix.io/tenant={}", tenant.name);
    let listed =
        admin.get(&format!("/apis/rbac.authorization.k8s.io/v1/rolebindings?{selector}")).json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let bindings = listed["items"].as_array().unwrap().iter();
    bindings.map(|it| (text(&it["metadata"]["namespace"]), text(&it["roleRef"]["name"]))).collect()
}
