//! The writes that bring one pool, its ResourceQuotas and its claims a step nearer to rest.

use std::{collections::BTreeMap, sync::Arc};

use imbl::OrdMap;
use k8s_openapi::{api::core::v1::ResourceQuota, jiff::Timestamp};
use tenantgate_api::{ResourcePoolClaimStatus, ResourcePoolStatus};

use super::{
    Claim, Pool, assign,
    round::Round,
    status::{self, Lot},
};
use crate::{index::Snapshot, quota::Amounts};

/// Held only under `deleteBoundResources`, which needs the record after the delete.
pub const FINALIZER: &str = "controller.projectcapsule.dev/finalize";

/// All that bears on one name of a pool. There may be no such pool, and `""` is the name of none.
pub struct Scene<'a> {
    pub name: &'a str,
    pub snapshot: &'a Snapshot,
    /// Those that name it.
    pub claims: Vec<&'a Claim>,
    /// For the name `""`: those that name a pool and are [`Claim::is_undecided`].
    pub rivals: Vec<&'a Claim>,
    /// By namespace.
    pub quotas: &'a OrdMap<String, Arc<ResourceQuota>>,
    /// Why the last write of a ResourceQuota failed, by namespace.
    pub troubles: &'a BTreeMap<String, String>,
    pub now: Timestamp,
}

/// Each write is pinned to the version in the scene. The steps may be taken only after the pool has
/// been written, or has been seen to be still at that version.
#[derive(Debug, Default, PartialEq)]
pub struct Plan<'a> {
    /// A plan with these has nothing else.
    pub finalizers: Option<Vec<String>>,
    pub status: Option<ResourcePoolStatus>,
    pub quotas: Vec<QuotaStep>,
    pub claims: Vec<(&'a Claim, ClaimStep)>,
}

#[derive(Debug, PartialEq)]
pub enum QuotaStep {
    Create(ResourceQuota),
    Replace(ResourceQuota),
    Delete(ResourceQuota),
}

#[derive(Debug, PartialEq)]
pub enum ClaimStep {
    Report(Box<ResourcePoolClaimStatus>),
    /// To the pool of this name.
    Assign(String),
    /// Takes the release annotation off.
    Requeue,
    Delete,
}

impl<'a> Scene<'a> {
    pub fn plan(&self) -> Plan<'a> {
        let mut claims = self.claims.clone();
        claims.retain(|claim| !claim.is_deleted());
        claims.sort_by_key(|claim| claim.rank());
        let Some(pool) = self.snapshot.pools().get(self.name) else {
            return self.without_pool(&claims);
        };
        let mut finalizers = pool.object.metadata.finalizers.clone().unwrap_or_default();
        let is_held = finalizers.iter().any(|it| it == FINALIZER);
        let takes_claims = pool.object.spec.config.delete_bound_resources;
        if pool.is_deleted() && is_held && takes_claims {
            let is_granted =
                |it: &&&Claim| pool.grants.iter().any(|held| held.uid == it.wanted.uid);
            let doomed = claims.iter().filter(is_granted).map(|it| (*it, ClaimStep::Delete));
            let plan = Plan { claims: doomed.collect(), ..Plan::default() };
            if !plan.claims.is_empty() {
                return plan;
            }
        }
        if is_held != (takes_claims && !pool.is_deleted()) {
            finalizers.retain(|it| it != FINALIZER);
            finalizers.extend((!is_held).then(|| FINALIZER.into()));
            return Plan { finalizers: Some(finalizers), ..Plan::default() };
        }
        let mut plan = match pool.faults.is_empty() {
            _ if pool.is_deleted() => self.without_pool(&claims),
            true => Round::plan(self, pool, &claims),
            false => self.frozen(pool, &claims),
        };
        plan.status.take_if(|status| pool.object.status.as_ref() == Some(status));
        plan
    }

    pub(super) fn selected(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        self.snapshot.pool_namespaces().get(self.name).into_iter().flatten()
    }

    /// Tells a namespace no more of a pool that does not select it than of one that is missing.
    pub(super) fn not_found(&self) -> Lot {
        let name = self.name;
        Lot::Refused(format!("ResourcePool {name:?} not found among those of this namespace"))
    }

    /// For a claim that holds nothing. A release has then been carried out.
    pub(super) fn settle(
        &self,
        claim: &'a Claim,
        pool: Option<&Pool>,
        lot: Lot,
    ) -> Option<Step<'a>> {
        match claim.asks_for_release() {
            true => Some((claim, ClaimStep::Requeue)),
            false => self.report(claim, pool, lot),
        }
    }

    pub(super) fn report(
        &self,
        claim: &'a Claim,
        pool: Option<&Pool>,
        lot: Lot,
    ) -> Option<Step<'a>> {
        let status = status::of_claim(claim, pool, &lot, self.now);
        (claim.object.status.as_ref() != Some(&status))
            .then(|| (claim, ClaimStep::Report(status.into())))
    }

    fn without_pool(&self, claims: &[&'a Claim]) -> Plan<'a> {
        let mut promised = BTreeMap::<&str, Amounts>::new();
        for Claim { object, wanted, .. } in &self.rivals {
            let pool =
                self.snapshot.pools_in(&wanted.namespace).find(|it| it.name == object.spec.pool);
            if let Some(pool) = pool.filter(|it| !it.grants.contains(wanted)) {
                promised.entry(&pool.name).or_default().add_all(&wanted.amounts);
            }
        }
        let step = |claim: &&'a Claim| {
            let lot = match faults(claim) {
                Some(lot) => lot,
                None if !self.name.is_empty() => self.not_found(),
                None => {
                    let (wanted, snapshot) = (&claim.wanted, self.snapshot);
                    let taken = |it: &Pool| promised.get(&*it.name).cloned().unwrap_or_default();
                    match assign(&wanted.amounts, snapshot.pools_in(&wanted.namespace), taken) {
                        None => Lot::Unassigned,
                        Some(pool) => {
                            promised.entry(&pool.name).or_default().add_all(&wanted.amounts);
                            return Some((*claim, ClaimStep::Assign(pool.name.clone())));
                        }
                    }
                }
            };
            self.settle(claim, None, lot)
        };
        let claims = claims.iter().filter_map(step).collect();
        let quotas = self.quotas.values().filter_map(|stored| QuotaStep::removal(stored)).collect();
        Plan { claims, quotas, ..Plan::default() }
    }

    /// What a pool means cannot be told, so what it has given stays and it gives no more.
    fn frozen(&self, pool: &Pool, claims: &[&'a Claim]) -> Plan<'a> {
        let holds_nothing =
            |it: &&&Claim| !pool.grants.iter().any(|held| held.uid == it.wanted.uid);
        let cause = format!("ResourcePool {:?} grants nothing until it is corrected", self.name);
        let report = |claim: &&'a Claim| self.settle(claim, None, Lot::Refused(cause.clone()));
        let claims = claims.iter().filter(holds_nothing).filter_map(report).collect();
        Plan { status: Some(status::of_faulty_pool(pool, self.now)), claims, ..Plan::default() }
    }
}

impl QuotaStep {
    pub fn namespace(&self) -> &str {
        let (Self::Create(quota) | Self::Replace(quota) | Self::Delete(quota)) = self;
        quota.metadata.namespace.as_deref().unwrap_or_default()
    }

    pub(super) fn removal(stored: &ResourceQuota) -> Option<Self> {
        stored.metadata.deletion_timestamp.is_none().then(|| Self::Delete(stored.clone()))
    }
}

type Step<'a> = (&'a Claim, ClaimStep);

pub(super) fn faults(claim: &Claim) -> Option<Lot> {
    let all = Vec::from_iter(claim.faults.iter().map(ToString::to_string));
    (!all.is_empty()).then(|| Lot::Refused(all.join("; ")))
}
