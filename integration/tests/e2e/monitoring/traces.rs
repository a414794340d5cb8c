//! Spans reach a collector, say nothing secret, and never hold up a request.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use tenantgate_integration::{ControlPlane, GateBuilder};

use super::collector::Collector;
use super::*;

const TRACE: &str = "0123456789abcdef0123456789abcdef";
const UNSAMPLED: &str = "fedcba9876543210fedcba9876543210";
const PARENT: &str = "00000000000000aa";

fn tracing_to(gate: GateBuilder, endpoint: impl std::fmt::Display, more: &str) -> GateBuilder {
    gate.flags(&*format!("--enable-tracing --tracing-otlp-endpoint={endpoint} {more}"))
}

#[test]
fn a_request_and_its_reviews_are_traced_over_tls_with_nothing_secret() {
    let (mut control_plane, collector) = (ControlPlane::start().unwrap(), Collector::start());
    let roots = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&roots, &collector.ca_pem).unwrap();
    let options = "--tracing-otlp-insecure=false --tracing-otlp-tls-server-name=localhost \
                   --tracing-otlp-compression=gzip --tracing-otlp-header=X-Scope=a=b,c";
    let gate = tracing_to(Gate::builder(shared::PROGRAM).webhook(), collector.address, options)
        .env("SSL_CERT_FILE", roots.path().to_str().unwrap())
        .env("CAPSULE_TRACING_OTLP_BASIC_AUTH_USERNAME", "me")
        .env("CAPSULE_TRACING_OTLP_BASIC_AUTH_PASSWORD", "pass")
        .start(&control_plane)
        .unwrap();
    shared::wait_for_webhook(&control_plane);
    let tenant = Tenant::builder("traced").control_plane(&control_plane).gate(&gate).create();
    let namespace = json!({"metadata": {"name": "traced", "annotations": {"a": "hush-body"}}});
    (tenant.owner.request("POST", &format!("{NAMESPACES}?fieldManager=hush-query")))
        .header("traceparent", &format!("00-{TRACE}-{PARENT}-01"))
        .header("User-Agent", "hush-header")
        .json(&namespace)
        .send()
        .expect_status(201);
    let admin = control_plane.admin_by_token().credential().clone();
    gate.actor(&admin).get("/version").ok();

    let request = wait_until("its span", || collector.find(|it| it.parent == PARENT));
    assert_eq!((&*request.trace, &*request.name), (TRACE, "POST /api/v1/namespaces"));
    assert_eq!(request.attributes["http.response.status_code"], "201");
    // The API server hands our traceparent on to the webhook.
    for name in ["admission inline", "admission webhook"] {
        wait_until(name, || {
            collector.find(|it| it.name == name && it.trace == TRACE && it.parent == request.id)
        });
    }
    wait_until("a review that the webhook denied", || {
        collector.find(|it| {
            it.name == "admission webhook"
                && it.attributes["tenantgate.resource"] == "namespaces"
                && it.attributes["tenantgate.admission.verdict"] == "denied"
        })
    });
    let root = wait_until("a new trace", || collector.find(|it| it.name == "GET /{nonresource}"));
    assert_eq!((root.trace.len(), root.id.len(), &*root.parent), (32, 16, ""));
    let exported = r#"tenantgate_spans_total{result="exported"}"#;
    wait_until("they are counted", || value(&gate, exported) >= 4.0);
    {
        let received = collector.received.lock().unwrap();
        let text = String::from_utf8_lossy(&received.bytes);
        assert!(!text.contains("hush") && !text.contains(admin.token.as_deref().unwrap()));
        assert_eq!(received.server_name.as_deref(), Some("localhost"));
        let sent = ["authorization", "x-scope", "grpc-encoding"].map(|it| &received.headers[it]);
        assert_eq!(sent, ["Basic bWU6cGFzcw==", "a=b,c", "gzip"]);
    }

    // The metrics of an outage are checked here, where there is an API server of our own to stop.
    let in_step = r#"tenantgate_index_in_step{required="true",source="tenants"}"#;
    let age = || value(&gate, r#"tenantgate_index_age_seconds{source="tenants"}"#);
    assert_eq!([in_step, "tenantgate_ready"].map(|it| value(&gate, it)), [1.0, 1.0]);
    control_plane.stop_api_server();
    wait_for_metric(&gate, &format!("{in_step} 0"));
    wait_for_metric(&gate, "tenantgate_ready 0");
    let earlier = age();
    wait_until("the index ages", || age() > earlier);
}

#[test]
fn the_callers_sampling_wins_over_the_ratio_and_shutdown_sends_what_is_left() {
    // The last export has a time limit, which a starved machine can miss. The log then says so.
    let (_, collector) = std::iter::repeat_with(stop_with_a_sampled_watch_open)
        .take(3)
        .find(|(log, _)| !log.contains("exiting with spans"))
        .expect("the spans are sent in time");
    let spans = collector.received.lock().unwrap().spans.clone();
    assert!(matches!(&spans[..], [only] if only.trace == TRACE), "{spans:?}");
    assert_eq!(spans[0].attributes["tenantgate.verb"], "watch");
}

/// Returns the gate's log, and its collector.
fn stop_with_a_sampled_watch_open() -> (String, Collector) {
    let collector = Collector::start();
    let options = "--tracing-sample-ratio=0 --tracing-otlp-tls-insecure-skip-verify";
    let gate =
        tracing_to(shared::gate_builder(), format!("https://{}", collector.address), options);
    let mut gate = gate.start(shared::control_plane()).unwrap();
    let admin = gate.actor(shared::control_plane().admin_by_token().credential());
    for parent in [format!("00-{UNSAMPLED}-{PARENT}-00"), "nonsense".into()] {
        admin.request("GET", "/version").header("traceparent", &parent).send().ok();
    }
    let watch = admin.request("GET", &format!("{NAMESPACES}/default/configmaps?watch=1"));
    let _open = watch.header("traceparent", &format!("00-{TRACE}-{PARENT}-01")).lines();
    gate.terminate().unwrap();
    assert!(gate.wait_exit().unwrap().success());
    (gate.log(), collector)
}

#[test]
fn a_collector_with_an_unknown_certificate_gets_nothing() {
    let collector = Collector::start();
    let roots = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&roots, &shared::gate().endpoint().ca_pem).unwrap();
    let gate = tracing_to(shared::gate_builder(), collector.address, "--tracing-otlp-insecure=0");
    let gate = gate.env("SSL_CERT_FILE", roots.path().to_str().unwrap());
    let gate = gate.start(shared::control_plane()).unwrap();
    gate.actor(&Default::default()).get("/version").expect_status(401);
    wait_for_metric(&gate, r#"tenantgate_spans_total{result="failed"} 1"#);
    assert!(gate.log().contains("UnknownIssuer") && collector.find(|_| true).is_none());
}

#[test]
fn a_collector_that_never_answers_holds_up_neither_requests_nor_shutdown() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    silent.set_nonblocking(true).unwrap();
    let address = silent.local_addr().unwrap();
    let gate = tracing_to(shared::gate_builder(), address, "--tracing-otlp-timeout=1h");
    let mut gate = gate.start(shared::control_plane()).unwrap();
    let admin = gate.actor(shared::control_plane().admin_by_token().credential());
    admin.get("/version").ok();
    let _stuck = wait_until("an export has begun", || silent.accept());
    let began = Instant::now();
    (0..20).for_each(|_| drop(admin.get("/version").ok()));
    gate.terminate().unwrap();
    assert!(gate.wait_exit().unwrap().success() && began.elapsed() < Duration::from_secs(25));
    assert!(gate.log().contains("exiting with spans"), "{}", gate.log());
}
