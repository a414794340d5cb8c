//! Holds our copies of the API server's Pod defaults and QoS classes to the API server itself.

use serde_json::{Value, json};
use tenantgate_filters::{
    admit::{defaults, workloads::qos},
    request::Resource,
};

use crate::shared;

#[test]
fn a_pod_gets_the_api_servers_defaults_and_qos_class() {
    for spec in specs() {
        let pod = json!({"metadata": {"name": "defaults"}, "spec": spec});
        let [ours, mut theirs] = both("", "Pod", pod);
        assert_eq!(qos::class_of(&ours["spec"]), theirs["status"]["qosClass"], "{spec}");
        // These come from admission plugins.
        for name in ["priority", "preemptionPolicy", "tolerations"] {
            theirs["spec"].as_object_mut().unwrap().remove(name);
        }
        assert_eq!(ours["spec"], theirs["spec"]);
    }
}

#[test]
fn a_template_gets_only_the_defaults_of_a_template() {
    for spec in specs() {
        let labels = json!({"app": "defaults"});
        let template = json!({"metadata": {"labels": labels}, "spec": spec});
        let spec = json!({"selector": {"matchLabels": labels}, "template": template});
        let deployment = json!({"metadata": {"name": "defaults"}, "spec": spec});
        let [ours, theirs] = both("apps", "Deployment", deployment);
        assert_eq!(ours["spec"]["template"]["spec"], theirs["spec"]["template"]["spec"]);
    }
}

#[test]
fn a_limit_range_gets_the_defaults_that_follow_from_its_bounds() {
    let containers = json!({
        "type": "Container", "max": {"cpu": "2", "memory": "1Gi"}, "default": {"cpu": "1"},
        "min": {"memory": "1Mi", "ephemeral-storage": "1Mi"},
    });
    let spec = json!({"limits": [containers, {"type": "Pod", "max": {"cpu": "4"}}]});
    let range = json!({"metadata": {"name": "defaults"}, "spec": spec});
    let [ours, theirs] = both("", "LimitRange", range);
    assert_eq!(ours["spec"], theirs["spec"]);
}

/// The object with our defaults, and from a dry run.
fn both(group: &str, kind: &str, mut object: Value) -> [Value; 2] {
    let resource = Resource {
        group: group.into(),
        version: "v1".into(),
        plural: format!("{}s", kind.to_lowercase()),
        namespace: Some("default".into()),
        name: None,
        subresource: None,
    };
    let path = format!("{}?dryRun=All", resource.collection_path(Some("default")));
    let theirs = shared::control_plane().admin().request("POST", &path).json(&object).send().ok();
    defaults::fill_in(&resource, kind, &mut object);
    [object, theirs.json()]
}

fn specs() -> Vec<Value> {
    let sized = |name, resources| json!({"name": name, "image": "web", "resources": resources});
    let limits = json!({"limits": {"cpu": 0.5, "memory": "1024Mi"}});
    let cpu = |amount| json!({"requests": {"cpu": amount}});
    let mut sidecar = sized("sidecar", cpu("100m"));
    sidecar["restartPolicy"] = "Always".into();
    let digest = format!("@sha256:{}", "0".repeat(64));
    let images = ["web", "web:1", "web:latest", "images.example:5000/web"];
    let images = images.into_iter().flat_map(|it| [it.to_owned(), format!("{it}{digest}")]);
    let images = images.enumerate().map(|(at, it)| json!({"name": format!("c{at}"), "image": it}));
    let serving = json!({
        "name": "a", "image": "web", "imagePullPolicy": "", "ports": [{"containerPort": 80}],
        "readinessProbe": {"httpGet": {"port": 80}},
    });
    let plain = sized("a", json!({}));
    let mut specs = vec![
        json!({"containers": images.collect::<Vec<_>>()}),
        json!({"containers": [serving], "hostNetwork": true, "schedulerName": ""}),
        json!({"containers": [sized("a", limits.clone())]}),
        json!({"containers": [sized("a", limits.clone())], "initContainers": [sized("i", json!({}))]}),
        json!({"containers": [sized("a", json!({"limits": {"cpu": 1}}))]}),
        json!({"containers": [sized("a", json!({"requests": {"cpu": 0, "ephemeral-storage": "1Gi"}}))]}),
        json!({"containers": [sized("a", json!({"requests": {"cpu": "0.0001", "memory": null}}))]}),
        json!({"containers": [plain], "resources": limits}),
        json!({"containers": [plain], "resources": cpu("1")}),
        json!({"containers": [sized("a", limits.clone())], "resources": {}}),
        json!({"containers": [sized("a", cpu("200m"))], "resources": {"limits": {"memory": "1Gi"}}}),
    ];
    for peak in ["100m", "300m"] {
        let (main, init) = (sized("a", cpu("200m")), sized("i", cpu(peak)));
        specs.push(
            json!({"containers": [main], "initContainers": [sidecar, init], "resources": limits}),
        );
    }
    for spec in &mut specs {
        spec["serviceAccountName"] = "default".into();
        spec["automountServiceAccountToken"] = false.into();
    }
    specs
}
