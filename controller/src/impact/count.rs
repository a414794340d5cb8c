//! The leader's count of what each stored Tenant refuses. It scans one Tenant at a time, slowly,
//! and keeps nothing but the number.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use futures::{StreamExt, stream::FuturesUnordered};
use kube::Client;
use prometheus::{IntGaugeVec, Opts};
use tenantgate_filters::{
    impact::{Study, Tally},
    index::{Snapshot, TenantRef},
};
use tokio::time::{Instant, sleep, sleep_until};

use super::{Pace, Scanner, schedule::Schedule};
use crate::{
    feed::{Feed, State},
    metrics::registered,
};

/// At most 20 lists a second, however many Tenants there are.
const PACE: Pace =
    Pace { in_flight: 1, pause: Duration::from_millis(50), patience: Duration::from_secs(30) };
/// The changes that come within it bring one scan.
const SETTLING_TIME: Duration = Duration::from_secs(2);

static REFUSED: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    let help = "Live objects that the Tenant would refuse if they were created again.";
    registered(IntGaugeVec::new(Opts::new("tenantgate_refused_objects", help), &["tenant"]))
});
static COMPLETE: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    let help = "1 if the last scan of the Tenant's live objects could judge them all.";
    registered(IntGaugeVec::new(Opts::new("tenantgate_scan_complete", help), &["tenant"]))
});

/// The series of both gauges. They go when it does, since the next leader reports them.
struct Series;

/// Runs until it is dropped.
pub async fn keep_count(client: Client, feed: Feed) {
    let (scanner, series) = (Scanner::new(client, PACE), Series);
    let mut state = feed.wait_for(|state| state.in_step().is_ok()).await;
    let mut schedule = Schedule::default();
    schedule.follow(&Snapshot::default(), &state.snapshot, Instant::now());

    let mut changed = Box::pin(settled_after(&feed, state.clone()));
    let mut scanning = FuturesUnordered::new();
    loop {
        if scanning.is_empty()
            && let Some(name) = schedule.take_due(Instant::now())
            && let Some(tenant) = state.snapshot.tenant(&name)
        {
            scanning.push(count(&scanner, state.clone(), tenant.reference.clone()));
        }

        let due = schedule.next_due().filter(|_| scanning.is_empty());
        tokio::select! {
            next = &mut changed => {
                for name in schedule.follow(&state.snapshot, &next.snapshot, Instant::now()) {
                    series.remove(&name);
                }
                state = next;
                changed = Box::pin(settled_after(&feed, state.clone()));
            }
            Some((tenant, tally)) = scanning.next() => {
                if state.snapshot.resolve(&tenant).is_some() {
                    series.set(&tenant.name, &tally);
                    schedule.repeat(tenant.name, &tally, Instant::now());
                }
            }
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
        }
    }
}

async fn settled_after(feed: &Feed, seen: Arc<State>) -> Arc<State> {
    feed.next_after(&seen).await;
    sleep(SETTLING_TIME).await;
    feed.wait_for(|state| state.in_step().is_ok()).await
}

async fn count(scanner: &Scanner, state: Arc<State>, tenant: TenantRef) -> (TenantRef, Tally) {
    let mut tally = Tally::keeping(0);
    match Study::of_stored(&state.snapshot, &tenant.name) {
        Some(study) => scanner.scan(&study, &mut tally, |_| {}).await,
        None => tally.miss("everything", "the Tenant cannot be read"),
    }

    if let Some((what, cause)) = tally.gaps.first_key_value() {
        tracing::warn!(tenant = tenant.name, "the scan of live objects missed {what}: {cause}");
    }
    (tenant, tally)
}

impl Series {
    /// A scan with gaps gives a lower bound, and zero is none worth reporting.
    fn set(&self, tenant: &str, tally: &Tally) {
        COMPLETE.with_label_values(&[tenant]).set(tally.is_complete().into());
        if tally.is_complete() || tally.refused > 0 {
            REFUSED.with_label_values(&[tenant]).set(tally.refused.try_into().unwrap_or(i64::MAX));
        } else {
            // It is no fault that there was none.
            let _ = REFUSED.remove_label_values(&[tenant]);
        }
    }

    fn remove(&self, tenant: &str) {
        for gauge in [&REFUSED, &COMPLETE] {
            // It may not have had its first scan.
            let _ = gauge.remove_label_values(&[tenant]);
        }
    }
}

impl Drop for Series {
    fn drop(&mut self) {
        REFUSED.reset();
        COMPLETE.reset();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported() -> Vec<String> {
        let text = prometheus::TextEncoder::new().encode_to_string(&crate::metrics::gather());
        text.unwrap().lines().filter(|it| it.contains("tenant=\"oak\"")).map(Into::into).collect()
    }

    #[test]
    fn a_failed_scan_is_not_reported_as_zero_and_a_former_leader_reports_nothing() {
        let refused = |count| format!("tenantgate_refused_objects{{tenant=\"oak\"}} {count}");
        let complete = |flag| format!("tenantgate_scan_complete{{tenant=\"oak\"}} {flag}");
        let (series, mut tally) = (Series, Tally::keeping(0));

        series.set("oak", &tally);
        assert_eq!(exported(), [refused(0), complete(1)]);
        tally.miss("pods", "forbidden");
        series.set("oak", &tally);
        assert_eq!(exported(), [complete(0)]);
        tally.refused = 2;
        series.set("oak", &tally);
        assert_eq!(exported(), [refused(2), complete(0)]);

        drop(series);
        assert_eq!(exported(), [""; 0]);
    }
}
