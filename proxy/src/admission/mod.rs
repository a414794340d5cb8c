//! Inline admission of namespace writes: the door that needs no webhook.

mod access;
mod create;
mod update;

use std::sync::Arc;

use http::{
    header::{ACCEPT, ACCEPT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE},
    request::Parts,
};
use tenantgate_controller::{
    feed::{Feed, State},
    ledger::Ledger,
};
use tenantgate_filters::{
    request::{Query, Resource, Verb},
    view::Standing,
};

use crate::{
    authn::Caller,
    authz::Authorizer,
    body::{self, Request},
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    upstream::Upstream,
    wire::write::WriteBody,
};

/// The parameters that are sent on, each once. Go reads none of a query that has too many, and would
/// then store what we took for a dry run.
const WRITE_OPTIONS: &[&str] =
    &["dryRun", "fieldManager", "fieldValidation", "force", "pretty", "timeout"];

#[derive(Clone)]
pub struct Admission {
    pub client: kube::Client,
    pub feed: Feed,
    pub ledger: Arc<Ledger>,
    pub authorizer: Arc<Authorizer>,
    pub upstream: Arc<Upstream>,
}

/// A write to a namespace by someone who is not exempt.
struct Write {
    head: Parts,
    body: WriteBody,
    caller: Caller,
    standing: Standing,
    verb: Verb,
    resource: Resource,
    query: Query,
    state: Arc<State>,
}

impl Middleware for Admission {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let info = call.info.clone();
        let guarded = info.resource.as_ref().filter(|resource| {
            resource.is_namespaces()
                && matches!(
                    (info.verb, &resource.name),
                    (Verb::Create, None) | (Verb::Update | Verb::Patch, Some(_))
                )
        });
        let Some(resource) = guarded else { return next.run(call).await };
        let standing =
            Box::pin(self.authorizer.standing(call.caller.identity(), &call.state)).await?;
        if standing == Standing::Exempt {
            return next.run(call).await;
        }

        let Call { request, caller, state, .. } = call;
        let (head, content) = request.into_parts();
        let content = body::read_write(content).await?;
        let write = Write {
            body: WriteBody::parse(&head.headers, info.verb == Verb::Patch, &content)?,
            head,
            caller,
            standing,
            verb: info.verb,
            resource: resource.clone(),
            query: write_options(&info.query),
            state,
        };
        // A task of its own, so that a client who hangs up leaves no reservation half settled.
        let admission = self.clone();
        let task = tokio::spawn(async move {
            match write.verb {
                Verb::Create => admission.create(&write, &write.body).await,
                _ => admission.update(&write).await,
            }
        });
        task.await.map_err(Refusal::internal)?
    }
}

impl Write {
    /// With any value but All, the API server refuses the write.
    fn is_dry_run(&self) -> bool {
        self.query.has("dryRun")
    }

    /// The caller's request with this body.
    fn request(&self, content: &WriteBody) -> Result<Request, Refusal> {
        self.request_with(content, &self.query)
    }

    /// The same as a dry run, answered in a form that we can read.
    fn trial(&self, content: &WriteBody) -> Result<Request, Refusal> {
        let mut request = self.request_with(content, &self.query.clone().with("dryRun", "All"))?;
        request.headers_mut().insert(ACCEPT, body::JSON);
        request.headers_mut().remove(ACCEPT_ENCODING);
        Ok(request)
    }

    fn request_with(&self, content: &WriteBody, query: &Query) -> Result<Request, Refusal> {
        let mut request = Request::from_parts(self.head.clone(), body::full(content.encode()));
        let target = format!("{}?{query}", self.head.uri.path());
        *request.uri_mut() = target.parse().map_err(Refusal::bad_request)?;
        request.headers_mut().remove(CONTENT_LENGTH);
        request.headers_mut().insert(CONTENT_TYPE, content.content_type());
        Ok(request)
    }
}

fn write_options(query: &Query) -> Query {
    let present = WRITE_OPTIONS.iter().filter(|name| query.has(name));
    present.fold(Query::default(), |all, name| all.with(name, query.get(name).unwrap_or_default()))
}
