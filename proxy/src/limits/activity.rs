//! Tells when a connection has been idle, or has been sending a request's head, for too long.
//!
//! hyper's own timeout cannot: it starts only once the protocol is known, counts idle time as
//! reading, and does not exist for HTTP/2.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use http::Version;
use tokio::time::Instant;

use super::Limit;

pub struct Activity(Mutex<State>);

/// Keeps its connection from counting as idle.
pub struct OpenRequest(Arc<Activity>);

struct State {
    open: usize,
    /// The limit that runs while no request is open, and since when.
    waiting: (Limit, Instant),
    /// On HTTP/2, bytes may be a ping and not the start of a request.
    multiplexed: bool,
}

impl Activity {
    /// The first head is due from now, whatever the protocol.
    pub fn start() -> Arc<Self> {
        let waiting = (Limit::HeadTime, Instant::now());
        Arc::new(Self(Mutex::new(State { open: 0, waiting, multiplexed: false })))
    }

    pub fn bytes_arrived(&self) {
        let mut state = self.lock();
        if state.open == 0 && !state.multiplexed && state.waiting.0 == Limit::IdleTime {
            state.waiting = (Limit::HeadTime, Instant::now());
        }
    }

    pub fn request_arrived(self: &Arc<Self>, version: Version) -> OpenRequest {
        let mut state = self.lock();
        state.open += 1;
        state.multiplexed = version == Version::HTTP_2;
        OpenRequest(self.clone())
    }

    /// Waits until a limit is passed. Requests set no timer: this wakes often enough to see any.
    pub async fn overdue(&self, head_time: Duration, idle_time: Duration) -> Limit {
        loop {
            let mut pause = head_time.min(idle_time);
            if let State { open: 0, waiting: (limit, since), .. } = *self.lock() {
                let allowed = if limit == Limit::HeadTime { head_time } else { idle_time };
                let Some(left) = allowed.checked_sub(since.elapsed()) else { return limit };
                pause = pause.min(left);
            }
            tokio::time::sleep(pause).await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for OpenRequest {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.open -= 1;
        state.waiting = (Limit::IdleTime, Instant::now());
    }
}
