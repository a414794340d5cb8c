//! `tenantgate check`, run as its users run it.

#![allow(clippy::unwrap_used)]

mod doubts;
mod input;
mod verdicts;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

const APP: &str = include_str!("app.yaml");

/// The exit code and the output, with `input` as one more file.
fn check(arguments: &str, input: impl AsRef<[u8]>) -> (i32, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_tenantgate"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/check"))
        .args(["check", "-f", "-"])
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// The exit code and the JSON report, by the Tenants of `tenants.yaml`.
fn report(arguments: &str, input: impl AsRef<[u8]>) -> (i32, Value) {
    let (code, output) = check(&format!("-f tenants.yaml -o json {arguments}"), input);
    (code, serde_json::from_str(&output).unwrap())
}

fn object(api_version: &str, kind: &str, metadata: Value, spec: Value) -> String {
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}).to_string()
}
