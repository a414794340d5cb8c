//! Which kinds RBAC lets a user list in their namespaces, and so whose definitions they see.
//! One rules review a namespace answers for every kind at once.

use std::{collections::BTreeSet, sync::Arc};

use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::api::authorization::v1::ResourceRule;
use moka::future::Cache;
use tenantgate_controller::feed::State;
use tenantgate_filters::pairs;

use super::lookout::REVIEWS_IN_FLIGHT;
use crate::{
    authn::Caller,
    authz::{ANSWER_LIFETIME, Question},
    status::Refusal,
    upstream::Upstream,
};

/// In names of groups and resources, since a tenant can write Roles of any length.
const REMEMBERED_NAMES: u64 = 200_000;

pub struct ListableKinds {
    upstream: Arc<Upstream>,
    rules: Cache<Question, Arc<[ResourceRule]>>,
}

impl ListableKinds {
    pub fn new(upstream: Arc<Upstream>) -> Self {
        let names = |rule: &ResourceRule| {
            [&rule.api_groups, &rule.resources].into_iter().flatten().map(Vec::len).sum::<usize>()
        };
        let weight = move |_: &Question, rules: &Arc<[ResourceRule]>| {
            u32::try_from(1 + rules.iter().map(names).sum::<usize>()).unwrap_or(u32::MAX)
        };
        let cache = Cache::builder().weigher(weight).max_capacity(REMEMBERED_NAMES);
        Self { upstream, rules: cache.time_to_live(ANSWER_LIFETIME).build() }
    }

    /// The rules that allow `list` in any of these namespaces.
    pub async fn of(
        &self,
        caller: &Caller,
        namespaces: &BTreeSet<String>,
        state: &State,
    ) -> Result<Vec<ResourceRule>, Refusal> {
        let remembered = async |namespace: &String| {
            let asked = (caller.identity().digest(), namespace);
            let question = Question::new(&asked, Some(namespace), state);
            let rules = self.rules.try_get_with(question, self.review(caller, namespace)).await;
            rules.map_err(|refusal| (*refusal).clone())
        };
        let reviews: Vec<_> = namespaces.iter().map(remembered).collect();
        let mut answers: Vec<_> =
            stream::iter(reviews).buffered(REVIEWS_IN_FLIGHT).try_collect().await?;
        // A tenant's namespaces mostly give the same rights.
        answers.dedup();
        Ok(answers.concat())
    }

    async fn review(
        &self,
        caller: &Caller,
        namespace: &str,
    ) -> Result<Arc<[ResourceRule]>, Refusal> {
        Ok(pairs::listing(&self.upstream.rules_of(caller, namespace).await?).into())
    }
}
