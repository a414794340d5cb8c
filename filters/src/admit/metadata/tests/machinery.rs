//! Audiences, conditions, templates and broken rules, as seen through metadata rules.

use super::*;
use crate::fixtures::user;

fn requiring_tier() -> Value {
    rule("allow", "ConfigMap", json!({"tier": {"required": true}}))
}

#[test]
fn an_audience_holds_exactly_its_writers() {
    let writers = [
        user("owner", &["projectcapsule.dev"]),
        user("guest", &["projectcapsule.dev", "auditors"]),
        user("admin", &[]),
        user("tenantgate", &[]),
        user("system:serviceaccount:ci:robot", &[]),
    ];
    let one = |kind, name| json!({"kind": kind, "name": name});
    let table = [
        (json!([]), "yyyyy"),
        (json!([one("User", "guest")]), "-y---"),
        (json!([one("User", "auditors")]), "-----"),
        (json!([one("Group", "auditors"), one("User", "admin")]), "-yy--"),
        (json!([one("ServiceAccount", "system:serviceaccount:ci:robot")]), "----y"),
        (json!([one("Custom", "CapsuleUser")]), "yy---"),
        (json!([one("Custom", "Administrator")]), "--y--"),
        // An administrator is an owner of every Tenant.
        (json!([one("Custom", "TenantOwner")]), "y-y--"),
        (json!([one("Custom", "Controller")]), "---y-"),
    ];
    for (audience, expected) in table {
        let mut rule = requiring_tier();
        rule["audience"] = audience;
        let cluster = Cluster::oak(json!({"rules": [rule]}))
            .configuration(json!({"administrators": [one("User", "admin")]}));
        let held = writers.clone().map(|user| {
            let trial = Trial { user, ..cluster.write(config_map(json!({}))) };
            if trial.violations().is_empty() { '-' } else { 'y' }
        });
        assert_eq!(String::from_iter(held), expected, "{rule}");
    }
}

#[test]
fn a_false_condition_skips_a_rule_and_a_failing_one_refuses() {
    let failing = json!({"name": "has-mode", "expression": "object.data.mode == 'a'"});
    let table: [(_, &[_]); 4] = [
        (json!([{"expression": "request.operation == 'CREATE'"}]), &["is required"]),
        (json!([{"expression": "object.metadata.name != 'it'"}]), &[]),
        (json!([failing]), &["has-mode"]),
        (json!([failing, {"expression": "false"}]), &[]),
    ];
    for (conditions, expected) in table {
        let mut rule = requiring_tier();
        rule["enforce"]["conditions"] = conditions;
        let cluster = Cluster::oak(json!({"rules": [rule]}));
        assert_violations(cluster.write(config_map(json!({}))), expected);
        assert_violations(cluster.write(object("v1", "Secret", json!({}))), &[]);
    }
}

#[test]
fn a_rule_that_cannot_be_applied_stops_its_own_writes_but_no_finalizer() {
    let with = |policy| rule("allow", "ConfigMap", json!({"tier": policy}));
    let mut failing = with(json!({"default": "a"}));
    failing["enforce"]["conditions"] = json!([{"expression": "object.missing"}]);
    let unrendered = with(json!({"default": "{{ .namespace.metadata.labels.missing }}"}));
    for rule in [with(json!({"values": [{"exp": "("}]})), unrendered, failing] {
        let cluster = Cluster::oak(json!({"rules": [rule]}))
            .tenant("elm", json!({}))
            .namespace("elm-web", Some("elm"));
        let plain = config_map(json!({}));
        let with_metadata = |field: &str, value: Value| {
            let mut object = plain.clone();
            object["metadata"][field] = value;
            object
        };
        assert_violations(cluster.write(plain.clone()), &["cannot be judged"]);
        assert_violations(cluster.write(object("v1", "Secret", json!({}))), &[]);
        assert_violations(cluster.write(with_metadata("namespace", json!("elm-web"))), &[]);

        let released = with_metadata("deletionTimestamp", json!("2026-01-01T00:00:00Z"));
        let (mut held, mut edited) = (released.clone(), released.clone());
        held["metadata"]["finalizers"] = json!(["example.test/hold"]);
        edited["data"] = json!({"a": "b"});
        assert_violations(update(&cluster, held.clone(), released), &[]);
        assert_violations(update(&cluster, held, edited), &["cannot be judged"]);
    }
}

#[test]
fn a_broken_option_stops_new_namespaces_but_lets_old_ones_go() {
    let cluster =
        Cluster::oak(json!({"namespaceOptions": {"forbiddenLabels": {"deniedRegex": "("}}}));
    let mut held = namespace(json!({}));
    assert_violations(cluster.write(held.clone()), &["forbiddenLabels.deniedRegex"]);
    held["spec"] = json!({"finalizers": ["kubernetes"]});
    let finalize = update(&cluster, held, namespace(json!({})));
    assert_violations(Trial { subresource: Some("finalize"), ..finalize }, &[]);
}

#[test]
fn a_rule_applies_in_the_namespaces_that_it_selects() {
    let mut rule = requiring_tier();
    rule["namespaceSelector"] = json!({"matchLabels": {"stage": "live"}});
    let table: [(_, &[_]); 2] = [("live", &["is required"]), ("draft", &[])];
    for (stage, expected) in table {
        let cluster =
            Cluster::oak(json!({"rules": [rule]})).labelled("oak-web", json!({"stage": stage}));
        assert_violations(cluster.write(config_map(json!({}))), expected);
    }
}

#[test]
fn a_rule_covers_a_custom_kind_that_is_called_namespace() {
    let mut rule = rule("allow", "Namespace", json!({"tier": {"required": true}}));
    rule["enforce"]["metadata"][0]["apiGroups"] = json!(["queues.test"]);
    let cluster = Cluster::oak(json!({"rules": [rule]}));
    let (group, operation) = ("queues.test", crate::admit::Operation::Create);
    let target = crate::admit::Target {
        group,
        kind: "Namespace",
        plural: "namespaces",
        subresource: "",
        operation,
    };
    let namespace = cluster.0.namespace("oak-web").map(|it| &**it);
    let found = crate::admit::inspections(&target, namespace, &cluster.0);
    assert!(found.iter().any(|it| it.family.name() == "metadata-rules"));
}
