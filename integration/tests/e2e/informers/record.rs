//! What one informer has asked for, received and stored.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde::Deserialize;
use serde_json::Value;

/// An object's metadata. Its version stands for its content.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Object {
    pub namespace: String,
    pub name: String,
    pub resource_version: String,
    pub deletion_timestamp: Option<String>,
    labels: Option<BTreeMap<String, String>>,
    annotations: Option<BTreeMap<String, String>>,
}

pub type Store = BTreeMap<String, Object>;

#[derive(Default)]
pub struct Record {
    pub store: Store,
    /// Every object that has arrived since the last quiet point.
    pub received: Vec<Object>,
    /// Answers that no informer should get.
    pub faults: Vec<String>,
    pub watching: bool,
    /// Since the informer last started.
    pub life: Counts,
    pub total: Counts,
    /// The watch that is open took over from another, and has yet to bring an object.
    resuming: bool,
    has_watched: bool,
    recent: VecDeque<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Lists that were begun, streamed or not.
    pub attempts: usize,
    pub listed: usize,
    pub streamed: usize,
    /// Watches that took over from another with no list between, and brought an object.
    pub resumed: usize,
}

#[derive(Clone)]
pub struct Recorder {
    record: Arc<Mutex<Record>>,
    epoch: Instant,
}

impl Object {
    pub fn of(metadata: &Value) -> Self {
        Self::deserialize(metadata).unwrap()
    }

    pub fn key(&self) -> String {
        format!("{}/{}", self.namespace, self.name).trim_start_matches('/').to_owned()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        Some(self.labels.as_ref()?.get(key)?)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        Some(self.annotations.as_ref()?.get(key)?)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}@{}", self.key(), self.resource_version)
    }
}

impl Recorder {
    /// Notes are timed from `epoch`.
    pub fn new(epoch: Instant) -> Self {
        Self { record: Arc::default(), epoch }
    }

    pub fn lock(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, text: impl fmt::Display) {
        let recent = &mut self.lock().recent;
        if recent.len() == RECENT_NOTES {
            recent.pop_front();
        }
        recent.push_back(format!("{:8.3} {text}", self.epoch.elapsed().as_secs_f64()));
    }

    pub fn recent(&self) -> String {
        self.lock().recent.make_contiguous().join("\n")
    }

    pub fn started(&self) {
        self.note("starts");
        let mut record = self.lock();
        (record.store, record.life, record.watching) = Default::default();
    }

    pub fn asks_list(&self, version: &str, streamed: bool) {
        self.note(format_args!("{} from {version:?}", if streamed { "streams" } else { "lists" }));
        self.count(|counts| counts.attempts += 1);
        let mut record = self.lock();
        (record.watching, record.has_watched, record.resuming) = (streamed, streamed, false);
    }

    pub fn has_list(&self, version: &str, streamed: bool) {
        self.note(format_args!("has the list of {version}"));
        self.count(|counts| *if streamed { &mut counts.streamed } else { &mut counts.listed } += 1);
    }

    pub fn asks_watch(&self, version: &str) {
        self.note(format_args!("watches from {version}"));
        let mut record = self.lock();
        (record.watching, record.resuming, record.has_watched) = (true, record.has_watched, true);
    }

    pub fn receives(&self, event: &str, object: &Object) {
        self.note(format_args!("  {event} {object}"));
        if event == "BOOKMARK" {
            return;
        }
        self.lock().received.push(object.clone());
        if std::mem::take(&mut self.lock().resuming) {
            self.count(|counts| counts.resumed += 1);
        }
    }

    pub fn ends(&self, cause: impl fmt::Display) {
        self.note(format_args!("ends: {cause}"));
        self.lock().watching = false;
    }

    fn count(&self, change: impl Fn(&mut Counts)) {
        let mut record = self.lock();
        change(&mut record.life);
        change(&mut record.total);
    }
}

/// The annotation of the bookmark that ends a streamed list.
pub const END_OF_LIST: &str = "k8s.io/initial-events-end";

const RECENT_NOTES: usize = 120;
