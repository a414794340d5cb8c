//! `tenantgate check --cluster -f`.

use std::{os::unix::process::CommandExt, process::Command};

use super::*;
use crate::shared::{self, PROGRAM};

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

#[test]
fn check_lists_what_a_proposed_tenant_would_refuse() {
    let shop = Shop::open(&door::all()[0]);
    let (name, home) = (&shop.tenant.name, &shop.home);
    let manifest = |spec| {
        let api_version = "capsule.clastix.io/v1beta2";
        json!({"apiVersion": api_version, "kind": "Tenant", "metadata": {"name": name}, "spec": spec})
    };
    let tight = manifest(allowing(&["harbor.example"]));

    let text = check(shop.admin, &tight, &[]);
    let expected = format!(
        r#"Namespace {home}
  spec.containerRegistries
    - Deployment web, its Pods: spec.containers[0].image "hub.example/web" is on
      a registry that is not allowed; allowed: harbor.example
    - Pod stray (refused already): spec.containers[0].image "other.example/a" is
      on a registry that is not allowed; allowed: harbor.example

Tenant "{name}" would refuse 2 of 4 live objects, 1 of them refused already.
"#
    );
    assert_eq!((text.status, text.stdout.as_str(), text.stderr.as_str()), (1, &*expected, ""));
    assert!(text.stdout.lines().all(|line| line.len() <= 80));

    let lax = manifest(allowing(&["harbor.example", "hub.example", "other.example"]));
    let passed = check(shop.admin, &lax, &[]);
    assert!(passed.status == 0 && passed.stdout.contains("refuse 0 of 4"), "{}", passed.stdout);

    let mut misspelt = lax.clone();
    misspelt["spec"]["owners"] = json!([{"kind": "User", "name": "ann", "clusterRoles": ["admn"]}]);
    let warned = check(shop.admin, &misspelt, &[]);
    let is_warned = warned.stdout.starts_with("Warnings for") && warned.stdout.contains("\"admn\"");
    assert!(warned.status == 0 && is_warned, "{}", warned.stdout);

    // More than a page of one kind, and enough lists for progress.
    for suffix in ["a", "b", "c"] {
        shop.tenant.namespace(suffix);
    }
    for number in 0..201 {
        let secret = json!({"stringData": {"password": "hunter2"}});
        shop.create("/api/v1", "secrets", &format!("key-{number:03}"), secret);
    }
    let labels =
        json!({"team": {"required": true, "values": [{"exact": ["{{ .tenant.metadata.name }}"]}]}});
    let everywhere = json!([{"apiGroups": ["*"], "kinds": ["*"], "labels": labels}]);
    let labelled =
        manifest(json!({"rules": [{"enforce": {"action": "allow", "metadata": everywhere}}]}));
    let json = check(shop.admin, &labelled, &["-o", "json"]);
    let report: Value = serde_json::from_str(&json.stdout).unwrap();
    let found = &report["tenants"][0];
    assert_eq!(
        (json.status, &found["refused"], &found["newlyRefused"]),
        (1, &json!(204), &json!(203))
    );
    assert_eq!(found["namespaces"].as_array().unwrap().len(), 1, "{}", found["namespaces"][0]);
    let last_secret = json!({
        "apiVersion": "v1", "kind": "Secret", "name": "key-200", "template": null, "new": true,
        "field": "metadata.labels[\"team\"]",
        "message": format!("metadata.labels[\"team\"] is required; allowed: {name}"),
    });
    let by_rule = &found["namespaces"][0]["rules"][0];
    assert!(
        by_rule["refusals"].as_array().unwrap().contains(&last_secret),
        "{}",
        by_rule["refusals"][9]
    );
    assert!(
        json.stderr.lines().filter(|it| it.contains("objects read")).count() >= 10,
        "{}",
        json.stderr
    );

    a_scan_that_may_not_list_a_kind_is_no_pass(&lax);
    let broken =
        check(shop.admin, &manifest(json!({"containerRegistries": {"allowedRegex": "("}})), &[]);
    assert!(broken.status == 1 && broken.stdout.contains("is not valid"), "{}", broken.stdout);
    for (input, cause) in [
        (manifest(json!({"registries": []})), "spec.registries is not a known field"),
        (json!({"apiVersion": "v1", "kind": "Pod"}), "the input has no Tenant"),
        (json!({"apiVersion": "v1", "kind": "List", "items": [tight, tight]}), "already"),
    ] {
        let run = check(shop.admin, &input, &[]);
        assert!(run.status == 2 && run.stdout.contains(cause), "{}{}", run.stdout, run.stderr);
    }
}

fn a_scan_that_may_not_list_a_kind_is_no_pass(tenant: &Value) {
    let (control_plane, name) = (shared::control_plane(), "impact-auditor");
    let groups = [
        "",
        "admissionregistration.k8s.io",
        "apiextensions.k8s.io",
        "batch",
        "capsule.clastix.io",
        "networking.k8s.io",
        "rbac.authorization.k8s.io",
    ];
    let rules =
        json!([{"apiGroups": groups, "resources": ["*"], "verbs": ["get", "list", "watch"]}]);
    let role = json!({"metadata": {"name": name}, "rules": rules});
    let admin = control_plane.admin();
    admin
        .request("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles")
        .json(&role)
        .send()
        .ok();
    admin
        .kubectl(format!("create clusterrolebinding {name} --clusterrole {name} --user {name}"))
        .ok();
    let auditor = control_plane.actor(&control_plane.certificate(name, &[]));
    wait_until("the binding works", || auditor.get("/api/v1/namespaces?limit=1").result());

    let Run { status, stdout, stderr } = check(&auditor, tenant, &[]);
    let is_partial =
        stdout.contains("The scan is partial") && stdout.contains("- deployments.apps: ");
    assert!(status == 2 && is_partial, "{status}: {stdout}{stderr}");
    assert!(stdout.lines().all(|line| line.len() <= 80), "{stdout}");
}

fn check(actor: &Actor, input: &Value, flags: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input.to_string()).unwrap();

    let mut command = Command::new(PROGRAM);
    command.arg0("tenantgate").args(["check", "--cluster", "--kubeconfig"]).arg(actor.kubeconfig());
    let output = command.args(flags).arg("-f").arg(file.path()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}
