//! A keeper's work: visits the targets that are due, then prunes what none of them wants.

use std::{collections::HashSet, sync::Arc};

use futures::{FutureExt, StreamExt, stream};
use kube::Client;
use tenantgate_filters::replication::{Address, Identity, MOST_ITEMS, Replication, Target};
use tokio::sync::Semaphore;

use super::{
    Shared, TARGETS_OF_ADMINISTRATORS, identity,
    keeper::Keeper,
    memory::{Grounds, key},
    pass::Pass,
    prune::take_back,
    reads::Answers,
};
use crate::feed::State;

impl Keeper {
    /// Whether anything was due, and whether something failed that is no target's to retry.
    pub(super) async fn work(
        &mut self,
        replication: &Arc<Replication>,
        state: &State,
        identity: &Result<Identity, String>,
        targets: &[Target],
    ) -> (bool, bool) {
        let present: HashSet<_> = targets.iter().map(key).collect();
        self.memory.visits.retain(|key, _| present.contains(key));
        let is_due = |target: &&Target| {
            self.memory.visit(target).is_none_or(|visit| {
                visit.is_stale
                    || visit.grounds != Grounds::of(target, replication)
                    || visit
                        .retry
                        .is_due(target.namespace.as_ref().map(|it| it.name.as_str()), state)
            })
        };
        let due: Vec<_> = targets.iter().filter(is_due).collect();
        let is_waiting =
            self.retry.time().is_some() && !self.retry.is_due(replication.namespace(), state);
        let has_visits = !(due.is_empty() || is_waiting && self.refusal.is_some());
        if !has_visits && (is_waiting || self.memory.unwanted(replication, targets).is_empty()) {
            return (false, false);
        }

        let client = match identity {
            Ok(identity) => identity::client(&self.shared, identity, replication, state).await,
            Err(cause) => Err(cause.clone()),
        };
        self.refusal = client.as_ref().err().cloned();
        let tenant = replication.namespace().and(targets.first()).map(|it| it.names().0.to_owned());
        let lane = self.shared.lane(tenant.or(replication.namespace().map(Into::into)));
        match &client {
            Ok(client) => {
                self.visit(replication, state, client.clone(), (targets, &due), &lane).await
            }
            Err(_) if !replication.is_ending(&state.snapshot) => return (true, true),
            Err(_) => {}
        }
        let unwanted = self.memory.unwanted(replication, targets);
        (true, !self.prune(replication, state, &client, unwanted, &lane).await)
    }

    async fn visit(
        &mut self,
        replication: &Arc<Replication>,
        state: &State,
        client: Client,
        (targets, due): (&[Target], &[&Target]),
        lane: &Semaphore,
    ) {
        if std::mem::take(&mut self.is_full_pass) {
            self.inbox.age_interests();
        }
        let (shared, memory, inbox) = (&*self.shared, &self.memory, &self.inbox);
        let room =
            MOST_ITEMS.saturating_sub(memory.records.keys().map(Address::weight).sum()).into();
        let pass = Pass {
            shared,
            replication,
            state,
            inbox,
            memory,
            client,
            answers: Answers::new(),
            departed: memory.departed(replication, targets),
            room,
        };
        let mut visits = Vec::new();
        for target in due {
            visits.push(
                in_turn(shared, lane, pass.visit(target)).map(|it| (key(target), it)).boxed(),
            );
        }
        let visited: Vec<_> =
            stream::iter(visits).buffer_unordered(TARGETS_OF_ADMINISTRATORS).collect().await;
        for (key, (visit, outcomes)) in visited {
            self.memory.visits.insert(key, visit);
            for (record, applied) in outcomes {
                let address = Address::from(&record);
                self.memory
                    .contents
                    .extend(applied.as_ref().map(|it| (address.clone(), it.content)));
                match applied {
                    Some(applied) => self.memory.applied.insert(address.clone(), applied),
                    None => self.memory.applied.remove(&address),
                };
                self.memory.records.insert(address, record);
            }
        }
    }

    /// Whether all of them are gone.
    async fn prune(
        &mut self,
        replication: &Replication,
        state: &State,
        client: &Result<Client, String>,
        unwanted: Vec<Address>,
        lane: &Semaphore,
    ) -> bool {
        let (shared, mut removals) = (&*self.shared, Vec::new());
        for address in &unwanted {
            removals.push(
                in_turn(shared, lane, take_back(shared, replication, state, Some(client), address))
                    .boxed(),
            );
        }
        let outcomes: Vec<_> =
            stream::iter(removals).buffered(TARGETS_OF_ADMINISTRATORS).collect().await;
        for (address, outcome) in unwanted.iter().zip(&outcomes) {
            self.memory.applied.remove(address);
            self.memory.contents.remove(address);
            match (outcome, self.memory.records.get_mut(address)) {
                (Err(cause), Some(record)) => {
                    record.status.status = "False".into();
                    record.status.message =
                        format!("prune failed: {cause}; pruningOnDelete: false leaves the object");
                }
                _ => drop(self.memory.records.remove(address)),
            }
        }
        outcomes.iter().all(Result::is_ok)
    }
}

async fn in_turn<T>(shared: &Shared, lane: &Semaphore, work: impl Future<Output = T>) -> T {
    // Neither is ever closed.
    let _permits = (lane.acquire().await, shared.slots.acquire().await);
    work.await
}
