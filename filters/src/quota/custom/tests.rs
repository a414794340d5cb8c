//! What custom quotas measure, refuse and report, as tables.

use k8s_openapi::jiff::Timestamp;
use serde_json::json;

use super::{field_selector::FieldSelector, path::Budget, *};
use crate::{
    index::NamespaceFacts,
    quota::{Item, Measure, ObjectKind, Usage},
};

fn quota(spec: &Value) -> Quota {
    compile(QuotaId::GlobalCustom("all".into()), "uid", spec)
}

/// Each source is of Pods unless it says otherwise.
fn spec(mut sources: Value) -> Value {
    for source in sources.as_array_mut().unwrap() {
        source.as_object_mut().unwrap().entry("kind").or_insert("Pod".into());
    }
    json!({"limit": 10, "sources": sources})
}

fn with(mut spec: Value, field: &str, value: Value) -> Value {
    spec[field] = value;
    spec
}

fn pod() -> ObjectKind {
    let [group, version, kind, plural] = ["", "v1", "Pod", "pods"].map(String::from);
    ObjectKind { group, version, kind, plural }
}

/// The amount, `-` if it is not selected, and then the fault.
fn measure(spec: &Value, object: &Value) -> String {
    let Measure { amounts, fault, .. } = quota(spec).meter.measure(&pod(), object, Timestamp::MIN);
    let amount = amounts.iter().next().map_or("-".into(), |(_, it)| it.to_string());
    [amount].into_iter().chain(fault).collect::<Vec<_>>().join(", ")
}

#[test]
fn sources_add_subtract_and_count() {
    let object = json!({
        "some": [{"cpu": "250m"}, {}, {"cpu": 1}, {"cpu": null}], "list": ["1Gi", "512Mi"],
        "half": 0.5, "none": [], "minus": [3, "-2"], "secret": ["hunter2", 4], "null": null,
        "huge": ["1e29", "1e29"], "padded": [" 2 ", format!("{:>257}", 1)],
    });
    let sub = |path| json!({"op": "sub", "path": path});
    for (sources, expected) in [
        (json!([{"op": "count"}, {"op": "count", "kind": "Service"}]), "1"),
        (json!([{"op": "count", "kind": "Pod", "apiVersion": "other.example/v1"}]), "-"),
        (json!([{"path": ".some[*].cpu"}]), "1250m"),
        (json!([{"path": ".list"}]), "1536Mi"),
        (json!([{"path": ".none"}]), "0"),
        (json!([{"op": "count"}, sub(".half")]), "500m"),
        (json!([sub(".half")]), "-500m"),
        (json!([{"path": ".some[*].memory"}]), "0, .some[*].memory is missing"),
        (json!([{"path": ".null"}, sub(".half")]), "0, .null is missing"),
        (json!([{"path": ".minus"}]), "3, .minus is negative"),
        (json!([{"path": ".secret"}]), "4, .secret is not a quantity"),
        (json!([{"path": ".padded"}]), "2, .padded is not a quantity"),
        (json!([{"path": ".some"}]), "0, .some is not a quantity"),
        (json!([{"path": ".huge"}]), "100e27, .huge is too large"),
        (json!([{"path": ".gone", "selectors": [{"fieldSelectors": [".gone"]}]}]), "-"),
        (
            json!([{"op": "count", "selectors": [{"fieldSelectors": [".half[0]"]}]}]),
            "0, a field selector indexes or filters something that is not a list",
        ),
    ] {
        assert_eq!(measure(&spec(sources.clone()), &object), expected, "{sources}");
    }
}

#[test]
fn selectors_are_alternatives_whose_parts_must_all_hold() {
    let selectors = json!([
        {"matchLabels": {"team": "a"}, "fieldSelectors": [".on", ".phase!=Done"]},
        {"matchExpressions": [{"key": "team", "operator": "In", "values": ["b"]}]},
    ]);
    let scope = json!([{"matchLabels": {"tier": "gold"}}, {"matchLabels": {"tier": "tin"}}]);
    let spec =
        with(spec(json!([{"op": "count", "selectors": selectors}])), "scopeSelectors", scope);
    for (tier, team, on, phase, expected) in [
        ("gold", "a", true, "New", "1"),
        ("gold", "a", true, "Done", "-"),
        ("gold", "a", false, "New", "-"),
        ("gold", "c", true, "New", "-"),
        ("tin", "b", false, "Done", "1"),
        ("lead", "b", true, "New", "-"),
    ] {
        let metadata = json!({"labels": {"tier": tier, "team": team}});
        let object = json!({"metadata": metadata, "on": on, "phase": phase});
        assert_eq!(measure(&spec, &object), expected, "{object}");
    }
}

#[test]
fn a_field_selector_tests_truth_or_equality() {
    let object = json!({
        "type": "NodePort", "yes": true, "no": false, "word": "FALSE", "zero": 0, "three": 3,
        "blank": "", "map": {}, "none": [], "modes": ["One", "a=b"], "flags": [false, false],
    });
    let matching = r#".type; .yes; .three; .map; .modes; .modes[?(@=="a=b")]; .type=NodePort;
        .type==NodePort; .type=="NodePort"; .type == 'NodePort'; .type!=Other; .gone!=Other;
        .gone=; .three=3; .no=false; .modes[*]=a=b; .modes[*]!=One; .modes[?(@!="One")]=a=b"#;
    let others = r#".no; .word; .zero; .blank; .none; .gone; .flags[*]; .modes[?(@=="Two")];
        .type=nodeport; .type!=NodePort; .gone=Other; .gone!=""; .three!=3; .flags[*]!=false"#;
    for (selectors, expected) in [(matching, true), (others, false)] {
        for text in selectors.split(';').map(str::trim) {
            let selector: FieldSelector = text.parse().unwrap();
            assert_eq!(selector.matches(&object, &mut Budget::default()), Ok(expected), "{text}");
        }
    }
}

#[test]
fn only_what_a_source_needs_is_read_and_judged() {
    let counting = |selector| json!([{"op": "count", "selectors": [selector]}]);
    let count = spec(json!([{"op": "count"}]));
    for (spec, expected) in [
        (count.clone(), (false, false)),
        (with(count, "scopeSelectors", json!([{"matchLabels": {"a": "b"}}])), (false, true)),
        (spec(counting(json!({"matchLabels": {"a": "b"}}))), (false, true)),
        (spec(counting(json!({"fieldSelectors": [".spec.on"]}))), (true, true)),
        (spec(json!([{"path": ".metadata.annotations.cost"}])), (false, true)),
        (spec(json!([{"op": "count"}, {"path": "..metadata.size"}])), (true, true)),
        (spec(json!([{"path": "no dot"}])), (true, true)),
    ] {
        let quota = quota(&spec);
        let [counted] = quota.meter.counted() else { panic!("{spec}") };
        assert_eq!((counted.reads_content, counted.can_grow), expected, "{spec}");
    }
}

#[test]
fn the_basis_follows_what_is_measured_and_not_the_limit() {
    let base = spec(json!([{"op": "count"}]));
    let differs =
        |field, value| quota(&with(base.clone(), field, value)).basis != quota(&base).basis;
    assert!(!differs("limit", json!("1Gi")));
    assert!(differs("scopeSelectors", json!([{"matchLabels": {"a": "b"}}])));
    assert!(differs("sources", json!([{"kind": "Pod", "path": ".a"}])));
}

#[test]
fn each_fault_names_its_field_and_the_quota_still_names_its_kinds() {
    let count = || spec(json!([{"op": "count"}]));
    let selecting = |it| spec(json!([{"op": "count", "selectors": [it]}]));
    let second = |it| spec(json!([{"op": "count"}, it]));
    let bad = json!([{"matchExpressions": [{"key": "a", "operator": "In"}]}]);
    for (spec, expected) in [
        (with(count(), "limit", json!("lots")), "limit: a quantity is"),
        (with(count(), "limit", json!(-1)), "limit: must not be negative"),
        (with(count(), "limit", json!([])), "spec: cannot be read"),
        (with(count(), "scopeSelectors", bad.clone()), "scopeSelectors[0]: operator In"),
        (with(count(), "namespaceSelectors", bad), "namespaceSelectors[0]: operator In"),
        (spec(json!([{}])), "sources[0].path: is required"),
        (spec(json!([{"op": "count", "path": ".a"}])), "sources[0].path: must not be set"),
        (spec(json!([{"path": "a"}])), "sources[0].path: must start with a dot"),
        (spec(json!([{"path": ".a", "cel": "1"}])), "sources[0].cel: is not a field"),
        (spec(json!(vec![json!({"op": "count"}); 33])), "sources: has 33 entries"),
        (spec(json!([{"path": "a".repeat(200_000)}])), "at most 131072"),
        (selecting(json!({"celExpressions": []})), "selectors[0].celExpressions: is not a field"),
        (selecting(json!({"fieldSelectors": [".a>1"]})), "fieldSelectors[0]: needs =, ==, !="),
        (second(json!({"op": "count", "kind": "*"})), "sources[1].kind: \"*\" is not one kind"),
        (second(json!({"op": "count", "apiVersion": "a/b/c"})), "sources[1].apiVersion: \"a/b/c\""),
        (second(json!({"op": "count", "apiVersion": "/v2"})), "that of the earlier source"),
    ] {
        let (quota, refused) = (quota(&spec), global_faults(&json!({"spec": spec})));
        assert!(matches!(&quota.faults[..], [it] if it.contains(expected)), "{:?}", quota.faults);
        assert_eq!(refused[0].to_string(), quota.faults[0]);
        assert!(matches!(quota.meter.counted(), [it] if it.is(&pod())), "{expected}");
    }
}

#[test]
fn a_source_reads_only_fields_that_can_be_held_to() {
    let (ours, unversioned) =
        ("capsule.clastix.io/v1beta2", Some("apiVersion: must name a version"));
    let (restless, count) = (Some("kind: can only be counted"), json!({"op": "count"}));
    let tested = json!({"op": "count", "selectors": [{"fieldSelectors": [".spec.on"]}]});
    let of_metadata = json!({"path": ".metadata.resourceVersion"});
    for (api, kind, source, expected) in [
        ("apps", "Deployment", &count, None),
        ("apps", "Deployment", &of_metadata, None),
        ("apps", "Deployment", &tested, unversioned),
        ("apps/*", "Deployment", &json!({"path": ".spec.replicas"}), unversioned),
        ("apps/v1", "Deployment", &tested, None),
        (ours, "CustomQuota", &count, None),
        (ours, "CustomQuota", &of_metadata, restless),
        (ours, "QuantityLedger", &tested, restless),
        ("v1", "ResourceQuota", &json!({"path": ".spec.hard.pods"}), None),
    ] {
        let source = with(with(source.clone(), "apiVersion", api.into()), "kind", kind.into());
        let faults = quota(&spec(json!([source]))).faults;
        assert_eq!(faults.len(), expected.iter().len(), "{source}: {faults:?}");
        assert!(expected.is_none_or(|it| faults[0].contains(it)), "{source}: {faults:?}");
    }
}

#[test]
fn no_namespace_selector_selects_all_and_an_invalid_one_none() {
    let labels = [("team".into(), "a".into())].into();
    let namespace = NamespaceFacts { labels, ..NamespaceFacts::from(&Default::default()) };
    let invalid = json!({"matchExpressions": [{"key": "team", "operator": "NotIn"}]});
    for (selectors, expected) in [
        (json!(null), true),
        (json!([]), true),
        (json!([{"matchLabels": {"team": "b"}}]), false),
        (json!([invalid, {"matchLabels": {"team": "a"}}]), true),
        (json!([invalid]), false),
        (json!("all"), false),
    ] {
        let spec = with(spec(json!([{"op": "count"}])), "namespaceSelectors", selectors);
        assert_eq!(quota(&spec).reach.holds(&namespace), expected, "{spec}");
    }
}

#[test]
fn a_status_keeps_the_largest_claims_and_its_last_figures() {
    let item = |number: i64| {
        let amounts = Amounts::of(Amounts::SOLE, number.into());
        let [namespace, name, uid] = [(); 3].map(|()| number.to_string());
        let measure = Measure { amounts, ..Measure::default() };
        Arc::new(Item { kind: pod().into(), namespace, name, uid, measure })
    };
    let total = Amounts::of(Amounts::SOLE, 12.into());
    let usage = Usage { total, items: (0..1200).map(item).collect(), ..Usage::default() };
    let wanted = |stored: &Stored, limit, usage| {
        let quota = quota(&with(spec(json!([{"op": "count"}])), "limit", json!(limit)));
        stored.wanted_status(&quota, usage, [].iter(), Vec::new())
    };
    let status = wanted(&Stored::default(), 10, Some(&usage));
    let names = status.quota.claims.iter().map(|it| it.name.clone());
    assert!(names.eq((200..1200).map(|it| it.to_string())));
    assert_eq!(json!(status.quota.usage), json!({"used": "12", "available": "0"}));

    let later = wanted(&Stored { status, ..Stored::default() }, 20, None).quota;
    assert_eq!(json!(later.usage), json!({"used": "12", "available": "8"}));
    assert_eq!(later.claims.len(), 1000);
}
