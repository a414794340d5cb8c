//! Rights that are lost while a watch is open.

use std::sync::LazyLock;

use serde_json::json;
use tenantgate_integration::{Actor, Gate, TENANT_GROUP, wait_until};

use super::{expect_ended, expect_flowing, filtered, forwarded, under_way, watch};
use crate::forwarding::tunnel;
use crate::tenancy::{NAMESPACES, Tenant, unique};
use crate::views::{RBAC, admin, bind, config_map, create};
use crate::{shared, socket};

#[test]
fn a_forwarded_watch_ends_with_the_binding_that_let_its_user_in() {
    let (tenant, (name, token)) = (Tenant::new("unbound"), shared::token_user());
    let (home, guest) = (tenant.namespace("a"), gate().actor(&token));
    // RBAC goes on allowing it, so only confinement can end it.
    let (everywhere, binding) = (bind(&name, "view", None), bind(&name, "view", Some(&home)));
    let mut owners = watch(&tenant.owner_at(gate()), &forwarded(&home));
    let mut guests = watch(&guest, &forwarded(&home));
    let (_, mut websocket) = tunnel::open(&guest, &home);
    expect_flowing(&home, [&mut owners, &mut guests]);
    tunnel::read_frame(&mut websocket);

    delete(&binding);
    expect_ended(&mut guests);
    socket::expect_closed(&mut websocket);
    guest.get(&forwarded(&home)).expect_status(403);
    expect_flowing(&home, [&mut owners]);
    delete(&everywhere);
}

#[test]
fn a_forwarded_watch_ends_when_its_role_loses_the_kind() {
    let (home, (name, guest)) = (Tenant::new("narrowed").namespace("a"), tenant_user());
    let rules = |kinds: &[&str]| {
        let rule = json!({"apiGroups": [""], "resources": kinds, "verbs": ["watch"]});
        json!({"metadata": {"name": name}, "rules": [rule]})
    };
    let roles = format!("{RBAC}/clusterroles");
    create(&roles, rules(&["configmaps", "secrets"]));
    bind(&name, &name, Some(&home));
    let secrets = forwarded(&home).replace("configmaps", "secrets");
    let [mut lost, mut kept] = [&secrets, &forwarded(&home)].map(|path| watch(&guest, path));

    admin().request("PUT", &format!("{roles}/{name}")).json(&rules(&["configmaps"])).send().ok();
    expect_ended(&mut lost);
    guest.get(&secrets).expect_status(403);
    expect_flowing(&home, [&mut kept]);
}

#[test]
fn kubectl_stops_watching_when_its_user_is_no_longer_an_owner() {
    let (name, partner) = tenant_user();
    let owners = json!({"owners": [{"kind": "User", "name": name}]});
    let tenant = Tenant::builder("parted").spec(owners).create();
    let home = tenant.namespace("a");
    config_map(&home, "before");
    drop(watch(&partner, &forwarded(&home)));
    let mut kubectl = partner.kubectl_lines(format!("get configmaps -n {home} --watch"));
    kubectl.wait_for("before");
    expect_flowing(&home, [&mut kubectl]);

    tenant.patch(json!({"owners": [{"kind": "User", "name": tenant.owner_name}]}));
    kubectl.wait_for_end();
    partner.kubectl(format!("get configmaps -n {home} --watch")).fails_with("Forbidden");
}

#[test]
fn a_forwarded_watch_ends_when_a_tenant_takes_its_namespace() {
    let (tenant, (name, operator)) = (Tenant::new("taken"), tenant_user());
    let namespace = format!("{}-stray", tenant.name);
    create(NAMESPACES, json!({"metadata": {"name": namespace}}));
    let binding = bind(&name, "view", None);
    let mut open = watch(&operator, &forwarded(&namespace));
    expect_flowing(&namespace, [&mut open]);

    let patch = json!({"metadata": {"ownerReferences": [tenant.owner_reference()]}}).to_string();
    let request = admin().request("PATCH", &format!("{NAMESPACES}/{namespace}"));
    request.body("application/merge-patch+json", patch).send().ok();
    expect_ended(&mut open);
    delete(&binding);
}

#[test]
fn an_unfiltered_watch_ends_when_its_administrator_becomes_a_mere_tenant_user() {
    let (elsewhere, (name, user)) = (Tenant::new("demoted").namespace("a"), tenant_user());
    let (viewer, administrator) = (bind(&name, "view", None), bind(&name, "cluster-admin", None));
    wait_until("they are exempt", || user.get(&format!("{NAMESPACES}/{elsewhere}")).result());
    let mut open = watch(&user, &filtered());
    expect_flowing(&elsewhere, [&mut open]);

    delete(&administrator);
    expect_ended(&mut open);
    delete(&viewer);
}

#[test]
fn a_watch_ends_with_the_right_to_impersonate_its_user() {
    let (tenant, (name, agent)) = (Tenant::new("assumed"), tenant_user());
    let (home, accounts) = (tenant.namespace("a"), tenant.namespace("b"));
    let account = format!("system:serviceaccount:{accounts}:robot");
    let rule = json!({
        "apiGroups": [""], "resources": ["users", "groups"], "verbs": ["impersonate"],
        "resourceNames": [tenant.owner_name, TENANT_GROUP],
    });
    create(&format!("{RBAC}/clusterroles"), json!({"metadata": {"name": name}, "rules": [rule]}));
    bind(&account, "view", Some(&home));
    let (as_owner, as_account) = (bind(&name, &name, None), bind(&name, "edit", Some(&accounts)));
    let owner = [("Impersonate-User", &*tenant.owner_name), ("Impersonate-Group", TENANT_GROUP)];
    let request = |path: &str, headers: &[(&str, &str)]| {
        headers.iter().fold(agent.request("GET", path), |it, (name, value)| it.header(name, value))
    };
    let open = |path: &str, headers: &[(&str, &str)]| {
        wait_until("the watch opens", || under_way(request(path, headers), &home))
    };
    let mut robots = open(&forwarded(&home), &[("Impersonate-User", &account)]);
    let mut owners = [forwarded(&home), filtered()].map(|path| open(&path, &owner));

    delete(&as_account);
    expect_ended(&mut robots);
    expect_flowing(&home, &mut owners);
    delete(&as_owner);
    owners.iter_mut().for_each(expect_ended);
    request(&filtered(), &owner).send().expect_status(403);
}

/// It never looks by the clock, so only a change can have ended a watch.
fn gate() -> &'static Gate {
    static GATE: LazyLock<Gate> = LazyLock::new(|| {
        let builder = shared::gate_builder().flags("--watch-recheck-period=1h");
        builder.start(shared::control_plane()).unwrap()
    });
    &GATE
}

fn tenant_user() -> (String, Actor) {
    let name = unique("visitor");
    let actor = gate().actor(&shared::control_plane().certificate(&name, &[TENANT_GROUP]));
    (name, actor)
}

#[track_caller]
fn delete(path: &str) {
    admin().request("DELETE", path).send().ok();
}
