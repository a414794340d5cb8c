//! Does with our own credentials what a tenant user's view allows and RBAC does not: the writes that
//! `proxySettings` grant, and reading the Lease of a visible node.

mod delete;
mod lease;

use std::sync::Arc;

use tenantgate_controller::{feed::State, objects};
use tenantgate_filters::{
    granted,
    request::{Resource, Verb},
    view::{Kind, Standing, View},
};

use crate::{
    admission::Inline,
    authn::Caller,
    authz::Authorizer,
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    upstream::Upstream,
    view::Lookout,
};

#[derive(Clone)]
pub struct Granted {
    pub client: kube::Client,
    pub lookout: Arc<Lookout>,
    pub authorizer: Arc<Authorizer>,
    pub upstream: Arc<Upstream>,
    pub admission: Inline,
}

impl Middleware for Granted {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let info = call.info.clone();
        let is_candidate = |it: &&Resource| {
            it.name.is_some() && (lease::is_read(info.verb, it) || is_grantable(info.verb, it))
        };
        match info.resource.as_ref().filter(is_candidate) {
            // Boxed, so that other requests do not pay for these futures.
            Some(resource) => Box::pin(self.serve(call, resource, next)).await,
            None => next.run(call).await,
        }
    }
}

impl Granted {
    /// Whether we would do this for a tenant user. With no name: for some object of the kind.
    pub async fn allows(
        &self,
        caller: &Caller,
        verb: Verb,
        resource: &Resource,
        state: &Arc<State>,
    ) -> Result<bool, Refusal> {
        if lease::is_read(verb, resource) {
            return self.sees_node_of(caller, resource, state).await;
        }
        let Some(view) = granting_view(caller, verb, resource, state) else { return Ok(false) };
        if resource.name.is_none() {
            return Ok(true);
        }
        let object = objects::get(&self.client, &resource.object_path()).await?;
        Ok(object.is_some_and(|it| granted::permit(&view, verb, resource, &it).is_some()))
    }

    async fn serve(&self, call: Call, resource: &Resource, next: impl Next<Call>) -> Outcome {
        let (verb, caller, state) = (call.info.verb, &call.caller, &call.state);
        // What RBAC allows goes as the caller, whom the API server's audit log then names.
        if self.authorizer.presumed_standing(caller.user(), state) != Standing::TenantUser
            || self.authorizer.allows(caller.identity(), verb.as_str(), resource, state).await?
        {
            return next.run(call).await;
        }
        if lease::is_read(verb, resource) && self.sees_node_of(caller, resource, state).await? {
            return self.read_lease(call, resource).await;
        }
        match granting_view(caller, verb, resource, state) {
            Some(view) if verb == Verb::Delete => self.delete(call, resource, &view).await,
            Some(view) => self.admission.save_granted(call, view).await,
            None => next.run(call).await,
        }
    }
}

fn is_grantable(verb: Verb, resource: &Resource) -> bool {
    matches!(verb, Verb::Update | Verb::Patch | Verb::Delete)
        && resource.namespace.is_none()
        && resource.subresource.is_none()
        && Kind::of(&resource.group, &resource.plural).is_some()
}

fn granting_view(caller: &Caller, verb: Verb, resource: &Resource, state: &State) -> Option<View> {
    let view = is_grantable(verb, resource).then(|| View::of(caller.user(), &state.snapshot));
    view.filter(|view| view.may_write_some(verb, &resource.group, &resource.plural))
}
