//! Lists and watches one source for ever.
//!
//! kube's watcher does not tell when a quiet watch has been set up again, and readiness needs that.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use serde_json::value::RawValue;

use super::{
    Feed,
    sources::{Key, Source},
};
use crate::{
    changes::{Change, Changes, Identity, What},
    describe, metrics,
    raw::{Pages, within},
    status_code,
};

const PAGE_LIMIT: Duration = Duration::from_secs(120);
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LAST_RETRY: Duration = Duration::from_secs(2);
/// How often we ask whether an API that is absent has come.
const ABSENCE_POLL: Duration = Duration::from_secs(5);

pub async fn run(feed: Feed, source: Source) {
    metrics::source_in_step(source.name, !source.optional, false);
    metrics::source_heard(source.name);
    let mut follower = Follower { feed, source, known: HashMap::new(), version: None };
    let mut delay = FIRST_RETRY;
    loop {
        let Err(error) = follower.resume().await else {
            delay = FIRST_RETRY;
            continue;
        };
        // After a gap, a resumed watch would count as in step before it had caught up.
        follower.version = None;
        if follower.set_in_step(false) {
            delay = FIRST_RETRY;
        }
        if status_code(&error) != Some(410) {
            tracing::warn!(source = follower.source.name, "cannot watch: {}", describe(&error));
        }
        tokio::time::sleep(delay).await;
        delay = LAST_RETRY.min(delay * 2);
    }
}

struct Follower {
    feed: Feed,
    source: Source,
    /// The version of each object, to tell what a new list changes.
    known: HashMap<Key, String>,
    version: Option<String>,
}

impl Follower {
    async fn resume(&mut self) -> kube::Result<()> {
        let version = match self.version.clone() {
            Some(version) => version,
            None => match self.relist().await? {
                Some(version) => version,
                None => {
                    self.set_in_step(true);
                    tokio::time::sleep(ABSENCE_POLL).await;
                    return Ok(());
                }
            },
        };
        let Source { path, query, form, .. } = &self.source;
        let mut changes = Changes::open(&self.feed.client, (path, query, *form), &version).await?;
        self.version = Some(version);
        self.set_in_step(true);
        while let Some(change) = changes.next().await? {
            self.receive(change);
        }
        Ok(())
    }

    /// The version to watch from, or `None` for an API that may be absent, and is.
    /// Each page is taken in as it comes: the source is not in step, so nothing acts on a part.
    async fn relist(&mut self) -> kube::Result<Option<String>> {
        let Source { path, query, form, apply, may_be_absent, .. } = &self.source;
        let mut pages = Pages::new(path, query, *form);
        let (mut unlisted, mut version): (HashSet<_>, _) =
            (self.known.keys().cloned().collect(), None);
        loop {
            let page = match within(PAGE_LIMIT, pages.next(&self.feed.client)).await {
                Err(error) if *may_be_absent && status_code(&error) == Some(404) => {
                    tracing::debug!(source = self.source.name, "the API is absent");
                    (unlisted, version) = (self.known.keys().cloned().collect(), None);
                    None
                }
                page => page?,
            };
            let Some(page) = page else { break };
            let mut news = Vec::new();
            for item in &page.items {
                let (key, version) = keyed(Identity::of(item)?);
                unlisted.remove(&key);
                news.extend(
                    (self.known.get(&key) != Some(&version)).then_some((key, version, item)),
                );
            }
            self.feed.publish(|state| {
                for (key, version, item) in news {
                    apply(state, &key, Some(item));
                    self.known.insert(key, version);
                }
            });
            version = Some(page.version);
        }
        if !unlisted.is_empty() {
            self.known.retain(|key, _| !unlisted.contains(key));
            self.feed.publish(|state| unlisted.iter().for_each(|key| apply(state, key, None)));
        }
        Ok(version)
    }

    fn receive(&mut self, Change { what, identity, object }: Change) {
        metrics::source_heard(self.source.name);
        let (key, version) = keyed(identity);
        self.version = Some(version.clone());
        let object: Option<&RawValue> = match what {
            What::Bookmark => return,
            What::Deleted => {
                self.known.remove(&key);
                None
            }
            What::Stored => {
                self.known.insert(key.clone(), version);
                Some(&object)
            }
        };
        self.feed.publish(|state| (self.source.apply)(state, &key, object));
    }

    /// Whether that was news.
    fn set_in_step(&self, in_step: bool) -> bool {
        let Source { name, optional, .. } = self.source;
        metrics::source_in_step(name, !optional, in_step);
        if in_step {
            metrics::source_heard(name);
        }
        let state = self.feed.latest();
        let is_news =
            (state.waiting_for.contains(name) || state.unsynced.contains(name)) == in_step;
        if is_news {
            self.feed.publish(|state| {
                let behind = if optional { &mut state.unsynced } else { &mut state.waiting_for };
                if in_step {
                    behind.remove(name)
                } else {
                    behind.insert(name)
                };
            });
        }
        is_news
    }
}

/// An object's key and version.
fn keyed(Identity { namespace, name, resource_version, .. }: Identity) -> (Key, String) {
    (Key { namespace, name }, resource_version)
}
