//! The Helm chart. `shared::with_webhook` is its `strict` installation, so other topics test that too.

mod life;
mod options;
mod rights;

use std::{
    os::unix::process::CommandExt,
    process::{Command, Output},
};

use serde_json::Value;
use tenantgate_integration::{Outcome, Release};

use crate::shared;

#[test]
fn the_charts_definitions_are_those_of_the_program() {
    let (path, printed) = (format!("{}/crds/crds.yaml", Release::CHART), tenantgate(&["crds"]));
    assert!(printed.status.success(), "{printed:?}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &printed.stdout).unwrap();
    }
    assert!(
        std::fs::read(&path).unwrap() == printed.stdout,
        "chart/crds is stale: UPDATE_DOCS=1 cargo test --test e2e the_charts_definitions"
    );
}

#[test]
fn the_chart_passes_lint_and_names_this_version() {
    shared::control_plane().admin().helm(["lint", "--strict", Release::CHART]).ok();
    let objects = render("{}");
    let image = &container(find(&objects, "Deployment", "trial"))["image"];
    assert_eq!(image, concat!("tenantgate:", env!("CARGO_PKG_VERSION")));
}

fn tenantgate(arguments: &[impl AsRef<std::ffi::OsStr>]) -> Output {
    Command::new(shared::PROGRAM).arg0("tenantgate").env_clear().args(arguments).output().unwrap()
}

/// Under names that no installed release has.
fn template(values: &str) -> Outcome {
    let names = "fullnameOverride=trial,manager.options.capsuleConfiguration=trial";
    let words =
        ["template", "trial", Release::CHART, "-n", Release::NAMESPACE, "--set", names, "-f-"];
    shared::control_plane().admin().helm_with_stdin(words, values)
}

#[track_caller]
fn render(values: &str) -> Vec<Value> {
    let documents: Vec<Value> = serde_saphyr::from_multiple(&template(values).ok()).unwrap();
    documents.into_iter().filter(Value::is_object).collect()
}

#[track_caller]
fn find<'a>(objects: &'a [Value], kind: &str, name: &str) -> &'a Value {
    let found = objects.iter().find(|it| it["kind"] == kind && it["metadata"]["name"] == name);
    found.unwrap_or_else(|| panic!("no {kind} {name} is rendered"))
}

fn container(workload: &Value) -> &Value {
    &workload["spec"]["template"]["spec"]["containers"][0]
}
