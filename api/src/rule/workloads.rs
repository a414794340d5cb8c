//! The rule family for Pods and the controllers that make them.

use std::{borrow::Cow, collections::BTreeMap, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    DisruptionBudgetRule, Lenient, Matcher, Open, PlacementRule, ResourceRule, SecurityRule,
};

/// Properties of a Pod to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadRule {
    /// The kinds, and the parts of their Pod spec, to look at; all of a Pod if empty. With nothing
    /// to match beside them, the action applies to the kinds themselves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<WorkloadTarget>,
    /// Image references to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub registries: Vec<RegistryMatcher>,
    /// Policies for requests and limits. They set amounts whatever the action, and check them by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<Lenient<Open<ResourceRule>>>,
    /// Quality-of-service classes to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qos_classes: Vec<String>,
    /// Deprecated: use placement.schedulers, to which these are added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub schedulers: Vec<Matcher>,
    /// Scheduling settings to match.
    #[serde(default, skip_serializing_if = "Open::is_empty")]
    pub placement: Open<PlacementRule>,
    /// Seccomp and AppArmor profiles to match.
    #[serde(default, skip_serializing_if = "Open::is_empty")]
    pub security: Open<SecurityRule>,
    /// Limits on the PodDisruptionBudgets that select the targeted Pods and templates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disruption_budgets: Option<Lenient<Open<DisruptionBudgetRule>>>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// A kind of workload, or one part of its Pod spec. Written as `job` or `job/initcontainers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct WorkloadTarget {
    pub kind: WorkloadKind,
    pub part: Option<PodPart>,
}

/// The kinds that hold a Pod spec, each spelled as its `kind` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkloadKind {
    Pod,
    Deployment,
    StatefulSet,
    DaemonSet,
    ReplicaSet,
    ReplicationController,
    Job,
    CronJob,
}

/// The lists of a Pod spec that name images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PodPart {
    InitContainers,
    Containers,
    EphemeralContainers,
    Volumes,
}

/// Matches image references.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RegistryMatcher {
    #[serde(flatten)]
    pub reference: Matcher,
    /// The pull policies that an allowed image may use; any, if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policy: Vec<String>,
}

impl WorkloadKind {
    pub const ALL: [Self; 8] = [
        Self::Pod,
        Self::Deployment,
        Self::StatefulSet,
        Self::DaemonSet,
        Self::ReplicaSet,
        Self::ReplicationController,
        Self::Job,
        Self::CronJob,
    ];

    pub fn of(group: &str, kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.group_and_kind() == (group, kind))
    }

    pub fn has_replicas(self) -> bool {
        matches!(
            self,
            Self::Deployment | Self::StatefulSet | Self::ReplicaSet | Self::ReplicationController
        )
    }

    pub fn group_and_kind(self) -> (&'static str, &'static str) {
        match self {
            Self::Pod => ("", "Pod"),
            Self::Deployment => ("apps", "Deployment"),
            Self::StatefulSet => ("apps", "StatefulSet"),
            Self::DaemonSet => ("apps", "DaemonSet"),
            Self::ReplicaSet => ("apps", "ReplicaSet"),
            Self::ReplicationController => ("", "ReplicationController"),
            Self::Job => ("batch", "Job"),
            Self::CronJob => ("batch", "CronJob"),
        }
    }
}

impl PodPart {
    pub const ALL: [Self; 4] =
        [Self::InitContainers, Self::Containers, Self::EphemeralContainers, Self::Volumes];
    pub const CONTAINERS: [Self; 3] =
        [Self::InitContainers, Self::Containers, Self::EphemeralContainers];

    /// Its field in a Pod spec.
    pub fn field(self) -> &'static str {
        match self {
            Self::InitContainers => "initContainers",
            Self::Containers => "containers",
            Self::EphemeralContainers => "ephemeralContainers",
            Self::Volumes => "volumes",
        }
    }
}

impl WorkloadTarget {
    /// A template cannot have ephemeral containers.
    fn all() -> impl Iterator<Item = Self> {
        let of_kind = |kind| {
            let parts = [None].into_iter().chain(PodPart::ALL.map(Some));
            parts.map(move |part| Self { kind, part })
        };
        WorkloadKind::ALL.into_iter().flat_map(of_kind).filter(|it| {
            it.kind == WorkloadKind::Pod || it.part != Some(PodPart::EphemeralContainers)
        })
    }
}

impl fmt::Display for WorkloadKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.group_and_kind().1)
    }
}

impl From<WorkloadTarget> for String {
    fn from(WorkloadTarget { kind, part }: WorkloadTarget) -> Self {
        let suffix = part.map(|part| format!("/{}", part.field())).unwrap_or_default();
        format!("{kind}{suffix}").to_lowercase()
    }
}

impl TryFrom<String> for WorkloadTarget {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::all()
            .find(|target| String::from(*target) == text)
            .ok_or_else(|| format!("{text:?} is not a workload target, such as pod/containers"))
    }
}

impl JsonSchema for WorkloadTarget {
    fn schema_name() -> Cow<'static, str> {
        "WorkloadTarget".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Self::all().collect::<Vec<_>>()})
    }
}
