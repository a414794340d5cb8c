//! Kubernetes' own volume binder, whose updates of a claim only the webhook sees.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::door;
use crate::tenancy::{NAMESPACES, Tenant};

#[test]
fn the_binder_binds_a_claim_to_a_volume_that_no_tenant_has_yet() {
    let door = door::webhook();
    let admin = door.control_plane.admin();
    let tenant =
        Tenant::builder("binder").control_plane(door.control_plane).gate(door.gate).create();
    door.change(&tenant, &json!({}));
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
    wait_until("the claim is bound", || {
        admin.get(&format!("{claims}/data")).json()["status"]["phase"] == "Bound"
    });
}
