//! The audit log: what a line says, and when it is written.

mod disk;
mod secrecy;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tenantgate_integration::{Credential, Gate, wait_until};

use crate::tenancy::{Tenant, unique};
use crate::{shared, socket};

#[test]
fn a_line_says_who_did_what_in_which_tenant_and_how_it_ended() {
    let (path, cluster) = (new_path(), shared::control_plane());
    let gate = start(&path, "");
    let tenant = Tenant::builder("audited").gate(&gate).create();
    let (namespace, owner) = (tenant.namespace("web"), &tenant.owner_name);
    let object = |name| format!("/api/v1/namespaces/{namespace}/configmaps/{name}");
    let (stranger, token) = shared::token_user();
    let (admin, outsider) = (gate.actor(cluster.admin().credential()), gate.actor(&token));

    tenant.owner.request("DELETE", &object("own")).send().expect_status(404);
    outsider.get(&object("foreign")).expect_status(404);
    gate.actor(&Credential::token("wrong")).get(&object("unknown")).expect_status(401);
    admin.request("GET", &object("borrowed")).header("Impersonate-User", owner).send();
    let usurping = outsider.request("GET", &object("usurped")).header("Impersonate-User", owner);
    usurping.header("Impersonate-Group", "padding").send();
    let hop = admin.request("GET", &object("hop")).header("Connection", "Impersonate-User");
    hop.header("Impersonate-User", owner).send();
    admin.get("/api/v1//odd").expect_status(400);

    let about = |name| line(&path, "name", name);
    expect(
        &about("own"),
        json!({
            "source": "127.0.0.1", "method": "DELETE", "verb": "delete", "apiGroup": "",
            "resource": "configmaps", "namespace": namespace, "tenant": tenant.name,
            "ownerOf": [tenant.name], "user/name": owner, "impersonatedUser": null,
            "authentication": "certificate", "decision": "allowed", "status": 404, "reason": null,
        }),
    );
    expect(
        &about("foreign"),
        json!({
            "user/name": stranger, "authentication": "token", "tenant": tenant.name, "ownerOf": [],
            "decision": "denied", "status": 404, "reason": "NotFound",
        }),
    );
    expect(
        &about("unknown"),
        json!({
            "user": null, "verb": "get", "tenant": tenant.name, "decision": "unauthenticated", "status": 401,
        }),
    );
    expect(
        &about("borrowed"),
        json!({
            "user/groups/0": "system:masters", "impersonatedUser/name": owner, "ownerOf": [tenant.name],
        }),
    );
    expect(
        &about("usurped"),
        json!({
            "user/name": stranger, "impersonatedUser/name": owner, "impersonatedUser/groups": [],
            "decision": "denied", "status": 403,
        }),
    );
    expect(&about("hop"), json!({"impersonatedUser": null}));
    expect(&line(&path, "path", "/api/v1//odd"), json!({"decision": "denied", "status": 400}));
    assert!(about("own")["durationSeconds"].as_f64().unwrap() > 0.0);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_watch_or_a_tunnel_gets_its_line_when_it_ends_even_by_shutdown() {
    let path = new_path();
    let mut gate = start(&path, "--max-watches-per-user=4");
    let admin = gate.actor(shared::control_plane().admin_by_token().credential());
    let watch = |name| format!("/api/v1/watch/namespaces/kube-public/configmaps/{name}");
    let streamed = |name| admin.request("GET", &watch(name)).lines();
    let ending = (streamed("ended-watch"), socket::tunnel(&gate, &watch("ended-tunnel")));
    let _lasting = (streamed("cut-watch"), socket::tunnel(&gate, &watch("cut-tunnel")));
    admin.get(&watch("excess")).expect_status(429);
    expect(&line(&path, "name", "excess"), json!({"decision": "throttled"}));
    assert_eq!(lines(&path).len(), 1);

    drop(ending);
    expect(&line(&path, "name", "ended-watch"), json!({"verb": "watch", "status": 200}));
    expect(&line(&path, "name", "ended-tunnel"), json!({"verb": "watch", "status": 101}));
    gate.terminate().unwrap();
    assert!(gate.wait_exit().unwrap().success());
    expect(&line(&path, "name", "cut-watch"), json!({"status": 200}));
    expect(&line(&path, "name", "cut-tunnel"), json!({"status": 101}));
}

#[test]
fn a_request_whose_client_leaves_before_the_answer_gets_a_line() {
    let path = new_path();
    let gate = start(&path, "");
    let mut stream = socket::tls(gate.endpoint(), &[]).unwrap();
    let token = socket::admin_token();
    let head = format!(
        "PUT /api/v1/namespaces/default/configmaps/left HTTP/1.1\r\nHost: localhost\r\n\
         Authorization: Bearer {token}\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n"
    );
    std::io::Write::write_all(&mut stream, head.as_bytes()).unwrap();
    std::io::Read::read_exact(&mut stream, &mut [0; "HTTP/1.1 100".len()]).unwrap();
    drop(stream);
    let line = line(&path, "name", "left");
    // Which is noticed first, the lost client or its broken body, is a race.
    assert!(line["decision"] == "abandoned" || line["decision"] == "failed", "{line}");
}

fn new_path() -> PathBuf {
    shared::control_plane().directory().join(unique("audit"))
}

fn start(path: &Path, flags: &str) -> Gate {
    let gate = shared::gate_builder().flags(format!("--audit-log-path={}", path.display()));
    gate.flags(flags).start(shared::control_plane()).unwrap()
}

/// The lines that are whole.
fn lines(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    whole.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Waits for the one line that has this field.
#[track_caller]
fn line(path: &Path, field: &str, value: &str) -> Value {
    let mut found = wait_until(&format!("{value} is audited"), || {
        let found: Vec<_> = lines(path).into_iter().filter(|line| line[field] == value).collect();
        Some(found).filter(|found| !found.is_empty())
    });
    assert_eq!(found.len(), 1, "{found:?}");
    found.remove(0)
}

#[track_caller]
fn expect(line: &Value, fields: Value) {
    for (pointer, value) in fields.as_object().unwrap() {
        assert_eq!(line.pointer(&format!("/{pointer}")), Some(value), "{pointer} of {line}");
    }
}
