//! The number of TLS handshakes under way.
//!
//! The oldest gives way to a new one. Refusing the new one would let silent connections shut
//! everybody out.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    sync::{Mutex, MutexGuard, PoisonError},
};

use tokio::sync::oneshot;

pub struct Handshakes {
    limit: NonZeroUsize,
    queue: Mutex<Queue>,
}

/// A handshake's place among the others.
pub struct Place {
    number: u64,
    displaced: oneshot::Receiver<()>,
}

#[derive(Default)]
struct Queue {
    last: u64,
    /// Dropping a sender cuts off its handshake.
    under_way: BTreeMap<u64, oneshot::Sender<()>>,
}

impl Handshakes {
    pub fn new(limit: NonZeroUsize) -> Self {
        Self { limit, queue: Mutex::default() }
    }

    pub fn enter(&self) -> Place {
        let (mut queue, (sender, displaced)) = (self.lock(), oneshot::channel());
        if queue.under_way.len() >= self.limit.get() {
            queue.under_way.pop_first();
        }
        queue.last += 1;
        let number = queue.last;
        queue.under_way.insert(number, sender);
        Place { number, displaced }
    }

    /// `None` if newer handshakes have displaced this one.
    pub async fn run<T>(&self, place: Place, handshake: impl Future<Output = T>) -> Option<T> {
        let outcome = tokio::select! {
            outcome = handshake => Some(outcome),
            _ = place.displaced => None,
        };
        self.lock().under_way.remove(&place.number);
        outcome
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
