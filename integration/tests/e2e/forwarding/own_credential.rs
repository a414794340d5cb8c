//! The API server sees the caller, whatever credential our own kubeconfig holds.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tenantgate_integration::Gate;

use super::callers;
use crate::shared;
use crate::tenancy::{NAMESPACES, Tenant};
use crate::views::{RBAC, keys};

#[test]
fn with_a_certificate() {
    expect_callers_seen(shared::gate());
}

#[test]
fn with_an_inline_token() {
    expect_callers_seen(&gate_with(|_| json!({"token": admin_token()})));
}

#[test]
fn with_a_token_file_that_ends_in_a_line_break() {
    expect_callers_seen(&gate_with(|directory| {
        std::fs::write(directory.join("token"), format!("{}\n", admin_token())).unwrap();
        json!({"tokenFile": directory.join("token")})
    }));
}

#[test]
fn with_a_version_1_certificate() {
    expect_callers_seen(&gate_with(|directory| {
        let openssl = |arguments: &str| {
            let mut command = Command::new("openssl");
            let output =
                command.args(arguments.split(' ')).current_dir(directory).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        let authority = shared::control_plane().client_ca();
        std::fs::write(directory.join("ca.crt"), authority.certificate_pem()).unwrap();
        std::fs::write(directory.join("ca.key"), authority.key_pem()).unwrap();
        openssl("req -newkey rsa:2048 -nodes -keyout key -subj /CN=gate/O=system:masters -out csr");
        // From 3.2 on, only `req` can be made to write version 1.
        let sign = match openssl("version").split([' ', '.']).collect::<Vec<_>>()[1..3] {
            ["1", _] | ["3", "0" | "1"] => "x509 -req",
            _ => "req -x509v1 -config /dev/null",
        };
        openssl(&format!("{sign} -in csr -CA ca.crt -CAkey ca.key -set_serial 1 -out crt"));
        assert!(openssl("x509 -in crt -noout -text").contains("Version: 1 "));
        json!({"client-certificate": directory.join("crt"), "client-key": directory.join("key")})
    }));
}

fn expect_callers_seen(gate: &Gate) {
    for (_, credential) in callers() {
        let whoami = |actor: tenantgate_integration::Actor| {
            actor.kubectl("auth whoami -o json").json()["status"]["userInfo"].take()
        };
        assert_eq!(
            whoami(gate.actor(&credential)),
            whoami(shared::control_plane().actor(&credential))
        );
        gate.actor(&credential).get(&format!("{RBAC}/clusterroles")).expect_status(403);
    }
    let next_door = Tenant::new("own").namespace("a");
    let ours = Tenant::builder("own").token_owner().gate(gate).create();
    let home = ours.namespace("a");
    assert_eq!(keys(&ours.owner.get(NAMESPACES).json()), [&*home]);
    ours.owner.get(&format!("{NAMESPACES}/{home}/secrets")).ok();
    ours.owner.get(&format!("{NAMESPACES}/{next_door}/secrets")).expect_status(403);
}

/// A gate whose kubeconfig has the user that `user` makes, with its files in the given directory.
fn gate_with(user: impl FnOnce(&Path) -> Value) -> Gate {
    let control_plane = shared::control_plane();
    let blank = control_plane.actor(&Default::default());
    let mut kubeconfig: Value =
        std::fs::read_to_string(blank.kubeconfig()).unwrap().parse().unwrap();
    kubeconfig["users"][0]["user"] = user(blank.home());
    std::fs::write(blank.kubeconfig(), kubeconfig.to_string()).unwrap();
    shared::gate_builder().kubeconfig(blank.kubeconfig()).start(control_plane).unwrap()
}

fn admin_token() -> &'static str {
    shared::control_plane().admin_by_token().credential().token.as_deref().unwrap()
}
