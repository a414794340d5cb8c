//! `tenantgate access` agrees with the proxy, names each grant, and says why something is hidden.

use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, TENANT_GROUP, wait_until};

use super::agreement::{Guest, lists};
use super::rows::{NODES, node};
use super::settings::{entry, global_settings};
use super::*;
use crate::tenancy::{NAMESPACES, TENANTS, unique};

/// What it prints, or its complaint.
fn run(caller: &Actor, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandbox"));
    command.arg0("tenantgate").args(["access", "--kubeconfig"]).arg(caller.kubeconfig());
    let output = command.args(arguments.split(' ')).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    if output.status.success() { Ok(stdout) } else { Err(stderr) }
}

pub fn report(arguments: &str) -> Value {
    serde_json::from_str(&run(admin(), &format!("{arguments} -o json")).unwrap()).unwrap()
}

/// The name and the types of grant of each entry that is of `resource`, or of none.
pub fn grants(entries: &Value, resource: Option<&str>) -> Vec<String> {
    let entries =
        entries.as_array().unwrap().iter().filter(|it| it["resource"].as_str() == resource);
    let line = |entry: &Value| {
        let types = entry["grants"].as_array().unwrap().iter().map(|it| &it["type"]);
        Vec::from_iter([&entry["name"]].into_iter().chain(types).map(|it| it.as_str().unwrap()))
            .join(" ")
    };
    entries.map(line).collect()
}

#[test]
fn it_lists_what_the_proxy_serves_with_the_grant_behind_each() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("access");
    let (guest, own_node, offered_node) = (Guest::at(shared::gate()), node(), node());
    let mut owner = guest.subject();
    owner["proxySettings"] = json!([{"kind": "Nodes", "operations": ["Delete"]}]);
    ours.patch(json!({"owners": [owner], "nodeSelector": {"pool": own_node}}));
    let bindings = json!([{"clusterRoleName": "view", "subjects": [guest.subject()]}]);
    neighbour.patch(json!({"additionalRoleBindings": bindings}));
    let default = entry(["", "namespaces"], json!({"kubernetes.io/metadata.name": "default"}));
    global_settings(&guest, json!([default, entry(["", "nodes"], json!({"pool": offered_node}))]));
    let role = format!("{}-settings", guest.name);
    let rule = json!({"apiGroups": ["capsule.clastix.io"], "resources": ["proxysettings"], "verbs": ["list"]});
    create(&format!("{RBAC}/clusterroles"), json!({"metadata": {"name": role}, "rules": [rule]}));
    bind(&guest.name, &role, Some(&home));
    lists(&guest.actor, NAMESPACES, &[&next_door, &home, "default"]);
    lists(&guest.actor, TENANTS, &[&neighbour.name, &ours.name]);
    lists(&guest.actor, NODES, &[&own_node, &offered_node]);
    let settings = format!("/apis/capsule.clastix.io/v1beta1/namespaces/{home}/proxysettings");
    wait_until("the role is bound", || guest.actor.get(&settings).result());

    let arguments = format!("{} --group {TENANT_GROUP}", guest.name);
    let found = report(&arguments);
    assert_eq!(found["standing"], "TenantUser");
    let expected = [
        format!("{next_door} Member"),
        format!("{home} Owner"),
        "default GlobalProxySettings".into(),
    ];
    assert_eq!(grants(&found["namespaces"], None), expected);
    let expected = [format!("{} Member", neighbour.name), format!("{} Owner", ours.name)];
    assert_eq!(grants(&found["tenants"], Some("tenants.capsule.clastix.io")), expected);
    let expected = [
        format!("{own_node} Owner OwnerProxySettings"),
        format!("{offered_node} GlobalProxySettings"),
    ];
    assert_eq!(grants(&found["objects"], Some("nodes")), expected);
    let definitions =
        grants(&found["objects"], Some("customresourcedefinitions.apiextensions.k8s.io"));
    assert!(
        definitions.contains(&"proxysettings.capsule.clastix.io RBAC".into()),
        "{definitions:?}"
    );
    assert!(!definitions.iter().any(|it| it.starts_with("tenants.")), "{definitions:?}");

    let text = run(admin(), &arguments).unwrap();
    let row = format!(
        "nodes/{own_node} get,list,watch,delete owner of Tenant {0}; Tenant {0}, spec.owners[0].proxySettings",
        ours.name
    );
    assert!(text.lines().any(|line| line.split_whitespace().eq(row.split(' '))), "{text}");
}

#[test]
fn it_says_why_a_namespace_is_hidden() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("why");
    let (owner, unadopted) = (&ours.owner_name, unique("unadopted"));
    let labels = json!({"capsule.clastix.io/tenant": ours.name});
    create(NAMESPACES, json!({"metadata": {"name": unadopted, "labels": labels}}));
    bind(owner, "view", Some(&next_door));
    let grouped = format!("{owner} --group {TENANT_GROUP}");
    let table = [
        (owner.clone(), format!("would have the grant: owner of Tenant {}", ours.name)),
        (
            owner.clone() + " -n any",
            format!(
                "not a tenant user, since the configuration names only the group {TENANT_GROUP}"
            ),
        ),
        (
            grouped.clone(),
            format!("namespace {unadopted}: it has the label of Tenant {} but no owner", ours.name),
        ),
        (
            format!("{grouped} -n {next_door}"),
            format!("is owned by the user {}", neighbour.owner_name),
        ),
        (
            format!("{grouped} -n {next_door} --enable-reflector"),
            format!("RoleBinding {next_door}/{owner}-view"),
        ),
        (format!("{grouped} -n missing"), "namespace missing is hidden: it does not exist".into()),
        (
            format!("{grouped} --group system:masters"),
            "exempt, since RBAC allows them everything".into(),
        ),
        (
            format!("{grouped} --ignored-username a,{owner}"),
            "exempt, since --ignored-username".into(),
        ),
        (
            format!("system:serviceaccount:{home}:app -n {home}"),
            format!("implies the groups system:serviceaccounts and system:serviceaccounts:{home}"),
        ),
    ];
    for (arguments, expected) in table {
        let text = run(admin(), &arguments).unwrap();
        assert!(text.contains(&expected), "{arguments} does not say {expected:?}:\n{text}");
    }
}

#[test]
fn it_names_what_keeps_it_from_reading_the_cluster() {
    let guest = shared::control_plane().actor(Guest::at(shared::gate()).actor.credential());
    let table = [
        (&guest, "anyone", "cannot read the CapsuleConfiguration: capsuleconfigurations"),
        (
            admin(),
            "anyone --capsule-configuration-name none",
            "has no CapsuleConfiguration \"none\"",
        ),
        (admin(), "anyone --timeout 0", "--timeout must be more than 0"),
    ];
    for (caller, arguments, expected) in table {
        let complaint = run(caller, arguments).unwrap_err();
        assert!(complaint.contains(expected), "{complaint}");
    }
    admin().get("/apis/capsule.clastix.io/v1beta2/capsuleconfigurations/none").expect_status(404);
}
