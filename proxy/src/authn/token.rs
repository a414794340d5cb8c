//! Bearer tokens, vouched for by the API server and remembered briefly under their hash.

use std::{sync::Arc, time::Duration};

use http::{HeaderMap, HeaderValue, header::AUTHORIZATION};
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec, TokenReviewStatus};
use kube::{Api, Client, api::PostParams};
use moka::future::Cache;
use tenantgate_filters::user::User;

use super::{Caller, Identity, digest};
use crate::{status::Refusal, upstream::within_review_limit};

/// As long as the API server itself remembers a token.
const ACCEPTED_LIFETIME: Duration = Duration::from_secs(10);
const REMEMBERED_TOKENS: u64 = 20_000;

pub struct TokenReviewer {
    reviews: Api<TokenReview>,
    accepted: Cache<[u8; 32], Arc<Identity>>,
}

/// An `Authorization` header that holds a bearer token.
pub(super) struct Bearer(HeaderValue);

/// Removes the credential from the headers, whichever method ends up being used.
pub(super) fn take_bearer(headers: &mut HeaderMap) -> Option<Bearer> {
    let mut header = headers.remove(AUTHORIZATION)?;
    header.set_sensitive(true);
    Some(Bearer(header)).filter(|bearer| !bearer.token().is_empty())
}

impl Bearer {
    /// The second word, as the API server reads it.
    pub(super) fn token(&self) -> &str {
        let mut words = self.0.to_str().unwrap_or_default().split(' ');
        let scheme = words.next().filter(|scheme| scheme.eq_ignore_ascii_case("bearer"));
        scheme.and(words.next()).unwrap_or_default()
    }
}

impl TokenReviewer {
    pub fn new(client: Client) -> Self {
        let accepted = Cache::builder()
            .max_capacity(REMEMBERED_TOKENS)
            .time_to_live(ACCEPTED_LIFETIME)
            .build();
        Self { reviews: Api::all(client), accepted }
    }

    pub(super) async fn authenticate(&self, bearer: &Bearer) -> Result<Caller, Refusal> {
        let token = bearer.token();
        // Boxed, so that a request that finds its token remembered does not carry this future.
        let review = async { Box::pin(self.review(token)).await };
        let identity = self.accepted.try_get_with(digest(&token), review).await;
        Ok(Caller::reviewed(identity.map_err(|refusal| (*refusal).clone())?, bearer.0.clone()))
    }

    async fn review(&self, token: &str) -> Result<Arc<Identity>, Refusal> {
        let spec = TokenReviewSpec { token: Some(token.into()), audiences: None };
        let review = TokenReview { spec, ..TokenReview::default() };
        let answer =
            within_review_limit(self.reviews.create(&PostParams::default(), &review)).await?;
        let user = answer.status.and_then(vouched_user);
        user.map(Identity::new)
            .ok_or_else(|| Refusal::unauthorized("the API server does not accept the bearer token"))
    }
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
