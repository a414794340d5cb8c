//! What the delete of a Tenant says that it takes with it.

use serde_json::json;
use tenantgate_integration::{Actor, wait_until};

use super::{volume, wait_warned, warnings};
use crate::{
    admission::door,
    tenancy::{NAMESPACES, TENANTS, Tenant},
};

const VOLUMES: &str = "/api/v1/persistentvolumes";

#[test]
fn both_doors_name_the_namespaces_that_go_and_the_volumes_that_are_destroyed_or_left() {
    for door in door::all() {
        let direct = door.control_plane.admin();
        let tenant =
            Tenant::builder("doomed").control_plane(door.control_plane).gate(door.gate).create();
        let (admin, name) = (door.actor(direct.credential()), &tenant.name);
        let (db, web) = (tenant.namespace("db"), tenant.namespace("web"));
        bind(direct, name, &db, "data", "2Gi", "Delete");
        bind(direct, name, &db, "backup", "5Gi", "Retain");
        bind(direct, name, &web, "cache", "1Gi", "Delete");
        // As after a move from another Tenant.
        let moved = json!({"metadata": {"labels": {"capsule.clastix.io/tenant": "former"}}});
        let relabel = direct.request("PATCH", &format!("{VOLUMES}/{web}-cache"));
        relabel.body("application/merge-patch+json", moved.to_string()).send().ok();

        let expected = [
            format!("deletes 2 namespaces with all contents: {db}, {web}"),
            format!(
                "destroys the data of 2 volumes (3Gi): {db}-data (2Gi, {db}/data), {web}-cache (1Gi, \
                 {web}/cache)"
            ),
            format!("leaves 1 volume (5Gi) behind: {db}-backup (5Gi, {db}/backup)"),
        ]
        .map(|effect| format!("deleting Tenant {name:?} {effect}"));
        let delete = |flags| admin.kubectl(format!("delete tenant {name} --wait=false {flags}"));
        wait_warned(|| delete("--dry-run=server"), &expected);

        let orphaned = format!(
            "deleting Tenant {name:?} leaves 2 namespaces with no Tenant, rules or owners' bindings: \
             {db}, {web}"
        );
        assert_eq!(warnings(&delete("--dry-run=server --cascade=orphan")), [orphaned]);

        for (options, count) in [("", 3), ("&propagationPolicy=Orphan", 1)] {
            let all = format!("{TENANTS}?dryRun=All&fieldSelector=metadata.name%3D{name}{options}");
            let reply = admin.request("DELETE", &all).send().ok();
            assert_eq!(reply.headers.get_all("warning").iter().count(), count, "{reply}");
        }

        // Whoever may not delete it learns nothing.
        let owner = door.actor(tenant.owner.credential());
        let refused = owner.request("DELETE", &tenant.path()).send().expect_status(403);
        assert_eq!(refused.header("warning"), None);

        assert!(direct.get(&tenant.path()).ok().json()["metadata"]["deletionTimestamp"].is_null());
        assert_eq!(warnings(&delete("")), expected, "{}", door.name);
    }
}

/// Makes the claim and the volume `<namespace>-<claim>`, and waits until they are bound.
fn bind(admin: &Actor, tenant: &str, namespace: &str, claim: &str, size: &str, policy: &str) {
    let name = format!("{namespace}-{claim}");
    admin.request("POST", VOLUMES).json(&volume(&name, size, policy, Some(tenant))).send().ok();
    let phase = |path: String| admin.get(&path).json()["status"]["phase"].take();
    wait_until("the volume is available", || phase(format!("{VOLUMES}/{name}")) == "Available");

    let spec = json!({
        "storageClassName": name, "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": size}},
    });
    let claims = format!("{NAMESPACES}/{namespace}/persistentvolumeclaims");
    admin
        .request("POST", &claims)
        .json(&json!({"metadata": {"name": claim}, "spec": spec}))
        .send()
        .ok();
    wait_until("the claim is bound", || phase(format!("{claims}/{claim}")) == "Bound");
}
