//! Nobody but an administrator takes, moves, detaches or relabels a namespace.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, TENANT_GROUP, wait_until};

use super::encodings::Encoding;
use super::{LABEL, MERGE, admin, assert_missing, assert_refused, create, path, stored};
use crate::shared;
use crate::tenancy::{Tenant, unique};

const WRITERS: &str = "system:tenantgate:namespace-writers";
const RBAC: &str = "/apis/rbac.authorization.k8s.io/v1";

#[test]
fn no_write_by_anyone_whom_rbac_allows_it_changes_the_tenant() {
    let (tenant, neighbour) = (Tenant::new("guarded"), Tenant::new("near"));
    let (own, foreign, free) =
        (tenant.namespace("web"), neighbour.namespace("web"), unique("free"));
    create(admin(), json!({"name": free})).ok();
    admin().kubectl(["create", "serviceaccount", "robot", "-n", &own]).ok();
    let outsider_name = unique("outsider");
    let robot_name = format!("system:serviceaccount:{own}:robot");
    let rule = json!({
        "apiGroups": [""], "verbs": ["*"],
        "resources": ["namespaces", "namespaces/status", "namespaces/finalize"],
    });
    grant(&[&tenant.owner_name, &robot_name, &outsider_name], rule);
    let robot = shared::gate().actor(&cluster().service_account_token(&own, "robot"));
    let outsider = shared::gate().actor(&cluster().certificate(&outsider_name, &[]));
    let direct = cluster().actor(outsider.credential());
    wait_until("the grant works", || direct.get(&path(&free)).result());
    let binding = ["create", "rolebinding", "robot", "--clusterrole=view", "-n", &own];
    admin().kubectl([&binding[..], &["--user", &robot_name]].concat().as_slice()).ok();
    let maps = format!("{}/configmaps", path(&own));
    wait_until("the gate knows of the binding", || robot.get(&maps).result());

    let state = |name: &str, label: Option<&Tenant>, owner: Option<&Tenant>| {
        json!({
            "name": name,
            "labels": {LABEL: label.map(|tenant| &tenant.name)},
            "ownerReferences": Vec::from_iter(owner.map(Tenant::owner_reference)),
        })
    };
    let (ours, theirs) = (Some(&tenant), Some(&neighbour));
    // With each, whether an apply can say it: one that leaves a field out does not remove ours.
    let changes = [
        (state(&own, ours, None), false),
        (state(&own, None, ours), false),
        (state(&own, theirs, ours), true),
        (state(&own, ours, theirs), true),
        (state(&free, None, ours), true),
        (state(&foreign, theirs, ours), true),
    ];
    let before = [&own, &foreign, &free].map(|name| stored(name));
    for actor in [&tenant.owner, &robot, &outsider] {
        for (wanted, by_apply) in &changes {
            let name = wanted["name"].as_str().unwrap();
            // A tenant user is stopped before the guard, as if by RBAC.
            let closed = name == foreign && !std::ptr::eq(actor, &outsider);
            let cause = if closed { "cannot" } else { "only an administrator" };
            for (subresource, encoding) in writes() {
                if *by_apply || encoding != Encoding::Apply {
                    let reply = encoding.send(actor, &(path(name) + subresource), wanted);
                    assert_refused(reply, 403, cause);
                }
            }
        }
    }
    assert_eq!([&own, &foreign, &free].map(|name| stored(name)), before);

    let name = unique("planted");
    let planted = json!({"name": name, "ownerReferences": [tenant.owner_reference()]});
    assert_refused(create(&outsider, planted), 403, "only an administrator");
    assert_refused(create(&robot, json!({"name": name})), 403, "owns no Tenant");
    assert_missing(&name);
    outsider.kubectl(["label", "namespace", &own, "audited=yes"]).ok();
}

#[test]
fn an_owner_is_lent_no_right_to_subresources_or_at_the_api_server() {
    let tenant = Tenant::new("direct");
    let (own, name) = (tenant.namespace("web"), unique("direct"));
    let direct = cluster().actor(tenant.owner.credential());
    direct.kubectl(["get", "secrets", "-n", &own]).ok();
    direct.kubectl(["create", "namespace", &name]).fails_with("Forbidden");
    direct.kubectl(["label", "namespace", &own, "a=b"]).fails_with("Forbidden");
    let unchanged = stored(&own);
    for subresource in ["/status", "/finalize"] {
        let reply = Encoding::Put.send(&tenant.owner, &(path(&own) + subresource), &unchanged);
        assert_refused(reply, 403, subresource);
    }
}

#[test]
fn claiming_the_writers_group_gives_nothing() {
    let tenant = Tenant::new("claimed");
    let own = tenant.namespace("web");
    let (impersonator, nobody) = (unique("impersonator"), unique("nobody"));
    let rule = json!({
        "apiGroups": [""], "resources": ["users", "groups"], "verbs": ["impersonate"],
        "resourceNames": [nobody, WRITERS],
    });
    grant(&[&impersonator], rule);
    let label = json!({"metadata": {"labels": {"claimed": "yes"}}}).to_string();
    let assert_powerless = |actor: &Actor| {
        create(actor, json!({"name": nobody})).expect_status(403);
        for name in [&own, "default"] {
            let request = actor.request("PATCH", &path(name)).body(MERGE, label.clone());
            request.send().expect_status(403);
        }
    };
    for groups in [&[WRITERS][..], &[WRITERS, TENANT_GROUP]] {
        assert_powerless(&shared::gate().actor(&cluster().certificate(&nobody, groups)));
    }
    assert_powerless(&shared::gate().actor(&cluster().token(shared::WRITERS_CLAIMANT)));

    let actor = shared::gate().actor(&cluster().certificate(&impersonator, &[]));
    let disguise = format!("--as {nobody} --as-group {WRITERS}");
    wait_until("they may impersonate", || {
        actor.kubectl(format!("{disguise} get --raw /api")).result()
    });
    actor.kubectl(format!("{disguise} create namespace {nobody}")).fails_with("cannot create");
    assert_missing(&nobody);
}

fn cluster() -> &'static ControlPlane {
    shared::control_plane()
}

/// `finalize` takes no patch.
fn writes() -> impl Iterator<Item = (&'static str, Encoding)> {
    let patchable = ["", "/status"].map(|path| Encoding::ALL.map(|encoding| (path, encoding)));
    let finalize = [Encoding::Put, Encoding::Protobuf].map(|encoding| ("/finalize", encoding));
    patchable.into_iter().flatten().chain(finalize)
}

/// By a ClusterRoleBinding.
fn grant(users: &[&str], rule: Value) {
    let metadata = json!({"name": unique("granted")});
    let role = json!({"metadata": metadata, "rules": [rule]});
    admin().request("POST", &format!("{RBAC}/clusterroles")).json(&role).send().ok();
    let binding = json!({
        "metadata": metadata,
        "roleRef": {"kind": "ClusterRole", "name": metadata["name"]},
        "subjects": Vec::from_iter(users.iter().map(|user| json!({"kind": "User", "name": user}))),
    });
    admin().request("POST", &format!("{RBAC}/clusterrolebindings")).json(&binding).send().ok();
}
