//! Joins the segments of a view into one list, read at one revision and paged like any other.

use std::time::Duration;

use futures::{StreamExt, stream};
use http::StatusCode;

use super::{
    Lens, Reader,
    options::ListOptions,
    recent::RecentLists,
    segment::{SEGMENTS_IN_FLIGHT, Segment},
};
use crate::{
    body::{self, Chunks},
    status::{Outcome, Refusal},
    wire::{
        continue_token::ContinueToken,
        gzip,
        item::without_object,
        page::{ListWriter, Page},
    },
};

/// A list below this is sent whole, or fails with a `Status`. A longer one is streamed.
const CHUNK_SIZE: usize = 1024 * 1024;
/// A client that stops reading keeps a page and the requests sent ahead for no longer than this.
const LONGEST_CHUNK: Duration = Duration::from_secs(30);

pub async fn respond(
    reader: Reader,
    lens: Lens,
    recent: RecentLists,
    may_compress: bool,
) -> Outcome {
    let mut chunks = body::produced(|output| produce(reader, lens, recent, output));
    let first =
        chunks.next().await.ok_or_else(|| Refusal::internal("the list was cut short"))??;
    let mut response = body::json_response(StatusCode::OK, body::empty());
    let is_long = first.len() >= gzip::WORTH_IT;
    let chunks = stream::iter([Ok(first)]).chain(chunks);
    *response.body_mut() = match may_compress && is_long {
        true => gzip::compress(response.headers_mut(), chunks),
        false => body::streamed(chunks),
    };
    Ok(response)
}

async fn produce(
    reader: Reader,
    lens: Lens,
    recent: RecentLists,
    output: Chunks,
) -> Result<(), Refusal> {
    let ListOptions { limit, start, revision: wanted } = &ListOptions::parse(&reader.query)?;
    let segments = reader.segments(&lens, start.as_ref());
    let room = limit.unwrap_or(usize::MAX);

    // The first answer fixes the revision, and gives the kind and columns.
    let first = match segments.first() {
        Some(first) => reader.read_page(first, wanted, first.resume.as_deref(), room).await?,
        None => None,
    };
    let (writer, revision) = match &first {
        Some(page) => (ListWriter::like(page), page.revision.clone()),
        None => {
            let page = reader.empty_page(wanted).await?;
            (ListWriter::like(&page), page.revision)
        }
    };

    let others: Vec<_> =
        segments.iter().skip(1).map(|segment| reader.ask(segment, &revision, None, room)).collect();
    let (mut first, mut others) = (Some(first), stream::iter(others).buffered(SEGMENTS_IN_FLIGHT));
    let mut merge = Merge { reader: &reader, revision: &revision, room, writer, output };
    let (mut next, mut served) = (None, Some(lens.clone()));
    for segment in &segments {
        let page = match first.take() {
            Some(page) => page,
            None => match others.next().await {
                Some(asked) => reader.first_page(segment, &revision, asked?).await?,
                None => break,
            },
        };
        match (page, &mut served) {
            (Some(page), _) if segment.as_caller => next = merge.append(segment, page).await?,
            (Some(page), _) => {
                let from = start.as_ref().map_or("", |start| &start.from);
                next = merge.append_shown(segment, page, &lens, from).await?;
            }
            (None, Some(Lens::Across(served))) => drop(served.remove(&segment.namespace)),
            (None, _) => served = None,
        }
        if next.is_some() {
            break;
        }
    }
    // Each page of several may have been served by another replica, or under another view.
    // At a past revision, the user's other clients may hold what an earlier view showed.
    let is_whole_and_new = start.is_none() && next.is_none() && wanted.is_empty();
    if let Some(served) = served.filter(|_| is_whole_and_new) {
        recent.note(&reader, &revision, served).await;
    }
    merge.output.send(merge.writer.finish(&revision, next.as_ref())).await
}

struct Merge<'a> {
    reader: &'a Reader,
    revision: &'a str,
    /// How many more items the client's page takes.
    room: usize,
    writer: ListWriter,
    output: Chunks,
}

impl Merge<'_> {
    /// Writes as much of a segment as fits. If that is not all, says where to go on.
    async fn append(
        &mut self,
        segment: &Segment,
        first: Page,
    ) -> Result<Option<ContinueToken>, Refusal> {
        let mut resume = segment.resume.clone();
        // Only the API server can point into a segment, so a page that is too long is read again.
        let mut ready = Some(first).filter(|page| page.items.len() <= self.room);
        loop {
            let page = match ready.take() {
                Some(page) => page,
                None if self.room == 0 => return Ok(Some(self.token(&segment.namespace, resume))),
                None => match self.read(segment, resume.as_deref()).await? {
                    Some(page) => page,
                    None => return Ok(None),
                },
            };
            for item in &page.items {
                self.push(item, page.is_table).await?;
            }
            if page.next.is_none() {
                return Ok(None);
            }
            resume = page.next;
        }
    }

    /// The same for what was read with our own rights, where a selector only saves work.
    /// The position is a name in sight: the API server's token would name a hidden object.
    async fn append_shown(
        &mut self,
        segment: &Segment,
        first: Page,
        lens: &Lens,
        from: &str,
    ) -> Result<Option<ContinueToken>, Refusal> {
        let mut ready = Some(first);
        while let Some(page) = ready.take() {
            for item in &page.items {
                let object = page.metadata_of(item)?;
                if object.name.as_str() < from || !lens.shows(&object) {
                    continue;
                }
                if self.room == 0 {
                    return Ok(Some(self.token(&object.name, None)));
                }
                self.push(item, page.is_table).await?;
            }
            if let Some(token) = &page.next {
                ready = self.read(segment, Some(token)).await?;
            }
        }
        Ok(None)
    }

    async fn read(&self, segment: &Segment, resume: Option<&str>) -> Result<Option<Page>, Refusal> {
        self.reader.read_page(segment, self.revision, resume, self.room).await
    }

    async fn push(&mut self, item: &[u8], is_row: bool) -> Result<(), Refusal> {
        let malformed = |error| Refusal::bad_gateway(&error);
        match is_row && self.reader.wants_bare_rows() {
            true => self.writer.push(without_object(item).map_err(malformed)?.get().as_bytes()),
            false => self.writer.push(item),
        }
        self.room = self.room.saturating_sub(1);
        let Some(chunk) = self.writer.take_at_least(CHUNK_SIZE) else { return Ok(()) };
        let sent = tokio::time::timeout(LONGEST_CHUNK, self.output.send(chunk)).await;
        sent.map_err(|_| Refusal::timeout("the list is not being read"))?
    }

    fn token(&self, from: &str, within: Option<String>) -> ContinueToken {
        ContinueToken { revision: self.revision.into(), from: from.into(), within }
    }
}
