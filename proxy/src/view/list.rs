//! Joins the segments of a view into one list, read at one revision and paged like any other.

use futures::{StreamExt, stream};
use http::StatusCode;

use super::{Reader, options::ListOptions, segment::Segment};
use crate::{
    body::{self, Chunks},
    status::{Outcome, Refusal},
    wire::{
        continue_token::ContinueToken,
        page::{ListWriter, Page},
    },
};

const SEGMENTS_IN_FLIGHT: usize = 8;
const UPSTREAM_PAGE: usize = 500;
/// A list below this is sent whole, or fails with a `Status`. A longer one is streamed.
const CHUNK_SIZE: usize = 1024 * 1024;

pub async fn respond(reader: Reader) -> Outcome {
    let mut chunks = body::produced(|output| produce(reader, output));
    let first =
        chunks.next().await.ok_or_else(|| Refusal::internal("the list was cut short"))??;
    Ok(body::json_response(StatusCode::OK, body::streamed(stream::iter([Ok(first)]).chain(chunks))))
}

async fn produce(reader: Reader, output: Chunks) -> Result<(), Refusal> {
    let ListOptions { limit, start, revision: wanted } = &ListOptions::parse(&reader.query)?;
    let segments = reader.segments(start.as_ref());
    let size = limit.unwrap_or(usize::MAX).min(UPSTREAM_PAGE);

    // The first answer fixes the revision, and gives the kind and columns.
    let first = match segments.first() {
        Some(first) => reader.read_page(first, wanted, first.resume.as_deref(), size).await?,
        None => None,
    };
    let (writer, revision) = match &first {
        Some(page) => (ListWriter::like(page), page.revision.clone()),
        None => {
            let page = reader.read_page(&reader.empty_segment(), wanted, None, 1).await?;
            let page = page.ok_or_else(|| Refusal::internal("an empty list was refused"))?;
            (ListWriter::like(&page), page.revision)
        }
    };

    let others: Vec<_> = segments
        .iter()
        .skip(1)
        .map(|segment| reader.read_page(segment, &revision, None, size))
        .collect();
    let mut pages =
        stream::iter([Ok(first)]).chain(stream::iter(others).buffered(SEGMENTS_IN_FLIGHT));
    let room = limit.unwrap_or(usize::MAX);
    let mut merge = Merge { reader: &reader, revision: &revision, room, writer, output };
    let mut next = None;
    for segment in &segments {
        if let Some(page) = pages.next().await.transpose()?.flatten() {
            next = merge.append(segment, page).await?;
        }
        if next.is_some() {
            break;
        }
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
                None if self.room == 0 => {
                    let (revision, from) = (self.revision.into(), segment.first.clone());
                    return Ok(Some(ContinueToken { revision, from, within: resume }));
                }
                None => {
                    let size = self.room.min(UPSTREAM_PAGE);
                    match self
                        .reader
                        .read_page(segment, self.revision, resume.as_deref(), size)
                        .await?
                    {
                        Some(page) => page,
                        None => return Ok(None),
                    }
                }
            };
            page.items.iter().for_each(|item| self.writer.push(item));
            self.room = self.room.saturating_sub(page.items.len());
            if let Some(chunk) = self.writer.take_at_least(CHUNK_SIZE) {
                self.output.send(chunk).await?;
            }
            if page.next.is_none() {
                return Ok(None);
            }
            resume = page.next;
        }
    }
}
