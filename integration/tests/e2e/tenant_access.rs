//! `tenantgate access --tenant`, and the warning that removing an owner gives.

use anyhow::ensure;
use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply, wait_until};

use crate::{
    shared,
    subcommand::run,
    tenancy::{Tenant, unique},
};

const RBAC: &str = "/apis/rbac.authorization.k8s.io/v1";
const CAPSULE: &str = "/apis/capsule.clastix.io/v1beta2";

fn subject(kind: &str, name: &str) -> Value {
    json!({"kind": kind, "name": name})
}

fn binding(kind: &str, name: &str, subject: Value) -> Value {
    json!({
        "apiVersion": "rbac.authorization.k8s.io/v1", "kind": kind, "metadata": {"name": name},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
        "subjects": [subject],
    })
}

fn create(actor: &Actor, path: &str, object: &Value) {
    actor.request("POST", path).json(object).send().expect_status(201);
}

fn bind(actor: &Actor, namespace: &str, name: &str, subject: Value) {
    let path = format!("{RBAC}/namespaces/{namespace}/rolebindings");
    create(actor, &path, &binding("RoleBinding", name, subject));
}

/// Makes a TenantOwner, and returns the `permissions` that select it.
fn selected_owner(admin: &Actor, name: &str) -> Value {
    let owner = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantOwner",
        "metadata": {"name": name, "labels": {"team": name}}, "spec": subject("Group", name),
    });
    create(admin, &format!("{CAPSULE}/tenantowners"), &owner);
    json!({"matchOwners": [{"matchLabels": {"team": name}}]})
}

#[test]
fn it_lists_every_subject_with_the_source_of_each_grant() {
    // It installs the CRDs.
    shared::gate();
    let (admin, team, copied) = (shared::control_plane().admin(), unique("team"), unique("copied"));
    let spec = json!({
        "permissions": selected_owner(admin, &team),
        "additionalRoleBindings": [{"clusterRoleName": "view", "subjects": [subject("Group", "roster-auditors")]}],
    });
    let tenant = Tenant::builder("roster").spec(spec).create();
    let (name, owner) = (&tenant.name, &tenant.owner_name);
    let (dev, prod) = (tenant.namespace("dev"), tenant.namespace("prod"));

    // It has all the labels of one of ours.
    let mut lookalike = binding("RoleBinding", "capsule:managed:1", subject("User", owner));
    lookalike["metadata"]["labels"] =
        json!({"capsule.clastix.io/tenant": name, "capsule.clastix.io/role-binding": "1"});
    create(&tenant.owner, &format!("{RBAC}/namespaces/{dev}/rolebindings"), &lookalike);
    bind(
        &tenant.owner,
        &prod,
        "a\u{1b}[2J\nUser forged",
        subject("Group", "system:serviceaccounts:roster-ci"),
    );
    // With `system:authenticated`, the namespace would show in the reflected views of other tests.
    let open = json!({"metadata": {"name": "nothing"}, "rules": []});
    create(&tenant.owner, &format!("{RBAC}/namespaces/{dev}/roles"), &open);
    tenant
        .owner
        .kubectl(format!(
            "-n {dev} create rolebinding open --role nothing --group system:unauthenticated"
        ))
        .ok();

    let replication = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "GlobalTenantResource", "metadata": {"name": copied},
        "spec": {"resources": [{
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": prod}},
            "rawItems": [binding("RoleBinding", "copy", subject("Group", &copied))],
        }]},
    });
    create(admin, &format!("{CAPSULE}/globaltenantresources"), &replication);
    let wide = unique("wide");
    let across = binding("ClusterRoleBinding", &wide, subject("User", &wide));
    create(admin, &format!("{RBAC}/clusterrolebindings"), &across);
    wait_until("the copy is recorded", || {
        admin.get(&format!("{CAPSULE}/globaltenantresources/{copied}")).json()["status"]["size"]
            == 1
    });

    let report = wait_until("every role is bound", || {
        let report = run(admin, &format!("access --tenant {name} -o json")).json();
        let is_bound = report["grants"].as_array()?.iter().all(|it| it["unboundIn"] == json!([]));
        is_bound.then_some(report)
    });
    let grants = report["grants"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["type"] != "GlobalProxySettings");
    let rows = Vec::from_iter(grants.map(|it| {
        let subject = &it["subject"];
        json!([
            subject["name"],
            it["source"],
            it["roles"],
            it["namespaces"],
            it["tenantMade"],
            subject["openTo"]
        ])
    }));
    let (owning, both) = (["admin", "capsule-namespace-deleter"], [&dev, &prod]);
    let expected = [
        json!([owner, "spec.owners[0]", owning, both, false, null]),
        json!([owner, "RoleBinding capsule:managed:1", ["view"], [dev], true, null]),
        json!([copied, format!("GlobalTenantResource {copied}"), ["view"], [prod], false, null]),
        json!(["roster-auditors", "spec.additionalRoleBindings[0]", ["view"], both, false, null]),
        json!([
            "system:serviceaccounts:roster-ci",
            "RoleBinding a\u{1b}[2J\nUser forged",
            ["view"],
            [prod],
            true,
            null
        ]),
        json!([
            "system:unauthenticated",
            "RoleBinding open",
            ["Role/nothing"],
            [dev],
            true,
            "anyone with no credential"
        ]),
        json!([team, format!("TenantOwner {team}"), owning, both, false, null]),
    ];
    assert_eq!(rows, expected);

    let across = report["clusterRoleBindings"].as_array().unwrap();
    let folded = |name: &str| {
        across.iter().find(|it| it["name"] == name).map(|it| it["controlPlane"] == true)
    };
    let names =
        [&wide, "cluster-admin", "system:kube-scheduler", "system:discovery", "system:basic-user"];
    assert_eq!(names.map(folded), [Some(false), Some(false), Some(true), None, None]);

    let printed = run(admin, &format!("access --tenant {name}"));
    let text = printed.text();
    for expected in ["[tenant-made]", "[open: anyone with no credential]", "(all)", &wide, "--all"]
    {
        assert!(text.contains(expected), "{expected} is not in:\n{text}");
    }
    for unwanted in ["\u{1b}", "\nUser forged", "system:controller:"] {
        assert!(!text.contains(unwanted), "{unwanted:?} is in:\n{text}");
    }

    let printed = run(admin, &format!("access --tenant {name} -n {prod} --all"));
    let text = printed.text();
    assert!(
        text.contains("system:controller:") && text.contains(&copied) && !text.contains(&dev),
        "{text}"
    );
    run(admin, "access --tenant absent").fails_with("has no Tenant \"absent\"");

    admin.request("DELETE", &format!("{CAPSULE}/globaltenantresources/{copied}")).send().ok();
}

#[test]
fn removing_an_owner_warns_of_the_bindings_that_still_name_them_at_both_doors() {
    let (hooked, hooked_gate) = shared::with_webhook();
    let inline =
        shared::gate().actor(&shared::control_plane().certificate("remover", &["system:masters"]));
    let doors =
        [(shared::control_plane(), shared::gate(), &inline), (hooked, hooked_gate, hooked.admin())];

    for (control_plane, gate, writer) in doors {
        let (admin, team) = (control_plane.admin(), unique("leavers"));
        let robot = format!("system:serviceaccount:{team}:robot");
        let spec = json!({
            "owners": [subject("ServiceAccount", &robot), subject("User", "tidy-leaver")],
            "permissions": selected_owner(admin, &team),
        });
        let tenant =
            Tenant::builder("left").spec(spec).control_plane(control_plane).gate(gate).create();
        let namespace = tenant.namespace("dev");
        bind(&tenant.owner, &namespace, "as-user", subject("User", &robot));
        bind(&tenant.owner, &namespace, "team", subject("Group", &team));
        let account = json!({"kind": "ServiceAccount", "namespace": team, "name": "robot"});
        create(
            admin,
            &format!("{RBAC}/clusterrolebindings"),
            &binding("ClusterRoleBinding", &team, account),
        );

        let patch = |spec: &Value, query: &str| {
            let request = writer.request("PATCH", &format!("{}{query}", tenant.path()));
            let body = json!({"spec": spec}).to_string();
            warnings(&request.body("application/merge-patch+json", body).send().ok())
        };
        let warning = |owner: &str, by: &str| {
            format!(
                "{owner} is no longer an owner, but is still named by {by}; see tenantgate access --tenant {}",
                tenant.name
            )
        };
        let table = [
            (
                json!({"permissions": null}),
                warning(&format!("Group {team}"), &format!("RoleBinding {namespace}/team (view)")),
            ),
            (
                json!({"owners": [subject("User", &tenant.owner_name)]}),
                warning(
                    &format!("ServiceAccount {team}/robot"),
                    &format!(
                        "RoleBinding {namespace}/as-user (view), ClusterRoleBinding {team} (view)"
                    ),
                ),
            ),
        ];
        for (spec, expected) in table {
            wait_until("a dry run warns", || {
                let found = patch(&spec, "?dryRun=All");
                ensure!(found == [expected.as_str()], "{found:?}");
                Ok(())
            });
            assert_eq!(patch(&spec, ""), [expected]);
        }
        // The API server tries a patch on its cached object first, and keeps that try's warnings.
        let tidy = json!({"owners": [subject("User", "successor")]});
        wait_until("nothing names the last owner", || patch(&tidy, "?dryRun=All").is_empty());
        assert_eq!(patch(&tidy, ""), [""; 0]);
    }
}

/// Those about removed owners.
fn warnings(reply: &Reply) -> Vec<String> {
    let headers = reply.headers.get_all("warning").iter().map(|it| it.to_str().unwrap());
    let texts = headers.map(|it| it.trim_start_matches("299 - ").trim_matches('"').to_owned());
    texts.filter(|it| it.contains("no longer an owner")).collect()
}
