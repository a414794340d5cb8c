use serde_json::{Value, json};
use tenantgate_api::WorkloadKind::{self, CronJob, Deployment, Job, Pod, ReplicaSet};

use crate::{
    admit::workloads::{
        Workload,
        tests::{refused_fields, rule, workload},
    },
    fixtures::{Cluster, Trial, fault_paths, yaml},
    user::User,
};

/// `requests.cpu=Default:1 limits.cpu=Remove` as a rule's `resources`.
fn policies(text: &str) -> Value {
    let mut all = json!({});
    for (list, name, policy) in entries(text) {
        let (policy, value) = policy.split_once(':').map_or((policy, None), |(a, b)| (a, Some(b)));
        all[list][name] = json!({"policy": policy, "value": value});
    }
    all
}

/// `requests.cpu=1 limits.cpu=2` as a container's `resources`.
fn sized(text: &str) -> Value {
    let mut all = json!({});
    entries(text).for_each(|(list, name, value)| all[list][name] = value.into());
    all
}

fn entries(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    text.split_whitespace().map(|entry| {
        let ((list, name), value) =
            entry.split_once('=').map(|(key, it)| (key.split_once('.').unwrap(), it)).unwrap();
        (list, name, value)
    })
}

fn brief(holder: &Value) -> String {
    let all = ["requests", "limits"].into_iter().flat_map(|list| {
        let amounts = holder["resources"][list].as_object().into_iter().flatten();
        amounts.map(move |(name, it)| format!("{list}.{name}={}", it.as_str().unwrap()))
    });
    Vec::from_iter(all).join(" ")
}

/// `allow limits.cpu=Ratio:2; deny ...`, each with these targets.
fn cluster(targets: &[&str], rules: &str) -> Cluster {
    let rules = rules.split("; ").map(|it| {
        let (action, text) = it.split_once(' ').unwrap();
        rule(action, json!({"targets": targets, "resources": policies(text)}))
    });
    Cluster::oak(json!({"rules": Vec::from_iter(rules)}))
}

fn single(kind: WorkloadKind, resources: &str) -> Value {
    workload(kind, json!({"containers": [{"resources": sized(resources)}]}))
}

fn first(kind: WorkloadKind, object: &Value) -> String {
    brief(&Workload::new(kind, object).spec["containers"][0])
}

fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    let cells = |line| Vec::from_iter(str::split(line, '|').map(str::trim)).try_into().unwrap();
    table.trim().lines().map(cells)
}

#[test]
fn the_last_policy_mutates_and_the_last_matching_check_decides() {
    // The rules, what is sent, what is stored, and a part of the refusal.
    let table = "
        deny limits.cpu=Preserve | limits.cpu=1 | requests.cpu=1 limits.cpu=1 |
        audit requests.cpu=Default:0.1 | | requests.cpu=100m |
        deny requests.cpu=Default:1 | requests.cpu=0 | requests.cpu=0 |
        deny requests.cpu=Default:1 | limits.cpu=2 | requests.cpu=2 limits.cpu=2 |
        deny limits.cpu=Default:1n | | requests.cpu=1m limits.cpu=1m |
        deny limits.cpu=Remove | limits.cpu=2 | requests.cpu=2 |
        deny requests.cpu=Remove | requests.cpu=2 | |
        deny requests.cpu=Remove | requests.cpu=1 limits.cpu=2 | requests.cpu=2 limits.cpu=2 | is given a request
        deny limits.cpu=MatchRequest | requests.cpu=1 limits.cpu=2 | requests.cpu=1 limits.cpu=1 |
        allow limits.cpu=MatchRequest | | |
        deny limits.cpu=MatchRequest | requests.cpu=1e40 | requests.cpu=1e40 limits.cpu=1e40 |
        deny limits.memory=MatchRequest | requests.memory=1Ki limits.memory=1024 | requests.memory=1Ki limits.memory=1024 |
        deny limits.cpu=Ratio:1.5 | requests.cpu=101m | requests.cpu=101m limits.cpu=151m |
        deny limits.memory=Ratio:1.5 | requests.memory=1Gi | requests.memory=1Gi limits.memory=1536Mi |
        deny limits.memory=Ratio:2 | requests.memory=1500m limits.memory=3 | requests.memory=1500m limits.memory=3 |
        deny limits.memory=Ratio:2 | requests.memory=1100m limits.memory=2200m | requests.memory=1100m limits.memory=2200m |
        deny limits.memory=Ratio:1 | requests.memory=1100m | requests.memory=1100m limits.memory=1100m |
        deny limits.memory=Ratio:1.5 | requests.memory=3 | requests.memory=3 limits.memory=4 |
        deny requests.cpu=Default:1 limits.cpu=Ratio:2 | | requests.cpu=1 limits.cpu=2 |
        deny limits.cpu=Ratio:1.5 | requests.cpu=101m limits.cpu=152m | requests.cpu=101m limits.cpu=152m | at most 151m, 1.5 times the request of 101m
        deny limits.cpu=Ratio:2 | | | needs a request, and
        deny limits.cpu=Ratio:2 | requests.cpu=0 | requests.cpu=0 | above 0
        deny limits.cpu=Ratio:2 | requests.cpu=1e999999999 | requests.cpu=1e999999999 | below 1.7e29
        deny limits.cpu=Ratio:2 | requests.cpu=1 limits.cpu=1e40 | requests.cpu=1 limits.cpu=1e40 | at most 2,
        deny limits.cpu=Ratio:1e29 | requests.cpu=2 | requests.cpu=2 | less than 1.7e29
        deny limits.cpu=Ratio:1e29 | requests.cpu=2 limits.cpu=9 | requests.cpu=2 limits.cpu=9 |
        deny limits.cpu=Remove; deny limits.cpu=Preserve | limits.cpu=1 | requests.cpu=1 limits.cpu=1 |
        deny limits.cpu=Remove; audit limits.cpu=Default:1 | | requests.cpu=1 limits.cpu=1 |
        deny limits.cpu=Remove; deny requests.cpu=Preserve | limits.cpu=1 | requests.cpu=1 |
        deny limits.cpu=Default:9; deny limits.cpu=Ratio:2 | requests.cpu=1 | requests.cpu=1 limits.cpu=2 |
        deny limits.cpu=Ratio:2; deny limits.cpu=Ratio:4 | requests.cpu=1 | requests.cpu=1 limits.cpu=4 | request of 1 (spec.rules[0])
        deny limits.cpu=Ratio:2; allow limits.cpu=Ratio:4 | requests.cpu=1 | requests.cpu=1 limits.cpu=4 |
        allow limits.cpu=Ratio:4; deny limits.cpu=Ratio:2 | requests.cpu=1 limits.cpu=3 | requests.cpu=1 limits.cpu=3 | (spec.rules[1])
        allow limits.cpu=Ratio:4; allow limits.cpu=Ratio:2 | requests.cpu=1 limits.cpu=3 | requests.cpu=1 limits.cpu=3 |
        allow limits.cpu=Remove; allow limits.cpu=Ratio:2 | requests.cpu=1 limits.cpu=3 | requests.cpu=1 limits.cpu=3 | must not be set, or must be set to at most 2
        audit limits.cpu=Ratio:2 | requests.cpu=1 limits.cpu=3 | requests.cpu=1 limits.cpu=3 |";
    for row @ [rules, sent, expected, refusal] in rows(table) {
        let (stored, findings) = cluster(&["pod/containers"], rules).write(single(Pod, sent)).run();

        let said = findings.refusal("it").unwrap_or_default();
        assert_eq!(first(Pod, &stored), expected, "{row:?}");
        assert!(said.contains(refusal) && said.is_empty() == refusal.is_empty(), "{row:?} {said}");
        assert!(findings.violations.iter().all(|it| it.reason == "ForbiddenPodResources"));
        assert_eq!(findings.audits.len(), usize::from(rules.starts_with("audit limits")));
    }
}

#[test]
fn targets_select_the_places_and_only_some_resources_exist_at_pod_level() {
    let [pod, init, main] = ["", ".initContainers[0]", ".containers[0]"];
    let table: [(&[&str], _, _, &[&str]); 9] = [
        (&[], Pod, "cpu", &[pod, init, main]),
        (&[], Pod, "ephemeral-storage", &[init, main]),
        (&[], Deployment, "cpu", &[]),
        (&["pod"], Pod, "cpu", &[pod]),
        (&["pod/initcontainers"], Pod, "cpu", &[init]),
        (&["deployment"], Pod, "cpu", &[]),
        (&["deployment"], Deployment, "cpu", &[pod, init, main]),
        (&["job"], Job, "ephemeral-storage", &[init, main]),
        (&["cronjob/containers", "job"], CronJob, "cpu", &[main]),
    ];
    let spec = json!({"initContainers": [{}], "containers": [{}], "ephemeralContainers": [{}]});
    for (targets, kind, name, places) in table {
        let cluster = cluster(targets, &format!("deny limits.{name}=Ratio:2"));
        let object = workload(kind, spec.clone());

        let root = Workload::new(kind, &object).path("");
        let root = root.trim_end_matches('.');
        let expected = places.iter().map(|it| format!("{root}{it}.resources.limits[{name:?}]"));
        assert_eq!(refused_fields(cluster.write(object)), Vec::from_iter(expected), "{targets:?}");
    }
}

#[test]
fn the_pod_level_is_created_and_completed_but_never_made_too_small() {
    // The target, the rule, what each of two containers and the Pod state, and the Pod's result.
    let table = "
        pod | requests.cpu=Default:1 | | | requests.cpu=1
        pod | limits.cpu=Default:1 | | | requests.cpu=1 limits.cpu=1
        pod | limits.cpu=Default:4 | requests.cpu=1 | | requests.cpu=2 limits.cpu=4
        pod | limits.cpu=Default:4 | requests.cpu=1 limits.cpu=5 | |
        | requests.cpu=Default:1 | | |
        | requests.cpu=Default:3 | requests.cpu=1 requests.memory=1Mi | | requests.cpu=3 requests.memory=2Mi
        pod | requests.cpu=Default:3 limits.memory=Ratio:2 | requests.memory=1Mi | | requests.cpu=3 requests.memory=2Mi limits.memory=4Mi
        pod/containers | requests.cpu=Default:1 | | requests.memory=1Mi | requests.cpu=2 requests.memory=1Mi
        pod/containers | requests.cpu=Default:1 | requests.cpu=1 | requests.memory=1Mi | requests.memory=1Mi
        pod | requests.cpu=Remove | requests.cpu=1 | requests.cpu=3 |
        pod | limits.hugepages-2Mi=MatchRequest | | requests.hugepages-2Mi=2Mi | requests.hugepages-2Mi=2Mi limits.hugepages-2Mi=2Mi";
    for row @ [target, policies, each, own, expected] in rows(table) {
        let cluster =
            cluster(&Vec::from_iter(target.split_whitespace()), &format!("deny {policies}"));
        let own = Some(sized(own)).filter(|_| !own.is_empty());
        let spec =
            json!({"containers": vec![json!({"resources": sized(each)}); 2], "resources": own});

        let (stored, findings) = cluster.write(workload(Pod, spec)).run();

        assert_eq!(
            (brief(&stored["spec"]), findings.refusal("it")),
            (expected.into(), None),
            "{row:?}"
        );
        assert_eq!(stored["spec"]["resources"].is_null(), expected.is_empty(), "{row:?}");
    }
}

#[test]
fn a_pod_for_windows_has_no_pod_level() {
    let cluster = cluster(&[], "deny requests.cpu=Default:1 limits.cpu=Ratio:2");
    let spec = json!({"os": {"name": "windows"}, "containers": [{}]});

    let (stored, findings) = cluster.write(workload(Pod, spec)).run();

    assert_eq!(first(Pod, &stored), "requests.cpu=1 limits.cpu=2");
    assert!(stored["spec"]["resources"].is_null() && !findings.is_refused());
}

#[test]
fn mutating_a_result_again_changes_nothing() {
    let states =
        ["", "requests.cpu=1", "limits.cpu=4", "requests.cpu=1 limits.cpu=4", "limits.memory=1"];
    let limits = ["Preserve", "Default:3", "Remove", "MatchRequest", "Ratio:2"];
    for (request, limit) in limits[..3].iter().flat_map(|it| limits.map(|limit| (it, limit))) {
        let rules = format!("audit requests.cpu={request}; audit limits.cpu={limit}");
        for (kind, targets) in [(Pod, &[][..]), (Pod, &["pod"]), (Job, &["job"])] {
            let cluster = cluster(targets, &rules);
            for (own, each) in states.iter().flat_map(|own| states.map(|each| (own, each))) {
                let own = Some(sized(own)).filter(|_| !own.is_empty());
                let spec = json!({"containers": [{"resources": sized(each)}], "resources": own});

                let (once, _) = cluster.write(workload(kind, spec.clone())).run();
                assert_eq!(cluster.write(once.clone()).run().0, once, "{rules} {kind} {spec}");
            }
        }
    }
}

#[test]
fn the_defaults_of_a_limit_range_come_first_for_a_pod_only() {
    let item = |cpu| json!({"type": "Container", "defaultRequest": {"cpu": cpu}});
    let range =
        json!({"metadata": {"namespace": "oak-web"}, "spec": {"limits": [item("7"), item("1")]}});
    let table = [
        (Pod, "requests.cpu=Default:3 limits.cpu=Ratio:2", "requests.cpu=1 limits.cpu=2"),
        (Pod, "requests.cpu=Default:3", ""),
        (Job, "requests.cpu=Default:3", "requests.cpu=3"),
    ];
    for (kind, policies, expected) in table {
        let cluster = cluster(&["pod/containers", "job/containers"], &format!("deny {policies}"));
        let others = vec![("limitranges", range.clone())];
        let (stored, _) = Trial { others, ..cluster.write(single(kind, "")) }.run();
        assert_eq!(first(kind, &stored), expected);
    }
}

#[test]
fn a_template_is_read_as_it_is_written() {
    let table = [
        ("requests.cpu=Default:1", "requests.cpu=1 limits.cpu=2", 0),
        ("requests.cpu=Default:3", "limits.cpu=2", 0),
        ("limits.cpu=MatchRequest", "limits.cpu=2", 1),
    ];
    for (policies, expected, violations) in table {
        let cluster = cluster(&["job/containers"], &format!("deny {policies}"));
        let (stored, findings) = cluster.write(single(Job, "limits.cpu=2")).run();
        assert_eq!((first(Job, &stored), findings.violations.len()), (expected.into(), violations));
    }
}

#[test]
fn an_update_is_mutated_only_where_the_template_may_change() {
    let targets = ["pod/containers", "job/containers", "replicaset/containers"];
    let cluster = cluster(&targets, "deny limits.cpu=MatchRequest");
    let (loose, tight) = ("requests.cpu=1 limits.cpu=2", "requests.cpu=1 limits.cpu=1");
    let update =
        |kind, old, new| Trial { old: Some(single(kind, old)), ..cluster.write(single(kind, new)) };
    let mut terminating = single(ReplicaSet, loose);
    terminating["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    let controller = User::of_kubernetes("deployment-controller");
    let resize = Some("resize");

    let table = [
        (Pod, update(Pod, loose, loose), loose, false),
        (Job, update(Job, loose, loose), loose, false),
        (Pod, update(Pod, tight, loose), tight, false),
        (Job, update(Job, tight, loose), tight, false),
        (ReplicaSet, update(ReplicaSet, loose, loose), loose, false),
        (ReplicaSet, update(ReplicaSet, "requests.cpu=2 limits.cpu=2", loose), tight, false),
        (
            ReplicaSet,
            Trial { old: Some(terminating), ..update(ReplicaSet, loose, loose) },
            loose,
            false,
        ),
        (ReplicaSet, Trial { user: controller, ..update(ReplicaSet, tight, loose) }, loose, true),
        (Pod, Trial { subresource: resize, ..update(Pod, tight, loose) }, loose, true),
        (
            Pod,
            Trial { subresource: resize, ..update(Pod, "requests.cpu=1500m limits.cpu=2", loose) },
            loose,
            true,
        ),
        (Pod, Trial { subresource: Some("status"), ..update(Pod, tight, loose) }, loose, false),
    ];
    for (row, (kind, trial, expected, is_refused)) in table.into_iter().enumerate() {
        let (stored, findings) = trial.run();
        assert_eq!(
            (first(kind, &stored), findings.is_refused()),
            (expected.into(), is_refused),
            "{row}"
        );
    }
}

#[test]
fn no_shape_of_resources_panics_or_escapes() {
    let cluster = cluster(&[], "deny requests.cpu=Default:1 requests.a=Remove limits.cpu=Ratio:2");
    for odd in [
        json!(7),
        json!("x"),
        json!([[]]),
        json!({"requests": 7}),
        json!({"requests": {"cpu": []}}),
    ] {
        let spec = json!({"containers": [{"resources": odd}, odd], "resources": odd});
        assert!(cluster.write(workload(Pod, spec)).run().1.is_refused(), "{odd}");
    }
}

#[test]
fn each_fault_has_its_path() {
    let table = r#"
        resources: {} | resources
        resources: [cpu] | resources
        resources: {limits: {cpu: {policy: 7}}} | resources
        resources: {requests: {}, limit: {}} | resources.limit resources.requests
        resources: {limits: {cpu: {policy: Remove, valve: 1}}} | resources.limits["cpu"].valve
        resources: {limits: {cpu: {}}} | resources.limits["cpu"].policy
        resources: {limits: {"a b": {policy: Remove}}} | resources.limits["a b"]
        resources: {requests: {cpu: {policy: MatchRequest}}} | resources.requests["cpu"].policy
        resources: {requests: {cpu: {policy: Default}}} | resources.requests["cpu"].value
        resources: {requests: {cpu: {policy: Default, value: -1}}} | resources.requests["cpu"].value
        resources: {requests: {cpu: {policy: Default, value: "1e99"}}} | resources.requests["cpu"].value
        resources: {requests: {cpu: {policy: Default, value: [1]}}} | resources.requests["cpu"].value
        resources: {requests: {cpu: {policy: Preserve, value: 1}}} | resources.requests["cpu"].value
        resources: {limits: {cpu: {policy: Ratio, value: 999m}}} | resources.limits["cpu"].value
        resources: {limits: {a/gpu: {policy: Ratio, value: 1}}} | resources.limits["a/gpu"].policy
        resources: {requests: {cpu: {policy: Remove}}, limits: {cpu: {policy: Ratio, value: 1}}} | resources.limits["cpu"].policy
        targets: [pod], resources: {limits: {a/gpu: {policy: Remove}}} | resources.limits["a/gpu"]
        targets: [job, job/volumes, pod/ephemeralcontainers], resources: {limits: {a/gpu: {policy: Remove}}} | targets[1] targets[2]
        resources: {requests: {cpu: {policy: Default, value: 0}}, limits: {cpu: {policy: Ratio, value: 1.5}}} |
        resources: {limits: {"{{ .a }}": {policy: Remove}, cpu: {policy: "{{ .b }}", value: 1}, memory: {policy: Ratio, value: "{{ .c }}"}}} |"#;
    for [workloads, expected] in rows(table) {
        let paths = fault_paths(yaml(&format!("workloads: {{{workloads}}}")));
        assert_eq!(paths.join(" ").replace("workloads.", ""), expected, "{workloads}");
    }
}
