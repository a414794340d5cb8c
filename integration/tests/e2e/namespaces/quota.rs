//! The namespace quota, and the ledger that keeps it under concurrent creates.

use std::sync::Barrier;

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{MERGE, admin, assert_missing, assert_refused, create, manifest, path, replica};
use crate::tenancy::{NAMESPACES, Tenant};

const FULL: &str = "namespaceOptions.quota";

fn with_quota(quota: usize) -> Tenant {
    Tenant::builder("quota").spec(json!({"namespaceOptions": {"quota": quota}})).create()
}

fn named(tenant: &Tenant, suffix: &str) -> Value {
    json!({"name": format!("{}-{suffix}", tenant.name)})
}

fn ledger(tenant: &Tenant) -> String {
    let ledgers = "/apis/capsule.clastix.io/v1beta2/namespaces/capsule-system/quantityledgers";
    format!("{ledgers}/tenant-namespaces-{}", tenant.uid)
}

#[test]
fn concurrent_creates_on_two_replicas_admit_exactly_the_limit() {
    let tenants = [(with_quota(3), 3), (with_quota(1), 1)];
    let start = &Barrier::new(24);
    let statuses = std::thread::scope(|scope| {
        let racers = tenants.each_ref().map(|(tenant, _)| {
            let owners = [tenant.owner.clone(), tenant.owner_at(replica())];
            Vec::from_iter((0..12).map(|number| {
                let owner = owners[number % 2].clone();
                scope.spawn(move || {
                    start.wait();
                    create(&owner, named(tenant, &number.to_string())).status
                })
            }))
        });
        racers.map(|racers| Vec::from_iter(racers.into_iter().map(|racer| racer.join().unwrap())))
    });
    for ((tenant, limit), mut statuses) in tenants.into_iter().zip(statuses) {
        statuses.sort_unstable();
        assert_eq!(statuses, [vec![201; limit], vec![403; 12 - limit]].concat());
        let selector = format!("{NAMESPACES}?labelSelector={}%3D{}", super::LABEL, tenant.name);
        assert_eq!(admin().get(&selector).json()["items"].as_array().unwrap().len(), limit);
        assert_eq!(admin().get(&ledger(&tenant)).ok().json()["status"]["reserved"], "0");
    }
}

#[test]
fn a_failed_create_and_a_deleted_namespace_free_their_place() {
    let (tenant, neighbour) = (with_quota(1), with_quota(1));
    let taken = neighbour.namespace("web");
    create(&tenant.owner, named(&tenant, "Not_A_Name")).expect_status(422);
    create(&tenant.owner, json!({"name": taken})).expect_status(409);
    let first = tenant.namespace("first");

    let second = format!("{}-second", tenant.name);
    tenant.owner.kubectl(["create", "namespace", &second]).fails_with("the limit is 1, 1 in use");
    tenant.owner.kubectl(["create", "namespace", &first]).fails_with("AlreadyExists");
    let applied = manifest(named(&tenant, "second")).to_string();
    tenant.owner.kubectl_with_stdin("apply --server-side -f -", applied).fails_with(FULL);

    tenant.owner.kubectl(["delete", "namespace", &first]).ok();
    assert_missing(&first);
    tenant.namespace("second");
    admin().get(&path(&taken)).ok();
}

#[test]
fn a_dry_run_is_judged_and_stores_and_reserves_nothing() {
    let tenant = with_quota(1);
    let name = format!("{}-trial", tenant.name);
    let body = manifest(json!({"name": name}));
    let trial = ["create", "namespace", &name, "--dry-run=server", "-o", "json"];
    let shown = tenant.owner.kubectl(trial).json();
    assert_eq!(shown["metadata"]["ownerReferences"], json!([tenant.owner_reference()]));
    let apply = "apply --server-side --dry-run=server -f -";
    tenant.owner.kubectl_with_stdin(apply, body.to_string()).ok();
    let post = |query: &str| {
        tenant.owner.request("POST", &format!("{NAMESPACES}?{query}")).json(&body).send()
    };
    post("dryRun=All;").expect_status(400);
    post("dryRun=").expect_status(422);
    post(&format!("dryRun=All{}", "&a".repeat(10_001))).expect_status(400);
    assert_missing(&name);
    admin().get(&ledger(&tenant)).expect_status(404);

    tenant.namespace("real");
    tenant.owner.kubectl(trial).fails_with(FULL);
}

#[test]
fn an_abandoned_reservation_holds_its_place_until_it_expires() {
    let tenant = with_quota(2);
    tenant.namespace("first");
    let abandon = |expiry: &str| {
        let reservation = json!({
            "id": "abandoned", "usage": 1,
            "objectRef": {"apiVersion": "v1", "kind": "Namespace", "name": "abandoned"},
            "createdAt": "2001-01-01T00:00:00Z", "updatedAt": "2001-01-01T00:00:00Z",
            "expiresAt": expiry,
        });
        let patch = json!({"status": {"reservations": [reservation]}}).to_string();
        let status = format!("{}/status", ledger(&tenant));
        admin().request("PATCH", &status).body(MERGE, patch).send().ok();
    };
    abandon("2999-01-01T00:00:00Z");
    assert_refused(create(&tenant.owner, named(&tenant, "second")), 403, FULL);
    abandon("2001-01-01T00:02:00Z");
    tenant.namespace("second");
    assert_eq!(admin().get(&ledger(&tenant)).ok().json()["status"]["reserved"], "0");
}

#[test]
fn an_attached_namespace_counts_and_one_that_is_only_labelled_does_not() {
    let tenant = with_quota(2);
    let mut labelled = named(&tenant, "labelled");
    labelled["labels"] = json!({super::LABEL: tenant.name});
    create(admin(), labelled).expect_status(201);
    let mut attached = named(&tenant, "attached");
    attached["ownerReferences"] = json!([tenant.owner_reference()]);
    create(admin(), attached).expect_status(201);
    let secrets = |suffix| format!("{NAMESPACES}/{}-{suffix}/secrets", tenant.name);
    wait_until("the owner is bound", || tenant.owner.get(&secrets("attached")).result());

    tenant.namespace("own");
    assert_refused(create(&tenant.owner, named(&tenant, "more")), 403, FULL);
    tenant.owner.get(&secrets("labelled")).expect_status(403);
    let seen = tenant.owner.kubectl("get namespaces -o name").lines();
    assert_eq!(seen, ["attached", "own"].map(|end| format!("namespace/{}-{end}", tenant.name)));
}
