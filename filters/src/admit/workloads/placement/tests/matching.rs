//! Which entries a matcher matches. Each row is tried under allow and under deny.

use serde_json::{Value, json};
use tenantgate_api::WorkloadKind;

use super::cluster;
use crate::{admit::workloads::tests::workload, fixtures::yaml};

/// A matcher, an entry that it matches, and those that it does not.
type Row<'a> = (&'a str, &'a str, &'a [&'a str]);

fn hold(list: &str, table: &[Row<'_>], place: impl Fn(Value) -> Value) {
    for (matcher, matching, others) in table {
        for action in ["allow", "deny"] {
            let cluster = cluster(action, &format!("{list}: [{matcher}]"));
            for (entry, matches) in others.iter().map(|it| (it, false)).chain([(matching, true)]) {
                let mut pod = workload(WorkloadKind::Pod, json!({list: place(yaml(entry))}));
                pod["metadata"] = yaml("labels: {app: web}");
                let (_, findings) = cluster.write(pod).run();
                let reasons: Vec<_> = findings.violations.iter().map(|it| it.reason).collect();
                let expected = (matches == (action == "deny")).then_some("ForbiddenPodPlacement");
                assert_eq!(reasons, expected.as_slice(), "{action} {matcher} {entry}");
            }
        }
    }
}

/// A term is of Pod affinity unless it has a `type`, and required unless it has a `weight`.
fn affinity(term: Value) -> Value {
    let kind = term["type"].as_str().unwrap_or("podAffinity");
    let (mode, terms) = match (kind, &term["weight"]) {
        ("nodeAffinity", Value::Null) => ("required", json!({"nodeSelectorTerms": [term]})),
        (_, Value::Null) => ("required", json!([term])),
        ("nodeAffinity", weight) => ("preferred", json!([{"weight": weight, "preference": term}])),
        (_, weight) => ("preferred", json!([{"weight": weight, "podAffinityTerm": term}])),
    };
    json!({kind: {format!("{mode}DuringSchedulingIgnoredDuringExecution"): terms}})
}

#[test]
fn a_pair_matches_by_key_and_value() {
    let table: &[Row<'_>] = &[
        ("{}", "{a: b}", &[]),
        ("{key: {exact: [a]}, values: {exp: '^b'}}", "{a: bc}", &["{a: c}", "{ab: b}", "{a: ''}"]),
        ("{key: {exact: [a], exp: z, negate: true}}", "{b: c}", &["{a: c}", "{oz: c}"]),
    ];
    hold("nodeSelector", table, |pair| pair);
}

#[test]
fn a_toleration_matches_literally_and_by_its_duration() {
    let table: &[Row<'_>] = &[
        ("{operators: [], effects: []}", "{operator: Exists}", &[]),
        ("{key: {exact: [a]}}", "{key: a}", &["{key: b}", "{operator: Exists}"]),
        ("{key: {exp: '^$'}}", "{operator: Exists}", &["{key: a}"]),
        ("{values: {exact: [a]}}", "{value: a}", &["{value: b}", "{operator: Exists}"]),
        ("{operators: [Equal]}", "{key: a}", &["{operator: Exists}"]),
        ("{operators: [Exists]}", "{operator: Exists}", &["{operator: ''}", "{operator: Equal}"]),
        ("{effects: [NoSchedule]}", "{effect: NoSchedule}", &["{effect: PreferNoSchedule}", "{}"]),
        ("{effects: ['']}", "{}", &["{effect: NoExecute}"]),
        (
            "{tolerationSeconds: {min: 5, max: 5}}",
            "{tolerationSeconds: 5}",
            &["{tolerationSeconds: 4}", "{tolerationSeconds: 6}"],
        ),
        ("{tolerationSeconds: {max: 5}}", "{}", &[]),
        (
            "{tolerationSeconds: {allowUnlimited: false}}",
            "{tolerationSeconds: 9000000000}",
            &["{}"],
        ),
    ];
    hold("tolerations", table, |entry| json!([entry]));
}

#[test]
fn a_spread_constraint_matches_with_the_schedulers_defaults() {
    let table: &[Row<'_>] = &[
        ("{}", "{topologyKey: zone}", &[]),
        ("{topologyKey: {exact: [zone]}}", "{topologyKey: zone}", &["{topologyKey: rack}"]),
        (
            "{whenUnsatisfiable: [ScheduleAnyway]}",
            "{whenUnsatisfiable: ScheduleAnyway}",
            &["{whenUnsatisfiable: DoNotSchedule}"],
        ),
        ("{maxSkew: {min: 2, max: 3}}", "{maxSkew: 3}", &["{maxSkew: 1}", "{maxSkew: 4}"]),
        ("{minDomains: {min: 1, max: 1}}", "{}", &["{minDomains: 2}"]),
        ("{nodeAffinityPolicy: [Honor]}", "{}", &["{nodeAffinityPolicy: Ignore}"]),
        ("{nodeTaintsPolicy: [Ignore]}", "{}", &["{nodeTaintsPolicy: Honor}"]),
    ];
    hold("topologySpreadConstraints", table, |entry| json!([entry]));
}

#[test]
fn every_requirement_of_a_label_selector_must_match() {
    let web = "{labelSelector: {requirements: [{key: {exact: [app]}, operators: [In], values: {exact: [web]}}]}}";
    let table: &[Row<'_>] = &[
        (
            web,
            "{labelSelector: {matchLabels: {app: web}}}",
            &[
                "{labelSelector: {matchLabels: {app: db}}}",
                "{labelSelector: {matchLabels: {app: web, tier: web}}}",
                "{labelSelector: {matchExpressions: [{key: app, operator: In, values: [web, db]}]}}",
                "{labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}}",
            ],
        ),
        (web, "{}", &[]),
        (
            web,
            "{matchLabelKeys: [app, absent], mismatchLabelKeys: [absent]}",
            &["{mismatchLabelKeys: [app]}"],
        ),
        (
            "{labelSelector: {requirements: [{values: {exact: [db]}}]}}",
            "{labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}",
            &["{matchLabelKeys: [app]}"],
        ),
        (
            "{labelSelector: {requirements: [{operators: [In]}, {operators: [NotIn]}]}}",
            "{matchLabelKeys: [app], mismatchLabelKeys: [app]}",
            &[],
        ),
        (
            "{labelSelector: {required: true}}",
            "{matchLabelKeys: [app]}",
            &["{}", "{labelSelector: {}}", "{matchLabelKeys: [absent]}"],
        ),
    ];
    hold("topologySpreadConstraints", table, |entry| json!([entry]));
    hold("affinity", table, affinity);
}

#[test]
fn an_affinity_term_matches_by_type_mode_and_the_fields_of_its_kind() {
    let node = "{type: nodeAffinity}";
    let by_label =
        "{type: nodeAffinity, matchExpressions: [{key: cores, operator: Gt, values: ['4']}]}";
    let by_field =
        "{type: nodeAffinity, matchFields: [{key: metadata.name, operator: In, values: [a]}]}";
    let by_both = "{type: nodeAffinity, weight: 1, matchExpressions: [{key: cores}], matchFields: [{key: metadata.name}]}";
    let table: &[Row<'_>] = &[
        ("{}", by_both, &[]),
        ("{requirements: []}", "{}", &[]),
        ("{types: [podAntiAffinity]}", "{type: podAntiAffinity}", &["{}", node]),
        ("{modes: [required]}", node, &["{weight: 1}", by_both]),
        (
            "{modes: [preferred], weight: {min: 5, max: 9}}",
            "{weight: 9}",
            &["{}", "{weight: 4}", "{weight: 10}"],
        ),
        (
            "{requirements: [{operators: [Gt]}]}",
            by_label,
            &[
                "{}",
                by_field,
                "{type: nodeAffinity, weight: 1, matchExpressions: [{operator: Gt}, {operator: Lt}]}",
            ],
        ),
        ("{requirements: [{}]}", node, &[by_both]),
        (
            "{fieldRequirements: [{values: {exact: [a]}}]}",
            by_field,
            &[by_label, "{type: nodeAffinity, matchFields: [{values: [b]}]}"],
        ),
        ("{requirements: [{key: {exact: [cores]}}], fieldRequirements: [{}]}", by_both, &[]),
        (
            "{topologyKey: {exact: [zone]}}",
            "{weight: 1, topologyKey: zone}",
            &["{topologyKey: rack}", node],
        ),
        (
            "{namespaces: {exp: '^oak-'}}",
            "{namespaces: [oak-a, oak-b]}",
            &["{namespaces: [oak-a, elm-a]}"],
        ),
        (
            "{namespaceSelector: {required: true, requirements: [{key: {exact: [team]}}]}}",
            "{namespaceSelector: {matchLabels: {team: a}}}",
            &["{}", "{namespaceSelector: {}}", "{namespaceSelector: {matchLabels: {stage: a}}}"],
        ),
        (
            "{namespaceScope: SameNamespace}",
            "{namespaces: [oak-web]}",
            &["{namespaces: [oak-web, oak-db]}", "{namespaceSelector: {}}"],
        ),
        ("{namespaceScope: SameNamespace}", "{}", &[node]),
        ("{namespaceScope: Any}", "{namespaceSelector: {}}", &[node]),
    ];
    hold("affinity", table, affinity);
}
