//! One round of a sound pool: take back what has been returned, then serve the queue.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::ResourceQuota;

use super::{
    Claim, Grant, Plan, Pool, QuotaStep, Scene,
    plan::faults,
    queue::{Turn, allocate},
    share::{Share, correction, is_any, returning},
    status::{self, Lot},
};
use crate::quota::Amounts;

pub(super) struct Round<'s, 'a> {
    scene: &'s Scene<'a>,
    pool: &'a Pool,
    /// For each selected namespace that is not terminating.
    shares: BTreeMap<&'a str, Share<'a>>,
    /// The grants in other namespaces that cannot be taken back yet.
    lingering: Vec<&'a Grant>,
    plan: Plan<'a>,
}

impl<'s, 'a> Round<'s, 'a> {
    /// `claims` are in order of priority.
    pub fn plan(scene: &'s Scene<'a>, pool: &'a Pool, claims: &[&'a Claim]) -> Plan<'a> {
        let open = scene.selected().filter(|name| !is_terminating(scene, name));
        let shares = open.map(|name| (name.as_str(), Share::default())).collect();
        let mut round = Self { scene, pool, shares, lingering: Vec::new(), plan: Plan::default() };
        round.sort_grants(claims);
        round.take_back();
        let turns = round.serve(claims);
        round.plan.status = Some(status::of_pool(pool, scene, &round.grants(), &turns));
        round.provision(claims);
        round.plan
    }

    fn sort_grants(&mut self, claims: &[&'a Claim]) {
        let places =
            BTreeMap::from_iter(claims.iter().enumerate().map(|(at, it)| (&it.wanted.uid, at)));
        let mut grants =
            Vec::from_iter(self.pool.grants.iter().map(|it| (places.get(&it.uid), it)));
        grants.sort_by_key(|(place, grant)| (*place, &grant.uid));
        for (place, grant) in grants {
            let is_wanted = place.map(|at| claims[*at]).is_some_and(|claim| {
                claim.wanted == *grant && claim.faults.is_empty() && !claim.asks_for_release()
            });
            let (namespace, is_given_up) = (&*grant.namespace, self.is_given_up(grant));
            // Pods outlive the ResourceQuota of a terminating namespace.
            let lingers = is_terminating(self.scene, namespace) || self.stored(namespace).is_some();
            match self.shares.get_mut(namespace) {
                Some(share) if is_wanted && !is_given_up => share.staying.push(grant),
                Some(share) => share.leaving.push(grant),
                None if lingers => self.lingering.push(grant),
                None => {}
            }
        }
    }

    fn take_back(&mut self) {
        for (namespace, share) in self.shares.iter_mut().filter(|(_, it)| !it.leaving.is_empty()) {
            let stored = self.scene.quotas.get(*namespace);
            if let Some(uses) = stored.and_then(|stored| share.uses(self.pool, stored)) {
                share.leaving.retain(|grant| uses.get(&*grant.uid).is_none_or(is_any));
            }
        }
    }

    fn serve(&mut self, claims: &[&'a Claim]) -> Vec<Turn> {
        let (scene, pool, held) = (self.scene, self.pool, self.grants());
        let holders = BTreeSet::from_iter(held.iter().map(|it| &it.uid));
        let mut waiting = Vec::new();
        for claim in claims.iter().filter(|it| !holders.contains(&it.wanted.uid)) {
            match self.objection(claim) {
                _ if is_terminating(scene, &claim.wanted.namespace) => {}
                Some(lot) => self.plan.claims.extend(scene.settle(claim, None, lot)),
                // It takes no place in the record.
                None if !is_any(&claim.wanted.amounts) => {
                    let lot = Lot::Granted(Amounts::default());
                    self.plan.claims.extend(scene.settle(claim, Some(pool), lot));
                }
                None => waiting.push(*claim),
            }
        }
        let wanted = Vec::from_iter(waiting.iter().map(|it| &it.wanted));
        let tenant_of = |name: &str| Some(&*scene.snapshot.namespace(name)?.tenant.as_ref()?.name);
        let is_ordered = pool.object.spec.config.ordered_queue;
        let turns = allocate(&pool.hard, (&held, &wanted), is_ordered, &tenant_of);
        for (claim, turn) in waiting.into_iter().zip(&turns) {
            let lot = match turn.delay() {
                Some((reason, message)) => Lot::Queued(reason, message),
                // Its place has been kept for it, until the marks of its last grant are off.
                None if claim.asks_for_release() || self.is_given_up(&claim.wanted) => {
                    Lot::Returning
                }
                None => {
                    let share = self.shares.entry(&claim.wanted.namespace).or_default();
                    share.staying.push(&claim.wanted);
                    continue;
                }
            };
            self.plan.claims.extend(scene.settle(claim, Some(pool), lot));
        }
        turns
    }

    /// Plans each ResourceQuota, and reports on the claims that it stands for.
    fn provision(&mut self, claims: &[&'a Claim]) {
        let (scene, pool) = (self.scene, self.pool);
        let claims = BTreeMap::from_iter(claims.iter().map(|it| (&it.wanted.uid, *it)));
        for (namespace, share) in &self.shares {
            let stored = self.stored(namespace);
            let wanted = share.quota(pool, namespace, stored);
            let scopes = |it: &ResourceQuota| it.spec.as_ref().and_then(|it| it.scopes.clone());
            self.plan.quotas.extend(match stored {
                None => Some(QuotaStep::Create(wanted)),
                // Kubernetes lets nobody change these.
                Some(stored) if scopes(stored) != scopes(&wanted) => QuotaStep::removal(stored),
                Some(stored) => correction(&wanted, stored).map(QuotaStep::Replace),
            });
            let uses = stored.and_then(|stored| share.uses(pool, stored));
            let staying = share.staying.iter().filter_map(|grant| {
                let used = uses.as_ref().and_then(|uses| uses.get(&*grant.uid));
                let trouble = || scene.troubles.get(*namespace).cloned().map(Lot::Troubled);
                Some((grant, used.cloned().map(Lot::Granted).or_else(trouble)?))
            });
            for (grant, lot) in staying.chain(share.leaving.iter().map(|it| (it, Lot::Returning))) {
                let claim = claims.get(&grant.uid);
                self.plan.claims.extend(claim.and_then(|it| scene.report(it, Some(pool), lot)));
            }
        }
        let is_stray = |name: &str| !self.shares.contains_key(name) && !is_terminating(scene, name);
        let strays = scene.quotas.iter().filter(|(name, _)| is_stray(name));
        let removals = Vec::from_iter(strays.filter_map(|(_, stored)| QuotaStep::removal(stored)));
        self.plan.quotas.extend(removals);
    }

    fn objection(&self, claim: &Claim) -> Option<Lot> {
        if !self.shares.contains_key(&*claim.wanted.namespace) {
            return faults(claim).or_else(|| Some(self.scene.not_found()));
        }
        faults(claim).or_else(|| {
            let Pool { name, hard, .. } = self.pool;
            let (resource, _) = claim.wanted.amounts.iter().find(|(it, _)| !hard.has(it))?;
            let offered = Vec::from_iter(hard.iter().map(|(it, _)| it)).join(", ");
            Some(Lot::Refused(format!(
                "ResourcePool {name:?} has no {resource:?}, only: {offered}"
            )))
        })
    }

    fn grants(&self) -> Vec<&'a Grant> {
        let shared = self.shares.values().flat_map(|it| it.staying.iter().chain(&it.leaving));
        shared.chain(&self.lingering).copied().collect()
    }

    fn is_given_up(&self, grant: &Grant) -> bool {
        self.stored(&grant.namespace).is_some_and(|it| returning(it).contains(&*grant.uid))
    }

    fn stored(&self, namespace: &str) -> Option<&'a ResourceQuota> {
        self.scene.quotas.get(namespace).map(|stored| &**stored)
    }
}

fn is_terminating(scene: &Scene<'_>, namespace: &str) -> bool {
    scene.snapshot.namespace(namespace).is_some_and(|it| it.terminating)
}
