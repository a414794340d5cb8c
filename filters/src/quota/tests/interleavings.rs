//! Writers, two settlers whose watches lag and break, and the clock, in any order.

use std::{collections::BTreeMap, time::Instant};

use imbl::OrdSet;
use proptest::prelude::*;

use super::*;
use crate::quota::account::RESERVATION_LIFETIME;

const LIMIT: i64 = 6;

#[derive(Clone, Debug)]
enum Step {
    /// A create, or an update of what has that name.
    Admit {
        name: u8,
        size: i64,
    },
    /// An admitted write reaches storage, and its door learns the outcome or not.
    End {
        which: usize,
        is_seen: bool,
    },
    Delete {
        name: u8,
    },
    Deliver {
        settler: usize,
    },
    LoseWatch {
        settler: usize,
    },
    List {
        settler: usize,
    },
    Settle {
        settler: usize,
    },
    /// Long enough for every write in flight to have been given up.
    Wait,
}

#[derive(Clone)]
struct Object {
    name: String,
    uid: String,
    revision: u64,
    content: Value,
}

struct Watcher {
    register: Register,
    settler: Settler,
    delivered: usize,
}

struct World {
    quota: Arc<Quota>,
    objects: BTreeMap<String, Object>,
    /// Each version, and whether it is a deletion.
    history: Vec<(Object, bool)>,
    ledger: QuantityLedgerStatus,
    /// The id of each claim, and the object to store with the revision that it replaces.
    in_flight: Vec<(String, Object)>,
    watchers: [Watcher; 2],
    now: Timestamp,
    serial: usize,
}

impl Object {
    fn size(&self) -> i64 {
        self.content["size"].as_i64().unwrap()
    }

    fn sighting(&self, is_deleted: bool) -> Sighting<'_> {
        let Self { name, uid, revision, content } = self;
        let object = (!is_deleted).then_some(content);
        Sighting { namespace: "a", name, uid, revision: *revision, object, is_whole: true }
    }
}

impl World {
    fn new() -> Self {
        let quota = Arc::new(quota(Amounts::of(Amounts::SOLE, LIMIT.into())));
        let watchers = [(); 2].map(|()| {
            let [group, version, kind, plural] = ["", "v1", "Box", "boxes"].map(String::from);
            let mut register = Register::new(ObjectKind { group, version, kind, plural });
            register.enrol(0, &quota, &OrdSet::unit("a".into()));
            Watcher { register, settler: Settler::default(), delivered: 0 }
        });
        let (objects, history, ledger, in_flight) = Default::default();
        let mut world =
            Self { quota, objects, history, ledger, in_flight, watchers, now: at(0), serial: 0 };
        world.catch_up(0);
        world
    }

    fn used(&self) -> i64 {
        self.objects.values().map(Object::size).sum()
    }

    fn take(&mut self, step: Step) {
        self.serial += 1;
        match step {
            Step::Admit { name, size } => self.admit(name.to_string(), size),
            Step::End { which, is_seen } if !self.in_flight.is_empty() => {
                let (id, object) = self.in_flight.remove(which % self.in_flight.len());
                self.end(&id, object, is_seen);
            }
            Step::End { .. } => {}
            Step::Delete { name } => {
                if let Some(object) = self.objects.remove(&name.to_string()) {
                    self.record(object, true);
                }
            }
            Step::Deliver { settler } => {
                self.take(Step::List { settler });
                let watcher = &mut self.watchers[settler];
                if let Some((object, is_deleted)) = self.history.get(watcher.delivered) {
                    watcher.register.receive(&object.sighting(*is_deleted), self.now);
                    watcher.delivered += 1;
                }
            }
            Step::LoseWatch { settler } => {
                self.watchers[settler].delivered = self.history.len();
                self.watchers[settler].register.doubt_all();
            }
            Step::List { settler } => {
                let register = &mut self.watchers[settler].register;
                if let Some(mut recount) = register.begin_recount(self.now, Instant::now()) {
                    self.objects.values().for_each(|it| recount.add(&it.sighting(false), self.now));
                    register.end_recount(recount, Ok(self.history.len() as u64));
                }
            }
            Step::Settle { settler } => self.settle(settler),
            Step::Wait => {
                self.now += RESERVATION_LIFETIME;
                self.in_flight.clear();
            }
        }
    }

    fn admit(&mut self, name: String, size: i64) {
        let (id, old) = (self.serial.to_string(), self.objects.get(&name));
        let uid = old.map_or(id.clone(), |it| it.uid.clone());
        let growth = size - old.map_or(0, Object::size);
        let mut claim = claim(&id, &self.quota, Amounts::of(Amounts::SOLE, growth.into()));
        claim.replaces = old.map(|it| it.revision.to_string());
        // Inline, a new object's UID is not known yet.
        claim.object.uid =
            Some(uid.clone()).filter(|_| old.is_some() || self.serial.is_multiple_of(2));
        if growth <= 0 || Balance::of(&mut self.ledger, self.now).claim(&claim).is_ok() {
            let (revision, content) = (old.map_or(0, |it| it.revision), json!({"size": size}));
            self.in_flight.push((id, Object { name, uid, revision, content }));
        }
    }

    fn end(&mut self, id: &str, object: Object, is_seen: bool) {
        if self.objects.get(&object.name).map_or(0, |it| it.revision) != object.revision {
            return self.ledger.reservations.retain(|it| !is_seen || it.id != id);
        }
        for held in self.ledger.reservations.iter_mut().filter(|it| is_seen && it.id == id) {
            held.object_ref.uid = Some(object.uid.clone());
        }
        let stored = self.record(object, false);
        self.objects.insert(stored.name.clone(), stored);
    }

    fn record(&mut self, object: Object, is_deleted: bool) -> Object {
        let object = Object { revision: self.history.len() as u64 + 1, ..object };
        self.history.push((object.clone(), is_deleted));
        object
    }

    fn settle(&mut self, settler: usize) {
        let Watcher { register, settler, .. } = &mut self.watchers[settler];
        let namespaces = &OrdSet::unit("a".into());
        let mut count = Count { quota: &self.quota, namespaces, registers: vec![(0, register)] };
        let settled = settler.settle(&mut count, (&self.ledger, Instant::now()), self.now);
        if let Some(mut status) = settled.filter(|it| *it != self.ledger) {
            status.account.as_mut().unwrap().stamp = self.serial.to_string();
            settler.wrote(self.serial.to_string());
            self.ledger = status;
        }
    }

    /// A round for trust in the ledger, one for expiries, and one to write.
    fn catch_up(&mut self, settler: usize) {
        (0..self.history.len()).for_each(|_| self.take(Step::Deliver { settler }));
        for _ in 0..3 {
            self.take(Step::List { settler });
            self.take(Step::Settle { settler });
        }
    }
}

fn step() -> impl Strategy<Value = Step> {
    let (name, settler) = (0..4u8, 0..2usize);
    prop_oneof![
        8 => (name.clone(), 1..=4i64).prop_map(|(name, size)| Step::Admit { name, size }),
        8 => (0..4usize, any::<bool>()).prop_map(|(which, is_seen)| Step::End { which, is_seen }),
        2 => name.prop_map(|name| Step::Delete { name }),
        5 => settler.clone().prop_map(|settler| Step::Deliver { settler }),
        1 => settler.clone().prop_map(|settler| Step::LoseWatch { settler }),
        3 => settler.clone().prop_map(|settler| Step::List { settler }),
        8 => settler.prop_map(|settler| Step::Settle { settler }),
        1 => Just(Step::Wait),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(512))]

    #[test]
    fn the_ledger_never_shows_less_than_exists_and_ends_up_exact(steps in prop::collection::vec(step(), 0..80)) {
        let mut world = World::new();
        for step in steps {
            world.take(step);
            let held = Balance::of(&mut world.ledger, at(0)).held().unwrap().get(Amounts::SOLE);
            prop_assert!(world.used() <= LIMIT);
            prop_assert!(held >= world.used().into(), "{held} held, {} used", world.used());
        }
        world.take(Step::Wait);
        world.catch_up(1);
        prop_assert_eq!(&world.ledger.reservations, &[]);
        let held = Balance::of(&mut world.ledger, at(0)).held().unwrap();
        prop_assert_eq!(held.get(Amounts::SOLE), world.used().into());
    }
}

#[test]
fn a_stored_write_ends_its_reservation_with_no_wait() {
    let mut world = World::new();
    for (size, is_deleted) in [(1, false), (2, false), (3, true), (4, true)] {
        world.take(Step::Admit { name: 0, size });
        assert_eq!(world.ledger.reservations.len(), 1);
        world.take(Step::End { which: 0, is_seen: true });
        if is_deleted {
            world.take(Step::Delete { name: 0 });
        }
        world.catch_up(0);
        assert_eq!(world.ledger.reservations, [], "size {size}");
    }
}
