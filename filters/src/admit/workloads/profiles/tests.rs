use serde_json::{Value, json};
use tenantgate_api::WorkloadKind::{self, Job, Pod};

use crate::{
    admit::workloads::tests::{refused_fields, rule, workload},
    fixtures::{Cluster, Trial, fault_paths, yaml},
};

const FIELDS: [&str; 2] = ["seccompProfile", "appArmorProfile"];

fn cluster(action: &str, targets: &[&str], field: &str, matcher: &str) -> Cluster {
    let policy = json!({"targets": targets, "security": {format!("{field}s"): [yaml(matcher)]}});
    Cluster::oak(json!({"rules": [rule(action, policy)]}))
}

fn refused_values(trial: Trial<'_>) -> Vec<String> {
    trial.run().1.violations.into_iter().filter_map(|violation| violation.value).collect()
}

#[test]
fn targets_select_the_profiles_that_a_rule_judges() {
    let [init, main, debug] = ["initContainers[0]", "containers[0]", "ephemeralContainers[0]"];
    let table: [(&[&str], WorkloadKind, &[&str]); 9] = [
        (&[], Pod, &[init, main, debug]),
        (&[], Job, &[]),
        (&["pod"], Pod, &["securityContext"]),
        (&["pod", "pod/containers"], Pod, &["securityContext", main]),
        (&["pod/initcontainers", "pod/ephemeralcontainers"], Pod, &[init, debug]),
        (&["pod/volumes"], Pod, &[]),
        (&["job"], Job, &[init, main, debug]),
        (&["job"], Pod, &[]),
        (&["job/initcontainers"], Job, &[init]),
    ];
    let spec = yaml("{initContainers: [{}], containers: [{}], ephemeralContainers: [{}]}");
    for ((targets, kind, places), field) in
        table.into_iter().flat_map(|row| FIELDS.map(|it| (row, it)))
    {
        let cluster = cluster("allow", targets, field, "types: [RuntimeDefault]");
        let prefix = if kind == Pod { "spec" } else { "spec.template.spec" };
        let expected = places.iter().map(|place| match *place {
            "securityContext" => format!("spec.securityContext.{field}"),
            place => format!("the {field} of {prefix}.{place}"),
        });
        let refused = refused_fields(cluster.write(workload(kind, spec.clone())));
        assert_eq!(refused, Vec::from_iter(expected), "{targets:?} {kind}");
    }
}

#[test]
fn a_containers_profile_is_the_first_of_privilege_field_annotation_and_pod() {
    let named = |name| json!({"type": "Localhost", "localhostProfile": name});
    let none = Value::Null;
    // Privileged, its own field, its annotation, the Pod's field; then seccomp's and AppArmor's.
    let table = [
        (
            true,
            named("own"),
            json!("localhost/old"),
            named("pod"),
            ["Unconfined, as it is privileged"; 2],
        ),
        (false, named("own"), json!("localhost/old"), named("pod"), ["Localhost own"; 2]),
        (
            false,
            none.clone(),
            json!("localhost/old"),
            named("pod"),
            ["Localhost pod", "Localhost old"],
        ),
        (false, none.clone(), json!("unconfined"), none.clone(), ["unset", "Unconfined"]),
        (false, none.clone(), json!("runtime/default"), none.clone(), ["unset", "RuntimeDefault"]),
        (false, none.clone(), json!("garbled"), named("pod"), ["Localhost pod", "unset"]),
    ];
    for (privileged, own, annotation, default, expected) in table {
        for (field, expected) in FIELDS.into_iter().zip(expected) {
            let cluster = cluster(
                "allow",
                &["pod/containers", "job"],
                field,
                "{types: [Localhost], localhostProfiles: [{exact: [other]}]}",
            );
            let container =
                json!({"name": "c", "securityContext": {"privileged": privileged, field: own}});
            let spec = json!({"securityContext": {field: default}, "containers": [container]});
            let metadata = json!({"annotations": {"container.apparmor.security.beta.kubernetes.io/c": annotation}});
            let [mut pod, mut job] = [Pod, Job].map(|kind| workload(kind, spec.clone()));
            (pod["metadata"], job["spec"]["template"]["metadata"]) = (metadata.clone(), metadata);
            for object in [pod, job] {
                assert_eq!(refused_values(cluster.write(object)), [expected], "{field}");
            }
        }
    }
}

#[test]
fn names_narrow_only_localhost_and_an_unset_profile_matches_nothing() {
    let narrow =
        "{types: [RuntimeDefault, Localhost], localhostProfiles: [{exact: [a]}, {exp: ^b/}]}";
    let table = [
        (narrow, "{type: RuntimeDefault}", true),
        (narrow, "{type: Unconfined}", false),
        (narrow, "{type: Localhost, localhostProfile: b/c}", true),
        (narrow, "{type: Localhost, localhostProfile: c}", false),
        ("types: [Localhost]", "{type: Localhost, localhostProfile: c}", true),
        ("types: [Localhost]", "{type: Localhost}", false),
        ("types: [RuntimeDefault, Localhost, Unconfined]", "null", false),
    ];
    for ((matcher, profile, matches), field) in
        table.into_iter().flat_map(|row| FIELDS.map(|it| (row, it)))
    {
        let pod =
            workload(Pod, json!({"securityContext": {field: yaml(profile)}, "containers": [{}]}));
        let admits = |action| {
            cluster(action, &[], field, matcher).write(pod.clone()).violations().is_empty()
        };
        assert_eq!([admits("allow"), admits("deny")], [matches, !matches], "{matcher} {profile}");
    }
}

#[test]
fn windows_status_and_resize_are_exempt() {
    let cluster = cluster("deny", &[], "seccompProfile", "types: [Unconfined]");
    let table = [
        ("linux", None, 1),
        ("linux", Some("ephemeralcontainers"), 1),
        ("linux", Some("resize"), 0),
        ("linux", Some("status"), 0),
        ("windows", None, 0),
    ];
    for (os, subresource, refusals) in table {
        let debug = yaml("[{securityContext: {privileged: true}}]");
        let new = workload(Pod, json!({"os": {"name": os}, "ephemeralContainers": debug}));
        let update =
            Trial { old: Some(workload(Pod, json!({}))), subresource, ..cluster.write(new) };
        assert_eq!(update.violations().len(), refusals, "{os} {subresource:?}");
    }
}

#[test]
fn a_bad_matcher_is_a_fault_with_its_path() {
    let many_names =
        json!([{"types": ["Localhost"], "localhostProfiles": vec![json!({"exp": "a"}); 65]}]);
    let table = [
        (yaml("[{}]"), "[0].types"),
        (yaml("[{types: [Strict]}]"), "[0].types[0]"),
        (json!([{"types": vec!["Localhost"; 4]}]), "[0].types"),
        (yaml("[{types: [Unconfined], localhostProfiles: [{exp: a}]}]"), "[0].types"),
        (yaml("[{types: [Localhost], localhostProfiles: [{}]}]"), "[0].localhostProfiles[0]"),
        (yaml("[{types: [Localhost], localhostProfile: a}]"), "[0].localhostProfile"),
        (many_names, "[0].localhostProfiles"),
        (json!(vec![yaml("types: [Localhost]"); 65]), ""),
    ];
    for (list, path) in table {
        for field in FIELDS {
            let paths =
                fault_paths(json!({"workloads": {"security": {format!("{field}s"): list}}}));
            assert_eq!(paths, [format!("workloads.security.{field}s{path}")]);
        }
    }
    let mutation_only = yaml("workloads: {security: {hostUsers: false}}");
    assert_eq!(fault_paths(mutation_only), ["workloads.security.hostUsers"]);
}
