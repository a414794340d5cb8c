//! Keeps the index in step with the cluster, on every replica, and publishes it on each change.

mod custom_quotas;
mod follow;
pub(crate) mod inventory;
mod pools;
mod replications;
pub mod resource_quotas;
mod sources;

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use imbl::OrdMap;
use kube::{Client, core::ObjectMeta};
use serde_json::value::RawValue;
use tenantgate_filters::{
    authorship::SigningKey,
    index::{NamespaceFacts, Snapshot},
    quota::{QuotaId, custom},
    replication::Replications,
    request::{Query, Resource},
};
use tokio::sync::{broadcast, watch};

use crate::{install::webhooks::Webhooks, raw, reconcile::furnish::Reports, status_code};

/// How long a request waits for a watch that is being set up again.
const RECOVERY_GRACE: Duration = Duration::from_secs(1);
/// How far behind a reader of every state may fall.
const STATES_KEPT: usize = 1024;

#[derive(Clone)]
pub struct Feed {
    client: Client,
    state: watch::Sender<Arc<State>>,
    every_state: broadcast::Sender<Arc<State>>,
}

pub struct FeedOptions {
    pub configuration_name: String,
    /// Whether to follow the cluster's own client CA.
    pub client_ca: bool,
    /// Whether a RoleBinding shows its namespace to its subjects.
    pub reflector: bool,
}

#[derive(Clone)]
pub struct State {
    pub snapshot: Snapshot,
    pub webhooks: Webhooks,
    pub replications: Replications,
    /// The claims and ResourceQuotas of pools.
    pub pooled: pools::Pooled,
    pub custom_quotas: OrdMap<QuotaId, Arc<custom::Stored>>,
    pub resource_quotas: resource_quotas::ResourceQuotas,
    /// The PEM bundle that the API server verifies client certificates against.
    pub client_ca: Option<Arc<str>>,
    /// The metadata of the RuleStatus that we keep, by its namespace.
    pub(crate) rule_statuses: OrdMap<String, Arc<ObjectMeta>>,
    pub(crate) inventory: inventory::Inventory,
    /// How the leader has fared in each namespace.
    pub(crate) reports: Reports,
    /// The optional sources that are not in step.
    pub(crate) unsynced: BTreeSet<&'static str>,
    /// The sources that have not synced, or have lost their watch.
    waiting_for: BTreeSet<&'static str>,
    changed: Instant,
    cluster_rbac_changed: Instant,
    namespace_rbac_changed: OrdMap<String, Instant>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("this replica is not in step with the API server; it waits for: {}", .0.join(", "))]
pub struct Stale(Vec<&'static str>);

impl Feed {
    /// The feed, and the task that fills it, which never ends by itself.
    pub fn new(client: Client, options: &FeedOptions) -> (Self, impl Future<Output = ()> + use<>) {
        let sources = sources::all(options);
        let names =
            |optional| sources.iter().filter(move |it| it.optional == optional).map(|it| it.name);
        let state = watch::Sender::new(Arc::new(State {
            snapshot: Snapshot::with_reflector(options.reflector),
            webhooks: Webhooks::default(),
            replications: Replications::new(),
            custom_quotas: OrdMap::new(),
            resource_quotas: resource_quotas::ResourceQuotas::default(),
            pooled: pools::Pooled::default(),
            client_ca: None,
            rule_statuses: OrdMap::new(),
            inventory: inventory::Inventory::default(),
            reports: Reports::new(),
            unsynced: names(true).collect(),
            waiting_for: names(false).chain([sources::USABLE_CONFIGURATION]).collect(),
            changed: Instant::now(),
            cluster_rbac_changed: Instant::now(),
            namespace_rbac_changed: OrdMap::new(),
        }));
        let feed = Self { client, state, every_state: broadcast::Sender::new(STATES_KEPT) };
        let followers = sources.into_iter().map(|source| follow::run(feed.clone(), source));
        let task = futures::future::join_all(followers);
        (feed, async { drop(task.await) })
    }

    /// The latest state, in step or not.
    pub fn latest(&self) -> Arc<State> {
        self.state.borrow().clone()
    }

    /// The latest state, if it is in step with the cluster or gets there within a moment.
    pub async fn current(&self) -> Result<Arc<State>, Stale> {
        let mut state = self.latest();
        if state.in_step().is_err() {
            let recovered = self.wait_for(|state| state.in_step().is_ok());
            state = tokio::time::timeout(RECOVERY_GRACE, recovered).await.unwrap_or(state);
        }
        state.in_step().map(|()| state.clone())
    }

    pub async fn wait_for(&self, condition: impl Fn(&State) -> bool) -> Arc<State> {
        let mut changes = self.state.subscribe();
        let reached = changes.wait_for(|state| condition(state)).await.map(|state| state.clone());
        match reached {
            Ok(state) => state,
            // Only when every sender is gone, and this feed is one.
            Err(_) => std::future::pending().await,
        }
    }

    /// Each state that a change in the cluster brings, where `wait_for` may skip some.
    pub fn every_state(&self) -> broadcast::Receiver<Arc<State>> {
        self.every_state.subscribe()
    }

    fn publish(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(|published| {
            let state = Arc::make_mut(published);
            change(state);
            state.changed = Instant::now();
            // It is no fault that nobody listens.
            let _ = self.every_state.send(published.clone());
        });
    }

    pub(crate) fn set_signing_key(&self, key: SigningKey) {
        self.publish(|state| state.snapshot.set_signing_key(key));
    }

    pub(crate) fn set_ledger_namespace(&self, namespace: &str) {
        self.publish(|state| state.snapshot.set_ledger_namespace(namespace));
    }

    pub(crate) fn update_webhooks(&self, change: impl FnOnce(&mut Webhooks)) {
        self.state.send_modify(|state| change(&mut Arc::make_mut(state).webhooks));
    }

    pub(crate) fn update_reports(&self, change: impl FnOnce(&mut Reports)) {
        self.state.send_modify(|state| change(&mut Arc::make_mut(state).reports));
    }

    pub(crate) fn update_resource_quotas(
        &self,
        change: impl FnOnce(&mut resource_quotas::ResourceQuotas),
    ) {
        self.state.send_modify(|state| change(&mut Arc::make_mut(state).resource_quotas));
    }

    /// The first state that is not `seen`.
    pub async fn next_after(&self, seen: &Arc<State>) -> Arc<State> {
        self.wait_for(|state| !std::ptr::eq(state, &**seen)).await
    }

    /// From `state`, or from the API server if the namespace may be newer than that.
    pub async fn namespace(
        &self,
        state: &State,
        name: &str,
    ) -> kube::Result<Option<Arc<NamespaceFacts>>> {
        if let Some(known) = state.snapshot.namespace(name) {
            return Ok(Some(known.clone()));
        }
        let live = Box::pin(self.live_namespace(name)).await?;
        Ok(live.map(|metadata| Arc::new(NamespaceFacts::from(&metadata))))
    }

    pub async fn live_namespace(&self, name: &str) -> kube::Result<Option<ObjectMeta>> {
        let (version, plural, name) = ("v1".into(), "namespaces".into(), Some(name.into()));
        let path = Resource { version, plural, name, ..Resource::default() }.object_path();
        let accept = raw::Form::Metadata.accept();
        let request = raw::request(&path, &Query::default(), accept)?;
        match self.client.request::<Box<RawValue>>(request).await {
            Ok(object) => raw::decode_metadata(&object).map(Some).map_err(kube::Error::SerdeError),
            // 400 is the answer to a name that no namespace can have.
            Err(error) if matches!(status_code(&error), Some(400 | 404)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl State {
    pub fn in_step(&self) -> Result<(), Stale> {
        if self.waiting_for.is_empty() {
            return Ok(());
        }
        Err(Stale(self.waiting_for.iter().copied().collect()))
    }

    /// When we last saw anything change in the cluster.
    pub fn changed(&self) -> Instant {
        self.changed
    }

    /// When we last saw a role or binding change that bears on this namespace, or on the cluster.
    pub fn rbac_changed(&self, namespace: Option<&str>) -> Instant {
        let local = namespace.and_then(|name| self.namespace_rbac_changed.get(name));
        local.map_or(self.cluster_rbac_changed, |local| self.cluster_rbac_changed.max(*local))
    }
}
