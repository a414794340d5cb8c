//! What a GlobalTenantResource or TenantResource wants, and what it may do to an object.
//! The two kinds differ in their targets, their reach and whose rights they use, and in nothing else.

mod dependencies;
mod handover;
mod identity;
mod manifest;
mod ownership;
mod reference;
mod render;
mod target;

#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, time::Duration};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use tenantgate_api::{
    GlobalTenantResourceSpec, ReplicationScope, ReplicationSpec, ReplicationStatus, TenantResource,
};

pub use self::{
    dependencies::unmet_dependency,
    identity::Identity,
    manifest::{Address, Item},
    ownership::{Claim, Live, Removal},
    reference::Selection,
    render::{Inputs, Rendered, render},
    target::Target,
};
use crate::index::Snapshot;

/// Set by a user to have everything made again. Its removal says that this is done.
pub const REQUESTED_AT: &str = "reconcile.projectcapsule.dev/requestedAt";
/// Capsule knows it, and takes it off if it gets the cluster back.
pub const FINALIZER: &str = "capsule.clastix.io/resources";
/// Keeps the status, which is the record of what to prune, within what etcd stores.
pub const MOST_ITEMS: usize = 4000;

const SHORTEST_RESYNC: Duration = Duration::from_secs(1);
const DEFAULT_RESYNC: Duration = Duration::from_secs(60);

/// By namespace and name. A GlobalTenantResource has the namespace `""`.
pub type Replications = imbl::OrdMap<(String, String), std::sync::Arc<Replication>>;

#[derive(Debug, PartialEq)]
pub struct Replication {
    pub metadata: ObjectMeta,
    pub definition: Definition,
    pub status: ReplicationStatus,
    /// It was deleted with `--cascade=orphan`, whose finalizer is gone again within moments.
    pub orphans: bool,
}

#[derive(Debug, PartialEq)]
pub enum Definition {
    Global(Box<GlobalTenantResourceSpec>),
    /// Whole but for its status, since its author's signature covers more than the spec.
    Local(Box<TenantResource>),
    Unreadable(String),
}

impl Replication {
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    /// `None` for a GlobalTenantResource.
    pub fn namespace(&self) -> Option<&str> {
        self.metadata.namespace.as_deref()
    }

    pub fn spec(&self) -> Result<&ReplicationSpec, String> {
        match &self.definition {
            Definition::Global(spec) => Ok(&spec.replication),
            Definition::Local(resource) => Ok(&resource.spec.replication),
            Definition::Unreadable(cause) => Err(format!("the spec cannot be read: {cause}")),
        }
    }

    pub fn scope(&self) -> ReplicationScope {
        match &self.definition {
            Definition::Global(spec) => spec.scope,
            _ => ReplicationScope::Namespace,
        }
    }

    pub fn is_cordoned(&self) -> bool {
        self.spec().is_ok_and(|spec| spec.cordoned)
    }

    /// Whether it is being deleted, or soon will be with its namespace.
    pub fn is_ending(&self, snapshot: &Snapshot) -> bool {
        let home = self.namespace().and_then(|name| snapshot.namespace(name));
        self.metadata.deletion_timestamp.is_some() || home.is_some_and(|home| home.terminating)
    }

    /// Whether what is no longer wanted is taken away. Otherwise it is only released.
    pub fn prunes(&self) -> bool {
        !self.orphans && self.spec().is_ok_and(|spec| spec.pruning_on_delete)
    }

    pub fn has_finalizer(&self, name: &str) -> bool {
        self.metadata.finalizers.iter().flatten().any(|it| it == name)
    }

    pub fn requested_at(&self) -> Option<&String> {
        self.metadata.annotations.as_ref()?.get(REQUESTED_AT)
    }

    /// For its present spec.
    pub fn is_ready(&self) -> bool {
        self.status.observed_generation == self.metadata.generation
            && self.status.conditions.iter().any(|it| it.type_ == "Ready" && it.status == "True")
    }

    pub fn resync_period(&self) -> Duration {
        let parse =
            |spec: &ReplicationSpec| tenantgate_api::duration::parse(&spec.resync_period).ok();
        let period = self.spec().ok().and_then(parse).filter(|period| !period.is_zero());
        period.map_or(DEFAULT_RESYNC, |period| period.max(SHORTEST_RESYNC))
    }
}

type Labels = BTreeMap<String, String>;
