//! The metadata options of namespaces, Services and nodes.

use super::*;
use crate::fixtures::user;

#[test]
fn a_bad_value_is_a_fault_at_its_path() {
    let namespaces = |options| json!({"namespaceOptions": options});
    let labels = |labels| json!({"rules": [rule("allow", "Pod", labels)]});
    let table = [
        (labels(json!({"a b": {}})), r#"metadata[0].labels["a b"]: "#),
        (labels(json!({"a": {"default": "x y"}})), r#"labels["a"].default: "#),
        (labels(json!({"a": {"values": [{}]}})), "values[0]: needs exact or exp"),
        (
            namespaces(json!({"requiredMetadata": {"labels": {"a": "("}}})),
            r#"requiredMetadata.labels["a"]"#,
        ),
        (
            namespaces(json!({"additionalMetadataList": [{"labels": {"a": "{{ns}}"}}]})),
            "unknown placeholder",
        ),
        (
            json!({"serviceOptions": {"forbiddenLabels": {"deniedRegex": "("}}}),
            "forbiddenLabels.deniedRegex",
        ),
        (
            json!({"podOptions": {"additionalMetadata": {"labels": {"a": "-"}}}}),
            "spec.podOptions.additionalMetadata",
        ),
        (json!({"nodeSelector": {"a": "b,c=d"}}), r#"spec.nodeSelector["a"]"#),
    ];
    for (spec, expected) in table {
        let cluster = Cluster::oak(spec);
        let faults = cluster.0.tenant("oak").unwrap().policy().faults();
        let faults: Vec<_> = faults.map(ToString::to_string).collect();
        assert!(faults.len() == 1 && faults[0].contains(expected), "{faults:?} for {expected}");
    }
}

#[test]
fn what_a_selector_gave_goes_when_it_stops_selecting() {
    let list =
        json!([{"namespaceSelector": {"matchLabels": {"lab": "yes"}}, "labels": {"root": "yes"}}]);
    let options = json!({"additionalMetadataList": list, "forbiddenLabels": {"denied": ["root"]}});
    let cluster = Cluster::oak(json!({"namespaceOptions": options}));
    let given = json!({"lab": "yes", "root": "yes"});
    assert_eq!(stored_labels(cluster.write(namespace(json!({"lab": "yes"})))), given);
    let leaving = update(&cluster, namespace(given), namespace(json!({"root": "yes"})));
    assert_eq!(stored_labels(leaving), json!({}));
    assert_violations(cluster.write(namespace(json!({"root": "yes"}))), &["may not be set"]);
}

#[test]
fn a_pattern_that_forbids_everything_spares_what_we_add() {
    let options = json!({"forbiddenLabels": {"deniedRegex": ".*"}, "additionalMetadata": {"labels": {"a": "b"}}});
    let rules =
        ["Namespace", "Service"].map(|kind| rule("allow", kind, json!({"c": {"default": "d"}})));
    let cluster = Cluster::oak(
        json!({"namespaceOptions": options, "serviceOptions": options, "rules": rules}),
    );
    for kind in ["Namespace", "Service"] {
        let write = |labels| cluster.write(object("v1", kind, labels));
        assert_eq!(stored_labels(write(json!({}))), json!({"a": "b", "c": "d"}));
        assert_violations(write(json!({"c": "mine"})), &["may not be set"]);
    }
}

#[test]
fn tenant_users_leave_a_nodes_forbidden_keys_alone() {
    let node = |labels| object("v1", "Node", labels);
    let configured = |keys| {
        Cluster::oak(json!({})).configuration(json!({"nodeMetadata": {"forbiddenLabels": keys}}))
    };
    let (cluster, broken) =
        (configured(json!({"denied": ["Zone"]})), configured(json!({"deniedRegex": "("})));
    let off = Cluster::oak(json!({}));
    let wild = configured(json!({"denied": ["rack.example/*"]}));
    let table: [(_, _, &[_]); 7] = [
        (&wild, json!({"rack.example/row": "b"}), &["may not be set"]),
        (&wild, json!({"my.rack.example/row": "b"}), &[]),
        (&cluster, json!({"Zone": "a", "zone": "b"}), &[]),
        (&cluster, json!({"Zone": "b"}), &["may not be set"]),
        (&cluster, json!({}), &["may not be removed"]),
        (
            &broken,
            json!({"Zone": "a", "any": "b"}),
            &["spec.nodeMetadata.forbiddenLabels.deniedRegex"],
        ),
        (&off, json!({}), &[]),
    ];
    for (cluster, labels, expected) in table {
        let write = || update(cluster, node(json!({"Zone": "a"})), node(labels.clone()));
        assert_violations(write(), expected);
        assert_violations(Trial { subresource: Some("status"), ..write() }, expected);
        assert_violations(Trial { user: user("system:node:a", &[]), ..write() }, &[]);
    }
}
