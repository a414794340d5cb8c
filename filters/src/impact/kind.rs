//! The kinds that a study judges: those that are listed, and those that controllers make.

use tenantgate_api::WorkloadKind;

use crate::{
    admit::{Operation, Target, forecast::Controller},
    request::Resource,
};

/// In the version that it is read in.
pub struct Kind {
    pub name: String,
    /// With no namespace or name.
    pub resource: Resource,
}

impl Kind {
    pub(super) fn namespaces() -> Self {
        Self::core("Namespace")
    }

    pub(super) fn claims() -> Self {
        Self::core("PersistentVolumeClaim")
    }

    pub(super) fn made_by(controller: &Controller) -> Self {
        Self { name: controller.child.to_string(), resource: controller.resource(None) }
    }

    pub(super) fn workload(&self) -> Option<WorkloadKind> {
        WorkloadKind::of(&self.resource.group, &self.name)
    }

    pub(super) fn api_version(&self) -> String {
        let Resource { group, version, .. } = &self.resource;
        if group.is_empty() { version.clone() } else { format!("{group}/{version}") }
    }

    /// A create of one.
    pub(super) fn target(&self) -> Target<'_> {
        let Resource { group, plural, .. } = &self.resource;
        Target { group, kind: &self.name, plural, subresource: "", operation: Operation::Create }
    }

    fn core(name: &str) -> Self {
        let (version, plural) = ("v1".into(), format!("{}s", name.to_lowercase()));
        Self { name: name.into(), resource: Resource { version, plural, ..Resource::default() } }
    }
}
