//! Brings every object up again once in each of the configuration's `cacheInvalidation` periods.

use std::collections::BTreeSet;

use tenantgate_filters::index::{Change, Snapshot};
use tokio::time::Instant;

pub struct Resync {
    last: Instant,
}

impl Resync {
    pub fn starting_now() -> Self {
        Self { last: Instant::now() }
    }

    /// It may be dropped and asked again, so a period that changes takes effect at once.
    pub async fn elapsed(&mut self, snapshot: &Snapshot) {
        tokio::time::sleep(snapshot.settings().resync.saturating_sub(self.last.elapsed())).await;
        self.last = Instant::now();
    }

    pub async fn due(&mut self, snapshot: &Snapshot) -> BTreeSet<Change> {
        self.elapsed(snapshot).await;
        let everything = snapshot.changes_since(&Snapshot::default());
        tracing::info!(objects = everything.len(), "resync");
        everything
    }
}
