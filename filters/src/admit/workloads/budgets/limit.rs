//! A range that a count must stay in, as a matcher for the shared verdict.

use std::{fmt, ops::RangeInclusive};

use tenantgate_api::Action;

/// Under `allow` it matches the counts that comply, and otherwise those that do not.
pub struct Limit {
    min: i64,
    max: i64,
    matches_violations: bool,
}

impl Limit {
    pub fn new(range: RangeInclusive<i64>, action: Action) -> Self {
        let (min, max) = range.into_inner();
        Self { min: min.max(0), max, matches_violations: action != Action::Allow }
    }

    /// On the number of budgets over one workload.
    pub fn of_overlap(is_allowed: bool, action: Action) -> Self {
        Self::new(0..=if is_allowed { i64::MAX } else { 1 }, action)
    }

    pub fn matches_any(&self) -> bool {
        !self.matches_violations || (self.min, self.max) != (0, i64::MAX)
    }

    pub(super) fn matches(&self, count: i64) -> bool {
        (self.min..=self.max).contains(&count) != self.matches_violations
    }

    /// Whether `count` is neither further below the range than `former`, nor further above it.
    pub(super) fn is_no_further(&self, count: i64, former: i64) -> bool {
        count >= self.min.min(former) && count <= self.max.max(former)
    }
}

/// The counts that it matches.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.matches_violations, self.min, self.max) {
            (false, 0, i64::MAX) => f.write_str("any number"),
            (false, 0, max) => write!(f, "at most {max}"),
            (false, min, i64::MAX) => write!(f, "at least {min}"),
            (false, min, max) => write!(f, "{min} to {max}"),
            (true, 0, max) => write!(f, "more than {max}"),
            (true, min, i64::MAX) => write!(f, "fewer than {min}"),
            (true, min, max) => write!(f, "fewer than {min} or more than {max}"),
        }
    }
}
