//! Reserves a write's shares of the quotas that count it. The leader settles them: see
//! `reconcile::quota`.

use std::time::Duration;

use futures::future::join_all;
use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};
use kube::{Api, api::PostParams};
use tenantgate_api::QuantityLedger;
use tenantgate_filters::quota::{
    QuotaId, Share,
    account::{Balance, Claim, Denial, IN_FLIGHT},
};
use tokio::time::Instant;

use super::{Ledger, batches::Book};

/// Time for a delete that came just before the write to be settled.
const DELETE_GRACE: Duration = Duration::from_millis(300);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LAST_PAUSE: Duration = Duration::from_millis(200);

/// A share that is held until the leader has counted its write, or it is released or expires.
#[must_use]
pub struct HeldShare {
    ledger: String,
    id: String,
    /// False where another write may be relying on the same reservation.
    is_own: bool,
}

pub struct Denied {
    pub quota: QuotaId,
    /// `Err` when the ledger could not be read or written.
    pub cause: Result<Denial, String>,
}

pub(super) struct Shares {
    pub ledgers: Api<QuantityLedger>,
}

pub(super) enum Entry {
    Reserve(Box<Claim>),
    Release { id: String },
    Identify { id: String, name: String, uid: String },
}

impl Ledger {
    /// All or none. `is_own` says that no other write can have the claims' id.
    ///
    /// They are tried together. One that has to wait keeps only those before it, so that two writes
    /// never wait for each other.
    pub async fn reserve_shares(
        &self,
        claims: &[Claim],
        is_own: bool,
    ) -> Result<Vec<HeldShare>, Denied> {
        let began = Instant::now();
        // What cannot be given back is taken only when the rest is likely to follow.
        if !is_own && claims.len() > 1 {
            for claim in claims {
                self.claim_patiently(&Claim { dry_run: true, ..claim.clone() }, began).await?;
            }
        }
        let hold = |claim: &Claim| {
            let (ledger, id) = (claim.share.quota.ledger_name(), claim.id.clone());
            (!claim.dry_run).then_some(HeldShare { ledger, id, is_own })
        };
        let verdicts = join_all(claims.iter().map(|claim| self.claim(claim))).await;
        let granted = verdicts.iter().take_while(|it| it.is_ok()).count();
        let early = claims.iter().zip(&verdicts).skip(granted).filter(|(_, it)| it.is_ok());
        self.release_shares(early.filter_map(|(claim, _)| hold(claim)).collect()).await;

        let mut held: Vec<_> = claims[..granted].iter().filter_map(hold).collect();
        for claim in &claims[granted..] {
            if let Err(denied) = self.claim_patiently(claim, began).await {
                self.release_shares(held).await;
                return Err(denied);
            }
            held.extend(hold(claim));
        }
        Ok(held)
    }

    /// Call only when the write is known not to have been stored.
    pub async fn release_shares(&self, held: Vec<HeldShare>) {
        let release = |HeldShare { ledger, id, .. }| async move {
            if let Err(cause) = self.shares.submit(&ledger, Entry::Release { id }).await {
                tracing::warn!(ledger, "a reservation is left to expire: {cause}");
            }
        };
        join_all(held.into_iter().filter(|it| it.is_own).map(release)).await;
    }

    /// Names the object that a create has stored, which counts twice until the leader can tell that
    /// it is the one reserved for. If this fails, that lasts until the reservation expires.
    pub fn identify(&self, held: Vec<HeldShare>, name: &str, uid: &str) {
        for HeldShare { ledger, id, .. } in held {
            let entry = Entry::Identify { id, name: name.into(), uid: uid.into() };
            drop(self.shares.submit(&ledger, entry));
        }
    }

    async fn claim(&self, claim: &Claim) -> Result<(), Denied> {
        let Share { quota, .. } = &claim.share;
        let entry = Entry::Reserve(Box::new(claim.clone()));
        let cause = match self.shares.submit(&quota.ledger_name(), entry).await {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(denial)) => Ok(denial),
            Err(trouble) => Err(trouble),
        };
        Err(Denied { quota: quota.id.clone(), cause })
    }

    async fn claim_patiently(&self, claim: &Claim, began: Instant) -> Result<(), Denied> {
        let (quota, mut pause) = (&claim.share.quota, FIRST_PAUSE);
        loop {
            let Err(denied) = self.claim(claim).await else { return Ok(()) };
            // Once the quota has changed, no ledger will count as this claim was measured.
            let state = self.feed.latest();
            let current = state.snapshot.quotas().get(&quota.id);
            let stands =
                current.is_some_and(|it| (&it.uid, &it.basis) == (&quota.uid, &quota.basis));
            let patience = match &denied.cause {
                Ok(Denial::Exceeded(_)) => DELETE_GRACE,
                Ok(_) if stands => IN_FLIGHT,
                _ => Duration::ZERO,
            };
            if began.elapsed() >= patience {
                return Err(denied);
            }
            tokio::time::sleep(pause).await;
            pause = LAST_PAUSE.min(pause * 2);
        }
    }
}

impl Book for Shares {
    type Key = String;
    type Entry = Entry;
    type Verdict = Result<(), Denial>;

    async fn round(&self, name: &String, entries: &[Entry]) -> kube::Result<Vec<Self::Verdict>> {
        let mut stored = self.ledgers.get_opt(name).await?;
        let mut status = stored.as_mut().and_then(|it| it.status.take()).unwrap_or_default();
        let (before, now) = (status.reservations.clone(), Timestamp::now());
        for entry in entries {
            match entry {
                Entry::Reserve(_) => {}
                Entry::Release { id } => status.reservations.retain(|it| it.id != *id),
                Entry::Identify { id, name, uid } => {
                    for held in status.reservations.iter_mut().filter(|it| it.id == *id) {
                        let object = &mut held.object_ref;
                        (object.name, object.uid) = (Some(name.clone()), Some(uid.clone()));
                        held.updated_at = Time(now);
                    }
                }
            }
        }
        let mut balance = Balance::of(&mut status, now);
        let verdicts = entries.iter().map(|entry| match entry {
            Entry::Reserve(claim) => balance.claim(claim),
            _ => Ok(()),
        });
        let verdicts = verdicts.collect();
        balance.close();

        if let Some(mut ledger) = stored.filter(|_| status.reservations != before) {
            ledger.status = Some(status);
            self.ledgers.replace_status(name, &PostParams::default(), &ledger).await?;
        }
        Ok(verdicts)
    }
}
