mod interleavings;

use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use tenantgate_api::{ObjectRef, QuantityLedgerStatus};

use super::{
    account::{Balance, Claim, Denial, MOST_OF_A_NAMESPACE, MOST_RESERVATIONS},
    *,
};
use crate::{fixtures, index::Snapshot};

/// An object uses its `size`.
#[derive(Debug)]
struct Sizes;

impl Meter for Sizes {
    fn counted(&self) -> &[Counted] {
        &[]
    }

    fn measure(&self, _: &ObjectKind, object: &Value, _: Timestamp) -> Measure {
        let size = object["size"].as_i64().unwrap();
        Measure { amounts: Amounts::of(Amounts::SOLE, size.into()), ..Measure::default() }
    }
}

fn quota(limits: Amounts) -> Quota {
    Quota {
        id: QuotaId::GlobalCustom("sizes".into()),
        uid: "uid".into(),
        limits,
        reach: Reach::Namespace("a".into()),
        meter: Arc::new(Sizes),
        basis: "basis".into(),
        faults: Vec::new(),
    }
}

fn amounts(written: Value) -> Amounts {
    Amounts::parse(&serde_json::from_value(written).unwrap()).unwrap()
}

fn claim(id: &str, quota: &Arc<Quota>, amounts: Amounts) -> Claim {
    let object =
        ObjectRef { kind: "Box".into(), namespace: Some("a".into()), ..ObjectRef::default() };
    let share = Share { quota: quota.clone(), amounts };
    Claim { id: id.into(), share, object, replaces: None, dry_run: false }
}

fn ledger(used: Value) -> QuantityLedgerStatus {
    let account =
        json!({"stamp": "", "basis": "basis", "kinds": ["Box"], "namespaces": ["a"], "used": used});
    serde_json::from_value(json!({"account": account})).unwrap()
}

fn at(seconds: i64) -> Timestamp {
    Timestamp::from_second(1_900_000_000 + seconds).unwrap()
}

#[test]
fn a_claim_fits_beside_what_is_used_and_reserved_or_is_told_by_how_much_it_does_not() {
    let quota = Arc::new(quota(amounts(json!({"cpu": "2", "memory": "1Gi"}))));
    let mut status = ledger(json!({"cpu": "1500m", "memory": "512Mi"}));
    let first = claim("first", &quota, amounts(json!({"cpu": "400m"})));
    Balance::of(&mut status, at(0)).claim(&first).unwrap();

    let cpu = "exceeded quota on cpu: the limit is 2, 1900m in use";
    let settled = "exceeded quota on cpu: the limit is 2, 1500m in use";
    let reserved = "of the use, 400m is reserved for writes not seen yet";
    let memory = "memory: the limit is 1Gi, 512Mi in use, 513Mi requested";
    let table = [
        (1, json!({"cpu": "100m", "memory": "512Mi"}), "fits".into()),
        (1, json!({"cpu": "101m"}), format!("for now {cpu}, 101m requested; {reserved}")),
        (9, json!({"cpu": "101m"}), format!("{cpu}, 101m requested; {reserved}")),
        (999, json!({"cpu": "101m"}), format!("{cpu}, 101m requested; {reserved}")),
        (1, json!({"memory": "513Mi"}), format!("exceeded quota on {memory}")),
        (
            1,
            json!({"cpu": "1", "memory": "513Mi"}),
            format!("{settled}, 1 requested; and on {memory}"),
        ),
    ];
    for (age, requested, expected) in table {
        let second = claim("second", &quota, amounts(requested.clone()));
        let verdict = match Balance::of(&mut status.clone(), at(age)).claim(&second) {
            Ok(()) => "fits".into(),
            Err(Denial::Contended(shortfall)) => format!("for now {shortfall}"),
            Err(Denial::Exceeded(shortfall)) => shortfall.to_string(),
            Err(other) => format!("{other:?}"),
        };
        assert_eq!(verdict, expected, "{requested} after {age} s");
    }
}

#[test]
fn a_dry_run_and_a_repeated_claim_reserve_nothing() {
    let quota = Arc::new(quota(amounts(json!({"usage": "2"}))));
    let (mut status, one) = (ledger(json!({"usage": "1"})), amounts(json!({"usage": "1"})));
    let mut balance = Balance::of(&mut status, at(0));
    balance.claim(&Claim { dry_run: true, ..claim("trial", &quota, one.clone()) }).unwrap();
    balance.claim(&claim("real", &quota, one.clone())).unwrap();
    balance.claim(&claim("real", &quota, one.clone())).unwrap();
    balance.claim(&claim("other", &quota, one)).unwrap_err();
    balance.close();
    let shown = json!(status);
    assert_eq!((&shown["reserved"], &shown["allocated"]), (&json!("1"), &json!("2")));
}

#[test]
fn nothing_fits_a_ledger_that_has_not_counted_it_or_is_full() {
    let quota = Arc::new(quota(amounts(json!({"usage": "1M"}))));
    let claim = |id: &str| claim(id, &quota, amounts(json!({"usage": "1"})));
    let spoilers: [fn(&mut Value); 5] = [
        |status| status["account"] = Value::Null,
        |status| status["account"]["basis"] = json!("older"),
        |status| status["account"]["kinds"] = json!(["Box.other.example"]),
        |status| status["account"]["namespaces"] = json!(["b"]),
        |status| status["account"]["used"]["usage"] = json!("many"),
    ];
    for spoil in spoilers {
        let mut status = json!(ledger(json!({})));
        spoil(&mut status);
        let verdict = Balance::of(&mut serde_json::from_value(status.clone()).unwrap(), at(0))
            .claim(&claim("a"));
        assert_eq!(verdict, Err(Denial::Uncounted), "{status}");
    }
    let mut status = ledger(json!({}));
    status.account.as_mut().unwrap().namespaces = Vec::from_iter((0..10).map(|it| it.to_string()));
    let mut balance = Balance::of(&mut status, at(0));
    let granted = (0..10).map(|namespace| {
        let verdicts = (0..200).map(|number| {
            let mut claim = claim(&format!("{namespace}/{number}"));
            claim.object.namespace = Some(namespace.to_string());
            balance.claim(&claim).inspect_err(|denial| assert_eq!(*denial, Denial::Crowded))
        });
        verdicts.flatten().count()
    });
    let granted = Vec::from_iter(granted);
    assert_eq!((granted[0], granted.iter().sum()), (MOST_OF_A_NAMESPACE, MOST_RESERVATIONS));
}

#[test]
fn a_write_that_is_tried_again_renews_its_reservation() {
    let quota = Arc::new(quota(amounts(json!({"usage": "1"}))));
    let (mut status, claim) =
        (ledger(json!({})), claim("a", &quota, amounts(json!({"usage": "1"}))));
    for seconds in [0, 119] {
        Balance::of(&mut status, at(seconds)).claim(&claim).unwrap();
    }
    assert_eq!(Vec::from_iter(status.reservations.iter().map(|it| is_live(it, at(200)))), [true]);
}

#[test]
fn the_index_follows_which_namespaces_a_quota_reaches() {
    let selecting = |value: &str| {
        let written: LabelSelector =
            serde_json::from_value(json!({"matchLabels": {"team": value}})).unwrap();
        let compiled = (&written).try_into().unwrap();
        Quota { reach: Reach::Selected(vec![(written, compiled)]), ..quota(Amounts::default()) }
    };
    let id = selecting("x").id;
    let reached = |snapshot: &Snapshot| {
        let listed = snapshot.quota_namespaces().get(&id).into_iter().flatten().cloned();
        let found = snapshot.namespaces().filter(|it| !snapshot.quotas_in(it).is_empty());
        let listed = Vec::from_iter(listed);
        assert_eq!(listed, Vec::from_iter(found.map(|it| it.name.clone())));
        listed
    };
    let cluster = fixtures::Cluster::default().namespace("a", None).namespace("b", None);
    let mut cluster = cluster.labelled("a", json!({"team": "x"}));
    cluster.0.set_quota(&id, Some(selecting("x")));
    assert_eq!(reached(&cluster.0), ["a"]);
    cluster = cluster.labelled("b", json!({"team": "x"})).labelled("a", json!({"team": "y"}));
    assert_eq!(reached(&cluster.0), ["b"]);

    let mut unseen = (**cluster.0.namespace("b").unwrap()).clone();
    unseen.name = "newer".into();
    assert_eq!(cluster.0.quotas_in(&unseen).len(), 1);

    cluster.0.set_quota(&id, Some(selecting("y")));
    assert_eq!(reached(&cluster.0), ["a"]);
    cluster.0.set_quota(&id, None);
    assert_eq!(reached(&cluster.0), [""; 0]);
}
