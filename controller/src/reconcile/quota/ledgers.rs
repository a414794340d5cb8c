//! The quotas' QuantityLedgers as the leader knows them: watched, written, and deleted once no
//! quota has them.

use std::{
    collections::{HashMap, HashSet},
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, PostParams},
};
use serde_json::value::RawValue;
use tenantgate_api::{QuantityLedger, QuantityLedgerSpec, QuantityLedgerStatus, TargetRef};
use tenantgate_filters::{quota::Quota, request::Query};
use tokio::sync::{Notify, watch};

use super::census::revision;
use crate::{
    changes::{Changes, What},
    describe,
    feed::Feed,
    ledger::NAMESPACE_LEDGER_PREFIX,
    raw::{self, Form, in_time},
    status_code,
};

/// Tells those that we may delete from the ledgers of namespace quotas, and from Capsule's.
const LABEL: (&str, &str) = ("tenantgate.projectcapsule.dev/ledger", "quota");
const RETRY: Duration = Duration::from_secs(1);
/// A ledger goes when two sweeps in a row find no quota for it, since the index may lag.
const SWEEP: Duration = Duration::from_secs(10);

pub struct Ledgers {
    client: Client,
    namespace: String,
    slots: Mutex<HashMap<String, Slot>>,
    /// When they were first listed.
    listed: watch::Sender<Option<Instant>>,
}

#[derive(Clone)]
pub struct Known {
    pub ledger: Option<Arc<QuantityLedger>>,
    pub read: Instant,
}

#[derive(Default)]
struct Slot {
    known: Option<Known>,
    /// Of what is known, or of its deletion.
    revision: u64,
    listener: Weak<Notify>,
}

impl Ledgers {
    pub fn new(client: Client, namespace: String) -> Self {
        Self { client, namespace, slots: Mutex::default(), listed: watch::Sender::new(None) }
    }

    /// `listener` is told of each later version.
    pub async fn get(&self, name: &str, listener: &Arc<Notify>) -> Known {
        let listed =
            self.listed.subscribe().wait_for(Option::is_some).await.ok().and_then(|it| *it);
        let mut slots = self.slots();
        let slot = slots.entry(name.into()).or_default();
        slot.listener = Arc::downgrade(listener);
        let absent = || Known { ledger: None, read: listed.unwrap_or_else(Instant::now) };
        slot.known.clone().unwrap_or_else(absent)
    }

    /// Whether it was stored. If not, somebody else wrote first, and their version is now known.
    pub async fn write(
        &self,
        quota: &Quota,
        over: Option<&QuantityLedger>,
        status: QuantityLedgerStatus,
    ) -> Result<bool, String> {
        let (api, name, params) = (self.api(), quota.ledger_name(), PostParams::default());
        let writing = async {
            let mut ledger = match over {
                Some(ledger) => ledger.clone(),
                None => api.create(&params, &blank(quota)).await?,
            };
            ledger.status = Some(status);
            api.replace_status(&name, &params, &ledger).await
        };
        let (stored, is_ours) = match in_time(writing).await {
            Ok(stored) => (Some(stored), true),
            Err(error) if matches!(status_code(&error), Some(404 | 409)) && over.is_some() => {
                (in_time(api.get_opt(&name)).await.map_err(|it| describe(&it))?, false)
            }
            Err(error) if status_code(&error) == Some(409) => {
                (Some(in_time(api.get(&name)).await.map_err(|it| describe(&it))?), false)
            }
            Err(error) => return Err(describe(&error)),
        };
        let has_account = |it: &QuantityLedger| it.status.iter().any(|it| it.account.is_some());
        let is_pruned = is_ours && !stored.as_ref().is_some_and(has_account);
        let version = stored.as_ref().or(over).and_then(ResourceExt::resource_version);
        self.take_in(&name, stored, revision(&version.unwrap_or_default()));
        match is_pruned {
            true => Err("the QuantityLedger CRD lacks status.account: restart to add it".into()),
            false => Ok(is_ours),
        }
    }

    pub async fn follow(&self) {
        loop {
            let Err(error) = self.watch().await;
            if status_code(&error) != Some(410) {
                tracing::warn!("cannot watch the quotas' ledgers: {}", describe(&error));
            }
            tokio::time::sleep(RETRY).await;
        }
    }

    pub async fn sweep(&self, feed: &Feed) {
        let mut suspects = HashSet::new();
        loop {
            tokio::time::sleep(SWEEP).await;
            let state = feed.wait_for(|state| state.in_step().is_ok()).await;
            let mut unheard = {
                let mut slots = self.slots();
                let ledger = |slot: &Slot| slot.known.as_ref()?.ledger.clone();
                slots.retain(|_, slot| ledger(slot).is_some() || slot.listener.strong_count() > 0);
                let is_ours =
                    |slot| ledger(slot).is_some_and(|it| it.labels().contains_key(LABEL.0));
                let ours = slots.iter().filter(|(_, slot)| is_ours(slot));
                HashSet::<_>::from_iter(ours.map(|(name, _)| name.clone()))
            };
            for quota in state.snapshot.quotas().values() {
                unheard.remove(&quota.ledger_name());
            }
            for name in unheard.intersection(&suspects) {
                match in_time(self.api().delete(name, &DeleteParams::default())).await {
                    Err(error) if status_code(&error) != Some(404) => {
                        tracing::warn!(name, "cannot delete a ledger: {}", describe(&error));
                    }
                    _ => drop(self.slots().remove(name)),
                }
            }
            suspects = unheard;
        }
    }

    async fn watch(&self) -> kube::Result<Infallible> {
        let api = self.api();
        let query = Query::default();
        let source = (api.resource_url(), &query, Form::Whole);
        let listing = in_time(raw::list(&self.client, source.0, &query, Form::Whole)).await?;
        let mut missing = HashSet::<_>::from_iter(self.slots().keys().cloned());
        for ledger in listing.items.iter().filter_map(|item| read(item)) {
            missing.remove(&ledger.name_any());
            let version = revision(&ledger.resource_version().unwrap_or_default());
            self.take_in(&ledger.name_any(), Some(ledger), version);
        }
        missing.iter().for_each(|name| self.take_in(name, None, revision(&listing.version)));
        self.listed.send_modify(|listed| *listed = listed.or(Some(Instant::now())));
        let mut version = listing.version;
        loop {
            let mut changes = Changes::open(&self.client, source, &version).await?;
            while let Some(change) = changes.next().await? {
                version = change.identity.resource_version;
                if change.what != What::Bookmark {
                    let ledger = (change.what == What::Stored).then(|| read(&change.object));
                    self.take_in(&change.identity.name, ledger.flatten(), revision(&version));
                }
            }
        }
    }

    /// The watch and our own requests overtake each other, so the later version stands.
    fn take_in(&self, name: &str, mut ledger: Option<QuantityLedger>, revision: u64) {
        if name.starts_with(NAMESPACE_LEDGER_PREFIX) {
            return;
        }
        ledger.iter_mut().for_each(|it| it.metadata.managed_fields = None);
        let mut slots = self.slots();
        let slot = slots.entry(name.into()).or_default();
        if revision > slot.revision || revision == slot.revision && ledger.is_none() {
            slot.revision = revision;
            slot.known = Some(Known { ledger: ledger.map(Arc::new), read: Instant::now() });
            slot.listener.upgrade().inspect(|listener| listener.notify_one());
        }
    }

    fn api(&self) -> Api<QuantityLedger> {
        Api::namespaced(self.client.clone(), &self.namespace)
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<String, Slot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read(object: &RawValue) -> Option<QuantityLedger> {
    raw::decode(object).inspect_err(|error| tracing::error!(%error, "an unreadable ledger")).ok()
}

fn blank(quota: &Quota) -> QuantityLedger {
    let (kind, namespace, name) = quota.id.object();
    let target_ref = TargetRef {
        api_group: Some("capsule.clastix.io".into()),
        kind: kind.into(),
        namespace: namespace.map(Into::into),
        name: name.into(),
        uid: Some(quota.uid.clone()),
    };
    let mut ledger = QuantityLedger::new(&quota.ledger_name(), QuantityLedgerSpec { target_ref });
    ledger.labels_mut().insert(LABEL.0.into(), LABEL.1.into());
    ledger
}
