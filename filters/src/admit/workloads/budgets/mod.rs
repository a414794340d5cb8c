//! `enforce.workloads.disruptionBudgets`: the PodDisruptionBudgets that select a workload. Either
//! side may be written first, so a workload is held against the budgets of its namespace, and a
//! budget against the workloads.

mod budget;
mod budget_write;
mod cover;
mod limit;
mod policy;
mod questions;
mod subject;
mod verdict;
mod workload_write;

#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::{self as api, WorkloadKind};

pub use self::{limit::Limit, policy::BudgetPolicy};
use self::{questions::Questions, verdict::Rules};
use super::HOOK;
use crate::admit::{Context, Coverage, Family, Findings, Hook, Write};

pub struct DisruptionBudgets;

impl Family for DisruptionBudgets {
    fn name(&self) -> &'static str {
        "disruption-budgets"
    }

    fn hook(&self) -> Hook {
        HOOK
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        rule.enforce.iter().flat_map(policy::coverage).collect()
    }

    fn concerns(&self, write: &Write<'_>, object: Option<&Value>) -> bool {
        object.is_some_and(|new| Questions::raised_by(write, new).any())
    }

    /// Not a `check`: the engine excuses only an equal violation, and here a lesser one is too.
    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let (write, Some(new)) = (context.write, new) else { return };
        let kind = WorkloadKind::of(&write.resource.group, write.kind);
        let kinds = kind.as_ref().map_or(&WorkloadKind::ALL[..], std::slice::from_ref);

        let rules = Rules::in_force(context, new, kinds, findings);
        if rules.is_empty() {
            return;
        }

        match kind {
            Some(kind) => workload_write::judge(context, &rules, kind, new, findings),
            None => budget_write::judge(context, &rules, new, findings),
        }
    }
}
