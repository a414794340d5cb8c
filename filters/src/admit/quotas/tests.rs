//! What each write asks of a quota, as tables.

use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    admit::{Operation, Target, inspections, may_inspect},
    fixtures::{Cluster, Trial, user},
    quota::{Amounts, Counted, Measure, Meter, Named, ObjectKind, Quota, QuotaId, Reach},
};

#[test]
fn a_write_asks_for_what_it_adds_and_may_always_shrink() {
    let cluster = under(counted("apps", "Deployment"), &[]);
    let table = [
        (None, Some(json!({"replicas": 3})), "replicas=3"),
        (None, Some(json!({"replicas": 0, "unlimited": 1})), ""),
        (None, Some(json!({"replicas": 2, "disks": -5})), "replicas=2"),
        (Some(json!({"replicas": 3})), Some(json!({"replicas": 5})), "replicas=2"),
        (Some(json!({"replicas": 3})), Some(json!({"replicas": 1, "disks": 1})), "disks=1"),
        (Some(json!({"disks": -5})), Some(json!({"disks": -2})), "disks=3"),
        (Some(json!({"disks": -5})), None, ""),
        (None, Some(json!({"objection": "must say more"})), "must say more"),
        (Some(json!({})), Some(json!({"objection": "must say more"})), ""),
        (None, Some(json!({"fault": "a"})), "it cannot be measured: a"),
        (Some(json!({"replicas": 1})), Some(json!({"fault": "a"})), "it cannot be measured: a"),
        (Some(json!({"fault": "a"})), Some(json!({"fault": "b"})), "it cannot be measured: b"),
        (Some(json!({"fault": "a"})), Some(json!({"fault": "a", "other": true})), ""),
        (
            Some(json!({"fault": "a"})),
            Some(json!({"fault": "a", "disks": 1})),
            "it cannot be measured: a",
        ),
    ];
    for (old, new, expected) in table {
        let case = format!("{old:?} to {new:?}");
        let [old, object] = [old, new].map(|it| it.map(deployment));
        assert_eq!(asked(Trial { old, object, ..cluster.write(Value::Null) }), expected, "{case}");
    }
}

#[test]
fn under_a_faulty_quota_nothing_is_created_or_grows() {
    let cluster = under(counted("apps", "Deployment"), &["bad path"]);
    let refusal = "nothing can be added until its quota is corrected: bad path";
    for (old, new, expected) in [(None, 0, refusal), (Some(2), 3, refusal), (Some(2), 1, "")] {
        let sized = |replicas: i32| deployment(json!({"replicas": replicas}));
        assert_eq!(asked(Trial { old: old.map(sized), ..cluster.write(sized(new)) }), expected);
    }
    let unmeasured = |size: &str| deployment(json!({"fault": "a", "size": size}));
    for (new, expected) in [(unmeasured("large"), refusal), (finalized(unmeasured("small")), "")] {
        assert_eq!(asked(Trial { old: Some(unmeasured("small")), ..cluster.write(new) }), expected);
    }
}

#[test]
fn another_version_cannot_slip_past_a_quota_that_reads_content() {
    let reading = Counted { version: Some("v2".into()), ..counted("apps", "Deployment") };
    let refusal = "its quota can measure it only with apiVersion apps/v2";
    let with = |metadata: Value| {
        let mut object = deployment(json!({"replicas": 1}));
        object["metadata"]["labels"] = metadata;
        object
    };
    let mut annotated = with(json!({}));
    annotated["metadata"]["annotations"] = json!({"cost": "9"});
    let table = [
        (None, deployment(json!({"replicas": 0})), refusal),
        (Some(with(json!({}))), deployment(json!({"replicas": 1, "moved": 9})), refusal),
        (Some(with(json!({}))), with(json!({"team": "a"})), refusal),
        (Some(with(json!({}))), annotated, refusal),
        (Some(with(json!({}))), finalized(with(json!({}))), ""),
        (Some(with(json!({"unselected": ""}))), with(json!({})), refusal),
    ];
    let cluster = under(reading.clone(), &[]);
    for (old, new, expected) in table {
        assert_eq!(asked(Trial { old, ..cluster.write(new) }), expected);
    }
    let cluster = under(Counted { reads_content: false, ..reading }, &[]);
    assert_eq!(asked(cluster.write(with(json!({})))), "replicas=1");
}

#[test]
fn scaling_is_charged_as_a_change_of_the_replicas() {
    let cluster = under(counted("apps", "Deployment"), &[]);
    let others = vec![("deployments", deployment(json!({"replicas": 2, "disks": 7})))];
    let table = [(json!({"replicas": 5}), "replicas=3"), (json!({}), "")];
    for (spec, expected) in table {
        let (old, others) = (Some(others[0].1.clone()), others.clone());
        let scale = cluster.write(deployment(spec));
        assert_eq!(asked(Trial { old, others, subresource: Some("scale"), ..scale }), expected);
    }
}

#[test]
fn everybody_is_charged_but_for_the_resource_quotas_that_we_keep() {
    let cluster = under(counted("", "ResourceQuota"), &[]);
    let table = [
        ("tenantgate", "controller", ""),
        ("tenantgate", "resources", "disks=1"),
        ("root", "controller", "disks=1"),
    ];
    for (writer, mark, expected) in table {
        let metadata =
            json!({"namespace": "free", "labels": {"projectcapsule.dev/managed-by": mark}});
        let object = json!({
            "apiVersion": "v1", "kind": "ResourceQuota", "metadata": metadata, "spec": {"disks": 1},
        });
        let user = user(writer, &["system:masters"]);
        assert_eq!(asked(Trial { user, ..cluster.write(object) }), expected, "{writer} {mark}");
    }
}

#[test]
fn only_the_writes_that_can_add_to_a_quota_are_inspected() {
    use Operation::{Create, Delete, Update};
    let by_plural = Counted { named: Named::Plural("pods".into()), ..counted("", "") };
    let fixed = Counted { can_grow: false, ..counted("", "Pod") };
    let table = [
        (by_plural.clone(), Create, "", true),
        (by_plural.clone(), Update, "resize", true),
        (by_plural.clone(), Update, "status", false),
        (by_plural, Delete, "", false),
        (counted("", "Pod"), Update, "ephemeralcontainers", true),
        (fixed.clone(), Create, "", true),
        (fixed, Update, "", false),
        (counted("apps", "Pod"), Create, "", false),
        (counted("", "*"), Create, "", false),
        (counted("{{", "Pod"), Create, "", false),
    ];
    for (counted, operation, subresource, expected) in table {
        let case = format!("{counted} {operation:?} {subresource}");
        let Cluster(snapshot) = under(counted, &[]).namespace("other", None);
        let target = Target { group: "", kind: "Pod", plural: "pods", subresource, operation };
        let [free, other] = ["free", "other"].map(|it| &**snapshot.namespace(it).unwrap());
        assert_eq!(!inspections(&target, Some(free), &snapshot).is_empty(), expected, "{case}");
        assert!(may_inspect("", free, &snapshot) || !expected, "{case}");
        assert!(!may_inspect("", other, &snapshot), "{case}");
    }
}

/// Each number in `spec` is an amount.
#[derive(Debug)]
struct Numbers([Counted; 1]);

impl Meter for Numbers {
    fn counted(&self) -> &[Counted] {
        &self.0
    }

    fn measure(&self, _: &ObjectKind, object: &Value, _: Timestamp) -> Measure {
        let is_selected = object["metadata"]["labels"]["unselected"].is_null();
        let fields = object["spec"].as_object().filter(|_| is_selected).into_iter().flatten();
        let amounts = fields.filter_map(|(name, it)| Some((name.clone(), it.as_i64()?.into())));
        let fault = object["spec"]["fault"].as_str().map(Into::into);
        Measure { amounts: amounts.collect(), fault, until: None }
    }

    fn objection(&self, _: &ObjectKind, object: &Value) -> Option<String> {
        object["spec"]["objection"].as_str().map(Into::into)
    }
}

fn counted(group: &str, kind: &str) -> Counted {
    let (group, named) = (group.into(), Named::Kind(kind.into()));
    Counted { group, version: None, named, reads_content: true, can_grow: true }
}

/// With the namespace `free`, which is of no Tenant.
fn under(counted: Counted, faults: &[&str]) -> Cluster {
    let mut cluster = Cluster::default().namespace("free", None);
    let id = QuotaId::Custom { namespace: "free".into(), name: "cap".into() };
    let quota = Quota {
        id: id.clone(),
        uid: String::new(),
        limits: Amounts::from_iter(["replicas", "disks"].map(|it| (it.into(), 9.into()))),
        reach: Reach::Namespace("free".into()),
        meter: Arc::new(Numbers([counted])),
        basis: String::new(),
        faults: faults.iter().map(ToString::to_string).collect(),
    };
    cluster.0.set_quota(&id, Some(quota));
    cluster
}

fn deployment(spec: Value) -> Value {
    let metadata = json!({"namespace": "free", "name": "web"});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec})
}

fn finalized(mut object: Value) -> Value {
    object["metadata"]["finalizers"] = json!(["example.com/hold"]);
    object
}

/// The shares, and the reasons for a refusal.
fn asked(trial: Trial<'_>) -> String {
    let findings = trial.run().1;
    assert!(findings.violations.iter().all(|it| it.source == r#"CustomQuota "cap""#));
    let amounts = findings.shares.iter().flat_map(|it| it.amounts.iter());
    let amounts = amounts.map(|(name, amount)| format!("{name}={amount}"));
    Vec::from_iter(amounts.chain(findings.violations.iter().map(|it| it.problem.clone()))).join(" ")
}
