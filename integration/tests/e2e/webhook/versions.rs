//! Tenant v1beta1, as old clients and manifests use it.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Reply, wait_until};

use super::{exclusive, merge, message};
use crate::{
    shared,
    tenancy::{TENANTS, Tenant, unique},
};

pub const OLD_TENANTS: &str = "/apis/capsule.clastix.io/v1beta1/tenants";
pub const DEFINITION: &str =
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/tenants.capsule.clastix.io";
const CORDON: &str = "capsule.clastix.io/cordon";

#[test]
fn an_unbuilt_rule_field_is_refused_when_an_annotation_carries_it() {
    let (control_plane, _) = shared::with_webhook();
    wait_served(control_plane);
    let rules = json!({"spec": {"rules": [{"enforce": {"storage": {"classes": []}}}]}});
    let carried = json!({"v1beta2.tenantgate.projectcapsule.dev/spec.rules": rules.to_string()});
    let spec = json!({"owners": [{"kind": "User", "name": "reader"}]});

    let reply = apply(control_plane.admin(), "v1beta1", &unique("unbuilt"), carried, &spec);
    assert!(message(&reply).contains("spec.rules[0].enforce.storage.classes:"), "{reply}");
}

#[test]
fn an_old_client_drops_no_field_and_sees_only_its_own_tenants() {
    let (control_plane, gate) = shared::with_webhook();
    wait_served(control_plane);
    let spec = json!({
        "owners": [{"kind": "User", "name": "reader", "clusterRoles": ["view"]}],
        "permissions": {"allowOwnerPromotion": false},
        "storageClasses": {"allowed": ["fast"], "matchLabels": {"example.com/tier": "gold"}},
        "rules": [{"namespaceSelector": {"matchLabels": {"stage": "live"}}}],
        "preventDeletion": true,
    });
    let create =
        |it| Tenant::builder("old").spec(it).control_plane(control_plane).gate(gate).create();
    let (tenant, other) = (create(spec), create(json!({})));
    let (admin, path) = (control_plane.admin(), format!("{OLD_TENANTS}/{}", tenant.name));

    assert!(admin.get(&path).header("warning").unwrap().contains("deprecated"));
    let items = tenant.owner.get(OLD_TENANTS).ok().json()["items"].take();
    assert_eq!((&items[0]["metadata"]["name"], &items[1]), (&json!(tenant.name), &Value::Null));
    tenant.owner.get(&format!("{OLD_TENANTS}/{}", other.name)).expect_status(404);
    let mut watch = tenant.owner.request("GET", &format!("{OLD_TENANTS}?watch=1")).lines();
    assert_eq!(watch.next_json()["object"]["apiVersion"], "capsule.clastix.io/v1beta1");

    let mut expected = admin.get(&tenant.path()).json()["spec"].take();
    other.patch(json!({"nodeSelector": {"pool": "other"}}));
    wait_until("the edit meets no write of the status", || {
        let mut old = admin.get(&path).json();
        assert_eq!(old["spec"]["rules"], Value::Null);
        old["spec"]["nodeSelector"] = json!({"pool": "edited"});
        admin.request("PUT", &path).json(&old).send().result()
    });
    expected["nodeSelector"] = json!({"pool": "edited"});
    assert_eq!(admin.get(&tenant.path()).json()["spec"], expected);
    watch.wait_for("edited");
    assert!(watch.seen().iter().all(|line| !line.contains(&other.name)));

    // A right on every Tenant does not take an owner to another's.
    let grant = json!({"apiVersion": "v1", "kind": "List", "items": [
        {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole",
         "metadata": {"name": tenant.name},
         "rules": [{"apiGroups": ["capsule.clastix.io"], "resources": ["tenants"], "verbs": ["patch"]}]},
        {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding",
         "metadata": {"name": tenant.name},
         "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": tenant.name},
         "subjects": [{"kind": "User", "name": tenant.owner_name}]},
    ]});
    admin.apply(grant).ok();
    let touch = |actor, all| merge(actor, &format!("{all}/{}?dryRun=All", other.name), json!({}));
    let direct = control_plane.actor(tenant.owner.credential());
    wait_until("RBAC allows it", || touch(&direct, OLD_TENANTS).result());
    let [old, new] = [OLD_TENANTS, TENANTS].map(|all| touch(&tenant.owner, all));
    assert!(old.status >= 400 && message(&old) == message(&new), "{old}");
}

#[test]
fn an_apply_in_either_version_removes_what_it_leaves_out_and_nothing_else() {
    let (control_plane, _) = shared::with_webhook();
    wait_served(control_plane);
    let (admin, name) = (control_plane.admin(), unique("applied"));
    let spec = || admin.get(&format!("{TENANTS}/{name}")).json()["spec"].take();
    let owners = json!({"owners": [{"kind": "User", "name": "ann"}]});
    let roles = "clusterrolenames.capsule.clastix.io/user.ann";
    let old = |annotations| apply(admin, "v1beta1", &name, annotations, &owners).ok();
    old(json!({CORDON: "true", roles: "edit"}));
    assert_eq!(
        (&spec()["cordoned"], &spec()["owners"][0]["clusterRoles"]),
        (&json!(true), &json!(["edit"]))
    );

    wait_until("the controller has written the status", || {
        admin.get(&format!("{TENANTS}/{name}")).json()["status"]["observedGeneration"] == 1
    });
    let new = |permissions| {
        apply(admin, "v1beta2", &name, json!({}), &json!({"permissions": permissions})).ok()
    };
    new(json!({"allowOwnerPromotion": false, "matchOwners": [{"matchLabels": {"a": "b"}}]}));
    new(json!({"allowOwnerPromotion": false}));
    old(json!({roles: "view"}));
    let spec = spec();
    assert_eq!(spec["permissions"], json!({"allowOwnerPromotion": false}));
    assert_eq!(
        (&spec["cordoned"], &spec["owners"][0]["clusterRoles"]),
        (&json!(false), &json!(["view"]))
    );
}

#[test]
fn both_doors_judge_the_old_version_as_the_new() {
    let (control_plane, _) = &*exclusive();
    wait_served(control_plane);
    let admin = control_plane.admin();
    let plain = shared::gate_builder().start(control_plane).unwrap();
    let inline = plain.actor(admin.credential());
    let name = unique("judged");
    let verdict = |reply: Reply, status| {
        let refusal = message(&reply.expect_status(status));
        refusal.rsplit("denied the request: ").next().unwrap().to_owned()
    };
    let regex = json!({"capsule.clastix.io/forbidden-namespace-labels-regexp": "("});
    let option = json!({"namespaceOptions": {"forbiddenLabels": {"deniedRegex": "("}}});
    let expected = verdict(apply(admin, "v1beta2", &name, json!({}), &option), 403);
    for actor in [admin, &inline] {
        let write = |annotations| apply(actor, "v1beta1", &name, annotations, &json!({}));
        assert_eq!(verdict(write(regex.clone()), 403), expected);
        let refusal = verdict(write(json!({CORDON: "maybe"})), 422);
        assert!(refusal.contains("cordon must be true or false"), "{refusal}");
    }

    let manifest = json!({
        "apiVersion": "capsule.clastix.io/v1beta1", "kind": "Tenant", "spec": {"owners": []},
        "metadata": {"name": name, "annotations": {"capsule.clastix.io/protected": ""}},
    });
    admin.apply(manifest).ok();
    let delete = |actor: &Actor, all| actor.request("DELETE", &format!("{all}/{name}")).send();
    let expected = verdict(delete(admin, TENANTS), 403);
    assert!(expected.contains("spec.preventDeletion"), "{expected}");
    // With no dry run, this refusal is the proxy's own.
    assert_eq!(message(&delete(&inline, OLD_TENANTS)), expected);
    assert_eq!(verdict(delete(admin, OLD_TENANTS), 403), expected);
}

pub fn wait_served(control_plane: &ControlPlane) {
    let path = format!("{OLD_TENANTS}?resourceVersion=0");
    wait_until("v1beta1 is served", || control_plane.admin().get(&path).result());
}

/// Each version has a manager of its own.
pub fn apply(actor: &Actor, version: &str, name: &str, annotations: Value, spec: &Value) -> Reply {
    let api_version = format!("capsule.clastix.io/{version}");
    let path = format!("/apis/{api_version}/tenants/{name}?fieldManager={version}");
    let metadata = json!({"name": name, "annotations": annotations});
    let tenant =
        json!({"apiVersion": api_version, "kind": "Tenant", "metadata": metadata, "spec": spec});
    actor.request("PATCH", &path).body("application/apply-patch+yaml", tenant.to_string()).send()
}
