use serde_json::{Value, json};
use tenantgate_api::WorkloadKind;

use super::image;
use crate::fixtures::{Cluster, Trial};

pub(super) fn rule(action: &str, workloads: Value) -> Value {
    json!({"enforce": {"action": action, "workloads": workloads}})
}

pub(super) fn workload(kind: WorkloadKind, spec: Value) -> Value {
    let spec = match kind {
        WorkloadKind::Pod => spec,
        WorkloadKind::CronJob => json!({"jobTemplate": {"spec": {"template": {"spec": spec}}}}),
        _ => json!({"template": {"spec": spec}}),
    };
    let (group, kind) = kind.group_and_kind();
    let version = format!("{group}/v1");
    json!({"apiVersion": version.trim_start_matches('/'), "kind": kind, "spec": spec})
}

fn pod(image: &str) -> Value {
    workload(WorkloadKind::Pod, json!({"containers": [{"image": image}]}))
}

fn with_every_part(image: &str) -> Value {
    let list = json!([{"image": image}]);
    json!({
        "initContainers": list, "containers": list, "ephemeralContainers": list,
        "volumes": [{"emptyDir": {}}, {"image": {"reference": image}}],
    })
}

pub(super) fn refused_fields(trial: Trial<'_>) -> Vec<String> {
    trial.run().1.violations.into_iter().map(|violation| violation.field).collect()
}

#[test]
fn a_reference_has_a_host_only_when_it_spells_one_out() {
    let table = [
        ("images.example/shop/web:1", Some("images.example"), false),
        ("images.example:5000/web", Some("images.example:5000"), true),
        ("localhost/web:latest@sha256:00", Some("localhost"), true),
        ("[fd00::1]:5000/web@sha256:00", Some("[fd00::1]:5000"), false),
        ("web:1.2", None, false),
        ("shop/web", None, true),
        ("Shop/web", None, true),
        ("images.example:x@other.example/web:1", None, false),
        ("https://images.example/web", None, true),
    ];
    for (reference, host, latest) in table {
        assert_eq!((image::host(reference), image::is_latest(reference)), (host, latest));
    }
}

#[test]
fn targets_select_the_images_that_a_rule_judges() {
    use WorkloadKind::{CronJob, Deployment, Pod};
    let [init, main, debug, volume] = [
        "initContainers[0].image",
        "containers[0].image",
        "ephemeralContainers[0].image",
        "volumes[1].image.reference",
    ];
    let table: [(&[&str], _, _, &[&str]); 9] = [
        (&[], Pod, "spec", &[init, main, debug, volume]),
        (&[], Deployment, "", &[]),
        (&["pod"], Pod, "", &[]),
        (&["pod/initcontainers", "pod/volumes"], Pod, "spec", &[init, volume]),
        (&["pod/ephemeralcontainers"], Pod, "spec", &[debug]),
        (&["deployment"], Pod, "", &[]),
        (&["deployment"], Deployment, "spec.template.spec", &[init, main, debug, volume]),
        (&["deployment/containers", "job"], Deployment, "spec.template.spec", &[main]),
        (&["cronjob/volumes"], CronJob, "spec.jobTemplate.spec.template.spec", &[volume]),
    ];
    for (targets, kind, prefix, fields) in table {
        for (action, exp) in [("deny", "^bad"), ("allow", "^good")] {
            let rule = rule(action, json!({"targets": targets, "registries": [{"exp": exp}]}));
            let cluster = Cluster::oak(json!({"rules": [rule]}));
            let refused = refused_fields(cluster.write(workload(kind, with_every_part("bad"))));
            let expected: Vec<_> = fields.iter().map(|it| format!("{prefix}.{it}")).collect();
            assert_eq!(refused, expected, "{action} {targets:?} {kind}");
        }
    }
}

#[test]
fn targets_alone_judge_the_kind_and_any_target_brings_in_scheduler_and_qos() {
    for listed in WorkloadKind::ALL {
        let targets = json!([format!("{listed}/volumes").to_lowercase()]);
        let policies = json!({
            "targets": targets, "qosClasses": ["BestEffort"], "schedulers": [{"exp": "^default"}],
        });
        for kind in WorkloadKind::ALL {
            let count = |rule: Value| {
                let cluster = Cluster::oak(json!({"rules": [rule]}));
                cluster.write(workload(kind, json!({"containers": [{}]}))).violations().len()
            };
            let counts = [
                count(rule("deny", json!({"targets": targets}))),
                count(rule("allow", json!({"targets": targets}))),
                count(rule("deny", policies.clone())),
            ];
            assert_eq!(counts, if kind == listed { [1, 0, 2] } else { [0, 1, 0] }, "{kind}");
        }
    }
}

#[test]
fn a_dotted_host_in_exact_matches_its_images_and_doubt_goes_against_the_image() {
    let table = [
        ("allow", "images.example", false, "images.example/a/b:1", true),
        ("allow", "images.example", false, "images.example.test/a", false),
        ("allow", "images.example", false, "images.example:5000/a", false),
        ("allow", "images.example/a", false, "images.example/a/b", false),
        ("allow", "localhost", false, "localhost/a", false),
        ("deny", "images.example", false, "IMAGES.example/a", false),
        ("allow", "docker.io", false, "web", false),
        ("deny", "docker.io", false, "web", false),
        ("deny", "docker.io", false, "index.docker.io/shop/web", false),
        ("deny", "docker.io", false, "images.example/web", true),
        ("deny", "docker.io", true, "web", false),
        ("allow", "docker.io", true, "web", false),
    ];
    for (action, exact, negate, image, admitted) in table {
        let rule = rule(action, json!({"registries": [{"exact": [exact], "negate": negate}]}));
        let violations = Cluster::oak(json!({"rules": [rule]})).write(pod(image)).violations();
        assert_eq!(violations.is_empty(), admitted, "{action} {exact} {negate} {image}");
    }
}

#[test]
fn the_options_hold_for_every_image_of_a_pod() {
    let options = [
        json!({"containerRegistries": {"allowed": ["other.example"]}}),
        json!({"containerRegistries": {}}),
        json!({"imagePullPolicies": ["Always"]}),
    ];
    for spec in options {
        let pod = workload(WorkloadKind::Pod, with_every_part("images.example/web:1"));
        assert_eq!(Cluster::oak(spec.clone()).write(pod).violations().len(), 4, "{spec}");
    }
}

#[test]
fn a_new_image_under_an_old_pull_policy_is_a_new_violation() {
    let cluster = Cluster::oak(json!({"imagePullPolicies": ["Always"]}));
    let update = |image| Trial { old: Some(pod("web:1")), ..cluster.write(pod(image)) };
    assert_eq!(update("web:1").violations(), [""; 0]);
    assert_eq!(
        update("private:1").violations(),
        [
            r#"spec.containers[0].image "private:1" has the pull policy "IfNotPresent"; allowed: Always (spec.imagePullPolicies)"#
        ]
    );
}

#[test]
fn qos_ignores_the_status_and_gives_a_template_its_pods_requests() {
    let policy = json!({"targets": ["pod", "job"], "qosClasses": ["Guaranteed"]});
    let cluster = Cluster::oak(json!({"rules": [rule("allow", policy)]}));
    let mut claiming = pod("web");
    claiming["status"] = json!({"qosClass": "Guaranteed"});
    assert_eq!(refused_fields(cluster.write(claiming)), ["the QoS class"]);
    let limited = json!({"containers": [{"resources": {"limits": {"cpu": 1, "memory": "1Gi"}}}]});
    assert_eq!(cluster.write(workload(WorkloadKind::Job, limited)).violations(), [""; 0]);
}

#[test]
fn a_bad_value_is_a_fault_with_its_path() {
    let bad = json!({
        "registries": [{"exp": "(", "policy": ["Sometimes"]}], "qosClasses": ["Gold"], "schedulers": [{}],
    });
    let spec = json!({"containerRegistries": {"allowedRegex": "("}, "rules": [rule("deny", bad)]});
    let (_, findings) = Cluster::oak(spec).write(pod("web")).run();
    let invalid = findings.violations.iter().filter(|it| it.reason == "InvalidTenant");
    let paths = invalid.map(|it| it.source.trim_start_matches("spec.rules[0].enforce.workloads."));
    let expected = [
        "spec.containerRegistries.allowedRegex",
        "schedulers[0]",
        "registries[0].policy[0]",
        "registries[0].exp",
        "qosClasses[0]",
    ];
    assert_eq!(paths.collect::<Vec<_>>(), expected);
}

#[test]
fn a_pod_of_any_shape_is_judged() {
    let cluster =
        Cluster::oak(json!({"rules": [rule("deny", json!({"qosClasses": ["BestEffort"]}))]}));
    for odd in [json!(7), json!("x"), json!([null, 7, []]), json!({"limits": 7, "requests": []})] {
        let container = json!({"resources": odd, "ports": odd, "livenessProbe": odd, "image": odd});
        let specs = [
            odd.clone(),
            json!({"containers": odd, "volumes": odd, "resources": odd}),
            json!({"containers": [container], "volumes": [{"image": odd}], "hostNetwork": true}),
        ];
        for spec in specs {
            let trial = cluster.write(workload(WorkloadKind::Pod, spec));
            assert_eq!(refused_fields(trial), ["the QoS class"]);
        }
    }
}
