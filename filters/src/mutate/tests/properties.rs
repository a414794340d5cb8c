//! Random entries on random Pods, drawn from few values so that they often meet.

use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{
    super::{
        property::{Level, PROPERTIES},
        tolerations,
    },
    faults, pod, set, with_entries,
};
use crate::fixtures::Trial;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn unconditional_mutations_applied_twice_equal_once(entries in entries(), spec in spec()) {
        let cluster = with_entries(entries);
        let (once, findings) = cluster.write(pod(spec)).run();
        prop_assert_eq!(findings.refusal("it"), None);
        prop_assert_eq!(&once["spec"]["novel"], "kept");
        prop_assert_eq!(cluster.write(once.clone()).run().0, once);
    }

    #[test]
    fn default_tolerations_give_one_pod_whether_they_come_before_or_after(
        entries in entries(), spec in spec(),
    ) {
        let cluster = with_entries(entries);
        let [inline, webhook] = [false, true].map(|plugin_is_first| {
            let mut sent = pod(spec.clone());
            if plugin_is_first {
                tolerations::add_defaults(&mut sent["spec"]);
            }
            let mut stored = cluster.write(sent).run().0;
            tolerations::add_defaults(&mut stored["spec"]);
            // Which of the two defaults comes first can differ when one of them was overridden.
            stored["spec"]["tolerations"].as_array_mut().unwrap().sort_by_key(|it| {
                tolerations::is_default(it).then(|| it.to_string())
            });
            stored
        });
        prop_assert_eq!(inline, webhook);
    }

    #[test]
    fn a_field_of_the_wrong_type_never_panics(
        entries in entries(), spec in spec(), depth in 1..9_usize, turns in vec(0..16_usize, 8),
        junk in select(vec![json!(7), json!("x"), json!([7]), json!({"x": 7}), Value::Null]),
    ) {
        let (cluster, old) = (with_entries(entries), pod(spec));
        let mut new = old.clone();
        let mut place = &mut new["spec"];
        for turn in &turns[..depth] {
            let keys: Vec<_> = place.as_object().into_iter().flatten().map(|it| it.0.clone()).collect();
            place = match place.as_array().map_or(0, Vec::len) {
                0 if keys.is_empty() => break,
                0 => &mut place[&keys[turn % keys.len()]],
                length => &mut place[turn % length],
            };
        }
        *place = junk;
        for (old, subresource) in
            [(None, None), (Some(old.clone()), None), (Some(old), Some("ephemeralcontainers"))]
        {
            let stored = Trial { old, subresource, ..cluster.write(new.clone()) }.run().0;
            prop_assert!(stored["spec"].is_object());
        }
    }
}

fn entries() -> impl Strategy<Value = Value> {
    let entry = (select(&["merge", "replace"][..]), values()).prop_map(|(action, values)| {
        let mut entry = json!({"action": action, "workloads": {"security": {"hostUsers": true}}});
        for (property, value) in PROPERTIES.iter().zip(values) {
            value
                .iter()
                .for_each(|it| set(&mut entry, &format!("workloads.{}", property.name), it));
        }
        entry
    });
    let valid = entry.prop_filter("repeats a name", |it| faults(json!([it])).is_empty());
    vec(valid, 1..4).prop_map(Value::from)
}

fn spec() -> impl Strategy<Value = Value> {
    values().prop_map(|values| {
        let mut spec = json!({"novel": "kept", "containers": [{"name": "app", "image": "web:1"}]});
        for (property, value) in PROPERTIES.iter().zip(values) {
            let holder = match property.level {
                Level::Pod => &mut spec,
                Level::Container => &mut spec["containers"][0],
            };
            property.write(holder, value.unwrap_or_default());
        }
        spec
    })
}

/// One for each of `PROPERTIES`.
fn values() -> impl Strategy<Value = Vec<Option<Value>>> {
    let profile =
        || one(json!([{"type": "RuntimeDefault"}, {"type": "Localhost", "localhostProfile": "a"}]));
    let timed = |key, seconds| json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds});
    let spread = |key, skew| json!({"topologyKey": key, "whenUnsatisfiable": "DoNotSchedule", "maxSkew": skew});
    let all = vec![
        one(json!(["a", "b"])),
        one(json!([{}, {"a": "1"}, {"a": "2", "b": ""}])),
        list(one(json!([
            {"key": "a"}, {"key": "a", "operator": "Equal"}, {"operator": "Exists"},
            timed("a", 1), timed("a", 2), timed("node.kubernetes.io/not-ready", 9),
        ]))),
        list(one(json!([spread("a", 1), spread("a", 2), spread("b", 1)]))),
        affinity(),
        one(json!([true, false])),
        one(json!([true, false])),
        profile(),
        profile(),
        one(json!(["Always", "Never"])),
        list(one(json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]))),
    ];
    all.into_iter().map(option::of).collect::<Vec<_>>()
}

fn affinity() -> BoxedStrategy<Value> {
    let requirements = list(one(json!([
        {"key": "a", "operator": "Exists"}, {"key": "b", "operator": "Exists"},
        {"key": "c", "operator": "In", "values": ["1", "2"]},
        {"key": "c", "operator": "In", "values": ["2", "1"]},
    ])));
    let node = requirements.clone().prop_map(|it| json!({"matchExpressions": it})).boxed();
    let pods = requirements
        .prop_map(|it| json!({"topologyKey": "a", "labelSelector": {"matchExpressions": it}}))
        .boxed();
    let weighted = |name: &'static str, term: BoxedStrategy<Value>| {
        list((1..3, term).prop_map(move |(weight, it)| json!({"weight": weight, name: it})).boxed())
    };
    let branch = |required: Value, preferred: Value| {
        json!({
            "requiredDuringSchedulingIgnoredDuringExecution": required,
            "preferredDuringSchedulingIgnoredDuringExecution": preferred,
        })
    };
    let nodes = (vec(node.clone(), 1..4), weighted("preference", node));
    (nodes, list(pods.clone()), weighted("podAffinityTerm", pods))
        .prop_map(move |((terms, preferences), required, preferred)| {
            json!({
                "nodeAffinity": branch(json!({"nodeSelectorTerms": terms}), preferences),
                "podAntiAffinity": branch(required, preferred),
            })
        })
        .boxed()
}

fn one(of: Value) -> BoxedStrategy<Value> {
    select(of.as_array().unwrap().clone()).boxed()
}

fn list(item: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    vec(item, 0..3).prop_map(Value::from).boxed()
}
