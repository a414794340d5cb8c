//! Tells whether a revision came about after every replica had learnt of a change of access.
//!
//! The change's own revision cannot tell: a replica that lags serves later ones under the old
//! view. So we note which revision the cluster has reached a while after each change.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use k8s_openapi::api::core::v1::Namespace;
use kube::{Api, Client, api::ListParams};
use moka::future::Cache;
use tenantgate_api::names::NOBODY;
use tenantgate_controller::feed::Feed;
use tokio::time::sleep_until;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    authz::SETTLING_TIME, status::Refusal, upstream::within_review_limit, view::Reader,
    wire::page::Page,
};

/// The lag between replicas that we allow for, and the time that a review takes to settle.
pub const OLD_VIEWS_LAST: Duration = Duration::from_secs(1).saturating_add(SETTLING_TIME);
const MOST_READINGS: usize = 1024;
const REMEMBERED_RESOURCES: u64 = 4096;
const REMEMBERED_FOR: Duration = Duration::from_secs(3600);

pub struct Revisions {
    namespaces: Api<Namespace>,
    main: Arc<Readings>,
    /// By resource. Events and aggregated APIs may be in a store that counts by itself.
    stores: Cache<(String, String), Arc<Readings>>,
    _task: AbortOnDropHandle<()>,
}

/// Revisions of one store, each with a time at which none higher had been served. Oldest first.
#[derive(Default)]
struct Readings(Mutex<VecDeque<(Instant, u64)>>);

pub fn of(page: &Page) -> Result<u64, Refusal> {
    parse(&page.revision)
}

pub fn parse(version: &str) -> Result<u64, Refusal> {
    version.parse().map_err(|_| {
        let message = format!(
            "this resource cannot be watched through a view: its resourceVersion {version:?} is \
             not a number"
        );
        Refusal::new(http::StatusCode::METHOD_NOT_ALLOWED, "MethodNotAllowed", message)
    })
}

impl Revisions {
    pub fn new(client: Client, feed: Feed) -> Self {
        let (namespaces, main) = (Api::all(client), Arc::<Readings>::default());
        let task = tokio::spawn(read_after_each_change(namespaces.clone(), feed, main.clone()));
        let stores = Cache::builder().max_capacity(REMEMBERED_RESOURCES);
        let stores = stores.time_to_idle(REMEMBERED_FOR).build();
        Self { namespaces, main, stores, _task: AbortOnDropHandle::new(task) }
    }

    pub async fn is_after(
        &self,
        revision: u64,
        change: Instant,
        reader: &Reader,
    ) -> Result<bool, Refusal> {
        let (settled, now) = (change + OLD_VIEWS_LAST, Instant::now());
        if now < settled {
            return Ok(false);
        }
        let resource = (reader.resource.group.clone(), reader.resource.plural.clone());
        let store = self.stores.try_get_with(resource, self.find_store(reader)).await;
        let store = store.map_err(|refusal| (*refusal).clone())?;
        if let Some(floor) = store.first_since(settled) {
            return Ok(revision > floor);
        }
        store.note(now, of(&reader.empty_page("").await?)?);
        Ok(false)
    }

    /// A resource is in the main store if its revision falls between two readings of that.
    async fn find_store(&self, reader: &Reader) -> Result<Arc<Readings>, Refusal> {
        let before = read(&self.namespaces).await?;
        let own = of(&reader.empty_page("").await?)?;
        let is_main = before <= own && own <= read(&self.namespaces).await?;
        Ok(if is_main { self.main.clone() } else { Arc::default() })
    }
}

impl Readings {
    fn note(&self, time: Instant, revision: u64) {
        let mut readings = self.lock();
        let place = readings.partition_point(|(earlier, _)| *earlier <= time);
        readings.insert(place, (time, revision));
        if readings.len() > MOST_READINGS {
            readings.pop_front();
        }
    }

    fn first_since(&self, time: Instant) -> Option<u64> {
        let readings = self.lock();
        readings.get(readings.partition_point(|(taken, _)| *taken < time)).map(|it| it.1)
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<(Instant, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn read_after_each_change(namespaces: Api<Namespace>, feed: Feed, readings: Arc<Readings>) {
    let mut changed = feed.latest().changed();
    loop {
        sleep_until((changed + OLD_VIEWS_LAST).into()).await;
        let now = Instant::now();
        // After a failure, the first watch that needs a reading takes it.
        if let Ok(revision) = read(&namespaces).await {
            readings.note(now, revision);
        }
        changed = feed.wait_for(|state| state.changed() > changed).await.changed();
    }
}

async fn read(namespaces: &Api<Namespace>) -> Result<u64, Refusal> {
    let nothing = ListParams::default().fields(&format!("metadata.name={NOBODY}"));
    let list = within_review_limit(namespaces.list(&nothing)).await?;
    parse(&list.metadata.resource_version.unwrap_or_default())
}
