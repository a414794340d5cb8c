//! Writes events to one client, in the form that it asked for.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use http::StatusCode;

use super::tap::Entry;
use crate::{
    body::Chunks,
    observe::counts::WATCHES,
    status::Refusal,
    view::Reader,
    wire::{
        event::{Event, EventType, error_line},
        form::Form,
    },
};

/// A client who leaves their socket full for this long is cut off.
const LONGEST_STALL: Duration = Duration::from_secs(10);

pub struct Outlet {
    output: Chunks,
    reader: Arc<Reader>,
    /// Unknown until a list or an event has shown it.
    form: Option<Arc<Form>>,
    wants_bookmarks: bool,
    /// A Table watch has its columns in the first event, which this client may not have been sent.
    has_columns: bool,
}

impl Outlet {
    pub fn new(
        output: Chunks,
        reader: Arc<Reader>,
        form: Option<Arc<Form>>,
        wants_bookmarks: bool,
    ) -> Self {
        Self { output, reader, form, wants_bookmarks, has_columns: false }
    }

    pub fn learn(&mut self, form: &Arc<Form>) {
        self.form.get_or_insert_with(|| form.clone());
    }

    /// Passes an entry on as an event of this type.
    pub async fn relay(&mut self, kind: EventType, entry: &Entry) -> Result<(), Refusal> {
        self.send(kind, entry.line.clone(), kind != entry.kind).await
    }

    /// Sends an event that was made of a listed item.
    pub async fn send_made(&mut self, kind: EventType, line: Vec<u8>) -> Result<(), Refusal> {
        self.send(kind, line.into(), false).await
    }

    pub async fn bookmark(&mut self, revision: u64, ends_list: bool) -> Result<(), Refusal> {
        let Some(form) = &self.form else { return Ok(()) };
        self.send_made(EventType::Bookmark, form.bookmark(revision, ends_list)?).await
    }

    /// Waits for the client however long it takes, holding nothing else.
    pub async fn fail(mut self, refusal: &Refusal) -> Result<(), Refusal> {
        if refusal.code() == StatusCode::GONE {
            WATCHES.expired.inc();
        }
        self.output.send(error_line(refusal)).await
    }

    async fn send(
        &mut self,
        kind: EventType,
        mut line: Bytes,
        retyped: bool,
    ) -> Result<(), Refusal> {
        if kind == EventType::Bookmark && !self.wants_bookmarks {
            return Ok(());
        }
        let table = self.form.as_ref().filter(|form| form.is_table());
        let columns = table.filter(|_| !self.has_columns).and_then(|form| form.columns.as_deref());
        let bare_rows = table.is_some() && self.reader.wants_bare_rows();
        if retyped || bare_rows || columns.is_some() {
            let text = String::from_utf8_lossy(&line);
            let mut event = Event::parse(&text)?;
            event.kind = kind;
            line = event.encode(columns, bare_rows)?.into();
        }
        // A client may not look into a bookmark.
        self.has_columns |= kind != EventType::Bookmark;
        tokio::time::timeout(LONGEST_STALL, self.output.send(line)).await.unwrap_or_else(|_| {
            let (user, resource) =
                (&self.reader.caller.user().name, self.reader.resource.qualified());
            tracing::info!(user, resource, "cut off a watch that is not being read");
            WATCHES.cut_off.inc();
            let seconds = LONGEST_STALL.as_secs();
            Err(Refusal::expired(format!("this watch was not read for {seconds} s; list again")))
        })
    }
}
