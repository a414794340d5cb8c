//! The Events that admission records.

use serde_json::{Value, json};
use tenantgate_integration::{ControlPlane, wait_until};

use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
};

#[test]
fn refusals_and_audits_are_recorded_but_not_dry_runs_or_a_secrets_values() {
    let rule = |action: &str, key: &str| {
        let annotations = json!({key: {"values": [{"exp": "."}]}});
        let metadata = json!([{"kinds": ["ConfigMap", "Secret"], "annotations": annotations}]);
        json!({"enforce": {"action": action, "metadata": metadata}})
    };
    let mut rules = vec![rule("audit", "watched")];
    let banned = ["a", "b", "c", "d", "e", "f"];
    rules.extend(banned.map(|key| rule("deny", key)));
    let tenant = Tenant::builder("events").spec(json!({"rules": rules})).create();
    let namespace = tenant.namespace("web");
    let create = |collection: &str, name: &str, keys: &[&str], status| {
        let values = keys.iter().map(|key| (key.to_string(), json!("é-hidden".repeat(40))));
        let annotations = Value::Object(values.collect());
        let body = json!({"metadata": {"name": name, "annotations": annotations}});
        let path = format!("{NAMESPACES}/{namespace}/{collection}");
        tenant.owner.request("POST", &path).json(&body).send().expect_status(status);
    };
    create("configmaps?dryRun=All", "tried", &["watched", "a"], 403);
    create("configmaps", "audited", &["watched"], 201);
    create("configmaps", "both", &["watched", "a"], 403);
    create("configmaps", "long", &banned, 403);
    create("secrets", "secret", &["watched", "a"], 403);

    let events = wait_for(shared::control_plane(), &namespace, 6, |_| true);
    let expected = [
        "audited Normal NamespaceRuleAudit",
        "both Normal NamespaceRuleAudit",
        "both Warning ForbiddenMetadata",
        "long Warning ForbiddenMetadata",
        "secret Normal NamespaceRuleAudit",
        "secret Warning ForbiddenMetadata",
    ];
    assert_eq!(events.iter().map(summary).collect::<Vec<_>>(), expected);
    let quoting: Vec<_> = events.iter().map(|it| it.to_string().contains("hidden")).collect();
    assert_eq!(quoting, [true, true, true, true, false, false]);
}

#[test]
fn events_about_a_namespace_go_where_the_configuration_says() {
    let control_plane = ControlPlane::builder().start().unwrap();
    let gate = shared::gate_builder().start(&control_plane).unwrap();
    let builder = Tenant::builder("noticed").control_plane(&control_plane).gate(&gate);
    let tenant = builder.spec(json!({"forceTenantPrefix": true})).create();
    let name = tenant.namespace("web");
    tenant.owner.kubectl(["create", "namespace", &name]).fails_with("already exists");
    tenant.owner.kubectl("create namespace unprefixed").fails();
    let events =
        wait_for(&control_plane, "default", 2, |it| it["regarding"]["kind"] == "Namespace");
    let expected =
        [format!("{name} Normal TenantAssigned"), "unprefixed Warning InvalidTenantPrefix".into()];
    assert_eq!(events.iter().map(summary).collect::<Vec<_>>(), expected);

    let spec = json!({"events": {"namespace": "kube-public"}, "protectedNamespaceRegex": "x$"});
    let patch = json!({"spec": spec}).to_string();
    let arguments = ["patch", "capsuleconfiguration", "default", "--type=merge", "-p", &patch];
    control_plane.admin().kubectl(arguments).ok();
    wait_until("the gate has the configuration", || {
        let tried = tenant.owner.kubectl(format!("create namespace {name}x --dry-run=server"));
        if tried.succeeded() { Err("it is admitted") } else { Ok(()) }
    });
    tenant.namespace("next");
    let moved = wait_for(&control_plane, "kube-public", 1, |_| true);
    assert_eq!(summary(&moved[0]), format!("{}-next Normal TenantAssigned", tenant.name));
}

/// In the order of their summaries.
fn wait_for(
    control_plane: &ControlPlane,
    namespace: &str,
    count: usize,
    is_wanted: fn(&Value) -> bool,
) -> Vec<Value> {
    let path = format!("/apis/events.k8s.io/v1/namespaces/{namespace}/events");
    wait_until("the Events are recorded", || {
        let list = control_plane.admin().get(&path).ok().json();
        let mut events = list["items"].as_array().cloned().unwrap_or_default();
        events.retain(is_wanted);
        events.sort_by_key(summary);
        if events.len() >= count { Ok(events) } else { Err(list) }
    })
}

fn summary(event: &Value) -> String {
    let words = [&event["regarding"]["name"], &event["type"], &event["reason"]];
    words.map(|word| word.as_str().unwrap_or_default()).join(" ")
}
