//! Keeps a tenant user out of other tenants, and makes their namespaces read like missing ones.

mod cluster;
mod review;

use std::sync::Arc;

use http::StatusCode;
use tenantgate_controller::{
    discovery::Discovery,
    feed::{Feed, State},
};
use tenantgate_filters::{
    request::{Resource, Verb},
    view::{Reach, Standing},
};

use crate::{
    authn::Caller,
    authz::Authorizer,
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
};

#[derive(Clone)]
pub struct Confine {
    pub client: kube::Client,
    pub feed: Feed,
    pub discovery: Arc<Discovery>,
    pub authorizer: Arc<Authorizer>,
}

impl Middleware for Confine {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let info = call.info.clone();
        let Some(resource) = &info.resource else { return next.run(call).await };
        if self.authorizer.presumed_standing(call.caller.user(), &call.state)
            != Standing::TenantUser
        {
            return next.run(call).await;
        }
        // Boxed, so that work in a namespace does not pay for these futures.
        let Some(namespace) = &resource.namespace else {
            return Box::pin(self.at_cluster_scope(call, resource, next)).await;
        };
        if resource.is_namespaces() {
            // `/namespaces/a/namespaces/b` is no route, and later layers would look at `b`.
            if resource.name.as_ref() != Some(namespace) {
                return Err(Refusal::not_found(&Resource { name: None, ..resource.clone() }));
            }
            // The views and admission judge these on the Namespace object itself.
            if matches!(info.verb, Verb::Get | Verb::Watch | Verb::Update | Verb::Patch) {
                return next.run(call).await;
            }
        }
        match (self.reach(&call.caller, namespace, &call.state).await?, info.verb) {
            (Reach::Open, _) => next.run(call).await,
            (Reach::Closed, Verb::Get) => Err(Refusal::not_found(resource)),
            (Reach::Closed, verb) => Err(Refusal::as_rbac(call.caller.user(), verb, resource)),
            (Reach::Unowned, verb) => match next.run(call).await? {
                refused if verb == Verb::Get && refused.status() == StatusCode::FORBIDDEN => {
                    Err(Refusal::not_found(resource))
                }
                response => Ok(response),
            },
        }
    }
}

impl Confine {
    /// A tenant user's reach. Every namespace is open to one whom RBAC allows everything.
    pub async fn reach(
        &self,
        caller: &Caller,
        name: &str,
        state: &State,
    ) -> Result<Reach, Refusal> {
        let namespace = self.feed.namespace(state, name).await?;
        let reach = Reach::of(caller.user(), namespace.as_deref(), &state.snapshot);
        // In this order, so that a tenant working in their own namespace costs no review.
        let is_open = reach == Reach::Open
            || self.authorizer.allows_everything(caller.identity(), state).await?;
        Ok(if is_open { Reach::Open } else { reach })
    }
}
