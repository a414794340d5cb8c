//! The task of one replication: decides at each change what is due, and has it done.

use std::{sync::Arc, time::Duration};

use tenantgate_api::ReplicationStatus;
use tenantgate_filters::{
    life::CAPSULES_FINALIZER,
    replication::{FINALIZER, Identity, Replication, unmet_dependency},
};
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    Shared,
    memory::{Memory, Retry},
    prune::take_back,
    signals::Inbox,
    status,
};
use crate::{describe, feed::State, metrics::Job};

/// Lets a burst of changes gather.
const PAUSE: Duration = Duration::from_millis(100);
/// Also bounds a quarrel with another writer, and a template that reads its own output.
const PAUSE_AFTER_WORK: Duration = Duration::from_millis(400);

pub struct Keeper {
    pub(super) shared: Arc<Shared>,
    key: (String, String),
    /// As it was last seen.
    replication: Arc<Replication>,
    pub(super) inbox: Arc<Inbox>,
    pub(super) memory: Memory,
    /// The generation and identity that the memory is of.
    basis: Option<(Option<i64>, Result<Identity, String>)>,
    /// As we last wrote it, which the feed may not show yet.
    status: ReplicationStatus,
    /// Why the identity could not be used, when that was last tried.
    pub(super) refusal: Option<String>,
    served_request: Option<String>,
    /// For what is not one target's: the identity, pruning, and writes to the replication itself.
    pub(super) retry: Retry,
    resync: Instant,
    pub(super) is_full_pass: bool,
    /// What the status was last made of, beside the memory. A long status is costly to make.
    described: Option<(Option<String>, Vec<String>, usize)>,
}

impl Keeper {
    pub(super) fn new(
        shared: Arc<Shared>,
        key: (String, String),
        replication: Arc<Replication>,
    ) -> Self {
        Self {
            shared,
            key,
            inbox: Arc::default(),
            memory: Memory::of(&replication),
            basis: None,
            status: replication.status.clone(),
            refusal: None,
            served_request: None,
            retry: Retry::default(),
            resync: Instant::now(),
            is_full_pass: false,
            described: None,
            replication,
        }
    }

    pub async fn run(mut self) {
        let (feed, inbox) = (self.shared.feed.clone(), self.inbox.clone());
        loop {
            let state = feed.wait_for(State::knows_replications).await;
            let (uid, began) = (&self.replication.metadata.uid, Instant::now());
            let current = state.replications.get(&self.key).filter(|it| it.metadata.uid == *uid);
            let Some(replication) = current else { return self.end(&state).await };
            self.replication = replication.clone();
            let has_worked = self.look(replication, &state).await;
            sleep(if has_worked { PAUSE_AFTER_WORK } else { PAUSE }).await;

            let retries = self.memory.visits.values().map(|visit| visit.retry).chain([self.retry]);
            // One that was due already is held up by something whose end will wake us.
            let awaited = retries.filter_map(Retry::time).filter(|time| *time > began);
            tokio::select! {
                _ = feed.next_after(&state) => {}
                () = inbox.arrival.notified() => {}
                () = sleep_until(awaited.fold(self.resync, Instant::min)) => {}
            }
        }
    }

    /// A terminating namespace loses its finalizers, but its copies in others must still go.
    /// What cannot be pruned is released, or no tenant could ever delete it.
    async fn end(&mut self, state: &State) {
        let replication = self.replication.clone();
        let home = replication.namespace().map(|name| state.snapshot.namespace(name));
        if !home.is_some_and(|home| home.is_none_or(|it| it.terminating)) {
            return;
        }
        if !replication.is_cordoned() {
            self.retry = Retry::default();
            self.work(&replication, state, &Identity::of(&replication, &state.snapshot), &[]).await;
        }
        for address in self.memory.records.keys() {
            if let Err(cause) = take_back(&self.shared, &replication, state, None, address).await {
                tracing::warn!(?address, "cannot release a copy: {cause}");
            }
        }
    }

    /// Whether anything was due.
    async fn look(&mut self, replication: &Arc<Replication>, state: &State) -> bool {
        let (began, identity) = (Instant::now(), Identity::of(replication, &state.snapshot));
        self.take_news(replication, &identity);
        let tenants = replication.tenants(&state.snapshot);
        let (mut has_worked, mut has_failed) = (false, false);
        let is_ending = replication.is_ending(&state.snapshot);
        let obstacle = match (&tenants, &identity) {
            _ if replication.is_cordoned() && is_ending => {
                Some("its deletion waits until it is uncordoned".into())
            }
            _ if replication.is_cordoned() => paused(&self.status),
            _ if is_ending => {
                (has_worked, has_failed) = self.work(replication, state, &identity, &[]).await;
                None
            }
            (Err(cause), _) | (_, Err(cause)) => Some(cause.clone()),
            _ if let Some(cause) = unmet_dependency(replication, &state.replications) => {
                Some(cause)
            }
            // Nothing is made before its removal is certain, and the feed brings us back.
            _ if !replication.has_finalizer(FINALIZER) => {
                let set = status::set_finalizer(&self.shared, replication, true).await;
                self.retry = self.retry.after(self.logged(set), replication.namespace(), state);
                return false;
            }
            (Ok(tenants), _) => {
                let targets = replication.targets(tenants, &state.snapshot);
                (has_worked, has_failed) = self.work(replication, state, &identity, &targets).await;
                self.refusal.clone()
            }
        };

        let selected = tenants.iter().flatten().filter(|_| replication.namespace().is_none());
        let selected: Vec<_> = selected.map(|it| it.reference.name.clone()).collect();
        let described = Some((obstacle.clone(), selected.clone(), self.memory.visits.len()));
        if has_worked || is_ending || described != self.described {
            let status = ReplicationStatus {
                service_account: identity
                    .ok()
                    .and_then(|it| status::account(&it, &self.shared.own_user)),
                selected_tenants: selected,
                ..status::describe(replication, &self.memory, &self.status, obstacle)
            };
            let reported = self.report(replication, status, is_ending).await;
            self.described = described.filter(|_| reported.is_ok());
            has_failed |= self.logged(reported);
        }
        if has_failed || has_worked || self.retry.is_due(replication.namespace(), state) {
            self.retry = self.retry.after(has_failed, replication.namespace(), state);
        }
        if has_worked || has_failed {
            Job::Replication.ended(began, !has_failed);
        }
        has_worked || has_failed
    }

    fn take_news(&mut self, replication: &Replication, identity: &Result<Identity, String>) {
        let signals = self.inbox.take();
        signals.iter().flatten().for_each(|signal| self.memory.hear(signal, replication));
        let basis = Some((replication.metadata.generation, identity.clone()));
        let request = replication.requested_at();
        let is_requested = request.is_some() && request != self.served_request.as_ref();
        self.served_request = request.cloned();
        let has_new_identity = self.basis.as_ref().is_some_and(|(_, known)| known != identity);
        if signals.is_none() || is_requested || has_new_identity {
            self.memory.applied.clear();
        } else if self.resync <= Instant::now() {
            // A writer can hide a change by rewriting the record of who owns which field.
            self.memory.applied.retain(|_, applied| !applied.is_touched);
            // Somebody else may have written the status too.
            self.status = replication.status.clone();
        } else if basis == self.basis {
            return;
        }
        (self.basis, self.retry, self.refusal) = (basis, Retry::default(), None);
        self.resync = Instant::now() + replication.resync_period();
        self.memory.revisit_all();
        (self.is_full_pass, self.described) = (true, None);
    }

    async fn report(
        &mut self,
        replication: &Replication,
        status: ReplicationStatus,
        is_ending: bool,
    ) -> kube::Result<()> {
        if is_ending && self.memory.records.is_empty() {
            let is_held =
                [FINALIZER, CAPSULES_FINALIZER].iter().any(|it| replication.has_finalizer(it));
            return if is_held {
                status::set_finalizer(&self.shared, replication, false).await
            } else {
                Ok(())
            };
        }
        if status != self.status {
            status::write(&self.shared, replication, &status).await?;
            self.status = status;
        }
        match replication.requested_at() {
            Some(_) => status::acknowledge_request(&self.shared, replication).await,
            None => Ok(()),
        }
    }

    /// Whether it was a failure.
    fn logged(&self, outcome: kube::Result<()>) -> bool {
        let (namespace, name) = &self.key;
        outcome
            .inspect_err(|error| {
                tracing::warn!(namespace, name, "cannot update a replication: {}", describe(error))
            })
            .is_err()
    }
}

/// A cordon leaves `Ready` as it was.
fn paused(status: &ReplicationStatus) -> Option<String> {
    match status.conditions.iter().find(|condition| condition.type_ == "Ready") {
        Some(ready) => (ready.status != "True").then(|| ready.message.clone()),
        None => Some("it was cordoned before anything was applied".into()),
    }
}
