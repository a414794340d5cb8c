//! Brings the cluster in line with the index. The work is what differs between two snapshots, so a
//! quiet cluster costs nothing, and each job compares before it writes.

mod configuration;
pub mod furnish;
mod life;
pub mod namespace;
mod permissions;
mod pool;
mod proxy_settings;
mod queue;
pub mod quota;
pub mod replication;
mod resync;
mod rule_status;
mod status;
mod tenant;
mod tenant_quotas;

use std::{sync::Arc, time::Duration};

use futures::{StreamExt, stream::FuturesUnordered};
use imbl::OrdMap;
use kube::Client;
use tenantgate_filters::index::{Change, Snapshot};
use tokio::time::Instant;

use self::{queue::Queue, rule_status::RuleStatuses};
use crate::{
    describe,
    feed::{Feed, State},
    install::webhooks::EDITOR,
    metrics::{Job, LEADER, Presence},
};

const JOB_LIMIT: Duration = Duration::from_secs(30);
/// What follows a create comes within moments: a Tenant's namespaces, or the bindings that the
/// serving replica gives a namespace's creator. A job that began at once would do its work twice.
const SETTLING_TIME: Duration = Duration::from_millis(20);

/// Why each failing namespace fails, by its name.
type Failures = OrdMap<String, String>;

/// Runs until it is dropped, with at most `workers` jobs at a time.
pub async fn run(client: Client, feed: Feed, workers: usize) {
    let _leading = Presence::of(&LEADER);
    let pools = pool::run(client.clone(), feed.clone());
    tokio::join!(
        pools,
        life::termination::run(client.clone(), feed.clone()),
        work(client, feed, workers)
    );
}

async fn work(client: Client, feed: Feed, workers: usize) {
    let mut state = feed.wait_for(|state| state.in_step().is_ok()).await;
    let mut queue = Queue::named("main");
    queue.extend(state.snapshot.changes_since(&Snapshot::default()));
    let mut failures = Failures::new();
    let rule_statuses = RuleStatuses::default();
    let mut resync = resync::Resync::starting_now();
    let mut configuration_due = Instant::now();
    let mut running = FuturesUnordered::new();
    loop {
        while running.len() < workers
            && state.in_step().is_ok()
            && let Some(change) = queue.start()
        {
            if awaits_namespaces(&change, &state.snapshot, &queue) {
                queue.finish(&change, true);
            } else if change == Change::Configuration && Instant::now() < configuration_due {
                queue.postpone(change, configuration_due);
            } else {
                if change == Change::Configuration {
                    configuration_due = Instant::now() + configuration::pause(&state.snapshot);
                }
                running.push(job(
                    client.clone(),
                    state.clone(),
                    failures.clone(),
                    &rule_statuses,
                    change,
                ));
            }
        }
        tokio::select! {
            next = feed.next_after(&state) => {
                let changes = next.snapshot.changes_since(&state.snapshot);
                for change in changes.iter().filter(|it| is_unknown(it, &state.snapshot)) {
                    queue.hold(change.clone(), Instant::now() + SETTLING_TIME);
                }
                queue.extend(rule_status::revisits(&state, &next, &changes));
                queue.extend(changes);
                queue.extend(furnish::status::revisits(&state, &next));
                queue.extend(tenant_quotas::revisits(&state, &next));
                if next.rbac_changed(None) != state.rbac_changed(None) {
                    queue.extend([Change::Configuration]);
                }
                if next.snapshot.cluster_role(EDITOR) != state.snapshot.cluster_role(EDITOR) {
                    queue.extend(next.snapshot.changes_since(&Snapshot::default()));
                }
                if !next.webhooks.is_confirmed_as(&state.webhooks) {
                    let waiting = next.snapshot.tenants().filter(|it| !tenant::was_in_force(it));
                    queue.extend(waiting.map(|it| Change::Tenant(it.reference.name.clone())));
                }
                state = next;
            }
            Some((change, outcome)) = running.next() => {
                queue.finish(&change, outcome.is_ok());
                if let Err(cause) = &outcome {
                    tracing::warn!(?change, "cannot reconcile: {cause}");
                }
                if let Change::Namespace(name) = change {
                    let tenant = state.snapshot.namespace(&name).and_then(|it| it.tenant.as_ref());
                    queue.extend(tenant.map(|tenant| Change::Tenant(tenant.name.clone())));
                    match outcome {
                        Ok(()) => failures.remove(&name),
                        Err(cause) => failures.insert(name, cause),
                    };
                }
            }
            everything = resync.due(&state.snapshot) => queue.extend(everything),
            () = queue.release_retries() => {}
        }
    }
}

fn is_unknown(change: &Change, snapshot: &Snapshot) -> bool {
    match change {
        Change::Namespace(name) => snapshot.namespace(name).is_none(),
        Change::Tenant(name) => snapshot.tenant(name).is_none(),
        _ => false,
    }
}

/// A status reports on the Tenant's namespaces, so it waits for them. Each brings it up again.
/// A deleted Tenant does not wait, or a busy namespace would put off the deletion of all.
fn awaits_namespaces(change: &Change, snapshot: &Snapshot, queue: &Queue<Change>) -> bool {
    let Change::Tenant(name) = change else { return false };
    let tenant = snapshot.tenant(name).filter(|it| !it.is_terminating());
    let mut namespaces = tenant.into_iter().flat_map(|it| snapshot.namespaces_of(&it.reference));
    namespaces.any(|namespace| queue.is_busy(&Change::Namespace(namespace.name.clone())))
}

async fn job(
    client: Client,
    state: Arc<State>,
    failures: Failures,
    rule_statuses: &RuleStatuses,
    change: Change,
) -> (Change, Result<(), String>) {
    let (snapshot, began) = (&state.snapshot, Instant::now());
    let work = async {
        let lived = life::reconcile(&client, &state, &change).await;
        let kept = match &change {
            Change::Namespace(name) => {
                let bound = namespace::reconcile(&client, snapshot, name).await;
                bound.and(rule_statuses.reconcile(&client, &state, name).await)
            }
            Change::Configuration => configuration::reconcile(&client, snapshot).await,
            Change::TenantOwner(name) => {
                configuration::reconcile_owner(&client, snapshot, name).await
            }
            Change::GlobalProxySettings(name) => {
                proxy_settings::reconcile_global(&client, snapshot, name).await
            }
            Change::ProxySetting(namespace, name) => {
                proxy_settings::reconcile(&client, snapshot, namespace, name).await
            }
            Change::Tenant(name) => tenant::reconcile(&client, &state, name, &failures).await,
        };
        lived.and(kept)
    };
    let outcome = match tokio::time::timeout(JOB_LIMIT, work).await {
        Ok(outcome) => outcome.map_err(|error| describe(&error)),
        Err(_) => Err("the API server did not answer in time".into()),
    };
    let kind = match change {
        Change::Namespace(_) => Job::Namespace,
        Change::Configuration => Job::Configuration,
        Change::TenantOwner(_) => Job::TenantOwner,
        Change::GlobalProxySettings(_) | Change::ProxySetting(..) => Job::ProxySettings,
        Change::Tenant(_) => Job::Tenant,
    };
    kind.ended(began, outcome.is_ok());
    (change, outcome)
}
