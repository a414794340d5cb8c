//! Which labels a selector matches, and which selectors are refused.

#![cfg(test)]

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::{Value, from_value, json};
use tenantgate_api::{Selector, SelectorError};

#[test]
fn each_operator_judges_equal_different_and_absent_labels() {
    let labels = [json!({"tier": "gold"}), json!({"tier": "tin"}), json!({"zone": "gold"})];
    for (selector, expected) in [
        (json!({}), [true, true, true]),
        (json!({"matchLabels": {"tier": "gold"}}), [true, false, false]),
        (json!({"matchLabels": {"tier": ""}}), [false, false, false]),
        (tier("In", &["gold", "iron"]), [true, false, false]),
        (tier("NotIn", &["gold", "iron"]), [false, true, true]),
        (tier("Exists", &[]), [true, true, false]),
        (tier("DoesNotExist", &[]), [false, false, true]),
    ] {
        let parsed = parse(&selector).unwrap();
        let matched = labels.clone().map(|labels| parsed.matches(&from_value(labels).unwrap()));
        assert_eq!(matched, expected, "{selector}");
    }
}

#[test]
fn labels_and_expressions_must_all_hold() {
    let mut selector = tier("Exists", &[]);
    selector["matchLabels"] = json!({"zone": "north"});
    let selector = parse(&selector).unwrap();
    for (labels, expected) in [
        (json!({"tier": "tin", "zone": "north"}), true),
        (json!({"tier": "tin"}), false),
        (json!({"zone": "north"}), false),
    ] {
        assert_eq!(selector.matches(&from_value(labels.clone()).unwrap()), expected, "{labels}");
    }
}

#[test]
fn an_operator_must_be_known_and_fit_its_values() {
    for (selector, message) in [
        (tier("In", &[]), r#"operator In on label "tier" needs at least one value"#),
        (tier("NotIn", &[]), r#"operator NotIn on label "tier" needs at least one value"#),
        (tier("Exists", &["a"]), r#"operator Exists on label "tier" takes no values"#),
        (tier("DoesNotExist", &["a"]), r#"operator DoesNotExist on label "tier" takes no values"#),
        (tier("Gt", &["1"]), r#"operator "Gt" is not one of In, NotIn, Exists and DoesNotExist"#),
    ] {
        assert_eq!(parse(&selector).unwrap_err().to_string(), message);
    }
}

#[test]
fn keys_are_names_with_an_optional_subdomain() {
    let (name, prefix) = ("n".repeat(63), "p".repeat(253));
    let valid = ["a", "A_b.c-9", "example.com/Tier", &format!("{prefix}/{name}")];
    let too_long = [format!("{name}n"), format!("{prefix}p/a")];
    let malformed =
        ["", "-a", "a.", "a b", "é", "/a", "a/", "a/b/c", "Up.com/a", "a..b/c", "a_b/c"];
    for key in valid.into_iter().chain(malformed).chain(too_long.iter().map(String::as_str)) {
        let expected = (!valid.contains(&key)).then(|| SelectorError::InvalidKey(key.into()));
        assert_eq!(parse(&json!({"matchLabels": {key: "x"}})).err(), expected, "{key}");
        let exists = json!({"matchExpressions": [{"key": key, "operator": "Exists"}]});
        assert_eq!(parse(&exists).err(), expected, "{key}");
    }
}

#[test]
fn values_are_names_or_empty() {
    for (value, valid) in [
        ("", true),
        ("V1.2_a-b", true),
        (&"v".repeat(63), true),
        (&"v".repeat(64), false),
        ("a/b", false),
        ("a,b", false),
        ("_a", false),
    ] {
        assert_eq!(parse(&json!({"matchLabels": {"tier": value}})).is_ok(), valid, "{value}");
        assert_eq!(parse(&tier("In", &["gold", value])).is_ok(), valid, "{value}");
    }
}

fn tier(operator: &str, values: &[&str]) -> Value {
    json!({"matchExpressions": [{"key": "tier", "operator": operator, "values": values}]})
}

fn parse(selector: &Value) -> Result<Selector, SelectorError> {
    Selector::try_from(&from_value::<LabelSelector>(selector.clone()).unwrap())
}
