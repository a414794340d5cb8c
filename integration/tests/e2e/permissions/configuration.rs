//! The configuration's users, role names and period, as they change.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use super::{CONFIGURATION, configure, eventually, wait_roles, wait_status};
use crate::tenancy::Tenant;

const ROLES: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles";

/// Needs the webhook, since there is no provisioner role without it.
pub fn check(cluster: &ControlPlane, gate: &Gate) {
    let subjects = json!([
        {"kind": "Group", "name": "{{ .namespace.metadata.name }}-readers"},
        {"kind": "ServiceAccount", "name": "default"},
    ]);
    let spec =
        json!({"additionalRoleBindings": [{"clusterRoleName": "view", "subjects": subjects}]});
    let tenant = Tenant::builder("quiet").spec(spec).control_plane(cluster).gate(gate).create();
    users_are_listed(cluster);
    renamed_roles_replace_the_old_ones(cluster, &tenant);
    resyncs_write_nothing(cluster, gate);
}

fn users_are_listed(cluster: &ControlPlane) {
    let admin = cluster.admin();
    for (name, aggregate) in [("counted", true), ("apart", false)] {
        let owner = json!({
            "apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantOwner",
            "metadata": {"name": name}, "spec": {"kind": "User", "name": name, "aggregate": aggregate},
        });
        admin.apply(owner).ok();
    }
    configure(cluster, json!({"userGroups": ["older"], "userNames": ["by-name"]}));
    let users = [
        ("Group", "older"),
        ("Group", "projectcapsule.dev"),
        ("User", "by-name"),
        ("User", "counted"),
    ];
    let users = users.map(|(kind, name)| json!({"kind": kind, "name": name}));
    wait_status(admin, CONFIGURATION, "/users", json!(users));
    let tenants = admin.kubectl("get tenants -o jsonpath={.items[*].metadata.name}").ok();
    wait_status(admin, CONFIGURATION, "/tenants", tenants.split_whitespace().collect());
}

fn renamed_roles_replace_the_old_ones(cluster: &ControlPlane, tenant: &Tenant) {
    let (admin, web) = (cluster.admin(), tenant.namespace("web"));
    let role = |name: &str| admin.get(&format!("{ROLES}/{name}"));
    let untouched = role("view").ok().json()["rules"].take();
    configure(cluster, json!({"rbac": {"deleter": "view"}}));
    wait_status(admin, CONFIGURATION, "/conditions/0/status", json!("False"));

    configure(cluster, json!({"rbac": {"deleter": "remover", "provisioner": "maker"}}));
    wait_status(admin, CONFIGURATION, "/conditions/0/status", json!("True"));
    assert_eq!(role("view").ok().json()["rules"], untouched);
    wait_roles(admin, &web, &tenant.owner_name, &["admin", "remover"]);
    for old in ["capsule-namespace-deleter", "capsule-namespace-provisioner"] {
        wait_until("the old role is pruned", || role(old).status == 404);
    }
    admin.kubectl("delete clusterrole remover --wait=false").ok();
    wait_until("it is made again", || role("remover").result());
    let direct = cluster.actor(tenant.owner.credential());
    eventually(&direct, "create namespace by-maker --dry-run=server");
    eventually(&direct, &format!("delete namespace {web} --dry-run=server"));
    wait_status(admin, &tenant.path(), "/conditions/0/status", json!("True"));
}

fn resyncs_write_nothing(cluster: &ControlPlane, gate: &Gate) {
    configure(cluster, json!({"cacheInvalidation": "1s"}));
    let resyncs = || gate.log().lines().filter(|line| line.contains("resync")).count();
    // Earlier steps may still be settling, but a write in each period would never let this end.
    wait_until("two whole periods pass with no write", || {
        let (before, seen) = (writes(cluster.admin()), resyncs());
        wait_until("three resyncs begin", || resyncs() >= seen + 3);
        let after = writes(cluster.admin());
        let grown: Vec<_> = after.into_iter().filter(|line| !before.contains(line)).collect();
        if grown.is_empty() { Ok(()) } else { Err(Value::from(grown)) }
    });
}

/// The API server's counts of writes, but for heartbeats and reviews.
fn writes(admin: &Actor) -> Vec<String> {
    let has = |line: &str, label, values: &[&str]| {
        values.iter().any(|it| line.contains(&format!(",{label}=\"{it}\"")))
    };
    let is_write = |line: &&str| {
        line.starts_with("apiserver_request_total{")
            && has(line, "verb", &["POST", "PUT", "PATCH", "APPLY", "DELETE", "DELETECOLLECTION"])
            && !has(line, "resource", &["leases", "subjectaccessreviews"])
    };
    let counts: Vec<_> =
        admin.get("/metrics").ok().text().lines().filter(is_write).map(Into::into).collect();
    assert!(!counts.is_empty(), "the API server has counted no write");
    counts
}
