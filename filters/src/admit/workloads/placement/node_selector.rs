//! Matches the pairs of a node selector.

use std::fmt;

use serde_json::Value;
use tenantgate_api::NodeSelectorMatcher;

use super::{
    EntryMatcher, Pod,
    criteria::{Text, string},
};
use crate::rules::At;

pub struct NodeSelector {
    key: Text,
    values: Text,
}

pub struct Pair<'a> {
    key: &'a str,
    value: &'a str,
}

impl EntryMatcher for NodeSelector {
    const FIELD: &str = "nodeSelector";
    type Spec = NodeSelectorMatcher;
    type Entry<'a> = Pair<'a>;

    fn compile(spec: &Self::Spec, at: &At) -> Self {
        Self {
            key: Text::compile(&spec.key, &at.field("key")),
            values: Text::compile(&spec.values, &at.field("values")),
        }
    }

    fn entries<'a>(list: &'a Value, _: Pod<'a>) -> Vec<(String, Pair<'a>)> {
        let pairs = list.as_object().into_iter().flatten();
        pairs.map(|(key, value)| (String::new(), Pair { key, value: string(value) })).collect()
    }

    fn matches(&self, pair: &Pair<'_>) -> bool {
        self.key.accepts(pair.key) && self.values.accepts(pair.value)
    }
}

impl fmt::Display for Pair<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}
