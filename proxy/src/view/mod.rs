//! Answers a tenant user's reads of Namespaces, of Tenants and across namespaces from their view.

mod list;
mod options;
mod segment;
mod watch;

use std::sync::Arc;

use http::{
    HeaderMap, HeaderValue,
    header::{ACCEPT, CONNECTION, CONTENT_LENGTH, UPGRADE, USER_AGENT},
};
use tenantgate_controller::{
    discovery::{Discovery, Scope},
    feed::Feed,
};
use tenantgate_filters::{
    index::TenantRef,
    request::{Query, Resource, Verb},
    view::{Standing, View, owns},
};

use crate::{
    authn::Caller,
    authz::Authorizer,
    body::{self, Request},
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    upstream::{Sender, Upstream},
    wire::{accept, item::ItemMeta},
};

pub struct Views {
    pub feed: Feed,
    pub discovery: Arc<Discovery>,
    pub authorizer: Arc<Authorizer>,
    pub upstream: Arc<Upstream>,
}

/// Which rule cuts a collection down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Collection {
    Namespaces,
    Tenants,
    AcrossNamespaces,
}

/// One list or watch of one user.
struct Reader {
    upstream: Arc<Upstream>,
    caller: Caller,
    view: View,
    collection: Collection,
    resource: Resource,
    query: Query,
    /// What goes with each request that is made for it.
    headers: HeaderMap,
}

impl Middleware for Views {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let info = call.info.clone();
        let Some(resource) = &info.resource else { return next.run(call).await };
        let collection = match info.verb {
            Verb::Get | Verb::List | Verb::Watch if resource.is_namespaces() => {
                Collection::Namespaces
            }
            _ if resource.namespace.is_some() => return next.run(call).await,
            Verb::Get | Verb::List | Verb::Watch if resource.is_tenants() => Collection::Tenants,
            Verb::List | Verb::Watch => Collection::AcrossNamespaces,
            _ => return next.run(call).await,
        };
        // Boxed, so that the requests that pass straight through do not pay for these futures.
        if !Box::pin(self.applies(&call, resource, collection)).await? {
            return next.run(call).await;
        }
        Box::pin(self.serve(call, resource, collection)).await
    }
}

impl Views {
    async fn applies(
        &self,
        call: &Call,
        resource: &Resource,
        collection: Collection,
    ) -> Result<bool, Refusal> {
        if self.authorizer.presumed_standing(call.caller.user(), &call.state)
            != Standing::TenantUser
            || self.authorizer.allows_everything(call.caller.identity(), &call.state).await?
        {
            return Ok(false);
        }
        if collection != Collection::AcrossNamespaces {
            return Ok(true);
        }
        // An unknown resource is not forwarded: it might be a namespaced one by the time it arrives.
        let described = self.discovery.describe(resource).await?;
        let unknown = || Refusal::not_found(&Resource { name: None, ..resource.clone() });
        Ok(described.ok_or_else(unknown)?.scope == Scope::Namespaced)
    }

    async fn serve(&self, call: Call, resource: &Resource, collection: Collection) -> Outcome {
        let upgrade = call.request.headers().get(UPGRADE);
        if call.info.verb == Verb::Watch
            && upgrade.is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"))
        {
            return Err(Refusal::bad_request("a filtered watch is not served over WebSocket"));
        }
        let view = View::of(call.caller.user(), &call.state.snapshot);
        if call.info.verb == Verb::Get {
            return self.get(call, resource, collection, &view).await;
        }
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, accept::in_json(call.request.headers())?);
        for name in [USER_AGENT, crate::wire::headers::FORWARDED_FOR] {
            headers
                .extend(call.request.headers().get(&name).map(|it| (name, HeaderValue::clone(it))));
        }
        let reader = Reader {
            upstream: self.upstream.clone(),
            caller: call.caller,
            view,
            collection,
            resource: resource.clone(),
            query: call.info.query.clone(),
            headers,
        };
        match call.info.verb {
            Verb::List => list::respond(reader).await,
            _ => {
                watch::respond(reader, self.feed.clone(), self.authorizer.clone(), call.state).await
            }
        }
    }

    async fn get(
        &self,
        call: Call,
        resource: &Resource,
        collection: Collection,
        view: &View,
    ) -> Outcome {
        let name = resource.name.as_deref().unwrap_or_default();
        let visible = match collection {
            Collection::Tenants => view.tenants().iter().any(|tenant| tenant.name == name),
            _ => (self.feed.namespace(&call.state, name).await?).is_some_and(|namespace| {
                owns(call.caller.user(), &namespace, &call.state.snapshot)
            }),
        };
        if !visible || resource.subresource.as_ref().is_some_and(|part| part != "status") {
            return Err(Refusal::not_found(resource));
        }
        // The path is made afresh, so that our rights reach this object and nothing else.
        let query = call.info.query.only(&["includeObject", "pretty", "resourceVersion"]);
        let request = read_request(&resource.object_path(), &query, call.request.headers())?;
        self.upstream.send(Sender::Ourselves(view.permit()), request).await
    }
}

impl Reader {
    /// Whether a Namespace or Tenant is in the view.
    fn sees(&self, item: &ItemMeta) -> bool {
        match self.collection {
            Collection::Namespaces => {
                self.view.holds_namespace(item.owner_references.as_deref().unwrap_or_default())
            }
            Collection::Tenants => self
                .view
                .tenants()
                .contains(&TenantRef { name: item.name.clone(), uid: item.uid.clone() }),
            Collection::AcrossNamespaces => self.view.namespaces().contains(&item.namespace),
        }
    }

    /// Whether the client wants rows without objects. We ask for their metadata, to filter by.
    fn wants_bare_rows(&self) -> bool {
        self.query.get("includeObject") == Some("None")
    }

    /// The client's selectors and Table options, and these other parameters of theirs.
    fn selection(&self, others: &[&str]) -> Query {
        let query = self
            .query
            .only(&[&["labelSelector", "fieldSelector", "includeObject"], others].concat());
        if self.wants_bare_rows() { query.with("includeObject", "Metadata") } else { query }
    }
}

fn read_request(path: &str, query: &Query, headers: &HeaderMap) -> Result<Request, Refusal> {
    let mut request =
        http::Request::get(format!("{path}?{query}")).body(body::empty()).map_err(|error| {
            Refusal::bad_request(format!("the request cannot be passed on: {error}"))
        })?;
    *request.headers_mut() = headers.clone();
    for name in [CONTENT_LENGTH, CONNECTION, UPGRADE] {
        request.headers_mut().remove(name);
    }
    Ok(request)
}
