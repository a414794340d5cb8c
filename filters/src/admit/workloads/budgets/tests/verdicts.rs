//! Creates, of a workload under budgets and of a budget over workloads.

use tenantgate_api::WorkloadKind;

use super::{super::budget::Budget, *};

#[test]
fn evictable_replicas_round_up_and_stay_within_the_replicas() {
    let table = [
        ("minAvailable: 2", 3, Some(1)),
        ("minAvailable: 9", 3, Some(0)),
        ("minAvailable: 0", 3, Some(3)),
        ("minAvailable: 50%", 3, Some(1)),
        ("minAvailable: 1%", 1, Some(0)),
        ("minAvailable: 100%", 7, Some(0)),
        ("maxUnavailable: 2", 3, Some(2)),
        ("maxUnavailable: 9", 3, Some(3)),
        ("maxUnavailable: 50%", 3, Some(2)),
        ("maxUnavailable: 0%", 3, Some(0)),
        ("maxUnavailable: 010%", 100, Some(10)),
        ("maxUnavailable: 100%", i64::MAX, Some(i64::MAX)),
        ("minAvailable: null, maxUnavailable: 1", 3, Some(1)),
        ("", 3, Some(0)),
        ("minAvailable: 1, maxUnavailable: 1", 3, None),
    ];
    for (spec, replicas, expected) in table {
        assert_eq!(Budget::new(&budget("a", spec)).evictable(replicas).ok(), expected, "{spec}");
    }

    let huge = format!("'{}%'", "9".repeat(60));
    for junk in ["'2'", "'%'", "'-1%'", "'+1%'", "101%", "1.5", "1.5%", "-1", "[]", "true", &huge] {
        let object = budget("a", &format!("maxUnavailable: {junk}"));
        let cause = Budget::new(&object).evictable(3).unwrap_err();
        assert!(cause.contains("spec.maxUnavailable"), "{junk}: {cause}");
    }
}

#[test]
fn each_field_has_the_usual_precedence() {
    let budgets = [budget("a", "maxUnavailable: 0"), budget("b", "maxUnavailable: 0")];
    let (lifted, any) = ("allowOverlap: true", "evictableReplicas: {}");
    let default = "unhealthyPodEvictionPolicies: [IfHealthyBudget]";
    let table: [(&[_], _); 19] = [
        (&[("deny", NO_OVERLAP)], "refused"),
        (&[("allow", NO_OVERLAP)], "refused"),
        (&[("audit", NO_OVERLAP)], "audited"),
        (&[("deny", lifted), ("audit", lifted)], "admitted"),
        (&[("deny", NO_OVERLAP), ("allow", lifted)], "admitted"),
        (&[("deny", NO_OVERLAP), ("deny", lifted)], "refused"),
        (&[("allow", lifted), ("deny", NO_OVERLAP)], "refused"),
        (&[("deny", ONE_EVICTABLE)], "refused"),
        (&[("allow", ONE_EVICTABLE)], "refused"),
        (&[("audit", ONE_EVICTABLE)], "audited"),
        (&[("deny", "evictableReplicas: {max: 0}")], "admitted"),
        (&[("deny", ONE_EVICTABLE), ("allow", any)], "admitted"),
        (&[("deny", ONE_EVICTABLE), ("allow", lifted)], "refused"),
        (&[("allow", ALWAYS)], "refused"),
        (&[("deny", ALWAYS)], "admitted"),
        (&[("deny", default)], "refused"),
        (&[("audit", default)], "audited"),
        (&[("deny", default), ("allow", default)], "admitted"),
        (&[("deny", "")], "admitted"),
    ];
    for (rules, expected) in table {
        let cluster = cluster(rules.iter().map(|(action, it)| enforce(action, "deployment", it)));
        assert_eq!(from_both_sides(&cluster, &deployment(3), &budgets), expected, "{rules:?}");
        assert_eq!(from_both_sides(&cluster, &deployment(3), &[]), "admitted", "{rules:?}");
    }
}

#[test]
fn only_a_kind_that_is_targeted_whole_is_judged_and_only_replicas_are_counted() {
    let budgets = [budget("a", "maxUnavailable: 0")];
    let all =
        "pod, deployment, statefulset, daemonset, replicaset, replicationcontroller, job, cronjob";
    let table = [
        ("", ALWAYS, "Pod"),
        ("pod", ALWAYS, "Pod"),
        ("pod/containers, deployment/volumes", ALWAYS, ""),
        ("cronjob, daemonset, job", ALWAYS, "DaemonSet Job CronJob"),
        ("statefulset", ONE_EVICTABLE, "StatefulSet"),
        (all, ONE_EVICTABLE, "Deployment StatefulSet ReplicaSet ReplicationController"),
    ];
    for (targets, fields, expected) in table {
        let cluster = cluster([enforce("allow", targets, fields)]);
        let is_refused = |kind: &String| {
            from_both_sides(&cluster, &workload(kind, "web", 2), &budgets) == "refused"
        };
        let refused = WorkloadKind::ALL.iter().map(ToString::to_string).filter(is_refused);
        assert_eq!(Vec::from_iter(refused).join(" "), expected, "{targets}");
    }

    let cluster = cluster([enforce("allow", "deployment", ONE_EVICTABLE)]);
    assert_eq!(from_both_sides(&cluster, &deployment(0), &budgets), "admitted");
    let mut unstated = deployment(0);
    unstated["spec"]["replicas"].take();
    assert_eq!(from_both_sides(&cluster, &unstated, &budgets), "refused");
}

#[test]
fn a_null_selector_selects_nothing_and_an_empty_one_everything() {
    let cluster = cluster([enforce("deny", "", NO_OVERLAP)]);
    let table = [
        ("null", "admitted"),
        ("{}", "refused"),
        ("{matchLabels: {}, matchExpressions: []}", "refused"),
        ("{matchLabels: {app: db}}", "admitted"),
        ("{matchExpressions: [{key: app, operator: NotIn, values: [db]}]}", "refused"),
        ("{matchExpressions: [{key: app, operator: DoesNotExist}]}", "admitted"),
    ];
    for (selector, expected) in table {
        let budgets = [budget("a", ""), budget("b", &format!("selector: {selector}"))];
        assert_eq!(from_both_sides(&cluster, &pod(), &budgets), expected, "{selector}");
    }

    let invalid = budget("b", "selector: {matchLabels: {app: 'w b'}}");
    let stored = [budget("a", ""), invalid.clone()];
    assert_eq!(brief(trial(&cluster, None, &pod(), &stored)), "admitted");
    let refusal = trial(&cluster, None, &invalid, &[]).violations().concat();
    assert!(refusal.starts_with(r#"spec.selector cannot be judged: "w b" is not"#), "{refusal}");
}

#[test]
fn a_terminating_pod_does_not_count_but_a_terminating_budget_or_controller_does() {
    let cluster = cluster([enforce("deny", "pod, deployment", NO_OVERLAP)]);
    let ending = |mut object: Value| {
        object["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
        object
    };
    let table = [
        ([budget("a", ""), ending(pod())], "admitted"),
        ([budget("a", ""), ending(deployment(1))], "refused"),
        ([ending(budget("a", "")), pod()], "refused"),
    ];
    for (others, expected) in table {
        assert_eq!(brief(trial(&cluster, None, &budget("b", ""), &others)), expected, "{others:?}");
    }

    let (old, budgets) = (ending(workload("Pod", "db", 0)), [budget("a", ""), budget("b", "")]);
    assert_eq!(brief(trial(&cluster, Some(&old), &ending(pod()), &budgets)), "admitted");
}

#[test]
fn a_refusal_names_the_budget_and_the_first_of_the_workloads_that_are_alike() {
    let all = format!("{NO_OVERLAP}, evictableReplicas: {{min: 1, max: 2}}");
    let cluster = cluster([enforce("deny", "pod, deployment", &all), enforce("allow", "", ALWAYS)]);
    let mut second = pod();
    second["metadata"]["name"] = "other".into();
    let others = [budget("a", ""), pod(), second, deployment(3)];

    let refused = trial(&cluster, None, &budget("b", "minAvailable: 3"), &others).violations();

    let overlap = r#""2 (a, b)" is denied, as it matches more than 1 (spec.rules[0])"#;
    let expected = [
        format!(r#"the number of PodDisruptionBudgets over Pod "web": {overlap}"#),
        r#"the unhealthyPodEvictionPolicy of PodDisruptionBudget "b" over Pod "web": "IfHealthyBudget" is not allowed; allowed: AlwaysAllow (spec.rules[1])"#.into(),
        format!(r#"the number of PodDisruptionBudgets over Deployment "web": {overlap}"#),
        r#"the evictable replicas of Deployment "web" under PodDisruptionBudget "b": "0 of 3" is denied, as it matches fewer than 1 or more than 2 (spec.rules[0])"#.into(),
    ];
    assert_eq!(refused, expected);
}

#[test]
fn what_cannot_be_judged_is_refused_unless_the_rules_only_audit() {
    let absent = |it| json!({"key": format!("k{it}"), "operator": "DoesNotExist"});
    let mut long = budget("long", "");
    long["spec"]["selector"] = json!({"matchExpressions": Vec::from_iter((0..2001).map(absent))});
    let pods = vec![pod(); 1000];
    let table = [
        (long.clone(), pods.clone(), "need over 2000000 comparisons"),
        (budget("a", ""), [pods, vec![long]].concat(), "need over 2000000 comparisons"),
        (budget("a", "minAvailable: most"), vec![deployment(3)], "spec.minAvailable is neither"),
    ];
    for (written, others, cause) in table {
        let fields = format!("{NO_OVERLAP}, {ONE_EVICTABLE}");
        let [denying, auditing] =
            ["deny", "audit"].map(|it| cluster([enforce(it, "pod, deployment", &fields)]));

        let refusal = trial(&denying, None, &written, &others).violations().concat();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(brief(trial(&auditing, None, &written, &others)), "admitted", "{cause}");
    }
}

#[test]
fn whoever_writes_a_controller_is_warned_of_the_budgets_over_its_pods() {
    let cluster = cluster([enforce("deny", "", NO_OVERLAP)]);
    let budgets = [budget("a", ""), budget("b", "")];

    let findings = trial(&cluster, None, &deployment(1), &budgets).run().1;

    let warning = findings.warnings.concat();
    assert!(!findings.is_refused(), "{findings:?}");
    assert!(warning.contains("the Pods of this Deployment: the number of PodDis"), "{warning}");
}

#[test]
fn a_list_that_is_too_large_refuses_or_warns_and_keeps_no_budget_from_being_deleted() {
    let (mut large_budget, mut large_pod) = (budget("large", ""), pod());
    large_budget["spec"]["selector"]["matchLabels"]["app"] = "x".repeat(2 << 20).into();
    large_pod["metadata"]["labels"]["app"] = "x".repeat(16 << 20).into();
    let [denying, auditing] = ["deny", "audit"].map(|it| cluster([enforce(it, "", NO_OVERLAP)]));
    let of_budgets = "the poddisruptionbudgets of its namespace hold over 2097152 bytes";
    let table = [
        (pod(), [large_budget.clone()], of_budgets),
        (budget("a", ""), [large_budget.clone()], of_budgets),
        (budget("a", ""), [large_pod], "the pods of its namespace hold over 16777216 bytes"),
    ];
    for (written, others, cause) in table {
        let refusal = trial(&denying, None, &written, &others).violations().concat();
        assert!(refusal.contains(cause), "{refusal}");

        let audited = trial(&auditing, None, &written, &others).run().1;
        assert!(!audited.is_refused() && audited.warnings.concat().contains(cause), "{audited:?}");
    }

    let forecast =
        trial(&denying, None, &deployment(1), std::slice::from_ref(&large_budget)).run().1;
    assert!(!forecast.is_refused() && forecast.warnings.concat().contains(of_budgets));

    let mut delete = trial(&denying, Some(&large_budget), &large_budget, &[]);
    delete.object = None;
    assert_eq!(brief(delete), "admitted");
}

#[test]
fn budgets_whose_names_are_alike_each_count() {
    let generated = |spec| {
        let mut it = budget("", spec);
        it["metadata"] = json!({"generateName": "x-", "namespace": "oak-web"});
        it
    };
    let single = cluster([enforce("deny", "", NO_OVERLAP)]);
    for name in ["x-*", "x-"] {
        let others = [budget(name, ""), pod()];
        assert_eq!(brief(trial(&single, None, &generated(""), &others)), "refused", "{name}");
    }

    // The input of `check` holds the written budget too.
    let [one, other] = ["maxUnavailable: 0", "maxUnavailable: 1"].map(generated);
    let table =
        [(vec![&one], "admitted"), (vec![&one, &one], "refused"), (vec![&other, &one], "refused")];
    for (input, expected) in table {
        let others = Vec::from_iter(input.into_iter().cloned().chain([pod()]));
        assert_eq!(brief(trial(&single, None, &one, &others)), expected, "{others:?}");
    }

    let both = [one, other];
    assert_eq!(brief(trial(&single, None, &pod(), &both)), "refused");
    let counting = cluster([enforce("deny", "deployment", ONE_EVICTABLE)]);
    assert_eq!(brief(trial(&counting, None, &deployment(3), &both)), "refused");
}
