//! No token and no Secret reaches the log or the audit log, however verbose.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use tenantgate_integration::{Credential, wait_until};

use super::{new_path, start};
use crate::{shared, socket};

const HIDDEN: &str = "never-to-be-logged";

#[test]
fn the_most_verbose_output_holds_no_token_and_no_secret() {
    let gate = start(Path::new("-"), "--zap-log-level=10");
    let admin = gate.actor(shared::control_plane().admin_by_token().credential());
    let secrets = "/api/v1/namespaces/default/secrets";
    admin.kubectl(format!("create secret generic unlogged --from-literal=key={HIDDEN}")).ok();
    admin.get(&format!("{secrets}/unlogged")).ok();
    admin.request("POST", secrets).json(&json!({"data": HIDDEN})).send().expect_status(400);
    admin.get(&format!("/version?access_token={HIDDEN}")).ok();
    admin.get(&format!("/version?access_token={HIDDEN};")).expect_status(400);
    admin.get(&format!("/api/v1/namespaces/default/services/none/proxy/{HIDDEN}"));
    gate.actor(&Credential::token(HIDDEN)).get("/api").expect_status(401);
    let encoded = BASE64_URL_SAFE_NO_PAD.encode(HIDDEN);
    let browser = gate.actor(&Credential::anonymous());
    let protocol = format!("base64url.bearer.authorization.k8s.io.{encoded}");
    browser.request("GET", "/api").header("Sec-WebSocket-Protocol", &protocol).send();
    admin.get("/last");

    let output =
        wait_until("all is audited", || Some(gate.log()).filter(|it| it.contains("/last")));
    assert!(output.contains(r#""level":"debug""#) && output.contains(r#""name":"unlogged""#));
    let own_key = BASE64_STANDARD.encode("-----BEGIN PRIVATE KEY--");
    for secret in [HIDDEN, &encoded, socket::admin_token(), "PRIVATE KEY", &own_key] {
        assert!(!output.contains(secret), "{secret} is in:\n{output}");
    }
    for line in output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        assert!(line["logger"].as_str().is_none_or(|it| it.starts_with("tenantgate")), "{line}");
    }
}

#[test]
fn an_unusable_kubeconfig_is_reported_without_its_credential() {
    let cluster = shared::control_plane();
    let good = std::fs::read_to_string(cluster.admin_by_token().kubeconfig()).unwrap();
    let plugin = |script: String| {
        let mut config: Value = serde_json::from_str(&good).unwrap();
        config["users"][0]["user"] = json!({"exec": {
            "apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["-c", script],
        }});
        config.to_string()
    };
    for (content, cause) in [
        (format!("users:\n- name: a\n  user:\n    token: {HIDDEN}\n   stray: [\n"), "see line"),
        (plugin(format!("echo {HIDDEN}; exit 3")), "sh failed"),
        (plugin(format!("echo 'status: [{HIDDEN}'")), "no ExecCredential"),
    ] {
        let path = new_path();
        std::fs::write(&path, content).unwrap();
        let error =
            shared::gate_builder().kubeconfig(path).start(cluster).err().unwrap().to_string();
        assert!(error.contains(cause) && !error.contains(HIDDEN), "{error}");
    }
}
