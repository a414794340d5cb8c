//! Holds our copy of the placement that Kubernetes adds to a Pod to Kubernetes itself.

use serde_json::{Value, json};
use tenantgate_filters::admit::defaults;
use tenantgate_integration::{ControlPlane, wait_until};

use crate::shared;

const PODS: &str = "/api/v1/namespaces/default/pods";

#[test]
fn a_pod_gets_the_default_tolerations_that_it_does_not_have() {
    let lost = "node.kubernetes.io/unreachable";
    let lists = [
        Value::Null,
        json!([{"operator": "Exists"}]),
        json!([{"operator": "Exists", "effect": "NoSchedule"}]),
        json!([{"key": lost, "value": "other"}]),
        json!([{"key": lost, "operator": "Exists", "effect": "NoSchedule"}, {"key": "pool"}]),
    ];
    let admin = shared::control_plane().admin();
    for list in lists {
        let spec = json!({"containers": [{"name": "c", "image": "web"}], "tolerations": list});
        let mut ours =
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "lost"}, "spec": spec});
        let theirs = wait_until("the default ServiceAccount exists", || {
            admin.request("POST", &format!("{PODS}?dryRun=All")).json(&ours).send().result()
        });
        defaults::fill_in_tolerations(&mut ours);
        assert_eq!(ours["spec"]["tolerations"], theirs.json()["spec"]["tolerations"]);
    }
}

/// On a control plane of its own, where a node gives no other test's DaemonSet a Pod.
#[test]
fn a_daemon_gets_its_controllers_tolerations_and_node_term() {
    let control_plane = ControlPlane::start().unwrap();
    let admin = control_plane.admin();
    let node = json!({"metadata": {"name": "a-node"}});
    admin.request("POST", "/api/v1/nodes").json(&node).send().ok();
    let term = json!({"matchExpressions": [{"key": "retired", "operator": "DoesNotExist"}]});
    let required =
        json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
    let brief = json!({
        "key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 5,
    });
    let labels = json!({"app": "agent"});
    let mut ours = json!({
        "metadata": {"labels": labels},
        "spec": {
            "containers": [{"name": "c", "image": "web"}], "hostNetwork": true,
            "tolerations": [{"operator": "Exists"}, brief], "affinity": {"nodeAffinity": required},
        },
    });
    let spec = json!({"selector": {"matchLabels": labels}, "template": ours});
    let daemons = json!({"metadata": {"name": "agent"}, "spec": spec});
    admin.request("POST", "/apis/apps/v1/namespaces/default/daemonsets").json(&daemons).send().ok();
    let theirs = wait_until("the Pod exists", || admin.get(PODS).json()["items"].get(0).cloned());
    defaults::fill_in_daemon(&mut ours);
    for field in ["tolerations", "affinity"] {
        assert_eq!(ours["spec"][field], theirs["spec"][field]);
    }
}
