//! Empties a Tenant's terminating namespaces in order: Pods, which are never forced; then the other
//! objects, whose finalizers are cleared; then ours. It runs beside the reconciler's queue, so that
//! a namespace which is stuck takes none of its workers.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures::{StreamExt, stream, stream::FuturesUnordered};
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use tenantgate_filters::index::{Change, NamespaceFacts, Snapshot};
use tokio::{sync::Semaphore, time::Instant};

use super::{
    contents::{self, Object},
    live_namespace,
};
use crate::{describe, feed::Feed, metrics::Job};

const PASSES_AT_ONCE: usize = 4;
const WRITES_AT_ONCE: usize = 8;
const PASS_LIMIT: Duration = Duration::from_secs(60);
/// How long an object's own controller has to remove its finalizer.
const GRACE: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LAST_PAUSE_FOR_PODS: Duration = Duration::from_secs(5);
const LAST_PAUSE: Duration = Duration::from_secs(60);

enum Progress {
    PodsLeft,
    InGrace,
    Done,
}

/// Runs until it is dropped.
pub async fn run(client: Client, feed: Feed) {
    let passes = Semaphore::new(PASSES_AT_ONCE);
    let mut state = feed.wait_for(|state| state.in_step().is_ok()).await;
    let mut changes = state.snapshot.changes_since(&Snapshot::default());
    let (mut uids, mut ending) = (HashSet::<String>::new(), FuturesUnordered::new());
    loop {
        for change in std::mem::take(&mut changes) {
            if let Change::Namespace(name) = change
                && let Some(namespace) = state.snapshot.namespace(&name)
                && is_ending(namespace)
                && uids.insert(namespace.uid.clone())
            {
                ending.push(see_out(&client, &feed, &passes, namespace.clone()));
            }
        }
        tokio::select! {
            next = feed.next_after(&state) => {
                changes = next.snapshot.changes_since(&state.snapshot);
                state = next;
            }
            Some(ended) = ending.next() => {
                uids.remove(&ended.uid);
                // It may have been put into a Tenant again meanwhile.
                changes = [Change::Namespace(ended.name.clone())].into();
                let next = feed.latest();
                changes.extend(next.snapshot.changes_since(&state.snapshot));
                state = next;
            }
        }
    }
}

fn is_ending(namespace: &NamespaceFacts) -> bool {
    namespace.terminating && namespace.tenant.is_some()
}

/// Returns the namespace once it is gone, or no Tenant's any more.
async fn see_out(
    client: &Client,
    feed: &Feed,
    passes: &Semaphore,
    namespace: Arc<NamespaceFacts>,
) -> Arc<NamespaceFacts> {
    let work = async {
        let mut pause = FIRST_PAUSE;
        loop {
            let permit = passes.acquire().await;
            let began = Instant::now();
            let outcome = tokio::time::timeout(PASS_LIMIT, pass(client, &namespace)).await;
            Job::Termination.ended(began, matches!(outcome, Ok(Ok(_))));
            drop(permit);
            let wait = match outcome.unwrap_or_else(|_| Err("it took too long".into())) {
                Ok(Progress::Done) => return std::future::pending::<()>().await,
                Ok(Progress::InGrace) => GRACE,
                Ok(Progress::PodsLeft) => pause.min(LAST_PAUSE_FOR_PODS),
                Err(cause) => {
                    tracing::warn!(namespace = namespace.name, "cannot empty it: {cause}");
                    pause
                }
            };
            tokio::time::sleep(wait).await;
            pause = LAST_PAUSE.min(pause * 2);
        }
    };
    let over = feed.wait_for(|state| {
        let now = state.snapshot.namespace(&namespace.name);
        now.is_none_or(|it| it.uid != namespace.uid || !is_ending(it))
    });
    tokio::select! {
        () = work => {}
        _ = over => {}
    }
    namespace.clone()
}

async fn pass(client: &Client, namespace: &NamespaceFacts) -> Result<Progress, String> {
    let text = |error| describe(&error);
    if contents::has_pods(client, &namespace.name).await.map_err(text)? {
        return Ok(Progress::PodsLeft);
    }
    let (objects, unread) = contents::list(client, &namespace.name).await.map_err(text)?;
    // After the lists: had the name been taken again before them, they would show another's objects.
    let live = live_namespace(client, &namespace.name).await.map_err(text)?;
    if live.is_none_or(|it| it.uid.as_ref() != Some(&namespace.uid)) {
        return Ok(Progress::Done);
    }
    let (ours, others): (Vec<_>, Vec<_>) = objects.iter().partition(|it| it.is_ours());
    for (objects, grace) in [(others, GRACE), (ours, Duration::ZERO)] {
        let jobs: Vec<_> = objects.into_iter().map(|it| remove(client, it, grace)).collect();
        let outcomes: Vec<_> = stream::iter(jobs).buffer_unordered(WRITES_AT_ONCE).collect().await;
        if outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.contains(&false) {
            return Ok(Progress::InGrace);
        }
    }
    // What we cannot read is tried again, but is no reason for our own finalizers to stay.
    if unread.is_empty() { Ok(Progress::Done) } else { Err(unread.join("; ")) }
}

/// Whether the object is gone.
async fn remove(client: &Client, object: &Object, grace: Duration) -> Result<bool, String> {
    let metadata = &object.metadata;
    let deleted = metadata.deletion_timestamp.as_ref();
    let waited = deleted.and_then(|it| Timestamp::now().duration_since(it.0).try_into().ok());
    let steps = async {
        if deleted.is_none() && !object.delete(client).await? {
            return Ok(false);
        }
        if metadata.finalizers.as_ref().is_none_or(Vec::is_empty) {
            return Ok(true);
        }
        if waited.unwrap_or(Duration::ZERO) < grace {
            return Ok(false);
        }
        object.clear_finalizers(client).await.map(|()| true)
    };
    steps.await.map_err(|error| format!("{object}: {}", describe(&error)))
}
