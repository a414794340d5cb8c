//! Checks a supplied value as the API server would check it in a Pod, so that a rule that could only
//! make Pods invalid is refused when it is written.

use std::collections::HashSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;
use serde_json::Value;
use tenantgate_api::{Selector, names};

use super::lists::{slice, texts};
use crate::{admit::fields::items, rules::At};

pub const OBJECT_NAME: Shape = Shape::Text(names::is_dns_subdomain, "a DNS subdomain");
pub const LABEL_KEY: Shape = Shape::Text(names::is_label_key, "a valid label key");
pub const LABEL_VALUE: Shape = Shape::Text(names::is_label_value, "a valid label value");
pub const ANY_TEXT: Shape = Shape::Text(|_| true, "a string");
pub const SELECTOR: Shape = Shape::With(
    &Shape::Object(
        &[],
        &[("matchLabels", Shape::Labels), ("matchExpressions", Shape::List(&REQUIREMENT))],
    ),
    |selector, at| {
        // A wrong type has been reported already.
        if let Ok(selector) = LabelSelector::deserialize(selector) {
            at.ok(Selector::try_from(&selector));
        }
    },
);
const REQUIREMENT: Shape = Shape::Object(
    &[("key", ANY_TEXT), ("operator", ANY_TEXT)],
    &[("values", Shape::List(&ANY_TEXT))],
);

pub enum Shape {
    Flag,
    /// A test, and what it asks for.
    Text(fn(&str) -> bool, &'static str),
    OneOf(&'static [&'static str]),
    /// Inclusive.
    Integer(i64, i64),
    Labels,
    List(&'static Shape),
    /// The required fields, and the optional ones.
    Object(Fields, Fields),
    /// A shape, and a check of how its parts go together.
    With(&'static Shape, fn(&Value, &At)),
}

type Fields = &'static [(&'static str, Shape)];

impl Shape {
    pub fn check(&self, value: &Value, at: &At) {
        let require = |holds: bool, what: &str| {
            if !holds {
                at.fault(format!("{value} is not {what}"));
            }
        };
        match (self, value) {
            (Self::Flag, _) => require(value.is_boolean(), "true or false"),
            (Self::Text(is, what), _) => require(value.as_str().is_some_and(is), what),
            (Self::OneOf(known), _) => {
                require(known.iter().any(|it| value == it), &format!("one of {known:?}"));
            }
            (Self::Integer(least, most), _) => require(
                value.as_i64().is_some_and(|it| (*least..=*most).contains(&it)),
                &format!("an integer from {least} to {most}"),
            ),
            (Self::Labels, Value::Object(labels)) => {
                for (key, value) in labels {
                    LABEL_KEY.check(&key.as_str().into(), &at.key(key));
                    LABEL_VALUE.check(value, &at.key(key));
                }
            }
            (Self::List(shape), Value::Array(_)) => {
                items(value).for_each(|(index, item)| shape.check(item, &at.index(index)));
            }
            (Self::Object(required, optional), Value::Object(fields)) => {
                for (name, _) in required.iter().filter(|(name, _)| !fields.contains_key(*name)) {
                    at.field(name).fault("is required");
                }
                for (name, value) in fields {
                    match required.iter().chain(*optional).find(|(known, _)| known == name) {
                        Some((_, shape)) => shape.check(value, &at.field(name)),
                        None => at.field(name).fault("is not a field that this version knows"),
                    }
                }
            }
            (Self::With(shape, check), _) => {
                shape.check(value, at);
                check(value, at);
            }
            (Self::List(_), _) => require(false, "a list"),
            (Self::Labels | Self::Object(..), _) => require(false, "a map"),
        }
    }
}

/// A fault at each item that has the same `names` as an earlier one.
pub fn distinct(list: &Value, names: &[&str], at: &At) {
    let mut seen = HashSet::new();
    for (index, item) in items(list) {
        if !seen.insert(texts(item, names)) {
            at.index(index).fault(format!("repeats the {} of another entry", names.join(" and ")));
        }
    }
}

/// Keys that take their values from the Pod's labels only narrow a selector.
pub fn label_keys_need_selector(term: &Value, at: &At) {
    for name in ["matchLabelKeys", "mismatchLabelKeys"] {
        if !slice(&term[name]).is_empty() && term["labelSelector"].is_null() {
            at.field("labelSelector").fault(format!("is required beside {name}"));
        }
    }
}
