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

use super::signals::Signal;
use crate::{discovery::kinds::Kind, feed::State};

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
    /// Some of what it wants was left out, for lack of room in the status.
    pub is_crowded_out: bool,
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

    /// The records that no target wants, or might want if all of it had been read and written.
    pub fn unwanted(&self, replication: &Replication, targets: &[Target]) -> Vec<Address> {
        let wanted: HashSet<_> = self.visits.values().flat_map(|visit| &visit.wanted).collect();
        let mut unwanted: Vec<_> = self.records.keys().filter(|it| !wanted.contains(it)).collect();
        if unwanted.is_empty() {
            return Vec::new();
        }
        // An object that passes from one target to another must not be deleted in between.
        let awaited = wanted.iter().filter(|it| !self.applied.contains_key(it));
        let awaited: HashSet<_> = awaited.map(|it| it.object()).collect();
        let visits: HashMap<_, _> = targets.iter().map(|it| (it.names(), self.visit(it))).collect();
        let is_unsure = |visit: &Option<&Visit>| visit.is_none_or(|it| !it.problems.is_empty());
        let unsure = visits.iter().filter(|(_, visit)| is_unsure(visit));
        let unsure: HashSet<_> = unsure.map(|((tenant, _), _)| *tenant).collect();
        unwanted.retain(|address| {
            let is_of =
                |kind: &Kind| kind.name == address.kind && kind.resource.group == address.group;
            let is_sheltered = match visits.get(&replication.maker(address)) {
                Some(visit) => {
                    is_unsure(visit) || visit.is_some_and(|it| it.unread.iter().any(is_of))
                }
                // It may be from another scope, and wanted by a target that has failed.
                None if address.tenant.is_empty() => !unsure.is_empty(),
                None => unsure.contains(address.tenant.as_str()) || unsure.contains(""),
            };
            !is_sheltered && !awaited.contains(&address.object())
        });
        unwanted.into_iter().cloned().collect()
    }

    /// The field managers of targets that are gone.
    pub fn departed(&self, replication: &Replication, targets: &[Target]) -> HashSet<String> {
        let present: HashSet<_> = targets.iter().map(Target::names).collect();
        let departed = self.records.keys().filter(|it| !present.contains(&replication.maker(it)));
        departed.map(|address| replication.manager(address)).collect()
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
