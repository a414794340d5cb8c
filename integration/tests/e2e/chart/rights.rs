//! What the accounts of the `strict` installation may do, and where their requests queue.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Release, wait_until};

use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
};

#[test]
fn the_forwarding_account_can_do_nothing_but_impersonate() {
    let rules = |name| {
        let path = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews";
        let question = json!({"spec": {"namespace": Release::NAMESPACE}});
        let answer = account(name).request("POST", path).json(&question).send().ok().json();
        answer["status"]["resourceRules"].as_array().unwrap().clone()
    };
    let (mut own, everybodys) = (rules("tenantgate-forwarding"), rules("default"));
    own.retain(|rule| !everybodys.contains(rule));
    assert!(
        !own.is_empty() && own.iter().all(|it| it["verbs"] == json!(["impersonate"])),
        "{own:?}"
    );
    account("tenantgate-forwarding").get(NAMESPACES).expect_status(403);
}

#[test]
fn the_strict_account_forwards_and_serves_views_without_being_an_administrator() {
    let own = account("tenantgate");
    own.request("GET", "/version").header("Impersonate-User", "anyone").send().expect_status(403);
    let class = json!({"metadata": {"name": "chart"}, "value": 1});
    let classes = "/apis/scheduling.k8s.io/v1/priorityclasses?dryRun=All";
    own.request("POST", classes).json(&class).send().expect_status(403);

    let (control_plane, gate) = shared::with_webhook();
    let tenant = Tenant::builder("charted").control_plane(control_plane).gate(gate).create();
    let home = tenant.namespace("home");
    assert_eq!(tenant.owner.get(NAMESPACES).ok().json()["items"][0]["metadata"]["name"], home);
    for path in ["/api/v1/nodes", "/apis/storage.k8s.io/v1/storageclasses", "/api/v1/secrets"] {
        tenant.owner.get(path).ok();
    }
    let watch = tenant.owner.request("GET", "/api/v1/configmaps?watch=1&timeoutSeconds=1");
    wait_until("the namespace has its ConfigMap", || {
        tenant.owner.get(&format!("{NAMESPACES}/{home}/configmaps/kube-root-ca.crt")).result()
    });
    assert!(watch.send().ok().text().contains("kube-root-ca.crt"));

    let item = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "copy"}});
    let replication = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "GlobalTenantResource",
        "metadata": {"name": tenant.name},
        "spec": {
            "tenantSelector": {"matchLabels": {"kubernetes.io/metadata.name": tenant.name}},
            "resyncPeriod": "60s", "resources": [{"rawItems": [item]}],
        },
    });
    let replications = "/apis/capsule.clastix.io/v1beta2/globaltenantresources";
    control_plane.admin().request("POST", replications).json(&replication).send().ok();
    wait_until("the copy is made", || {
        tenant.owner.get(&format!("{NAMESPACES}/{home}/configmaps/copy")).result()
    });
    Release::assert_never_refused(gate);
}

#[test]
fn reviews_and_ledgers_queue_apart_from_lists_and_from_tenants() {
    let (admin, own) = (shared::with_webhook().0.admin(), account("tenantgate"));
    let ledgers = "/apis/capsule.clastix.io/v1beta2/namespaces/capsule-system/quantityledgers";
    for (method, path, level) in [
        ("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", "tenantgate-reviews"),
        ("POST", "/apis/authentication.k8s.io/v1/tokenreviews", "tenantgate-reviews"),
        ("PUT", &format!("{ledgers}/none/status"), "tenantgate-reviews"),
        ("GET", "/api/v1/namespaces/default", "tenantgate-reviews"),
        ("GET", "/api/v1/secrets?limit=1", "tenantgate-controller"),
    ] {
        let levels = "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations";
        let uid: Value =
            admin.get(&format!("{levels}/{level}")).ok().json()["metadata"]["uid"].take();
        let request = own.request(method, path);
        let reply = if method == "GET" { request } else { request.json(&json!({})) }.send();
        assert_eq!(reply.header("x-kubernetes-pf-prioritylevel-uid"), uid.as_str(), "{path}");
    }
}

fn account(name: &str) -> Actor {
    let control_plane = shared::with_webhook().0;
    control_plane.actor(&control_plane.service_account_token(Release::NAMESPACE, name))
}
