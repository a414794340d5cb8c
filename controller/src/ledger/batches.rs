//! Gives the entries that wait for one ledger a single round of reading and writing it.

use std::{
    collections::{HashMap, hash_map},
    hash::Hash,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::sync::oneshot;

use crate::{describe, metrics::LEDGER_CONFLICTS, status_code};

const BATCH_LIMIT: Duration = Duration::from_secs(20);

/// One way of keeping a ledger.
pub(super) trait Book: Send + Sync + 'static {
    type Key: Clone + Eq + Hash + Send + Sync;
    type Entry: Send + Sync;
    type Verdict: Send;

    /// Gives a verdict for each entry. It is run again when its write meets a conflict.
    fn round(
        &self,
        key: &Self::Key,
        entries: &[Self::Entry],
    ) -> impl Future<Output = kube::Result<Vec<Self::Verdict>>> + Send;
}

pub(super) struct Batches<B: Book> {
    book: B,
    /// What waits for each ledger's next round. A key is present while a task serves it.
    queues: Mutex<HashMap<B::Key, Vec<Waiting<B>>>>,
}

type Waiting<B> = (<B as Book>::Entry, oneshot::Sender<Result<<B as Book>::Verdict, String>>);

impl<B: Book> Batches<B> {
    pub fn new(book: B) -> Arc<Self> {
        Arc::new(Self { book, queues: Mutex::default() })
    }

    /// The entry is queued at once, and its round is held whether or not anybody waits for it.
    pub fn submit(
        self: &Arc<Self>,
        key: &B::Key,
        entry: B::Entry,
    ) -> impl Future<Output = Result<B::Verdict, String>> + use<B> {
        let (reply, outcome) = oneshot::channel();
        match self.queues.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()) {
            hash_map::Entry::Occupied(mut queue) => queue.get_mut().push((entry, reply)),
            hash_map::Entry::Vacant(queue) => {
                queue.insert(vec![(entry, reply)]);
                tokio::spawn(self.clone().serve(key.clone()));
            }
        }
        async { outcome.await.unwrap_or_else(|_| Err("shutting down".into())) }
    }

    async fn serve(self: Arc<Self>, key: B::Key) {
        while let Some(batch) = self.next_batch(&key) {
            let (entries, replies): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let settled = async {
                loop {
                    match self.book.round(&key, &entries).await {
                        Err(error) if status_code(&error) == Some(409) => LEDGER_CONFLICTS.inc(),
                        outcome => return outcome.map_err(|error| describe(&error)),
                    }
                }
            };
            let settled = tokio::time::timeout(BATCH_LIMIT, settled).await;
            let verdicts: Vec<_> = match settled.unwrap_or_else(|_| Err("timed out".into())) {
                Ok(verdicts) => verdicts.into_iter().map(Ok).collect(),
                Err(cause) => replies.iter().map(|_| Err(cause.clone())).collect(),
            };
            for (reply, verdict) in replies.into_iter().zip(verdicts) {
                // A caller that has gone leaves its reservation to expire.
                let _ = reply.send(verdict);
            }
        }
    }

    fn next_batch(&self, key: &B::Key) -> Option<Vec<Waiting<B>>> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        let batch = std::mem::take(queues.get_mut(key)?);
        if batch.is_empty() {
            queues.remove(key);
            return None;
        }
        Some(batch)
    }
}
