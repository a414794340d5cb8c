//! `--as` and its relatives.

use serde_json::json;
use tenantgate_integration::{Credential, wait_until};

use super::{ask_identity, identity, name};
use crate::shared;
use crate::tenancy::{Tenant, unique};

const USER: &str = "Impersonate-User";
const GROUP: &str = "Impersonate-Group";
const UID: &str = "Impersonate-Uid";
const SCOPE: &str = "Impersonate-Extra-Example.org%2fScope";

#[test]
fn impersonation_gets_the_verdict_message_and_identity_that_the_api_server_gives_it() {
    let credential = deputy();
    let direct = shared::control_plane().actor(&credential);
    let gated = shared::gate().actor(&credential);
    let (clerk, robot) = ((USER, "clerk"), (USER, "system:serviceaccount:default:robot"));
    let rows: [(&[(&str, &str)], u16); 19] = [
        (&[clerk], 201),
        (&[clerk, (USER, "manager")], 201),
        (&[clerk, (GROUP, "tills"), (UID, "7"), (SCOPE, "read")], 201),
        (&[clerk, (GROUP, "system:unauthenticated")], 403),
        (&[(USER, "")], 201),
        (&[robot], 201),
        (&[robot, (GROUP, "tills")], 201),
        (&[(USER, "system:anonymous")], 403),
        (&[(USER, "manager"), clerk], 403),
        (&[(USER, "manager"), (GROUP, "safes")], 403),
        (&[clerk, (GROUP, "tills"), (GROUP, "system:masters")], 403),
        (&[clerk, (GROUP, "")], 403),
        (&[clerk, (GROUP, "<R&D> \"Zo\\e\"")], 403),
        (&[clerk, (UID, "8")], 403),
        (&[clerk, (SCOPE, "read"), (SCOPE, "write")], 403),
        (&[clerk, ("Impersonate-Extra-Other", "read"), (UID, "8")], 403),
        (&[(USER, "system:serviceaccount:kube-system:robot")], 403),
        (&[(USER, "system:serviceaccount:default:Not_A_Name")], 403),
        (&[(USER, "system:serviceaccount:default:robot:arm")], 403),
    ];
    for (headers, status) in rows {
        let [expected, found] = [&direct, &gated].map(|actor| ask_identity(actor, headers));
        assert_eq!([expected.status, found.status], [status; 2], "{headers:?}: {expected} {found}");
        let (expected, found) = (expected.json(), found.json());
        match status {
            201 => assert_eq!(found["status"], expected["status"], "{headers:?}"),
            _ => assert_eq!(found, expected, "{headers:?}"),
        }
    }
    // The API server refuses these too, but as a fault of its own.
    for userless in [(GROUP, "tills"), (UID, "7"), (SCOPE, "read")] {
        assert!(name(&direct, &[userless]).is_err());
        assert_eq!(name(&gated, &[userless]), Err(400));
    }
}

#[test]
fn a_verdict_ends_with_the_right_that_it_rested_on() {
    let deputy = shared::gate().actor(&deputy());
    let as_clerk = || name(&deputy, &[(USER, "clerk")]);
    assert_eq!(as_clerk().as_deref(), Ok("clerk"));
    let binding = name(&deputy, &[]).unwrap();
    shared::control_plane().admin().kubectl(["delete", "clusterrolebinding", &binding]).ok();
    wait_until("it is refused", || as_clerk() == Err(403));
}

#[test]
fn as_a_service_account_that_owns_a_tenant_its_namespaces_are_listed() {
    let robot = format!("system:serviceaccount:{}:robot", Tenant::new("depot").namespace("home"));
    let owners = json!({"owners": [{"kind": "ServiceAccount", "name": robot}]});
    let namespace = Tenant::builder("fleet").spec(owners).create().namespace("north");
    let admin = shared::gate().actor(shared::control_plane().admin().credential());
    let listed = admin.kubectl(["get", "namespaces", "-o", "name", "--as", &robot]).lines();
    assert_eq!(listed, [format!("namespace/{namespace}")]);
}

#[test]
fn filtered_groups_are_neither_reviewed_nor_impersonated() {
    let flags = "--impersonation-group-regexp ill --ignored-impersonation-group bills,mills";
    let gate = shared::gate_builder().flags(flags).start(shared::control_plane()).unwrap();
    let deputy = gate.actor(&deputy());
    let headers = [(USER, "clerk"), (GROUP, "safes"), (GROUP, "tills"), (GROUP, "mills")];
    let groups = identity(&deputy, &headers).unwrap()["groups"].take();
    assert_eq!(groups, json!(["tills", "system:authenticated"]));
    assert_eq!(name(&deputy, &[(USER, "clerk"), (GROUP, "hills")]), Err(403));
}

#[test]
fn skipping_the_review_lets_any_authenticated_user_impersonate() {
    let builder = shared::gate_builder().flags("--feature-gates SkipImpersonationReview=true");
    let gate = builder.start(shared::control_plane()).unwrap();
    let (user, headers) = (shared::token_user().1, [(USER, "manager")]);
    assert_eq!(name(&shared::gate().actor(&user), &headers), Err(403));
    assert_eq!(name(&gate.actor(&user), &headers).as_deref(), Ok("manager"));
    assert_eq!(name(&gate.actor(&Credential::anonymous()), &headers), Err(401));
    assert!(gate.log().contains("every user can become a cluster administrator"));
}

/// A new user who may impersonate a few chosen names, and the ServiceAccounts of `default`.
fn deputy() -> Credential {
    let (plane, user) = (shared::control_plane(), unique("deputy"));
    let rule = |group, resource, names: &[&str]| {
        json!({
            "verbs": ["impersonate"], "apiGroups": [group],
            "resources": [resource], "resourceNames": names,
        })
    };
    let cluster_wide = vec![
        rule("", "users", &["clerk"]),
        rule("", "groups", &["tills", "system:unauthenticated"]),
        rule("authentication.k8s.io", "uids", &["7"]),
        rule("authentication.k8s.io", "userextras/example.org/scope", &["read"]),
    ];
    let rbac = "/apis/rbac.authorization.k8s.io/v1";
    for (kind, path, rules) in [
        ("ClusterRole", "clusterrole", cluster_wide),
        ("Role", "namespaces/default/role", vec![rule("", "serviceaccounts", &[])]),
    ] {
        let role = json!({"metadata": {"name": user}, "rules": rules});
        let binding = json!({
            "metadata": {"name": user}, "roleRef": {"kind": kind, "name": user},
            "subjects": [{"kind": "User", "name": user}],
        });
        plane.admin().request("POST", &format!("{rbac}/{path}s")).json(&role).send().ok();
        plane.admin().request("POST", &format!("{rbac}/{path}bindings")).json(&binding).send().ok();
    }
    let credential = plane.certificate(&user, &[]);
    let direct = plane.actor(&credential);
    for wanted in ["clerk", "system:serviceaccount:default:robot"] {
        wait_until("the rights work", || name(&direct, &[(USER, wanted)]));
    }
    credential
}
