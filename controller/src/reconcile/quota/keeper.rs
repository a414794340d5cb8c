//! One quota's task: it has the quota's objects counted, settles its ledger, and has its figures
//! published. Publishing runs beside settling, so that slow writes of status hold up no admission.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use imbl::OrdSet;
use k8s_openapi::jiff::Timestamp;
use tenantgate_api::QuantityLedgerStatus;
use tenantgate_filters::quota::{Quota, QuotaId, Settler, is_live};
use tokio::sync::{Notify, watch};

use super::{Shared, publisher, subjects::Subjects};
use crate::ledger::unique_id;

/// Each settlement can cost the replicas a conflict.
const PAUSE: Duration = Duration::from_millis(20);
const RETRY: Duration = Duration::from_secs(2);

/// What there is to publish. Its figures are read from the censuses when they are wanted.
#[derive(Clone)]
pub struct Outlook {
    pub quota: Arc<Quota>,
    pub namespaces: OrdSet<String>,
    pub subjects: Arc<Subjects>,
    /// Why the ledger is not settled.
    pub trouble: Option<String>,
    /// When a write under the quota was last known to be in flight.
    pub active: Option<Instant>,
}

pub async fn run(shared: Arc<Shared>, id: QuotaId, wake: Arc<Notify>, revisit: Arc<Notify>) {
    let (outlook, outlooks) = watch::channel(None);
    let keeper = Keeper { shared: &shared, wake, settler: Settler::default(), outlook };
    tokio::select! {
        () = keeper.run(&id) => {}
        () = publisher::run(&shared, outlooks, &revisit) => {}
    }
}

struct Keeper<'a> {
    shared: &'a Shared,
    wake: Arc<Notify>,
    settler: Settler,
    outlook: watch::Sender<Option<Outlook>>,
}

impl Keeper<'_> {
    async fn run(mut self, id: &QuotaId) {
        let (mut subjects, mut active) = (Arc::new(Subjects::default()), None);
        let mut last: Option<QuantityLedgerStatus> = None;
        loop {
            let state = self.shared.feed.wait_for(|state| state.in_step().is_ok()).await;
            let Some(quota) = state.snapshot.quotas().get(id).cloned() else {
                self.wake.notified().await;
                continue;
            };
            let namespaces = state.snapshot.quota_namespaces().get(id).cloned().unwrap_or_default();
            drop(state);
            // Before anything is listed, so that the first list is newer than the ledger.
            self.shared.ledgers.get(&quota.ledger_name(), &self.wake).await;
            if !subjects.stand_for(&quota) {
                subjects = Arc::new(subjects.find(self.shared, &quota, &self.wake).await);
            }
            let settled = self.settle(&quota, &namespaces, &subjects).await;

            let mut due = (settled.is_err() || !subjects.stand_for(&quota)).then_some(RETRY);
            if let Ok(Some(status)) = &settled {
                if last.replace(status.clone()).is_some_and(|last| shows_writes(&last, status)) {
                    active = Some(Instant::now());
                }
                due = due.into_iter().chain(next_expiry(status)).min();
            }
            if !matches!(settled, Ok(None)) || !subjects.troubles(&quota, &namespaces).is_empty() {
                let (subjects, trouble) = (subjects.clone(), settled.err());
                self.outlook.send_replace(Some(Outlook {
                    quota,
                    namespaces,
                    subjects,
                    trouble,
                    active,
                }));
            }
            tokio::time::sleep(PAUSE).await;
            // Either is a reason to look again.
            let _ = tokio::time::timeout(due.unwrap_or(Duration::MAX), self.wake.notified()).await;
        }
    }

    /// The ledger's status once it is settled. `None` when there is something to wait for first,
    /// which will wake us.
    async fn settle(
        &mut self,
        quota: &Arc<Quota>,
        namespaces: &OrdSet<String>,
        subjects: &Subjects,
    ) -> Result<Option<QuantityLedgerStatus>, String> {
        if !subjects.are_known() {
            return Ok(None);
        }
        subjects.enrol(quota, namespaces);
        loop {
            let known = self.shared.ledgers.get(&quota.ledger_name(), &self.wake).await;
            let ledger = known.ledger.as_deref();
            let stored = ledger.and_then(|it| it.status.clone()).unwrap_or_default();
            let settled = subjects.with_count(quota, namespaces, |count| {
                self.settler.settle(count, (&stored, known.read), Timestamp::now())
            });
            let Some(mut status) = settled else { return Ok(None) };
            if status == stored {
                return Ok(Some(status));
            }
            let stamp = unique_id();
            status.account.iter_mut().for_each(|account| account.stamp.clone_from(&stamp));
            let _slot = self.shared.settling.acquire().await;
            let written = self.shared.ledgers.write(quota, ledger, status.clone()).await;
            if written.map_err(|cause| format!("its ledger cannot be written: {cause}"))? {
                self.settler.wrote(stamp);
                return Ok(Some(status));
            }
            // Somebody else wrote first. A moment's pause lets the replicas' writes through.
            tokio::time::sleep(PAUSE / 4).await;
        }
    }
}

fn shows_writes(before: &QuantityLedgerStatus, after: &QuantityLedgerStatus) -> bool {
    let used = |status: &QuantityLedgerStatus| status.account.as_ref().map(|it| it.used.clone());
    before.reservations != after.reservations || used(before) != used(after)
}

fn next_expiry(status: &QuantityLedgerStatus) -> Option<Duration> {
    let now = Timestamp::now();
    let live = status.reservations.iter().filter(|it| is_live(it, now));
    let first = live.filter_map(|it| it.expires_at.as_ref()).map(|it| it.0).min()?;
    // A little late, so that those of one burst share a list.
    Some(now.duration_until(first).unsigned_abs() + Duration::from_secs(1))
}
