//! What a gate installs when it starts, and what `tenantgate crds` prints.

use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use super::admin;
use crate::shared;

#[test]
fn the_default_configuration_names_the_group_of_tenant_users() {
    shared::gate();
    let configuration = admin().kubectl("get capsuleconfiguration default -o json").json();
    let users = json!([{"kind": "Group", "name": "projectcapsule.dev"}]);
    assert_eq!(configuration["spec"]["users"], users);
}

#[test]
fn the_printed_definitions_apply_and_are_those_that_were_installed() {
    shared::gate();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandbox"));
    let printed = command.arg0("tenantgate").arg("crds").output().unwrap();
    assert!(printed.status.success(), "{printed:?}");
    let run = |verb: &str| {
        let columns = "jsonpath={range .items[*]}{.metadata.name} {.spec}{'\\n'}{end}";
        let mut words: Vec<_> = verb.split(' ').collect();
        words.extend(["-f", "-", "-o", columns]);
        admin().kubectl_with_stdin(words.as_slice(), &printed.stdout).lines()
    };
    let applied = run("apply --server-side --dry-run=server");
    assert!(applied.iter().any(|line| line.starts_with("tenants.capsule.clastix.io {")));
    assert_eq!(applied, run("get"));
}
