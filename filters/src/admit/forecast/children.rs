//! What each of Kubernetes' workload controllers makes, and as whom.

use std::iter::successors;

use serde_json::{Value, json};
use tenantgate_api::WorkloadKind::{
    self, CronJob, DaemonSet, Deployment, Job, Pod, ReplicaSet, StatefulSet,
};

use crate::{
    admit::fields::{map_mut, text},
    user::{AUTHENTICATED, User, account_groups},
};

/// Stands for an ordinal, a hash or a UID, so that the words of a warning never vary.
const UNKNOWN: &str = "0";

pub(super) struct Controller {
    pub parent: WorkloadKind,
    pub child: WorkloadKind,
    /// Its ServiceAccount in `kube-system`.
    account: &'static str,
    /// The labels that it adds. Their values cannot be known beforehand.
    labels: &'static [&'static str],
}

pub(super) static CONTROLLERS: [Controller; 6] = [
    Controller {
        parent: Deployment,
        child: ReplicaSet,
        account: "deployment-controller",
        labels: &["pod-template-hash"],
    },
    Controller {
        parent: ReplicaSet,
        child: Pod,
        account: "replicaset-controller",
        labels: &["pod-template-hash"],
    },
    Controller {
        parent: StatefulSet,
        child: Pod,
        account: "statefulset-controller",
        labels: &[
            "controller-revision-hash",
            "statefulset.kubernetes.io/pod-name",
            "apps.kubernetes.io/pod-index",
        ],
    },
    Controller {
        parent: DaemonSet,
        child: Pod,
        account: "daemon-set-controller",
        labels: &["controller-revision-hash", "pod-template-generation"],
    },
    Controller { parent: CronJob, child: Job, account: "cronjob-controller", labels: &[] },
    Controller {
        parent: Job,
        child: Pod,
        account: "job-controller",
        labels: &["controller-uid", "batch.kubernetes.io/controller-uid"],
    },
];

impl Controller {
    /// The controllers between an object of this kind and its Pods.
    pub fn chain(kind: WorkloadKind) -> impl Iterator<Item = &'static Self> {
        let of = |kind| CONTROLLERS.iter().find(|it| it.parent == kind);
        successors(of(kind), move |it| of(it.child))
    }

    pub fn user(&self) -> User {
        User {
            name: format!("system:serviceaccount:kube-system:{}", self.account),
            groups: [account_groups("kube-system"), vec![AUTHENTICATED.into()]].concat(),
            ..User::default()
        }
    }

    pub fn child_of(&self, parent: &Value) -> Value {
        let (own, spec) = (&parent["metadata"], &parent["spec"]);
        let template = &spec[if self.parent == CronJob { "jobTemplate" } else { "template" }];
        let (annotations, spec) = match self.parent {
            Deployment => (&own["annotations"], spec),
            _ => (&template["metadata"]["annotations"], &template["spec"]),
        };
        let name = text(&own["generateName"]).or(text(&own["name"])).unwrap_or_default();
        let owner = json!({
            "apiVersion": api_version(self.parent), "kind": self.parent.to_string(),
            "name": name, "uid": UNKNOWN, "controller": true,
        });
        let mut child = json!({
            "apiVersion": api_version(self.child), "kind": self.child.to_string(), "spec": spec,
            "metadata": {"name": format!("{name}-{UNKNOWN}"), "ownerReferences": [owner]},
        });
        let mut labels = template["metadata"]["labels"].as_object().cloned().unwrap_or_default();
        labels.extend(self.labels.iter().map(|key| (key.to_string(), UNKNOWN.into())));
        if self.parent == Job {
            labels.extend(
                ["job-name", "batch.kubernetes.io/job-name"].map(|it| (it.into(), name.into())),
            );
        }
        let annotations = annotations.as_object().cloned().unwrap_or_default();
        for (field, entries) in [("labels", labels), ("annotations", annotations)] {
            if let Some(metadata) =
                map_mut(&mut child, &["metadata"]).filter(|_| !entries.is_empty())
            {
                metadata.insert(field.into(), entries.into());
            }
        }
        child
    }
}

fn api_version(kind: WorkloadKind) -> String {
    match kind.group_and_kind() {
        ("", _) => "v1".into(),
        (group, _) => format!("{group}/v1"),
    }
}
