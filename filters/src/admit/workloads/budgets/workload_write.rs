//! Holds a Pod or a controller that is written against the budgets of its namespace.

use serde_json::Value;
use tenantgate_api::WorkloadKind;

use super::{budget::Budget, cover::Cover, subject::Subject, verdict::Rules};
use crate::admit::{Context, Findings, before_and_after};

pub fn judge(
    context: &Context<'_>,
    rules: &Rules<'_>,
    kind: WorkloadKind,
    new: &Value,
    findings: &mut Findings,
) {
    let write = context.write;
    let budgets = match Budget::look_up(context) {
        Ok(budgets) if budgets.is_empty() => return,
        Ok(budgets) => budgets,
        Err(cause) => return rules.give_up("the write", &cause.to_string(), findings),
    };

    let Some((old, new)) = before_and_after(context, new) else { return };
    let (old, new) = (old.as_deref(), &*new);

    let asked = rules.questions(kind);
    let facts = |object| Cover::new(&Subject::new(kind, object), &budgets).facts(asked);
    let (former, workload) = (old.map(facts).unwrap_or_default(), write.describe(Some(new)));
    for (topic, fact) in facts(new) {
        let is_excused = rules.excuse(kind, &fact, former.get(&topic));
        rules.judge((kind, &workload), &fact, is_excused, findings);
    }
}
