//! What the configuration's `administrators` may do with no right of their own from RBAC.

use serde_json::json;
use tenantgate_integration::{ControlPlane, Endpoint, Gate, wait_until};

use super::{configure, eventually, wait_roles, wait_status};
use crate::tenancy::{NAMESPACES, Tenant};

pub fn check(cluster: &ControlPlane, gate: &Gate, door: &Endpoint) {
    let tenant = Tenant::builder("run").control_plane(cluster).gate(gate).create();
    let (admin, web) = (cluster.admin(), tenant.namespace("web"));
    let operator = door.actor(&cluster.certificate("operator", &["operators"]));
    let label = |namespace: &str| {
        let request = operator.request("PATCH", &format!("{NAMESPACES}/{namespace}"));
        let patch = json!({"metadata": {"labels": {"seen": "yes"}}});
        request.body("application/merge-patch+json", patch.to_string()).send()
    };
    label(&web).expect_status(403);

    configure(cluster, json!({"administrators": [{"kind": "Group", "name": "operators"}]}));
    let roles = ["capsule-namespace-deleter"];
    wait_roles(admin, &web, "operators", &roles);
    let owner = json!({"kind": "Group", "name": "operators", "clusterRoles": roles});
    wait_status(admin, &tenant.path(), "/owners/0", owner);
    wait_until("they edit a Tenant's namespace", || label(&web).result());
    eventually(&operator, "create namespace outside");
    let inside =
        json!({"metadata": {"name": "inside", "ownerReferences": [tenant.owner_reference()]}});
    operator.request("POST", NAMESPACES).json(&inside).send().expect_status(201);
    wait_status(admin, &tenant.path(), "/namespaces", json!(["inside", web]));
    eventually(&operator, "delete namespace inside --wait=false");

    for other in ["outside", "kube-system"] {
        label(other).expect_status(403);
        operator.request("DELETE", &format!("{NAMESPACES}/{other}")).send().expect_status(403);
    }
    let secrets = format!("{NAMESPACES}/{web}/secrets");
    operator.get(&secrets).expect_status(403);
    configure(cluster, json!({"rbac": {"administrationClusterRoles": ["edit"]}}));
    wait_roles(admin, &web, "operators", &["edit"]);
    wait_until("the new role works", || operator.get(&secrets).result());

    configure(cluster, json!({"administrators": []}));
    wait_roles(admin, &web, "operators", &[]);
    wait_until("they edit no more", || label(&web).status == 403);
}
