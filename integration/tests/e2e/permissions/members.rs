//! The bindings of `additionalRoleBindings` and of rules, and what the statuses say of them.

use serde_json::{Value, json};
use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{bindings_of, wait_roles, wait_status};
use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant, unique},
};

fn entry(role: &str, user: &str) -> Value {
    json!({"clusterRoleName": role, "subjects": [{"kind": "User", "name": user}]})
}

#[test]
fn an_additional_binding_works_is_repaired_and_goes_with_the_last_item() {
    let (cluster, name) = (shared::control_plane(), unique("reader"));
    let mut labelled = entry("view", &name);
    labelled["labels"] = json!({"team": "audit"});
    let tenant =
        Tenant::builder("extra").spec(json!({"additionalRoleBindings": [labelled]})).create();
    let (admin, web) = (cluster.admin(), tenant.namespace("web"));
    let reader = shared::gate().actor(&cluster.certificate(&name, &[TENANT_GROUP]));
    let pods = format!("{NAMESPACES}/{web}/pods");
    wait_until("the member reads", || reader.get(&pods).result());
    wait_status(admin, &tenant.path(), "/conditions/0/status", json!("True"));

    let metadata = bindings_of(admin, &web, &name).remove(0)["metadata"].take();
    assert_eq!(metadata["labels"]["team"], "audit");
    let binding = format!("rolebinding {} -n {web}", metadata["name"].as_str().unwrap());
    for damage in [
        format!(r#"patch {binding} -p '{{"subjects":[]}}'"#),
        format!("delete {binding} --wait=false"),
    ] {
        admin.kubectl(damage).ok();
        wait_roles(admin, &web, &name, &["view"]);
    }
    tenant.patch(json!({"additionalRoleBindings": []}));
    wait_roles(admin, &web, &name, &[]);
    wait_until("their access ends", || reader.get(&pods).status == 403);
}

#[test]
fn service_accounts_of_one_name_share_a_binding_and_leave_it_one_by_one() {
    let account = |namespace| json!({"clusterRoleName": "view", "subjects": [{"kind": "ServiceAccount", "name": "deploy", "namespace": namespace}]});
    let tenant = Tenant::new("alike");
    let (admin, web) = (shared::control_plane().admin(), tenant.namespace("web"));
    for namespaces in [&["ci", "cd"][..], &["cd"]] {
        tenant.patch(
            json!({"additionalRoleBindings": Vec::from_iter(namespaces.iter().map(account))}),
        );
        wait_until("these are bound", || {
            let all = bindings_of(admin, &web, "deploy");
            let subjects = all.iter().flat_map(|it| it["subjects"].as_array().unwrap());
            subjects.map(|it| it["namespace"].as_str().unwrap()).eq(namespaces.iter().copied())
        });
    }
}

#[test]
fn a_rule_binds_where_it_selects_and_a_failed_template_names_its_namespace() {
    let by_team =
        entry("edit", "{{ .tenant.metadata.name }}-{{ .namespace.metadata.labels.team }}");
    let rule = json!({"namespaceSelector": {"matchLabels": {"tier": "data"}}, "permissions": {"bindings": [by_team, entry("view", "dba")]}});
    let tenant = Tenant::builder("ruled").spec(json!({"rules": [rule]})).create();
    let (db, web) = (tenant.namespace("db"), tenant.namespace("web"));
    let (admin, member) = (shared::control_plane().admin(), format!("{}-ledger", tenant.name));

    admin.kubectl(format!("label namespace {db} tier=data")).ok();
    wait_roles(admin, &db, "dba", &["view"]);
    wait_status(admin, &tenant.path(), "/spaces/0/conditions/0/status", json!("False"));
    let message =
        admin.get(&tenant.path()).json()["status"]["conditions"][0]["message"].to_string();
    let place = format!("namespace {db}: spec.rules[0].permissions.bindings[0].subjects[0].name");
    assert!(message.contains(&place), "{message}");
    wait_roles(admin, &web, "dba", &[]);

    admin.kubectl(format!("label namespace {db} team=ledger")).ok();
    wait_roles(admin, &db, &member, &["edit"]);
    wait_status(admin, &tenant.path(), "/conditions/0/status", json!("True"));
    admin.kubectl(format!("label namespace {db} team=other --overwrite")).ok();
    wait_roles(admin, &db, &member, &[]);
    tenant.patch(json!({"rules": []}));
    wait_roles(admin, &db, "dba", &[]);
}

#[test]
fn a_missing_cluster_role_is_named_until_it_exists() {
    let (admin, role) = (shared::control_plane().admin(), unique("role"));
    let spec = json!({"additionalRoleBindings": [entry(&role, "reader")]});
    let tenant = Tenant::builder("lacking").spec(spec).create();
    let wait_message =
        |text: &str| wait_status(admin, &tenant.path(), "/conditions/0/message", json!(text));
    let missing = format!("the ClusterRole {role:?} does not exist");
    wait_message(&missing);
    admin.kubectl(format!("create clusterrole {role} --verb=get --resource=pods")).ok();
    wait_message("reconciled");
    admin.kubectl(format!("delete clusterrole {role}")).ok();
    wait_message(&missing);
}

#[test]
fn the_status_of_a_tenant_owner_lists_its_tenants_and_its_faults() {
    let (admin, name) = (shared::control_plane().admin(), unique("chosen"));
    let path = format!("/apis/capsule.clastix.io/v1beta2/tenantowners/{name}");
    let owner = |kind| {
        json!({
            "apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantOwner",
            "metadata": {"name": name, "labels": {"team": name}}, "spec": {"kind": kind, "name": name},
        })
    };
    let spec = json!({"permissions": {"matchOwners": [{"matchLabels": {"team": name}}]}});
    let tenant = Tenant::builder("choosing").spec(spec).create();
    admin.apply(owner("User")).ok();
    wait_status(admin, &path, "/tenants", json!([tenant.name]));
    admin.kubectl(["wait", "--for=condition=Ready", "tenantowner", &name]).ok();

    tenant.patch(json!({"permissions": null}));
    wait_status(admin, &path, "/tenants", Value::Null);
    admin.apply(owner("ServiceAccount")).ok();
    wait_status(admin, &path, "/conditions/0/status", json!("False"));
    wait_status(admin, &path, "/observedGeneration", json!(2));
}
