//! Matching a string by exact value or by pattern. Tenant options and rules share this.

use std::fmt;

use regex::{Regex, RegexBuilder};

use super::At;
use crate::go_regex;

const MOST_EXACT: usize = 64;
const LONGEST_PATTERN: usize = 4096;
const COMPILED_SIZE_LIMIT: usize = 2 * 1024 * 1024;

/// A regular expression in Go's syntax. As there, it is not anchored, and matching takes linear time.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    compiled: Regex,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matcher {
    exact: Vec<String>,
    pattern: Option<Pattern>,
    negate: bool,
}

impl Pattern {
    pub fn compile(source: &str, at: &At) -> Option<Self> {
        if source.chars().count() > LONGEST_PATTERN {
            at.fault(format!("a pattern may have at most {LONGEST_PATTERN} characters"));
            return None;
        }
        let compiled = go_regex::translate(source).and_then(|translation| {
            let built =
                RegexBuilder::new(&translation.text).size_limit(COMPILED_SIZE_LIMIT).build();
            // The library's message draws the pattern over several lines, and ends with the cause.
            built.map_err(|error| {
                let message = error.to_string();
                message.lines().last().unwrap_or_default().trim_start_matches("error: ").into()
            })
        });
        let fault = |cause| format!("{source:?} is not a regular expression: {cause}");
        at.ok(compiled.map_err(fault)).map(|compiled| Self { source: source.into(), compiled })
    }

    pub fn matches(&self, value: &str) -> bool {
        self.compiled.is_match(value)
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Pattern {}

impl Matcher {
    /// A rule's `exact`, `exp` and `negate`.
    pub fn compile(spec: &tenantgate_api::Matcher, at: &At) -> Option<Self> {
        if spec.exact.is_empty() && spec.exp.as_deref().is_none_or(str::is_empty) {
            at.fault("needs exact or exp");
            return None;
        }
        at.field("exact").at_most(MOST_EXACT, spec.exact.len());
        let matcher = Self::of_option(&spec.exact, spec.exp.as_deref(), &at.field("exp"));
        Some(Self { negate: spec.negate, ..matcher })
    }

    /// An option's list and its pattern, which is at `at`. With neither, it matches nothing.
    pub fn of_option(exact: &[String], pattern: Option<&str>, at: &At) -> Self {
        let pattern = pattern.filter(|source| !source.is_empty());
        let pattern = pattern.and_then(|source| Pattern::compile(source, at));
        Self { exact: exact.to_vec(), pattern, negate: false }
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.pattern.is_none()
    }

    pub fn matches(&self, value: &str) -> bool {
        self.matches_by(value, |exact| exact == value)
    }

    /// As DNS compares names: without case, and with or without the last dot.
    pub fn matches_host(&self, host: &str) -> bool {
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        self.matches_by(&host, |exact| exact.trim_end_matches('.').eq_ignore_ascii_case(&host))
    }

    /// With another test for the `exact` entries than equality.
    pub fn matches_by(&self, value: &str, is_exactly: impl Fn(&str) -> bool) -> bool {
        let found = self.exact.iter().any(|exact| is_exactly(exact))
            || self.pattern.as_ref().is_some_and(|pattern| pattern.matches(value));
        found != self.negate
    }
}

/// `a, b, /^c/`, or `anything but (a, b)`.
impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = self.exact.iter().map(|exact| match exact.as_str() {
            "" => "\"\"".into(),
            exact => exact.escape_debug().to_string(),
        });
        let pattern = self.pattern.iter().map(|pattern| format!("/{}/", pattern.as_str()));
        let listed = exact.chain(pattern).collect::<Vec<_>>().join(", ");
        if self.negate { write!(f, "anything but ({listed})") } else { f.write_str(&listed) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of Go's `regexp`. `None` stands for its refusal.
    #[test]
    fn a_pattern_means_what_it_means_in_go() {
        let table = [
            (r"^\w+$", "é", Some(false)),
            (r"^\d$", "٣", Some(false)),
            (r"^[\w-.]+$", "a-b.c", Some(true)),
            (r"^\Qa.b\E$", "axb", Some(false)),
            (r"^\Qa.b", "a.b", Some(true)),
            (r"^{a}{,2}$", "{a}{,2}", Some(true)),
            (r"^a{2,3}?$", "aa", Some(true)),
            (r"^[a[b]$", "[", Some(true)),
            (r"^[a&&b]$", "&", Some(true)),
            (r"^[]a]$", "]", Some(true)),
            (r"^[+--]$", ",", Some(true)),
            (r"^\<\_\/\101$", "<_/A", Some(true)),
            (r"^\p{^Greek}\pL$", "ab", Some(true)),
            (r"(?P<1>a)(?P<n>b)(?P<n>c)", "abc", Some(true)),
            (r"(?i)^[[:upper:]]\B", "ab", Some(true)),
            (r"(?x)a b", "ab", None),
            (r"a++", "a", None),
            (r"a{1001}", "a", None),
            (r"(a)\1", "aa", None),
            (r"(?!a)", "b", None),
            (r"\u0041", "A", None),
            (r"[[:letter:]]", "l", None),
            (r"[a", "a", None),
            (r"*.test", "a.test", None),
        ];
        for (source, value, expected) in table {
            let pattern = Pattern::compile(source, &At::default());
            assert_eq!(pattern.map(|it| it.matches(value)), expected, "{source}");
        }
    }
}
