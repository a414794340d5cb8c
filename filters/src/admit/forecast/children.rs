//! What each of Kubernetes' workload controllers makes, and as whom.

use std::iter::successors;

use serde_json::{Value, json};
use tenantgate_api::WorkloadKind::{
    self, CronJob, DaemonSet, Deployment, Job, Pod, ReplicaSet, ReplicationController, StatefulSet,
};

use crate::{
    admit::{
        Context, defaults,
        fields::{items, map_mut, text},
    },
    request::Resource,
    user::User,
};

/// These stand for what cannot be known beforehand. They have the form of the real values, which a
/// rule may ask for, and never vary, so that neither do the words of a warning.
const ORDINAL: &str = "0";
const HASH: &str = "bcdf245678";
const UID: &str = "00000000-0000-4000-8000-000000000000";

pub struct Controller {
    pub parent: WorkloadKind,
    pub child: WorkloadKind,
    /// Its ServiceAccount in `kube-system`.
    account: &'static str,
    /// The labels that it adds. Their values are stand-ins.
    labels: &'static [&'static str],
}

pub(super) static CONTROLLERS: [Controller; 7] = [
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
    Controller {
        parent: ReplicationController,
        child: Pod,
        account: "replication-controller",
        labels: &[],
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
        User::of_kubernetes(self.account)
    }

    /// Where it creates its children.
    pub fn resource(&self, namespace: Option<String>) -> Resource {
        let (group, kind) = self.child.group_and_kind();
        let plural = format!("{}s", kind.to_lowercase());
        Resource {
            group: group.into(),
            version: "v1".into(),
            plural,
            namespace,
            ..Resource::default()
        }
    }

    /// Adds what the controller and the API server give a child before admission sees it.
    pub fn fill_in(&self, context: &Context<'_>, child: &mut Value) {
        self.add_defaults(context.write.resource.namespace.clone(), child);
        if self.child == Pod {
            // Without them, a Pod that is going to be Burstable would be forecast as BestEffort.
            if let Some(spec) = child.get_mut("spec") {
                defaults::fill_in_limit_ranges(context, &defaults::QOS_RESOURCES, spec);
            }
            defaults::fill_in_tolerations(child);
        }
    }

    /// The part of [`Self::fill_in`] that no admission plugin has a hand in.
    pub fn add_defaults(&self, namespace: Option<String>, child: &mut Value) {
        if self.parent == DaemonSet {
            defaults::fill_in_daemon(child);
        }
        defaults::fill_in(&self.resource(namespace), self.child.group_and_kind().1, child);
    }

    /// The field of the parent that a child is made of. A ReplicaSet has none: it gets the whole spec.
    pub fn template(&self) -> Option<&'static str> {
        match self.parent {
            Deployment => None,
            CronJob => Some("spec.jobTemplate"),
            _ => Some("spec.template"),
        }
    }

    /// The PersistentVolumeClaims that it makes for one Pod. Only a StatefulSet has any.
    /// Each repeats the selector, so they are made one at a time.
    pub fn claims_of(parent: &Value) -> impl Iterator<Item = Value> {
        let (spec, owner) =
            (&parent["spec"], text(&parent["metadata"]["name"]).unwrap_or_default());
        let claim = move |(_, template): (usize, &Value)| {
            let entries = |map: &Value| map.as_object().cloned().unwrap_or_default();
            let mut labels = entries(&template["metadata"]["labels"]);
            labels.extend(entries(&spec["selector"]["matchLabels"]));
            let name = text(&template["metadata"]["name"]).unwrap_or_default();
            let metadata = json!({
                "name": format!("{name}-{owner}-{ORDINAL}"), "labels": labels,
                "annotations": entries(&template["metadata"]["annotations"]),
            });
            json!({
                "apiVersion": "v1", "kind": "PersistentVolumeClaim",
                "metadata": metadata, "spec": template["spec"],
            })
        };
        items(&spec["volumeClaimTemplates"]).map(claim)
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
            "name": name, "uid": UID, "controller": true,
        });
        let mut child = json!({
            "apiVersion": api_version(self.child), "kind": self.child.to_string(), "spec": spec,
            "metadata": {"name": format!("{name}-{ORDINAL}"), "ownerReferences": [owner]},
        });
        let mut labels = template["metadata"]["labels"].as_object().cloned().unwrap_or_default();
        labels.extend(self.labels.iter().map(|key| (key.to_string(), stand_in(key, name).into())));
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

fn stand_in(label: &str, parent: &str) -> String {
    match label.rsplit('-').next() {
        Some("hash") => HASH.into(),
        Some("uid") => UID.into(),
        Some("name") => format!("{parent}-{ORDINAL}"),
        _ => ORDINAL.into(),
    }
}

fn api_version(kind: WorkloadKind) -> String {
    match kind.group_and_kind() {
        ("", _) => "v1".into(),
        (group, _) => format!("{group}/v1"),
    }
}
