//! The precedence that every rule family shares: for one value, the last allow or deny that matches
//! decides; with none, an allow rule anywhere makes it a refusal; audit rules only record.

use std::{fmt::Display, sync::Arc};

use tenantgate_api::Action;

use crate::admit::{Findings, Violation};

/// The part of one rule that bears on a write.
#[derive(Clone)]
pub struct Applied<T> {
    pub source: Arc<str>,
    pub action: Action,
    pub policy: T,
}

/// One value of the object, up for a verdict.
pub struct Candidate<'a> {
    /// Its path in the object, such as `spec.containers[0].image`.
    pub field: &'a str,
    pub value: &'a str,
    /// The reason of the Event, if it is refused.
    pub reason: &'static str,
}

impl Candidate<'_> {
    pub fn violation(&self, source: &str, problem: String) -> Violation {
        Violation::new(self.reason, source, self.field, problem).of_value(self.value)
    }
}

impl<T> Applied<T> {
    /// The same rule, with the part of its policy that `pick` gives.
    pub fn map<'a, U>(&'a self, pick: impl FnOnce(&'a T) -> U) -> Applied<U> {
        Applied { source: self.source.clone(), action: self.action, policy: pick(&self.policy) }
    }
}

/// The allow and deny rules that have a matcher, as a violation's source. `None` if there are none.
pub fn enforced_by<M>(rules: &[Applied<&[M]>]) -> Option<String> {
    let enforcing =
        rules.iter().filter(|rule| rule.action != Action::Audit && !rule.policy.is_empty());
    let sources: Vec<_> = enforcing.map(|rule| &*rule.source).collect();
    (!sources.is_empty()).then(|| sources.join(", "))
}

/// Records the verdict in `findings`. When an allow rule decided, gives its matcher.
pub fn decide<'a, M: Display>(
    rules: &[Applied<&'a [M]>],
    candidate: &Candidate<'_>,
    matches: impl Fn(&M) -> bool,
    findings: &mut Findings,
) -> Option<Applied<&'a M>> {
    let violation = |source: &str, problem| candidate.violation(source, problem);
    decide_lazily(rules, violation, matches, findings)
}

/// The same for a value that is costly to put into words, which only a violation needs.
pub fn decide_lazily<'a, M: Display>(
    rules: &[Applied<&'a [M]>],
    violation: impl Fn(&str, String) -> Violation,
    matches: impl Fn(&M) -> bool,
    findings: &mut Findings,
) -> Option<Applied<&'a M>> {
    if findings.is_full() {
        return None;
    }
    let mut decisive = None;
    for rule in rules {
        let Some(matcher) = rule.policy.iter().find(|matcher| matches(matcher)) else { continue };
        match rule.action {
            Action::Audit if !findings.takes_audits() => {}
            Action::Audit => findings.audit(&violation(&rule.source, format!("matches {matcher}"))),
            _ => {
                decisive = Some(Applied {
                    source: rule.source.clone(),
                    action: rule.action,
                    policy: matcher,
                })
            }
        }
    }
    match decisive {
        Some(rule) if rule.action == Action::Allow => return Some(rule),
        Some(rule) => findings
            .refuse(violation(&rule.source, format!("is denied, as it matches {}", rule.policy))),
        None => {
            let allowing =
                || rules.iter().filter(|it| it.action == Action::Allow && !it.policy.is_empty());
            let mut sources: Vec<_> = allowing().map(|rule| &*rule.source).collect();
            sources.dedup();
            if !sources.is_empty() {
                let allowed = allowing().flat_map(|rule| rule.policy).map(ToString::to_string);
                let problem =
                    format!("is not allowed; allowed: {}", allowed.collect::<Vec<_>>().join(", "));
                findings.refuse(violation(&sources.join(", "), problem));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use Action::{Allow, Audit, Deny};

    use super::*;

    #[test]
    fn the_last_matching_allow_or_deny_decides() {
        // Each rule, the value, whether it is refused, and how many audits it earns.
        type Rules = &'static [(Action, &'static [&'static str])];
        let table: [(Rules, _, _, _); 8] = [
            (&[], "a", false, 0),
            (&[(Deny, &["b"])], "a", false, 0),
            (&[(Allow, &["b"])], "a", true, 0),
            (&[(Allow, &[])], "a", false, 0),
            (&[(Allow, &["a"]), (Deny, &["a"])], "a", true, 0),
            (&[(Deny, &["a"]), (Allow, &["a"])], "a", false, 0),
            (&[(Allow, &["b"]), (Audit, &["a"])], "a", true, 1),
            (&[(Audit, &["a"]), (Allow, &["a"]), (Audit, &["a"])], "a", false, 2),
        ];
        for (rules, value, refused, audits) in table {
            let applied = |&(action, policy)| Applied { source: "rule".into(), action, policy };
            let applied: Vec<_> = rules.iter().map(applied).collect();
            let mut findings = Findings::default();
            let candidate = Candidate { field: "spec.x", value, reason: "Forbidden" };
            decide(&applied, &candidate, |matcher| *matcher == value, &mut findings);
            assert_eq!(
                (findings.is_refused(), findings.audits.len()),
                (refused, audits),
                "{rules:?}"
            );
        }
    }
}
