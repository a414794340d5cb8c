//! The rate of each authenticated user's requests.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};

use super::Limit;
use crate::{
    call::Authenticated,
    middleware::{Middleware, Next},
    observe::Metrics,
    status::{Outcome, Refusal},
};

pub struct RateLimit {
    pub rates: Option<Rates>,
    pub metrics: Arc<Metrics>,
}

/// A token bucket for each user name.
#[derive(Clone)]
pub struct Rates(Arc<DefaultKeyedRateLimiter<String>>);

const PRUNE_EVERY: Duration = Duration::from_secs(60);

impl Rates {
    /// `None` for a rate of zero, which is no limit.
    pub fn new(per_second: f64, burst: NonZeroU32) -> Option<Self> {
        let quota = Quota::with_period(Duration::try_from_secs_f64(per_second.recip()).ok()?)?;
        Some(Self(Arc::new(RateLimiter::keyed(quota.allow_burst(burst)))))
    }

    /// Forgets the users whose buckets are full again. Never ends.
    pub async fn prune(self) {
        loop {
            tokio::time::sleep(PRUNE_EVERY).await;
            self.forget_rested();
        }
    }

    fn forget_rested(&self) {
        self.0.retain_recent();
        self.0.shrink_to_fit();
    }
}

impl Middleware for RateLimit {
    type In = Authenticated;
    type Out = Authenticated;

    async fn handle(&self, input: Authenticated, next: impl Next<Authenticated>) -> Outcome {
        let name = &input.caller.user().name;
        if let Some(Rates(buckets)) = &self.rates
            && let Err(until) = buckets.check_key(name)
        {
            self.metrics.reached(Limit::Rate);
            let message = format!("user {name:?} sends more requests than --rate-limit-qps allows");
            let wait = until.wait_time_from(buckets.clock().now());
            return Err(Refusal::too_many_requests(message, wait));
        }
        next.run(input).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_forgets_only_the_users_who_have_rested() {
        let [quick, slow] = [1e6, 0.001].map(|rate| Rates::new(rate, NonZeroU32::MIN).unwrap());
        for rates in [&quick, &slow] {
            rates.0.check_key(&"shop-owner".into()).unwrap();
        }
        let is_forgotten = |rates: &Rates| {
            rates.forget_rested();
            rates.0.is_empty()
        };
        assert!((0..100_000).any(|_| is_forgotten(&quick)));
        assert!(!is_forgotten(&slow));
    }
}
