//! What a rule may hold, and the writes that it brings before the family.

use serde_json::from_value;

use super::{super::DisruptionBudgets, *};
use crate::{admit::Family, fixtures::fault_paths};

#[test]
fn each_fault_has_its_path() {
    let listing = |names| format!("unhealthyPodEvictionPolicies: [{names}]");
    let table = [
        ("job", ONE_EVICTABLE.into(), "evictableReplicas"),
        ("", ONE_EVICTABLE.into(), "evictableReplicas"),
        ("deployment/containers", ONE_EVICTABLE.into(), "evictableReplicas"),
        ("deployment", "evictableReplicas: {min: -1}".into(), "evictableReplicas.min"),
        ("deployment", "evictableReplicas: {max: -1}".into(), "evictableReplicas.max"),
        ("deployment", "evictableReplicas: {min: 2, max: 1}".into(), "evictableReplicas"),
        ("deployment", "evictableReplicas: {least: 1}".into(), "evictableReplicas.least"),
        ("", "allowOverlaps: false".into(), "allowOverlaps"),
        ("", listing("Never"), "unhealthyPodEvictionPolicies[0]"),
        ("", listing("AlwaysAllow, AlwaysAllow"), "unhealthyPodEvictionPolicies[1]"),
    ];
    for (targets, fields, path) in table {
        let expected = format!("workloads.disruptionBudgets.{path}");
        assert_eq!(fault_paths(enforce("deny", targets, &fields)), [expected], "{fields}");
    }

    let templated = listing("'{{ .namespace.metadata.labels.eviction }}'");
    assert_eq!(fault_paths(enforce("allow", "", &templated)), [""; 0]);
    let cluster = cluster([enforce("allow", "", &templated)]);
    for (policy, expected) in [("IfHealthyBudget", "admitted"), ("AlwaysAllow", "refused")] {
        let cluster = cluster.clone().labelled("oak-web", json!({"eviction": policy}));
        assert_eq!(from_both_sides(&cluster, &pod(), &[budget("a", "")]), expected);
    }
}

#[test]
fn a_stored_rule_of_the_wrong_type_stops_only_the_writes_that_it_might_judge() {
    let cluster = cluster([enforce("deny", "deployment", "allowOverlap: never")]);
    for (object, is_refused) in [(budget("a", ""), true), (deployment(1), true), (pod(), false)] {
        let refusal = trial(&cluster, None, &object, &[]).violations().concat();
        assert_eq!(refusal.contains("workloads.disruptionBudgets"), is_refused, "{refusal}");
        assert_eq!(refusal.is_empty(), !is_refused, "{refusal}");
    }
}

#[test]
fn only_the_writes_that_can_break_a_rule_are_covered() {
    let table = [
        ("", NO_OVERLAP, "Pod Pod/status PodDisruptionBudget"),
        ("deployment", ALWAYS, "Deployment PodDisruptionBudget"),
        ("pod, deployment", ONE_EVICTABLE, "Deployment deployments/scale PodDisruptionBudget"),
        ("pod/containers", NO_OVERLAP, ""),
        ("deployment", "", ""),
    ];
    for (targets, fields, expected) in table {
        let rule = from_value(json!({"enforce": enforce("deny", targets, fields)})).unwrap();
        let covered = DisruptionBudgets.rule_coverage(&rule).into_iter().map(|it| {
            let path = format!("{}/{}", it.plural.unwrap_or(it.kind), it.subresources.concat());
            path.trim_end_matches('/').to_owned()
        });
        assert_eq!(Vec::from_iter(covered).join(" "), expected, "{targets}: {fields}");
    }
}
