//! The capsule.clastix.io resource types and their schemas.
//!
//! A doc comment on a field or type here is also its `kubectl explain` text.

#![allow(clippy::duplicated_attributes, reason = "printer columns may share a type")]

pub mod duration;
pub mod names;
pub mod quantity;
pub mod selector;

mod configuration;
mod custom_quota;
mod global_resource_quota;
mod ledger;
mod metadata;
mod owner;
mod pool;
mod proxy_settings;
mod replication;
mod rule;
mod rule_status;
mod schema;
mod subject;
mod tenant;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;

pub use configuration::*;
pub use custom_quota::*;
pub use global_resource_quota::*;
pub use ledger::*;
pub use metadata::*;
pub use owner::*;
pub use pool::*;
pub use proxy_settings::*;
pub use replication::*;
pub use rule::*;
pub use rule_status::*;
pub use selector::{Selector, SelectorError};
pub use subject::*;
pub use tenant::*;

/// Makes the definition of each resource in this crate. Together they take megabytes.
pub const CRDS: &[fn() -> CustomResourceDefinition] = &[
    CapsuleConfiguration::crd,
    CustomQuota::crd,
    GlobalCustomQuota::crd,
    GlobalProxySettings::crd,
    GlobalResourceQuota::crd,
    GlobalTenantResource::crd,
    ProxySetting::crd,
    QuantityLedger::crd,
    ResourcePool::crd,
    ResourcePoolClaim::crd,
    RuleStatus::crd,
    Tenant::crd,
    TenantOwner::crd,
    TenantResource::crd,
];

/// The definition of every resource in this crate.
pub fn crds() -> Vec<CustomResourceDefinition> {
    CRDS.iter().map(|make| make()).collect()
}
