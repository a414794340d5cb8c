//! The certificate that replicas issue for themselves and share in a Secret.

use std::net::TcpListener;
use std::thread;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tenantgate_certs::serving::renew;
use tenantgate_integration::{Endpoint, Gate, wait_until};

use crate::{shared, socket};

#[test]
fn replicas_share_one_certificate_with_all_their_names_and_replace_a_deleted_one() {
    let namespace = "shared-certificate";
    let gates = thread::scope(|scope| {
        let starting = ["--additional-sans=one.example", "--additional-sans=two.example"]
            .map(|flags| scope.spawn(move || start(namespace, flags)));
        starting.map(|gate| gate.join().unwrap())
    });
    let agree = || {
        let ca_pem = entry(namespace, "capsule-proxy", "ca");
        let [first, second] = gates.each_ref().map(|gate| {
            let mut endpoint = gate.endpoint().clone();
            endpoint.ca_pem.clone_from(&ca_pem);
            leaf(&endpoint)
        });
        let names = |leaf: &Vec<u8>| String::from_utf8_lossy(leaf).matches(".example").count();
        first.filter(|first| Some(first) == second.as_ref() && names(first) == 2).map(|_| ca_pem)
    };
    let before = wait_until("both serve one certificate", agree);
    let published = secret(namespace, "capsule-proxy");
    assert!(published["data"].as_object().unwrap().keys().eq(["ca", "ca.crt"]));

    let admin = shared::control_plane().admin();
    admin.kubectl(format!("delete secret tenantgate-serving -n {namespace}")).ok();
    wait_until("both serve under a new CA", || agree().filter(|now| *now != before));
}

#[test]
fn a_running_replica_renews_an_ageing_certificate_under_the_same_ca() {
    let namespace = "ageing-certificate";
    let gate = start(namespace, "");
    let services = ["tenantgate", "capsule-proxy"].into_iter().flat_map(|service| {
        let longer =
            ["", ".svc", ".svc.cluster.local"].map(|it| format!("{service}.{namespace}{it}"));
        longer.into_iter().chain([service.into()])
    });
    let names: Vec<_> = services.chain(["localhost", "127.0.0.1", "::1"].map(Into::into)).collect();
    for (days, is_renewed) in [(100, false), (300, true)] {
        let then = SystemTime::now() - Duration::from_secs(days * 86_400);
        let old = renew(None, &names, then).unwrap().unwrap();
        let patch = json!({"stringData": {
            "ca.crt": old.ca_cert, "ca.key": old.ca_key, "tls.crt": old.cert, "tls.key": old.key,
        }});
        let request = shared::control_plane()
            .admin()
            .request("PATCH", &path(namespace, "tenantgate-serving"));
        request.body("application/merge-patch+json", patch.to_string()).send().ok();

        let mut endpoint = gate.endpoint().clone();
        endpoint.ca_pem = old.ca_cert;
        let served = wait_until("it serves under the stored CA", || leaf(&endpoint));
        assert_eq!(served != pem::parse(&old.cert).unwrap().contents(), is_renewed, "{days} days");
    }
}

#[test]
fn a_passing_failure_to_store_the_certificate_is_waited_out() {
    let (namespace, admin) = ("unstored-certificate", shared::control_plane().admin());
    // A webhook that hangs up makes the API server answer 500.
    let hook = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", hook.local_addr().unwrap());
    hook.set_nonblocking(true).unwrap();
    admin.kubectl(format!("create namespace {namespace}")).ok();
    admin.apply(json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": namespace},
        "webhooks": [{
            "name": "broken.test.example", "clientConfig": {"url": url}, "sideEffects": "None",
            "admissionReviewVersions": ["v1"], "timeoutSeconds": 1,
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}],
        }],
    })).ok();
    let probe = json!({"metadata": {"name": "probe"}});
    let dry_run = format!("/api/v1/namespaces/{namespace}/secrets?dryRun=All");
    wait_until("the webhook acts", || {
        admin.request("POST", &dry_run).json(&probe).send().status == 500
    });
    while hook.accept().is_ok() {}

    let starting = thread::spawn(|| start(namespace, ""));
    wait_until("the gate's write reaches the webhook", || hook.accept().map(drop));
    admin.kubectl(format!("delete validatingwebhookconfiguration {namespace}")).ok();
    let gate = starting.join().unwrap();
    assert!(gate.log().contains("waiting for the API server: Internal error"), "{}", gate.log());
    assert!(leaf(gate.endpoint()).is_some());
}

fn start(namespace: &str, flags: &str) -> Gate {
    shared::gate_builder().namespace(namespace).flags(flags).start(shared::control_plane()).unwrap()
}

/// `None` if the endpoint's authority has not signed it.
fn leaf(endpoint: &Endpoint) -> Option<Vec<u8>> {
    Some(socket::tls(endpoint, &[]).ok()?.conn.peer_certificates()?.first()?.to_vec())
}

fn path(namespace: &str, name: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/secrets/{name}")
}

fn secret(namespace: &str, name: &str) -> Value {
    shared::control_plane().admin().get(&path(namespace, name)).ok().json()
}

fn entry(namespace: &str, name: &str, key: &str) -> String {
    let encoded = &secret(namespace, name)["data"][key];
    String::from_utf8(BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap()).unwrap()
}
