//! Bearer tokens, judged by the API server and remembered briefly under their hash.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec, TokenReviewStatus};
use kube::{Api, Client, api::PostParams};
use moka::future::Cache;
use tenantgate_filters::user::User;

use super::{
    Caller, Identity,
    bearer::Bearer,
    digest,
    failures::{FailureCap, Source},
};
use crate::{observe::counts::CACHES, status::Refusal, upstream::within_review_limit};

/// As long as the API server itself remembers a token.
const ACCEPTED_LIFETIME: Duration = Duration::from_secs(10);
const REJECTED_LIFETIME: Duration = Duration::from_secs(5);
const FAMILIAR_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

pub struct TokenReviewer {
    reviews: Api<TokenReview>,
    accepted: Cache<[u8; 32], Arc<Identity>>,
    /// Apart from the accepted, so that a flood of bad tokens evicts no good one.
    rejected: Cache<[u8; 32], ()>,
    /// Tokens that passed their last review. That admits nobody, but exempts from the cap.
    familiar: Cache<[u8; 32], ()>,
    cap: FailureCap,
}

impl TokenReviewer {
    pub fn new(client: Client) -> Self {
        Self {
            reviews: Api::all(client),
            accepted: memory(20_000, ACCEPTED_LIFETIME),
            rejected: memory(10_000, REJECTED_LIFETIME),
            familiar: memory(100_000, FAMILIAR_LIFETIME),
            cap: FailureCap::new(),
        }
    }

    pub(super) async fn authenticate(
        &self,
        bearer: &Bearer,
        source: Source,
    ) -> Result<Caller, Refusal> {
        let key = digest(&bearer.token());
        let mut has_missed = false;
        let judge = async {
            has_missed = !self.rejected.contains_key(&key);
            // Boxed, so that a request that finds its token remembered does not carry this future.
            Box::pin(self.judge(bearer.token(), key, source)).await
        };
        let identity = self.accepted.try_get_with(key, judge).await;
        CACHES.token_reviews.count(has_missed);
        Ok(Caller::reviewed(identity.map_err(Arc::unwrap_or_clone)?, bearer, source))
    }

    async fn judge(
        &self,
        token: &str,
        key: [u8; 32],
        source: Source,
    ) -> Result<Arc<Identity>, Refusal> {
        let rejection = || Refusal::unauthorized("the API server does not accept the bearer token");
        if self.rejected.contains_key(&key) {
            return Err(rejection());
        }
        let user = match self.familiar.contains_key(&key) {
            true => self.review(token).await?,
            false => self.cap.meter(source, key, self.review(token)).await?,
        };
        let Some(user) = user else {
            self.familiar.invalidate(&key).await;
            self.rejected.insert(key, ()).await;
            return Err(rejection());
        };
        self.familiar.insert(key, ()).await;
        Ok(Identity::new(user))
    }

    fn review(&self, token: &str) -> impl Future<Output = Result<Option<User>, Refusal>> + use<> {
        let spec = TokenReviewSpec { token: Some(token.into()), audiences: None };
        let review = TokenReview { spec, ..TokenReview::default() };
        let reviews = self.reviews.clone();
        async move {
            let answer =
                within_review_limit(reviews.create(&PostParams::default(), &review)).await?;
            Ok(answer.status.and_then(vouched_user))
        }
    }
}

/// Keyed by a token's hash. The newest entry always gets in, which moka's default does not promise.
pub(super) fn memory<V: Clone + Send + Sync + 'static>(
    tokens: u64,
    lifetime: Duration,
) -> Cache<[u8; 32], V> {
    let policy = moka::policy::EvictionPolicy::lru();
    Cache::builder().max_capacity(tokens).eviction_policy(policy).time_to_live(lifetime).build()
}

fn vouched_user(status: TokenReviewStatus) -> Option<User> {
    let user = status.user.filter(|_| status.authenticated == Some(true))?;
    Some(User {
        name: user.username.filter(|name| !name.is_empty())?,
        uid: user.uid.filter(|uid| !uid.is_empty()),
        groups: user.groups.unwrap_or_default(),
        extra: user.extra.unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_review_counts_only_when_it_is_authenticated_and_names_someone() {
        let table = [
            (json!({"authenticated": true, "user": {"username": "a"}}), true),
            (json!({"authenticated": false, "user": {"username": "a"}}), false),
            (json!({"user": {"username": "a"}}), false),
            (json!({"authenticated": true, "user": {"username": "", "groups": ["g"]}}), false),
            (json!({"authenticated": true}), false),
        ];
        for (status, expected) in table {
            let user = vouched_user(serde_json::from_value(status.clone()).unwrap());
            assert_eq!(user.is_some(), expected, "{status}");
        }
    }
}
