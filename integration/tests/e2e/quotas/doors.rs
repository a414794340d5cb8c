//! What each door does with single writes under a quota, in namespaces of no Tenant.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use super::{API, deployment, items, leases, manifest, merge, message, post, wait_ready};
use crate::{
    namespaces::encodings::{PROTOBUF, field},
    shared,
    tenancy::{NAMESPACES, unique},
    webhook::VALIDATING,
};

#[test]
fn both_doors_charge_every_form_of_a_write_and_refuse_in_the_same_words() {
    let (control_plane, gate) = (shared::control_plane(), shared::gate());
    let inline = refusals(control_plane.admin(), &proxied(control_plane, gate));
    let admin = shared::with_webhook().0.admin();
    let by_webhook = refusals(admin, admin);
    for (inline, by_webhook) in inline.iter().zip(by_webhook) {
        assert_eq!(by_webhook.split_once("denied the request: ").unwrap().1, inline);
    }
    assert!(inline[0].contains("the limit is 2, 2 in use, 1 requested"), "{}", inline[0]);
    assert!(inline[2].contains("the limit is 3, 3 in use, 2 requested"), "{}", inline[2]);
}

#[test]
fn a_write_that_fails_after_the_proxy_has_admitted_it_frees_its_share() {
    let admin = shared::control_plane().admin();
    let (writer, home) =
        (proxied(shared::control_plane(), shared::gate()), namespace(admin, json!({})));
    impose(admin, &home, "leases", json!({"limit": 1, "sources": [lease_count()]}));
    // It lets the dry run pass, by which the proxy judges.
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["leases"], "operations": ["CREATE"]});
    let selector = json!({"matchLabels": {"kubernetes.io/metadata.name": home}});
    let policy = json!({
        "matchConstraints": {"resourceRules": [rule], "namespaceSelector": selector},
        "validations": [{"expression": "request.dryRun || object.metadata.name != 'doomed'"}],
    });
    let binding = json!({"policyName": home, "validationActions": ["Deny"]});
    for (plural, spec) in [("policies", policy), ("policybindings", binding)] {
        let path = format!("/apis/admissionregistration.k8s.io/v1/validatingadmission{plural}");
        post(admin, &path, &json!({"metadata": {"name": home}, "spec": spec})).ok();
    }
    wait_until("the policy refuses the real write", || {
        admin.request("DELETE", &leases(&home)).send().ok();
        post(&writer, &leases(&home), &named("doomed")).status == 422
    });
    post(&writer, &leases(&home), &named("kept")).expect_status(201);
}

#[test]
fn the_registration_follows_a_quota_outside_tenants_and_covers_a_new_namespace() {
    let admin = shared::with_webhook().0.admin();
    let team = unique("quota-team");
    let is_registered = || json!(items(admin, VALIDATING)).to_string().contains(&team);
    let selectors = json!([{"matchLabels": {"quotas.example/team": team}}]);
    let spec = json!({"namespaceSelectors": selectors, "limit": 1, "sources": [lease_count()]});
    let quotas = format!("{API}/globalcustomquotas");
    post(admin, &quotas, &manifest("GlobalCustomQuota", &team, spec)).ok();
    wait_ready(admin, &format!("{quotas}/{team}"));
    assert!(is_registered());

    let create = || {
        let home = namespace(admin, json!({"quotas.example/team": team}));
        post(admin, &leases(&home), &named("first"))
    };
    create().expect_status(201);
    assert!(message(&create().expect_status(403)).contains("the limit is 1, 1 in use"));

    admin.request("DELETE", &format!("{quotas}/{team}")).send().ok();
    wait_until("the registration lets go", || !is_registered());
    create().expect_status(201);
}

/// Fills two quotas as an administrator, and returns what the writes past them are told.
fn refusals(admin: &Actor, writer: &Actor) -> [String; 4] {
    let home = namespace(admin, json!({}));
    let replicas = json!({"apiVersion": "apps/v1", "kind": "Deployment", "op": "add", "path": ".spec.replicas"});
    impose(admin, &home, "leases", json!({"limit": 2, "sources": [lease_count()]}));
    impose(admin, &home, "replicas", json!({"limit": 3, "sources": [replicas]}));

    // Until then, a refusal adds that some of the use is only reserved.
    let wait_counted = |name: &str, used: &str| {
        let quota = format!("{API}/namespaces/{home}/customquotas/{name}");
        wait_until("it is counted", || admin.get(&quota).json()["status"]["usage"]["used"] == used);
    };

    let (leases, generated) = (leases(&home), json!({"metadata": {"generateName": "some-"}}));
    let trial = || post(writer, &format!("{leases}?dryRun=All"), &generated);
    for _ in 0..3 {
        trial().expect_status(201);
    }
    let as_protobuf = |name: &str| {
        let kind = [field(1, b"coordination.k8s.io/v1"), field(2, b"Lease")].concat();
        let lease = field(1, &field(1, name.as_bytes()));
        let body = [b"k8s\0".to_vec(), field(1, &kind), field(2, &lease)].concat();
        writer.request("POST", &leases).body(PROTOBUF, body).send()
    };
    as_protobuf("one").expect_status(201);
    post(writer, &leases, &named("one")).expect_status(409);
    post(writer, &leases, &generated).expect_status(201);
    wait_counted("leases", "2");
    let full = [as_protobuf("three"), trial()];
    writer.kubectl(["delete", "lease", "one", "-n", &home]).ok();
    wait_until("the deleted Lease's share is free", || as_protobuf("three").result());

    let deployments = format!("/apis/apps/v1/namespaces/{home}/deployments");
    post(writer, &deployments, &deployment(1)).expect_status(201);
    let scale =
        |to: &str| writer.kubectl(["scale", "deployment/web", "-n", &home, "--replicas", to]);
    scale("3").ok();
    wait_counted("replicas", "3");
    let grow = |part| {
        merge(writer, &format!("{deployments}/web{part}"), &json!({"spec": {"replicas": 5}}))
    };
    let grown = [grow(""), grow("/scale")];
    scale("0").ok();

    let ([a, b], [c, d]) = (full, grown);
    [a, b, c, d].map(|reply| message(&reply.expect_status(403)))
}

fn proxied(control_plane: &ControlPlane, gate: &Gate) -> Actor {
    gate.actor(control_plane.admin().credential())
}

fn namespace(admin: &Actor, labels: Value) -> String {
    let name = unique("tenantless");
    post(admin, NAMESPACES, &json!({"metadata": {"name": name, "labels": labels}})).ok();
    name
}

fn impose(admin: &Actor, namespace: &str, name: &str, spec: Value) {
    let quotas = format!("{API}/namespaces/{namespace}/customquotas");
    post(admin, &quotas, &manifest("CustomQuota", name, spec)).ok();
    wait_ready(admin, &format!("{quotas}/{name}"));
}

fn lease_count() -> Value {
    json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "op": "count"})
}

fn named(name: &str) -> Value {
    json!({"metadata": {"name": name}})
}
