//! Updates: which are judged, and which violations are excused.

use super::*;

fn strict() -> Cluster {
    let fields = format!("{NO_OVERLAP}, evictableReplicas: {{min: 2, max: 3}}, {ALWAYS}");
    cluster([enforce("allow", "pod, deployment", &fields)])
}

fn with(mut object: Value, label: &str) -> Value {
    object["metadata"]["labels"][label] = "on".into();
    object
}

#[test]
fn a_workload_is_judged_when_its_labels_change_and_excused_what_it_had() {
    let cluster = cluster([enforce("deny", "pod, deployment", NO_OVERLAP)]);
    let other = "selector: {matchLabels: {c: 'on'}}";
    let budgets = [budget("a", ""), budget("b", ""), budget("c", other)];
    let mut annotated = pod();
    annotated["metadata"]["annotations"] = json!({"a": "b"});
    let table = [
        (workload("Pod", "db", 0), pod(), "refused"),
        (pod(), workload("Pod", "db", 0), "admitted"),
        (pod(), annotated, "admitted"),
        (pod(), with(pod(), "x"), "excused"),
        (pod(), with(pod(), "c"), "refused"),
        (with(pod(), "c"), pod(), "excused"),
        (workload("Deployment", "db", 1), deployment(1), "refused"),
        (deployment(1), with(deployment(1), "c"), "admitted"),
        (deployment(1), deployment(2), "admitted"),
    ];
    for (old, new, expected) in table {
        let write = || trial(&cluster, Some(&old), &new, &budgets);
        assert_eq!(brief(write()), expected, "{old} to {new}");
        if new["kind"] == "Pod" {
            assert_eq!(brief(Trial { subresource: Some("status"), ..write() }), expected, "{new}");
        }
        assert_eq!(brief(Trial { object: None, ..write() }), "admitted");
    }
}

#[test]
fn replicas_may_come_nearer_to_the_range_but_not_go_further_or_past_it() {
    let (cluster, budgets) = (strict(), [budget("a", "minAvailable: 2")]);
    let table = [
        (4, 5, "admitted"),
        (4, 3, "refused"),
        (4, 6, "refused"),
        (2, 3, "excused"),
        (2, 1, "excused"),
        (3, 2, "refused"),
        (9, 7, "excused"),
        (7, 9, "refused"),
        (9, 3, "refused"),
        (3, 0, "admitted"),
        (0, 1, "refused"),
        (3, 3, "admitted"),
    ];
    for (from, to, expected) in table {
        for subresource in [None, Some("scale")] {
            let write = trial(&cluster, Some(&deployment(from)), &deployment(to), &budgets);
            assert_eq!(brief(Trial { subresource, ..write }), expected, "{from} to {to}");
        }
    }
}

#[test]
fn a_budget_takes_the_place_of_its_stored_self_and_answers_for_what_it_changes() {
    let (elsewhere, wider) = ("selector: {matchLabels: {app: db}}", "selector: {}");
    let always = "unhealthyPodEvictionPolicy: AlwaysAllow";
    let default = "unhealthyPodEvictionPolicy: IfHealthyBudget";
    let (alone, shared) = (vec![pod()], vec![pod(), budget("other", "")]);
    let counted = vec![deployment(5)];
    let table = [
        (always, format!("{always}, {wider}"), &alone, "admitted"),
        (always, String::new(), &alone, "refused"),
        ("", default.into(), &alone, "admitted"),
        ("", wider.into(), &alone, "excused"),
        (elsewhere, String::new(), &alone, "refused"),
        ("", elsewhere.into(), &shared, "admitted"),
        ("", always.into(), &shared, "admitted"),
        (always, format!("{always}, {wider}"), &shared, "excused"),
        (&format!("{always}, {elsewhere}"), always.into(), &shared, "refused"),
        ("minAvailable: 3", "maxUnavailable: 50%".into(), &counted, "admitted"),
        ("minAvailable: 3", "minAvailable: 4".into(), &counted, "refused"),
        ("minAvailable: 5", "minAvailable: 4".into(), &counted, "excused"),
        ("minAvailable: 4", "minAvailable: 5".into(), &counted, "refused"),
    ];
    let cluster = strict();
    for (old, new, others, expected) in table {
        let (old, new) = (budget("a", old), budget("a", &new));
        let write = |new: &Value| trial(&cluster, Some(&old), new, others);
        assert_eq!(brief(write(&new)), expected, "{old} to {new}");
        assert_eq!(brief(write(&with(old.clone(), "x"))), "admitted", "{old}");
        assert_eq!(brief(Trial { object: None, ..write(&new) }), "admitted", "{old}");
    }
}

#[test]
fn conditions_see_the_written_object_and_run_only_when_there_is_something_to_judge() {
    let under = |expression: &str| {
        let mut block = enforce("deny", "", NO_OVERLAP);
        block["conditions"] = json!([{"expression": expression}]);
        cluster([block])
    };
    let (a, b) = (budget("a", ""), budget("b", ""));
    let both = [a.clone(), b.clone()];

    let cluster = under("object.kind == 'PodDisruptionBudget'");
    assert_eq!(brief(trial(&cluster, None, &pod(), &both)), "admitted");
    assert_eq!(brief(trial(&cluster, None, &b, &[a.clone(), pod()])), "refused");

    // The stored Pod was under no rule, so it had no violation to be excused.
    let cluster = under("'x' in object.metadata.labels");
    assert_eq!(brief(trial(&cluster, Some(&pod()), &with(pod(), "x"), &both)), "refused");

    let cluster = under("object.missing == 1");
    assert_eq!(brief(trial(&cluster, None, &a, &[])), "refused");
    let resized = budget("a", "minAvailable: 1");
    assert_eq!(brief(trial(&cluster, Some(&a), &resized, &[pod()])), "admitted");
}
