//! The addresses that NetworkPolicies grant, with a verdict for each address and direction.

mod addresses;
mod bans;
mod grants;
mod rule;
mod side;
mod spelling;
#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api as api;

pub use self::rule::NetworkRule;
use self::side::Side;
use crate::admit::{Context, Coverage, Family, Findings, Hook, Write, managed};

const REASON: &str = "ForbiddenNetworkPolicyCIDR";

pub struct NetworkPolicies;

impl Family for NetworkPolicies {
    fn name(&self) -> &'static str {
        "network-policies"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/networkpolicies/mutating", validating: "/networkpolicies/validating" }
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let specs = rule.enforce.iter().filter(|enforce| enforce.network.is_some());
        specs.map(|_| Coverage::of("networking.k8s.io", "NetworkPolicy")).collect()
    }

    /// Those of `spec.networkPolicies` have the same author as the rules, and a namespace that was
    /// refused one would be left open.
    fn concerns(&self, write: &Write<'_>, object: Option<&Value>) -> bool {
        !managed::is_ours(write, object)
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        Side::both(context, object, findings).iter().for_each(|it| it.check_spelling(findings));
    }

    /// The engine excuses a violation that reads as it did. One that was narrowed, split or joined
    /// does not, so here each address is excused by itself.
    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let Some(new) = new else { return };
        let stored =
            context.write.old.map(|old| Side::both(context, old, &mut Findings::default()));

        for (index, side) in Side::both(context, new, findings).iter().enumerate() {
            let excused = stored.as_ref().map(|both| both[index].in_violation());
            side.judge(&excused.unwrap_or_default(), findings);
        }
    }
}
