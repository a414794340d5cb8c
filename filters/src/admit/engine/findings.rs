//! What the engine found in a write, and the words in which both doors say it.

use std::fmt;

use crate::{index::TenantRef, quota::Share};

/// Keeps a message readable, and within what an Event holds.
const VIOLATIONS_SHOWN: usize = 50;
/// Each violation repeats what is allowed, and a body can hold half a million values.
const MOST_KEPT: usize = 1000;
const LONGEST_VALUE: usize = 256;

#[derive(Debug, Default)]
pub struct Findings {
    /// The Tenant whose rules applied.
    pub tenant: Option<String>,
    pub violations: Vec<Violation>,
    /// Matches of audit rules. Each is a warning and an Event.
    pub audits: Vec<String>,
    pub warnings: Vec<String>,
    /// Events to record if the write is admitted: the reason and the message.
    pub notices: Vec<(&'static str, String)>,
    /// To be reserved before the write is admitted.
    pub claims: Vec<NamespaceClaim>,
    pub shares: Vec<Share>,
}

/// Reads as `<field> "<value>" <problem> (<source>)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The reason of its Event.
    pub reason: &'static str,
    /// The rule or option, by its path in the Tenant. Empty for a built-in guard.
    pub source: String,
    pub field: String,
    pub value: Option<String>,
    /// Says what is wrong and what is allowed.
    pub problem: String,
    /// False when it stands for checks that could not be made.
    excusable: bool,
}

/// A place under a Tenant's namespace quota.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamespaceClaim {
    pub tenant: TenantRef,
    pub namespace: String,
    pub limit: usize,
}

impl Findings {
    pub fn refuse(&mut self, violation: Violation) {
        if self.is_full() {
            return;
        }
        self.violations.push(violation);
        // Those that are dropped may be new even if all that are kept are old.
        if self.is_full() {
            let problem = format!("has too many violations to be judged: over {MOST_KEPT}");
            self.refuse_unjudged(Violation::new("AdmissionDenied", "", "the write", problem));
        }
    }

    /// Whether further violations are dropped, so that a family need not look for them.
    pub fn is_full(&self) -> bool {
        self.violations.len() > MOST_KEPT && self.violations.iter().any(|it| it.excusable)
    }

    /// Refuses because a rule could not be applied. That the stored object had the same trouble is
    /// no excuse, since the rule might have refused what is being changed.
    pub fn refuse_unjudged(&mut self, violation: Violation) {
        let violation = Violation { excusable: false, ..violation };
        // Each family that the rule has a policy for runs into the same trouble.
        if !self.violations.contains(&violation) {
            self.violations.push(violation);
        }
    }

    pub fn audit(&mut self, matched: &Violation) {
        if self.takes_audits() {
            self.audits.push(format!("audit: {matched}"));
        }
    }

    pub fn takes_audits(&self) -> bool {
        self.audits.len() < MOST_KEPT
    }

    pub fn warn(&mut self, warning: impl fmt::Display) {
        self.warnings.push(warning.to_string());
    }

    /// Warns of a violation that the stored object had already.
    pub fn tolerate(&mut self, violation: &Violation) {
        self.warn(format!("already in violation: {violation}"));
    }

    pub fn is_refused(&self) -> bool {
        !self.violations.is_empty()
    }

    /// Why `object`, as `Write::describe` names it, is refused.
    pub fn refusal(&self, object: &str) -> Option<String> {
        let shown = self.violations.iter().take(VIOLATIONS_SHOWN).map(ToString::to_string);
        let more = self.violations.len().saturating_sub(VIOLATIONS_SHOWN);
        let all: Vec<_> = shown.chain((more > 0).then(|| format!("and {more} more"))).collect();
        let subject = match &self.tenant {
            Some(tenant) => format!("Tenant {tenant:?} refuses {object}"),
            None => format!("{object} is refused"),
        };
        match all.as_slice() {
            [] => None,
            [only] => Some(format!("{subject}: {only}")),
            all => Some(format!("{subject}:\n* {}", all.join("\n* "))),
        }
    }

    /// What goes into `Warning` headers.
    pub fn all_warnings(&self) -> impl Iterator<Item = &String> {
        self.audits.iter().chain(&self.warnings).take(VIOLATIONS_SHOWN)
    }

    /// Drops the violations that stand for checks which could not be made.
    pub(super) fn forgive_unjudged(&mut self) {
        self.violations.retain(|violation| violation.excusable);
    }

    /// Turns each violation that the stored object had already into a warning. One that has only
    /// moved in a list counts as the same, and a second like it counts as new.
    pub(super) fn excuse(&mut self, stored: Self) {
        let mut had = std::collections::HashMap::<_, usize>::new();
        for violation in stored.violations.iter().filter(|violation| violation.excusable) {
            *had.entry(violation.identity()).or_default() += 1;
        }
        for violation in std::mem::take(&mut self.violations) {
            match had.get_mut(&violation.identity()).filter(|count| **count > 0) {
                Some(count) => {
                    *count -= 1;
                    self.tolerate(&violation);
                }
                None => self.violations.push(violation),
            }
        }
    }
}

impl Violation {
    pub fn new(
        reason: &'static str,
        source: &str,
        field: &str,
        problem: impl fmt::Display,
    ) -> Self {
        let (source, field, problem) = (source.into(), field.into(), problem.to_string());
        Self { reason, source, field, value: None, problem, excusable: true }
    }

    #[must_use]
    pub fn of_value(self, value: &str) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    fn identity(&self) -> (String, String, Option<String>, String) {
        let unnumbered = self
            .field
            .split('[')
            .map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit()));
        (self.source.clone(), unnumbered.collect(), self.value.clone(), self.problem.clone())
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value =
            self.value.as_ref().map(|value| match value.char_indices().nth(LONGEST_VALUE) {
                Some((end, _)) => format!("{:?}...", &value[..end]),
                None => format!("{value:?}"),
            });
        let source = (!self.source.is_empty()).then(|| format!("({})", self.source));
        let parts = [Some(&self.field), value.as_ref(), Some(&self.problem), source.as_ref()];
        let parts: Vec<_> =
            parts.into_iter().flatten().filter(|it| !it.is_empty()).map(String::as_str).collect();
        f.write_str(&parts.join(" "))
    }
}
