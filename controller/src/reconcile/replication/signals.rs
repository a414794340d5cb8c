//! Tells each keeper of changes to the objects that it reads and writes.
//!
//! One watch of metadata serves a kind in all namespaces, and keeps no object.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use kube::Client;
use tenantgate_filters::{replication::Live, request::Query};
use tokio::{
    sync::{Notify, watch},
    task::JoinSet,
};

use super::objects::Stored;
use crate::{
    changes::{self, Changes, What},
    describe,
    discovery::kinds::Kind,
    raw::Form,
};

const MOST_UNREAD: usize = 4096;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LAST_RETRY: Duration = Duration::from_secs(30);

pub struct Signals {
    client: Client,
    topics: Mutex<HashMap<Kind, Weak<Topic>>>,
}

pub struct Signal {
    pub kind: Kind,
    pub object: Live,
    pub is_deleted: bool,
}

#[derive(Default)]
pub struct Inbox {
    pub arrival: Notify,
    state: Mutex<Unread>,
}

#[derive(Default)]
struct Unread {
    signals: Vec<Arc<Signal>>,
    has_missed_some: bool,
    /// What was asked for since the last full pass began, and before that.
    interests: [HashMap<Kind, Interest>; 2],
}

struct Interest {
    /// `""` is every namespace.
    namespaces: HashSet<String>,
    _topic: Arc<Topic>,
}

/// Lasts as long as an inbox is interested.
struct Topic {
    inboxes: Inboxes,
    has_started: watch::Receiver<bool>,
    _task: JoinSet<()>,
}

type Inboxes = Arc<Mutex<Vec<Weak<Inbox>>>>;

impl Signals {
    pub fn new(client: Client) -> Self {
        Self { client, topics: Mutex::default() }
    }

    /// Returns once every later change will reach the inbox, or that cannot be had.
    pub async fn subscribe(&self, inbox: &Arc<Inbox>, kind: &Kind, namespace: &str) {
        let topic = self.topic(kind);
        let mut has_started = topic.has_started.clone();
        {
            let mut inboxes = lock(&topic.inboxes);
            if !inboxes.iter().any(|known| known.as_ptr() == Arc::as_ptr(inbox)) {
                inboxes.push(Arc::downgrade(inbox));
            }
        }
        let interest = Interest { namespaces: HashSet::new(), _topic: topic };
        let namespace = if kind.namespaced { namespace } else { "" }.to_owned();
        lock(&inbox.state).interests[0]
            .entry(kind.clone())
            .or_insert(interest)
            .namespaces
            .insert(namespace);
        // An error means that the task has ended, and the resync still covers for it.
        let _ = has_started.wait_for(|has| *has).await;
    }

    fn topic(&self, kind: &Kind) -> Arc<Topic> {
        let mut topics = lock(&self.topics);
        topics.get(kind).and_then(Weak::upgrade).unwrap_or_else(|| {
            let (inboxes, (started, has_started)) = (Inboxes::default(), watch::channel(false));
            let mut task = JoinSet::new();
            task.spawn(follow(self.client.clone(), kind.clone(), inboxes.clone(), started));
            let topic = Arc::new(Topic { inboxes, has_started, _task: task });
            topics.retain(|_, topic| topic.strong_count() > 0);
            topics.insert(kind.clone(), Arc::downgrade(&topic));
            topic
        })
    }
}

impl Inbox {
    /// `None` when some were missed, so that anything may have changed.
    pub fn take(&self) -> Option<Vec<Arc<Signal>>> {
        let mut unread = lock(&self.state);
        let signals = std::mem::take(&mut unread.signals);
        (!std::mem::take(&mut unread.has_missed_some)).then_some(signals)
    }

    /// Before a full pass: forgets what has not been asked for since the one before.
    pub fn age_interests(&self) {
        let interests = &mut lock(&self.state).interests;
        interests[1] = std::mem::take(&mut interests[0]);
    }

    fn offer(&self, kind: &Kind, signal: Option<&Arc<Signal>>) {
        let mut unread = lock(&self.state);
        let namespace = signal.map(|it| it.object.namespace.as_str());
        let is_wanted = unread.interests.iter().filter_map(|all| all.get(kind)).any(|interest| {
            interest.namespaces.contains("")
                || namespace.is_none_or(|it| interest.namespaces.contains(it))
        });
        match signal {
            _ if !is_wanted => return,
            Some(signal) if unread.signals.len() < MOST_UNREAD => {
                unread.signals.push(signal.clone())
            }
            _ => unread.has_missed_some = true,
        }
        self.arrival.notify_one();
    }
}

async fn follow(client: Client, kind: Kind, inboxes: Inboxes, started: watch::Sender<bool>) {
    let tell = |signal: Option<Signal>| {
        let signal = signal.map(Arc::new);
        let listening: Vec<_> = {
            let mut inboxes = lock(&inboxes);
            inboxes.retain(|inbox| inbox.strong_count() > 0);
            inboxes.iter().filter_map(Weak::upgrade).collect()
        };
        listening.iter().for_each(|inbox| inbox.offer(&kind, signal.as_ref()));
    };
    let mut delay = FIRST_RETRY;
    loop {
        let on_open = || {
            // After a gap, nobody knows what has changed.
            if started.send_replace(true) {
                tell(None);
            }
        };
        let began = tokio::time::Instant::now();
        let Err(error) = watch_on(&client, &kind, on_open, |signal| tell(Some(signal))).await;
        started.send_replace(true);
        tracing::debug!(kind = kind.name, "a watch for replication ended: {}", describe(&error));
        delay = if began.elapsed() > LAST_RETRY { FIRST_RETRY } else { delay };
        tokio::time::sleep(delay).await;
        delay = LAST_RETRY.min(delay * 2);
    }
}

/// Watches from now on, for as long as nothing is missed.
async fn watch_on(
    client: &Client,
    kind: &Kind,
    on_open: impl FnOnce(),
    tell: impl Fn(Signal),
) -> kube::Result<std::convert::Infallible> {
    let (path, query) = (kind.resource.collection_path(None), Query::default());
    let mut version = changes::present(client, &kind.resource, kind.namespaced).await?;
    let mut on_open = Some(on_open);
    loop {
        let mut changes = Changes::open(client, (&path, &query, Form::Metadata), &version).await?;
        if let Some(on_open) = on_open.take() {
            on_open();
        }
        while let Some(change) = changes.next().await? {
            version = change.identity.resource_version;
            if change.what != What::Bookmark {
                let Stored { metadata: object } =
                    serde_json::from_str(change.object.get()).map_err(kube::Error::SerdeError)?;
                tell(Signal {
                    kind: kind.clone(),
                    object,
                    is_deleted: change.what == What::Deleted,
                });
            }
        }
        tokio::time::sleep(FIRST_RETRY).await;
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
