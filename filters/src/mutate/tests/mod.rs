//! The tables are YAML files beside this one, since their rows are rules and Pods.

mod examples;
mod listener_sets;
mod properties;
mod updates;

use serde::Deserialize;
use serde_json::{Value, from_value, json};
use tenantgate_api::{MutationAction, Tenant};

use super::placement::SCHEDULER;
use crate::{
    fixtures::{Cluster, Trial},
    rules::Policy,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    /// The entries of one rule, or else whole rules.
    mutate: Option<Value>,
    rules: Option<Value>,
    /// The spec of a Pod, or with `requests`, the requests of a claim.
    #[serde(default)]
    pod: Value,
    requests: Option<Value>,
    /// The pull secrets of the Pod's ServiceAccount.
    account: Option<Value>,
    /// Exact values, by their path below the spec or the requests. Nothing else may change.
    #[serde(default)]
    gives: serde_json::Map<String, Value>,
    refused: Option<String>,
}

#[test]
fn placement_follows_its_table() {
    run(include_str!("placement.yaml"));
}

#[test]
fn affinity_follows_its_table() {
    run(include_str!("affinity.yaml"));
}

#[test]
fn security_and_registries_follow_their_table() {
    run(include_str!("security.yaml"));
}

#[test]
fn order_conditions_audiences_and_templates_follow_their_table() {
    run(include_str!("entries.yaml"));
}

#[test]
fn device_defaults_follow_their_table() {
    run(include_str!("devices.yaml"));
}

#[test]
fn an_invalid_entry_is_a_fault_at_its_field() {
    let table: Vec<(Value, String)> = serde_saphyr::from_str(include_str!("invalid.yaml")).unwrap();
    for (entry, expected) in table {
        let found = faults(json!([entry]));
        let expected = format!("spec.rules[0].mutate[0].{expected}");
        assert!(matches!(&found[..], [only] if only.starts_with(&expected)), "{entry}: {found:?}");
    }
}

#[test]
fn entries_secrets_and_alternatives_are_limited_in_number() {
    let entries = |count| json!(vec![json!({"devices": {"class": "a"}}); count]);
    let secrets = |count| {
        let all: Value = (0..count).map(|it| json!({"name": format!("s{it}")})).collect();
        json!([{"workloads": {"registries": {"imagePullSecrets": all}}}])
    };
    let terms = |count| json!([{"workloads": {"placement": {"affinity": one_of("zone", count)}}}]);
    let table: [(&dyn Fn(usize) -> Value, _); 3] = [(&entries, 64), (&secrets, 64), (&terms, 256)];
    for (mutate, most) in table {
        assert_eq!(faults(mutate(most)), [""; 0]);
        assert!(faults(mutate(most + 1))[0].contains(&format!("at most {most}")));
    }
}

#[test]
fn a_product_of_node_terms_is_limited_in_number_and_in_size() {
    let write = |own: Value, supplied| {
        let placement = json!({"affinity": one_of("zone", supplied)});
        let cluster = with_entries(json!([{"workloads": {"placement": placement}}]));
        cluster.write(pod(json!({"affinity": own}))).violations().concat()
    };
    assert_eq!(write(one_of("rack", 16), 16), "");
    assert!(write(one_of("rack", 257), 1).contains("more than 256 required"));
    assert!(write(one_of("rack", 17), 16).contains("more than 256 required"));
    assert!(write(one_of("rack", 20_000), 256).contains("more than 256 required"));
    assert!(write(one_of(&"r".repeat(100_000), 1), 256).contains("more than 1048576 bytes"));
}

/// Through a door the name is never empty, since the API server's default comes first.
#[test]
fn merge_fills_an_empty_scheduler_name() {
    for mut spec in [json!({}), json!({"schedulerName": ""})] {
        SCHEDULER.apply(MutationAction::Merge, &mut spec, &json!("packer")).unwrap();
        assert_eq!(spec, json!({"schedulerName": "packer"}));
    }
}

#[test]
fn only_pods_and_claims_of_the_two_versions_are_mutated() {
    let entry = json!({"workloads": {"security": {"hostUsers": false}}, "devices": {"class": "a"}});
    let spec = json!({"template": {"spec": {}}, "devices": {"requests": [{"exactly": {}}]}});
    for (version, kind) in [("apps/v1", "Deployment"), ("resource.k8s.io/v1beta1", "ResourceClaim")]
    {
        let object = json!({"apiVersion": version, "kind": kind, "spec": spec});
        let stored = with_entries(json!([entry])).write(object.clone()).run().0;
        assert_eq!(stored, with_entries(json!([])).write(object).run().0);
    }
}

fn run(table: &str) {
    for row in serde_saphyr::from_str::<Vec<Row>>(table).unwrap() {
        let rules = row.rules.clone().unwrap_or_else(|| json!([{"mutate": row.mutate}]));
        let cluster =
            Cluster::oak(json!({"rules": rules})).labelled("oak-web", json!({"tier": "a"}));
        for (object, root) in objects(&row) {
            let metadata = json!({"name": "default", "namespace": "oak-web"});
            let account = json!({"metadata": metadata, "imagePullSecrets": row.account});
            let others = vec![("serviceaccounts", account)];
            let (stored, findings) = Trial { others, ..cluster.write(object.clone()) }.run();
            match (findings.refusal("it"), &row.refused) {
                (Some(refusal), Some(part)) if refusal.contains(part) => continue,
                (None, None) => {}
                (refusal, _) => panic!("{}: {refusal:?}", row.name),
            }
            let mut expected = with_entries(json!([])).write(object).run().0;
            for (path, value) in &row.gives {
                set(&mut expected, &format!("{root}.{path}"), value);
            }
            assert_eq!(stored, expected, "{}", row.name);
        }
    }
}

fn objects(row: &Row) -> Vec<(Value, &'static str)> {
    let Some(requests) = &row.requests else { return vec![(pod(row.pod.clone()), "spec")] };
    let spec = json!({"devices": {"requests": requests}});
    let kinds = [
        ("ResourceClaim", spec.clone(), "spec.devices.requests"),
        ("ResourceClaimTemplate", json!({"spec": spec}), "spec.spec.devices.requests"),
    ];
    let of_version = |version| {
        let object = |kind, spec| json!({"apiVersion": version, "kind": kind, "spec": spec});
        kinds.clone().map(|(kind, spec, root)| (object(kind, spec), root))
    };
    ["resource.k8s.io/v1", "resource.k8s.io/v1beta2"].into_iter().flat_map(of_version).collect()
}

/// A null removes the field.
fn set(object: &mut Value, path: &str, value: &Value) {
    let (parents, name) = path.rsplit_once('.').unwrap();
    let parent = parents.split('.').fold(object, |it, step| match step.parse::<usize>() {
        Ok(index) => &mut it[index],
        Err(_) => &mut it[step],
    });
    parent[name] = value.clone();
    parent.as_object_mut().unwrap().retain(|key, it| key != name || !it.is_null());
}

fn with_entries(mutate: Value) -> Cluster {
    Cluster::oak(json!({"rules": [{"mutate": mutate}]}))
}

fn pod(mut spec: Value) -> Value {
    if spec["containers"].is_null() {
        spec["containers"] = json!([{"name": "app", "image": "web:1"}]);
    }
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec})
}

fn faults(mutate: Value) -> Vec<String> {
    let tenant = Tenant::new("oak", from_value(json!({"rules": [{"mutate": mutate}]})).unwrap());
    Policy::compile(&tenant).faults().map(ToString::to_string).collect()
}

/// An affinity that requires one of `count` values of a node label.
fn one_of(key: &str, count: usize) -> Value {
    let requirement = |it| json!({"key": key, "operator": "In", "values": [format!("v{it}")]});
    let terms: Value =
        (0..count).map(|it| json!({"matchExpressions": [requirement(it)]})).collect();
    json!({"nodeAffinity": {
        "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms},
    }})
}
