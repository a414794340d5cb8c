mod matching;

use serde_json::{Value, json};
use tenantgate_api::WorkloadKind::{self, CronJob, DaemonSet, Deployment, Pod};

use crate::{
    admit::workloads::tests::{refused_fields, rule, workload},
    fixtures::{Cluster, Trial, fault_paths, yaml},
};

fn cluster(action: &str, placement: &str) -> Cluster {
    Cluster::oak(json!({"rules": [rule(action, json!({"placement": yaml(placement)}))]}))
}

fn pod(spec: &str) -> Value {
    workload(Pod, yaml(spec))
}

#[test]
fn only_a_whole_kind_brings_in_the_lists_but_any_part_the_scheduler() {
    let placement = yaml("{nodeSelector: [{}], schedulers: [{exact: [default-scheduler]}]}");
    let both = &["schedulerName", "nodeSelector"];
    let table: [(&[&str], WorkloadKind, &str, &[&str]); 8] = [
        (&[], Pod, "spec", both),
        (&[], Deployment, "", &[]),
        (&["pod"], Pod, "spec", both),
        (
            &["pod/containers", "pod/initcontainers", "pod/ephemeralcontainers", "pod/volumes"],
            Pod,
            "spec",
            &both[..1],
        ),
        (&["deployment"], Pod, "", &[]),
        (&["deployment"], Deployment, "spec.template.spec", both),
        (&["deployment/containers"], Deployment, "spec.template.spec", &both[..1]),
        (&["cronjob"], CronJob, "spec.jobTemplate.spec.template.spec", both),
    ];
    for (targets, kind, prefix, fields) in table {
        let rule = rule("deny", json!({"targets": targets, "placement": placement}));
        let object = workload(kind, yaml("nodeSelector: {disk: ssd}"));
        let refused = refused_fields(Cluster::oak(json!({"rules": [rule]})).write(object));
        let expected: Vec<_> = fields.iter().map(|it| format!("{prefix}.{it}")).collect();
        assert_eq!(refused, expected, "{targets:?} {kind}");
    }
}

#[test]
fn both_scheduler_lists_count_and_the_older_one_earns_a_warning() {
    let newer = yaml("placement: {schedulers: [{exact: [new]}]}");
    let both = yaml("{schedulers: [{exact: [old]}], placement: {schedulers: [{exact: [new]}]}}");
    let spec = json!({"rules": [rule("allow", both), rule("allow", newer)]});
    let cluster = Cluster::oak(spec.clone());
    for (name, refusals) in [("old", 0), ("new", 0), ("other", 1)] {
        let pod = pod(&format!("schedulerName: {name}"));
        assert_eq!(cluster.write(pod).violations().len(), refusals, "{name}");
    }
    let tenant =
        json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant", "spec": spec});
    let warnings = cluster.write(tenant).run().1.warnings;
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].starts_with("spec.rules[0].enforce.workloads.schedulers is deprecated"));
}

#[test]
fn an_allow_list_judges_each_entry_of_its_own_list_and_demands_none() {
    let cluster = cluster(
        "allow",
        "nodeSelector: [{key: {exact: [a]}, values: {exact: [x]}}, {key: {exact: [b]}}]",
    );
    assert_eq!(cluster.write(pod("tolerations: [{key: any}]")).violations(), [""; 0]);
    assert_eq!(
        cluster.write(pod("nodeSelector: {a: z, b: z}")).violations(),
        [
            r#"spec.nodeSelector "a=z" is not allowed; allowed: {key: {exact: [a]}, values: {exact: [x]}}, {key: {exact: [b]}} (spec.rules[0])"#
        ]
    );
}

#[test]
fn an_update_is_refused_only_for_entries_that_it_adds_or_changes() {
    let cluster = cluster("deny", "tolerations: [{}]");
    let old = pod("tolerations: [{key: a, tolerationSeconds: 5}]");
    let table = [
        ("[{key: a, operator: Equal, tolerationSeconds: 5}]", 0),
        ("[{key: b}, {key: a, tolerationSeconds: 5}]", 1),
        ("[{key: a, tolerationSeconds: 6}]", 1),
    ];
    for (new, refusals) in table {
        let new = pod(&format!("tolerations: {new}"));
        let update = Trial { old: Some(old.clone()), ..cluster.write(new) };
        assert_eq!(update.violations().len(), refusals);
    }
}

#[test]
fn a_new_label_can_make_an_unchanged_selector_a_violation() {
    let selector = "{labelSelector: {requirements: [{values: {exact: [web]}}]}}";
    let cluster = cluster(
        "allow",
        &format!("{{topologySpreadConstraints: [{selector}], affinity: [{selector}]}}"),
    );
    let term = "{labelSelector: {}, matchLabelKeys: [app]}";
    let old = pod(&format!(
        "{{topologySpreadConstraints: [{term}], affinity: {{podAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}}}"
    ));
    for (app, refusals) in [("web", 0), ("db", 2)] {
        let mut new = old.clone();
        new["metadata"] = json!({"labels": {"app": app}});
        let update = Trial { old: Some(old.clone()), ..cluster.write(new) };
        assert_eq!(update.violations().len(), refusals, "{app}");
    }
}

#[test]
fn an_update_that_makes_a_condition_hold_is_judged() {
    let mut rule = rule("deny", yaml("placement: {nodeSelector: [{}]}"));
    rule["enforce"]["conditions"] = json!([{"expression": "has(object.metadata.labels)"}]);
    let cluster = Cluster::oak(json!({"rules": [rule]}));
    let old = pod("nodeSelector: {disk: ssd}");
    let mut new = old.clone();
    new["metadata"] = yaml("labels: {stage: live}");
    assert_eq!(
        refused_fields(Trial { old: Some(old), ..cluster.write(new) }),
        ["spec.nodeSelector"]
    );
}

#[test]
fn conditions_run_only_where_the_block_has_something_to_judge() {
    let table = [
        ("placement: {tolerations: [{}]}", None, true),
        ("placement: {tolerations: [{}]}", Some("ephemeralcontainers"), false),
        ("placement: {tolerations: [{}]}", Some("resize"), false),
        ("{targets: [pod/containers], placement: {tolerations: [{}]}}", None, false),
        ("{targets: [pod], registries: [{exp: a}]}", None, false),
        ("security: {seccompProfiles: [{types: [Unconfined]}]}", Some("ephemeralcontainers"), true),
        ("security: {seccompProfiles: [{types: [Unconfined]}]}", Some("resize"), false),
        (
            "{targets: [pod/volumes], security: {seccompProfiles: [{types: [Unconfined]}]}}",
            None,
            false,
        ),
    ];
    for (policy, subresource, runs) in table {
        let mut rule = rule("deny", yaml(policy));
        rule["enforce"]["conditions"] = json!([{"expression": "object.absent == 1"}]);
        let cluster = Cluster::oak(json!({"rules": [rule]}));
        // A write that changes nothing is forgiven a condition that fails.
        let changed = pod("{activeDeadlineSeconds: 1}");
        let update = Trial { old: Some(pod("{}")), subresource, ..cluster.write(changed) };
        assert_eq!(!update.violations().is_empty(), runs, "{policy} {subresource:?}");
    }
}

#[test]
fn a_selector_reads_the_same_once_the_api_server_has_merged_its_keys() {
    let cluster = cluster("deny", "topologySpreadConstraints: [{}]");
    let [sent, stored] = ["{}", "{matchExpressions: [{key: app, operator: In, values: [web]}]}"]
        .map(|it| {
            let mut pod = pod(&format!(
                "topologySpreadConstraints: [{{matchLabelKeys: [app], labelSelector: {it}}}]"
            ));
            pod["metadata"] = yaml("labels: {app: web}");
            cluster.write(pod).violations()
        });
    assert!(sent[0].contains("Pods [app In (web)]"), "{sent:?}");
    assert_eq!(sent, stored);
}

#[test]
fn the_forecast_counts_the_tolerations_that_kubernetes_adds() {
    let cluster = cluster(
        "allow",
        "tolerations: [{key: {exp: not-ready}, tolerationSeconds: {allowUnlimited: false}}]",
    );
    let warnings = |kind| cluster.write(workload(kind, json!({}))).run().1.warnings;
    let of_deployment = warnings(Deployment);
    assert_eq!((of_deployment.len(), warnings(DaemonSet).len()), (1, 6));
    assert!(of_deployment[0].contains("node.kubernetes.io/unreachable Exists:NoExecute for 300s"));
}

#[test]
fn a_bad_matcher_is_a_fault_with_its_path() {
    let spread = "topologySpreadConstraints";
    let table = [
        ("schedulers", "{}", ""),
        ("schedulers", "{exp: a, negated: true}", ".negated"),
        ("nodeSelector", "{key: {}}", ".key"),
        ("nodeSelector", "{values: {exact: [a, '']}}", ".values.exact[1]"),
        ("nodeSelector", "{key: {exp: '('}}", ".key.exp"),
        ("nodeSelector", "{value: {exp: a}}", ".value"),
        ("nodeSelector", "{key: {exp: a, not: true}}", ".key.not"),
        ("tolerations", "{operators: [In]}", ".operators[0]"),
        ("tolerations", "{effects: ['', Evict]}", ".effects[1]"),
        ("tolerations", "{tolerationSeconds: {min: -1}}", ".tolerationSeconds.min"),
        ("tolerations", "{tolerationSeconds: {min: 2, max: 1}}", ".tolerationSeconds"),
        ("tolerations", "{tolerationSeconds: {unlimited: false}}", ".tolerationSeconds.unlimited"),
        (spread, "{whenUnsatisfiable: [Wait]}", ".whenUnsatisfiable[0]"),
        (spread, "{maxSkew: {max: 0}}", ".maxSkew.max"),
        (spread, "{maxSkew: {allowUnlimited: true}}", ".maxSkew.allowUnlimited"),
        (spread, "{minDomains: {min: 0}}", ".minDomains.min"),
        (spread, "{nodeAffinityPolicy: [honor]}", ".nodeAffinityPolicy[0]"),
        (spread, "{nodeTaintsPolicy: [honor]}", ".nodeTaintsPolicy[0]"),
        (
            spread,
            "{labelSelector: {requirements: [{operators: [Gt]}]}}",
            ".labelSelector.requirements[0].operators[0]",
        ),
        (spread, "{labelSelector: {matchLabels: {a: b}}}", ".labelSelector.matchLabels"),
        ("affinity", "{types: [node]}", ".types[0]"),
        ("affinity", "{modes: [soft]}", ".modes[0]"),
        ("affinity", "{weight: {max: 5}}", ".weight"),
        ("affinity", "{modes: [preferred, required], weight: {}}", ".weight"),
        ("affinity", "{modes: [preferred], weight: {max: 101}}", ".weight.max"),
        ("affinity", "{modes: [preferred], weight: {min: 0}}", ".weight.min"),
        ("affinity", "{requirements: [{}], topologyKey: {exp: a}}", ".requirements"),
        ("affinity", "{fieldRequirements: [{}], namespaceScope: Any}", ".fieldRequirements"),
        ("affinity", "{requirements: [{operator: In}]}", ".requirements[0].operator"),
        ("affinity", "{types: [nodeAffinity, podAffinity], requirements: [{}]}", ".types[1]"),
        ("affinity", "{types: [nodeAffinity], labelSelector: {}}", ".types[0]"),
        ("affinity", "{namespaceScope: Tenant}", ".namespaceScope"),
        (
            "affinity",
            "{namespaceScope: SameNamespace, namespaceSelector: {}}",
            ".namespaceSelector",
        ),
    ];
    for (list, matcher, path) in table {
        let paths = fault_paths(json!({"workloads": {"placement": {list: [yaml(matcher)]}}}));
        assert_eq!(paths, [format!("workloads.placement.{list}[0]{path}")], "{matcher}");
    }
    assert_eq!(
        fault_paths(yaml("workloads: {placement: {nodes: []}}")),
        ["workloads.placement.nodes"]
    );
}

#[test]
fn placement_of_any_shape_is_judged() {
    let cluster = cluster(
        "deny",
        "{nodeSelector: [{}], tolerations: [{}], topologySpreadConstraints: [{}], affinity: [{}]}",
    );
    for odd in [json!(7), json!("x"), json!([null, 7]), json!({"a": []})] {
        let term = json!({"labelSelector": odd, "matchLabelKeys": odd, "namespaces": odd});
        let terms = json!({"requiredDuringSchedulingIgnoredDuringExecution": [term]});
        let spec = json!({
            "nodeSelector": {"a": odd}, "tolerations": [odd], "topologySpreadConstraints": [term],
            "affinity": {"nodeAffinity": odd, "podAffinity": terms},
        });
        assert_eq!(cluster.write(workload(Pod, spec)).violations().len(), 4, "{odd}");
    }
}
