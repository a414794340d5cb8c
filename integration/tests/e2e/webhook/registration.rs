//! What the registration covers is judged once, and what it no longer covers is judged inline.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::{
    ALLOWED, CONFIGURATION, FORBIDDEN, MUTATING, REGISTERED, VALIDATING, counted, exclusive, merge,
    message, pod, restricted, try_pod,
    tuning::{configure, hook, restore},
};
use crate::{shared, tenancy::NAMESPACES};

#[test]
fn with_both_doors_on_a_write_is_judged_once() {
    let (control_plane, gate) = &*exclusive();
    let (tenant, home) = restricted("once", control_plane, gate);
    let tally = || {
        let trials = ["apiserver_request_total", r#"dry_run="All""#, r#"resource="pods""#];
        let reviews = [
            "apiserver_admission_webhook_request_total",
            r#"name="tenants."#,
            r#"operation="CREATE""#,
            r#"type="validating""#,
        ];
        let refusals = ["apiserver_admission_webhook_rejection_count", r#"name="tenants."#];
        [&trials[..], &reviews, &refusals].map(|parts| counted(control_plane, parts))
    };
    let create = |image| {
        let pods = format!("{NAMESPACES}/{home}/pods");
        tenant.owner.request("POST", &pods).json(&pod("web", image)).send()
    };
    let before = tally();
    let refusal = message(&create(FORBIDDEN).expect_status(403));
    assert!(refusal.starts_with("admission webhook"), "{refusal}");
    create(ALLOWED).expect_status(201);
    let after =
        wait_until("the API server has counted", || Some(tally()).filter(|it| it[2] > before[2]));
    assert_eq!(after[0], before[0], "the proxy made a dry run to judge by");
    assert!(after[1] >= before[1] + 2);
    assert_eq!(after[2], before[2] + 1);
}

#[test]
fn a_damaged_registration_is_repaired_and_the_proxy_judges_meanwhile() {
    let (control_plane, gate) = &*exclusive();
    let (admin, path) = (control_plane.admin(), format!("{VALIDATING}/{REGISTERED}"));
    let (tenant, home) = restricted("repair", control_plane, gate);
    let (direct, bad) = (control_plane.actor(tenant.owner.credential()), pod("web", FORBIDDEN));
    let is_judged = || try_pod(&direct, &home, &bad).status == 403;

    // A label that the API server refuses holds up the repair. Our own check of it is turned off.
    let never = json!({"matchConditions": [{"name": "never", "expression": "false"}]});
    configure(control_plane, json!({"webhooks": [hook("off", "/config/validating", never)]}));
    let unwritable = json!({"spec": {"admission": {"validating": {"labels": {"not a key": ""}}}}});
    wait_until("the label is stored", || merge(admin, CONFIGURATION, unwritable.clone()).result());
    wait_until("the gate cannot write", || gate.log().contains("not a key"));
    merge(admin, &path, json!({"webhooks": []})).ok();
    wait_until("the API server no longer calls the webhook", || !is_judged());
    wait_until("the proxy judges", || {
        message(&try_pod(&tenant.owner, &home, &bad)).starts_with("Tenant")
    });
    tenant.patch(json!({"serviceOptions": {"allowedServices": {"nodePort": false}}}));
    let ready = || admin.get(&tenant.path()).json()["status"]["conditions"][0]["status"].clone();
    wait_until("the Tenant waits for its rules", || ready() == "Unknown");

    restore(control_plane);
    wait_until("the Tenant is Ready", || ready() == "True");
    assert!(is_judged());

    let deleted = admin.get(&path).json()["metadata"]["uid"].clone();
    admin.request("DELETE", &path).send().ok();
    wait_until("it is registered again", || {
        admin.get(&path).result().is_ok_and(|it| it.json()["metadata"]["uid"] != deleted)
    });
    wait_until("it is in force again", is_judged);
    shared::wait_for_webhook(control_plane);
}

#[test]
fn a_second_replica_agrees_with_what_is_registered_and_writes_nothing() {
    let (control_plane, gate) = &*exclusive();
    restricted("steady", control_plane, gate);
    super::versions::wait_served(control_plane);
    let definition =
        || control_plane.admin().get(super::versions::DEFINITION).json()["metadata"].take();
    let defined = definition();
    let writes = || {
        let resources = [
            "webhookconfigurations\"",
            "resource=\"clusterroles\"",
            "resource=\"clusterrolebindings\"",
            "resource=\"secrets\"",
        ];
        let count = |verb: &str| {
            resources.map(|it| counted(control_plane, &["apiserver_request_total", it, verb]))
        };
        [r#"verb="PUT""#, r#"verb="POST""#, r#"verb="APPLY""#, r#"verb="DELETE""#].map(count)
    };
    let versions =
        || [MUTATING, VALIDATING].map(|all| control_plane.admin().get(all).json()["items"].clone());
    let probes = || {
        counted(control_plane, &["apiserver_admission_webhook_request_total", r#"name="probe."#])
    };
    let (stored, written) = (versions(), writes());
    let replica = shared::gate_builder().webhook().start(control_plane).unwrap();
    wait_until("it finds the webhook in force", || {
        replica.log().contains("the webhook is in force")
    });
    // It goes on checking the other's address, which shows that its loop has come round again.
    let probed = probes();
    wait_until("it has looked again", || probes() >= probed + 2);
    assert_eq!(versions(), stored);
    assert_eq!(writes(), written);
    assert_eq!(definition(), defined);
}
