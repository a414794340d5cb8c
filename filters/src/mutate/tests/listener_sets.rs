use serde_json::{Value, json};

use super::{faults, with_entries};
use crate::fixtures::{Cluster, Trial, yaml};

fn entry(action: &str, parent: Value) -> Value {
    json!({"action": action, "ingress": {"listenerSets": {"parentRef": parent}}})
}

fn listener_set(version: &str, spec: Value) -> Value {
    let version = format!("gateway.networking.k8s.io/{version}");
    json!({"apiVersion": version, "kind": "ListenerSet", "metadata": {"name": "web"}, "spec": spec})
}

#[test]
fn a_parent_is_set_whole_on_create_and_update() {
    let edge = json!({"group": "gateway.networking.k8s.io", "kind": "Gateway", "name": "edge"});
    let own = json!({"name": "own", "namespace": "elsewhere"});
    let table = [
        ("merge", json!(null), &edge),
        ("merge", json!({"parentRef": null}), &edge),
        ("merge", json!({"parentRef": own}), &own),
        ("merge", json!({"parentRef": {}}), &json!({})),
        ("replace", json!({}), &edge),
        ("replace", json!({"parentRef": own}), &edge),
        ("replace", json!({"parentRef": 3}), &edge),
        ("replace", json!(3), &Value::Null),
    ];
    for (action, spec, expected) in table {
        let cluster = with_entries(json!([entry(action, json!({"name": "edge"}))]));
        for old in [None, Some(listener_set("v1", json!({"parentRef": own})))] {
            let (stored, _) =
                Trial { old, ..cluster.write(listener_set("v1", spec.clone())) }.run();
            assert_eq!(&stored["spec"]["parentRef"], expected, "{action} {spec}");
        }
    }
}

#[test]
fn a_finalizer_can_go_while_a_later_rule_is_unusable() {
    let replacing = |name: &str| entry("replace", json!({"name": name}));
    let mut failing = replacing("own");
    failing["conditions"] = json!([{"expression": "object.spec.absent == 1"}]);
    for later in [replacing("{{ .namespace.metadata.annotations.absent }}"), failing] {
        let rules = json!([{"mutate": [replacing("shared")]}, {"mutate": [later]}]);
        let cluster = Cluster::oak(json!({"rules": rules}));
        let object = listener_set("v1", json!({"parentRef": {"name": "own"}}));
        let mut old = object.clone();
        old["metadata"]["finalizers"] = json!(["a.example/hold"]);

        let (stored, findings) = Trial { old: Some(old), ..cluster.write(object.clone()) }.run();
        assert_eq!((&stored["spec"], findings.violations), (&object["spec"], Vec::new()));
    }
}

#[test]
fn other_versions_and_subresources_are_left_alone() {
    let cluster = with_entries(json!([entry("replace", json!({"name": "edge"}))]));
    for (version, subresource) in [("v1alpha1", None), ("v1", Some("status"))] {
        let object = listener_set(version, json!({}));
        let trial = Trial { old: Some(object.clone()), subresource, ..cluster.write(object) };
        assert_eq!(trial.run().0["spec"], json!({}));
    }
}

#[test]
fn an_invalid_parent_is_a_fault_at_its_field() {
    let template = |length: usize| format!("{{{{/*{}*/}}}}a", "x".repeat(length - 9));
    let table = [
        (json!({}), "name"),
        (json!({"namespace": "{{ .namespace.metadata.name }}"}), "name"),
        (json!({"name": "Edge"}), "name"),
        (json!({"name": "a".repeat(254)}), "name"),
        (json!({"name": template(4097)}), "name"),
        (json!({"name": "a", "namespace": ""}), "namespace"),
        (json!({"name": "a", "namespace": "a".repeat(64)}), "namespace"),
        (json!({"name": "a", "group": "a/b"}), "group"),
        (json!({"name": "a", "kind": ""}), "kind"),
        (json!({"name": "a", "kind": "1Gateway"}), "kind"),
        (json!({"name": "a", "kind": "G".repeat(64)}), "kind"),
        (json!({"name": "a", "sectionName": "{{ .tenant.metadata.name }}"}), "sectionName"),
    ];
    for (parent, field) in table {
        let found = faults(json!([entry("merge", parent)]));
        let path = format!("spec.rules[0].mutate[0].ingress.listenerSets.parentRef.{field}:");
        assert!(matches!(&found[..], [only] if only.starts_with(&path)), "{field}: {found:?}");
    }
    let longest = json!({"name": template(4096), "group": "", "kind": "G".repeat(63)});
    assert_eq!(faults(json!([entry("merge", longest)])), [""; 0]);
}

#[test]
fn a_block_that_is_empty_misspelt_or_of_the_wrong_type_closes_listener_sets() {
    let table = [
        ("listenerSets: {}", "ingress: sets no property"),
        ("listenerSets: {parent: {name: a}}", "ingress.listenerSets.parent:"),
        ("listenerSets: {parentRef: edge}", "ingress:"),
    ];
    for (ingress, fault) in table {
        let entries = json!([{"ingress": yaml(ingress)}]);
        let found = faults(entries.clone());
        assert!(matches!(&found[..], [only] if only.contains(fault)), "{found:?}");
        assert_eq!(
            with_entries(entries).write(listener_set("v1", json!({}))).violations().len(),
            1
        );
    }
}
