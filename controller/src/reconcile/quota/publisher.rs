//! Decides when one quota's figures are published, and what keeps it from being Ready.

use std::time::{Duration, Instant};

use tenantgate_filters::quota::Usage;
use tokio::sync::{Notify, watch};

use super::{
    Shared, UNREGISTERED,
    keeper::Outlook,
    report::{self, Report},
};
use crate::metrics::Job;

const PAUSE: Duration = Duration::from_millis(100);
/// Writes count as in flight for this long after the last sign of one.
const QUIET: Duration = Duration::from_millis(500);
/// Under steady traffic, what waits for quiet waits no longer than this.
const LONGEST_BUSY: Duration = Duration::from_secs(5);
const LAST_RETRY: Duration = Duration::from_secs(10);
const REPORT_LIMIT: Duration = Duration::from_secs(120);
const FAULTS_SHOWN: usize = 3;

pub async fn run(
    shared: &Shared,
    mut outlooks: watch::Receiver<Option<Outlook>>,
    revisit: &Notify,
) {
    let (mut published, mut busy_since, mut retry) = (None, None, PAUSE);
    let mut due = None;
    loop {
        tokio::select! {
            _ = outlooks.changed() => {}
            () = revisit.notified() => published = None,
            () = tokio::time::sleep(due.unwrap_or(Duration::MAX)) => {}
        }
        let Some(outlook) = outlooks.borrow_and_update().clone() else { continue };
        let Outlook { quota, namespaces, subjects, .. } = &outlook;
        let slot = shared.publishing.acquire().await;
        let state = shared.feed.wait_for(|state| state.in_step().is_ok()).await;
        let usage = subjects.with_count(quota, namespaces, |count| count.usage()).ok().flatten();
        let usage = usage.filter(|_| subjects.are_known());
        let mut troubles = troubles(&outlook, usage.as_ref());
        // The keeper is about to tell of a newer quota, or of the list that is missing.
        if state.snapshot.quotas().get(&quota.id) != Some(quota)
            || usage.is_none() && troubles.is_empty()
        {
            due = Some(QUIET);
            continue;
        }
        if !state.webhooks.enforce_quota(quota, &state.snapshot) {
            troubles.push(UNREGISTERED.into());
        }

        let is_active = outlook.active.is_some_and(|last| last.elapsed() < QUIET);
        let is_busy =
            is_active && busy_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_BUSY;
        busy_since.take_if(|_| !is_busy);
        due = is_busy.then_some(QUIET);
        let figures = (quota.clone(), usage, troubles, is_busy);
        let began = Instant::now();
        if published.as_ref() != Some(&figures) {
            let (client, usage, troubles) = (&shared.client, figures.1.as_ref(), &figures.2);
            let report = Report {
                client,
                feed: &shared.feed,
                state: &state,
                quota,
                usage,
                troubles,
                is_busy,
            };
            let outcome = tokio::time::timeout(REPORT_LIMIT, report::publish(&report)).await;
            Job::Quota.ended(began.into(), matches!(outcome, Ok(Ok(()))));
            match outcome.unwrap_or_else(|_| Err("the API server did not answer in time".into())) {
                Ok(()) => (published, retry) = (Some(figures), PAUSE),
                Err(cause) => {
                    tracing::warn!(quota = ?quota.id, "cannot publish: {cause}");
                    (published, due, retry) = (None, Some(retry), LAST_RETRY.min(retry * 2));
                }
            }
        }
        drop((slot, state));
        // A wide quota is costly to publish, and takes at most half of the time.
        tokio::time::sleep(began.elapsed().clamp(PAUSE, LAST_RETRY)).await;
    }
}

fn troubles(outlook: &Outlook, usage: Option<&Usage>) -> Vec<String> {
    let Outlook { quota, namespaces, subjects, trouble, .. } = outlook;
    let items = usage.iter().flat_map(|usage| &usage.items);
    let mut faulty = items.filter_map(|item| Some((item, item.measure.fault.as_ref()?)));
    let named = faulty.by_ref().take(FAULTS_SHOWN).map(|(item, fault)| {
        format!("{} {:?} in {:?}: {fault}", item.kind.kind, item.name, item.namespace)
    });
    let mut all = [quota.faults.clone(), subjects.troubles(quota, namespaces)].concat();
    all.extend(trouble.iter().cloned().chain(named));
    let more = faulty.count();
    all.extend((more > 0).then(|| format!("{more} more objects cannot be measured")));
    all
}
