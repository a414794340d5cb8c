//! A first-in, first-out work queue that runs a key once at a time and retries with backoff.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    hash::Hash,
    time::Duration,
};

use prometheus::IntGauge;
use tokio::time::Instant;

use crate::metrics::QUEUE_DEPTH;

const FIRST_RETRY: Duration = Duration::from_millis(100);
const LAST_RETRY: Duration = Duration::from_secs(10);

pub struct Queue<K> {
    order: VecDeque<K>,
    /// Keys that join `order` later, the soonest first.
    held: VecDeque<(Instant, K)>,
    /// Keys in `order` and `held`, and running ones that were asked for again.
    wanted: HashSet<K>,
    running: HashSet<K>,
    retries: HashMap<K, Retry>,
    depth: IntGauge,
}

struct Retry {
    delay: Duration,
    due: Option<Instant>,
}

impl<K: Clone + Eq + Hash> Queue<K> {
    /// `name` is its label in the metrics.
    pub fn named(name: &str) -> Self {
        Self {
            order: VecDeque::new(),
            held: VecDeque::new(),
            wanted: HashSet::new(),
            running: HashSet::new(),
            retries: HashMap::new(),
            depth: QUEUE_DEPTH.with_label_values(&[name]),
        }
    }

    pub fn extend(&mut self, keys: impl IntoIterator<Item = K>) {
        for key in keys {
            if self.wanted.insert(key.clone()) && !self.running.contains(&key) {
                self.order.push_back(key);
            }
        }
        self.report_depth();
    }

    pub fn start(&mut self) -> Option<K> {
        let key = self.order.pop_front()?;
        self.wanted.remove(&key);
        self.report_depth();
        self.running.insert(key.clone());
        Some(key)
    }

    pub fn finish(&mut self, key: &K, succeeded: bool) {
        self.running.remove(key);
        if self.wanted.contains(key) {
            self.order.push_back(key.clone());
        }
        let previous = self.retries.remove(key);
        if !succeeded {
            let delay = previous
                .map_or(FIRST_RETRY, |retry| (retry.delay * 2).clamp(FIRST_RETRY, LAST_RETRY));
            self.retries.insert(key.clone(), Retry { delay, due: Some(Instant::now() + delay) });
        }
    }

    /// Asks for a key that is not to start before `due`, however often it is asked for meanwhile.
    pub fn hold(&mut self, key: K, due: Instant) {
        if self.wanted.insert(key.clone()) && !self.running.contains(&key) {
            self.held.insert(self.held.partition_point(|(other, _)| *other <= due), (due, key));
        }
        self.report_depth();
    }

    /// Puts back a key that has been started, to come up again at `due`.
    pub fn postpone(&mut self, key: K, due: Instant) {
        self.running.remove(&key);
        self.hold(key, due);
    }

    pub fn is_busy(&self, key: &K) -> bool {
        self.wanted.contains(key) || self.running.contains(key)
    }

    /// Waits for the next retry or held key to fall due, and queues all that have.
    pub async fn release_retries(&mut self) {
        let retries = self.retries.values().filter_map(|retry| retry.due);
        match retries.chain(self.held.front().map(|(due, _)| *due)).min() {
            Some(due) => tokio::time::sleep_until(due).await,
            None => std::future::pending().await,
        }
        let now = Instant::now();
        let released = self.held.partition_point(|(due, _)| *due <= now);
        self.order.extend(self.held.drain(..released).map(|(_, key)| key));
        let due: Vec<_> = (self.retries.iter_mut())
            .filter_map(|(key, retry)| retry.due.take_if(|due| *due <= now).map(|_| key.clone()))
            .collect();
        self.extend(due);
    }

    fn report_depth(&self) {
        self.depth.set(self.wanted.len().try_into().unwrap_or(i64::MAX));
    }
}

impl<K> Drop for Queue<K> {
    fn drop(&mut self) {
        self.depth.set(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_asked_for_while_it_runs_runs_once_more_afterwards() {
        let mut queue = Queue::named("test");
        queue.extend(["a", "b", "a"]);
        assert_eq!(queue.start(), Some("a"));
        queue.extend(["a", "a"]);
        assert_eq!((queue.start(), queue.start()), (Some("b"), None));
        queue.finish(&"a", true);
        assert_eq!((queue.start(), queue.start()), (Some("a"), None));
    }

    #[test]
    fn the_depth_is_what_waits_and_goes_with_the_queue() {
        let (mut queue, depth) = (Queue::named("depth"), QUEUE_DEPTH.with_label_values(&["depth"]));
        queue.extend(["a", "b", "c"]);
        queue.start();
        assert_eq!(depth.get(), 2);
        drop(queue);
        assert_eq!(depth.get(), 0);
    }

    #[tokio::test]
    async fn a_postponed_key_comes_back_unasked() {
        let mut queue = Queue::named("test");
        queue.extend(["a"]);
        let key = queue.start().unwrap();
        queue.postpone(key, Instant::now());
        assert_eq!(queue.start(), None);
        queue.release_retries().await;
        assert_eq!(queue.start(), Some("a"));
    }

    #[tokio::test]
    async fn a_held_key_is_busy_and_waits_however_often_it_is_asked_for() {
        let mut queue = Queue::named("test");
        queue.hold("late", Instant::now() + Duration::from_secs(3600));
        queue.hold("soon", Instant::now());
        queue.extend(["late", "soon"]);
        assert!(queue.is_busy(&"late") && queue.start().is_none());
        queue.release_retries().await;
        assert_eq!((queue.start(), queue.start()), (Some("soon"), None));
    }

    #[tokio::test]
    async fn a_failed_key_comes_back_and_blocks_no_other() {
        let mut queue = Queue::named("test");
        queue.extend(["bad", "good"]);
        let bad = queue.start().unwrap();
        queue.finish(&bad, false);
        assert_eq!((queue.start(), queue.start()), (Some("good"), None));
        queue.release_retries().await;
        assert_eq!(queue.start(), Some("bad"));
    }
}
