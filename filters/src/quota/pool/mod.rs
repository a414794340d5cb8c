//! ResourcePools: which claims are granted, and the ResourceQuota that follows in each namespace.
//!
//! ```text
//! granting:   claim → the pool's status → the ResourceQuota grows
//! returning:  the ResourceQuota shrinks → the use fits in it → the pool's status
//! ```
//!
//! The pool's status is the record. Since it leads on the way up and follows on the way down, the
//! ResourceQuotas never add up to more than it holds, wherever the work is cut off.

mod claim;
mod plan;
mod queue;
mod round;
mod share;
mod status;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity as Written;
use tenantgate_api::{PoolGrant, ResourcePool, Selector, quantity::Quantity};

pub use self::{
    claim::{Claim, RELEASE, assign},
    plan::{ClaimStep, FINALIZER, Plan, QuotaStep, Scene},
    share::QUOTA_PREFIX,
    status::holds,
};
use super::{Amounts, native};
use crate::{
    index::NamespaceFacts,
    rules::{At, Fault},
};

/// Names the pool of a ResourceQuota or of a claim.
pub const LABEL: &str = "projectcapsule.dev/pool";
/// What a label value holds, and a name in the status of either kind.
const LONGEST_NAME: usize = 63;
const MOST_RESOURCES: usize = 64;
/// The resources that Kubernetes counts in whole numbers, beside those with a domain.
const COUNTS: &str = "pods services secrets configmaps persistentvolumeclaims resourcequotas \
    replicationcontrollers services.nodeports services.loadbalancers";

#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    pub object: ResourcePool,
    pub name: String,
    pub uid: String,
    pub hard: Amounts,
    /// With the zeros of `defaultsZero`.
    pub defaults: Amounts,
    /// The record, from the status.
    pub grants: Vec<Grant>,
    /// The sum of the grants.
    pub claimed: Amounts,
    /// With any, nothing is granted, returned or pruned.
    pub faults: Vec<Fault>,
    /// Empty if one of them is not valid.
    pub(crate) selectors: Vec<Selector>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub amounts: Amounts,
}

impl Pool {
    pub fn new(object: ResourcePool) -> Self {
        let name = object.metadata.name.clone().unwrap_or_default();
        let ((hard, defaults, selectors, grants), faults) = At::collect(|root| {
            let (spec, at) = (&object.spec, root.field("spec"));
            check_name(&name, root);
            let hard = spec.quota.hard.clone().unwrap_or_default();
            let hard = amounts(&hard, &at.field("quota.hard"));
            let mut defaults = amounts(&spec.defaults, &at.field("defaults"));
            if spec.config.defaults_zero {
                defaults.add_all(&Amounts::default().under(&hard));
            }
            let mut selectors =
                at.field("selectors").each(&spec.selectors, |it, at| at.ok(Selector::try_from(it)));
            if selectors.len() < spec.selectors.len() {
                selectors.clear();
            }
            let recorded = object.status.iter().flat_map(|it| it.claims.values().flatten());
            let at = root.field("status.claims");
            let grants = Vec::from_iter(recorded.map(|it| Grant::read(it, &at)));
            check_quotas(&object, &total(&grants), &root.field("spec"));
            (hard, defaults, selectors, grants)
        });
        let (uid, claimed) = (object.metadata.uid.clone().unwrap_or_default(), total(&grants));
        Self { object, name, uid, hard, defaults, grants, claimed, faults, selectors }
    }

    pub fn selects(&self, namespace: &NamespaceFacts) -> bool {
        self.selectors.iter().any(|selector| selector.matches(&namespace.labels))
    }

    pub fn is_deleted(&self) -> bool {
        self.object.metadata.deletion_timestamp.is_some()
    }

    pub fn available(&self) -> Amounts {
        self.hard.left_after(&self.claimed)
    }
}

impl Grant {
    fn read(recorded: &PoolGrant, at: &At) -> Self {
        let PoolGrant { name, namespace, uid, claims } = recorded.clone();
        Self { amounts: amounts(&claims, &at.key(&namespace)), namespace, name, uid }
    }

    fn written(&self) -> PoolGrant {
        let Self { namespace, name, uid, amounts } = self.clone();
        PoolGrant { name, namespace, uid, claims: amounts.written() }
    }
}

fn total<'a>(grants: impl IntoIterator<Item = &'a Grant>) -> Amounts {
    let mut sum = Amounts::default();
    grants.into_iter().for_each(|grant| sum.add_all(&grant.amounts));
    sum
}

/// `pods=2, requests.cpu=500m`
fn listed(amounts: &Amounts) -> String {
    Vec::from_iter(amounts.iter().map(|(name, amount)| format!("{name}={amount}"))).join(", ")
}

fn check_name(name: &str, root: &At) {
    if name.len() > LONGEST_NAME {
        root.field("metadata.name").fault(format!("may have at most {LONGEST_NAME} characters"));
    }
}

/// Finds the names and scopes for which the API server would refuse one of the ResourceQuotas.
fn check_quotas(pool: &ResourcePool, claimed: &Amounts, at: &At) {
    let (mut widest, defaults) = (pool.spec.quota.clone(), &pool.spec.defaults);
    let hard = widest.hard.get_or_insert_default();
    for (field, written) in [("quota.hard", &*hard), ("defaults", defaults)] {
        for name in written.keys().take(MOST_RESOURCES) {
            at.field(field).key(name).ok(native::check_resource(name));
        }
    }
    hard.extend(defaults.clone().into_iter().chain(claimed.written()));
    native::check_scopes(&widest, &at.field("quota"));
}

/// Only those that a ResourceQuota stores unchanged.
fn amounts(written: &BTreeMap<String, Written>, at: &At) -> Amounts {
    at.at_most(MOST_RESOURCES, written.len());
    let read = |(name, written): (&String, &Written)| {
        let at = at.key(name);
        let amount: Quantity = at.ok(written.0.parse::<Quantity>())?;
        let is_count = COUNTS.split(' ').any(|it| it == name)
            || name.contains('/') && !name.starts_with("requests.");
        let problem = match amount.to_i64() {
            _ if amount < Quantity::ZERO => "may not be negative",
            Some(_) => return Some((name.clone(), amount)),
            None if amount > i64::MAX.into() => "is more than a ResourceQuota holds",
            None if is_count => "must be a whole number",
            None if amount.checked_mul(1000).and_then(Quantity::to_i64).is_none() => {
                "must be a multiple of 1m"
            }
            None => return Some((name.clone(), amount)),
        };
        at.fault(format!("{amount} {problem}"));
        None
    };
    written.iter().take(MOST_RESOURCES).filter_map(read).collect()
}
