//! The chart's alert rules and dashboard, judged by promtool and held to what a gate exports.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::process::Command;

use serde_json::Value;

use super::*;

const ALERTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../chart/files/alerts.yaml");
const DASHBOARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../chart/files/dashboard.json");
const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/monitoring/alerts.yaml");

#[test]
fn the_alerts_are_valid_and_fire_when_they_should() {
    promtool(&["check", "rules", "--lint=none", ALERTS]);
    promtool(&["test", "rules", CASES]);
}

#[test]
fn every_expression_of_the_dashboard_parses() {
    let dashboard: Value = serde_json::from_slice(&std::fs::read(DASHBOARD).unwrap()).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter();
    let targets = panels.filter_map(|panel| panel["targets"].as_array()).flatten();
    let rules = Vec::from_iter(targets.zip(0..).map(|(target, number)| {
        let expression = target["expr"].as_str().unwrap().replace("$__rate_interval", "5m");
        json!({"record": format!("target:{number}"), "expr": expression})
    }));
    assert!(rules.len() > 20);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    write!(file, "{}", json!({"groups": [{"name": "dashboard", "rules": rules}]})).unwrap();
    promtool(&["check", "rules", file.path().to_str().unwrap()]);
}

#[test]
fn a_gate_exports_every_metric_that_the_alerts_and_the_dashboard_name() {
    let text = [ALERTS, DASHBOARD].map(|path| std::fs::read_to_string(path).unwrap()).concat();
    let text: String = text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let is_metric =
        |word: &&str| ["tenantgate_", "capsule_", "process_"].iter().any(|it| word.starts_with(it));
    let named = BTreeSet::from_iter(words.filter(is_metric));
    assert!(named.len() > 30, "{named:?}");

    make_one_of_everything();
    wait_until("each is exported", || {
        let text = shared::gate().metrics()?;
        let exported = text.lines().filter_map(|line| line.split(['{', ' ']).next()).collect();
        let missing = Vec::from_iter(named.difference(&exported));
        anyhow::ensure!(missing.is_empty(), "missing: {missing:?}");
        Ok(())
    });
}

/// The series of an object exist only while it does.
fn make_one_of_everything() {
    let hard = json!({"hard": {"pods": "2"}});
    let spec = json!({"resourceQuotas": {"scope": "Tenant", "items": [hard]}});
    let tenant = Tenant::builder("charted").spec(spec).create();
    let (name, home) = (&*tenant.name, format!("namespaces/{}/", tenant.namespace("a")));
    let ours = json!([{"matchLabels": {"capsule.clastix.io/tenant": name}}]);
    let sources = json!([{"apiVersion": "v1", "kind": "Pod", "op": "count"}]);
    let global = json!({"limit": "2", "sources": sources, "namespaceSelectors": ours});
    let claim = |pods| json!({"pool": name, "claim": {"pods": pods}});
    for (scope, kind, name, spec) in [
        ("", "GlobalResourceQuota", name, json!({"quota": hard, "namespaceSelectors": ours})),
        ("", "GlobalCustomQuota", name, global),
        (&home, "CustomQuota", name, json!({"limit": "2", "sources": sources})),
        ("", "ResourcePool", name, json!({"quota": hard, "selectors": ours})),
        (&home, "ResourcePoolClaim", "first", claim("2")),
        (&home, "ResourcePoolClaim", "queued", claim("1")),
    ] {
        let api = "capsule.clastix.io/v1beta2";
        let object =
            json!({"apiVersion": api, "kind": kind, "metadata": {"name": name}, "spec": spec});
        let path = format!("/apis/{api}/{scope}{}s", kind.to_lowercase());
        shared::control_plane().admin().request("POST", &path).json(&object).send().ok();
    }
}

/// Skips where promtool is not installed, which `CI=true` makes an error.
#[track_caller]
fn promtool(arguments: &[&str]) {
    let may_skip = !std::env::var("CI").is_ok_and(|ci| ci == "true");
    match Command::new("promtool").args(arguments).output() {
        Err(error) if error.kind() == ErrorKind::NotFound && may_skip => {
            // `eprintln!` would be swallowed by the test harness.
            let _ = writeln!(std::io::stderr(), "skipping a check: promtool is not installed");
        }
        output => {
            let output = output.expect("promtool runs");
            let said = [output.stdout, output.stderr].concat();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
        }
    }
}
