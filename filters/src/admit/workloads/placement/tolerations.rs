//! Matches tolerations. An empty key or effect is matched as the empty string, not as the wildcard
//! that it is to the scheduler, so an allow-list of keys never admits a Pod that tolerates all.

use std::fmt;

use serde_json::Value;
use tenantgate_api::{DurationBounds, TolerationMatcher};

use super::{
    EntryMatcher, Pod,
    criteria::{OneOf, Range, Text, string},
};
use crate::{
    admit::fields::{items, text},
    rules::At,
};

const OPERATORS: [&str; 2] = ["Equal", "Exists"];
const EFFECTS: [&str; 4] = ["NoSchedule", "PreferNoSchedule", "NoExecute", ""];

pub struct Tolerations {
    key: Text,
    values: Text,
    operators: OneOf,
    effects: OneOf,
    seconds: Range,
    unlimited: bool,
}

pub struct Toleration<'a> {
    key: &'a str,
    operator: &'a str,
    value: &'a str,
    effect: &'a str,
    seconds: Option<i64>,
}

impl EntryMatcher for Tolerations {
    const FIELD: &str = "tolerations";
    type Spec = TolerationMatcher;
    type Entry<'a> = Toleration<'a>;

    fn compile(spec: &Self::Spec, at: &At) -> Self {
        let at_seconds = at.field("tolerationSeconds");
        let seconds = spec.toleration_seconds.as_ref().map(|it| at_seconds.known(it).clone());
        let DurationBounds { min, max, allow_unlimited } = seconds.unwrap_or_default();
        Self {
            key: Text::compile(&spec.key, &at.field("key")),
            values: Text::compile(&spec.values, &at.field("values")),
            operators: OneOf::compile(&OPERATORS, &spec.operators, &at.field("operators")),
            effects: OneOf::compile(&EFFECTS, &spec.effects, &at.field("effects")),
            seconds: Range::between((min, max), 0..=i64::MAX, &at_seconds),
            unlimited: allow_unlimited.unwrap_or(true),
        }
    }

    fn entries<'a>(list: &'a Value, _: Pod<'a>) -> Vec<(String, Toleration<'a>)> {
        let read = |entry: &'a Value| Toleration {
            key: string(&entry["key"]),
            operator: text(&entry["operator"]).unwrap_or("Equal"),
            value: string(&entry["value"]),
            effect: string(&entry["effect"]),
            seconds: entry["tolerationSeconds"].as_i64(),
        };
        items(list).map(|(index, entry)| (format!("[{index}]"), read(entry))).collect()
    }

    fn matches(&self, entry: &Toleration<'_>) -> bool {
        self.key.accepts(entry.key)
            && self.values.accepts(entry.value)
            && self.operators.accepts(entry.operator)
            && self.effects.accepts(entry.effect)
            && entry.seconds.map_or(self.unlimited, |seconds| self.seconds.accepts(seconds))
    }
}

/// `pool=batch:NoExecute for 60s`, or `any key Exists`.
impl fmt::Display for Toleration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.key.is_empty() { "any key" } else { self.key })?;
        match (self.operator, self.value) {
            ("Equal", value) => write!(f, "={value}")?,
            (operator, "") => write!(f, " {operator}")?,
            (operator, value) => write!(f, " {operator} {value}")?,
        }
        if !self.effect.is_empty() {
            write!(f, ":{}", self.effect)?;
        }
        self.seconds.map_or(Ok(()), |seconds| write!(f, " for {seconds}s"))
    }
}
