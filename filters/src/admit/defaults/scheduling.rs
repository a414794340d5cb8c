//! The placement that Kubernetes adds to a Pod, for judging one that no API server has seen. The
//! doors never call this: they are shown what the cluster really added.

use serde_json::{Value, json};

use crate::{
    admit::fields::{map_mut, text},
    mutate::add_default_tolerations,
};

const NODE_IS_LOST: [&str; 2] = ["not-ready", "unreachable"];
const NODE_IS_FULL: [&str; 4] =
    ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
const SOME_NODE: &str = "a-node";

/// As the plugin DefaultTolerationSeconds does, before a mutation and again after it. Anything but
/// a Pod is left alone.
pub fn fill_in_tolerations(object: &mut Value) {
    if object["apiVersion"] == "v1" && object["kind"] == "Pod" && object["spec"].is_object() {
        add_default_tolerations(&mut object["spec"]);
    }
}

/// As the DaemonSet controller does, which pins each Pod to a node and keeps it there.
pub fn fill_in_daemon(pod: &mut Value) {
    let network = (pod["spec"]["hostNetwork"] == true).then_some("network-unavailable");
    let lasting = NODE_IS_LOST.map(|condition| toleration(condition, "NoExecute"));
    let placing = NODE_IS_FULL.into_iter().chain(network).map(|it| toleration(it, "NoSchedule"));
    if let Some(all) = tolerations_mut(pod) {
        for added in lasting.into_iter().chain(placing) {
            let is_same = |own: &&mut Value| {
                ["key", "operator", "value", "effect"]
                    .iter()
                    .all(|it| text(&own[it]) == text(&added[it]))
            };
            match all.iter_mut().find(is_same) {
                Some(own) => *own = added,
                None => all.push(added),
            }
        }
    }
    if let Some(affinity) = map_mut(pod, &["spec", "affinity", "nodeAffinity"]) {
        let node = json!({"key": "metadata.name", "operator": "In", "values": [SOME_NODE]});
        let required = json!({"nodeSelectorTerms": [{"matchFields": [node]}]});
        affinity.insert("requiredDuringSchedulingIgnoredDuringExecution".into(), required);
    }
}

fn toleration(condition: &str, effect: &str) -> Value {
    json!({"key": format!("node.kubernetes.io/{condition}"), "operator": "Exists", "effect": effect})
}

fn tolerations_mut(pod: &mut Value) -> Option<&mut Vec<Value>> {
    let list = map_mut(pod, &["spec"])?.entry("tolerations").or_insert(Value::Null);
    if list.is_null() {
        *list = json!([]);
    }
    list.as_array_mut()
}
