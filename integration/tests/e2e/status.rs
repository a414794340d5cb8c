//! `tenantgate status`, and what owners and members read with plain kubectl.

mod plugin;
mod quotas;
mod reading;

use std::{os::unix::process::CommandExt, path::Path, process::Command};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use tenantgate_integration::{Actor, TENANT_GROUP, wait_until};

use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant, unique},
};

const API: &str = "/apis/capsule.clastix.io/v1beta2";

/// What it prints, or its complaint.
fn run(kubeconfig: &Path, arguments: &str) -> Result<String> {
    let mut command = Command::new(shared::PROGRAM);
    command.arg0("tenantgate").env_clear().args(["status", "--kubeconfig"]).arg(kubeconfig);
    let output = command.args(arguments.split_whitespace()).output()?;

    if !output.status.success() {
        bail!("{}", String::from_utf8(output.stderr)?);
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Waits for a text report that fits a terminal and has these lines, however they are padded.
#[track_caller]
fn told(user: &Actor, arguments: &str, expected: &[&str]) -> String {
    wait_until("the report is complete", || {
        let text = run(user.kubeconfig(), arguments)?;
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");

        let words = Vec::from_iter(text.split_whitespace()).join(" ") + " ";
        for line in expected {
            ensure!(words.contains(&format!("{line} ")), "no {line:?} in\n{text}");
        }
        Ok(text)
    })
}

#[track_caller]
fn complaint(user: &Actor, arguments: &str) -> String {
    run(user.kubeconfig(), arguments).unwrap_err().to_string()
}

/// A tenant user of a name of their own, and the entry of a Tenant that gives them this role.
fn member(role: &str) -> (Actor, Value) {
    let name = unique("status-member");
    let actor = shared::gate().actor(&shared::control_plane().certificate(&name, &[TENANT_GROUP]));
    (actor, json!({"clusterRoleName": role, "subjects": [{"kind": "User", "name": name}]}))
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    let version = "capsule.clastix.io/v1beta2";
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

#[track_caller]
fn create(actor: &Actor, path: &str, object: Value) {
    wait_until(&format!("{path} takes {object}"), || {
        actor.request("POST", path).json(&object).send().result()
    });
}

fn label(tenant: &Tenant, namespace: &str, labels: Value) {
    let patch = json!({"metadata": {"labels": labels}}).to_string();
    let request = tenant.owner.request("PATCH", &format!("{NAMESPACES}/{namespace}"));
    request.body("application/merge-patch+json", patch).send().ok();
}

#[test]
fn an_owner_is_told_each_tenants_namespaces_classes_and_rules() {
    let stem = unique("told");
    let [fast, slow, other] = ["fast", "slow", "other"].map(|it| format!("{stem}-{it}"));
    for name in [&fast, &slow, &other] {
        let class = json!({"metadata": {"name": name}, "provisioner": "example.org/disk"});
        create(shared::control_plane().admin(), "/apis/storage.k8s.io/v1/storageclasses", class);
    }
    let registries = json!([{"exact": ["{{ .namespace.metadata.name }}.example"]}]);
    let live = json!({
        "namespaceSelector": {"matchLabels": {"stage": "live"}},
        "audience": [{"kind": "Custom", "name": "TenantOwner"}],
        "enforce": {
            "action": "allow", "workloads": {"registries": registries},
            "conditions": [{"expression": "request.operation == 'CREATE'"}],
        },
    });
    let spec = json!({
        "storageClasses": {"default": slow, "allowed": [fast]},
        "priorityClasses": {"default": "absent"},
        "serviceOptions": {"allowedServices": {"nodePort": false}},
        "rules": [{"enforce": {"services": {"types": ["ExternalName"]}}}, live],
    });
    let tenant = Tenant::builder("told").spec(spec).create();
    let (web, old) = (tenant.namespace("web"), tenant.namespace("old"));
    label(&tenant, &web, json!({"stage": "live"}));
    label(&tenant, &old, json!({"projectcapsule.dev/cordoned": "true"}));
    let second = Tenant::builder("told").owner(&tenant.owner_name, tenant.owner.credential());
    let second = second.spec(json!({"storageClasses": {"allowed": [other]}})).create();

    let only = format!("--tenant {}", tenant.name);
    let expected = [
        &*format!("Tenant {}: Active, 2 namespaces", tenant.name),
        &format!("{old} Cordoned {web} Active"),
        &format!("StorageClass {fast}, {slow} (default) IngressClass"),
        "the default, absent, is missing or not allowed",
        "- Services may not be of the types: NodePort",
        "spec.rules[0], in every namespace, for everyone: - Denies Service types: ExternalName",
        &format!("spec.rules[1], in {web}, for the tenant's owners:"),
        &format!("- Only if request.operation == 'CREATE': - Allows images in Pods: {web}.example"),
    ];
    assert!(!told(&tenant.owner, &only, &expected).contains(&second.name));
    let narrow = told(&tenant.owner, &format!("-n {old}"), &["showing 1 of 2 namespaces"]);
    assert!(!narrow.contains(&web) && !narrow.contains("spec.rules[1]"), "{narrow}");

    let report = run(tenant.owner.kubeconfig(), "-o json").unwrap();
    let report: Value = serde_json::from_str(&report).unwrap();
    let storage =
        json!({"kind": "StorageClass", "usable": [other], "default": null, "allowed": other});
    assert_eq!(report["tenants"][1]["classes"][2], storage);
    assert_eq!(report["tenants"][0]["rules"][1]["namespaces"], json!([web]));

    let yours = format!("yours are {}, {}", tenant.name, second.name);
    assert!(complaint(&tenant.owner, "--tenant nobodys").contains(&yours));
    assert!(complaint(&tenant.owner, "-n kube-system").contains("you see no namespace"));
}

#[test]
fn whoever_gets_no_report_is_told_why() {
    let (control_plane, tenant) = (shared::control_plane(), Tenant::new("untold"));
    let outsider = shared::gate().actor(&control_plane.certificate(&unique("outsider"), &[]));
    let forger = shared::gate().actor(&tenantgate_integration::Credential::token("forged"));

    for (user, expected) in [
        (control_plane.actor(tenant.owner.credential()), "a kubeconfig that points at the proxy"),
        (outsider, "you are not a tenant user"),
        (member("view").0, "as an owner or a member"),
        (forger, "does not accept the kubeconfig's credential"),
    ] {
        let complaint = complaint(&user, "");
        assert!(
            complaint.starts_with("tenantgate: ") && complaint.contains(expected),
            "{complaint}"
        );
    }
    assert!(complaint(&tenant.owner, "--context elsewhere").contains("elsewhere"));
}

#[test]
fn a_context_whose_token_comes_from_an_exec_plugin_is_used() {
    let tenant = Tenant::builder("execd").token_owner().create();
    let version = "client.authentication.k8s.io/v1";
    let status = json!({"token": tenant.owner.credential().token});
    let answer = json!({"apiVersion": version, "kind": "ExecCredential", "status": status});
    let exec = json!({
        "apiVersion": version, "interactiveMode": "Never",
        "command": "/bin/echo", "args": [answer.to_string()],
    });

    let stored = std::fs::read(tenant.owner.kubeconfig()).unwrap();
    let mut config: Value = serde_json::from_slice(&stored).unwrap();
    config["users"][0]["user"] = json!({"exec": exec});
    config["current-context"] = "missing".into();
    let path = tenant.owner.home().join("with-plugin");
    std::fs::write(&path, config.to_string()).unwrap();

    let text = run(&path, "--context local").unwrap();
    assert!(text.starts_with(&format!("Tenant {}: Active, no namespace\n", tenant.name)), "{text}");
}
