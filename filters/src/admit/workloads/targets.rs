//! What a rule's `targets` select. Only the kind of the written object counts, never its owners.

use tenantgate_api::{PodPart, WorkloadKind, WorkloadTarget};

/// With none listed, the whole of a Pod.
pub struct Targets(Vec<WorkloadTarget>);

impl Targets {
    pub fn new(listed: &[WorkloadTarget]) -> Self {
        Self(listed.to_vec())
    }

    pub fn kinds(&self) -> Vec<WorkloadKind> {
        WorkloadKind::ALL.into_iter().filter(|kind| self.select_kind(*kind)).collect()
    }

    /// Whatever the suffix. Schedulers and QoS classes go by this.
    pub fn select_kind(&self, kind: WorkloadKind) -> bool {
        self.is_default_for(kind) || self.0.iter().any(|target| target.kind == kind)
    }

    /// The Pod spec's own fields, as against those of its containers and volumes.
    pub fn select_pod_level(&self, kind: WorkloadKind) -> bool {
        self.is_default_for(kind) || self.0.contains(&WorkloadTarget { kind, part: None })
    }

    /// A bare controller stands for all its parts, but a bare `pod` only for the Pod level.
    pub fn select_part(&self, kind: WorkloadKind, part: PodPart) -> bool {
        self.is_default_for(kind)
            || self.0.contains(&WorkloadTarget { kind, part: Some(part) })
            || (kind != WorkloadKind::Pod && self.select_pod_level(kind))
    }

    /// The profile that a Pod's containers inherit, as a value of its own. Only a bare `pod` does.
    pub fn select_pod_default(&self, kind: WorkloadKind) -> bool {
        kind == WorkloadKind::Pod && self.0.contains(&WorkloadTarget { kind, part: None })
    }

    fn is_default_for(&self, kind: WorkloadKind) -> bool {
        self.0.is_empty() && kind == WorkloadKind::Pod
    }
}
