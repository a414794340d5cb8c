//! What holds of any queue, and of any history of claims, Pods, crashes and late writes.

use proptest::{collection::vec, prelude::*, sample::Index};
use serde_json::json;
use tenantgate_api::quantity::Quantity;

use super::world::{NAMESPACES, World};
use crate::quota::{
    Amounts,
    pool::{
        Grant,
        queue::{Turn, allocate},
        total,
    },
};

const PODS: i64 = 6;

#[derive(Clone, Debug)]
enum Event {
    /// No admission stands in the way of these three.
    Claim(usize, i64),
    Delete(usize),
    Release(usize),
    StartPods(usize),
    EndPod(usize),
    Recount(usize),
    /// A leader writes the pool. Its other writes land later, in any order, or never.
    Begin,
    Land(Index),
    Rest,
}

fn events() -> impl Strategy<Value = Event> {
    let (claim, namespace) = (|| 0..6_usize, || 0..NAMESPACES.len());
    prop_oneof![
        4 => (claim(), 0..5_i64).prop_map(|(it, pods)| Event::Claim(it, pods)),
        1 => claim().prop_map(Event::Delete),
        1 => claim().prop_map(Event::Release),
        3 => namespace().prop_map(Event::StartPods),
        1 => namespace().prop_map(Event::EndPod),
        3 => namespace().prop_map(Event::Recount),
        4 => Just(Event::Begin),
        6 => any::<Index>().prop_map(Event::Land),
        1 => Just(Event::Rest),
    ]
}

fn amounts(most: i64) -> impl Strategy<Value = Amounts> {
    let named = |all: [i64; 3]| {
        ["x", "y", "z"].map(String::from).into_iter().zip(all.map(Quantity::from)).collect()
    };
    [0..most, 0..most, 0..most].prop_map(named)
}

fn grants(most: usize) -> impl Strategy<Value = Vec<Grant>> {
    let grant =
        |amounts| Grant { namespace: "a".into(), name: String::new(), uid: String::new(), amounts };
    vec(amounts(5).prop_map(grant), 0..most)
}

proptest! {
    #[test]
    fn a_queue_is_served_in_order_within_what_is_free_and_once_is_enough(
        hard in amounts(16), held in grants(3), waiting in grants(10), is_ordered: bool,
    ) {
        let (mut held, waiting) = (Vec::from_iter(&held), Vec::from_iter(&waiting));
        let turns = allocate(&hard, (&held, &waiting), is_ordered, &|_| None);
        let (mut awaited, mut queued, mut reasons) = (Amounts::default(), Vec::new(), Vec::new());
        for (claim, turn) in waiting.iter().zip(turns) {
            let free = hard.left_after(&total(held.iter().copied()));
            let short = claim.amounts.growth_since(&free);
            let passes = claim.amounts.iter().any(|(it, amount)| amount > Quantity::ZERO && awaited.has(it));
            prop_assert_eq!(turn == Turn::Granted, short.is_empty() && !(is_ordered && passes));
            awaited.add_all(&short);
            if turn == Turn::Granted {
                held.push(claim);
            } else {
                queued.push(*claim);
                reasons.push(turn);
            }
        }
        prop_assert_eq!(allocate(&hard, (&held, &queued), is_ordered, &|_| None), reasons);
    }

    #[test]
    fn no_history_gives_out_more_than_the_pool_or_displaces_a_claim(
        history in vec(events(), 0..80), is_ordered: bool,
    ) {
        let config = json!({"defaultsZero": true, "orderedQueue": is_ordered});
        let mut world = World::new(json!({"quota": {"hard": {"pods": PODS}}, "config": config}));
        let (mut pending, mut touched) = (Vec::new(), Vec::new());
        for event in history {
            let before = world.pool().grants.clone();
            let is_held = |it: &usize| before.iter().any(|grant| grant.name == it.to_string());
            if let Event::Claim(it, _) | Event::Delete(it) | Event::Release(it) = &event
                && is_held(it)
            {
                touched.push(it.to_string());
            }
            match event {
                Event::Claim(it, pods) => world.claim(NAMESPACES[it % 3], &it.to_string(), json!({"pods": pods})),
                Event::Delete(it) => drop(world.claims.remove(&it.to_string())),
                Event::Release(it) => world.release(&it.to_string()),
                Event::StartPods(it) => while world.start_pod(NAMESPACES[it]) {},
                Event::EndPod(it) => world.pods.get_mut(NAMESPACES[it]).into_iter().for_each(|it| *it = 0.max(*it - 1)),
                Event::Recount(it) => world.recount(NAMESPACES[it]),
                Event::Begin => pending.extend(world.begin("p").into_iter().flatten()),
                Event::Land(_) if pending.is_empty() => {}
                Event::Land(it) => world.land(pending.remove(it.index(pending.len()))),
                Event::Rest => world.rest(),
            }
            let pool = world.pool();
            prop_assert!(pool.claimed.get("pods") <= PODS.into());
            for name in NAMESPACES {
                let recorded = total(pool.grants.iter().filter(|it| it.namespace == name)).get("pods");
                let running = world.pods.get(name).copied().unwrap_or_default();
                prop_assert!(world.enforced(name).get("pods") <= recorded, "{name} may use too much");
                prop_assert!(Quantity::from(running) <= recorded, "{name} uses too much");
            }
            for grant in before.iter().filter(|it| !touched.contains(&it.name)) {
                prop_assert!(pool.grants.contains(grant), "{grant:?} is displaced");
            }
        }

        world.pods.clear();
        world.rest();
        for (name, claim) in &world.claims {
            let is_held = world.pool().grants.iter().any(|it| it.name == *name);
            let conditions = &claim.status.as_ref().unwrap().conditions;
            prop_assert!(crate::quota::pool::holds(conditions, "Ready"));
            let is_empty = claim.spec.claim["pods"].0 == "0";
            prop_assert!(!(is_empty && is_held));
            prop_assert_eq!(crate::quota::pool::holds(conditions, "Exhausted"), !is_held && !is_empty);
        }
        prop_assert!(world.pool().grants.iter().all(|it| world.claims.contains_key(&it.name)));
    }
}
