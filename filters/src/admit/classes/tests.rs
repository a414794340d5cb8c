use serde_json::{Value, from_value, json};

use super::{ClassKind, GATEWAY, INGRESS, KINDS, PRIORITY, STORAGE};
use crate::fixtures::{Cluster, Trial};

fn nested(path: &str, value: Value) -> Value {
    path.rsplit('.').fold(value, |value, name| match name.strip_suffix("[]") {
        Some(list) => json!({list: [value]}),
        None => json!({name: value}),
    })
}

fn cluster(kind: &ClassKind, option: Value) -> Cluster {
    Cluster::oak(nested(kind.option, option)["spec"].take())
}

fn naming(kind: &ClassKind, field: &str, class: Value) -> Value {
    let mut object = nested(field, class);
    object["apiVersion"] = format!("{}/v1", kind.users.0).trim_start_matches('/').into();
    object["kind"] = kind.users.1[0].into();
    object
}

#[test]
fn admission_and_may_use_agree_on_names_patterns_and_labels() {
    let all =
        json!({"allowed": ["listed"], "allowedRegex": "^fast-", "matchLabels": {"tier": "a"}});
    let table = [
        (all.clone(), "listed", json!({}), true),
        (all.clone(), "fast-1", json!({}), true),
        (all.clone(), "other", json!({"tier": "a"}), true),
        (all, "other", json!({"tier": "b"}), false),
        (json!({"allowed": ["listed"], "matchLabels": {}}), "other", json!({}), false),
        (json!({}), "other", json!({}), false),
        (json!({"allowedRegex": "("}), "other", json!({}), false),
        (Value::Null, "other", json!({}), true),
    ];
    for (kind, field) in KINDS.iter().flat_map(|kind| kind.fields.iter().map(move |it| (kind, it)))
    {
        for (option, name, labels, expected) in &table {
            let cluster = cluster(kind, option.clone());
            let others = vec![(kind.plural, json!({"metadata": {"name": name, "labels": labels}}))];
            let trial = Trial { others, ..cluster.write(naming(kind, field, json!(name))) };
            let tenant = cluster.0.tenant_of(cluster.0.namespace("oak-web").unwrap()).unwrap();
            let labels = from_value(labels.clone()).unwrap();
            let may_use = tenant.policy().options.classes.may_use(kind, name, &labels);
            let outcome = (trial.violations().is_empty(), may_use);
            assert_eq!(outcome, (*expected, *expected), "{field} {option} {name}");
        }
    }
}

#[test]
fn a_class_that_does_not_exist_meets_no_selector() {
    let option = json!({"matchExpressions": [{"key": "dear", "operator": "DoesNotExist"}]});
    for kind in KINDS {
        let object = naming(kind, kind.fields[0], json!("absent"));
        assert_eq!(cluster(kind, option.clone()).write(object).violations().len(), 1);
    }
}

#[test]
fn the_tenants_default_replaces_the_clusters_and_no_other_class() {
    let marked = |key: &str, mark| json!({"metadata": {"annotations": {key: mark}}});
    let table = [
        (&PRIORITY, json!({"globalDefault": true}), "own"),
        (&PRIORITY, json!({"globalDefault": false}), "shared"),
        (&STORAGE, marked("storageclass.kubernetes.io/is-default-class", "true"), "own"),
        (&STORAGE, marked("storageclass.beta.kubernetes.io/is-default-class", "true"), "own"),
        (&STORAGE, marked("storageclass.kubernetes.io/is-default-class", "false"), "shared"),
        (&INGRESS, marked("ingressclass.kubernetes.io/is-default-class", "true"), "own"),
        (&INGRESS, json!({}), "shared"),
    ];
    for (kind, mut class, expected) in table {
        class["metadata"]["name"] = "shared".into();
        let cluster = cluster(kind, json!({"default": "own", "allowed": ["shared"]}));
        let object = naming(kind, kind.fields[0], json!("shared"));
        let (stored, _) =
            Trial { others: vec![(kind.plural, class)], ..cluster.write(object) }.run();
        assert_eq!(kind.choices(&stored)[0].name, expected, "{}", kind.kind);
    }
}

#[test]
fn a_pod_is_the_same_whether_or_not_the_priority_plugin_ran_first() {
    let cluster = cluster(&PRIORITY, json!({"default": "own"}));
    let stored = |spec| cluster.write(naming(&PRIORITY, "spec", spec)).run().0;
    let filled = json!({"priority": 0, "preemptionPolicy": "PreemptLowerPriority"});
    assert_eq!(stored(filled), stored(json!({})));
    assert_eq!(stored(json!({}))["spec"]["priorityClassName"], "own");
}

#[test]
fn an_update_takes_the_default_only_when_it_drops_a_class_that_can_change() {
    let table = [
        (&INGRESS, json!("before"), true),
        (&GATEWAY, json!("before"), true),
        (&INGRESS, Value::Null, false),
        (&STORAGE, Value::Null, false),
        (&PRIORITY, Value::Null, false),
    ];
    for (kind, before, defaulted) in table {
        let cluster = cluster(kind, json!({"default": "own", "allowed": ["own"]}));
        let [old, new] = [before, Value::Null].map(|class| naming(kind, kind.fields[0], class));
        let (stored, findings) = Trial { old: Some(old), ..cluster.write(new) }.run();
        assert_eq!((!kind.choices(&stored).is_empty(), findings.is_refused()), (defaulted, false));
    }
}
