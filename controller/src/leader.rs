//! Leader election on a Lease. Only the holder reconciles; every replica serves.
//!
//! No clocks are compared. A follower times the Lease from when it saw it change, and the leader
//! times its deadline from before it sent the renewal, so the leader always stops first.

use std::{sync::LazyLock, time::Duration};

use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
    jiff::Timestamp,
};
use kube::{Api, Client, api::PostParams};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::{describe, metrics, status_code};

/// Capsule's own, so that the two never reconcile side by side in one namespace.
const LEASE_NAME: &str = "42c733ea.clastix.capsule.io";

#[derive(Clone, Copy, Debug)]
pub struct Timings {
    lease_duration: Duration,
    renew_deadline: Duration,
    retry_period: Duration,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the lease duration must be above the renew deadline, that above the retry period, and that above 0"
)]
pub struct DisorderedTimings;

#[derive(Clone)]
pub struct Election {
    leases: Api<Lease>,
    identity: String,
    timings: Timings,
}

/// The Lease as it was last read, and since when it has looked like that.
type Sighting = Option<(LeaseSpec, Instant)>;

impl Timings {
    pub fn new(
        lease_duration: Duration,
        renew_deadline: Duration,
        retry_period: Duration,
    ) -> Result<Self, DisorderedTimings> {
        (lease_duration > renew_deadline
            && renew_deadline > retry_period
            && !retry_period.is_zero())
        .then_some(Self { lease_duration, renew_deadline, retry_period })
        .ok_or(DisorderedTimings)
    }
}

impl Election {
    pub fn new(client: Client, namespace: &str, timings: Timings) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "tenantgate".into());
        let identity = format!("{host}_{:016x}", fastrand::u64(..));
        Self { leases: Api::namespaced(client, namespace), identity, timings }
    }

    /// Runs `work` afresh each time that we gain the Lease, and drops it when we cannot keep it.
    /// Returns only if `work` does.
    pub async fn run<F: Future<Output = ()>>(self, work: impl Fn() -> F) {
        // A follower reports 0, where a replica that never stands reports nothing.
        LazyLock::force(&metrics::LEADER);
        let mut sighting = None;
        loop {
            let asked = Instant::now();
            if self.claim(&mut sighting).await == Some(true) {
                tracing::info!(identity = self.identity, "leading");
                tokio::select! {
                    // First, so that a process which was paused looks at the time before it writes.
                    biased;
                    () = self.keep(asked, &mut sighting) => {}
                    () = work() => return,
                }
                tracing::warn!(identity = self.identity, "no longer leading; still serving");
            }
            sleep(self.timings.retry_period).await;
        }
    }

    /// Lets another replica take over at once. Call it only after `run` has been dropped.
    pub async fn resign(&self) {
        let release = async {
            let mut lease = self.leases.get(LEASE_NAME).await?;
            let spec = lease.spec.get_or_insert_default();
            if spec.holder_identity.take().as_ref() == Some(&self.identity) {
                self.leases.replace(LEASE_NAME, &PostParams::default(), &lease).await?;
            }
            kube::Result::<()>::Ok(())
        };
        // If this fails, the Lease runs out by itself.
        let _ = timeout(self.timings.retry_period, release).await;
    }

    /// Returns when the Lease is another's, or has gone unrenewed for too long.
    async fn keep(&self, mut renewed: Instant, sighting: &mut Sighting) {
        loop {
            let deadline = renewed + self.timings.renew_deadline;
            let renewal = async {
                sleep(self.timings.retry_period).await;
                (Instant::now(), self.claim(sighting).await)
            };
            tokio::select! {
                biased;
                () = sleep_until(deadline) => return,
                outcome = renewal => match outcome {
                    (asked, Some(true)) => renewed = asked,
                    (_, Some(false)) => return,
                    (_, None) => {}
                },
            }
        }
    }

    /// Whether we hold the Lease now. `None` when that could not be settled.
    async fn claim(&self, sighting: &mut Sighting) -> Option<bool> {
        let cause = match timeout(self.timings.renew_deadline / 2, self.try_claim(sighting)).await {
            Ok(Ok(held)) => return Some(held),
            Ok(Err(error)) if status_code(&error) == Some(409) => return None,
            Ok(Err(error)) => describe(&error),
            Err(_) => "the API server did not answer in time".into(),
        };
        tracing::warn!("cannot claim the Lease {LEASE_NAME}: {cause}");
        None
    }

    async fn try_claim(&self, sighting: &mut Sighting) -> kube::Result<bool> {
        let stored = self.leases.get_opt(LEASE_NAME).await?;
        // A Lease that was deleted may still have a holder at work, who is waited out as usual.
        if let Some(spec) = stored.as_ref().map(|lease| lease.spec.clone().unwrap_or_default())
            && sighting.as_ref().is_none_or(|(seen, _)| *seen != spec)
        {
            *sighting = Some((spec, Instant::now()));
        }
        let (seen, since) =
            sighting.clone().unwrap_or_else(|| (LeaseSpec::default(), Instant::now()));
        let holder = seen.holder_identity.as_deref().unwrap_or_default();
        let lasts = seen.lease_duration_seconds.and_then(|seconds| seconds.try_into().ok());
        let lasts = lasts.map_or(self.timings.lease_duration, Duration::from_secs);
        if !holder.is_empty() && holder != self.identity && since.elapsed() < lasts {
            return Ok(false);
        }

        let now = Some(MicroTime(Timestamp::now()));
        let mut spec = LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: Some(self.timings.lease_duration.as_secs_f64().ceil() as i32),
            renew_time: now.clone(),
            ..seen.clone()
        };
        if holder != self.identity {
            spec.acquire_time = now;
            spec.lease_transitions =
                Some(seen.lease_transitions.map_or(0, |it| it.saturating_add(1)));
        }
        let exists = stored.is_some();
        let mut lease = Lease { spec: Some(spec), ..stored.unwrap_or_default() };
        lease.metadata.name = Some(LEASE_NAME.into());
        match exists {
            true => self.leases.replace(LEASE_NAME, &PostParams::default(), &lease).await?,
            false => self.leases.create(&PostParams::default(), &lease).await?,
        };
        Ok(true)
    }
}
