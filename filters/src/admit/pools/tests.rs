//! What is refused of pools and claims, and which pool a claim is given.

use serde_json::{Value, json};

use super::*;
use crate::fixtures::{Cluster, Trial};

fn object(kind: &str, spec: Value) -> Value {
    let metadata = json!({"name": "it", "uid": "it"});
    json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": kind, "metadata": metadata, "spec": spec})
}

fn claim(pool: &str, pods: &str) -> Value {
    object("ResourcePoolClaim", json!({"pool": pool, "claim": {"pods": pods}}))
}

fn everywhere(hard: Value) -> Value {
    json!({"selectors": [{}], "quota": {"hard": hard}})
}

fn record() -> Value {
    json!({"claims": {"oak-web": [{"name": "it", "namespace": "oak-web", "uid": "it", "claims": {"pods": 2}}]}})
}

/// `near` has granted `it` two of its three Pods.
fn cluster() -> Cluster {
    let elsewhere =
        json!({"selectors": [{"matchLabels": {"a": "b"}}], "quota": {"hard": {"pods": 99}}});
    (Cluster::oak(json!({})).namespace("tools", None))
        .pool("far", elsewhere, Value::Null)
        .pool("memory", everywhere(json!({"memory": "1Gi"})), Value::Null)
        .pool("near", everywhere(json!({"pods": 3})), record())
        .pool("wide", everywhere(json!({"pods": 9})), Value::Null)
}

#[track_caller]
fn expect(trial: Trial<'_>, refusal: Option<&str>) {
    let found = trial.violations();
    assert_eq!(found.len(), refusal.iter().len(), "{found:?}, expected {refusal:?}");
    assert!(refusal.is_none_or(|it| found[0].contains(it)), "{found:?}");
}

#[test]
fn a_claim_with_no_pool_gets_the_first_that_selects_its_namespace_and_has_room() {
    let cluster = cluster();
    for (pods, expected) in [("1", "near"), ("2", "wide"), ("10", "")] {
        let (stored, findings) = cluster.write(claim("", pods)).run();
        assert!(!findings.is_refused());
        assert_eq!(stored["spec"]["pool"], expected);
        assert_eq!(stored["metadata"]["labels"][LABEL].as_str().unwrap_or_default(), expected);
    }
    let replaced = Trial { old: Some(claim("near", "2")), ..cluster.write(claim("", "2")) };
    assert_eq!(replaced.run().0["spec"]["pool"], "near");
}

#[test]
fn a_claim_that_is_used_keeps_its_pool_and_amounts_in_a_tenant_or_outside() {
    let cluster = cluster();
    let mut released = claim("near", "2");
    released["metadata"]["annotations"] = json!({RELEASE: "true"});
    let table = [
        (None, Some("cannot be deleted while the claim is used in ResourcePool \"near\"")),
        (Some(claim("wide", "2")), Some("spec.pool cannot be changed")),
        (Some(claim("near", "3")), Some("spec.claim cannot be changed")),
        (Some(released), Some("release\"] cannot be set")),
        (Some(claim("near", "2000m")), None),
    ];
    for (new, refusal) in table {
        for (bound, namespace) in [("True", "oak-web"), ("True", "tools"), ("False", "oak-web")] {
            let (mut old, mut object) = (claim("near", "2"), new.clone());
            old["status"] = json!({"conditions": [{
                "type": "Bound", "status": bound, "reason": "", "message": "",
                "lastTransitionTime": "2030-01-01T00:00:00Z",
            }]});
            for version in object.iter_mut().chain([&mut old]) {
                version["metadata"]["namespace"] = namespace.into();
            }
            let trial = Trial { old: Some(old), object, ..cluster.write(Value::Null) };
            expect(trial, refusal.filter(|_| bound == "True"));
        }
    }
}

#[test]
fn a_pool_does_not_shrink_below_what_is_claimed() {
    let cluster = cluster();
    let pool = |hard| object("ResourcePool", everywhere(hard));
    let table = [
        (3, json!({"pods": 2}), None),
        (3, json!({"pods": 1}), Some("lowered to 1 while 2 is claimed")),
        (3, json!({"cpu": 1}), Some("cannot be removed")),
        (0, json!({"pods": 1}), None),
    ];
    for (before, after, refusal) in table {
        let mut old = pool(json!({"pods": before, "cpu": 1}));
        old["status"] = record();
        expect(Trial { old: Some(old), ..cluster.write(pool(after)) }, refusal);
    }
}

#[test]
fn what_a_resource_quota_would_refuse_or_round_is_refused() {
    let cluster = cluster();
    let asking = |amounts| object("ResourcePoolClaim", json!({"pool": "near", "claim": amounts}));
    let mut long = claim("near", "1");
    long["metadata"]["name"] = "a".repeat(64).into();
    let unselective = json!({"quota": {}, "selectors": [{"matchLabels": {"a b": "c"}}]});
    let scoped = |scope, hard, defaults| {
        object(
            "ResourcePool",
            json!({"quota": {"hard": hard, "scopes": [scope]}, "defaults": defaults}),
        )
    };
    let (pods, secrets, none) = (|| json!({"pods": 1}), || json!({"secrets": 1}), || json!({}));
    let table = [
        (scoped("BestEfort", pods(), none()), "spec.quota.scopes[0]: \"BestEfort\" is not one of"),
        (scoped("BestEffort", secrets(), none()), "cannot narrow a limit on \"secrets\""),
        (scoped("BestEffort", pods(), secrets()), "cannot narrow a limit on \"secrets\""),
        (
            scoped("BestEffort", json!({"storage": 1}), none()),
            "hard[\"storage\"]: is not a resource",
        ),
        (scoped("BestEffort", pods(), json!({"pod": 1})), "defaults[\"pod\"]: is not a resource"),
        (claim("near", "-1"), "may not be negative"),
        (claim("near", "1.5"), "must be a whole number"),
        (claim("near", "many"), "spec.claim[\"pods\"]: a quantity is"),
        (claim("../secrets", "1"), "spec.pool: is not a name"),
        (asking(json!({"cpu": "1u"})), "a multiple of 1m"),
        (asking(json!({"cpu": "1e20"})), "more than a ResourceQuota holds"),
        (asking(json!(["cpu"])), "cannot be read"),
        (long, "at most 63 characters"),
        (object("ResourcePool", everywhere(json!({"cpu": "x"}))), "spec.quota.hard[\"cpu\"]"),
        (object("ResourcePool", unselective), "spec.selectors[0]"),
    ];
    for (object, refusal) in table {
        expect(cluster.write(object), Some(refusal));
    }
}
