//! Kubernetes' own volume binder, whose updates of a claim only the webhook sees.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::door;
use crate::tenancy::{NAMESPACES, Tenant};

#[test]
fn the_binder_binds_a_claim_to_a_volume_that_no_tenant_has_yet_whatever_the_rules() {
    let door = door::webhook();
    let admin = door.control_plane.admin();
    let tenant =
        Tenant::builder("binder").control_plane(door.control_plane).gate(door.gate).create();
    let deny_all = json!({"enforce": {"storage": {"volumes": [{"selector": {}}]}}});
    door.change(&tenant, &json!({"spec": {"rules": [deny_all]}}));
    let name = tenant.namespace("data");
    let (size, modes) = (json!({"storage": "1Gi"}), json!(["ReadWriteOnce"]));
    let volume = json!({"metadata": {"name": name}, "spec": {
        "storageClassName": name, "accessModes": modes, "capacity": size,
        "csi": {"driver": "disks.example", "volumeHandle": name},
    }});
    admin.request("POST", "/api/v1/persistentvolumes").json(&volume).send().ok();
    let claim = json!({"metadata": {"name": "data"}, "spec": {
        "storageClassName": name, "accessModes": modes, "resources": {"requests": size},
    }});
    let claims = format!("{NAMESPACES}/{name}/persistentvolumeclaims");
    tenant.owner.request("POST", &claims).json(&claim).send().ok();
    let wait_bound = |claim: &str| {
        wait_until("the claim is bound", || {
            admin.get(&format!("{claims}/{claim}")).json()["status"]["phase"] == "Bound"
        });
    };
    wait_bound("data");

    // Here the allow is for the owner alone, and the binder finishes what it admitted.
    let mut allow = deny_all;
    allow["enforce"]["action"] = "allow".into();
    allow["audience"] = json!([{"kind": "Custom", "name": "TenantOwner"}]);
    door.change(&tenant, &json!({"spec": {"rules": [allow]}}));
    let (mut volume, mut claim, second) = (volume, claim, format!("{name}-second"));
    volume["metadata"]["name"] = second.as_str().into();
    admin.request("POST", "/api/v1/persistentvolumes").json(&volume).send().ok();
    claim["metadata"]["name"] = "named".into();
    claim["spec"]["volumeName"] = second.into();
    tenant.owner.request("POST", &claims).json(&claim).send().ok();
    wait_bound("named");
}
