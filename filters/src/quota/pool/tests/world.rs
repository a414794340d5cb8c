//! A cluster in memory: one pool, versions that pin writes, and Kubernetes' quota controller.

use std::{collections::BTreeMap, sync::Arc};

use imbl::OrdMap;
use k8s_openapi::{
    api::core::v1::{ResourceQuota, ResourceQuotaStatus},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
    jiff::Timestamp,
};
use serde_json::{Value, from_value, json};
use tenantgate_api::{ResourcePool, ResourcePoolClaim, quantity::Quantity};

use crate::{
    fixtures::Cluster,
    quota::{Amounts, pool::*},
};

pub const NAMESPACES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone)]
pub struct World {
    pub cluster: Cluster,
    /// By name, which no two share here.
    pub claims: BTreeMap<String, ResourcePoolClaim>,
    pub quotas: OrdMap<String, Arc<ResourceQuota>>,
    /// The Pods of each namespace.
    pub pods: BTreeMap<String, i64>,
    clock: i64,
}

/// A write that has been decided on, and may land at any later time.
pub enum Pending {
    Quota(Box<QuotaStep>),
    Claim(Box<ResourcePoolClaim>, ClaimStep),
}

impl World {
    /// The pool is `p`, and selects all of [`NAMESPACES`].
    pub fn new(mut spec: Value) -> Self {
        spec["selectors"] = json!([{"matchLabels": {"in": "yes"}}]);
        let join =
            |all: Cluster, name| all.namespace(name, None).labelled(name, json!({"in": "yes"}));
        let cluster =
            NAMESPACES.into_iter().fold(Cluster::default(), join).pool("p", spec, Value::Null);
        Self {
            cluster,
            claims: BTreeMap::new(),
            quotas: OrdMap::new(),
            pods: BTreeMap::new(),
            clock: 0,
        }
    }

    pub fn pool(&self) -> &Pool {
        &self.cluster.0.pools()["p"]
    }

    pub fn edit_pool(&mut self, edit: impl FnOnce(&mut ResourcePool)) {
        let mut pool = self.pool().object.clone();
        edit(&mut pool);
        self.cluster.0.set_pool("p", Some(Pool::new(pool)));
    }

    /// Creates the claim, or changes its amounts.
    pub fn claim(&mut self, namespace: &str, name: &str, amounts: Value) {
        self.clock += 1;
        let created = Timestamp::from_second(self.clock).unwrap().to_string();
        let uid = format!("uid-{}", self.clock);
        let metadata =
            json!({"namespace": namespace, "name": name, "uid": uid, "creationTimestamp": created});
        let new = from_value(json!({"metadata": metadata, "spec": {"pool": "p", "claim": {}}}));
        self.claims.entry(name.into()).or_insert(new.unwrap());
        self.edit_claim(name, |it| it.spec.claim = from_value(amounts).unwrap());
    }

    pub fn edit_claim(&mut self, name: &str, edit: impl FnOnce(&mut ResourcePoolClaim)) {
        if let Some(claim) = self.claims.get_mut(name) {
            let spec = claim.spec.clone();
            edit(claim);
            *claim.metadata.generation.get_or_insert(0) += i64::from(claim.spec != spec);
            stamp(&mut claim.metadata, &mut self.clock);
        }
    }

    pub fn release(&mut self, name: &str) {
        let annotations = Some([(RELEASE.into(), "true".into())].into());
        self.edit_claim(name, |it| it.metadata.annotations = annotations);
    }

    /// Plans for this name and writes the pool. `None` when there is nothing to write at all.
    pub fn begin(&mut self, name: &str) -> Option<Vec<Pending>> {
        let named = self.claims.values().filter(|it| it.spec.pool == name);
        let claims = Vec::from_iter(named.cloned().map(Claim::new));
        let others = self.claims.values().filter(|it| name.is_empty() && it.spec.pool != name);
        let others = Vec::from_iter(others.cloned().map(Claim::new));
        let rivals = others.iter().filter(|it| it.is_undecided()).collect();
        let quotas = if name == "p" { self.quotas.clone() } else { OrdMap::new() };
        let (snapshot, troubles) = (&self.cluster.0.clone(), &BTreeMap::new());
        let (claims, now) = (claims.iter().collect(), Timestamp::from_second(self.clock).unwrap());
        let plan = Scene { name, snapshot, claims, rivals, quotas: &quotas, troubles, now }.plan();
        if plan == Plan::default() {
            return None;
        }
        if let Some(status) = plan.status {
            self.edit_pool(|it| it.status = Some(status));
        }
        if let Some(finalizers) = plan.finalizers {
            self.edit_pool(|it| it.metadata.finalizers = Some(finalizers));
        }
        let claims = plan
            .claims
            .into_iter()
            .map(|(it, step)| Pending::Claim(it.object.clone().into(), step));
        Some(plan.quotas.into_iter().map(|it| Pending::Quota(it.into())).chain(claims).collect())
    }

    pub fn land(&mut self, write: Pending) {
        match write {
            Pending::Quota(step) => {
                let namespace = step.namespace().to_owned();
                let (QuotaStep::Create(quota)
                | QuotaStep::Replace(quota)
                | QuotaStep::Delete(quota)) = &*step;
                let stored =
                    self.quotas.get(&namespace).and_then(|it| it.metadata.resource_version.clone());
                match &*step {
                    _ if stored != quota.metadata.resource_version => {}
                    QuotaStep::Delete(_) => drop(self.quotas.remove(&namespace)),
                    _ => self.store(&namespace, quota.clone()),
                }
            }
            Pending::Claim(seen, step) => {
                let name = seen.metadata.name.clone().unwrap();
                match step {
                    _ if self.claims.get(&name) != Some(&seen) => {}
                    ClaimStep::Delete => drop(self.claims.remove(&name)),
                    ClaimStep::Report(status) => {
                        self.edit_claim(&name, |it| it.status = Some(*status))
                    }
                    ClaimStep::Assign(pool) => self.edit_claim(&name, |it| it.spec.pool = pool),
                    ClaimStep::Requeue => {
                        self.edit_claim(&name, |it| it.metadata.annotations = None)
                    }
                }
            }
        }
    }

    /// What Kubernetes' quota controller does.
    pub fn recount(&mut self, namespace: &str) {
        let hard = self.quotas.get(namespace).and_then(|it| it.spec.clone()?.hard);
        self.set_status(namespace, Amounts::parse(&hard.unwrap_or_default()).unwrap());
    }

    /// What Kubernetes' quota admission does. Needs a limit on Pods.
    pub fn start_pod(&mut self, namespace: &str) -> bool {
        let (enforced, pods) =
            (self.enforced(namespace), self.pods.entry(namespace.into()).or_default());
        let fits = Quantity::from(*pods) < enforced.get("pods");
        if fits {
            *pods += 1;
            self.set_status(namespace, enforced);
        }
        fits
    }

    pub fn enforced(&self, namespace: &str) -> Amounts {
        let hard = self.quotas.get(namespace).and_then(|it| it.status.clone()?.hard);
        Amounts::parse(&hard.unwrap_or_default()).unwrap()
    }

    /// Runs until nothing is left to write.
    #[track_caller]
    pub fn rest(&mut self) {
        for _ in 0..12 {
            NAMESPACES.into_iter().for_each(|it| self.recount(it));
            let writes = ["", "p"].map(|name| self.begin(name));
            if writes.iter().all(Option::is_none) {
                return;
            }
            writes.into_iter().flatten().flatten().for_each(|it| self.land(it));
        }
        panic!("it never comes to rest");
    }

    fn set_status(&mut self, namespace: &str, hard: Amounts) {
        let Some(stored) = self.quotas.get(namespace) else { return };
        let pods = self.pods.get(namespace).copied().unwrap_or_default();
        let used = Some(Amounts::of("pods", pods.into()).under(&hard).written());
        let status = Some(ResourceQuotaStatus { hard: Some(hard.written()), used });
        if stored.status != status {
            self.store(namespace, ResourceQuota { status, ..(**stored).clone() });
        }
    }

    fn store(&mut self, namespace: &str, mut quota: ResourceQuota) {
        stamp(&mut quota.metadata, &mut self.clock);
        self.quotas.insert(namespace.into(), Arc::new(quota));
    }
}

fn stamp(metadata: &mut ObjectMeta, clock: &mut i64) {
    *clock += 1;
    metadata.resource_version = Some(clock.to_string());
}
