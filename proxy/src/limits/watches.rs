//! The number of watches that each user has open.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tenantgate_filters::request::Verb;

use super::Limit;
use crate::{
    call::Call,
    middleware::{Middleware, Next},
    observe::Metrics,
    server::held::hold,
    status::{Outcome, Refusal},
};

pub struct WatchLimit(Arc<Counts>);

struct Counts {
    per_user: usize,
    open: Mutex<HashMap<String, usize>>,
    metrics: Arc<Metrics>,
}

/// One open watch, counted until this is dropped.
struct Slot {
    counts: Arc<Counts>,
    user: String,
}

const RETRY_AFTER: Duration = Duration::from_secs(1);

impl WatchLimit {
    /// 0 sets no limit.
    pub fn new(per_user: usize, metrics: Arc<Metrics>) -> Self {
        let per_user = if per_user == 0 { usize::MAX } else { per_user };
        Self(Arc::new(Counts { per_user, open: Mutex::default(), metrics }))
    }

    fn take(&self, user: &str) -> Result<Slot, Refusal> {
        let mut open = self.0.lock();
        let count = open.entry(user.to_owned()).or_default();
        if *count >= self.0.per_user {
            self.0.metrics.reached(Limit::Watches);
            let message = format!(
                "user {user:?} has {count} watches open, which is all that \
                 --max-watches-per-user allows"
            );
            return Err(Refusal::too_many_requests(message, RETRY_AFTER));
        }
        *count += 1;
        self.0.metrics.open_watches().inc();
        Ok(Slot { counts: self.0.clone(), user: user.to_owned() })
    }
}

impl Middleware for WatchLimit {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let is_watch = call.info.verb == Verb::Watch;
        let slot = is_watch.then(|| self.take(&call.caller.user().name)).transpose()?;
        let mut response = next.run(call).await?;
        if let Some(slot) = slot {
            hold(&mut response, slot);
        }
        Ok(response)
    }
}

impl Counts {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, usize>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut open = self.counts.lock();
        match open.get_mut(&self.user) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(open.remove(&self.user)),
        }
        self.counts.metrics.open_watches().dec();
    }
}
