//! Reserves a place under a Tenant's namespace quota. Namespaces are few, so this needs no leader.
//!
//! A round reads the ledger, then lists what exists, then writes the ledger. A reservation is
//! released only once its write has ended, so a namespace is in the ledger that was read, or in the
//! list that followed, or was reserved in between, in which case our write fails and we go again.

use std::{collections::BTreeSet, sync::Arc};

use k8s_openapi::{apimachinery::pkg::util::intstr::IntOrString, jiff::Timestamp};
use kube::{Api, Client, api::PostParams};
use tenantgate_api::{ObjectRef, QuantityLedger, QuantityLedgerSpec, Reservation, TargetRef};
use tenantgate_filters::{
    index::{NamespaceFacts, TenantRef},
    labels,
    quota::{
        Tally,
        account::{RESERVATION_LIFETIME, reservation},
        is_live,
    },
    request::Query,
};

use super::{Ledger, LedgerError, NAMESPACE_LEDGER_PREFIX, batches::Book, unique_id};
use crate::{feed::Feed, raw};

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

pub(super) struct Places {
    pub client: Client,
    pub ledgers: Api<QuantityLedger>,
    pub feed: Feed,
}

pub(super) enum Entry {
    Reserve { id: String, claim: Claim },
    Release { id: String },
}

impl Ledger {
    pub async fn reserve(self: &Arc<Self>, claim: Claim) -> Result<Held, LedgerError> {
        let held = Held {
            tenant: claim.tenant.clone(),
            namespace: claim.namespace.clone(),
            id: unique_id(),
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

    async fn submit(&self, tenant: &TenantRef, entry: Entry) -> Result<(), LedgerError> {
        self.places.submit(tenant, entry).await.map_err(LedgerError::Unavailable)?
    }
}

impl Book for Places {
    type Key = TenantRef;
    type Entry = Entry;
    type Verdict = Result<(), LedgerError>;

    async fn round(
        &self,
        tenant: &TenantRef,
        entries: &[Entry],
    ) -> kube::Result<Vec<Result<(), LedgerError>>> {
        let name = format!("{NAMESPACE_LEDGER_PREFIX}{}", tenant.uid);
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
                status.reservations.push(reservation(id, reference_to(&claim.namespace), now));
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
}

impl Places {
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

fn reference_to(namespace: &str) -> ObjectRef {
    let (api_version, kind) = ("v1".into(), "Namespace".into());
    ObjectRef { api_version, kind, name: Some(namespace.into()), ..ObjectRef::default() }
}
