//! The objects of one kind in one namespace, as of one revision, measured for each quota there.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::{Arc, OnceLock},
    time::Instant,
};

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use super::{Amounts, Item, Measure, ObjectKind, Quota, Ticket, account::MOST_OF_A_NAMESPACE};

/// One version of an object, from a list or a watch.
pub struct Sighting<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub uid: &'a str,
    /// Zero where the API has no numbered versions.
    pub revision: u64,
    /// `None` when it is deleted.
    pub object: Option<&'a Value>,
    /// False when `object` is only what could be read of it.
    pub is_whole: bool,
}

#[derive(Default)]
pub(super) struct Room {
    sheets: BTreeMap<Ticket, Sheet>,
    /// The revision of every object, by UID.
    revisions: HashMap<String, u64>,
    /// The UIDs that were deleted last, since an object may go before its reservation has ended.
    departed: VecDeque<String>,
    /// The revision of the last list. Events up to it are in that list.
    floor: u64,
    /// When the last list was asked for, and when the last one that succeeded was.
    pub asked: Option<Instant>,
    pub listed: Option<Instant>,
    pub failure: Option<String>,
}

struct Sheet {
    quota: Arc<Quota>,
    /// By name. `None` until a list has filled it.
    items: Option<BTreeMap<String, Arc<Item>>>,
    sum: OnceLock<Amounts>,
}

impl Room {
    pub fn admit(&mut self, ticket: Ticket, quota: Arc<Quota>) {
        self.sheets.insert(ticket, Sheet { quota, items: None, sum: OnceLock::new() });
    }

    /// Whether that was the last.
    pub fn dismiss(&mut self, ticket: Ticket) -> bool {
        self.sheets.remove(&ticket);
        self.sheets.is_empty()
    }

    pub fn tickets(&self) -> impl Iterator<Item = Ticket> {
        self.sheets.keys().copied()
    }

    /// For a list to fill.
    pub fn blank(&mut self, asked: Instant) -> Self {
        self.asked = Some(asked);
        let mut blank = Self { listed: self.asked, ..Self::default() };
        self.sheets.iter().for_each(|(ticket, it)| blank.admit(*ticket, it.quota.clone()));
        blank.empty();
        blank
    }

    pub fn empty(&mut self) {
        self.revisions.clear();
        self.sheets.values_mut().for_each(|sheet| sheet.fill(Some(BTreeMap::new())));
    }

    /// A quota that came or changed while the list was read waits for the next.
    pub fn replace_with(&mut self, mut listed: Self, revision: u64) {
        for (ticket, sheet) in &mut self.sheets {
            let fresh = listed.sheets.remove(ticket);
            sheet.fill(
                fresh.filter(|it| it.quota.basis == sheet.quota.basis).and_then(|it| it.items),
            );
        }
        let known = std::mem::replace(&mut self.revisions, listed.revisions);
        let gone = known.into_keys().filter(|uid| !self.revisions.contains_key(uid));
        gone.collect::<Vec<_>>().into_iter().for_each(|uid| self.see_off(uid));
        (self.floor, self.listed, self.failure) = (revision, listed.listed, None);
    }

    pub fn fail(&mut self, cause: &str) {
        self.sheets.values_mut().for_each(|sheet| sheet.fill(None));
        (self.listed, self.failure) = (None, Some(cause.into()));
    }

    pub fn is_news(&self, sighting: &Sighting<'_>) -> bool {
        self.listed.is_some() && (sighting.revision == 0 || sighting.revision > self.floor)
    }

    /// Gives the times at which the object will come to use something else.
    pub fn receive(
        &mut self,
        kind: &Arc<ObjectKind>,
        sighting: &Sighting<'_>,
        now: Timestamp,
    ) -> Vec<Timestamp> {
        let Sighting { namespace, name, uid, revision, object, is_whole } = *sighting;
        if object.is_some() {
            self.revisions.insert(uid.into(), revision);
        } else {
            self.revisions.remove(uid);
            self.see_off(uid.into());
        }
        let mut lapses = Vec::new();
        for Sheet { quota, items, sum } in self.sheets.values_mut() {
            let Some(items) = items else { continue };
            let mut measure =
                object.map(|it| quota.meter.measure(kind, it, now)).unwrap_or_default();
            if object.is_some() && !is_whole {
                measure.fault = Some("it is nested too deeply to be read".into());
            }
            lapses.extend(measure.until.filter(|until| *until > now));
            if items.get(name).is_some_and(|it| it.uid == uid && it.measure == measure) {
                continue;
            }
            sum.take();
            if measure == Measure::default() {
                items.remove(name);
                continue;
            }
            let (kind, namespace, uid) = (kind.clone(), namespace.into(), uid.into());
            let item = Item { kind, namespace, name: name.into(), uid, measure };
            items.insert(name.into(), Arc::new(item));
        }
        lapses
    }

    pub fn lapses(&self) -> impl Iterator<Item = Timestamp> {
        self.tickets().flat_map(|ticket| self.items(ticket)).filter_map(|item| item.measure.until)
    }

    pub fn used(&self, ticket: Ticket) -> Option<&Amounts> {
        let Sheet { items, sum, .. } = self.sheets.get(&ticket)?;
        let items = items.as_ref()?;
        Some(sum.get_or_init(|| {
            let mut sum = Amounts::default();
            items.values().for_each(|item| sum.add_all(&item.measure.amounts));
            sum
        }))
    }

    pub fn items(&self, ticket: Ticket) -> impl Iterator<Item = &Arc<Item>> {
        let items = self.sheets.get(&ticket).and_then(|sheet| sheet.items.as_ref());
        items.into_iter().flat_map(BTreeMap::values)
    }

    pub fn has_held(&self, uid: &str) -> bool {
        self.revisions.contains_key(uid) || self.departed.iter().any(|it| it == uid)
    }

    /// Whether the object has moved on from this revision, so that no write can replace it any more.
    pub fn is_past(&self, uid: &str, revision: u64, watched: u64) -> bool {
        match self.revisions.get(uid) {
            Some(known) => *known > revision,
            None => self.floor.max(watched) >= revision,
        }
    }

    /// One that is forgotten too early leaves its reservation to expire.
    fn see_off(&mut self, uid: String) {
        if self.departed.len() >= MOST_OF_A_NAMESPACE {
            self.departed.pop_front();
        }
        self.departed.push_back(uid);
    }
}

impl Sheet {
    fn fill(&mut self, items: Option<BTreeMap<String, Arc<Item>>>) {
        (self.items, self.sum) = (items, OnceLock::new());
    }
}
