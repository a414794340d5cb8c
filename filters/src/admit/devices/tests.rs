use serde_json::{Value, json};

use crate::fixtures::{Cluster, Trial, fault_paths, yaml};

fn rule(action: &str, matcher: &str) -> Value {
    json!({"enforce": {"action": action, "devices": {"classes": [yaml(matcher)]}}})
}

fn claim(class: &str) -> Value {
    let spec = json!({"devices": {"requests": [{"exactly": {"deviceClassName": class}}]}});
    json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "spec": spec})
}

/// Of two classes that exist and one that does not.
fn admitted(spec: Value) -> Vec<&'static str> {
    let cluster = Cluster::oak(spec);
    let others = ["metadata: {name: small, labels: {offer: common}}", "metadata: {name: large}"];
    let others = Vec::from(others.map(|class| ("deviceclasses", yaml(class))));
    let admits = |name: &&str| {
        Trial { others: others.clone(), ..cluster.write(claim(name)) }.violations().is_empty()
    };
    ["small", "large", "absent"].into_iter().filter(admits).collect()
}

#[test]
fn a_class_matches_by_name_or_labels_and_a_selector_needs_it_to_exist() {
    let common = "selector: {matchLabels: {offer: common}}";
    type Rules<'a> = &'a [(&'a str, &'a str)];
    let table: [(Rules<'_>, &[&str]); 11] = [
        (&[("allow", "exact: [small, absent]")], &["small", "absent"]),
        (&[("deny", "exp: ^l")], &["small", "absent"]),
        (&[("allow", common)], &["small"]),
        (&[("deny", common)], &["large"]),
        (&[("allow", "selector: {}")], &["small", "large"]),
        (&[("allow", &format!("{{exact: [large, absent], {common}}}"))], &["small", "large"]),
        (&[("allow", &format!("{{exact: [small, large], negate: true, {common}}}"))], &["small"]),
        (&[("deny", "{exact: [large], negate: true}")], &["large"]),
        (&[("deny", "selector: {}"), ("allow", "exact: [large, absent]")], &["large"]),
        (&[("allow", "exp: .*"), ("deny", "exact: [large]")], &["small", "absent"]),
        (&[("audit", common)], &["small", "large", "absent"]),
    ];
    for (rules, expected) in table {
        let rules: Vec<_> = rules.iter().map(|(action, matcher)| rule(action, matcher)).collect();
        assert_eq!(admitted(json!({"rules": rules})), expected, "{rules:?}");
    }
}

#[test]
fn the_tenants_option_must_pass_as_well() {
    let rules = [rule("allow", "exact: [small, large]")];
    let spec = json!({"deviceClasses": {"allowed": ["small", "absent"]}, "rules": rules});
    assert_eq!(admitted(spec), ["small"]);
}

#[test]
fn every_request_and_alternative_is_judged_in_every_version_but_only_on_create() {
    let cluster = Cluster::oak(json!({"rules": [rule("deny", "exact: [large]")]}));
    let table = [
        ("v1", "exactly: {deviceClassName: large}", "exactly"),
        ("v1beta2", "exactly: {deviceClassName: large}", "exactly"),
        (
            "v1",
            "firstAvailable: [{deviceClassName: small}, {deviceClassName: large}]",
            "firstAvailable[1]",
        ),
        ("v1beta1", "firstAvailable: [{deviceClassName: large}]", "firstAvailable[0]"),
        ("v1beta1", "deviceClassName: large", ""),
    ];
    for (version, request, place) in table {
        let spec = json!({"devices": {"requests": [{}, yaml(request)]}});
        let kinds = [
            ("ResourceClaim", "spec", spec.clone()),
            ("ResourceClaimTemplate", "spec.spec", json!({"spec": spec})),
        ];
        for (kind, prefix, spec) in kinds {
            let object = json!({"apiVersion": format!("resource.k8s.io/{version}"), "kind": kind, "spec": spec});
            let field =
                format!("{prefix}.devices.requests[1].{place}.deviceClassName").replace("..", ".");
            let expected =
                format!("{field} \"large\" is denied, as it matches large (spec.rules[0])");
            assert_eq!(cluster.write(object.clone()).violations(), [expected]);
            let (_, update) = Trial { old: Some(object.clone()), ..cluster.write(object) }.run();
            assert_eq!((update.violations.len(), update.warnings.len()), (0, 0));
        }
    }
}

#[test]
fn a_bad_matcher_is_a_fault_with_its_path() {
    let table = [
        (yaml("[]"), ""),
        (json!(vec![yaml("exp: a"); 65]), ""),
        (yaml("[{}]"), "[0]"),
        (yaml("[{exact: [a, Not_a_name]}]"), "[0].exact[1]"),
        (yaml("[{exp: '('}]"), "[0].exp"),
        (yaml("[{negate: true, selector: {}}]"), "[0].negate"),
        (yaml("[{selector: {matchExpressions: [{key: a, operator: In}]}}]"), "[0].selector"),
        (yaml("[{selector: {matchLabel: {a: b}}}]"), "[0].selector.matchLabel"),
        (yaml("[{exp: a, matchLabels: {a: b}}]"), "[0].matchLabels"),
    ];
    for (classes, path) in table {
        let paths = fault_paths(json!({"devices": {"classes": classes}}));
        assert_eq!(paths, [format!("devices.classes{path}")]);
    }
    assert_eq!(fault_paths(yaml("devices: {drivers: []}")), ["devices.drivers"]);
}
