//! The family for `enforce.workloads.resources`, which sets requests and limits and then checks them.

mod mutation;
mod plan;
mod policy;
mod verdict;

#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::{self as api, WorkloadKind};

use self::plan::Plan;
pub use self::policy::{List, Place, Policies, Treatment};
use super::{HOOK, Targets, Workload};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Operation, Write, defaults},
    user::User,
};

pub struct Resources;

impl Family for Resources {
    fn name(&self) -> &'static str {
        "resources"
    }

    fn hook(&self) -> Hook {
        HOOK
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let workloads = rule.enforce.iter().flat_map(|enforce| &enforce.workloads);
        let with_policies = workloads.filter(|it| it.resources.is_some());
        with_policies.flat_map(|it| Targets::new(&it.targets).kinds()).flat_map(coverage).collect()
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        let write = context.write;
        let Some(kind) = WorkloadKind::of(&write.resource.group, write.kind) else { return };
        if is_copy_of_a_deployment(write, kind) {
            return;
        }

        // The API server lets no update change the resources of these two.
        let is_fixed = matches!(kind, WorkloadKind::Pod | WorkloadKind::Job);
        match write.old {
            Some(old) if is_fixed => keep_what_was_set(context, kind, old, object),
            _ if write.is_to_terminating() => {}
            // An edit of its labels or replicas must neither start a rollout nor be refused for one.
            Some(old) if Workload::new(kind, old).spec == Workload::new(kind, object).spec => {}
            _ => apply(context, kind, object, findings),
        }
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let write = context.write;
        let Some(kind) = WorkloadKind::of(&write.resource.group, write.kind) else { return };

        let plan = Plan::of(context, kind, object, findings);
        verdict::check(&plan, &Workload::new(kind, object), findings);
    }
}

/// A resize is the one way to change a Pod's resources, so leaving it out would void the checks.
fn coverage(kind: WorkloadKind) -> Vec<Coverage> {
    let (group, name) = kind.group_and_kind();
    let resize = (kind == WorkloadKind::Pod).then(|| Coverage {
        subresources: &["resize"],
        operations: &[Operation::Update],
        ..Coverage::of(group, name)
    });
    [Coverage::of(group, name).mutating(true)].into_iter().chain(resize).collect()
}

fn apply(context: &Context<'_>, kind: WorkloadKind, object: &mut Value, findings: &mut Findings) {
    let plan = Plan::of(context, kind, context.before_rules(object), findings);
    let names = plan.names();
    let Some(spec) = Workload::spec_mut(kind, object).filter(|_| !names.is_empty()) else { return };

    // A webhook is shown a Pod with the defaults of the LimitRanges, so the proxy starts from them
    // too. If no policy then has anything to do, the API server is left to add them.
    let mut seen = spec.clone();
    if kind == WorkloadKind::Pod {
        let names = names.into_iter().chain(defaults::QOS_RESOURCES);
        defaults::fill_in_limit_ranges(context, &Vec::from_iter(names), &mut seen);
    }

    let mutated = mutation::mutated(&plan, kind, &seen);
    if mutated != seen {
        *spec = mutated;
    }
}

/// A manifest that is applied again lacks what its object was given. If the policies would make
/// the stored amounts of it, those stay.
fn keep_what_was_set(context: &Context<'_>, kind: WorkloadKind, old: &Value, object: &mut Value) {
    let is_as_stored = |object: &Value| {
        mutation::amounts(Workload::new(kind, object).spec)
            == mutation::amounts(Workload::new(kind, old).spec)
    };
    if is_as_stored(object) {
        return;
    }

    let mut created = object.clone();
    apply(context, kind, &mut created, &mut Findings::default());
    if is_as_stored(&created) {
        *object = created;
    }
}

/// A Deployment finds its ReplicaSet by comparing templates. Were the copy changed, the controller
/// would make new ones without end.
fn is_copy_of_a_deployment(write: &Write<'_>, kind: WorkloadKind) -> bool {
    kind == WorkloadKind::ReplicaSet
        && (write.user.name == User::of_kubernetes("deployment-controller").name
            || write.user.name == "system:kube-controller-manager")
}
