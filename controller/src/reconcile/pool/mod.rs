//! Keeps each ResourcePool, with its ResourceQuotas and the claims that name it. What to write is
//! decided in `tenantgate_filters::quota::pool`.

mod writes;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use futures::{StreamExt, stream::FuturesUnordered};
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use tenantgate_filters::{index::differing, quota::pool::Scene};
use tokio::time::{Instant, sleep};

use super::queue::Queue;
use crate::{
    feed::{Feed, State},
    metrics::Job,
};

/// How many pools are worked on at a time.
const WIDTH: usize = 4;

/// Why a ResourceQuota could not be written, by namespace.
type Troubles = BTreeMap<String, String>;

/// Runs until it is dropped.
pub async fn run(client: Client, feed: Feed) {
    let mut state = feed.wait_for(State::knows_pools).await;
    let mut queue = Queue::named("pool");
    queue.extend(everything(&state));
    let mut troubles = HashMap::<String, Troubles>::new();
    let mut resynced = Instant::now();
    let mut running = FuturesUnordered::new();
    loop {
        while running.len() < WIDTH
            && state.knows_pools()
            && let Some(name) = queue.start()
        {
            let known = troubles.get(&name).cloned().unwrap_or_default();
            running.push(job(client.clone(), state.clone(), name, known));
        }
        let period = state.snapshot.settings().resync;
        tokio::select! {
            next = feed.next_after(&state) => {
                queue.extend(changed(&state, &next));
                state = next;
            }
            Some((name, found, outcome)) = running.next() => {
                if let Err(cause) = &outcome {
                    tracing::warn!(pool = name, "cannot reconcile: {cause}");
                }
                queue.finish(&name, outcome.is_ok());
                if !found.is_empty() {
                    troubles.insert(name, found);
                } else if troubles.remove(&name).is_some() {
                    // The status still tells of them.
                    queue.extend([name]);
                }
            }
            () = sleep(period.saturating_sub(resynced.elapsed())) => {
                resynced = Instant::now();
                queue.extend(everything(&state));
            }
            () = queue.release_retries() => {}
        }
    }
}

async fn job(
    client: Client,
    state: Arc<State>,
    name: String,
    mut troubles: Troubles,
) -> (String, Troubles, Result<(), String>) {
    let began = Instant::now();
    let quotas = state.pooled.quotas.get(&name).cloned().unwrap_or_default();
    let known = troubles.clone();
    let claims = state.pooled.claims.get(&name).into_iter().flat_map(|all| all.values());
    let claims = claims.map(|claim| &**claim).collect();
    let mut rivals = Vec::new();
    if name.is_empty() {
        let all = state.pooled.claims().map(|claim| &**claim);
        rivals.extend(all.filter(|it| !it.object.spec.pool.is_empty() && it.is_undecided()));
    }
    let (snapshot, now) = (&state.snapshot, Timestamp::now());
    let plan =
        Scene { name: &name, snapshot, claims, rivals, quotas: &quotas, troubles: &known, now }
            .plan();
    let pool = snapshot.pools().get(&name).map(|pool| &pool.object);
    let outcome = writes::carry_out(&client, &name, pool, plan, &mut troubles).await;
    Job::Pool.ended(began, outcome.is_ok());
    (name, troubles, outcome)
}

fn everything(state: &State) -> BTreeSet<String> {
    let pooled = &state.pooled;
    state
        .snapshot
        .pools()
        .keys()
        .chain(pooled.claims.keys())
        .chain(pooled.quotas.keys())
        .cloned()
        .collect()
}

fn changed(old: &State, new: &State) -> BTreeSet<String> {
    let (before, after) = (&old.snapshot, &new.snapshot);
    let pools = differing(before.pools(), after.pools());
    let selections = differing(before.pool_namespaces(), after.pool_namespaces());
    let mut names = BTreeSet::from_iter(pools.chain(selections).cloned());
    names.extend(differing(&old.pooled.claims, &new.pooled.claims).cloned());
    // A claim that names no pool may fit in one now.
    if !names.is_empty() && new.pooled.claims.contains_key("") {
        names.insert(String::new());
    }
    names.extend(differing(&old.pooled.quotas, &new.pooled.quotas).cloned());
    names.extend(after.pools_of_ending_namespaces(before).cloned());
    names
}
