//! A rule's `disruptionBudgets`, compiled, and the writes that it covers.

use std::collections::BTreeSet;

use tenantgate_api::{DisruptionBudgetRule, Enforcement, WorkloadKind};

use super::{Limit, budget, questions::Questions};
use crate::{
    admit::{
        Coverage, scale_coverage,
        workloads::{Targets, placement::Range, policy::one_of_each},
    },
    rules::At,
};

pub struct BudgetPolicy {
    /// Those that are targeted as a whole.
    pub kinds: Vec<WorkloadKind>,
    pub overlap: Option<Limit>,
    /// Only for those of the kinds that have replicas.
    pub evictable: Option<Limit>,
    pub unhealthy: Vec<&'static str>,
}

impl BudgetPolicy {
    /// `at` is the `enforce` block.
    pub fn compile(enforce: &Enforcement, at: &At) -> Option<Self> {
        let (workloads, at) =
            (enforce.workloads.as_ref()?, at.field("workloads.disruptionBudgets"));
        let DisruptionBudgetRule {
            allow_overlap,
            evictable_replicas,
            unhealthy_pod_eviction_policies,
        } = at.known(at.read(workloads.disruption_budgets.as_ref()?)?);
        let kinds = whole_kinds(&Targets::new(&workloads.targets));

        let overlap = allow_overlap.map(|is_allowed| Limit::of_overlap(is_allowed, enforce.action));

        let evictable = evictable_replicas.is_some().then(|| {
            let at = at.field("evictableReplicas");
            if !kinds.iter().any(|kind| kind.has_replicas()) {
                at.fault(
                    "needs the target deployment, statefulset, replicaset or replicationcontroller",
                );
            }
            Limit::new(Range::compile(evictable_replicas, 0..=i64::MAX, &at).into(), enforce.action)
        });

        let unhealthy =
            unhealthy(unhealthy_pod_eviction_policies, &at.field("unhealthyPodEvictionPolicies"));
        Some(Self { kinds, overlap, evictable, unhealthy })
    }

    /// What it has to say about a workload of this kind.
    pub(super) fn questions(&self, kind: WorkloadKind) -> Questions {
        let is_targeted = self.kinds.contains(&kind);
        Questions {
            overlap: is_targeted && self.overlap.is_some(),
            evictable: is_targeted && self.evictable.is_some() && kind.has_replicas(),
            unhealthy: is_targeted && !self.unhealthy.is_empty(),
        }
    }
}

/// A policy with a fault might have been meant to ask anything of its targets.
pub(super) fn coverage(enforce: &Enforcement) -> Vec<Coverage> {
    let (policy, faults) = At::collect(|at| BudgetPolicy::compile(enforce, at));
    let is_broken = !faults.is_empty();
    let Some(workloads) = enforce.workloads.as_ref().filter(|_| policy.is_some() || is_broken)
    else {
        return Vec::new();
    };

    let mut all = Vec::new();
    for kind in whole_kinds(&Targets::new(&workloads.targets)) {
        let sound = policy.as_ref().filter(|_| !is_broken);
        let asked = sound.map_or(Questions::ALL, |policy| policy.questions(kind));
        let (group, name) = kind.group_and_kind();
        match kind {
            _ if !asked.any() => {}
            WorkloadKind::Pod => all.extend(Coverage::of(group, name).with_status()),
            _ => all.push(Coverage::of(group, name)),
        }
        // A template in the list of policies is no reason to judge every scaling.
        let may_count = policy.as_ref().is_none_or(|policy| policy.evictable.is_some());
        all.extend(scale_coverage(group, name).filter(|_| may_count));
    }

    if is_broken || !all.is_empty() {
        all.push(Coverage::of(budget::GROUP, budget::KIND));
    }
    all
}

fn whole_kinds(targets: &Targets) -> Vec<WorkloadKind> {
    WorkloadKind::ALL.into_iter().filter(|kind| targets.select_pod_level(*kind)).collect()
}

fn unhealthy(listed: &[String], at: &At) -> Vec<&'static str> {
    let mut seen = BTreeSet::new();
    for (index, name) in listed.iter().enumerate().filter(|(_, name)| !seen.insert(*name)) {
        at.index(index).fault(format!("{name:?} is listed twice"));
    }
    one_of_each(&budget::UNHEALTHY_POLICIES, listed, at)
}
