//! A ResourcePoolClaim as it is read once, and the choice of a pool for one that names none.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use tenantgate_api::{ResourcePoolClaim, names::is_dns_subdomain};

use super::{Grant, LONGEST_NAME, Pool, amounts, check_name};
use crate::{
    quota::Amounts,
    rules::{At, Fault},
};

/// With the value `true`, gives a claim's resources back and queues it again.
pub const RELEASE: &str = "projectcapsule.dev/release";

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub object: ResourcePoolClaim,
    /// What it would hold.
    pub wanted: Grant,
    pub faults: Vec<Fault>,
}

/// The first of `pools` in which all of `amounts` are available, after what is `promised` of it.
pub fn assign<'a>(
    amounts: &Amounts,
    pools: impl IntoIterator<Item = &'a Arc<Pool>>,
    promised: impl Fn(&Pool) -> Amounts,
) -> Option<&'a Arc<Pool>> {
    pools.into_iter().filter(|pool| pool.faults.is_empty() && !pool.is_deleted()).find(|pool| {
        let left = pool.available().left_after(&promised(pool));
        amounts.iter().all(|(resource, amount)| left.has(resource) && amount <= left.get(resource))
    })
}

impl Claim {
    pub fn new(object: ResourcePoolClaim) -> Self {
        let metadata = &object.metadata;
        let [namespace, name, uid] = [&metadata.namespace, &metadata.name, &metadata.uid]
            .map(|it| it.clone().unwrap_or_default());
        let (amounts, faults) = At::collect(|root| {
            check_name(&name, root);
            let pool = &object.spec.pool;
            if !pool.is_empty() && (pool.len() > LONGEST_NAME || !is_dns_subdomain(pool)) {
                root.field("spec.pool").fault("is not a name that a ResourcePool can have");
            }
            amounts(&object.spec.claim, &root.field("spec.claim"))
        });
        Self { object, wanted: Grant { namespace, name, uid, amounts }, faults }
    }

    pub fn asks_for_release(&self) -> bool {
        let annotations = self.object.metadata.annotations.as_ref();
        annotations.and_then(|all| all.get(RELEASE)).is_some_and(|value| value == "true")
    }

    /// Whether it has had no answer to what it now asks.
    pub fn is_undecided(&self) -> bool {
        let ResourcePoolClaim { metadata, status, .. } = &self.object;
        !self.is_deleted()
            && status.as_ref().is_none_or(|it| it.observed_generation != metadata.generation)
    }

    pub(super) fn is_deleted(&self) -> bool {
        self.object.metadata.deletion_timestamp.is_some()
    }

    /// The least is served first.
    pub(super) fn rank(&self) -> (Option<&Time>, &str, &str) {
        let Grant { name, namespace, .. } = &self.wanted;
        (self.object.metadata.creation_timestamp.as_ref(), name, namespace)
    }
}
