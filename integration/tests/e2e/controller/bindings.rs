//! The owners' RoleBindings are made, repaired and pruned.

use serde_json::{Value, json};
use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{admin, merge, reassign, wait_equal};
use crate::shared;
use crate::tenancy::{NAMESPACES, Tenant, unique};

const DEFAULT_ROLES: [&str; 2] = ["admin", "capsule-namespace-deleter"];

#[test]
fn groups_service_accounts_and_tenant_owners_own_as_users_do() {
    let (cluster, neighbour) = (shared::control_plane(), Tenant::new("near"));
    let (home, foreign) = (neighbour.namespace("home"), neighbour.namespace("web"));
    admin().kubectl(["create", "serviceaccount", "robot", "-n", &home]).ok();
    let (group, selected, labelled) = (unique("team"), unique("selected"), unique("labelled"));
    let spec = json!({
        "owners": [
            {"kind": "Group", "name": group},
            {"kind": "ServiceAccount", "name": format!("system:serviceaccount:{home}:robot")},
        ],
        "permissions": {"matchOwners": [{"matchLabels": {"team": group}}]},
    });
    let tenant = Tenant::builder("kinds").spec(spec).create();
    let first = tenant.namespace("first");
    let by_label = json!({"projectcapsule.dev/tenant": tenant.name});
    for (name, labels) in [(&selected, json!({"team": group})), (&labelled, by_label)] {
        let owner = json!({
            "apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantOwner",
            "metadata": {"name": name, "labels": labels}, "spec": {"kind": "User", "name": name},
        });
        admin().apply(owner).ok();
    }

    let credentials = [
        cluster.certificate("team-member", &[TENANT_GROUP, &group]),
        cluster.service_account_token(&home, "robot"),
        cluster.certificate(&selected, &[]),
        cluster.certificate(&labelled, &[]),
    ];
    let secrets = |namespace: &str| format!("{NAMESPACES}/{namespace}/secrets");
    for (number, credential) in credentials.iter().enumerate() {
        let owner = shared::gate().actor(credential);
        tenant.wait_served(&owner);
        let name = format!("{}-{number}", tenant.name);
        owner.kubectl(["create", "namespace", &name]).ok();
        owner.get(&secrets(&name)).ok();
        wait_until("they reach the older namespace", || owner.get(&secrets(&first)).result());
        owner.get(&secrets(&foreign)).expect_status(403);
    }

    admin().kubectl(["delete", "tenantowner", &selected]).ok();
    let former = cluster.actor(&credentials[2]);
    wait_until("their access ends", || former.get(&secrets(&first)).status == 403);
}

#[test]
fn a_binding_that_is_deleted_or_changed_is_repaired() {
    let tenant = Tenant::new("repaired");
    let name = tenant.namespace("web");
    let binding = bindings(&name).remove(0);
    let path = format!("{}/{}", collection(&name), binding["metadata"]["name"].as_str().unwrap());

    admin().request("DELETE", &path).send().ok();
    wait_bound(&name, &tenant.owner_name, &DEFAULT_ROLES);
    merge(&path, json!({"subjects": [{"kind": "User", "name": "intruder"}]}));
    wait_bound(&name, &tenant.owner_name, &DEFAULT_ROLES);
    merge(&path, json!({"metadata": {"labels": null, "ownerReferences": null}}));
    let marks = |it: &Value| json!([it["metadata"]["labels"], it["metadata"]["ownerReferences"]]);
    wait_equal("it is marked again", marks(&binding), || marks(&admin().get(&path).json()));
}

#[test]
fn bindings_follow_the_owners_and_their_roles_and_spare_all_others() {
    let (tenant, neighbour) = (Tenant::new("pruned"), Tenant::new("near"));
    let (name, foreign) = (tenant.namespace("web"), neighbour.namespace("web"));
    let untouched = bindings(&foreign);

    tenant.patch(json!({"owners": [{"kind": "User", "name": "heir", "clusterRoles": ["edit"]}]}));
    wait_bound(&name, "heir", &["edit"]);
    tenant.patch(json!({"owners": [{"kind": "User", "name": "heir", "clusterRoles": ["view"]}]}));
    wait_bound(&name, "heir", &["view"]);
    admin()
        .kubectl(format!("create rolebinding by-hand -n {name} --clusterrole=view --user=guest"))
        .ok();
    tenant.patch(json!({"owners": []}));
    wait_bound(&name, "guest", &["view"]);
    assert_eq!(bindings(&foreign), untouched);
}

#[test]
fn bindings_follow_a_namespace_that_an_administrator_moves_or_detaches() {
    let (from, to) = (Tenant::new("from"), Tenant::new("to"));
    let name = from.namespace("web");
    let path = format!("{NAMESPACES}/{name}");

    reassign(&name, json!([to.owner_reference()]));
    wait_bound(&name, &to.owner_name, &DEFAULT_ROLES);
    wait_equal("it is relabelled", json!(to.name), || {
        admin().get(&path).json()["metadata"]["labels"]["capsule.clastix.io/tenant"].take()
    });
    wait_until("it is hidden from its former owner", || from.owner.get(&path).status == 404);

    reassign(&name, json!([]));
    wait_bound(&name, "", &[]);
}

#[test]
fn a_namespace_moved_to_an_unknown_tenant_loses_its_former_owners() {
    let tenant = Tenant::new("left");
    let name = tenant.namespace("web");
    // A version that is not served keeps the garbage collector from deleting the namespace.
    let unknown = json!({
        "apiVersion": "capsule.clastix.io/v1alpha1", "kind": "Tenant", "name": "unknown", "uid": "1",
    });
    reassign(&name, json!([unknown]));
    wait_bound(&name, "", &[]);
    let namespace = admin().get(&format!("{NAMESPACES}/{name}")).ok().json();
    assert_eq!(namespace["status"]["phase"], "Active");
    reassign(&name, json!([]));
}

fn collection(namespace: &str) -> String {
    format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}/rolebindings")
}

fn bindings(namespace: &str) -> Vec<Value> {
    admin().get(&collection(namespace)).ok().json()["items"].as_array().unwrap().clone()
}

/// Waits until the namespace binds this user to these roles, and nobody else to any.
#[track_caller]
fn wait_bound(namespace: &str, user: &str, roles: &[&str]) {
    let subjects = json!([{"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": user}]);
    let expected = roles.iter().map(|role| json!([role, subjects])).collect();
    wait_equal("the bindings are as wanted", expected, || {
        let mut all = bindings(namespace);
        all.sort_by_key(|binding| binding["roleRef"]["name"].to_string());
        all.iter().map(|binding| json!([binding["roleRef"]["name"], binding["subjects"]])).collect()
    });
}
