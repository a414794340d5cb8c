//! Holds what a NetworkPolicy grants in one direction against the rules for that direction.

use serde_json::Value;
use tenantgate_api::Action;

use super::{
    NetworkRule, REASON,
    addresses::{Addresses, Span},
    bans::{Ban, bans},
    grants::{Direction, Grant},
    rule::Prefixes,
    spelling,
};
use crate::{
    admit::{Context, Findings, Violation},
    rules::Applied,
};

/// All but one IPv6 address takes 128 prefixes to say.
const PREFIXES_SHOWN: usize = 5;

/// One direction of one version of a NetworkPolicy, with the rules that hold for it.
pub struct Side<'a> {
    direction: Direction,
    rules: Vec<Applied<&'a Prefixes>>,
    bans: Vec<Ban>,
    grants: Vec<Grant<'a>>,
}

impl<'a> Side<'a> {
    pub fn both(context: &'a Context<'_>, policy: &'a Value, findings: &mut Findings) -> [Self; 2] {
        let applied = context.enforcing(policy, findings, |rule| {
            let constrains = |it: &&NetworkRule| {
                Direction::BOTH.into_iter().any(|direction| it.towards(direction).is_some())
            };
            rule.network.as_ref().filter(constrains)
        });

        Direction::BOTH.map(|direction| {
            let part = |rule: &Applied<&'a NetworkRule>| {
                let prefixes = rule.policy.towards(direction)?;
                Some(rule.map(|_| prefixes))
            };
            let rules = Vec::from_iter(applied.iter().filter_map(part));
            let grants = if rules.is_empty() { Vec::new() } else { direction.grants(policy) };
            Self { direction, bans: bans(&rules), rules, grants }
        })
    }

    pub fn check_spelling(&self, findings: &mut Findings) {
        let enforcing = self.rules.iter().filter(|rule| rule.action != Action::Audit);
        let source = Vec::from_iter(enforcing.map(|rule| &*rule.source)).join(", ");
        if !source.is_empty() {
            self.grants.iter().for_each(|it| spelling::check(it, &self.bans, &source, findings));
        }
    }

    pub fn in_violation(&self) -> Addresses {
        let granted = self.granted();
        self.bans.iter().flat_map(|ban| ban.addresses.shared_with(&granted)).collect()
    }

    /// Addresses that are `excused` only earn a warning.
    pub fn judge(&self, excused: &Addresses, findings: &mut Findings) {
        let (granted, field) = (self.granted(), self.direction.field());

        for rule in self.rules.iter().filter(|rule| rule.action == Action::Audit) {
            if let Some(prefixes) = show(rule.policy.addresses.shared_with(&granted)) {
                let problem = format!("grants {prefixes}");
                findings.audit(&Violation::new(REASON, &rule.source, &field, problem));
            }
        }

        for ban in &self.bans {
            let offending: Addresses = ban.addresses.shared_with(&granted).collect();
            if let Some(prefixes) = show(offending.shared_with(excused)) {
                findings.tolerate(&Violation::new(
                    REASON,
                    &ban.source,
                    &field,
                    ban.problem(&prefixes),
                ));
            }

            let added = offending.without(excused);
            if !added.is_empty() {
                self.blame(ban, &added, findings);
            }
        }
    }

    fn granted(&self) -> Addresses {
        self.grants.iter().flat_map(Grant::addresses).collect()
    }

    /// Refuses each grant that holds some of the `added` addresses.
    fn blame(&self, ban: &Ban, added: &Addresses, findings: &mut Findings) {
        for grant in &self.grants {
            if findings.is_full() {
                return;
            }
            let Some(prefixes) = show(grant.addresses().shared_with(added)) else { continue };

            let (Grant { field, .. }, problem) = (grant, ban.problem(&prefixes));
            findings.refuse(match grant.cidr() {
                Some(cidr) => {
                    let field = format!("{field}.ipBlock.cidr");
                    Violation::new(REASON, &ban.source, &field, problem).of_value(cidr)
                }
                None => {
                    let problem = format!("names no peer, and so {problem}");
                    Violation::new(REASON, &ban.source, field, problem)
                }
            });
        }
    }
}

/// The first few prefixes of these addresses. `None` if there are none.
fn show(spans: impl Iterator<Item = Span>) -> Option<String> {
    let mut prefixes = spans.flat_map(Span::prefixes).map(|it| it.to_string());
    let shown = Vec::from_iter(prefixes.by_ref().take(PREFIXES_SHOWN)).join(", ");
    let more = if prefixes.next().is_some() { " and more" } else { "" };
    (!shown.is_empty()).then(|| shown + more)
}
