//! One list or watch of one user: what they asked for, and the requests that are made for it.

use std::sync::{Arc, atomic::AtomicUsize};

use http::{
    HeaderMap, HeaderValue,
    header::{ACCEPT, CONNECTION, CONTENT_LENGTH, UPGRADE, USER_AGENT},
};
use tenantgate_filters::{
    request::{Query, Resource, Verb},
    view::Permit,
};

use super::{Lens, Outlook, segment::UPSTREAM_PAGE};
use crate::{
    authn::Caller,
    body::{self, Request},
    call::Call,
    observe::traces::{TRACEPARENT, TRACESTATE},
    status::Refusal,
    upstream::Upstream,
    wire::{accept, headers::FORWARDED_FOR},
};

/// A selector is repeated for each namespace of a list, and kept for as long as a watch lasts.
const LONGEST_SELECTOR: usize = 16 * 1024;

pub struct Reader {
    pub upstream: Arc<Upstream>,
    pub caller: Caller,
    pub permit: Permit,
    pub resource: Resource,
    pub kind: String,
    /// The client's `Accept`, in JSON.
    pub accept: HeaderValue,
    pub(super) namespaced: bool,
    pub(super) verb: Verb,
    pub(super) query: Query,
    /// What goes with each list that is made for it.
    pub(super) headers: HeaderMap,
    /// Shrinks when the objects turn out to be large.
    pub(super) page_size: AtomicUsize,
}

impl Reader {
    pub fn new(
        upstream: Arc<Upstream>,
        call: &Call,
        resource: &Resource,
        outlook: &Outlook,
    ) -> Result<Self, Refusal> {
        let (sent, verb) = (call.request.headers(), call.info.verb);
        for name in ["labelSelector", "fieldSelector"] {
            if call.info.query.get(name).is_some_and(|it| it.len() > LONGEST_SELECTOR) {
                let cause = format!("the {name} is over {LONGEST_SELECTOR} bytes");
                return Err(Refusal::bad_request(cause));
            }
        }
        let accept = accept::in_json(sent)?;
        let for_list = if verb == Verb::Watch { accept::for_list(&accept) } else { accept.clone() };
        let mut headers = HeaderMap::from_iter([(ACCEPT, for_list)]);
        for name in [USER_AGENT, FORWARDED_FOR, TRACEPARENT, TRACESTATE] {
            headers.extend(sent.get(&name).map(|value| (name, value.clone())));
        }
        Ok(Self {
            upstream,
            caller: call.caller.clone(),
            permit: outlook.permit,
            resource: resource.clone(),
            kind: outlook.kind.clone(),
            accept,
            namespaced: matches!(outlook.lens, Lens::Across(_)),
            verb,
            query: call.info.query.clone(),
            headers,
            page_size: UPSTREAM_PAGE.into(),
        })
    }

    /// Whether the client wants rows without objects. We ask for their metadata, to filter by.
    pub fn wants_bare_rows(&self) -> bool {
        self.query.get("includeObject") == Some("None")
    }

    pub fn has_selectors(&self) -> bool {
        let selection = self.selection();
        selection.has("labelSelector") || selection.has("fieldSelector")
    }

    /// The client's selectors and Table options.
    pub fn selection(&self) -> Query {
        let mut query = self.query.only(&["labelSelector", "fieldSelector", "includeObject"]);
        // A path that starts with `watch` names its object outside the query.
        if let Some(name) = &self.resource.name {
            query = query.requiring_name(name);
        }
        if self.wants_bare_rows() { query.with("includeObject", "Metadata") } else { query }
    }
}

pub fn read_request(path: &str, query: &Query, headers: &HeaderMap) -> Result<Request, Refusal> {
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
