//! Both kinds of promotion, from the label to the binding and back.

use serde_json::{Value, json};
use tenantgate_integration::{ControlPlane, Endpoint, Gate, TENANT_GROUP};

use super::{CONFIGURATION, configure, eventually, wait_refused, wait_roles, wait_status};
use crate::tenancy::Tenant;

const TO_OWNER: &str = "owner.projectcapsule.dev/promote";
const BY_RULES: &str = "projectcapsule.dev/promote";

/// `guarded` is what the configuration's status must say of this door.
pub fn check(cluster: &ControlPlane, gate: &Gate, door: &Endpoint, guarded: &str) {
    let wide = json!({"clusterRoles": ["edit"], "selector": {"matchLabels": {"wide": "yes"}}});
    let spec = json!({
        "owners": [{"kind": "ServiceAccount", "name": "system:serviceaccount:to-come:deploy"}],
        "additionalRoleBindings": [{"clusterRoleName": "edit", "subjects": [{"kind": "User", "name": "editor"}]}],
        "rules": [
            {"permissions": {"promotions": [{"clusterRoles": ["view"]}]}},
            {"namespaceSelector": {"matchLabels": {"tier": "data"}}, "permissions": {"promotions": [wide]}},
        ],
    });
    let tenant = Tenant::builder("raise").spec(spec).control_plane(cluster).gate(gate).create();
    let (admin, db, web) = (cluster.admin(), tenant.namespace("db"), tenant.namespace("web"));
    let owner = door.actor(tenant.owner.credential());
    let editor = door.actor(&cluster.certificate("editor", &[TENANT_GROUP]));
    let label = |name: &str, label: &str| format!("label serviceaccount {name} -n {web} {label}");
    let account = |name: &str| format!("system:serviceaccount:{web}:{name}");
    admin.kubectl(format!("label namespace {db} tier=data")).ok();
    for name in ["robot", "copier"] {
        owner.kubectl(format!("create serviceaccount {name} -n {web}")).ok();
    }
    let promote_robot = label("robot", &format!("{TO_OWNER}=true"));
    wait_refused(&owner, &promote_robot, "allowServiceAccountPromotion is off");

    let roles = json!({"promotionClusterRoles": ["capsule-namespace-provisioner", "admin"]});
    configure(cluster, json!({"allowServiceAccountPromotion": true, "rbac": roles}));
    wait_status(admin, CONFIGURATION, "/conditions/1/status", json!(guarded));
    wait_refused(&editor, &promote_robot, "needs an owner of the Tenant");
    owner.kubectl(&promote_robot).ok();
    wait_roles(admin, &db, "robot", &["admin"]);
    let roles = &roles["promotionClusterRoles"];
    let promoted =
        json!({"kind": "ServiceAccount", "name": account("robot"), "clusterRoles": roles});
    wait_status(admin, &tenant.path(), "/owners/0", promoted);

    // A promoted account makes namespaces, but no other owner: not even in one of its own.
    let robot = door.actor(&cluster.service_account_token(&web, "robot"));
    eventually(&robot, "create namespace by-robot");
    eventually(&robot, "create serviceaccount heir -n by-robot");
    for key in [TO_OWNER, BY_RULES] {
        let command = format!("label serviceaccount heir -n by-robot {key}=true");
        wait_refused(&robot, &command, "not a promoted ServiceAccount");
    }
    wait_refused(&robot, "create namespace to-come", "its ServiceAccounts would");

    owner.kubectl(label("copier", &format!("{BY_RULES}=true"))).ok();
    wait_roles(admin, &db, "copier", &["view"]);
    wait_refused(&editor, &label("copier", "wide=yes"), "gives a promoted account more roles");
    owner.kubectl(label("copier", "wide=yes")).ok();
    wait_roles(admin, &db, "copier", &["edit", "view"]);
    wait_roles(admin, &web, "copier", &["view"]);
    let entry = |role: &str, targets: Value| json!({"kind": "ServiceAccount", "name": account("copier"), "clusterRoles": [role], "targets": targets});
    let promotions =
        json!([entry("view", json!(["by-robot", db, web])), entry("edit", json!([db]))]);
    wait_status(admin, &tenant.path(), "/promotions", promotions);
    wait_status(admin, &tenant.path(), "/conditions/0/status", json!("True"));

    tenant.patch(json!({"permissions": {"allowOwnerPromotion": false}}));
    wait_roles(admin, &db, "robot", &[]);
    tenant.patch(json!({"permissions": null}));
    wait_roles(admin, &db, "robot", &["admin"]);
    owner.kubectl(label("robot", &format!("{TO_OWNER}-"))).ok();
    wait_roles(admin, &db, "robot", &[]);
    configure(cluster, json!({"allowServiceAccountPromotion": false}));
    wait_roles(admin, &db, "copier", &[]);
    wait_status(admin, &tenant.path(), "/promotions", Value::Null);
}
