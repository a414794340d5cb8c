//! Cuts what a lens shows into the upstream lists that hold it, and reads a page of one.

use std::{ops::ControlFlow, pin::pin, sync::atomic::Ordering::Relaxed};

use http::StatusCode;
use tenantgate_api::names::NOBODY;
use tenantgate_filters::{
    labels,
    request::{Query, Verb},
};

use super::{Lens, Reader, read_request};
use crate::{
    body::{self, Body},
    status::Refusal,
    upstream::Sender,
    wire::{continue_token::ContinueToken, page::Page},
};

pub const SEGMENTS_IN_FLIGHT: usize = 8;
pub const UPSTREAM_PAGE: usize = 500;
/// A page over this is asked for again with fewer items.
const PAGE_BYTES: usize = 8 << 20;
/// For one object, or for all that an API without paging has.
const UNDIVIDED_PAGE_BYTES: usize = 64 << 20;
/// Keeps a selector of names well within what a URL holds.
const NAMES_PER_SELECTOR: usize = 200;

pub struct Segment {
    /// Its namespace, for a namespaced kind.
    pub namespace: String,
    /// Where the previous page left it.
    pub resume: Option<String>,
    /// Otherwise it is read with our rights, and each item has to be held against the lens.
    pub as_caller: bool,
    path: String,
    query: Query,
}

/// A page whose answer has begun. The rest waits in the socket, so asking ahead costs no memory.
pub struct Asked {
    /// `None` when RBAC does not let the caller list there.
    answer: Option<Body>,
    size: usize,
}

impl Reader {
    /// In the API server's order, from where `start` points.
    pub(super) fn segments(&self, lens: &Lens, start: Option<&ContinueToken>) -> Vec<Segment> {
        // The right to watch includes the initial events, with or without the right to list.
        let as_caller = self.verb == Verb::List;
        let from = start.map_or("", |start| &start.from);
        let segment = |namespace: Option<&str>| {
            let is_started = |_: &_| from == namespace.unwrap_or_default();
            let resume = start.and_then(|start| start.within.clone()).filter(is_started);
            Segment { as_caller, resume, ..self.segment(namespace, self.selection()) }
        };
        let sight = match lens {
            Lens::Whole => return vec![segment(None)],
            Lens::Across(namespaces) => {
                // Objects are stored under `<namespace>/`, which puts `a-b` before `a`.
                let position = |name: &str| format!("{name}/");
                let mut names: Vec<&str> = namespaces.iter().map(String::as_str).collect();
                names.retain(|name| start.is_none() || position(name) >= position(from));
                names.sort_by_cached_key(|name| position(name));
                return names.into_iter().map(Some).map(segment).collect();
            }
            Lens::Selected(sight) if sight.is_empty() => return Vec::new(),
            Lens::Selected(sight) => sight,
        };
        let names: Option<Vec<&str>> = sight
            .names()
            .map(|names| names.iter().map(String::as_str).filter(|name| *name >= from).collect());
        match names {
            Some(names) if self.resource.is_namespaces() => {
                let these = |names: &[&str]| format!("{} in ({})", labels::NAME, names.join(","));
                let query = |names| self.selection().requiring("labelSelector", &these(names));
                names.chunks(NAMES_PER_SELECTOR).map(|it| self.segment(None, query(it))).collect()
            }
            Some(names) if names.len() <= SEGMENTS_IN_FLIGHT => {
                names.into_iter().map(|name| self.named_segment(name)).collect()
            }
            _ => vec![self.segment(None, self.selection())],
        }
    }

    /// A list with nothing in it, which still has the kind, the columns and the revision.
    /// An empty `revision` is the latest.
    pub async fn empty_page(&self, revision: &str) -> Result<Page, Refusal> {
        let segment = match self.namespaced {
            true => self.segment(Some(NOBODY), self.selection()),
            false => self.named_segment(NOBODY),
        };
        let page = self.read_page(&segment, revision, None, 1).await?;
        page.ok_or_else(|| Refusal::internal("an empty list was refused"))
    }

    /// `None` when RBAC does not let the caller list there.
    pub(super) async fn read_page(
        &self,
        segment: &Segment,
        revision: &str,
        resume: Option<&str>,
        size: usize,
    ) -> Result<Option<Page>, Refusal> {
        loop {
            let asked = self.ask(segment, revision, resume, size).await?;
            if let ControlFlow::Break(page) = self.receive(asked).await? {
                return Ok(page);
            }
        }
    }

    pub(super) async fn ask(
        &self,
        segment: &Segment,
        revision: &str,
        resume: Option<&str>,
        size: usize,
    ) -> Result<Asked, Refusal> {
        let query = match (resume, revision) {
            (Some(token), _) => segment.query.clone().with("continue", token),
            (None, "") => segment.query.clone(),
            (None, _) => (segment.query.clone().with("resourceVersion", revision))
                .with("resourceVersionMatch", "Exact"),
        };
        let sender = match segment.as_caller {
            true => Sender::Caller(&self.caller),
            false => Sender::Ourselves(self.permit),
        };
        let wanted = if segment.as_caller { size } else { UPSTREAM_PAGE };
        let size = wanted.min(self.page_size.load(Relaxed));
        let query = query.with("limit", size.to_string());
        let request = read_request(&segment.path, &query, &self.headers)?;
        let response = self.upstream.send(sender, request).await?;
        if response.status() == StatusCode::OK {
            return Ok(Asked { answer: Some(response.into_body()), size });
        }
        let refusal = Refusal::relayed(response).await;
        let skipped = segment.as_caller && refusal.code() == StatusCode::FORBIDDEN;
        if skipped { Ok(Asked { answer: None, size }) } else { Err(refusal) }
    }

    /// The API server gives up an answer that waits too long for its turn, so one that fails is
    /// asked for again.
    pub(super) async fn first_page(
        &self,
        segment: &Segment,
        revision: &str,
        asked: Asked,
    ) -> Result<Option<Page>, Refusal> {
        let size = asked.size;
        match self.receive(asked).await {
            Ok(ControlFlow::Break(page)) => Ok(page),
            _ => self.read_page(segment, revision, None, size).await,
        }
    }

    /// `Continue` when the page is too large, and is to be asked for again.
    async fn receive(
        &self,
        Asked { answer, size }: Asked,
    ) -> Result<ControlFlow<Option<Page>>, Refusal> {
        let Some(answer) = answer else { return Ok(ControlFlow::Break(None)) };
        let most_bytes = if size > 1 { PAGE_BYTES } else { UNDIVIDED_PAGE_BYTES };
        let reading = pin!(body::read_within(answer, most_bytes));
        match self.upstream.pulse().wait_for(reading).await.map_err(Refusal::timeout)? {
            Ok(answer) => {
                let page = Page::of(answer).map_err(|error| Refusal::bad_gateway(&error))?;
                Ok(ControlFlow::Break(Some(page)))
            }
            Err(error) if error.code() == StatusCode::PAYLOAD_TOO_LARGE && size > 1 => {
                self.page_size.fetch_min(size.div_ceil(8), Relaxed);
                Ok(ControlFlow::Continue(()))
            }
            Err(error) => Err(Refusal::bad_gateway(&error)),
        }
    }

    pub(super) fn named_segment(&self, name: &str) -> Segment {
        self.segment(None, self.selection().requiring_name(name))
    }

    fn segment(&self, namespace: Option<&str>, query: Query) -> Segment {
        let path = self.resource.collection_path(namespace);
        let namespace = namespace.unwrap_or_default().into();
        Segment { namespace, resume: None, as_caller: false, path, query }
    }
}
