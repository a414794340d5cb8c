//! What a keeper remembers between passes, and which targets are due because of it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use tenantgate_api::ProcessedItem;
use tenantgate_filters::{
    index::NamespaceFacts,
    replication::{Address, Replication, Selection, Target},
};
use tokio::time::Instant;

use super::{kinds::Kind, signals::Signal};
use crate::feed::State;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Memory {
    /// Every object that may bear our fields: the status, and what is pruned from.
    pub records: BTreeMap<Address, ProcessedItem>,
    pub applied: HashMap<Address, Applied>,
    /// The content that was last applied, whatever has become of it since.
    pub contents: HashMap<Address, u64>,
    /// By the names of the Tenant and namespace.
    pub visits: BTreeMap<(String, String), Visit>,
}

/// An object as our last apply left it.
#[derive(Clone)]
pub struct Applied {
    pub content: u64,
    pub uid: String,
    pub version: String,
    pub fingerprint: Option<u64>,
    /// Somebody has written to it since, though to no field that we know to be ours.
    pub is_touched: bool,
}

/// The last pass over one target.
pub struct Visit {
    pub grounds: Grounds,
    pub wanted: BTreeSet<Address>,
    pub reads: Vec<Read>,
    /// What could not be read or rendered.
    pub problems: Vec<String>,
    /// Kinds that a wildcard took in and that could not be read, so that their copies stay.
    pub unread: Vec<Kind>,
    pub retry: Retry,
    pub is_stale: bool,
}

pub struct Read {
    pub kind: Kind,
    pub selection: Selection,
    /// The namespaces and names that it gave.
    pub found: Arc<HashSet<(String, String)>>,
}

/// What in the index a target's items depend on.
#[derive(PartialEq)]
pub struct Grounds {
    tenant_version: Option<String>,
    namespace: Option<Arc<NamespaceFacts>>,
}

/// When to try again after a failure. A change of RBAC, which is the usual cure, cuts the wait short.
#[derive(Clone, Copy, Default)]
pub struct Retry(Option<(Instant, Duration, std::time::Instant)>);

impl Memory {
    pub fn of(replication: &Replication) -> Self {
        let records = replication.status.processed_items.iter().map(|it| (it.into(), it.clone()));
        Self { records: records.collect(), ..Self::default() }
    }

    pub fn visit(&self, target: &Target) -> Option<&Visit> {
        self.visits.get(&key(target))
    }

    pub fn revisit_all(&mut self) {
        self.visits.values_mut().for_each(|visit| visit.is_stale = true);
    }

    pub fn hear(
        &mut self,
        Signal { kind, object, is_deleted }: &Signal,
        replication: &Replication,
    ) {
        let place = (object.namespace.clone(), object.name.clone());
        let is_this = |address: &&Address| {
            address.name == object.name
                && address.kind == kind.name
                && address.group == kind.resource.group
                && (!kind.namespaced || address.namespace == object.namespace)
        };
        for visit in self.visits.values_mut() {
            visit.is_stale |= visit.reads.iter().filter(|read| read.kind == *kind).any(|read| {
                read.selection.selects(&place.0, &place.1, &object.labels)
                    || read.found.contains(&place)
            });
            for address in visit.wanted.iter().filter(is_this) {
                let Some(applied) = self.applied.get_mut(address) else {
                    // What stood in its way may be gone.
                    visit.is_stale = true;
                    continue;
                };
                if !is_later(&object.resource_version, &applied.version) {
                    continue;
                }
                applied.is_touched = true;
                let fingerprint = object.fingerprint(&replication.manager(address));
                if *is_deleted || object.uid != applied.uid || fingerprint != applied.fingerprint {
                    self.applied.remove(address);
                    visit.is_stale = true;
                }
            }
        }
    }

    /// The records that no target wants, or might want if all of it had been read.
    pub fn unwanted(&self, targets: &[Target]) -> Vec<Address> {
        let wanted: HashSet<_> = self.visits.values().flat_map(|visit| &visit.wanted).collect();
        let visits = targets.iter().map(|target| (target, self.visit(target)));
        let unsure: Vec<_> = visits
            .filter(|(_, visit)| {
                visit.is_none_or(|it| !it.problems.is_empty() || !it.unread.is_empty())
            })
            .collect();
        let is_sheltered = |address: &Address| {
            let is_of =
                |kind: &Kind| kind.name == address.kind && kind.resource.group == address.group;
            unsure.iter().filter(|(target, _)| target.may_have_made(address)).any(|(_, visit)| {
                visit.is_none_or(|it| !it.problems.is_empty() || it.unread.iter().any(is_of))
            })
        };
        self.records
            .keys()
            .filter(|it| !wanted.contains(it) && !is_sheltered(it))
            .cloned()
            .collect()
    }
}

impl Grounds {
    pub fn of(target: &Target, replication: &Replication) -> Self {
        // Only a template can tell one version of a Tenant from the next.
        let has_templates = replication
            .spec()
            .is_ok_and(|spec| spec.resources.iter().any(|block| !block.generators.is_empty()));
        let tenant = target.tenant.as_ref().filter(|_| has_templates);
        let tenant_version = tenant.and_then(|it| it.object.metadata.resource_version.clone());
        Self { tenant_version, namespace: target.namespace.clone() }
    }
}

impl Retry {
    #[must_use]
    pub fn after(self, has_failed: bool, namespace: Option<&str>, state: &State) -> Self {
        let rbac_changed = state.rbac_changed(namespace);
        let same_rights = self.0.filter(|(.., seen)| *seen == rbac_changed);
        let delay = same_rights.map_or(FIRST_RETRY, |(_, delay, _)| LAST_RETRY.min(delay * 2));
        Self(has_failed.then(|| (Instant::now() + delay, delay, rbac_changed)))
    }

    pub fn time(self) -> Option<Instant> {
        self.0.map(|(time, ..)| time)
    }

    pub fn is_due(self, namespace: Option<&str>, state: &State) -> bool {
        self.0.is_some_and(|(time, _, seen)| {
            time <= Instant::now() || seen != state.rbac_changed(namespace)
        })
    }
}

pub fn key(target: &Target) -> (String, String) {
    let (tenant, namespace) = target.names();
    (tenant.into(), namespace.into())
}

/// The echo of our own write may come after the answer to a later one.
fn is_later(version: &str, than: &str) -> bool {
    match version.parse::<u64>().ok().zip(than.parse::<u64>().ok()) {
        Some((version, than)) => version > than,
        None => version != than,
    }
}
