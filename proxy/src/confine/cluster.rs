//! Confines the requests that name no namespace.

use std::sync::Arc;

use serde_json::json;
use tenantgate_controller::{discovery::Scope, feed::State, objects};
use tenantgate_filters::{
    confinement::{Bar, is_read, is_walled, owns_tenant},
    granted::with_item,
    labels,
    request::{Resource, Verb},
    view::{Kind, VOLUMES, View},
};

use super::{Confine, review};
use crate::{
    authn::Caller,
    call::Call,
    middleware::Next,
    status::{Outcome, Refusal},
};

impl Confine {
    pub(super) async fn at_cluster_scope(
        &self,
        call: Call,
        resource: &Resource,
        next: impl Next<Call>,
    ) -> Outcome {
        let (verb, identity, state) = (call.info.verb, call.caller.identity(), &call.state);
        if let Some(bar) = self.bar(&call.caller, verb, resource, state).await?
            && !self.authorizer.allows_everything(identity, state).await?
        {
            // Whoever holds the right needs to hear why it does not work.
            return Err(
                match self.authorizer.allows(identity, verb.as_str(), resource, state).await? {
                    true => Refusal::forbidden(resource, bar),
                    false => Refusal::as_rbac(identity.user(), verb, resource),
                },
            );
        }
        match review::is_access_review(verb, resource) {
            true => self.review_access(call, resource, next).await,
            false => next.run(call).await,
        }
    }

    /// What stops a tenant user's request with no namespace, whatever RBAC says.
    pub async fn bar(
        &self,
        caller: &Caller,
        verb: Verb,
        resource: &Resource,
        state: &Arc<State>,
    ) -> Result<Option<Bar>, Refusal> {
        if let Some(bar) = Bar::of(verb, resource) {
            return Ok(Some(bar));
        }
        // The views cut these down.
        if is_read(verb) {
            return Ok(None);
        }
        // The API server has no such route, but an aggregated one may.
        if self.discovery.describe(resource).await?.is_some_and(|it| it.scope == Scope::Namespaced)
        {
            return Ok(Some(Bar::NoNamespace));
        }
        let Some(kind) = Kind::of(&resource.group, &resource.plural) else { return Ok(None) };
        let view = View::of(caller.user(), &state.snapshot);
        let Some(name) = resource.name.as_ref().filter(|_| is_walled(resource, &view)) else {
            return Ok(Bar::in_view(verb, resource, &view));
        };
        // Seeing these is not enough, for members and GlobalProxySettings see them too.
        let owns = |tenant: &str| owns_tenant(caller.user(), tenant, &state.snapshot);
        if resource.is_tenants() {
            return Ok((!owns(name)).then_some(Bar::ForeignTenant));
        }
        // A missing object is judged by its name alone: it could be another tenant's by the time
        // of the write.
        let object = objects::get(&self.client, &resource.object_path()).await?;
        let object = object.unwrap_or_else(|| json!({"metadata": {"name": name}}));
        if kind == VOLUMES {
            let tenant = object["metadata"]["labels"][labels::TENANT].as_str();
            return Ok((!tenant.is_some_and(owns)).then_some(Bar::ForeignVolume));
        }
        let sight = view.sight(kind.group, kind.plural).unwrap_or_default();
        Ok((!with_item(&object, |item| sight.shows(item))).then_some(Bar::Hidden))
    }
}
