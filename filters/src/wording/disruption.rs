//! The words for `enforce.workloads.disruptionBudgets`.

use tenantgate_api::{Action, Bounds, DisruptionBudgetRule, WorkloadKind, WorkloadRule};

use super::phrases::{Sentences, listed, verb};
use crate::admit::workloads::{Targets, budgets::Limit};

pub(super) fn describe(action: Action, rule: &WorkloadRule, said: &mut Sentences) {
    let Some(budgets) = rule.disruption_budgets.as_ref().and_then(|it| it.get()) else { return };
    let DisruptionBudgetRule { allow_overlap, evictable_replicas, unhealthy_pod_eviction_policies } =
        &budgets.known;

    let targets = Targets::new(&rule.targets);
    let kinds = |is_meant: fn(WorkloadKind) -> bool| {
        let whole = targets.kinds().into_iter().filter(|kind| targets.select_pod_level(*kind));
        listed(whole.filter(|kind| is_meant(*kind)).map(|kind| format!("{kind}s")))
    };
    let (verb, all, counted) = (verb(action), kinds(|_| true), kinds(WorkloadKind::has_replicas));
    if all.is_empty() {
        return;
    }

    let overlap = allow_overlap.map(|is_allowed| Limit::of_overlap(is_allowed, action));
    let lead = format!("{verb} this many disruption budgets over each of the {all}");
    said.list(lead, overlap.filter(Limit::matches_any));

    let evictable = evictable_replicas.as_ref().map(|bounds| {
        let Bounds { min, max } = bounds.known;
        Limit::new(min.unwrap_or(0)..=max.unwrap_or(i64::MAX), action)
    });
    let lead =
        format!("{verb} disruption budgets that let this many replicas of {counted} be evicted");
    said.list(lead, evictable.filter(Limit::matches_any));

    let lead = format!("{verb} these policies for unhealthy Pods in disruption budgets over {all}");
    said.list(lead, unhealthy_pod_eviction_policies);
}
