//! What each object of one kind uses of each quota, kept from lists and one watch. It holds no
//! object, and nothing at all of a namespace that no quota reaches.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
    time::Instant,
};

use imbl::{OrdSet, ordset::DiffItem};
use k8s_openapi::jiff::Timestamp;
use tenantgate_api::Reservation;

use super::{
    Amounts, Item, ObjectKind, Quota,
    room::{Room, Sighting},
};

/// Tells one quota's enrolment from all others, and from an earlier one of the same quota.
pub type Ticket = u64;

pub struct Register {
    pub kind: Arc<ObjectKind>,
    members: HashMap<Ticket, (Arc<Quota>, OrdSet<String>)>,
    rooms: HashMap<String, Room>,
    /// The namespaces to be listed.
    due: BTreeSet<String>,
    /// When something in a namespace may come to use less with no write.
    lapses: BTreeSet<(Timestamp, String)>,
    /// The revision that the watch has reached.
    position: u64,
}

/// Namespaces that are being listed, to take the place of what is known of them.
pub struct Recount {
    kind: Arc<ObjectKind>,
    rooms: BTreeMap<String, Room>,
}

impl Register {
    pub fn new(kind: ObjectKind) -> Self {
        let (members, rooms, due, lapses) = Default::default();
        Self { kind: Arc::new(kind), members, rooms, due, lapses, position: 0 }
    }

    pub fn enrol(&mut self, ticket: Ticket, quota: &Arc<Quota>, namespaces: &OrdSet<String>) {
        if self.members.get(&ticket).is_some_and(|(known, _)| known.basis != quota.basis) {
            self.withdraw(ticket);
        }
        let former = self.members.insert(ticket, (quota.clone(), namespaces.clone()));
        for change in former.map(|(_, names)| names).unwrap_or_default().diff(namespaces) {
            match change {
                DiffItem::Remove(name) => self.leave(ticket, name),
                DiffItem::Add(name) => {
                    self.rooms.entry(name.clone()).or_default().admit(ticket, quota.clone());
                    self.due.insert(name.clone());
                }
            }
        }
    }

    pub fn withdraw(&mut self, ticket: Ticket) {
        let names = self.members.remove(&ticket).map(|(_, names)| names);
        names.iter().flatten().for_each(|name| self.leave(ticket, name));
    }

    /// After a gap in the watch. No event may be taken in until they have been listed.
    pub fn doubt_all(&mut self) {
        self.due.extend(self.rooms.keys().cloned());
    }

    pub fn retry_failed(&mut self) {
        let failed = self.rooms.iter().filter(|(_, room)| room.failure.is_some());
        self.due.extend(failed.map(|(name, _)| name.clone()));
    }

    /// Whether a list that began at `since` or later is taken in. If not, one is asked for.
    pub fn is_listed_since(&mut self, namespace: &str, since: Instant) -> bool {
        let Some(room) = self.rooms.get(namespace) else { return true };
        if room.asked.is_none_or(|asked| asked < since) {
            self.due.insert(namespace.into());
        }
        room.listed.is_some_and(|listed| listed >= since)
    }

    pub fn is_any_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Of the namespaces that are due. To be called before their list is asked for.
    pub fn begin_recount(&mut self, now: Timestamp, began: Instant) -> Option<Recount> {
        while let Some((_, name)) = self.lapses.first().filter(|(time, _)| *time <= now).cloned() {
            self.lapses.pop_first();
            let room = self.rooms.get(&name);
            self.due.extend(room.is_some_and(|it| it.lapses().any(|it| it <= now)).then_some(name));
        }
        let due = std::mem::take(&mut self.due).into_iter();
        let rooms = due.filter_map(|name| {
            let blank = self.rooms.get_mut(&name)?.blank(began);
            Some((name, blank))
        });
        let rooms = BTreeMap::from_iter(rooms);
        (!rooms.is_empty()).then(|| Recount { kind: self.kind.clone(), rooms })
    }

    /// `outcome` is the list's revision, or why it failed. Gives those whom it concerns.
    pub fn end_recount(&mut self, recount: Recount, outcome: Result<u64, &str>) -> Vec<Ticket> {
        let mut concerned = Vec::new();
        for (name, listed) in recount.rooms {
            let Some(room) = self.rooms.get_mut(&name) else { continue };
            match outcome {
                Ok(revision) => room.replace_with(listed, revision),
                Err(cause) => room.fail(cause),
            }
            self.lapses.extend(room.lapses().map(|time| (time, name.clone())));
            concerned.extend(room.tickets());
        }
        concerned
    }

    pub fn wants(&self, namespace: &str) -> bool {
        self.rooms.contains_key(namespace)
    }

    /// For an event that concerns no quota.
    pub fn pass(&mut self, revision: u64) {
        self.position = self.position.max(revision);
    }

    /// Takes in an event. Gives those for whom it may have changed the use or ended a reservation.
    pub fn receive(&mut self, sighting: &Sighting<'_>, now: Timestamp) -> Vec<Ticket> {
        self.pass(sighting.revision);
        let room = self.rooms.get_mut(sighting.namespace);
        let Some(room) = room.filter(|room| room.is_news(sighting)) else { return Vec::new() };
        let lapses = room.receive(&self.kind, sighting, now);
        self.lapses.extend(lapses.into_iter().map(|time| (time, sighting.namespace.into())));
        room.tickets().collect()
    }

    /// `Ok(None)` until the namespace has been listed for this quota.
    pub fn used(&self, ticket: Ticket, namespace: &str) -> Result<Option<&Amounts>, &str> {
        let Some(room) = self.rooms.get(namespace) else { return Ok(None) };
        room.failure.as_deref().map_or_else(|| Ok(room.used(ticket)), Err)
    }

    pub fn items(&self, ticket: Ticket, namespace: &str) -> impl Iterator<Item = &Arc<Item>> {
        self.rooms.get(namespace).into_iter().flat_map(move |room| room.items(ticket))
    }

    /// Whether the reservation's write is counted here, or can no longer be stored.
    pub fn has_seen(&self, reservation: &Reservation) -> bool {
        let object = &reservation.object_ref;
        let room = object.namespace.as_ref().and_then(|name| self.rooms.get(name));
        let Some((room, uid)) = room.zip(object.uid.as_deref()) else { return false };
        match &reservation.replaces {
            None => room.has_held(uid),
            Some(version) => version.parse().is_ok_and(|it| room.is_past(uid, it, self.position)),
        }
    }

    fn leave(&mut self, ticket: Ticket, name: &str) {
        if self.rooms.get_mut(name).is_some_and(|room| room.dismiss(ticket)) {
            self.rooms.remove(name);
        }
    }
}

impl Recount {
    pub fn namespaces(&self) -> impl ExactSizeIterator<Item = &String> {
        self.rooms.keys()
    }

    pub fn wants(&self, namespace: &str) -> bool {
        self.rooms.contains_key(namespace)
    }

    pub fn add(&mut self, sighting: &Sighting<'_>, now: Timestamp) {
        if let Some(room) = self.rooms.get_mut(sighting.namespace) {
            room.receive(&self.kind, sighting, now);
        }
    }

    /// One for each namespace, with nothing added yet.
    pub fn split(self) -> impl Iterator<Item = Self> {
        self.rooms.into_iter().map(move |(name, mut room)| {
            room.empty();
            Self { kind: self.kind.clone(), rooms: [(name, room)].into() }
        })
    }
}
