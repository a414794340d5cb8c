//! Counts what is used under each quota, settles its ledger against that, and publishes it.
//!
//! ```text
//! census (one a kind) ─ what each object uses ─→ keeper (one a quota) ─→ publisher ─→ report
//!                                                  ↕ compare-and-swap
//!                    every replica's reservations → QuantityLedger
//! ```

mod census;
mod keeper;
mod ledgers;
mod publisher;
mod report;
mod subjects;

use std::{collections::HashMap, sync::Arc};

use kube::Client;
use tenantgate_filters::{index::differing, quota::QuotaId};
use tokio::{
    sync::{Notify, Semaphore},
    task::JoinSet,
};

use self::{census::Censuses, ledgers::Ledgers};
use super::resync::Resync;
use crate::{discovery::kinds::Kinds, feed::Feed};

/// The one trouble of a quota that passes by itself.
pub(super) const UNREGISTERED: &str = "the webhook is not registered for it yet";
const SETTLING_AT_ONCE: usize = 16;
const PUBLISHING_AT_ONCE: usize = 8;

/// What all keepers share.
struct Shared {
    client: Client,
    feed: Feed,
    kinds: Kinds,
    censuses: Censuses,
    ledgers: Ledgers,
    settling: Semaphore,
    publishing: Semaphore,
}

/// A keeper, which ends when this is dropped.
struct Kept {
    /// Has it look at the quota again.
    wake: Arc<Notify>,
    /// Has it publish though no figure has changed.
    revisit: Arc<Notify>,
    _task: JoinSet<()>,
}

/// Runs until it is dropped. `namespace` is that of the ledgers.
pub async fn run(client: Client, feed: Feed, namespace: String) {
    let shared = Arc::new(Shared {
        kinds: Kinds::new(client.clone()),
        censuses: Censuses::new(client.clone()),
        ledgers: Ledgers::new(client.clone(), namespace),
        settling: Semaphore::new(SETTLING_AT_ONCE),
        publishing: Semaphore::new(PUBLISHING_AT_ONCE),
        client,
        feed,
    });
    tokio::join!(shared.ledgers.follow(), shared.ledgers.sweep(&shared.feed), supervise(&shared));
}

async fn supervise(shared: &Arc<Shared>) {
    let mut state = shared.feed.wait_for(|state| state.in_step().is_ok()).await;
    let ids = state.snapshot.quotas().keys();
    let mut kept: HashMap<_, _> = ids.map(|id| (id.clone(), Kept::start(shared, id))).collect();
    // What an earlier term as leader has left.
    forget(
        &shared.feed,
        state.resource_quotas.outcomes.keys().filter(|id| !kept.contains_key(*id)),
    );
    let mut resync = Resync::starting_now();
    loop {
        let next = tokio::select! {
            next = shared.feed.next_after(&state) => next,
            () = resync.elapsed(&state.snapshot) => {
                kept.values().for_each(|it| it.revisit.notify_one());
                continue;
            }
        };
        let (before, after) = (&state.snapshot, &next.snapshot);
        let moved = differing(before.quota_namespaces(), after.quota_namespaces());
        for id in differing(before.quotas(), after.quotas()).chain(moved) {
            if after.quotas().contains_key(id) {
                kept.entry(id.clone()).or_insert_with(|| Kept::start(shared, id)).wake.notify_one();
            } else {
                kept.remove(id);
            }
        }
        // By the outcomes too, since a keeper may have had a last word as it was ended.
        let told = differing(&state.resource_quotas.outcomes, &next.resource_quotas.outcomes);
        let changed = differing(before.quotas(), after.quotas()).chain(told);
        forget(&shared.feed, changed.filter(|id| !kept.contains_key(*id)));
        if !next.webhooks.is_confirmed_as(&state.webhooks) {
            kept.values().for_each(|it| it.wake.notify_one());
        }
        for id in report::revisits(&state, &next) {
            kept.get(&id).inspect(|it| it.revisit.notify_one());
        }
        state = next;
    }
}

/// Drops what was last reported of quotas that are gone.
fn forget<'a>(feed: &Feed, gone: impl Iterator<Item = &'a QuotaId>) {
    let state = feed.latest();
    let gone = Vec::from_iter(gone.filter(|id| state.resource_quotas.outcomes.contains_key(*id)));
    if !gone.is_empty() {
        feed.update_resource_quotas(|all| {
            gone.iter().for_each(|id| drop(all.outcomes.remove(*id)))
        });
    }
}

impl Kept {
    fn start(shared: &Arc<Shared>, id: &QuotaId) -> Self {
        let (wake, revisit, mut task) = (Arc::<Notify>::default(), Arc::default(), JoinSet::new());
        task.spawn(keeper::run(shared.clone(), id.clone(), wake.clone(), Arc::clone(&revisit)));
        Self { wake, revisit, _task: task }
    }
}
