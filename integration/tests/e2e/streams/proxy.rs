//! The `proxy` subresources: what the server behind one gets is what it would get without a gate.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Gate, Kubelet, wait_until};

use super::{TOKEN_OWNER, cluster};
use crate::{shared, socket};

const TAILS: [&str; 9] = [
    "/",
    "/plain/page?a=1&a=2",
    "//twice//",
    "/a/../b/./c",
    "/../../../../../kube-system/secrets",
    "/a%2Fb%2f..%2Fc",
    "/caf%C3%A9%20x?q=%2F..%2F+%26",
    "/?watch=1&fieldSelector=metadata.name=x",
    "/?a=1;b=%zz&&=",
];

#[test]
fn a_tail_and_its_query_are_passed_on_as_sent() {
    let cluster = cluster();
    let (pod, admin, home) = (cluster.pod("site"), cluster.plane.admin(), &cluster.home);
    admin.kubectl(format!("-n {home} expose pod {pod} --port 80")).ok();
    let [pod, service] =
        ["pods", "services"].map(|kind| format!("/api/v1/namespaces/{home}/{kind}/{pod}:80/proxy"));
    let node = format!("/api/v1/nodes/{}/proxy", Kubelet::NODE);
    wait_until("the Service has endpoints", || {
        mirrored(admin, "GET", &format!("{service}/")).0 == 200
    });

    let owners = [cluster.tenant.owner.credential(), &cluster.plane.token(TOKEN_OWNER)];
    let admins = [admin.credential(), cluster.plane.admin_by_token().credential()];
    let mut sent = BTreeSet::new();
    for (base, credentials) in [(&pod, owners), (&service, owners), (&node, admins)] {
        for credential in credentials {
            let (direct, gated) = (cluster.plane.actor(credential), cluster.gate.actor(credential));
            for method in ["GET", "POST", "DELETE"] {
                for path in TAILS.map(|tail| format!("{base}{tail}")) {
                    let expected = mirrored(&direct, method, &path);
                    assert_eq!(
                        (expected.0, &expected.1["method"]),
                        (200, &json!(method)),
                        "{path}"
                    );
                    assert_eq!(mirrored(&gated, method, &path), expected, "{method} {path}");
                    sent.insert(path);
                }
            }
        }
    }
    // The API server cleans a tail, so only its own log can show that the gate has not.
    let log = std::fs::read_to_string(cluster.plane.directory().join("audit.log")).unwrap();
    let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let received: BTreeSet<_> = events
        .filter(|event| event["impersonatedUser"].is_object())
        .map(|event| event["requestURI"].as_str().unwrap().to_owned())
        .collect();
    assert_eq!(received, sent);
    assert_eq!(mirrored(&cluster.tenant.owner, "GET", &format!("{node}/")).0, 403);
}

#[test]
fn a_pod_can_switch_to_any_protocol() {
    let cluster = cluster();
    let (pod, token) = (cluster.pod("chat"), cluster.plane.token(TOKEN_OWNER).token.unwrap());
    for protocol in ["websocket", "SPDY/3.1", "its-own"] {
        let mut stream = BufReader::new(socket::tls(cluster.gate.endpoint(), &[]).unwrap());
        let request = format!(
            "GET /api/v1/namespaces/{}/pods/{pod}/proxy/chat HTTP/1.1\r\nHost: localhost\r\n\
             Authorization: Bearer {token}\r\nX-Mirror: 1\r\nConnection: Upgrade\r\n\
             Upgrade: {protocol}\r\n\r\n",
            cluster.home
        );
        stream.get_mut().write_all(request.as_bytes()).unwrap();
        let lines = stream.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        assert!(head[0].starts_with("HTTP/1.1 101"), "{head:?}");
        let mut echo = [0; 4];
        stream.get_mut().write_all(b"ping").unwrap();
        stream.read_exact(&mut echo).unwrap();
        assert_eq!(&echo, b"ping");
        // The API server closes both directions when one ends, and the gate must pass that on.
        stream.get_mut().conn.send_close_notify();
        stream.get_mut().flush().unwrap();
        assert_eq!(stream.read(&mut echo).unwrap(), 0);
    }
}

#[test]
fn a_traceparent_goes_on_unchanged_or_with_tracing_names_our_span() {
    let (cluster, collector) = (cluster(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let endpoint = collector.local_addr().unwrap();
    let flags = format!("--enable-tracing --tracing-otlp-endpoint={endpoint}");
    let tracing = Gate::builder(shared::PROGRAM).flags(flags).start(&cluster.plane).unwrap();
    let (trace, node) =
        (format!("00-{:032}-", 7), format!("/api/v1/nodes/{}/proxy/", Kubelet::NODE));
    let sent = format!("{trace}{:016}-01", 9);
    let [plain, traced] = [&cluster.gate, &tracing].map(|gate| {
        let admin = gate.actor(cluster.plane.admin().credential());
        let request = admin.request("GET", &node).header("X-Mirror", "1");
        let seen = request.header("traceparent", &sent).send().ok().json();
        seen["headers"]["Traceparent"][0].as_str().unwrap().to_owned()
    });
    assert_eq!(plain, sent);
    assert!(traced.starts_with(&trace) && traced.ends_with("-01") && traced != sent, "{traced}");
}

/// The status, and the request as it arrived, but for the headers that differ with each one.
fn mirrored(actor: &Actor, method: &str, path: &str) -> (u16, Value) {
    let request = actor.request(method, path).header("X-Mirror", "1");
    let reply =
        if method == "POST" { request.body("text/plain", "not JSON") } else { request }.send();
    let mut seen =
        serde_json::from_slice(&reply.body).unwrap_or_else(|_| json!({"text": reply.text()}));
    if let Some(headers) = seen.get_mut("headers").and_then(Value::as_object_mut) {
        headers.retain(|name, _| !["Audit-Id", "X-Forwarded-For"].contains(&&**name));
    }
    (reply.status, seen)
}
