//! Asks the API server what a user may do, and remembers the answer until RBAC changes.

use std::{
    hash::Hash,
    time::{Duration, Instant},
};

use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec,
};
use kube::{Api, Client, api::PostParams};
use moka::future::Cache;
use tenantgate_controller::feed::State;
use tenantgate_filters::{
    request::Resource,
    user::{Principals, User},
    view::Standing,
};

use crate::{
    authn::Identity, observe::counts::CACHES, status::Refusal, upstream::within_review_limit,
};

/// The API server's authorizer may learn of a change after we do. An answer given sooner than this
/// after one is asked for again.
pub const SETTLING_TIME: Duration = Duration::from_millis(500);
/// Bounds what we cannot see change, such as an authorization webhook.
pub const ANSWER_LIFETIME: Duration = Duration::from_secs(30);
const REMEMBERED_ANSWERS: u64 = 100_000;

pub struct Authorizer {
    reviews: Api<SubjectAccessReview>,
    /// Those whom the command line says to pass through unfiltered.
    ignored: Principals,
    answers: Cache<Question, bool>,
}

/// The key of a remembered answer. It changes with RBAC, and again once that has settled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    /// A hash of the user, the verb and the resource, which the caller can make large.
    asked: [u8; 32],
    rbac_changed: Instant,
    settled: bool,
}

impl Question {
    pub fn new(asked: &impl Hash, namespace: Option<&str>, state: &State) -> Self {
        let rbac_changed = state.rbac_changed(namespace);
        let settled = rbac_changed.elapsed() >= SETTLING_TIME;
        Self { asked: crate::authn::digest(asked), rbac_changed, settled }
    }
}

impl Authorizer {
    pub fn new(client: Client, ignored: Principals) -> Self {
        let answers =
            Cache::builder().max_capacity(REMEMBERED_ANSWERS).time_to_live(ANSWER_LIFETIME).build();
        Self { reviews: Api::all(client), ignored, answers }
    }

    /// A standing that costs no review, and so misses those whom RBAC allows everything.
    pub fn presumed_standing(&self, user: &User, state: &State) -> Standing {
        if self.ignored.name(user) { Standing::Exempt } else { Standing::of(user, &state.snapshot) }
    }

    pub async fn standing(&self, identity: &Identity, state: &State) -> Result<Standing, Refusal> {
        let presumed = self.presumed_standing(identity.user(), state);
        let exempt =
            presumed == Standing::Exempt || self.allows_everything(identity, state).await?;
        Ok(if exempt { Standing::Exempt } else { presumed })
    }

    /// Whether the caller gets a view. Unlike `standing`, it costs no review for anyone else.
    pub async fn confines(&self, identity: &Identity, state: &State) -> Result<bool, Refusal> {
        Ok(self.presumed_standing(identity.user(), state) == Standing::TenantUser
            && !self.allows_everything(identity, state).await?)
    }

    pub async fn allows_everything(
        &self,
        identity: &Identity,
        state: &State,
    ) -> Result<bool, Refusal> {
        let any = || "*".to_owned();
        let everything =
            Resource { group: any(), version: any(), plural: any(), ..Resource::default() };
        self.allows(identity, "*", &everything, state).await
    }

    pub async fn allows(
        &self,
        identity: &Identity,
        verb: &str,
        resource: &Resource,
        state: &State,
    ) -> Result<bool, Refusal> {
        let asked = (identity.digest(), verb, resource);
        let question = Question::new(&asked, resource.namespace.as_deref(), state);
        let mut has_missed = false;
        let review = async {
            has_missed = true;
            Box::pin(self.review(identity.user(), verb, resource)).await
        };
        let answer = self.answers.try_get_with(question, review).await;
        CACHES.access_reviews.count(has_missed);
        answer.map_err(|refusal| (*refusal).clone())
    }

    async fn review(&self, user: &User, verb: &str, resource: &Resource) -> Result<bool, Refusal> {
        let Resource { group, version, plural, namespace, name, subresource } = resource.clone();
        let spec = SubjectAccessReviewSpec {
            user: Some(user.name.clone()),
            uid: user.uid.clone(),
            groups: Some(user.groups.clone()),
            extra: Some(user.extra.clone()),
            resource_attributes: Some(ResourceAttributes {
                verb: Some(verb.into()),
                group: Some(group),
                version: Some(version),
                resource: Some(plural),
                subresource,
                namespace,
                name,
                ..ResourceAttributes::default()
            }),
            non_resource_attributes: None,
        };
        let review = SubjectAccessReview { spec, ..SubjectAccessReview::default() };
        let answer =
            within_review_limit(self.reviews.create(&PostParams::default(), &review)).await?;
        Ok(answer.status.is_some_and(|status| status.allowed))
    }
}
