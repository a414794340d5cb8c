//! What becomes of a Pod, its ephemeral containers and a claim once they exist.

use serde_json::{Value, json};

use super::{one_of, pod, set, with_entries};
use crate::fixtures::{Cluster, Trial};

fn update(cluster: &Cluster, old: &Value, new: Value, part: Option<&'static str>) -> Value {
    let trial = Trial { old: Some(old.clone()), subresource: part, ..cluster.write(new) };
    let (stored, findings) = trial.run();
    assert_eq!(findings.refusal("it"), None);
    stored
}

fn as_sent(object: &Value) -> Value {
    with_entries(json!([])).write(object.clone()).run().0
}

fn locked(targets: Value) -> Value {
    json!({
        "targets": targets,
        "security": {"readOnlyRootFilesystem": true}, "registries": {"imagePullPolicy": "Never"},
    })
}

fn placed() -> Cluster {
    let mut workloads = locked(json!([]));
    workloads["placement"] = json!({
        "nodeSelector": {"pool": "a"}, "affinity": one_of("zone", 2),
        "tolerations": [{"key": "pool", "effect": "NoExecute", "tolerationSeconds": 60}],
    });
    with_entries(json!([{"workloads": workloads}]))
}

#[test]
fn targets_choose_the_containers_that_change() {
    let table = [
        (json!([]), [true, true, true]),
        (json!(["pod"]), [true, true, true]),
        (json!(["pod/containers", "pod"]), [true, true, true]),
        (json!(["pod/containers"]), [true, false, false]),
        (json!(["pod/initcontainers"]), [false, true, false]),
        (json!(["pod/ephemeralcontainers"]), [false, false, true]),
        (json!(["pod/initcontainers", "pod/ephemeralcontainers"]), [false, true, true]),
    ];
    for (targets, expected) in table {
        let cluster = with_entries(json!([{"workloads": locked(targets.clone())}]));
        let sidecar = json!({"name": "side", "image": "web:1", "restartPolicy": "Always"});
        let old = cluster.write(pod(json!({"initContainers": [sidecar]}))).run().0;
        let mut new = old.clone();
        new["spec"]["ephemeralContainers"] = json!([{"name": "debug", "image": "web:1"}]);
        let spec = &update(&cluster, &old, new, Some("ephemeralcontainers"))["spec"];
        let all = ["containers", "initContainers", "ephemeralContainers"].map(|it| &spec[it][0]);
        assert_eq!(all.map(|it| it["imagePullPolicy"] == "Never"), expected, "{targets}");
        assert_eq!(all.map(|it| it["securityContext"]["readOnlyRootFilesystem"] == true), expected);
    }
}

#[test]
fn only_new_ephemeral_containers_change_and_conditions_see_the_stored_pod() {
    let mut workloads = locked(json!([]));
    workloads["placement"] = json!({"nodeSelector": {"pool": "a"}});
    let cluster = with_entries(json!([
        {"conditions": [{"expression": "object.spec.nodeName == 'stored'"}], "workloads": workloads},
        {
            "conditions": [{"expression": "object.spec.ephemeralContainers[1].imagePullPolicy == 'Never'"}],
            "workloads": {"registries": {"imagePullPolicy": "Always"}},
        },
        {"conditions": [{"expression": "object.absent"}], "workloads": {"security": {"hostUsers": false}}},
    ]));
    let [first, second] = ["first", "second"].map(|it| json!({"name": it, "image": "web:1"}));
    for os in ["linux", "windows"] {
        let spec =
            |node, all| json!({"os": {"name": os}, "nodeName": node, "ephemeralContainers": all});
        let old = pod(spec("stored", json!([first])));
        let new = pod(spec("claimed", json!([first, second])));
        let mut expected = as_sent(&new);
        let added = &mut expected["spec"]["ephemeralContainers"][1];
        added["imagePullPolicy"] = "Always".into();
        if os == "linux" {
            added["securityContext"] = json!({"readOnlyRootFilesystem": true});
        }
        assert_eq!(
            update(&cluster, &old, new, Some("ephemeralcontainers"))["spec"],
            expected["spec"]
        );
    }
}

#[test]
fn an_update_never_brings_a_mutation_to_an_older_pod() {
    let old = pod(json!({}));
    let new = pod(json!({"containers": [{"name": "app", "image": "web:2"}]}));
    for part in [None, Some("status"), Some("resize")] {
        assert_eq!(update(&placed(), &old, new.clone(), part)["spec"], as_sent(&new)["spec"]);
    }
}

#[test]
fn a_manifest_that_is_sent_again_keeps_what_it_was_given() {
    let spec = json!({"nodeSelector": {"pool": "b"}, "tolerations": [{"key": "own"}], "affinity": one_of("rack", 2)});
    for manifest in [pod(json!({})), pod(spec)] {
        let stored = placed().write(manifest.clone()).run().0;
        assert_eq!(update(&placed(), &stored, manifest, None), stored);
    }
}

#[test]
fn a_real_change_is_left_for_the_api_server_to_judge() {
    let stored = placed().write(pod(json!({}))).run().0;
    for (path, value) in [
        ("spec.tolerations.0.tolerationSeconds", json!(5)),
        ("spec.nodeSelector", json!({"disk": "fast"})),
    ] {
        let mut new = stored.clone();
        set(&mut new, path, &value);
        assert_eq!(update(&placed(), &stored, new.clone(), None), new);
    }
}

#[test]
fn a_claim_keeps_its_classes_when_the_default_changes() {
    let requests = json!([{"exactly": {}}, {"firstAvailable": [{"deviceClassName": "own"}, {}]}]);
    let claim = json!({
        "apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim",
        "spec": {"devices": {"requests": requests}},
    });
    let [first, second] = ["a", "b"].map(|it| with_entries(json!([{"devices": {"class": it}}])));
    let stored = first.write(claim.clone()).run().0;
    assert_eq!(update(&second, &stored, claim, None), stored);
}

#[test]
fn a_cleared_field_stays_cleared_unless_a_gate_lets_the_pod_gain_it() {
    let placement = json!({"nodeSelector": {}, "affinity": {}});
    let cluster =
        with_entries(json!([{"action": "replace", "workloads": {"placement": placement}}]));
    for (gates, gains) in [(json!([]), false), (json!([{"name": "wait"}]), true)] {
        let manifest = pod(json!({
            "schedulingGates": gates, "nodeSelector": {"pool": "b"}, "affinity": one_of("rack", 1),
        }));
        let stored = cluster.write(manifest.clone()).run().0;
        let expected = if gains { as_sent(&manifest) } else { stored.clone() };
        assert_eq!(update(&cluster, &stored, manifest, None), expected);
    }
}
