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
fn an_expression_gives_quantities_and_a_failure_neither_hides_nor_quotes_the_rest() {
    let object = json!({
        "metadata": {"managedFields": [{}]}, "size": "1Gi", "replicas": 3, "secret": "hunter2",
        "some": [{"cpu": "250m"}, {}, {"cpu": "1"}], "minus": ["3", "-2"], "huge": "1e29",
    });
    let (unfit, no_cpu) = ("fails on a value that it cannot use", r#"fails: no such key: "cpu""#);
    for (cel, amount, problem) in [
        (" quantity(object.size)\n", "1Gi", ""),
        ("quantity(string(object.replicas * 2))", "6", ""),
        ("object.some.map(c, has(c.cpu), quantity(c.cpu))", "1250m", ""),
        ("object.some.map(c, quantity(c.?cpu.orValue('1')))", "2250m", ""),
        ("has(object.gone) ? [quantity(object.gone)] : [quantity('0')]", "0", ""),
        ("cel.bind(q, quantity('2'), q.add(1))", "3", ""),
        ("quantity(object.apiVersion + object.kind == 'v1Pod' ? '1' : '2')", "1", ""),
        ("quantity(has(object.metadata.managedFields) ? '1' : '2')", "2", ""),
        ("object.some.map(c, quantity(c.cpu))", "1250m", no_cpu),
        ("[quantity(object.cpu)] + [quantity(object.size)]", "1Gi", no_cpu),
        ("quantity(object.cpu)", "0", no_cpu),
        ("object.some.map(c, has(c.gpu), quantity(c.gpu))", "0", "gives an empty list"),
        ("object.minus.map(it, quantity(it))", "3", "is negative"),
        ("[quantity(object.huge), quantity(object.huge)]", "100e27", "is too large"),
        ("[quantity('1'), object.size]", "1", "does not give a quantity or a list of them"),
        ("quantity(object.replicas)", "0", "fails: no such overload: quantity on (int)"),
        ("quantity(object.secret)", "0", unfit),
        ("quantity(object[object.secret])", "0", unfit),
        ("lists.range(99999).map(i, quantity('1'))", "0", "costs more than 100000"),
    ] {
        let fault = format!(", cel {cel:?} {problem}");
        let expected = format!("{amount}{}", if problem.is_empty() { "" } else { &fault });
        assert_eq!(measure(&spec(json!([{"cel": cel}])), &object), expected);
    }

    let net = json!([{"path": ".replicas"}, {"op": "sub", "cel": "quantity('500m')"}]);
    assert_eq!(measure(&spec(net), &object), "2500m");
}

#[test]
fn a_selectors_expressions_must_all_hold_and_run_only_after_its_other_parts() {
    let failed = r#"0, the selector "object.gone" fails: no such key: "gone""#;
    for (selectors, expected) in [
        (json!([{"celExpressions": ["object.on", "object.size > 1"]}]), "1"),
        (json!([{"celExpressions": ["object.on", "object.size > 2"]}]), "-"),
        (json!([{"celExpressions": ["false"]}, {"celExpressions": ["true"]}]), "1"),
        (json!([{"celExpressions": ["true"], "fieldSelectors": [".size=2"]}]), "1"),
        (json!([{"celExpressions": ["object.gone"], "fieldSelectors": [".gone"]}]), "-"),
        (json!([{"celExpressions": ["object.gone"], "matchLabels": {"a": "b"}}]), "-"),
        (json!([{"celExpressions": ["has(object.gone)", "object.gone"]}]), "-"),
        (json!([{"celExpressions": ["object.gone", "false"]}]), failed),
        (
            json!([{"celExpressions": ["object.size"]}]),
            r#"0, the selector "object.size" does not give a bool"#,
        ),
    ] {
        let spec = spec(json!([{"op": "count", "selectors": selectors}]));
        assert_eq!(measure(&spec, &json!({"on": true, "size": 2})), expected, "{spec}");
    }
}

#[test]
fn the_expressions_of_one_quota_share_what_they_may_cost() {
    let repeating = |text: &str, times| {
        spec(json!([{"op": "count", "selectors": [{"celExpressions": vec![text; times]}]}]))
    };

    let costly = "lists.range(90000).size() > 0";
    assert_eq!(measure(&repeating(costly, 2), &json!({})), "1");
    let refusal = measure(&repeating(costly, 3), &json!({}));
    assert!(refusal.ends_with("takes the quota past 250000 steps for one object"), "{refusal}");

    let large = "'a'.matches('a{1000}b{1000}c{1000}d{1000}e{1000}')";
    assert_eq!(quota(&repeating(large, 8)).faults, [""; 0]);
    let faults = quota(&repeating(large, 64)).faults;
    assert!(faults[0].contains("exceeded the limit"), "{faults:?}");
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
        (spec(json!([{"cel": "quantity(object.metadata.annotations.cost)"}])), (false, true)),
        (spec(json!([{"cel": "quantity(object['metadata'].labels[object.key])"}])), (true, true)),
        (spec(json!([{"cel": "[object].map(it, quantity(it.spec.size))"}])), (true, true)),
        (spec(json!([{"cel": "quantity(object['meta' + 'l'].size)"}])), (true, true)),
        (spec(counting(json!({"celExpressions": ["has(object.metadata.labels)"]}))), (false, true)),
        (spec(counting(json!({"celExpressions": ["true", "has(object.spec)"]}))), (true, true)),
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
        (spec(json!([{"path": ".a", "cel": "1"}])), "sources[0].cel: must not be set beside path"),
        (spec(json!([{"op": "count", "cel": "1"}])), "sources[0].cel: must not be set when"),
        (spec(json!([{"cel": "quantity("}])), "sources[0].cel: line 1, column 10"),
        (spec(json!([{"cel": "quantity(request.a)"}])), "unknown variable \"request\""),
        (spec(json!([{"cel": "object.spec.size"}])), "cel: the expression does not give a quan"),
        (spec(json!([{"cel": "quantity('1').asInteger()"}])), "does not give a quantity"),
        (spec(json!([{"cel": "quantity('1') == quantity('2')"}])), "does not give a quantity"),
        (spec(json!([{"cel": "[quantity('1')].map(q, q.sign())"}])), "does not give a quantity"),
        (spec(json!([{"cel": format!("{:4097}", "quantity('1')")}])), "longer than 4096"),
        (spec(json!([{"cel": 1}])), "spec: cannot be read"),
        (spec(json!([{"op": "count", "celExpression": "1"}])), "celExpression: is not a field"),
        (spec(json!(vec![json!({"op": "count"}); 33])), "sources: has 33 entries"),
        (spec(json!([{"path": "a".repeat(200_000)}])), "at most 131072"),
        (selecting(json!({"celExpressions": ["true", ""]})), "celExpressions[1]: line 1"),
        (selecting(json!({"celExpressions": ["quantity('1')"]})), "does not give a bool"),
        (selecting(json!({"celExpressions": vec!["true"; 65]})), "celExpressions: has 65 entries"),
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
    let expression = json!([{"celExpressions": ["has(object.status)"]}]);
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
        ("apps", "Deployment", &json!({"cel": "quantity(object.spec.size)"}), unversioned),
        (ours, "CustomQuota", &json!({"cel": "quantity(object.status.usage.used)"}), restless),
        (ours, "CustomQuota", &with(count.clone(), "selectors", expression), restless),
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
