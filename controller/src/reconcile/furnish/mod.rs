//! Gives each namespace what its Tenant hands out, and reports on that for the Tenant's status.
//!
//! The work runs in lanes of its own, so that going through the objects of a large namespace delays
//! neither the revocation of a binding nor the repair of a NetworkPolicy.

mod copies;
mod metadata;
pub(super) mod mirrors;
mod record;
pub(super) mod requests;
pub(super) mod status;
mod sweep;
mod volumes;

use std::{collections::BTreeSet, sync::Arc};

use futures::{StreamExt, stream::FuturesUnordered};
use imbl::OrdMap;
use kube::Client;
use tenantgate_api::AdditionalMetadata;
use tenantgate_filters::{
    index::{Change, Snapshot, differing},
    life::Fate,
};
use tokio::time::{Instant, sleep};

use self::metadata::Metadata;
use super::queue::Queue;
use crate::{
    feed::{Feed, State},
    metrics::Job,
};

/// How many namespaces each lane works on at a time.
const WIDTH: usize = 8;

/// The last outcome of each lane in each namespace of a Tenant.
pub(crate) type Reports = OrdMap<(String, Lane), Report>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lane {
    /// Copies, ResourceQuotas and volumes, which we watch.
    Objects,
    Metadata,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Report {
    subject: Subject,
    /// What the Namespace itself was given, if this lane tells, or the cause of the failure.
    outcome: Outcome,
}

/// The UIDs of a namespace and its Tenant, and the Tenant's generation.
type Subject = (String, String, Option<i64>);
type Outcome = Result<Option<AdditionalMetadata>, String>;

/// Runs until it is dropped. Our records are kept in `own_namespace`.
pub async fn run(client: Client, feed: Feed, own_namespace: String) {
    feed.update_reports(Reports::clear);
    let (client, metadata) = (&client, &Metadata::new(client.clone(), &own_namespace));
    let objects = Lane::Objects.run(&feed, |state, name, _| async move {
        let copied = copies::reconcile(client, &state, &name).await;
        let copied = copied.and(mirrors::reconcile(client, &state, &name).await);
        copied.and(volumes::label(client, &state, &name).await).map(|()| None)
    });
    let metadata = Lane::Metadata.run(&feed, |state, name, resyncs| async move {
        metadata.reconcile(&state.snapshot, &name, resyncs).await
    });
    tokio::join!(objects, metadata);
}

impl Lane {
    /// `job` is told how many resyncs there have been.
    async fn run<F: Future<Output = Outcome>>(
        self,
        feed: &Feed,
        job: impl Fn(Arc<State>, String, u64) -> F,
    ) {
        let mut state = feed.wait_for(|state| state.in_step().is_ok()).await;
        let (kind, mut queue) = match self {
            Self::Objects => (Job::Objects, Queue::named("objects")),
            Self::Metadata => (Job::Metadata, Queue::named("metadata")),
        };
        queue.extend(changed(&Snapshot::default(), &state.snapshot));
        let (mut resyncs, mut resynced) = (0, Instant::now());
        let mut running = FuturesUnordered::new();
        loop {
            while running.len() < WIDTH
                && state.in_step().is_ok()
                && let Some(name) = queue.start()
            {
                let subject = subject(&state.snapshot, &name);
                let work = job(state.clone(), name.clone(), resyncs);
                running.push(async move { (name, subject, Instant::now(), work.await) });
            }
            let period = state.snapshot.settings().resync;
            tokio::select! {
                next = feed.next_after(&state) => {
                    queue.extend(changed(&state.snapshot, &next.snapshot));
                    if self == Self::Objects {
                        queue.extend(changed_objects(&state, &next));
                        queue.extend(mirrors::revisits(&state, &next));
                    }
                    state = next;
                }
                Some((name, subject, began, outcome)) = running.next() => {
                    kind.ended(began, outcome.is_ok());
                    queue.finish(&name, outcome.is_ok());
                    self.report(feed, name, subject, outcome);
                }
                () = sleep(period.saturating_sub(resynced.elapsed())) => {
                    (resyncs, resynced) = (resyncs + 1, Instant::now());
                    queue.extend(changed(&Snapshot::default(), &state.snapshot));
                }
                () = queue.release_retries() => {}
            }
        }
    }

    fn report(self, feed: &Feed, namespace: String, subject: Option<Subject>, outcome: Outcome) {
        if let Err(cause) = &outcome {
            tracing::warn!(namespace, "cannot reconcile: {cause}");
        }
        let (key, report) = ((namespace, self), subject.map(|subject| Report { subject, outcome }));
        if feed.latest().reports.get(&key) != report.as_ref() {
            feed.update_reports(|reports| match report {
                Some(report) => drop(reports.insert(key, report)),
                None => drop(reports.remove(&key)),
            });
        }
    }
}

fn subject(snapshot: &Snapshot, name: &str) -> Option<Subject> {
    let namespace = snapshot.namespace(name)?;
    let tenant = snapshot.tenant_of(namespace)?;
    Some((namespace.uid.clone(), tenant.reference.uid.clone(), tenant.object.metadata.generation))
}

/// Whether to leave a namespace as it is: it is going, or we cannot tell what its Tenant wants.
fn is_left_alone(snapshot: &Snapshot, name: &str) -> bool {
    snapshot.namespace(name).is_none_or(|namespace| {
        let tenant = snapshot.tenant_of(namespace);
        namespace.terminating
            || namespace.tenant.is_some()
                && tenant.is_none_or(|it| {
                    !it.readable || Fate::of(it).is_some_and(|fate| fate != Fate::Kept)
                })
    })
}

fn changed(old: &Snapshot, new: &Snapshot) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for change in new.changes_since(old) {
        match &change {
            Change::Namespace(name) => drop(names.insert(name.clone())),
            // A template can read any part of its Tenant.
            Change::Tenant(name) if old.tenant(name) != new.tenant(name) => {
                let tenant = new.tenant(name).filter(|it| it.policy().has_templates());
                let namespaces = tenant.into_iter().flat_map(|it| new.namespaces_of(&it.reference));
                names.extend(namespaces.map(|it| it.name.clone()));
            }
            _ => {}
        }
    }
    names
}

fn changed_objects(old: &State, new: &State) -> BTreeSet<String> {
    let (old, new) = (&old.inventory, &new.inventory);
    let volumes = differing(&old.volumes, &new.volumes).filter_map(|name| new.volumes.get(name));
    let names = differing(&old.copies, &new.copies).chain(differing(&old.claims, &new.claims));
    names.chain(volumes.map(|it| &it.claim_namespace)).cloned().collect()
}
