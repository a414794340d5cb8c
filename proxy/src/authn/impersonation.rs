//! `kubectl --as`: the caller becomes another user if the API server would let them.

use std::sync::Arc;

use futures::{StreamExt, TryStreamExt};
use regex::Regex;
use tenantgate_controller::feed::Feed;
use tenantgate_filters::{
    request::Resource,
    user::{REPLICATORS, User, account_groups, service_account},
    view::{Reach, Standing},
};

use super::{Caller, Identity};
use crate::{
    authz::Authorizer,
    call::Authenticated,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    wire::impersonation,
};

const REVIEWS_IN_FLIGHT: usize = 16;

pub struct Impersonate {
    pub feed: Feed,
    pub authorizer: Arc<Authorizer>,
    pub groups: GroupFilter,
    /// Lets everyone become anyone.
    pub skip_review: bool,
}

/// Which of the requested groups are kept. The rest are neither reviewed nor impersonated.
pub struct GroupFilter {
    pub matching: Option<Regex>,
    pub ignored: Vec<String>,
}

impl Middleware for Impersonate {
    type In = Authenticated;
    type Out = Authenticated;

    async fn handle(&self, mut input: Authenticated, next: impl Next<Authenticated>) -> Outcome {
        let wanted =
            impersonation::decode(input.request.headers()).map_err(Refusal::bad_request)?;
        if let Some(mut wanted) = wanted {
            wanted.groups.retain(|group| group == REPLICATORS || self.groups.keeps(group));
            if wanted.in_group(REPLICATORS) {
                Box::pin(self.require_replicator(input.caller.identity())).await?;
            }
            if !self.skip_review {
                Box::pin(self.review(input.caller.identity(), &wanted)).await?;
            }
            let mut user = wanted.clone();
            if let Some((namespace, _)) = valid_service_account(&wanted.name)
                && wanted.groups.is_empty()
            {
                user.groups = account_groups(namespace);
            }
            input.caller = input.caller.acting_as(Identity::vouched_for(user), wanted);
        }
        next.run(input).await
    }
}

impl Impersonate {
    /// Whether the caller's `--as`, if there was one, would still be allowed.
    pub async fn again(&self, caller: &Caller) -> Result<(), Refusal> {
        match &caller.assumed {
            Some(assumed) if !self.skip_review => self.review(&assumed.real, &assumed.wanted).await,
            _ => Ok(()),
        }
    }

    /// The namespace whose roles bear on [`Self::again`], beside the cluster's.
    pub fn reviewed_in(caller: &Caller) -> Option<&str> {
        valid_service_account(&caller.assumed.as_ref()?.wanted.name).map(|(namespace, _)| namespace)
    }

    /// We ask for that group ourselves when `impersonation.endpoint` is this proxy.
    async fn require_replicator(&self, caller: &Identity) -> Result<(), Refusal> {
        let state = self.feed.current().await?;
        if self.authorizer.standing(caller, &state).await? != Standing::TenantUser {
            return Ok(());
        }
        let (plural, name) = ("groups".into(), Some(REPLICATORS.into()));
        let group = Resource { plural, name, ..Resource::default() };
        Err(Refusal::lacking(caller.user(), "impersonate", &group))
    }

    async fn review(&self, caller: &Identity, wanted: &User) -> Result<(), Refusal> {
        let state = self.feed.latest();
        let review = async |resource: Resource| match self
            .authorizer
            .allows(caller, "impersonate", &resource, &state)
            .await?
            && self.is_within_reach(caller, &resource).await?
        {
            true => Ok(()),
            false => Err(Refusal::lacking(caller.user(), "impersonate", &resource)),
        };
        // In order, so that the refusal names the first part that is not allowed.
        let reviews: Vec<_> = parts(wanted).into_iter().map(review).collect();
        futures::stream::iter(reviews).buffered(REVIEWS_IN_FLIGHT).try_collect().await
    }

    /// The roles `edit` and `admin` may impersonate ServiceAccounts. Bound across the cluster, they
    /// would make a tenant user another tenant's account, or a system one that nothing confines.
    async fn is_within_reach(&self, caller: &Identity, part: &Resource) -> Result<bool, Refusal> {
        let Some(home) = &part.namespace else { return Ok(true) };
        if self.authorizer.allows_everything(caller, &self.feed.latest()).await? {
            return Ok(true);
        }
        let (user, state) = (caller.user(), self.feed.current().await?);
        if self.authorizer.presumed_standing(user, &state) != Standing::TenantUser {
            return Ok(true);
        }
        let home = self.feed.namespace(&state, home).await?;
        Ok(Reach::of(user, home.as_deref(), &state.snapshot) == Reach::Open)
    }
}

impl GroupFilter {
    fn keeps(&self, group: &str) -> bool {
        self.matching.as_ref().is_none_or(|pattern| pattern.is_match(group))
            && !self.ignored.iter().any(|ignored| ignored == group)
    }
}

/// The API server takes a name that no ServiceAccount could have for a plain user's, which the
/// right to impersonate a namespace's ServiceAccounts does not cover.
fn valid_service_account(user_name: &str) -> Option<(&str, &str)> {
    let is_label = |label: &str| {
        label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
            && !label.is_empty()
            && label.trim_matches('-') == label
    };
    service_account(user_name).filter(|(namespace, name)| {
        namespace.len() <= 63
            && is_label(namespace)
            && name.len() <= 253
            && name.split('.').all(is_label)
    })
}

/// What the API server checks the `impersonate` verb on, for each part of an identity.
fn parts(user: &User) -> Vec<Resource> {
    let core = |plural: &str, name: &str| Resource {
        plural: plural.into(),
        name: (!name.is_empty()).then(|| name.into()),
        ..Resource::default()
    };
    let newer = |plural, name| Resource {
        group: "authentication.k8s.io".into(),
        version: "v1".into(),
        ..core(plural, name)
    };
    let mut parts = vec![match valid_service_account(&user.name) {
        Some((namespace, name)) => {
            Resource { namespace: Some(namespace.into()), ..core("serviceaccounts", name) }
        }
        None => core("users", &user.name),
    }];
    parts.extend(user.groups.iter().map(|group| core("groups", group)));
    for (key, values) in &user.extra {
        let extra =
            |value| Resource { subresource: Some(key.clone()), ..newer("userextras", value) };
        parts.extend(values.iter().map(String::as_str).map(extra));
    }
    parts.extend(user.uid.as_deref().map(|uid| newer("uids", uid)));
    parts
}
