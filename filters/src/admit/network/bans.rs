//! The usual precedence of rules, worked out for all addresses at once.

use tenantgate_api::Action;

use super::{addresses::Addresses, rule::Prefixes};
use crate::rules::Applied;

/// Addresses that are refused for one reason. No address is in two.
pub struct Ban {
    /// The deny rule, or all the allow rules that leave the addresses out.
    pub source: String,
    pub addresses: Addresses,
    /// What those allow rules list. `None` for a deny.
    pub allowed: Option<String>,
}

/// In the order of the rules, with what no rule allows last.
pub fn bans(rules: &[Applied<&Prefixes>]) -> Vec<Ban> {
    let (mut bans, mut undecided) = (Vec::new(), Addresses::all());
    for rule in rules.iter().rev().filter(|rule| rule.action != Action::Audit) {
        if rule.action == Action::Deny {
            let addresses = rule.policy.addresses.shared_with(&undecided).collect();
            bans.push(Ban { source: rule.source.to_string(), addresses, allowed: None });
        }
        undecided = undecided.without(&rule.policy.addresses);
    }
    bans.reverse();

    let allowing = || rules.iter().filter(|rule| rule.action == Action::Allow);
    let source = Vec::from_iter(allowing().map(|rule| &*rule.source)).join(", ");
    if !source.is_empty() {
        let allowed = allowing().flat_map(|rule| &rule.policy.listed).map(ToString::to_string);
        let allowed = Some(Vec::from_iter(allowed).join(", "));
        bans.push(Ban { source, addresses: undecided, allowed });
    }
    bans
}

impl Ban {
    /// Says that `prefixes`, which are among its addresses, are granted.
    pub fn problem(&self, prefixes: &str) -> String {
        match &self.allowed {
            None => format!("grants addresses that are denied: {prefixes}"),
            Some(allowed) => {
                format!("grants addresses that are not allowed: {prefixes}; allowed: {allowed}")
            }
        }
    }
}
