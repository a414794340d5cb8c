//! The number of TLS handshakes under way.
//!
//! The oldest of the source that has the most gives way to a new one. Refusing the new one would
//! let silent connections shut everybody out.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    net::IpAddr,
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
    under_way: BTreeMap<u64, (IpAddr, oneshot::Sender<()>)>,
}

impl Handshakes {
    pub fn new(limit: NonZeroUsize) -> Self {
        Self { limit, queue: Mutex::default() }
    }

    pub fn enter(&self, source: IpAddr) -> Place {
        let (mut queue, (sender, displaced)) = (self.lock(), oneshot::channel());
        if queue.under_way.len() >= self.limit.get() {
            queue.displace();
        }
        queue.last += 1;
        let number = queue.last;
        queue.under_way.insert(number, (source, sender));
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

impl Queue {
    fn displace(&mut self) {
        let mut by_source = HashMap::new();
        for (&number, (source, _)) in &self.under_way {
            by_source.entry(*source).or_insert((0_usize, Reverse(number))).0 += 1;
        }
        if let Some((_, Reverse(oldest))) = by_source.into_values().max() {
            self.under_way.remove(&oldest);
        }
    }
}

#[cfg(test)]
mod tests {
    use oneshot::error::TryRecvError;

    use super::*;

    #[test]
    fn a_flood_from_one_source_displaces_only_its_own_handshakes() {
        let handshakes = Handshakes::new(NonZeroUsize::new(3).unwrap());
        let mut places = [1, 2, 2, 2, 2].map(|host| handshakes.enter([127, 0, 0, host].into()));
        let displaced =
            places.each_mut().map(|it| it.displaced.try_recv() == Err(TryRecvError::Closed));
        assert_eq!(displaced, [false, true, true, false, false]);
    }
}
