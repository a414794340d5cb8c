//! Reserves a place under a Tenant's namespace quota, by compare-and-swap on a QuantityLedger.
//!
//! A round reads the ledger, then lists what exists, then writes the ledger. A reservation is
//! released only once its write has ended, so a namespace is in the ledger that was read, or in the
//! list that followed, or was reserved in between, in which case our write fails and we go again.

use std::{
    collections::{BTreeSet, HashMap, hash_map},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use k8s_openapi::{
    apimachinery::pkg::{apis::meta::v1::Time, util::intstr::IntOrString},
    jiff::Timestamp,
};
use kube::{Api, Client, api::PostParams};
use tenantgate_api::{ObjectRef, QuantityLedger, QuantityLedgerSpec, Reservation, TargetRef};
use tenantgate_filters::{
    index::{NamespaceFacts, TenantRef},
    labels,
    quota::{Exceeded, Tally, is_live},
    request::Query,
};
use tokio::sync::oneshot;

use crate::{describe, feed::Feed, raw, status_code};

/// Twice the minute that the API server gives a write, so none outlives its reservation.
const RESERVATION_LIFETIME: Duration = Duration::from_secs(120);
const BATCH_LIMIT: Duration = Duration::from_secs(20);

pub struct Ledger {
    client: Client,
    ledgers: Api<QuantityLedger>,
    feed: Feed,
    /// What waits for each Tenant's next round. A key is present while a task serves it.
    queues: Mutex<HashMap<TenantRef, Vec<(Entry, Reply)>>>,
}

pub struct Claim {
    pub tenant: TenantRef,
    pub namespace: String,
    pub limit: usize,
    /// Judged, and not recorded.
    pub dry_run: bool,
}

/// A place that is held. Unless it is released, it expires.
#[must_use]
pub struct Held {
    tenant: TenantRef,
    namespace: String,
    id: String,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LedgerError {
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
    #[error("the quota's ledger cannot be updated: {0}")]
    Unavailable(String),
}

enum Entry {
    Reserve { id: String, claim: Claim },
    Release { id: String },
}

type Reply = oneshot::Sender<Result<(), LedgerError>>;

impl Ledger {
    pub fn new(client: Client, namespace: &str, feed: Feed) -> Arc<Self> {
        let ledgers = Api::namespaced(client.clone(), namespace);
        Arc::new(Self { client, ledgers, feed, queues: Mutex::default() })
    }

    pub async fn reserve(self: &Arc<Self>, claim: Claim) -> Result<Held, LedgerError> {
        let held = Held {
            tenant: claim.tenant.clone(),
            namespace: claim.namespace.clone(),
            id: format!("{:032x}", fastrand::u128(..)),
        };
        self.submit(&held.tenant, Entry::Reserve { id: held.id.clone(), claim }).await?;
        Ok(held)
    }

    /// Call only when the write is known to have ended, stored or not.
    pub async fn release(self: &Arc<Self>, held: Held) {
        if let Err(error) = self.submit(&held.tenant, Entry::Release { id: held.id }).await {
            tracing::warn!(tenant = held.tenant.name, "a reservation is left to expire: {error}");
        }
    }

    /// For a write whose end we are not told of: releases the place once the index has that very
    /// namespace. If it is never stored, the place expires.
    pub fn settle(self: &Arc<Self>, held: Held, uid: Option<&str>) {
        let (ledger, uid) = (self.clone(), uid.map(String::from));
        tokio::spawn(async move {
            let stored = ledger.feed.wait_for(|state| {
                state
                    .snapshot
                    .namespace(&held.namespace)
                    .is_some_and(|it| Some(&it.uid) == uid.as_ref())
            });
            if tokio::time::timeout(RESERVATION_LIFETIME, stored).await.is_ok() {
                ledger.release(held).await;
            }
        });
    }

    async fn submit(self: &Arc<Self>, tenant: &TenantRef, entry: Entry) -> Result<(), LedgerError> {
        let (reply, outcome) = oneshot::channel();
        match self.queues.lock().unwrap_or_else(PoisonError::into_inner).entry(tenant.clone()) {
            hash_map::Entry::Occupied(mut queue) => queue.get_mut().push((entry, reply)),
            hash_map::Entry::Vacant(queue) => {
                queue.insert(vec![(entry, reply)]);
                tokio::spawn(self.clone().serve(tenant.clone()));
            }
        }
        outcome.await.map_err(|_| LedgerError::Unavailable("shutting down".into()))?
    }

    async fn serve(self: Arc<Self>, tenant: TenantRef) {
        while let Some(batch) = self.next_batch(&tenant) {
            let (entries, replies): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let settled = async {
                loop {
                    match self.round(&tenant, &entries).await {
                        Err(error) if status_code(&error) == Some(409) => {}
                        outcome => return outcome.map_err(|error| describe(&error)),
                    }
                }
            };
            let settled = tokio::time::timeout(BATCH_LIMIT, settled).await;
            let verdicts = settled.unwrap_or_else(|_| Err("timed out".into()));
            let verdicts = verdicts
                .unwrap_or_else(|cause| vec![Err(LedgerError::Unavailable(cause)); replies.len()]);
            for (reply, verdict) in replies.into_iter().zip(verdicts) {
                // A caller that has gone leaves its reservation to expire.
                let _ = reply.send(verdict);
            }
        }
    }

    fn next_batch(&self, tenant: &TenantRef) -> Option<Vec<(Entry, Reply)>> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        let batch = std::mem::take(queues.get_mut(tenant)?);
        if batch.is_empty() {
            queues.remove(tenant);
            return None;
        }
        Some(batch)
    }

    async fn round(
        &self,
        tenant: &TenantRef,
        entries: &[Entry],
    ) -> kube::Result<Vec<Result<(), LedgerError>>> {
        let name = format!("tenant-namespaces-{}", tenant.uid);
        let stored = self.ledgers.get_opt(&name).await?;
        let mut status = stored.as_ref().and_then(|it| it.status.clone()).unwrap_or_default();
        let before = status.reservations.clone();

        let now = Timestamp::now();
        let is_released = |held: &Reservation| {
            entries.iter().any(|entry| matches!(entry, Entry::Release { id } if *id == held.id))
        };
        status.reservations.retain(|held| is_live(held, now) && !is_released(held));
        let reserves = entries.iter().any(|entry| matches!(entry, Entry::Reserve { .. }));
        let existing = if reserves { self.existing(tenant).await? } else { BTreeSet::new() };
        let mut tally = Tally::new(existing, &status.reservations);
        let verdicts = entries.iter().map(|entry| match entry {
            Entry::Release { .. } => Ok(()),
            Entry::Reserve { claim, .. } if claim.dry_run => {
                Ok(tally.check(&claim.namespace, claim.limit)?)
            }
            Entry::Reserve { id, claim } => {
                tally.claim(&claim.namespace, claim.limit)?;
                status.reservations.push(reservation(id, &claim.namespace, now));
                Ok(())
            }
        });
        let verdicts = verdicts.collect();

        if status.reservations != before {
            let mut ledger = match stored {
                Some(ledger) => ledger,
                None => self.ledgers.create(&PostParams::default(), &blank(&name, tenant)).await?,
            };
            status.reserved = Some(IntOrString::String(status.reservations.len().to_string()));
            ledger.status = Some(status);
            self.ledgers.replace_status(&name, &PostParams::default(), &ledger).await?;
        }
        Ok(verdicts)
    }

    /// The index may lag, so the API server is asked. Whatever we admit carries the tenant label;
    /// the index adds what an administrator attached without it.
    async fn existing(&self, tenant: &TenantRef) -> kube::Result<BTreeSet<String>> {
        let state = self.feed.latest();
        let mut names: BTreeSet<_> = (state.snapshot.namespaces_of(tenant))
            .filter(|namespace| namespace.labels.get(labels::TENANT) != Some(&tenant.name))
            .map(|namespace| namespace.name.clone())
            .collect();
        let selector = format!("{}={}", labels::TENANT, tenant.name);
        let query = Query::default().with("labelSelector", selector);
        let listed = raw::list(&self.client, "/api/v1/namespaces", &query, raw::Form::Metadata);
        for item in listed.await?.items {
            let metadata = raw::decode_metadata(&item).map_err(kube::Error::SerdeError)?;
            let namespace = NamespaceFacts::from(&metadata);
            if namespace.tenant.as_ref() == Some(tenant) {
                names.insert(namespace.name);
            }
        }
        Ok(names)
    }
}

fn blank(name: &str, tenant: &TenantRef) -> QuantityLedger {
    let target_ref = TargetRef {
        api_group: Some("capsule.clastix.io".into()),
        kind: "Tenant".into(),
        namespace: None,
        name: tenant.name.clone(),
        uid: Some(tenant.uid.clone()),
    };
    let mut ledger = QuantityLedger::new(name, QuantityLedgerSpec { target_ref });
    ledger.metadata.owner_references = Some(vec![tenant.owner_reference()]);
    ledger
}

fn reservation(id: &str, namespace: &str, now: Timestamp) -> Reservation {
    Reservation {
        id: id.into(),
        object_ref: ObjectRef {
            api_version: "v1".into(),
            kind: "Namespace".into(),
            name: Some(namespace.into()),
            ..ObjectRef::default()
        },
        usage: IntOrString::Int(1),
        created_at: Time(now),
        updated_at: Time(now),
        expires_at: Some(Time(now + RESERVATION_LIFETIME)),
    }
}
