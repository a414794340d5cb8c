//! The door of the proxy, which needs no webhook: it intercepts the writes that a family looks at.

mod access;
mod delete;
mod granted;
mod namespace;
mod node_ports;
mod quotas;
mod request;
mod save;
mod sketch;

use std::sync::Arc;

use futures::FutureExt;
use tenantgate_controller::{
    discovery::Discovery,
    feed::{Feed, State},
};
use tenantgate_filters::{
    admit::{Inspection, Lookups, Operation, Target, may_inspect},
    advice::deletion::Propagation,
    index::NamespaceFacts,
    request::{RequestInfo, Resource, Verb},
    view::{Standing, View},
};

use super::judge::{Case, Door, Judge};
use crate::{
    authn::Caller,
    authz::Authorizer,
    body::Request,
    call::Call,
    lanes,
    middleware::{Middleware, Next},
    observe::Hearing,
    status::{Outcome, Refusal},
    upstream::Upstream,
    wire::warnings::add_warnings,
};

#[derive(Clone)]
pub struct Inline {
    /// If not, another's webhooks judge. They cannot tell whose a granted write is, so those are
    /// judged here all the same.
    pub is_open: bool,
    pub judge: Arc<Judge>,
    pub feed: Feed,
    pub discovery: Arc<Discovery>,
    pub authorizer: Arc<Authorizer>,
    pub upstream: Arc<Upstream>,
}

/// A write that is ours to judge, apart from its body.
struct Intercepted {
    caller: Caller,
    standing: Standing,
    info: Arc<RequestInfo>,
    resource: Resource,
    kind: String,
    namespace: Option<Arc<NamespaceFacts>>,
    state: Arc<State>,
    /// For each operation that the request can turn out to be.
    inspections: Vec<(Operation, Inspection)>,
    /// The view whose `proxySettings` may let us make the write with our own rights.
    grant: Option<View>,
}

impl Middleware for Inline {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let named = call.info.resource.as_ref().map(|resource| resource.name.is_some());
        // A PUT or an apply creates what is missing.
        let operations: &[_] = match (call.info.verb, named) {
            (Verb::Create, Some(false)) => &[Operation::Create],
            (Verb::Update | Verb::Patch, Some(true)) => &[Operation::Create, Operation::Update],
            (Verb::Delete | Verb::DeleteCollection, Some(_)) => &[Operation::Delete],
            _ => return next.run(call).await,
        };
        // Boxed, so that reads do not pay for these futures.
        let Some(write) = Box::pin(self.intercept(&call, operations, None)).await? else {
            return next.run(call).await;
        };
        if operations != [Operation::Delete] {
            return self.save_aside(write, call.request).await;
        }
        let (door, hearing) =
            (self.clone(), Hearing::inline(call.request.headers(), &write.resource));
        let judging = lanes::aside(async move {
            door.judge_delete(write, call).inspect(|verdict| hearing.end(verdict)).await
        });
        let (call, warnings) = judging.await.map_err(Refusal::internal)??;
        let mut response = next.run(call).await?;
        // They say what the delete does, and may name what only its maker should learn.
        if response.status().is_success() {
            add_warnings(&mut response, &warnings);
        }
        Ok(response)
    }
}

impl Inline {
    /// A task of its own, so that a client who hangs up leaves no reservation half settled.
    async fn save_aside(&self, write: Intercepted, request: Request) -> Outcome {
        let (door, hearing) = (self.clone(), Hearing::inline(request.headers(), &write.resource));
        let saving = lanes::aside(async move {
            door.save(write, request).inspect(|outcome| hearing.end(outcome)).await
        });
        saving.await.map_err(Refusal::internal)?
    }

    async fn intercept(
        &self,
        call: &Call,
        operations: &[Operation],
        grant: Option<View>,
    ) -> Result<Option<Intercepted>, Refusal> {
        let (Some(resource), state) = (&call.info.resource, &call.state) else { return Ok(None) };
        let mut namespace = None;
        if let Some(name) = resource.namespace.as_ref().filter(|_| !resource.is_namespaces()) {
            let found = self.feed.namespace(state, name).await?;
            namespace = found.filter(|it| may_inspect(&resource.group, it, &state.snapshot));
            if namespace.is_none() {
                return Ok(None);
            }
        }
        // An unknown resource is not forwarded: it might be a guarded one by the time it arrives.
        let unknown = || Refusal::not_found(&Resource { name: None, ..resource.clone() });
        let kind = self.discovery.describe(resource).await?.ok_or_else(unknown)?.kind;

        let mut inspections = Vec::new();
        for &operation in operations {
            let subresource = resource.subresource.as_deref().unwrap_or_default();
            let target = Target {
                group: &resource.group,
                kind: &kind,
                plural: &resource.plural,
                subresource,
                operation,
            };
            let mut found = self.judge.inspections(&target, namespace.as_deref(), state);
            let (write, settings) =
                ((call.caller.user(), operation, resource), state.snapshot.settings());
            found.retain(|it| {
                grant.is_some() || !state.webhooks.covers(it, write, namespace.as_deref(), settings)
            });
            inspections.extend(found.into_iter().map(|inspection| (operation, inspection)));
        }
        // A namespace write needs us even when the webhook judges it: see `namespace`.
        if inspections.is_empty()
            && grant.is_none()
            && !(resource.is_namespaces() && operations != [Operation::Delete])
        {
            return Ok(None);
        }
        Ok(Some(Intercepted {
            standing: self.authorizer.standing(call.caller.identity(), state).await?,
            caller: call.caller.clone(),
            info: call.info.clone(),
            resource: resource.clone(),
            kind,
            namespace,
            state: state.clone(),
            inspections,
            grant,
        }))
    }

    /// The API server asks RBAC before admission, so a caller without the right learns nothing of
    /// the rules or the object. Where no dry run has shown that they have it, we ask.
    async fn require_right(&self, write: &Intercepted) -> Result<(), Refusal> {
        let Intercepted { caller, info, resource, state, .. } = write;
        match self.authorizer.allows(caller.identity(), info.verb.as_str(), resource, state).await?
        {
            true => Ok(()),
            false => Err(Refusal::as_rbac(caller.user(), info.verb, resource)),
        }
    }
}

impl Intercepted {
    fn case(&self, operation: Operation, old: Option<serde_json::Value>, dry_run: bool) -> Case {
        let inspections = self.inspections.iter().filter(|(covered, _)| *covered == operation);
        Case {
            operation,
            resource: self.resource.clone(),
            kind: self.kind.clone(),
            namespace: self.namespace.clone(),
            user: self.caller.user().clone(),
            standing: self.standing,
            dry_run,
            propagation: Propagation::Unstated,
            door: Door::Inline,
            old,
            state: self.state.clone(),
            inspections: inspections.map(|(_, inspection)| inspection.clone()).collect(),
            lookups: Lookups::default(),
        }
    }
}
