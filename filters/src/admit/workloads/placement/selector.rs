//! Matches the requirements of the selectors in spread constraints and affinity terms.

use std::{collections::BTreeSet, fmt};

use serde_json::Value;
use tenantgate_api::{Open, RequirementMatcher, SelectorMatcher};

use super::{
    Pod,
    criteria::{OneOf, Text, string},
};
use crate::{admit::fields::items, rules::At};

const LABEL_OPERATORS: [&str; 4] = ["In", "NotIn", "Exists", "DoesNotExist"];
const NODE_OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

/// Accepts a selector when each of its requirements matches one of those listed, or none is listed.
#[derive(Default)]
pub struct Selectors {
    listed: Vec<Permitted>,
    required: bool,
}

/// A set, so that a selector reads the same before and after the API server has merged
/// `matchLabelKeys` into it.
#[derive(Default)]
pub struct Requirements<'a>(BTreeSet<Requirement<'a>>);

struct Permitted {
    key: Text,
    operators: OneOf,
    values: Text,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Requirement<'a> {
    key: &'a str,
    operator: &'a str,
    values: BTreeSet<&'a str>,
}

impl Selectors {
    pub fn of_labels(spec: &Option<Open<SelectorMatcher>>, at: &At) -> Self {
        let Some(spec) = spec.as_ref().map(|spec| at.known(spec)) else { return Self::default() };
        let listed = compile(&spec.requirements, &LABEL_OPERATORS, &at.field("requirements"));
        Self { listed, required: spec.required == Some(true) }
    }

    pub fn of_nodes(specs: &[Open<RequirementMatcher>], at: &At) -> Self {
        Self { listed: compile(specs, &NODE_OPERATORS, at), required: false }
    }

    pub fn lists_any(&self) -> bool {
        !self.listed.is_empty()
    }

    pub fn accepts(&self, requirements: &Requirements<'_>) -> bool {
        let is_listed = |it: &Requirement<'_>| {
            self.listed.iter().any(|Permitted { key, operators, values }| {
                key.accepts(it.key)
                    && operators.accepts(it.operator)
                    && it.values.iter().all(|value| values.accepts(value))
            })
        };
        match requirements.is_empty() {
            true => !self.required,
            false => !self.lists_any() || requirements.0.iter().all(is_listed),
        }
    }
}

impl<'a> Requirements<'a> {
    /// Of `matchExpressions` or `matchFields`.
    pub fn of_list(list: &'a Value) -> Self {
        let read = |(_, it): (usize, &'a Value)| Requirement {
            key: string(&it["key"]),
            operator: string(&it["operator"]),
            values: items(&it["values"]).map(|(_, value)| string(value)).collect(),
        };
        Self(items(list).map(read).collect())
    }

    pub fn of_selector(selector: &'a Value) -> Self {
        let mut all = Self::of_list(&selector["matchExpressions"]);
        for (key, value) in selector["matchLabels"].as_object().into_iter().flatten() {
            all.add(key, "In", string(value));
        }
        all
    }

    /// Of the `labelSelector` of a constraint or term, with the Pod's labels that it refers to.
    pub(super) fn of_pods(holder: &'a Value, pod: Pod<'a>) -> Self {
        let mut all = Self::of_selector(&holder["labelSelector"]);
        for (field, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
            for key in items(&holder[field]).map(|(_, key)| string(key)) {
                if let Some(value) = pod.labels[key].as_str() {
                    all.add(key, operator, value);
                }
            }
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, key: &'a str, operator: &'a str, value: &'a str) {
        self.0.insert(Requirement { key, operator, values: [value].into() });
    }
}

/// `[app In (a, b), tier Exists]`.
impl fmt::Display for Requirements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown =
            self.0.iter().map(|Requirement { key, operator, values }| {
                match Vec::from_iter(values.iter().copied()).as_slice() {
                    [] => format!("{key} {operator}"),
                    values => format!("{key} {operator} ({})", values.join(", ")),
                }
            });
        write!(f, "[{}]", Vec::from_iter(shown).join(", "))
    }
}

fn compile(
    specs: &[Open<RequirementMatcher>],
    operators: &[&'static str],
    at: &At,
) -> Vec<Permitted> {
    at.each(specs, |spec, at| {
        let spec = at.known(spec);
        Some(Permitted {
            key: Text::compile(&spec.key, &at.field("key")),
            operators: OneOf::compile(operators, &spec.operators, &at.field("operators")),
            values: Text::compile(&spec.values, &at.field("values")),
        })
    })
}
