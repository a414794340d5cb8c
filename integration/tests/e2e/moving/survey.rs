//! `tenantgate check --cluster`.

use std::{os::unix::process::CommandExt, process::Command};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

use super::{API, TENANT, merge};
use crate::shared::PROGRAM;

const DEFINITION: &str =
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/tenantowners.capsule.clastix.io";

pub fn an_empty_cluster_is_an_error(admin: &Actor) {
    let (status, text) = run(admin, "text");
    assert!(status == 2 && text.contains("no CRD of capsule.clastix.io"), "{status}: {text}");
}

pub fn it_lists_what_stands_in_the_way(admin: &Actor) {
    let authorless =
        r#"TenantResource local metadata.annotations["tenantgate.projectcapsule.dev/author"]"#;
    assert_eq!(blockers(admin), [authorless]);

    // As a later release of Capsule, which has a field and a version that we lack.
    let original = admin.get(DEFINITION).json()["spec"]["versions"][0].clone();
    let (mut newer, mut older) = (original.clone(), original.clone());
    newer["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["expires"] =
        json!({"type": "string"});
    (older["name"], older["storage"]) = (json!("v1beta1"), json!(false));
    merge(admin, DEFINITION, json!({"spec": {"versions": [newer, older]}}));
    let status = format!("{DEFINITION}/status");
    merge(admin, &status, json!({"status": {"storedVersions": ["v1beta1", "v1beta2"]}}));
    let owners = format!("{API}/tenantowners");
    let owner = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantOwner", "metadata": {"name": "guest"},
        "spec": {"kind": "User", "name": "guest", "expires": "never"},
    });
    wait_until("the new field is stored", || {
        admin
            .request("POST", &format!("{owners}?fieldValidation=Strict"))
            .json(&owner)
            .send()
            .result()
    });
    let tenant = |pattern: Value, team: &str| {
        let options = json!({"additionalMetadata": {"labels": {"team": team}}});
        let spec =
            json!({"containerRegistries": {"allowedRegex": pattern}, "namespaceOptions": options});
        merge(admin, TENANT, json!({"spec": spec}));
    };
    tenant(json!("("), "elm");
    assert_eq!(
        blockers(admin),
        [
            "CustomResourceDefinition tenantowners.capsule.clastix.io status.storedVersions",
            "TenantOwner guest spec.expires",
            "Tenant oak spec.containerRegistries.allowedRegex",
            r#"Namespace oak-web metadata.labels["team"]"#,
            authorless,
        ]
    );

    tenant(Value::Null, "oak");
    admin.request("DELETE", &format!("{owners}/guest")).send().ok();
    merge(admin, &status, json!({"status": {"storedVersions": ["v1beta2"]}}));
    merge(admin, DEFINITION, json!({"spec": {"versions": [original]}}));
}

#[track_caller]
pub fn is_safe(admin: &Actor) {
    let (status, text) = run(admin, "text");
    assert!(status == 0 && text.contains("The move is safe"), "{status}: {text}");
}

fn blockers(admin: &Actor) -> Vec<String> {
    let (status, text) = run(admin, "json");
    assert_eq!(status, 1, "{text}");
    let report: Value = serde_json::from_str(&text).unwrap();
    let line =
        |it: &Value| ["kind", "name", "field"].map(|key| it[key].as_str().unwrap_or("-")).join(" ");
    report["blockers"].as_array().unwrap().iter().map(line).collect()
}

fn run(admin: &Actor, output: &str) -> (i32, String) {
    let mut command = Command::new(PROGRAM);
    command.arg0("tenantgate").args(["check", "--cluster", "-o", output, "--kubeconfig"]);
    let output = command.arg(admin.kubeconfig()).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}
