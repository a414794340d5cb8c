//! The objects that Kubernetes' controllers make of a workload, so that they can be judged now.

use serde_json::Value;
use tenantgate_api::WorkloadKind;
use tenantgate_filters::{
    admit::{defaults, forecast::Controller},
    user::User,
};

use super::manifest::{Manifest, join};

pub struct Offspring {
    /// Of its template, in the workload that the user wrote.
    pub path: String,
    pub manifest: Manifest,
    pub maker: User,
}

/// The controllers between this object and its Pods, if it is a workload.
pub fn controllers(sent: &Manifest) -> impl Iterator<Item = &'static Controller> + use<> {
    WorkloadKind::of(&sent.resource.group, &sent.kind).into_iter().flat_map(Controller::chain)
}

impl Offspring {
    /// `parent` is `sent` as it would be stored, or what has been made of it at `path`.
    pub fn child(
        controller: &Controller,
        sent: &Manifest,
        path: &str,
        parent: &Value,
    ) -> Option<Self> {
        let path = join(path, controller.template().unwrap_or_default());
        let mut child = Self::new(controller, sent, path, controller.child_of(parent))?;
        controller.add_defaults(sent.resource.namespace.clone(), &mut child.manifest.object);
        Some(child)
    }

    pub fn claims(
        controller: &Controller,
        sent: &Manifest,
        parent: &Value,
    ) -> impl Iterator<Item = Self> {
        Controller::claims_of(parent).enumerate().filter_map(|(index, claim)| {
            let path = format!("spec.volumeClaimTemplates[{index}]");
            let mut claim = Self::new(controller, sent, path, claim)?;
            let Manifest { resource, kind, object, .. } = &mut claim.manifest;
            defaults::fill_in(resource, kind, object);
            Some(claim)
        })
    }

    /// `None` for a template with no spec, which the API server would refuse.
    fn new(controller: &Controller, sent: &Manifest, path: String, object: Value) -> Option<Self> {
        object["spec"].as_object()?;
        let mut manifest = Manifest::new(object, sent.place.clone()).ok()?;
        manifest.resource.namespace.clone_from(&sent.resource.namespace);
        Some(Self { path, manifest, maker: controller.user() })
    }
}
