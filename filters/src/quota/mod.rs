//! Limits on what objects use, summed over namespaces.
//!
//! Every kind of quota compiles to one [`Quota`]: its limits, the namespaces that it reaches, and a
//! [`Meter`] that says what an object uses. Admission and the controller know nothing else of it.

pub mod account;
mod amounts;
pub mod custom;
mod meter;
pub mod native;
mod places;
pub mod pool;
mod register;
mod room;
mod settlement;
pub mod statement;
#[cfg(test)]
mod tests;
mod usage;

use std::{fmt, sync::Arc};

use aws_lc_rs::digest::{SHA256, digest};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Serialize;
use tenantgate_api::Selector;

pub use self::{
    amounts::Amounts,
    meter::{Counted, Measure, Meter, Named, ObjectKind},
    places::{Exceeded, Tally, is_live},
    register::{Recount, Register, Ticket},
    room::Sighting,
    settlement::{Count, Settler},
    usage::{Item, Usage},
};
use crate::index::{NamespaceFacts, TenantRef};

#[derive(Clone, Debug)]
pub struct Quota {
    pub id: QuotaId,
    /// Of the object that sets it.
    pub uid: String,
    pub limits: Amounts,
    pub reach: Reach,
    pub meter: Arc<dyn Meter>,
    /// Changes whenever the meter would measure differently. See [`fingerprint`].
    pub basis: String,
    /// What did not compile. With any, whatever the meter counts may only shrink.
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum QuotaId {
    /// An entry of `spec.resourceQuotas.items`, with scope `Tenant`.
    TenantItem {
        tenant: String,
        index: usize,
    },
    /// A `quota.resources.capsule.clastix.io/<resource>` annotation.
    TenantCount {
        tenant: String,
        resource: String,
    },
    GlobalResource(String),
    GlobalCustom(String),
    Custom {
        namespace: String,
        name: String,
    },
}

/// The namespaces whose objects count. A terminating one does, until its objects are gone.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    Tenant(TenantRef),
    Namespace(String),
    /// Those that any selector matches. Each is there as written, and compiled.
    Selected(Vec<(LabelSelector, Selector)>),
}

/// What a write adds to the use of one quota.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub quota: Arc<Quota>,
    /// Only what grows.
    pub amounts: Amounts,
}

impl Reach {
    pub fn holds(&self, namespace: &NamespaceFacts) -> bool {
        match self {
            Self::Tenant(tenant) => namespace.tenant.as_ref() == Some(tenant),
            Self::Namespace(name) => namespace.name == *name,
            Self::Selected(any) => any.iter().any(|(_, it)| it.matches(&namespace.labels)),
        }
    }
}

/// The meter follows from the basis.
impl PartialEq for Quota {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.uid, &self.basis, &self.limits, &self.reach, &self.faults)
            == (&other.id, &other.uid, &other.basis, &other.limits, &other.reach, &other.faults)
    }
}

impl QuotaId {
    /// The kind, namespace and name of the object that sets the quota.
    pub fn object(&self) -> (&'static str, Option<&str>, &str) {
        match self {
            Self::TenantItem { tenant, .. } | Self::TenantCount { tenant, .. } => {
                ("Tenant", None, tenant)
            }
            Self::GlobalResource(name) => ("GlobalResourceQuota", None, name),
            Self::GlobalCustom(name) => ("GlobalCustomQuota", None, name),
            Self::Custom { namespace, name } => ("CustomQuota", Some(namespace), name),
        }
    }
}

/// As a refusal names it.
impl fmt::Display for QuotaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TenantItem { index, .. } => write!(f, "spec.resourceQuotas.items[{index}]"),
            Self::TenantCount { resource, .. } => {
                write!(f, "annotation quota.resources.capsule.clastix.io/{resource}")
            }
            _ => {
                let (kind, _, name) = self.object();
                write!(f, "{kind} {name:?}")
            }
        }
    }
}

/// A short name for a value, which every replica arrives at.
pub fn fingerprint(value: &impl Serialize) -> String {
    let hash = digest(&SHA256, &serde_json::to_vec(value).unwrap_or_default());
    data_encoding::HEXLOWER.encode(&hash.as_ref()[..10])
}
