//! Keeps a register of one kind for all the quotas that count it: one watch of the cluster, and a
//! list of each namespace that a quota comes to reach or asks about.

use std::{
    collections::HashMap,
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use futures::StreamExt;
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use serde_json::{Value, value::RawValue};
use tenantgate_filters::{
    quota::{ObjectKind, Recount, Register, Sighting, Ticket},
    request::{Query, Resource},
};
use tokio::{sync::Notify, task::JoinSet};

use crate::{
    changes::{self, Changes, Identity, What},
    describe,
    raw::{self, Form, Pages, in_time},
    status_code,
};

/// From this many namespaces on, one list of the cluster is cheaper than one of each.
const WIDE: usize = 64;
const LISTS_AT_ONCE: usize = 8;
const RETRY: Duration = Duration::from_secs(2);

/// The kind, and whether whole objects are read.
pub type Subject = (ObjectKind, bool);

pub struct Censuses {
    client: Client,
    running: Mutex<HashMap<Subject, Weak<Census>>>,
}

/// One quota's part in a census, which lasts as long as any has one.
pub struct Enrolment {
    pub subject: Subject,
    pub ticket: Ticket,
    census: Arc<Census>,
}

pub struct Book {
    pub register: Register,
    /// Why the watch is down.
    pub trouble: Option<String>,
    listeners: HashMap<Ticket, Arc<Notify>>,
}

struct Census {
    taker: Arc<Taker>,
    _task: JoinSet<()>,
}

struct Taker {
    client: Client,
    resource: Resource,
    form: Form,
    book: Mutex<Book>,
    work: Notify,
}

impl Censuses {
    pub fn new(client: Client) -> Self {
        Self { client, running: Mutex::default() }
    }

    /// `listener` is told whenever the register may say something new of the quota.
    pub fn join(&self, subject: &Subject, listener: Arc<Notify>) -> Enrolment {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let census = running.get(subject).and_then(Weak::upgrade).unwrap_or_else(|| {
            let taker = Arc::new(Taker::new(self.client.clone(), subject));
            let mut task = JoinSet::new();
            task.spawn(taker.clone().run());
            let census = Arc::new(Census { taker, _task: task });
            running.retain(|_, census| census.strong_count() > 0);
            running.insert(subject.clone(), Arc::downgrade(&census));
            census
        });
        let ticket = fastrand::u64(..);
        census.taker.book().listeners.insert(ticket, listener);
        Enrolment { subject: subject.clone(), ticket, census }
    }
}

impl Enrolment {
    /// Whoever holds several takes them in the order of their subjects.
    pub fn book(&self) -> MutexGuard<'_, Book> {
        self.census.taker.book()
    }

    /// Has the namespaces that are due listed.
    pub fn prompt(&self) {
        self.census.taker.work.notify_one();
    }
}

impl Drop for Enrolment {
    fn drop(&mut self) {
        let mut book = self.book();
        book.register.withdraw(self.ticket);
        book.listeners.remove(&self.ticket);
    }
}

impl Book {
    fn tell(&self, tickets: Vec<Ticket>) {
        tickets.iter().filter_map(|it| self.listeners.get(it)).for_each(|it| it.notify_one());
    }

    fn set_trouble(&mut self, trouble: Option<String>) {
        if std::mem::replace(&mut self.trouble, trouble) != self.trouble {
            self.listeners.values().for_each(|it| it.notify_one());
        }
    }
}

impl Taker {
    fn new(client: Client, (kind, is_whole): &Subject) -> Self {
        let ObjectKind { group, version, plural, .. } = kind.clone();
        let register = Register::new(kind.clone());
        Self {
            client,
            resource: Resource { group, version, plural, ..Resource::default() },
            form: if *is_whole { Form::Whole } else { Form::Metadata },
            book: Mutex::new(Book { register, trouble: None, listeners: HashMap::new() }),
            work: Notify::new(),
        }
    }

    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn run(self: Arc<Self>) {
        loop {
            let Err(error) = self.follow().await;
            if status_code(&error) != Some(410) {
                let trouble =
                    format!("cannot watch {}: {}", self.resource.plural, describe(&error));
                self.book().set_trouble(Some(trouble));
            }
            tokio::time::sleep(RETRY).await;
        }
    }

    /// Lists and events take turns, so that a list is never older than an event already taken in.
    async fn follow(&self) -> kube::Result<Infallible> {
        let (path, query) = (self.resource.collection_path(None), Query::default());
        let mut version = changes::present(&self.client, &self.resource, true).await?;
        self.book().register.doubt_all();
        let mut retry = Instant::now() + RETRY;
        loop {
            let mut changes =
                Changes::open(&self.client, (&path, &query, self.form), &version).await?;
            self.book().set_trouble(None);
            loop {
                // A list that keeps failing slowly takes a tenth of the time at most, and events the rest.
                let began = Instant::now();
                self.recount().await;
                retry = retry.max(began + 10 * began.elapsed());
                let change = tokio::select! {
                                    change = changes.next() => change?,
                                    () = self.work.notified() => continue,
                                    // Also notices a use that has lapsed.
                                    () = tokio::time::sleep_until(retry.into()) => {
                retry = Instant::now() + RETRY;
                                        self.book().register.retry_failed();
                                        continue;
                                    }
                                };
                let Some(change) = change else { break };
                self.receive(change.what, &change.identity, &change.object);
                version = change.identity.resource_version;
            }
        }
    }

    fn receive(&self, what: What, identity: &Identity, object: &RawValue) {
        if what == What::Bookmark || !self.book().register.wants(&identity.namespace) {
            return self.book().register.pass(revision(&identity.resource_version));
        }
        let content = (what == What::Stored).then(|| content(object));
        let mut book = self.book();
        let told = book.register.receive(&sighting(identity, content.as_ref()), Timestamp::now());
        book.tell(told);
    }

    async fn recount(&self) {
        let due = self.book().register.begin_recount(Timestamp::now(), Instant::now());
        let Some(mut recount) = due else { return };
        if recount.namespaces().len() >= WIDE
            && let Ok(revision) = self.list(None, &mut recount).await
        {
            return self.conclude(recount, Ok(revision));
        }
        // Also where the wide list failed, so that one namespace's bad object stops no other's count.
        let each = futures::stream::iter(Vec::from_iter(recount.split()));
        let listed = each.for_each_concurrent(LISTS_AT_ONCE, |mut recount| async move {
            let namespace = recount.namespaces().next().cloned();
            let outcome = self.list(namespace.as_deref(), &mut recount).await;
            self.conclude(recount, outcome.map_err(|error| describe(&error)));
        });
        listed.await;
    }

    fn conclude(&self, recount: Recount, outcome: Result<u64, String>) {
        let mut book = self.book();
        let told =
            book.register.end_recount(recount, outcome.as_ref().copied().map_err(|it| &**it));
        book.tell(told);
    }

    async fn list(&self, namespace: Option<&str>, recount: &mut Recount) -> kube::Result<u64> {
        let path = self.resource.collection_path(namespace);
        let (mut pages, mut listed) = (Pages::new(&path, &Query::default(), self.form), 0);
        while let Some(page) = in_time(pages.next(&self.client)).await? {
            for item in &page.items {
                let identity = Identity::of(item)?;
                if recount.wants(&identity.namespace) {
                    recount.add(&sighting(&identity, Some(&content(item))), Timestamp::now());
                }
            }
            listed = revision(&page.version);
        }
        Ok(listed)
    }
}

/// `Err` holds the rest of an object of which a part cannot be read.
fn content(object: &RawValue) -> Result<Value, Value> {
    raw::decode(object).map_err(|_| raw::salvage(object))
}

fn sighting<'a>(identity: &'a Identity, content: Option<&'a Result<Value, Value>>) -> Sighting<'a> {
    let Identity { namespace, name, uid, resource_version } = identity;
    let object = content.map(|(Ok(object) | Err(object))| object);
    let is_whole = content.is_some_and(Result::is_ok);
    Sighting { namespace, name, uid, revision: revision(resource_version), object, is_whole }
}

pub fn revision(version: &str) -> u64 {
    version.parse().unwrap_or(0)
}
