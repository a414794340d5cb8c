use serde_json::{Value, from_value, json};

use super::*;
use crate::fixtures::yaml;

fn tenant(spec: Value) -> Tenant {
    Tenant::new("oak", from_value(spec).unwrap())
}

fn read(rules: Value, namespaces: &[(&str, Value)]) -> (Vec<RuleWords>, Vec<Unusable>) {
    let facts = |(name, labels): &(&str, Value)| {
        NamespaceFacts::from(&from_value(json!({"name": name, "labels": labels})).unwrap())
    };
    let tenant = tenant(json!({"rules": rules}));
    super::rules(&tenant, &Policy::compile(&tenant), &Vec::from_iter(namespaces.iter().map(facts)))
}

/// Each paragraph is a piece of YAML, and then the sentences that it gives.
fn check(table: &str, sentences: impl Fn(Value) -> Vec<String>) {
    for case in table.trim().split("\n\n") {
        let (expected, input): (Vec<_>, Vec<_>) = case.lines().partition(|it| it.starts_with("> "));
        let expected = Vec::from_iter(expected.iter().map(|line| &line[2..]));
        assert_eq!(sentences(yaml(&input.join("\n"))), expected, "{case}");
    }
}

#[test]
fn each_family_of_rules_has_its_sentences() {
    check(include_str!("rules.txt"), |rule| {
        let (rules, unusable) = read(json!([rule]), &[("web", json!({}))]);
        assert!(unusable.is_empty(), "{unusable:?}");
        rules.into_iter().flat_map(|it| it.clauses).flat_map(|it| it.sentences).collect()
    });
}

#[test]
fn each_option_has_its_sentences() {
    check(include_str!("options.txt"), |spec| options(&tenant(spec)));

    let mut annotated = tenant(json!({}));
    let key = "capsule.clastix.io/forbidden-namespace-labels";
    annotated.metadata.annotations =
        from_value(json!({key: "a, b", format!("{key}-regexp"): "^c"})).unwrap();
    assert_eq!(options(&annotated), ["These labels are forbidden on namespaces: a, b, /^c/"]);
}

#[test]
fn a_rule_is_told_once_for_each_reading_with_the_namespaces_that_it_holds_in() {
    let deny = |host: &str| json!({"workloads": {"registries": [{"exact": [host]}]}});
    let mut all = vec![json!({"enforce": deny("{{ .namespace.metadata.labels.team }}.example")})];
    all.extend((1..=10).map(
        |_| json!({"namespaceSelector": {"matchLabels": {"team": "b"}}, "enforce": deny("x.example")}),
    ));
    let team = |name| json!({"team": name});
    let namespaces = [("a1", team("a")), ("a2", team("a")), ("b", team("b")), ("c", json!({}))];

    let (rules, unusable) = read(json!(all), &namespaces);

    let told = Vec::from_iter(rules.iter().map(|it| format!("{} {:?}", it.source, it.namespaces)));
    assert_eq!(told[..2], [r#"spec.rules[0] ["a1", "a2"]"#, r#"spec.rules[0] ["b"]"#]);
    assert_eq!(told[10..], [r#"spec.rules[9] ["b"]"#, r#"spec.rules[10] ["b"]"#]);
    assert_eq!(rules[1].clauses[0].sentences, ["Denies images in Pods: b.example"]);
    let [Unusable { fault, namespaces }] = &unusable[..] else { panic!("{unusable:?}") };
    assert!(fault.starts_with("spec.rules[0].enforce") && *namespaces == ["c"], "{fault}");
}

#[test]
fn a_rule_names_its_audience_and_each_part_its_own_conditions() {
    let rule = yaml(
        "
audience: [{kind: Custom, name: TenantOwner}, {kind: Group, name: ops}]
mutate: [{workloads: {security: {hostUsers: false}}}]
enforce:
  conditions: [{name: creating, expression: request.operation == 'CREATE'}]
  services: {types: [NodePort]}",
    );
    let (rules, _) = read(json!([rule]), &[("web", json!({}))]);

    assert_eq!(rules[0].audience, "the tenant's owners, the group ops");
    let conditions = Vec::from_iter(rules[0].clauses.iter().map(|it| it.conditions.concat()));
    assert_eq!(conditions, ["", "request.operation == 'CREATE' (creating)"]);
}
