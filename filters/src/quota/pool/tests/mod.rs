//! The life of a pool and its claims, run to rest in memory.

mod properties;
mod world;

use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};
use serde_json::{from_value, json};

use self::world::World;
use super::{
    Grant, listed,
    queue::{Part, Turn, allocate},
};
use crate::{index::NamespaceFacts, quota::Amounts};

fn of_pods(pods: i64, config: serde_json::Value) -> World {
    World::new(json!({"quota": {"hard": {"pods": pods}}, "config": config}))
}

/// The reason and message of a condition of a claim.
fn said(world: &World, claim: &str, kind: &str) -> String {
    let conditions = &world.claims[claim].status.as_ref().unwrap().conditions;
    let condition = conditions.iter().find(|it| it.type_ == kind).unwrap();
    format!("{}: {}", condition.reason, condition.message)
}

fn holders(world: &World) -> Vec<&str> {
    world.pool().grants.iter().map(|it| it.name.as_str()).collect()
}

#[test]
fn claims_stack_on_the_defaults_which_are_used_first_and_cost_the_pool_nothing() {
    let quota = json!({"hard": {"pods": 4, "memory": "2Gi"}});
    let mut world = World::new(json!({"quota": quota, "defaults": {"pods": 1, "secrets": 3}}));
    world.claim("a", "older", json!({"pods": 2}));
    world.claim("a", "newer", json!({"pods": 2}));
    for expected in
        [["Unused"; 2], ["Unused"; 2], ["InUse", "Unused"], ["InUse", "Unused"], ["InUse"; 2]]
    {
        world.rest();
        let found = ["older", "newer"].map(|it| said(&world, it, "Bound"));
        assert!(found.iter().zip(expected).all(|(it, reason)| it.starts_with(reason)), "{found:?}");
        assert!(world.start_pod("a"));
    }
    assert!(!world.start_pod("a"));
    assert_eq!(listed(&world.enforced("b")), "pods=1, secrets=3");
    world.edit_pool(|it| it.spec.config.defaults_zero = true);
    world.rest();
    assert_eq!(listed(&world.enforced("a")), "memory=0, pods=5, secrets=3");
}

#[test]
fn an_ordered_queue_holds_back_only_those_who_want_the_same_resource() {
    let table = [
        (false, "Unused: claim is unused", "available: memory=512Mi", "2Gi"),
        (
            true,
            "QueueExhausted: requested: memory=512Mi, queued: memory=2Gi",
            "available: memory=1Gi",
            "2560Mi",
        ),
    ];
    for (is_ordered, small, left, requesting) in table {
        let quota = json!({"hard": {"pods": 4, "memory": "1Gi"}});
        let mut world = World::new(json!({"quota": quota, "config": {"orderedQueue": is_ordered}}));
        world.claim("a", "large", json!({"memory": "2Gi", "pods": 1}));
        world.claim("b", "small", json!({"memory": "512Mi"}));
        world.claim("b", "other", json!({"pods": 1}));
        world.rest();
        assert_eq!(
            said(&world, "large", "Bound"),
            format!("PoolExhausted: requested: memory=2Gi, {left}")
        );
        assert_eq!(said(&world, "small", "Bound"), small);
        assert!(holders(&world).contains(&"other"));
        let status = json!(world.pool().object.status);
        assert_eq!(status["exhaustions"]["memory"]["requesting"], requesting);
    }
}

#[test]
fn claims_of_one_second_are_served_by_name() {
    let mut world = of_pods(1, json!({}));
    for (namespace, name) in [("a", "y"), ("b", "x")] {
        world.claim(namespace, name, json!({"pods": 1}));
        world.edit_claim(name, |it| {
            it.metadata.creation_timestamp = Some(Time(Timestamp::UNIX_EPOCH))
        });
    }
    world.rest();
    assert_eq!(holders(&world), ["x"]);
}

#[test]
fn a_released_claim_yields_to_older_ones_and_keeps_its_place_before_newer_ones() {
    let mut world = of_pods(2, json!({}));
    for (name, pods) in [("older", 3), ("it", 2), ("newer", 2)] {
        world.claim("a", name, json!({"pods": pods}));
    }
    for (older, expected) in [(3, "it"), (2, "older")] {
        world.rest();
        world.claim("a", "older", json!({"pods": older}));
        world.release("it");
        world.rest();
        assert_eq!(holders(&world), [expected]);
        assert_eq!(world.claims["it"].metadata.annotations, None);
    }
}

#[test]
fn what_a_deleted_claim_held_is_not_granted_again_while_it_is_in_use() {
    let mut world = of_pods(1, json!({}));
    world.claim("a", "first", json!({"pods": 1}));
    world.claim("b", "second", json!({"pods": 1}));
    world.rest();
    assert!(world.start_pod("a"));
    world.claims.remove("first");
    world.rest();
    assert_eq!((holders(&world), listed(&world.enforced("a"))), (vec!["first"], "pods=0".into()));
    world.pods.clear();
    world.rest();
    assert_eq!(holders(&world), ["second"]);
}

#[test]
fn a_namespace_gives_back_when_it_leaves_or_has_finished_terminating() {
    let mut world = of_pods(2, json!({}));
    world.claim("a", "leaving", json!({"pods": 1}));
    world.claim("b", "ending", json!({"pods": 1}));
    world.rest();
    world.cluster = world.cluster.clone().labelled("a", json!({}));
    let ending =
        NamespaceFacts { terminating: true, ..(**world.cluster.0.namespace("b").unwrap()).clone() };
    world.cluster.0.set_namespace("b", Some(ending));
    world.claims.remove("ending");
    world.quotas.remove("b");
    world.rest();
    assert_eq!(Vec::from_iter(world.quotas.keys()), ["c"]);
    assert!(said(&world, "leaving", "Assigned").contains("\"p\" not found"));
    assert_eq!(holders(&world), ["ending"]);
    world.cluster.0.set_namespace("b", None);
    world.rest();
    assert!(holders(&world).is_empty());
}

#[test]
fn a_deleted_pool_takes_its_quotas_and_only_if_asked_its_granted_claims() {
    for (takes_claims, left) in [(false, vec!["granted", "queued"]), (true, vec!["queued"])] {
        let mut world = of_pods(1, json!({"deleteBoundResources": takes_claims}));
        world.claim("a", "granted", json!({"pods": 1}));
        world.claim("a", "queued", json!({"pods": 1}));
        world.rest();
        world.edit_pool(|it| it.metadata.deletion_timestamp = Some(Time(Timestamp::UNIX_EPOCH)));
        world.rest();
        assert_eq!(Vec::from_iter(world.claims.keys()), left);
        assert!(world.claims.values().all(|it| it.status.as_ref().unwrap().pool.is_none()));
        assert!(world.quotas.is_empty());
        assert!(world.pool().object.metadata.finalizers.iter().all(Vec::is_empty));
    }
}

#[test]
fn a_pool_that_was_spoilt_unjudged_keeps_what_it_gave_and_gives_no_more() {
    let table = [
        (json!({"quota": {"hard": {"pods": "lots"}}, "selectors": [{}]}), "spec.quota.hard"),
        (
            json!({"quota": {"hard": {"pods": 9}}, "selectors": [{"matchLabels": {"": ""}}]}),
            "spec.selectors[0]",
        ),
        (
            json!({"quota": {"hard": {"pods": 1}}, "selectors": [{}]}),
            "below what is claimed, by pods=1",
        ),
        (
            json!({"quota": {"hard": {"pods": 9, "storage": 1}}, "selectors": [{}]}),
            "is not a resource",
        ),
        (
            json!({"quota": {"hard": {"pods": 9}, "scopes": ["Best"]}, "selectors": [{}]}),
            "scopes[0]",
        ),
        (
            json!({"quota": {"scopes": ["VolumeAttributesClass"]}, "selectors": [{}]}),
            "a limit on \"pods\"",
        ),
    ];
    for (spec, cause) in table {
        let mut world = of_pods(3, json!({}));
        world.claim("a", "before", json!({"pods": 2}));
        world.rest();
        world.edit_pool(|it| it.spec = from_value(spec).unwrap());
        world.claim("b", "after", json!({"pods": 1}));
        world.rest();
        assert_eq!(
            (holders(&world), listed(&world.enforced("a"))),
            (vec!["before"], "pods=2".into())
        );
        let ready = &world.pool().object.status.as_ref().unwrap().conditions[0];
        assert!(ready.status == "False" && ready.message.contains(cause), "{ready:?}");
    }
}

#[test]
fn a_bad_or_empty_claim_holds_up_nobody_else() {
    let mut world = of_pods(1, json!({"orderedQueue": true}));
    world.claim("a", "negative", json!({"pods": -1}));
    world.claim("a", "foreign", json!({"pods": 1, "cpu": 1}));
    world.claim("a", "empty", json!({}));
    world.claim("a", "zero", json!({"pods": 0}));
    world.claim("b", "good", json!({"pods": 1}));
    world.rest();
    assert!(said(&world, "negative", "Ready").contains("may not be negative"));
    assert!(said(&world, "foreign", "Ready").contains("has no \"cpu\", only: pods"));
    for claim in ["empty", "zero", "good"] {
        assert_eq!(said(&world, claim, "Bound"), "Unused: claim is unused");
    }
    assert_eq!(holders(&world), ["good"]);
}

#[test]
fn the_record_fits_in_an_object_and_nobody_fills_it_alone() {
    let table = [
        (1, None, 1, Part::Namespace, 250),
        (50, Some("oak"), 1, Part::Tenant, 1000),
        (50, None, 1, Part::Whole, 4000),
        (1, None, 16, Part::Namespace, 15),
        (50, Some("oak"), 16, Part::Tenant, 62),
        (50, None, 16, Part::Whole, 195),
    ];
    for (namespaces, tenant, resources, part, expected) in table {
        let width = if resources == 1 { 4 } else { 250 };
        let each = |it: i64| {
            Amounts::from_iter((0..resources).map(|n| (format!("{n:width$}"), it.into())))
        };
        let grant = |it: usize| Grant {
            namespace: format!("{:02}", it % namespaces),
            name: "c".into(),
            uid: "u".into(),
            amounts: each(1),
        };
        let claims = Vec::from_iter((0..=expected).map(grant));
        let turns = allocate(&each(9999), (&[], &Vec::from_iter(&claims)), false, &|_| tenant);
        assert_eq!(turns[expected - 1..], [Turn::Granted, Turn::Crowded(part)], "{expected}");
    }
}

#[test]
fn a_grant_that_its_quota_never_took_is_struck_without_naming_it_there() {
    let mut world = of_pods(1, json!({}));
    world.rest();
    let grant = json!({"name": "old", "namespace": "a", "uid": "old", "claims": {"storage": 1}});
    world.edit_pool(|it| it.status = from_value(json!({"claims": {"a": [grant]}})).unwrap());
    world.begin("p").into_iter().flatten().for_each(|it| world.land(it));
    assert_eq!(world.quotas["a"].spec.as_ref().unwrap().hard, None);
    world.rest();
    assert!(holders(&world).is_empty());
}

#[test]
fn a_claim_with_no_pool_is_assigned_once_one_has_room() {
    let mut world = of_pods(1, json!({}));
    for name in ["first", "second"] {
        world.claim("a", name, json!({"pods": 1}));
        world.edit_claim(name, |it| it.spec.pool.clear());
    }
    world.rest();
    assert!(said(&world, "second", "Ready").starts_with("Unassigned"));
    world.claims.remove("first");
    world.rest();
    assert_eq!(holders(&world), ["second"]);
}
