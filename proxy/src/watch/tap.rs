//! One cluster-wide watch on the API server, made with our own rights and read as entries.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, StatusCode, header::ACCEPT};
use http_body_util::BodyExt;
use prometheus::IntGauge;
use tenantgate_controller::metrics::Presence;
use tenantgate_filters::{request::Query, view::Permit};

use super::revisions;
use crate::{
    authn::digest,
    body::Body,
    status::Refusal,
    upstream::{Sender, Upstream},
    view::{Reader, read_request},
    wire::{
        event::{Event, EventType, Lines},
        form::Form,
        item::ItemMeta,
    },
};

/// A watch that the API server ends sooner than this is not opened again: it is going away.
const SHORTEST_WATCH: Duration = Duration::from_secs(1);

/// A resource, selectors and a representation. It holds nothing of who asked.
#[derive(Clone)]
pub struct Topic {
    pub key: [u8; 32],
    upstream: Arc<Upstream>,
    permit: Permit,
    path: String,
    query: Query,
    accept: HeaderValue,
}

pub struct Entry {
    pub kind: EventType,
    pub revision: u64,
    pub object: ItemMeta,
    pub line: Bytes,
    pub form: Arc<Form>,
}

pub struct Tap {
    topic: Topic,
    /// The revision of the last entry.
    position: u64,
    connection: Option<Connection>,
    form: Option<Arc<Form>>,
    /// Counts it while it is connected.
    gauge: &'static IntGauge,
}

struct Connection {
    body: Body,
    lines: Lines,
    opened: Instant,
    _counted: Presence,
}

impl Topic {
    pub fn of(reader: &Reader) -> Self {
        let (path, query) = (reader.resource.collection_path(None), reader.selection());
        let (upstream, accept) = (reader.upstream.clone(), reader.accept.clone());
        let key = digest(&(&path, query.to_string(), &accept));
        Self { key, upstream, permit: reader.permit, path, query, accept }
    }
}

impl Tap {
    pub fn new(topic: Topic, position: u64, gauge: &'static IntGauge) -> Self {
        Self { topic, position, connection: None, form: None, gauge }
    }

    pub async fn open(&mut self) -> Result<(), Refusal> {
        let Topic { upstream, permit, path, query, accept, .. } = &self.topic;
        let query = (query.clone().with("watch", "true").with("allowWatchBookmarks", "true"))
            .with("resourceVersion", self.position.to_string());
        let request =
            read_request(path, &query, &HeaderMap::from_iter([(ACCEPT, accept.clone())]))?;
        let response = upstream.send(Sender::Ourselves(*permit), request).await?;
        if response.status() != StatusCode::OK {
            return Err(Refusal::relayed(response).await);
        }
        let (body, lines, opened) = (response.into_body(), Lines::default(), Instant::now());
        self.connection =
            Some(Connection { body, lines, opened, _counted: Presence::of(self.gauge) });
        Ok(())
    }

    /// `None` when the API server ends the watch for good. Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> Result<Option<Entry>, Refusal> {
        loop {
            let Some(Connection { body, lines, opened, .. }) = &mut self.connection else {
                self.open().await?;
                continue;
            };
            if let Some(line) = lines.next_line()? {
                return self.entry(&line).map(Some);
            }
            match body.frame().await {
                Some(Ok(frame)) => lines.push(frame.data_ref().map_or(&[], |data| data)),
                _ if opened.elapsed() < SHORTEST_WATCH => return Ok(None),
                _ => self.connection = None,
            }
        }
    }

    fn entry(&mut self, line: &[u8]) -> Result<Entry, Refusal> {
        // A ControllerRevision keeps whatever bytes its author sent, and a neighbour's must not end
        // this watch. Go clients read such bytes the same way.
        let line = String::from_utf8_lossy(line).into_owned();
        let event = Event::parse(&line)?;
        let mut object = match event.kind {
            EventType::Error => return Err(event.refusal()),
            EventType::Bookmark => event.own_metadata()?,
            _ => event.metadata()?,
        };
        // Only its namespace decides who sees such an object, and the history keeps each entry.
        if !object.namespace.is_empty() {
            (object.labels, object.owner_references) = (None, None);
        }
        self.position = revisions::parse(&object.resource_version)?;
        let form = self.form.get_or_insert_with(|| Arc::new(event.form())).clone();
        Ok(Entry { kind: event.kind, revision: self.position, object, line: line.into(), form })
    }
}
