//! What the tables share: rules, objects and verdicts in few words.

mod changes;
mod rules;
mod verdicts;

use serde_json::{Value, json};

use crate::{
    admit::Findings,
    fixtures::{Cluster, Trial, yaml},
};

const NO_OVERLAP: &str = "allowOverlap: false";
const ONE_EVICTABLE: &str = "evictableReplicas: {min: 1}";
const ALWAYS: &str = "unhealthyPodEvictionPolicies: [AlwaysAllow]";

fn enforce(action: &str, targets: &str, fields: &str) -> Value {
    yaml(&format!(
        "{{action: {action}, workloads: {{targets: [{targets}], disruptionBudgets: {{{fields}}}}}}}"
    ))
}

fn cluster(blocks: impl IntoIterator<Item = Value>) -> Cluster {
    let rules = Vec::from_iter(blocks.into_iter().map(|it| json!({"enforce": it})));
    Cluster::oak(json!({"rules": rules}))
}

/// It selects `app: web` unless `spec` has a selector.
fn budget(name: &str, spec: &str) -> Value {
    let mut spec = yaml(&format!("{{{spec}}}"));
    let fields = spec.as_object_mut().unwrap();
    fields.entry("selector").or_insert(json!({"matchLabels": {"app": "web"}}));
    let metadata = json!({"name": name, "namespace": "oak-web"});
    json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec})
}

fn workload(kind: &str, app: &str, replicas: i64) -> Value {
    let (labels, spec) =
        (json!({"app": app}), json!({"containers": [{"name": "c", "image": "i"}]}));
    let template = json!({"metadata": {"labels": labels}, "spec": spec});
    let (api_version, spec) = match kind {
        "Pod" => ("v1", spec),
        "CronJob" => ("batch/v1", json!({"jobTemplate": {"spec": {"template": template}}})),
        "Job" => ("batch/v1", json!({"template": template})),
        "DaemonSet" => ("apps/v1", json!({"template": template})),
        "ReplicationController" => ("v1", json!({"replicas": replicas, "template": template})),
        _ => ("apps/v1", json!({"replicas": replicas, "template": template})),
    };
    // With the tenant labels that a stored object has, so that an update does not add them.
    let own = json!({
        "app": if kind == "Pod" { app } else { "controller" },
        "capsule.clastix.io/managed-by": "oak", "projectcapsule.dev/tenant": "oak",
    });
    let metadata = json!({"name": "web", "namespace": "oak-web", "labels": own});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
}

fn pod() -> Value {
    workload("Pod", "web", 0)
}

fn deployment(replicas: i64) -> Value {
    workload("Deployment", "web", replicas)
}

/// A write in a namespace that holds `others`, and the old object if there is one.
fn trial<'a>(
    cluster: &'a Cluster,
    old: Option<&Value>,
    new: &Value,
    others: &[Value],
) -> Trial<'a> {
    let listed = |it: &Value| {
        let plural = format!("{}s", it["kind"].as_str().unwrap().to_lowercase());
        (&*plural.leak(), it.clone())
    };
    let others = others.iter().chain(old).map(listed).collect();
    Trial { old: old.cloned(), others, ..cluster.write(new.clone()) }
}

fn brief(trial: Trial<'_>) -> &'static str {
    let Findings { violations, warnings, audits, .. } = trial.run().1;
    let is_excused = warnings.iter().any(|it| it.starts_with("already in violation"));
    match (violations.is_empty(), is_excused, audits.is_empty()) {
        (false, ..) => "refused",
        (_, true, _) => "excused",
        (.., false) => "audited",
        _ => "admitted",
    }
}

/// The verdict on whichever is created last, which must be the same for the workload and for the
/// last budget.
fn from_both_sides(cluster: &Cluster, workload: &Value, budgets: &[Value]) -> &'static str {
    let verdict = brief(trial(cluster, None, workload, budgets));
    if let Some((last, earlier)) = budgets.split_last() {
        let others = [earlier, std::slice::from_ref(workload)].concat();
        assert_eq!(brief(trial(cluster, None, last, &others)), verdict, "{last} over {workload}");
    }
    verdict
}
