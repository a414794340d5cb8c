//! Tables for what the end-to-end comparison with kube-controller-manager cannot reach.

use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, from_value, json};
use tenantgate_api::names::{is_label_key, is_label_value};

use super::*;
use crate::{
    admit::validation,
    fixtures::{Cluster, yaml},
    index::Change,
    quota::{Amounts, Measure, ObjectKind, Usage},
};

fn global(name: &str, quota: &str) -> GlobalResourceQuota {
    GlobalResourceQuota::new(name, from_value(json!({"quota": yaml(quota)})).unwrap())
}

fn kind(group: &str, plural: &str) -> ObjectKind {
    ObjectKind { group: group.into(), version: "v1".into(), kind: "".into(), plural: plural.into() }
}

fn amounts(text: &str) -> Amounts {
    Amounts::parse(&from_value(yaml(text)).unwrap()).unwrap()
}

fn measure(quota: &str, kind: &ObjectKind, object: &str, now: &str) -> Measure {
    global_quota(&global("q", quota)).meter.measure(kind, &yaml(object), now.parse().unwrap())
}

fn oak(annotations: Value, spec: &str) -> Tenant {
    let metadata = json!({"name": "oak", "uid": "uid-of-oak", "annotations": annotations});
    let metadata = from_value(metadata).unwrap();
    Tenant { metadata, spec: from_value(yaml(spec)).unwrap(), status: None }
}

#[test]
fn only_what_can_matter_is_read_whole_or_judged_on_update() {
    let table = [
        ("hard: {count/pods: 1}", vec![("pods", false, false)]),
        ("hard: {pods: 1, requests.a.test/gpu: 1}", vec![("pods", true, false)]),
        (
            "hard: {limits.cpu: 1, services: 1}",
            vec![("pods", true, true), ("services", false, false)],
        ),
        ("{hard: {count/pods: 1}, scopes: [Terminating]}", vec![("pods", true, true)]),
        (
            "{hard: {pods: 1, count/jobs.batch: 1}, scopes: [BestEffort]}",
            vec![("pods", true, false)],
        ),
        ("hard: {count/jobs.batch: 1}", vec![("jobs of batch", false, false)]),
        ("hard: {services.nodeports: 1}", vec![("services", true, true)]),
        ("hard: {count/events: 1, limits.a.test/gpu: 1}", vec![]),
    ];
    for (quota, expected) in table {
        let meter = global_quota(&global("q", quota)).meter;
        let found =
            meter.counted().iter().map(|it| (it.to_string(), it.reads_content, it.can_grow));
        let expected = expected.into_iter().map(|(name, reads, grows)| (name.into(), reads, grows));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{quota}");
    }
}

#[test]
fn the_basis_follows_names_and_scopes_and_not_amounts() {
    let basis = |quota| global_quota(&global("q", quota)).basis;
    assert_eq!(basis("hard: {pods: 1}"), basis("hard: {pods: 2}"));
    assert_ne!(basis("hard: {pods: 1}"), basis("hard: {pods: 1, cpu: 1}"));
    assert_ne!(basis("hard: {pods: 1}"), basis("{hard: {pods: 1}, scopes: [BestEffort]}"));
}

#[test]
fn a_deleted_pod_is_only_counted_once_its_grace_has_passed() {
    let pod =
        "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z', deletionGracePeriodSeconds: 30}";
    let at = |now| measure("hard: {pods: 9, count/pods: 9}", &kind("", "pods"), pod, now);
    let (early, late) = (at("2030-01-01T00:00:29Z"), at("2030-01-01T00:00:30Z"));
    let end: Timestamp = "2030-01-01T00:00:30Z".parse().unwrap();
    assert_eq!((early.amounts, early.until), (amounts("{pods: 1, count/pods: 1}"), Some(end)));
    assert_eq!((late.amounts, late.until), (amounts("{count/pods: 1}"), None));
}

#[test]
fn an_amount_that_is_no_quantity_is_a_fault_that_does_not_quote_it() {
    let pod = "spec: {containers: [{resources: {requests: {cpu: 9e99}}}]}";
    let found = measure("hard: {cpu: 1}", &kind("", "pods"), pod, "2030-01-01T00:00:00Z");
    assert_eq!(found.fault.as_deref(), Some("resources holds what is not a quantity"));
}

#[test]
fn containers_must_state_what_is_limited() {
    let two = "containers: [{name: b}, {name: c, resources: {requests: {cpu: 0}}}], \
        initContainers: [{name: a}]";
    let table = [
        (
            "hard: {cpu: 1, limits.memory: 1}",
            "",
            Some("must specify cpu for: a,b; limits.memory for: a,b,c"),
        ),
        ("hard: {cpu: 1}", ", resources: {limits: {memory: 1}}", None),
        ("hard: {pods: 1, ephemeral-storage: 1}", "", None),
        ("{hard: {cpu: 1}, scopes: [Terminating]}", "", None),
    ];
    for (quota, more, expected) in table {
        let pod = yaml(&format!("spec: {{{two}{more}}}"));
        let found = global_quota(&global("q", quota)).meter.objection(&kind("", "pods"), &pod);
        assert_eq!(found.as_deref(), expected, "{quota}");
    }
}

#[test]
fn a_spec_has_the_faults_that_the_api_server_would_find() {
    let selector =
        |it| format!("{{hard: {{pods: 1}}, scopeSelector: {{matchExpressions: [{it}]}}}}");
    let table = [
        ("{}".into(), "hard: must limit at least one"),
        ("hard: {cpus: 1}".into(), r#"hard["cpus"]: is not a resource"#),
        ("hard: {cpu: much}".into(), "is not a quantity"),
        ("hard: {cpu: '-1'}".into(), "is negative"),
        ("hard: {count/jobs.batch: 1500m}".into(), "is not a whole number"),
        ("{hard: {pods: 1}, scopes: [Idle]}".into(), r#"scopes[0]: "Idle" is not one of"#),
        ("{hard: {cpu: 1}, scopes: [BestEffort]}".into(), r#"cannot narrow a limit on "cpu""#),
        ("{hard: {pods: 1}, scopes: [BestEffort, NotBestEffort]}".into(), "no Pod is both"),
        (selector("{scopeName: BestEffort, operator: In, values: [a]}"), "must be Exists"),
        (selector("{scopeName: PriorityClass, operator: In}"), "values: must not be empty"),
        (selector("{scopeName: PriorityClass, operator: Near}"), r#""Near" is not one of"#),
    ];
    for (quota, expected) in table {
        let faults = global_quota(&global("q", &quota)).faults;
        assert!(faults.len() == 1 && faults[0].contains(expected), "{quota}: {faults:?}");
    }
}

#[test]
fn each_faulty_quota_of_a_tenant_is_named() {
    let annotations = json!({
        format!("{LIMIT_PREFIX}notes.a.test_v1"): "3",
        format!("{LIMIT_PREFIX}notes.b.test"): "3",
        format!("{LIMIT_PREFIX}notes.c.test_v1"): "few",
    });
    let tenant = oak(
        annotations,
        "{resourceQuotas: {scope: Namespace, items: [{}, {hard: {cpus: 1}}]}, rules: [
          {quota: [{name: a, hard: {pods: 1}}, {name: B, hard: {pods: 1}}]},
          {quota: [{name: a, hard: {pods: 1}}, {name: c}]}]}",
    );
    assert_eq!(
        Vec::from_iter(validation::tenant(&tenant).iter().map(Fault::path)),
        [
            r#"spec.resourceQuotas.items[1].hard["cpus"]"#,
            r#"metadata.annotations["quota.resources.capsule.clastix.io/notes.b.test"]"#,
            r#"metadata.annotations["quota.resources.capsule.clastix.io/notes.c.test_v1"]"#,
            "spec.rules[0].quota[1].name",
            "spec.rules[1].quota[0].name",
            "spec.rules[1].quota[1].hard",
        ]
    );
    let faulty = tenant_quotas(&tenant).into_iter().map(|it| !it.faults.is_empty());
    assert_eq!(Vec::from_iter(faulty), [false, true]);
}

#[test]
fn a_tenant_keeps_its_quotas_while_it_is_unreadable_and_its_namespaces_when_use_is_reported() {
    let spec = "resourceQuotas: {items: [{hard: {pods: 1}}]}";
    let before = Cluster::default().tenant("oak", yaml(spec)).namespace("oak-web", Some("oak")).0;
    let (mut after, used) = (before.clone(), json!({format!("{USED_PREFIX}notes.a.test_v1"): "2"}));
    let reported = oak(used, spec);
    after.set_tenant("oak", Some(Arc::new(reported.clone())));
    assert_eq!(Vec::from_iter(after.changes_since(&before)), [Change::Tenant("oak".into())]);
    let [old, new] = [&before, &after].map(|it| it.tenant("oak").unwrap().policy());
    assert!(std::ptr::eq(old, new));
    after.set_unreadable_tenant("oak", reported.metadata, "garbled".into());
    assert_eq!(after.quotas().len(), 1);
    after.set_tenant("oak", None);
    assert!(after.quotas().is_empty());
}

#[test]
fn an_edit_may_not_take_away_what_is_held() {
    let before = global("q", "hard: {pods: 5, cpu: 2}").spec;
    let table = [
        ("hard: {pods: 3}", false, None),
        (
            "hard: {pods: 2, cpu: 2}",
            false,
            Some("cannot be lowered to 2 while 3 is used or reserved"),
        ),
        ("hard: {cpu: 2}", false, Some("cannot be removed while 3 is used or reserved")),
        ("hard: {pods: 6, cpu: 2}", true, None),
        (
            "hard: {pods: 4, cpu: 2}",
            true,
            Some("cannot be lowered to 4 while the namespaces' selector"),
        ),
    ];
    for (quota, is_reselected, expected) in table {
        let mut after = global("q", quota).spec;
        after.namespace_selectors.extend(is_reselected.then(Default::default));
        let found = edits::refusals(&before, &after, || Some(amounts("pods: 3")));
        assert_eq!(found.len(), expected.iter().count(), "{quota}: {found:?}");
        assert!(expected.is_none_or(|it| found[0].1.starts_with(it)), "{quota}: {found:?}");
    }
}

#[test]
fn a_rule_selects_within_its_tenant_and_takes_no_quota_of_another() {
    let rule = "rules: [{namespaceSelector: {matchLabels: {capsule.clastix.io/tenant: elm}}, \
        quota: [{name: b-c, hard: {pods: 1}}]}]";
    let ours = rule_quotas(&oak(json!({}), rule)).remove(0);
    let made = ours.correction(None).unwrap();
    let selector = Selector::try_from(&made.spec.namespace_selectors[0]).unwrap();
    for tenant in ["oak", "elm"] {
        assert!(!selector.matches(&[(crate::labels::TENANT.into(), tenant.into())].into()));
    }
    assert!(ours.owns(&made) && ours.correction(Some(&made)).is_none());

    let mut other = oak(json!({}), "rules: [{quota: [{name: c, hard: {pods: 2}}]}]");
    (other.metadata.name, other.metadata.uid) = (Some("oak-b".into()), Some("other".into()));
    let theirs = rule_quotas(&other).remove(0);
    assert_eq!(theirs.name, ours.name);
    assert!(!theirs.owns(&made) && theirs.correction(Some(&made)).is_none());
    assert!(!was_made_for(&TenantRef::of(&other.metadata), &made));
}

#[test]
fn a_mirror_rises_at_once_and_falls_only_when_the_quota_is_calm() {
    let tenant = oak(json!({}), "resourceQuotas: {items: [{hard: {pods: 10}}]}");
    let mirror = Mirror::shared(&tenant_quotas(&tenant)[0], &items(&tenant, QuotaScope::Tenant)[0]);
    let repair = |stored: Option<&Value>, total: Option<u8>, is_busy| {
        let usage = total.map(|total| Usage {
            total: amounts(&format!("pods: {total}")),
            namespaces: [("web".into(), amounts("pods: 1"))].into(),
            items: Vec::new(),
        });
        mirror.as_ref().unwrap().within("web", usage.as_ref()).repair(stored, is_busy)
    };
    let Some(Repair::Create(mut stored)) = repair(None, Some(4), true) else { panic!("not made") };
    assert_eq!(stored["spec"], json!({"hard": {"pods": "7"}}));
    let hard = |it| json!({"hard": {"pods": it}});
    let used = json!({"annotations": {"quota.capsule.clastix.io/used-pods": "12"}});
    for (total, is_busy, expected) in [
        (Some(4), false, None),
        (None, false, None),
        (Some(12), true, None),
        (Some(2), true, Some(json!({"spec": hard("9")}))),
        (Some(12), false, Some(json!({"spec": hard("1"), "metadata": used}))),
    ] {
        assert_eq!(repair(Some(&stored), total, is_busy), expected.map(Repair::Patch), "{total:?}");
    }
    assert!(is_a_mirror(&stored));
    stored["spec"]["scopes"] = json!(["BestEffort"]);
    assert_eq!(repair(Some(&stored), Some(4), false), Some(Repair::Delete));
    stored["metadata"]["name"] = "own".into();
    assert!(!is_a_mirror(&stored));
}

#[test]
fn a_stored_quota_is_left_to_a_pool_and_outlasts_a_faulty_item() {
    let taken = r#"ResourceQuota "capsule-oak-0" belongs to ResourcePool "it""#;
    for (scope, owner, expected) in [
        ("BestEffort", "Tenant", Some(Repair::Delete)),
        ("BestEfort", "Tenant", None),
        ("BestEffort", "ResourcePool", Some(Repair::Refuse(taken.into()))),
    ] {
        let items = json!([{"hard": {"pods": 1}, "scopes": [scope]}]);
        let cluster =
            Cluster::oak(json!({"resourceQuotas": {"scope": "Namespace", "items": items}}));
        let mirror = Mirror::unshared(cluster.0.tenant("oak").unwrap()).next().unwrap();
        let owners = json!([{"apiVersion": "v1", "kind": owner, "name": "it", "uid": "it"}]);
        let stored = json!({"metadata": {"ownerReferences": owners}, "spec": {}});
        assert_eq!(mirror.repair(Some(&stored), false), expected, "{scope} {owner}");
    }
}

#[test]
fn any_name_gives_valid_and_distinct_marks() {
    let long = format!("{}.storageclass.storage.k8s.io/", "a".repeat(40));
    let names = ["count/jobs.batch".into(), format!("{long}requests.storage"), format!("{long}x")];
    let keys = names.map(|it| marks::annotation("used", &it));
    assert_eq!(keys[0], "quota.capsule.clastix.io/used-count_jobs.batch");
    assert!(keys.iter().all(|it| is_label_key(it)) && keys[1] != keys[2]);
    assert!(is_label_value(&marks::shortened(&"a.".repeat(100))));
    let name = mirror_name(&QuotaId::GlobalResource("abc".into()));
    assert_eq!(name.as_deref(), Some("capsule-global-quota-ba7816bf8f01cfea4141"));
}
