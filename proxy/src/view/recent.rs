//! Remembers through which lens each list of the last moments was served, so that the watch which
//! follows knows what its client holds, and needs no 410 though access has just changed.

use std::{sync::Arc, time::Duration};

use moka::future::Cache;

use super::{Lens, Reader};
use crate::authn::digest;

pub const LIST_MEMORY: Duration = Duration::from_secs(3);
const REMEMBERED_LISTS: u64 = 10_000;
/// Lists at one revision differ only while a change of access is on its way to us.
const MOST_LENSES: usize = 4;

#[derive(Clone)]
pub struct RecentLists(Cache<[u8; 32], Arc<[Lens]>>);

impl RecentLists {
    pub(super) fn new() -> Self {
        Self(Cache::builder().max_capacity(REMEMBERED_LISTS).time_to_live(LIST_MEMORY).build())
    }

    /// Notes that a client of this reader may now hold all that `lens` shows at `revision`.
    pub(super) async fn note(&self, reader: &Reader, revision: &str, lens: Lens) {
        let add = async |known: Option<moka::Entry<_, Arc<[Lens]>>>| {
            let mut lenses = known.map_or_else(Vec::new, |known| known.value().to_vec());
            if lenses.len() <= MOST_LENSES && !lenses.contains(&lens) {
                lenses.push(lens);
            }
            lenses.into()
        };
        self.0.entry(key(reader, revision)).and_upsert_with(add).await;
    }

    /// The same, but only beside a list that is remembered.
    pub async fn add(&self, reader: &Reader, revision: &str, lens: &Lens) {
        if self.0.contains_key(&key(reader, revision)) {
            self.note(reader, revision, lens.clone()).await;
        }
    }

    /// Every lens that a client of this reader was served by at `revision`, if we know them all.
    pub async fn lenses(&self, reader: &Reader, revision: &str) -> Option<Arc<[Lens]>> {
        self.0.get(&key(reader, revision)).await.filter(|lenses| lenses.len() <= MOST_LENSES)
    }
}

fn key(reader: &Reader, revision: &str) -> [u8; 32] {
    let selectors = ["labelSelector", "fieldSelector"].map(|name| reader.query.get(name));
    digest(&(reader.caller.identity().digest(), &reader.resource, selectors, revision))
}
