//! A Pod or a controller, as far as a budget bears on it.

use std::collections::BTreeMap;

use serde_json::Value;
use tenantgate_api::WorkloadKind;

use crate::admit::{Context, Excerpt, Found, Lookup, TooLarge, fields::text, workloads::Workload};

/// In bytes. It holds the names and labels of some 50,000 Pods.
const LARGEST_LIST: usize = 16 * 1024 * 1024;

pub type Labels = BTreeMap<String, String>;

pub struct Subject {
    /// Those of the Pod, or of the template.
    pub labels: Labels,
    /// Zero for a kind that has none.
    pub replicas: i64,
}

impl Subject {
    pub fn new(kind: WorkloadKind, object: &Value) -> Self {
        let replicas =
            kind.has_replicas().then(|| object["spec"]["replicas"].as_i64().unwrap_or(1));
        Self { labels: labels(kind, object), replicas: replicas.unwrap_or(0).max(0) }
    }
}

/// The workloads of a kind in the write's namespace. Pods that `selector` leaves out may be missing.
pub fn look_up<'a>(
    context: &Context<'a>,
    kind: WorkloadKind,
    selector: Option<&str>,
) -> Result<Found<'a>, &'a TooLarge> {
    const TEMPLATED: &[&str] = &["metadata.name", "spec.replicas", "spec.template.metadata.labels"];
    let (plural, fields): (_, &[_]) = match kind {
        WorkloadKind::Pod => {
            ("pods", &["metadata.name", "metadata.labels", "metadata.deletionTimestamp"])
        }
        WorkloadKind::CronJob => {
            ("cronjobs", &["metadata.name", "spec.jobTemplate.spec.template.metadata.labels"])
        }
        WorkloadKind::Deployment => ("deployments", TEMPLATED),
        WorkloadKind::StatefulSet => ("statefulsets", TEMPLATED),
        WorkloadKind::DaemonSet => ("daemonsets", TEMPLATED),
        WorkloadKind::ReplicaSet => ("replicasets", TEMPLATED),
        WorkloadKind::ReplicationController => ("replicationcontrollers", TEMPLATED),
        WorkloadKind::Job => ("jobs", TEMPLATED),
    };

    // A controller's own labels say nothing of its template's.
    let labels = selector.filter(|_| kind == WorkloadKind::Pod).map(Into::into);
    context.look_up_excerpt(Lookup {
        group: kind.group_and_kind().0,
        version: "v1".into(),
        plural,
        namespace: context.write.resource.namespace.clone(),
        name: None,
        excerpt: Some(Excerpt { labels, fields, most_bytes: LARGEST_LIST }),
    })
}

pub fn labels(kind: WorkloadKind, object: &Value) -> Labels {
    let written = Workload::new(kind, object).template["metadata"]["labels"].as_object();
    let label =
        |(key, value): (&String, &Value)| (key.clone(), value.as_str().unwrap_or_default().into());
    written.into_iter().flatten().map(label).collect()
}

/// Kubernetes asks no budget before it evicts a terminating Pod. A terminating controller may
/// still have Pods that run.
pub fn is_past_eviction(kind: WorkloadKind, object: &Value) -> bool {
    kind == WorkloadKind::Pod && object["metadata"]["deletionTimestamp"].is_string()
}

/// A manifest in the input of `tenantgate check` may have only the prefix.
pub fn name(object: &Value) -> &str {
    let metadata = &object["metadata"];
    text(&metadata["name"]).or(text(&metadata["generateName"])).unwrap_or_default()
}
