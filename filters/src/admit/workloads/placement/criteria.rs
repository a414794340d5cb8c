//! The tests that placement matchers are made of. Each accepts anything when its field is unset.

use std::ops::RangeInclusive;

use serde_json::Value;
use tenantgate_api::{self as api, Bounds, Open};

use crate::{
    admit::workloads::policy::one_of_each,
    rules::{At, Matcher},
};

pub struct Text(Option<Matcher>);

pub struct OneOf(Vec<&'static str>);

pub struct Range(RangeInclusive<i64>);

impl Text {
    pub fn compile(spec: &Option<Open<api::Matcher>>, at: &At) -> Self {
        Self(spec.as_ref().and_then(|spec| {
            let spec = at.known(spec);
            for (index, _) in spec.exact.iter().enumerate().filter(|(_, it)| it.is_empty()) {
                let problem = "must not be empty; the exp ^$ matches an empty string";
                at.field("exact").index(index).fault(problem);
            }
            Matcher::compile(spec, at)
        }))
    }

    pub fn accepts(&self, value: &str) -> bool {
        self.0.as_ref().is_none_or(|matcher| matcher.matches(value))
    }
}

impl OneOf {
    pub fn compile(known: &[&'static str], listed: &[String], at: &At) -> Self {
        Self(one_of_each(known, listed, at))
    }

    pub fn accepts(&self, value: &str) -> bool {
        self.0.is_empty() || self.0.contains(&value)
    }
}

impl Range {
    /// Both ends must be within `valid`.
    pub fn compile(spec: &Option<Open<Bounds>>, valid: RangeInclusive<i64>, at: &At) -> Self {
        let ends = spec.as_ref().map(|spec| at.known(spec)).map(|it| (it.min, it.max));
        Self::between(ends.unwrap_or_default(), valid, at)
    }

    pub fn between(
        (min, max): (Option<i64>, Option<i64>),
        valid: RangeInclusive<i64>,
        at: &At,
    ) -> Self {
        for (name, end) in [("min", min), ("max", max)] {
            let (at, least, most) = (at.field(name), valid.start(), valid.end());
            match end {
                Some(end) if end < *least => at.fault(format!("{end} is less than {least}")),
                Some(end) if end > *most => at.fault(format!("{end} is more than {most}")),
                _ => {}
            }
        }
        let (min, max) = (min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX));
        if min > max {
            at.fault(format!("min {min} is more than max {max}"));
        }
        Self(min..=max)
    }

    pub fn accepts(&self, value: i64) -> bool {
        self.0.contains(&value)
    }
}

impl From<Range> for RangeInclusive<i64> {
    fn from(range: Range) -> Self {
        range.0
    }
}

/// As Go reads a string field: empty when it is absent.
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
