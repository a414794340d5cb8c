//! Namespaces that tenant users write at the API server directly.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::{create_namespace, merge, message};
use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
};

#[test]
fn an_owner_edits_their_own_namespace_directly_and_no_other() {
    let (control_plane, gate) = shared::with_webhook();
    let [ours, theirs] = ["editing", "bystander"]
        .map(|stem| Tenant::builder(stem).control_plane(control_plane).gate(gate).create());
    let (direct, foreign) = (control_plane.actor(ours.owner.credential()), theirs.namespace("a"));
    let home = format!("{}-direct", ours.name);
    let created = create_namespace(&direct, &home).expect_status(201).json();
    assert_eq!(created["metadata"]["ownerReferences"][0]["uid"], ours.uid);

    let edit = |name: &str| {
        merge(&direct, &format!("{NAMESPACES}/{name}"), json!({"metadata": {"labels": {"a": "b"}}}))
    };
    wait_until("the owner may edit it", || edit(&home).result());
    for other in [&foreign, "default", "kube-system", "capsule-system"] {
        assert!(message(&edit(other).expect_status(403)).contains("cannot patch"), "{other}");
    }
}

#[test]
fn a_right_lent_by_the_proxy_reaches_no_namespace_of_another() {
    let (control_plane, gate) = shared::with_webhook();
    let [ours, theirs] = ["lent", "unlent"]
        .map(|stem| Tenant::builder(stem).control_plane(control_plane).gate(gate).create());
    let edit = |name: &str| {
        let path = format!("{NAMESPACES}/{name}");
        (control_plane.admin().request("PATCH", &path))
            .header("Impersonate-User", &ours.owner_name)
            .header("Impersonate-Group", "system:tenantgate:namespace-writers")
            .body("application/merge-patch+json", r#"{"metadata":{"labels":{"lent":"yes"}}}"#)
            .send()
    };
    edit(&ours.namespace("a")).ok();
    for other in [&theirs.namespace("a"), "default"] {
        assert!(message(&edit(other).expect_status(403)).contains("denied the request"), "{other}");
    }
}

#[test]
fn parallel_creates_keep_to_the_quota_and_leave_nothing_reserved() {
    let (control_plane, gate) = shared::with_webhook();
    let spec = json!({"namespaceOptions": {"quota": 3}});
    let tenant =
        Tenant::builder("counted").spec(spec).control_plane(control_plane).gate(gate).create();
    let first = tenant.namespace("first");
    tenant.owner.get(&format!("{NAMESPACES}/{first}/pods")).ok();
    let direct = control_plane.actor(tenant.owner.credential());
    assert_eq!(
        create_namespace(&direct, &first).expect_status(409).json()["reason"],
        "AlreadyExists"
    );

    let mut codes = std::thread::scope(|scope| {
        let (direct, name) = (&direct, &tenant.name);
        let create = |number| {
            scope.spawn(move || create_namespace(direct, &format!("{name}-{number}")).status)
        };
        [0, 1, 2, 3, 4].map(create).map(|thread| thread.join().unwrap())
    });
    codes.sort_unstable();
    assert_eq!(codes, [201, 201, 403, 403, 403]);
    let ledgers = "/apis/capsule.clastix.io/v1beta2/namespaces/capsule-system/quantityledgers";
    let ledger = format!("{ledgers}/tenant-namespaces-{}", tenant.uid);
    wait_until("the reservations are settled", || {
        control_plane.admin().get(&ledger).json()["status"]["reserved"] == "0"
    });
}
