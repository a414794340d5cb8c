//! Keeps a tenant user out of other tenants' namespaces, and makes those read like missing ones.

use std::sync::Arc;

use http::StatusCode;
use tenantgate_controller::feed::Feed;
use tenantgate_filters::{
    request::Verb,
    view::{Reach, Standing},
};

use crate::{
    authz::Authorizer,
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
};

pub struct Confine {
    pub feed: Feed,
    pub authorizer: Arc<Authorizer>,
}

impl Middleware for Confine {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let info = call.info.clone();
        let Some(resource) = &info.resource else { return next.run(call).await };
        let Some(name) = &resource.namespace else { return next.run(call).await };
        // The views and admission judge these on the Namespace object itself.
        let judged_later = resource.is_namespaces()
            && matches!(info.verb, Verb::Get | Verb::Watch | Verb::Update | Verb::Patch);
        let (user, snapshot) = (call.caller.user(), &call.state.snapshot);
        if judged_later
            || self.authorizer.presumed_standing(user, &call.state) != Standing::TenantUser
        {
            return next.run(call).await;
        }

        let namespace = self.feed.namespace(&call.state, name).await?;
        let reach = Reach::of(user, namespace.as_deref(), snapshot);
        // In this order, so that a tenant working in their own namespace costs no review.
        if reach == Reach::Open
            || self.authorizer.allows_everything(call.caller.identity(), &call.state).await?
        {
            return next.run(call).await;
        }
        match (reach, info.verb) {
            (Reach::Closed, Verb::Get) => Err(Refusal::not_found(resource)),
            (Reach::Closed, verb) => Err(Refusal::as_rbac(user, verb, resource)),
            (_, verb) => match next.run(call).await? {
                refused if verb == Verb::Get && refused.status() == StatusCode::FORBIDDEN => {
                    Err(Refusal::not_found(resource))
                }
                response => Ok(response),
            },
        }
    }
}
