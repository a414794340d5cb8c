//! Decides which reads are answered from a view, and joins the view with what RBAC says.

use std::{collections::BTreeSet, sync::Arc};

use futures::{StreamExt, stream};
use http::{HeaderMap, HeaderValue, StatusCode, header::ACCEPT};
use tenantgate_controller::{
    discovery::{Discovery, Scope},
    feed::{Feed, State},
};
use tenantgate_filters::{
    request::{Query, Resource, Verb},
    view::{Permit, Sight, View, owns},
};

use super::{Lens, kinds::ListableKinds, read_request, recent::RecentLists};
use crate::{
    authn::Caller,
    authz::Authorizer,
    body,
    status::Refusal,
    upstream::{Sender, Upstream},
    wire::item::ItemMeta,
};

pub(super) const REVIEWS_IN_FLIGHT: usize = 8;
const METADATA: HeaderValue = HeaderValue::from_static(
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json",
);

pub struct Lookout {
    pub feed: Feed,
    pub authorizer: Arc<Authorizer>,
    pub upstream: Arc<Upstream>,
    pub recent: RecentLists,
    discovery: Arc<Discovery>,
    kinds: ListableKinds,
}

/// What a tenant user sees of one resource.
pub struct Outlook {
    pub lens: Lens,
    pub permit: Permit,
    pub kind: String,
}

/// How a get of one named object fares.
pub(super) enum Finding {
    LeftToRbac,
    Hidden,
    Shown(Permit),
}

impl Lookout {
    pub fn new(
        feed: Feed,
        discovery: Arc<Discovery>,
        authorizer: Arc<Authorizer>,
        upstream: Arc<Upstream>,
    ) -> Self {
        let (kinds, recent) = (ListableKinds::new(upstream.clone()), RecentLists::new());
        Self { feed, authorizer, upstream, recent, discovery, kinds }
    }

    /// A read inside one namespace is left to confinement and RBAC.
    pub fn covers(resource: &Resource) -> bool {
        resource.namespace.is_none() || resource.is_namespaces()
    }

    pub async fn confines(&self, caller: &Caller, state: &State) -> Result<bool, Refusal> {
        self.authorizer.confines(caller.identity(), state).await
    }

    /// Whether the view answers this request with something. `None` when it is forwarded.
    pub async fn serves(
        &self,
        caller: &Caller,
        verb: Verb,
        resource: &Resource,
        state: &Arc<State>,
    ) -> Result<Option<bool>, Refusal> {
        Ok(match verb {
            _ if !Self::covers(resource) => None,
            Verb::Get if resource.name.is_some() => {
                match self.find(caller, resource, state).await? {
                    Finding::LeftToRbac => None,
                    finding => Some(matches!(finding, Finding::Shown(_))),
                }
            }
            // Which namespaces a watch would have does not bear on the answer.
            Verb::Watch | Verb::List => {
                self.outlook(caller, Verb::List, resource, state).await?.map(|_| true)
            }
            Verb::Get => self.outlook(caller, verb, resource, state).await?.map(|_| true),
            _ => None,
        })
    }

    /// `None` when the request is forwarded. A list finds out for itself where RBAC refuses it.
    pub async fn outlook(
        &self,
        caller: &Caller,
        verb: Verb,
        resource: &Resource,
        state: &State,
    ) -> Result<Option<Outlook>, Refusal> {
        if !self.confines(caller, state).await? {
            return Ok(None);
        }
        let view = View::of(caller.user(), &state.snapshot);
        let sight = view.sight(&resource.group, &resource.plural);
        if verb == Verb::Get && sight.is_none() {
            return Ok(None);
        }
        // An unknown resource is not forwarded: it might be a namespaced one by the time it arrives.
        let unknown = || Refusal::not_found(&Resource { name: None, ..resource.clone() });
        let described = self.discovery.describe(resource).await?.ok_or_else(unknown)?;
        let lens = match (described.scope, verb, sight) {
            (Scope::Namespaced, Verb::List, _) => Lens::Across(view.namespaces_across().clone()),
            (Scope::Namespaced, Verb::Watch, _) => {
                Lens::Across(self.watchable(caller, resource, &view, state).await?)
            }
            (Scope::Cluster, _, Some(sight)) => {
                self.widened(sight, caller, verb, resource, &view, state).await?
            }
            _ => return Ok(None),
        };
        Ok(Some(Outlook { lens, permit: view.permit(), kind: described.kind }))
    }

    pub(super) async fn find(
        &self,
        caller: &Caller,
        resource: &Resource,
        state: &State,
    ) -> Result<Finding, Refusal> {
        let Some(Outlook { lens: Lens::Selected(sight), permit, .. }) =
            self.outlook(caller, Verb::Get, resource, state).await?
        else {
            return Ok(Finding::LeftToRbac);
        };
        let name = resource.name.as_deref().unwrap_or_default();
        // An owner finds a namespace that another replica has only just made.
        let is_owned = resource.is_namespaces()
            && (self.feed.namespace(state, name).await?)
                .is_some_and(|namespace| owns(caller.user(), &namespace, &state.snapshot));
        let is_shown = is_owned
            || (!sight.is_empty()
                && sight.names().is_none_or(|names| names.contains(name))
                && (self.metadata(resource, permit).await?)
                    .is_some_and(|object| sight.shows(&object.item())));
        Ok(match resource.subresource.as_deref() {
            _ if !is_shown => Finding::Hidden,
            None | Some("status") => Finding::Shown(permit),
            // Seeing a node is no leave to reach its kubelet.
            Some(_) => Finding::LeftToRbac,
        })
    }

    async fn metadata(
        &self,
        resource: &Resource,
        permit: Permit,
    ) -> Result<Option<ItemMeta>, Refusal> {
        let headers = HeaderMap::from_iter([(ACCEPT, METADATA)]);
        let request = read_request(&resource.object_path(), &Query::default(), &headers)?;
        let response = self.upstream.send(Sender::Ourselves(permit), request).await?;
        match response.status() {
            StatusCode::OK => {
                let answer = body::read_answer(response.into_body()).await?;
                ItemMeta::of(&answer, false).map(Some).map_err(|error| Refusal::bad_gateway(&error))
            }
            StatusCode::NOT_FOUND => Ok(None),
            _ => Err(Refusal::relayed(response).await),
        }
    }

    async fn widened(
        &self,
        sight: Sight,
        caller: &Caller,
        verb: Verb,
        resource: &Resource,
        view: &View,
        state: &State,
    ) -> Result<Lens, Refusal> {
        let Resource { group, plural, .. } = resource;
        if view.yields_to_rbac(group, plural)
            && self.authorizer.allows(caller.identity(), verb.as_str(), resource, state).await?
        {
            return Ok(Lens::Whole);
        }
        if group == "apiextensions.k8s.io" && plural == "customresourcedefinitions" {
            let rules = self.kinds.of(caller, view.namespaces(), state).await?;
            return Ok(Lens::Selected(sight.with_listable_kinds(&rules)));
        }
        Ok(Lens::Selected(sight))
    }

    async fn watchable(
        &self,
        caller: &Caller,
        resource: &Resource,
        view: &View,
        state: &State,
    ) -> Result<BTreeSet<String>, Refusal> {
        let review = async |namespace: &String| {
            let resource = Resource { namespace: Some(namespace.clone()), ..resource.clone() };
            let allowed =
                self.authorizer.allows(caller.identity(), "watch", &resource, state).await;
            allowed.map(|allowed| resource.namespace.filter(|_| allowed))
        };
        let reviews: Vec<_> = view.namespaces_across().iter().map(review).collect();
        let answers: Vec<_> =
            stream::iter(reviews).buffer_unordered(REVIEWS_IN_FLIGHT).collect().await;
        answers.into_iter().filter_map(Result::transpose).collect()
    }
}
