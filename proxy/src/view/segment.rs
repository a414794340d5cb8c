//! Cuts a view into the upstream lists that make it up, and reads a page of one.

use http::StatusCode;
use tenantgate_filters::{labels, request::Query};

use super::{Collection, Reader, read_request};
use crate::{
    body,
    status::Refusal,
    upstream::Sender,
    wire::{
        continue_token::ContinueToken,
        item::{ItemMeta, without_object},
        page::Page,
    },
};

/// Keeps a selector of names well within what a URL holds.
const NAMES_PER_SELECTOR: usize = 200;
/// No namespace or Tenant can be called this.
const NOBODY: &str = "no:such";

pub struct Segment {
    /// The namespace, or the first of the names, that it covers.
    pub first: String,
    path: String,
    query: Query,
    /// Where the previous page left it.
    pub resume: Option<String>,
    as_caller: bool,
}

impl Reader {
    /// In the API server's order, from where `start` points.
    pub(super) fn segments(&self, start: Option<&ContinueToken>) -> Vec<Segment> {
        let across = self.collection == Collection::AcrossNamespaces;
        // Objects are stored under `<namespace>/`, which puts `a-b` before `a`.
        let position = |name: &str| if across { format!("{name}/") } else { name.into() };
        let mut names: Vec<&str> = match self.collection {
            Collection::Tenants => self.view.tenants().iter().map(|it| it.name.as_str()).collect(),
            _ => self.view.namespaces().iter().map(String::as_str).collect(),
        };
        names.retain(|name| start.is_none_or(|start| position(name) >= position(&start.from)));
        names.sort_by_cached_key(|name| position(name));

        let together =
            if self.collection == Collection::Namespaces { NAMES_PER_SELECTOR } else { 1 };
        let mut segments: Vec<_> =
            names.chunks(together).map(|names| self.segment(names)).collect();
        // The API server's token is a position in one namespace, or in a whole cluster-scoped kind.
        if let (Some(start), Some(first)) = (start, segments.first_mut())
            && (first.first == start.from || self.collection == Collection::Namespaces)
        {
            first.resume.clone_from(&start.within);
        }
        segments
    }

    /// A list with nothing in it, which still has the kind, the columns and the revision.
    pub(super) fn empty_segment(&self) -> Segment {
        let query = self.selection(&[]);
        let (namespace, query) = match self.collection {
            Collection::AcrossNamespaces => (Some(NOBODY), query),
            _ => (None, query.requiring_name(NOBODY)),
        };
        let path = self.resource.collection_path(namespace);
        Segment { first: String::new(), path, query, resume: None, as_caller: false }
    }

    /// `None` when RBAC does not let the caller list there. An empty `revision` is the latest.
    pub(super) async fn read_page(
        &self,
        segment: &Segment,
        revision: &str,
        resume: Option<&str>,
        size: usize,
    ) -> Result<Option<Page>, Refusal> {
        let query = segment.query.clone().with("limit", size.to_string());
        let query = match (resume, revision) {
            (Some(token), _) => query.with("continue", token),
            (None, "") => query,
            (None, _) => {
                query.with("resourceVersion", revision).with("resourceVersionMatch", "Exact")
            }
        };
        let sender = match segment.as_caller {
            true => Sender::Caller(&self.caller),
            false => Sender::Ourselves(self.view.permit()),
        };
        let response =
            self.upstream.send(sender, read_request(&segment.path, &query, &self.headers)?).await?;
        if response.status() != StatusCode::OK {
            let refusal = Refusal::relayed(response).await;
            let skipped = segment.as_caller && refusal.code() == StatusCode::FORBIDDEN;
            return if skipped { Ok(None) } else { Err(refusal) };
        }
        let answer = body::read_answer(response.into_body()).await?;
        let page = Page::parse(&answer).and_then(|page| self.cut(page, segment));
        page.map(Some).map_err(|error| Refusal::bad_gateway(&error))
    }

    fn segment(&self, names: &[&str]) -> Segment {
        let (first, query) = (names[0], self.selection(&[]));
        let (namespace, query) = match self.collection {
            Collection::AcrossNamespaces => (Some(first), query),
            Collection::Tenants => (None, query.requiring_name(first)),
            Collection::Namespaces => {
                let these = format!("{} in ({})", labels::NAME, names.join(","));
                (None, query.requiring("labelSelector", &these))
            }
        };
        let path = self.resource.collection_path(namespace);
        Segment { first: first.into(), path, query, resume: None, as_caller: namespace.is_some() }
    }

    /// What was read with our own rights is checked item by item: a selector only saves work.
    fn cut(&self, mut page: Page, segment: &Segment) -> serde_json::Result<Page> {
        for item in std::mem::take(&mut page.items) {
            if !segment.as_caller && !self.sees(&ItemMeta::of(&item, page.is_table)?) {
                continue;
            }
            page.items.push(match page.is_table && self.wants_bare_rows() {
                true => without_object(&item)?.get().to_owned().into(),
                false => item,
            });
        }
        Ok(page)
    }
}
