//! The group that passes the guard on copies is out of a tenant user's reach.

use serde_json::json;
use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{RBAC, Site, apply, binding, config_map};
use crate::shared;

const REPLICATORS: &str = "system:tenantgate:replicators";

#[test]
fn a_tenant_user_cannot_join_the_replicators_at_the_proxy() {
    let (control_plane, gate) = (shared::control_plane(), shared::gate());
    let site = Site::new(control_plane, gate, json!({}));
    let (name, path) = (&site.tenant.owner_name, site.config_map("copy"));
    let mut copy = config_map("copy");
    copy["metadata"]["labels"] = json!({"projectcapsule.dev/managed-by": "resources"});
    apply(&site.root, &path, &copy).ok();

    let claimant = gate.actor(&control_plane.certificate(name, &[TENANT_GROUP, REPLICATORS]));
    assert!(claimant.request("DELETE", &path).send().text().contains("marks a copy"));

    let names = [name, TENANT_GROUP, REPLICATORS];
    let rule = json!({"apiGroups": [""], "resources": ["users", "groups"], "resourceNames": names, "verbs": ["impersonate"]});
    let role = json!({"apiVersion": RBAC, "kind": "ClusterRole", "metadata": {"name": name}, "rules": [rule]});
    let mut bound = binding(name, name, name);
    bound["kind"] = "ClusterRoleBinding".into();
    apply(&site.root, &format!("/apis/{RBAC}/clusterroles/{name}"), &role).ok();
    apply(&site.root, &format!("/apis/{RBAC}/clusterrolebindings/{name}"), &bound).ok();
    let as_owner = format!("-n {} --as {name} --as-group {TENANT_GROUP}", site.home);
    wait_until("the role works", || site.owner.kubectl(format!("get cm copy {as_owner}")).result());
    let delete = format!("delete cm copy {as_owner} --as-group {REPLICATORS}");
    site.owner.kubectl(&delete).fails_with("cannot impersonate");
    site.admin.kubectl(&delete).ok();
}
