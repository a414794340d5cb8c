//! When each Tenant is scanned for the metric.

use std::{collections::BTreeMap, time::Duration};

use tenantgate_filters::{
    impact::Tally,
    index::{Change, Snapshot},
};
use tokio::time::Instant;

/// Admission keeps a clean Tenant clean, but for the writes that get past it.
const CLEAN_PERIOD: Duration = Duration::from_secs(3600);
/// Nothing tells us of an object that has been corrected.
const TROUBLED_PERIOD: Duration = Duration::from_secs(300);

/// By the Tenant's name. One that is being scanned is not in it, unless it has changed meanwhile.
#[derive(Default)]
pub struct Schedule(BTreeMap<String, Turn>);

/// The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    urgency: Urgency,
    due: Instant,
}

/// Tenant users can change namespaces at will, so only an edit of the spec jumps the queue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Edited,
    Routine,
}

impl Schedule {
    /// Brings up the Tenants whose verdicts may differ, and gives the names of those that are gone.
    pub fn follow(&mut self, old: &Snapshot, new: &Snapshot, now: Instant) -> Vec<String> {
        let mut gone = Vec::new();
        for change in new.changes_since(old) {
            let Change::Tenant(name) = change else { continue };
            if old.tenant(&name).is_some_and(|it| new.resolve(&it.reference).is_none()) {
                self.0.remove(&name);
                gone.push(name.clone());
            }
            if let Some(urgency) = urgency(old, new, &name) {
                self.add(name, Turn { urgency, due: now });
            }
        }
        gone
    }

    pub fn take_due(&mut self, now: Instant) -> Option<String> {
        let due = self.0.iter().filter(|(_, turn)| turn.due <= now);
        let name = due.min_by_key(|(_, turn)| **turn)?.0.clone();
        self.0.remove(&name);
        Some(name)
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.0.values().map(|turn| turn.due).min()
    }

    pub fn repeat(&mut self, name: String, tally: &Tally, now: Instant) {
        let is_clean = tally.is_complete() && tally.refused == 0;
        let due = now + if is_clean { CLEAN_PERIOD } else { TROUBLED_PERIOD };
        self.add(name, Turn { urgency: Urgency::Routine, due });
    }

    fn add(&mut self, name: String, turn: Turn) {
        self.0.entry(name).and_modify(|known| *known = turn.min(*known)).or_insert(turn);
    }
}

/// `None` for a change of the status alone, which we make all the time.
fn urgency(old: &Snapshot, new: &Snapshot, name: &str) -> Option<Urgency> {
    let after = new.tenant(name)?;
    let Some(before) = old.resolve(&after.reference) else { return Some(Urgency::Routine) };
    if before.object.spec != after.object.spec {
        return Some(Urgency::Edited);
    }

    let is_the_same = before.owners == after.owners
        && before.object.metadata.labels == after.object.metadata.labels
        && before.object.metadata.annotations == after.object.metadata.annotations
        && old.namespaces_of(&after.reference).eq(new.namespaces_of(&after.reference));
    (!is_the_same).then_some(Urgency::Routine)
}

#[cfg(test)]
mod tests {
    use std::{iter::from_fn, sync::Arc};

    use kube::core::ObjectMeta;
    use serde_json::{Value, from_value, json};

    use super::*;

    fn with(snapshot: &Snapshot, name: &str, mut tenant: Value) -> Snapshot {
        tenant["metadata"] = json!({"name": name, "uid": name});
        let mut next = snapshot.clone();
        next.set_tenant(name, Some(Arc::new(from_value(tenant).unwrap())));
        next
    }

    /// Three Tenants, all of which wait for their first scan.
    fn started(now: Instant) -> (Schedule, Snapshot) {
        let add = |all, name| with(&all, name, json!({"spec": {}}));
        let snapshot = ["ash", "elm", "oak"].into_iter().fold(Snapshot::default(), add);
        let mut schedule = Schedule::default();
        schedule.follow(&Snapshot::default(), &snapshot, now);
        (schedule, snapshot)
    }

    fn due(schedule: &mut Schedule, now: Instant) -> Vec<String> {
        from_fn(|| schedule.take_due(now)).collect()
    }

    #[test]
    fn an_edit_goes_first_and_a_deleted_tenant_loses_its_turn() {
        let now = Instant::now();
        let (mut schedule, first) = started(now);
        let mut second = with(&first, "oak", json!({"spec": {"imagePullPolicies": ["Always"]}}));
        second.set_tenant("elm", None);

        assert_eq!(schedule.follow(&first, &second, now), ["elm"]);
        assert_eq!(due(&mut schedule, now), ["oak", "ash"]);
    }

    #[test]
    fn a_new_namespace_brings_a_tenant_up_and_a_new_status_does_not() {
        let now = Instant::now();
        let (mut schedule, first) = started(now);
        due(&mut schedule, now);

        let status = tenantgate_api::TenantStatus { size: 1, ..Default::default() };
        let mut second = with(&first, "oak", json!({"spec": {}, "status": status}));
        let owner_references = Some(vec![first.tenant("elm").unwrap().reference.owner_reference()]);
        let namespace = ObjectMeta { owner_references, ..ObjectMeta::default() };
        second.set_namespace("elm-web", Some((&namespace).into()));
        schedule.follow(&first, &second, now);
        assert_eq!(due(&mut schedule, now), ["elm"]);
    }

    #[test]
    fn a_tenant_with_refusals_or_gaps_comes_round_sooner_than_a_clean_one() {
        let (now, mut schedule) = (Instant::now(), Schedule::default());
        let [clean, mut refusing, mut partial] = [0; 3].map(Tally::keeping);
        refusing.refused = 1;
        partial.miss("pods", "forbidden");
        for (name, tally) in [("ash", clean), ("elm", refusing), ("oak", partial)] {
            schedule.repeat(name.into(), &tally, now);
        }

        assert_eq!(due(&mut schedule, now), [""; 0]);
        assert_eq!(due(&mut schedule, now + TROUBLED_PERIOD), ["elm", "oak"]);
        assert_eq!(schedule.next_due(), Some(now + CLEAN_PERIOD));
    }
}
