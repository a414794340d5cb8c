use serde_json::{Value, json};

use crate::fixtures::{Cluster, Trial};

fn controller(kind: &str) -> Value {
    let spec = json!({"template": {"spec": {"containers": [{"image": "web"}]}}});
    let (version, spec) = match kind {
        "CronJob" => ("batch/v1", json!({"jobTemplate": {"spec": spec}})),
        "Job" => ("batch/v1", spec),
        _ => ("apps/v1", spec),
    };
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": "web"}, "spec": spec})
}

fn warnings(trial: Trial<'_>) -> Vec<String> {
    let (_, findings) = trial.run();
    assert!(!findings.is_refused() && findings.audits.is_empty() && findings.notices.is_empty());
    findings.warnings
}

fn best_effort(action: &str) -> Value {
    json!({"enforce": {"action": action, "workloads": {"qosClasses": ["BestEffort"]}}})
}

#[test]
fn a_pod_is_rehearsed_as_its_controller_and_not_as_the_writer() {
    let table = [
        ("Deployment", "replicaset"),
        ("StatefulSet", "statefulset"),
        ("DaemonSet", "daemon-set"),
        ("Job", "job"),
        ("CronJob", "job"),
    ];
    for (kind, account) in table {
        let account = format!("system:serviceaccount:kube-system:{account}-controller");
        for (audience, expected) in [(account.as_str(), 1), ("owner", 0)] {
            let mut rule = best_effort("deny");
            rule["audience"] = json!([{"kind": "User", "name": audience}]);
            let cluster = Cluster::oak(json!({"rules": [rule, best_effort("audit")]}));
            assert_eq!(warnings(cluster.write(controller(kind))).len(), expected, "{kind}");
        }
    }
}

#[test]
fn subresources_and_objects_on_their_way_out_get_no_forecast() {
    let cluster = Cluster::oak(json!({"rules": [best_effort("deny")]}));
    let update = |object: Value| Trial { old: Some(object.clone()), ..cluster.write(object) };
    let mut object = controller("Deployment");
    for (subresource, expected) in [(None, 1), (Some("scale"), 0), (Some("status"), 0)] {
        assert_eq!(warnings(Trial { subresource, ..update(object.clone()) }).len(), expected);
    }
    object["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    assert_eq!(warnings(update(object)), [""; 0]);
}

#[test]
fn mutations_come_before_the_forecast() {
    let conditions = json!([{"expression": "!has(object.spec.runtimeClassName)"}]);
    let rules = json!([{"enforce": {"conditions": conditions, "workloads": {"targets": ["pod"]}}}]);
    for (classes, expected) in [(Value::Null, 1), (json!({"default": "sandboxed"}), 0)] {
        let cluster = Cluster::oak(json!({"rules": rules, "runtimeClasses": classes}));
        assert_eq!(warnings(cluster.write(controller("Job"))).len(), expected);
    }
}

#[test]
fn a_broken_pod_rule_warns_and_does_not_refuse_the_controller() {
    let rule = json!({"enforce": {"workloads": {"qosClasses": ["Gold"]}}});
    let warnings = warnings(Cluster::oak(json!({"rules": [rule]})).write(controller("Deployment")));
    assert!(warnings[0].contains("cannot be judged until the Tenant is corrected"), "{warnings:?}");
}
