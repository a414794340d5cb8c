//! What values render to, and which are refused. The cases are in `options.yaml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use tenantgate_integration::{Actor, Release};

use super::{container, find, render, template, tenantgate};
use crate::shared;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    accepted: Vec<Accepted>,
    refused: Vec<Refused>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accepted {
    name: String,
    values: Value,
    #[serde(default)]
    arguments: Vec<String>,
    /// By `Kind name`, the values at some JSON pointers.
    #[serde(default)]
    objects: BTreeMap<String, BTreeMap<String, Value>>,
    /// Parts of a kind, a name or an argument.
    #[serde(default)]
    absent: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Refused {
    values: Value,
    naming: Vec<String>,
}

#[test]
fn every_option_renders_to_what_the_api_server_and_the_program_accept() {
    let admin = shared::with_webhook().0.admin();
    for Accepted { name, values, arguments, objects, absent } in cases().accepted {
        let rendered = render(&values.to_string());
        rendered.iter().for_each(|object| try_out(admin, object));
        for (object, fields) in &objects {
            let (kind, object_name) = object.split_once(' ').unwrap();
            for (pointer, wanted) in fields {
                let found = find(&rendered, kind, object_name).pointer(pointer);
                assert_eq!(found.unwrap_or(&Value::Null), wanted, "{name}: {object} {pointer}");
            }
        }

        let workload =
            find(&rendered, values["manager"]["kind"].as_str().unwrap_or("Deployment"), "trial");
        let mut given: Vec<String> =
            serde_json::from_value(container(workload)["args"].clone()).unwrap();
        for argument in &arguments {
            assert!(given.contains(argument), "{name}: {argument} is not in {given:?}");
        }
        let titles = rendered.iter().map(|it| format!("{} {}", it["kind"], it["metadata"]["name"]));
        for text in titles.chain(given.clone()) {
            assert!(!absent.iter().any(|it| text.contains(it)), "{name}: {text} is rendered");
        }

        // It gets as far as the kubeconfig only if it takes every flag.
        given.push("--kubeconfig=/dev/null/kubeconfig".into());
        let complaint = String::from_utf8(tenantgate(&given).stderr).unwrap();
        assert!(complaint.contains("/dev/null/kubeconfig"), "{name}: {complaint}");
    }
}

#[test]
fn the_openshift_values_leave_the_user_to_the_cluster() {
    let rendered = render(
        &std::fs::read_to_string(format!("{}/values-openshift.yaml", Release::CHART)).unwrap(),
    );
    for (kind, name) in [("Deployment", "trial"), ("Job", "trial-uninstall")] {
        let context = &find(&rendered, kind, name)["spec"]["template"]["spec"]["securityContext"];
        assert_eq!(
            *context,
            json!({"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}})
        );
    }
}

#[test]
fn the_pods_meet_the_restricted_standard() {
    let admin = shared::control_plane().admin();
    let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    let namespace = json!({"metadata": {"name": "chart-restricted", "labels": labels}});
    admin.request("POST", "/api/v1/namespaces").json(&namespace).send().ok();
    let post = |rest: &str, body: Value| {
        let path = format!("/api/v1/namespaces/chart-restricted/{rest}");
        admin.request("POST", &path).json(&body).send().ok()
    };
    let rendered = render("{}");
    for (kind, name) in [("Deployment", "trial"), ("Job", "trial-uninstall")] {
        let workload = find(&rendered, kind, name);
        assert_eq!(container(workload)["securityContext"]["readOnlyRootFilesystem"], true);
        let metadata = json!({"name": name});
        post("serviceaccounts", json!({"metadata": metadata}));
        post(
            "pods?dryRun=All",
            json!({"metadata": metadata, "spec": workload["spec"]["template"]["spec"]}),
        );
    }
}

#[test]
fn bad_values_are_refused_by_name() {
    for Refused { values, naming } in cases().refused {
        let outcome = template(&values.to_string());
        naming.iter().for_each(|name| outcome.fails_with(name));
    }
}

fn cases() -> Cases {
    serde_saphyr::from_str(include_str!("options.yaml")).unwrap()
}

/// A dry run that refuses unknown fields. The test cluster has no CRDs of other projects.
fn try_out(admin: &Actor, object: &Value) {
    const FOREIGN: [&str; 4] =
        ["cert-manager.io/", "gateway.networking.", "monitoring.coreos.", "grafana."];
    let (version, kind) =
        (object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap());
    if FOREIGN.iter().any(|group| version.starts_with(group)) {
        return;
    }
    let root = if version == "v1" { "api" } else { "apis" };
    let namespace = object["metadata"]["namespace"].as_str().map(|it| format!("/namespaces/{it}"));
    let plural = kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" };
    let path = format!("/{root}/{version}{}/{plural}", namespace.unwrap_or_default());
    admin
        .request("POST", &format!("{path}?dryRun=All&fieldValidation=Strict"))
        .json(object)
        .send()
        .ok();
}
