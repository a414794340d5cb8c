//! Lets all who watch one topic share one watch on the API server.
//!
//! Whoever cannot keep up with it, or resumes from before its history, gets a tap of their own,
//! which is read only as fast as they read.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, atomic::AtomicUsize},
    time::Duration,
};

use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::{
    history::History,
    tap::{Entry, Tap, Topic},
};
use crate::{lanes, observe::counts::WATCHES, status::Refusal};

/// Bookmarks come every minute. A watch that is silent for longer may be dead, and clients who
/// rejoin it in turn would keep it for ever.
const LONGEST_SILENCE: Duration = Duration::from_secs(150);

#[derive(Default)]
pub struct Hub {
    shared: Mutex<HashMap<[u8; 32], Weak<Shared>>>,
    history_bytes: Arc<AtomicUsize>,
}

/// The entries of one topic after one revision, in order.
pub struct Source {
    topic: Topic,
    start: u64,
    /// The revision of the last entry that was handed out.
    position: u64,
    supply: Supply,
}

enum Supply {
    Shared { history: watch::Receiver<Published>, next: usize, _alive: Arc<Shared> },
    Own(Box<Tap>),
}

/// Lasts as long as it has a subscriber.
struct Shared {
    /// Closed when the watch has ended.
    published: watch::Receiver<Published>,
    _task: AbortOnDropHandle<()>,
}

struct Published {
    is_open: bool,
    history: History,
}

impl Hub {
    /// `None` when nobody watches the topic.
    pub async fn join(&self, topic: &Topic, revision: u64) -> Result<Option<Source>, Refusal> {
        let Some(shared) = running(&self.lock(), topic) else { return Ok(None) };
        Source::joining(shared, topic.clone(), revision).await.map(Some)
    }

    /// `revision` must be one that the cluster has reached.
    pub async fn subscribe(&self, topic: Topic, revision: u64) -> Result<Source, Refusal> {
        let shared = self.share(&topic, revision);
        Source::joining(shared, topic, revision).await
    }

    /// From `revision`, or from a later one if that lets the caller share.
    pub async fn subscribe_to_latest(
        &self,
        topic: Topic,
        revision: u64,
    ) -> Result<Source, Refusal> {
        let shared = self.share(&topic, revision);
        let since = shared.published.borrow().history.since();
        Source::joining(shared, topic, revision.max(since)).await
    }

    fn share(&self, topic: &Topic, revision: u64) -> Arc<Shared> {
        let mut all = self.lock();
        running(&all, topic).unwrap_or_else(|| {
            let history = History::new(revision, self.history_bytes.clone());
            let (sender, published) = watch::channel(Published { is_open: false, history });
            let tap = Tap::new(topic.clone(), revision, &WATCHES.shared);
            let task = lanes::aside(publish(tap, sender));
            let shared = Arc::new(Shared { published, _task: AbortOnDropHandle::new(task) });
            all.retain(|_, shared| shared.strong_count() > 0);
            all.insert(topic.key, Arc::downgrade(&shared));
            shared
        })
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<[u8; 32], Weak<Shared>>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source {
    /// A tap of its own, which connects when it is first read.
    pub fn unopened(topic: Topic, revision: u64) -> Self {
        let supply = Supply::Own(Box::new(Tap::new(topic.clone(), revision, &WATCHES.unshared)));
        Self { topic, start: revision, position: revision, supply }
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    /// At least one entry, or `None` at the end. Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> Result<Option<Vec<Arc<Entry>>>, Refusal> {
        loop {
            let (history, next) = match &mut self.supply {
                Supply::Own(tap) => return Ok(tap.next().await?.map(|it| vec![Arc::new(it)])),
                Supply::Shared { history, next, .. } => (history, next),
            };
            let batch = history.borrow_and_update().history.read(*next);
            match batch {
                Some(mut batch) if !batch.is_empty() => {
                    *next += batch.len();
                    // The shared watch may have been behind the revision that was asked for.
                    batch.retain(|entry| entry.revision > self.start);
                    if let Some(last) = batch.last() {
                        self.position = last.revision;
                        return Ok(Some(batch));
                    }
                }
                Some(_) if history.changed().await.is_ok() => {}
                // What ended the shared watch may not hold for this position, so we ask anew.
                _ => self.supply = Self::unopened(self.topic.clone(), self.position).supply,
            }
        }
    }

    async fn joining(shared: Arc<Shared>, topic: Topic, revision: u64) -> Result<Self, Refusal> {
        let mut history = shared.published.clone();
        let opened = history.wait_for(|it| it.is_open).await;
        let next = opened.ok().and_then(|it| it.history.find(revision));
        let mut source = Self::unopened(topic, revision);
        match (next, &mut source.supply) {
            // Now, so that the API server's refusal can be the answer to the request.
            (None, Supply::Own(tap)) => tap.open().await?,
            (None, Supply::Shared { .. }) => {}
            (Some(next), supply) => *supply = Supply::Shared { history, next, _alive: shared },
        }
        Ok(source)
    }
}

fn running(all: &HashMap<[u8; 32], Weak<Shared>>, topic: &Topic) -> Option<Arc<Shared>> {
    all.get(&topic.key)?.upgrade().filter(|shared| {
        let has_ended = shared.published.has_changed().is_err();
        !has_ended && shared.published.borrow().history.last_news().elapsed() < LONGEST_SILENCE
    })
}

async fn publish(mut tap: Tap, published: watch::Sender<Published>) {
    if tap.open().await.is_err() {
        return;
    }
    published.send_modify(|it| it.is_open = true);
    while let Ok(Some(entry)) = tap.next().await {
        published.send_modify(|it| it.history.push(entry));
    }
}
