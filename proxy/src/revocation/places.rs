//! Wakes the watches that a change of the index bears on, and no others, and paces their reviews.

use std::{
    collections::HashMap,
    ptr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tenantgate_controller::feed::{Feed, State};
use tokio::sync::{Semaphore, watch};

/// Changes that come sooner than this after one are looked at together.
const PAUSE: Duration = Duration::from_millis(50);
/// A changed ClusterRole calls for a review of every watch, and each takes a connection.
const REVIEWS_IN_FLIGHT: usize = 32;
/// So that the watches of one namespace cannot fill the queue in front of another's.
const REVIEWS_IN_FLIGHT_PER_PLACE: usize = 4;

/// Each namespace that a watch depends on, and `None` for the cluster.
pub(super) struct Places {
    watched: Mutex<HashMap<Option<String>, Place>>,
    turns: Semaphore,
}

struct Place {
    changes: watch::Sender<()>,
    turns: Arc<Semaphore>,
}

pub(super) struct Subscription {
    changes: watch::Receiver<()>,
    turns: Arc<Semaphore>,
}

impl Places {
    pub fn new() -> Self {
        Self { watched: Mutex::default(), turns: Semaphore::new(REVIEWS_IN_FLIGHT) }
    }

    pub async fn follow(self: Arc<Self>, feed: Feed) {
        let mut seen = feed.latest();
        loop {
            let state = feed.next_after(&seen).await;
            for (namespace, place) in self.lock().iter() {
                let namespace = namespace.as_deref();
                if fingerprint(&seen, namespace) != fingerprint(&state, namespace) {
                    place.changes.send_replace(());
                }
            }
            self.lock().retain(|_, place| !place.changes.is_closed());
            seen = state;
            tokio::time::sleep(PAUSE).await;
        }
    }

    pub fn subscribe(&self, namespace: Option<&str>) -> Subscription {
        let mut watched = self.lock();
        // A caller can name any number of namespaces, so unused ones go before the map grows.
        if watched.len() == watched.capacity() {
            watched.retain(|_, place| !place.changes.is_closed());
        }
        let place = watched.entry(namespace.map(Into::into)).or_insert_with(|| Place {
            changes: watch::Sender::new(()),
            turns: Semaphore::new(REVIEWS_IN_FLIGHT_PER_PLACE).into(),
        });
        Subscription { changes: place.changes.subscribe(), turns: place.turns.clone() }
    }

    pub async fn in_turn<T>(&self, place: &Subscription, review: impl Future<Output = T>) -> T {
        let _turns = (place.turns.acquire().await, self.turns.acquire().await);
        review.await
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Option<String>, Place>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscription {
    pub async fn changed(&mut self) {
        // A place is kept for as long as it has a subscriber.
        if self.changes.changed().await.is_err() {
            std::future::pending().await
        }
    }
}

/// Snapshots share what has not changed, so addresses tell, as long as both states are alive.
fn fingerprint(state: &State, name: Option<&str>) -> impl PartialEq + use<> {
    let snapshot = &state.snapshot;
    let namespace = name.and_then(|name| snapshot.namespace(name));
    (
        state.rbac_changed(name),
        namespace.map(Arc::as_ptr),
        namespace.and_then(|namespace| snapshot.tenant_of(namespace)).map(Arc::as_ptr),
        snapshot.configuration().map(ptr::from_ref),
    )
}
