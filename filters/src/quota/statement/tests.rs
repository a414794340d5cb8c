use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::*;
use crate::{
    fixtures::{Cluster, reference, user},
    quota::{
        QuotaId,
        custom::{self, Stored},
        native::mirror_name,
    },
    view::View,
};

/// The Tenant `oak` has the namespaces `a` and `b`, and `b` is labelled `stage=live`.
#[derive(Default)]
struct Scene {
    tenant: Value,
    /// A member sees `b` alone.
    is_member: bool,
    quotas: Vec<(&'static str, Value)>,
    custom: Vec<(&'static str, Value)>,
    global: Vec<Value>,
    pools: Vec<Value>,
}

impl Scene {
    /// Each line as `NAME over NAMESPACES: RESOURCE LIMIT USED LEFT`, and then the notes.
    fn told(&self) -> Vec<String> {
        let mut tenant = json!({"metadata": {"name": "oak"}, "spec": {}});
        tenant["status"] = json!({"size": 2, "conditions": ready("True")});
        for (key, value) in self.tenant.as_object().into_iter().flatten() {
            tenant[key] = value.clone();
        }
        let facts = |(name, stage)| {
            let labels = json!({"stage": stage, "capsule.clastix.io/tenant": "oak"});
            NamespaceFacts::from(&read(&json!({"name": name, "labels": labels})))
        };
        let namespaces = [("a", "draft"), ("b", "live")].map(facts);

        let entries = of(&Readings {
            tenant: &read(&tenant),
            namespaces: &namespaces[usize::from(self.is_member)..],
            resource_quotas: &by_namespace(&self.quotas),
            custom_quotas: &by_namespace(&self.custom),
            global_quotas: &Vec::from_iter(self.global.iter().map(read)),
            global_custom_quotas: &[],
            pools: &Vec::from_iter(self.pools.iter().map(read)),
        });

        let mut told = Vec::new();
        for Entry { name, whole_tenant, namespaces, resources, notes } in entries {
            let over = if whole_tenant { "all".into() } else { namespaces.join("+") };
            for Line { resource, limit, used, left, own_use } in resources {
                let [limit, used, left] =
                    [limit, used, left].map(|it| it.map_or("?".into(), |it| it.to_string()));
                let own = own_use.map(|it| format!(" own {it}")).unwrap_or_default();
                told.push(format!("{name} over {over}: {resource} {limit} {used} {left}{own}"));
            }
            told.extend(notes.iter().map(|note| format!("{name}: {note}")));
        }
        told
    }
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    from_value(value.clone()).unwrap()
}

fn by_namespace<T: DeserializeOwned>(all: &[(&str, Value)]) -> BTreeMap<String, Vec<T>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (namespace, object) in all {
        found.entry(namespace.to_string()).or_default().push(read(object));
    }
    found
}

fn ready(status: &str) -> Value {
    let time = "2026-01-01T00:00:00Z";
    json!([{"type": "Ready", "status": status, "reason": "R", "message": "why", "lastTransitionTime": time}])
}

fn pods(metadata: Value, hard: &str, used: &str) -> Value {
    json!({"metadata": metadata, "spec": {"hard": {"pods": hard}}, "status": {"used": {"pods": used}}})
}

fn kept(kind: &str, owner: &str, name: Option<String>) -> Value {
    let mut reference = reference(owner);
    reference["kind"] = kind.into();
    json!({"name": name, "ownerReferences": [reference]})
}

fn mirror(quota: &str, hard: &str, used: &str) -> Value {
    let name = mirror_name(&QuotaId::GlobalResource(quota.into()));
    pods(kept("GlobalResourceQuota", quota, name), hard, used)
}

#[test]
fn a_member_gets_the_totals_of_the_whole_tenant() {
    let annotations = json!({
        "quota.resources.capsule.clastix.io/jobs.batch_v1": "2",
        "used.resources.capsule.clastix.io/jobs.batch_v1": "3",
    });
    let spec = json!({
        "namespaceOptions": {"quota": 3},
        "resourceQuotas": {"items": [{"hard": {"pods": "10", "cpu": "1"}, "scopes": ["NotBestEffort"]}]},
    });
    let item = json!({"name": "capsule-oak-0", "annotations": {"quota.capsule.clastix.io/used-pods": "7"}});
    let scene = Scene {
        tenant: json!({"metadata": {"name": "oak", "annotations": annotations}, "spec": spec}),
        is_member: true,
        quotas: vec![("b", pods(item, "4", "1"))],
        ..Scene::default()
    };

    let expected = [
        "namespaceOptions over all: namespaces 3 2 1",
        "resourceQuotas[0] over all: cpu 1 ? ?",
        "resourceQuotas[0] over all: pods 10 7 3",
        "resourceQuotas[0]: It counts only what is NotBestEffort",
        "annotation over all: count/jobs.batch 2 3 0",
    ];
    assert_eq!(scene.told(), expected);
}

#[test]
fn a_quota_of_one_namespace_is_told_even_where_it_cannot_be_read() {
    let items = json!({"scope": "Namespace", "items": [{"hard": {"pods": "5"}}]});
    let spec = json!({"limit": "4", "sources": [{"kind": "Secret", "op": "count"}]});
    let custom = |name, state| {
        let status = json!({"usage": {"used": "1"}, "conditions": ready(state)});
        ("a", json!({"metadata": {"name": name}, "spec": spec, "status": status}))
    };
    let scene = Scene {
        tenant: json!({"spec": {"resourceQuotas": items}}),
        quotas: vec![("a", pods(json!({"name": "capsule-oak-0"}), "5", "2"))],
        custom: vec![custom("good", "True"), custom("bad", "False")],
        ..Scene::default()
    };

    let expected = [
        "resourcequota/capsule-oak-0 over a: pods 5 2 3",
        "customquota/good over a: number of Secret 4 1 3",
        "customquota/bad over a: number of Secret 4 1 ?",
        "customquota/bad: It is not ready: why",
        "resourcequota/capsule-oak-0 over b: pods 5 ? ?",
    ];
    assert_eq!(scene.told(), expected);
}

#[test]
fn a_global_quota_in_view_is_told_once_and_only_where_it_selects() {
    let global = |name, stage| {
        let selectors = json!([{"matchLabels": {"stage": stage}}]);
        let status = json!({"total": {"used": {"pods": "6"}}, "namespaceCount": 2, "conditions": ready("True")});
        let spec = json!({"namespaceSelectors": selectors, "quota": {"hard": {"pods": "8"}}});
        json!({"metadata": {"name": name}, "spec": spec, "status": status})
    };
    let scene = Scene {
        quotas: vec![("b", mirror("live", "3", "1"))],
        global: vec![global("live", "live"), global("elsewhere", "other")],
        ..Scene::default()
    };

    let expected = [
        "globalquota/live over b: pods 8 6 2",
        "globalquota/live: Namespaces that are not listed here draw on it too",
    ];
    assert_eq!(scene.told(), expected);
}

#[test]
fn a_hidden_quota_has_its_least_room_and_neither_limit_nor_total() {
    let share = pods(kept("ResourcePool", "farm", Some("capsule-pool-farm".into())), "2", "0");
    let quotas = vec![("a", mirror("all", "9", "4")), ("b", mirror("all", "4", "1")), ("b", share)];
    let told = Scene { quotas, ..Scene::default() }.told();

    assert_eq!(told[0], "globalquota/all over all: pods ? ? 3 own 5");
    assert!(told[1].ends_with("its limit and use are hidden"), "{told:?}");
    assert!(told[2].starts_with("resourcepool/farm: Namespaces that you do not see"), "{told:?}");
    assert_eq!(told[3..], ["resourcequota/capsule-pool-farm over b: pods 2 0 2"]);
}

#[test]
fn the_use_of_a_rules_hidden_quota_follows_from_its_room_only_while_that_is_exact() {
    let told = |stage, hard, state| {
        let quota = json!([{"name": "q", "hard": {"pods": "10"}}]);
        let rule = json!({"namespaceSelector": {"matchLabels": {"stage": stage}}, "quota": quota});
        let status = json!({"size": 2, "conditions": ready(state)});
        let quotas = Vec::from_iter((stage == "live").then(|| ("b", mirror("oak-q", hard, "1"))));
        let tenant = json!({"spec": {"rules": [rule]}, "status": status});
        Scene { tenant, is_member: true, quotas, ..Scene::default() }.told()
    };

    let beyond = "globalquota/oak-q: Namespaces that are not listed here draw on it too";
    assert_eq!(told("live", "4", "True"), ["globalquota/oak-q over b: pods 10 7 3", beyond]);
    assert_eq!(told("live", "1", "True"), ["globalquota/oak-q over b: pods 10 ? 0 own 1"]);
    assert_eq!(told("live", "4", "False"), ["globalquota/oak-q over b: pods 10 ? 3 own 1"]);
    assert_eq!(told("draft", "4", "True"), ["globalquota/oak-q over : pods 10 ? ?"]);
}

#[test]
fn a_pool_has_left_what_is_not_claimed() {
    let grant =
        json!({"name": "c", "namespace": "a", "uid": "c", "claims": {"requests.cpu": "1500m"}});
    let spec = json!({"selectors": [{}], "quota": {"hard": {"requests.cpu": "4"}}});
    let pool =
        json!({"metadata": {"name": "farm"}, "spec": spec, "status": {"claims": {"a": [grant]}}});

    let told = Scene { pools: vec![pool], ..Scene::default() }.told();
    assert_eq!(told[0], "resourcepool/farm over all: requests.cpu 4 1500m 2500m");
}

#[test]
fn a_hidden_custom_quota_is_told_by_its_remainder_and_no_more() {
    let mut cluster = (Cluster::oak(json!({})).tenant("elm", json!({})))
        .namespace("elm-web", Some("elm"))
        .labelled("oak-web", json!({"team": "oak"}))
        .labelled("elm-web", json!({"team": "elm"}));
    let mut stored = BTreeMap::new();
    let mut add = |cluster: &mut Cluster, name: &str, selector: Value, state| {
        let id = QuotaId::GlobalCustom(name.into());
        let sources = json!([{"kind": "Pod", "op": "count"}]);
        let spec = json!({"limit": "90", "sources": sources, "namespaceSelectors": [selector]});
        cluster.0.set_quota(&id, Some(custom::compile(id.clone(), name, &spec)));

        let status = json!({"usage": {"used": "87", "available": "3"}, "conditions": ready(state)});
        let metadata = read(&json!({"name": name, "uid": name}));
        stored.insert(id, Stored { metadata, spec: Some(read(&spec)), status: read(&status) });
        let view = View::of(&user("owner", &[]), &cluster.0);
        hidden_custom_quotas(&view, &cluster.0, |id| stored.get(id))
    };

    for team in ["oak", "elm"] {
        assert!(add(&mut cluster, team, json!({"matchLabels": {"team": team}}), "True").is_empty());
    }
    add(&mut cluster, "both", json!({}), "True");
    let told = add(&mut cluster, "broken", json!({}), "False");
    let lead = "hidden since others share it, limits number of Pod in oak-web";
    let expected = [
        format!("GlobalCustomQuota \"both\", {lead}: 3 left"),
        format!("GlobalCustomQuota \"broken\", {lead}: what is left is not known"),
    ];
    assert_eq!(told, expected);

    let many =
        Vec::from_iter((0..12).map(|it| add(&mut cluster, &format!("q{it}"), json!({}), "True")));
    assert_eq!(many[11][10..], ["4 more GlobalCustomQuotas that are hidden limit you"]);
}
