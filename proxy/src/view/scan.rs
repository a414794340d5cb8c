//! Reads for a watch, page by page, the objects that a lens may show at one revision.

use std::sync::Arc;

use futures::{StreamExt, stream, stream::BoxStream};

use super::{
    Lens, Reader,
    segment::{Asked, SEGMENTS_IN_FLIGHT, Segment, UPSTREAM_PAGE},
};
use crate::{status::Refusal, wire::page::Page};

/// Its pages also hold objects that the lens does not show.
pub struct Scan {
    reader: Arc<Reader>,
    revision: Arc<str>,
    first_pages: BoxStream<'static, (Segment, Result<Asked, Refusal>)>,
    unfinished: Option<(Segment, String)>,
}

impl Scan {
    /// At the latest revision of each page, if none is given.
    pub fn new(reader: &Arc<Reader>, lens: &Lens, revision: Option<u64>) -> Self {
        Self::of(reader, reader.segments(lens, None), revision)
    }

    /// One object of a cluster-scoped kind.
    pub fn named(reader: &Arc<Reader>, name: &str, revision: u64) -> Self {
        Self::of(reader, vec![reader.named_segment(name)], Some(revision))
    }

    pub async fn next_page(&mut self) -> Result<Option<Page>, Refusal> {
        let (segment, page) = match self.unfinished.take() {
            Some((segment, token)) => {
                let page = self.reader.read_page(&segment, "", Some(&token), UPSTREAM_PAGE).await;
                (segment, page)
            }
            None => match self.first_pages.next().await {
                Some((segment, asked)) => {
                    let page = self.reader.first_page(&segment, &self.revision, asked?).await;
                    (segment, page)
                }
                None => return Ok(None),
            },
        };
        let page = page?.ok_or_else(|| Refusal::internal("a list of our own was refused"))?;
        self.unfinished = page.next.clone().map(|token| (segment, token));
        Ok(Some(page))
    }

    fn of(reader: &Arc<Reader>, segments: Vec<Segment>, revision: Option<u64>) -> Self {
        let revision: Arc<str> = revision.map(|it| it.to_string()).unwrap_or_default().into();
        let shared = (reader.clone(), revision.clone());
        let ask = move |segment| {
            let (reader, revision) = shared.clone();
            async move {
                let asked = reader.ask(&segment, &revision, None, UPSTREAM_PAGE).await;
                (segment, asked)
            }
        };
        let first_pages = stream::iter(segments).map(ask).buffered(SEGMENTS_IN_FLIGHT).boxed();
        Self { reader: reader.clone(), revision, first_pages, unfinished: None }
    }
}
