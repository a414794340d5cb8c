//! The family for Pods and the controllers that make them: `enforce.workloads`, and the options
//! `containerRegistries` and `imagePullPolicies`.

pub mod budgets;
mod deprecation;
pub mod image;
mod options;
mod placement;
mod policy;
mod profiles;
pub mod qos;
mod registries;
pub mod resources;
mod targets;
mod workload;

#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::{self as api, Action, Tenant, WorkloadKind};

pub use self::{
    deprecation::Deprecation,
    options::ImageOptions,
    policy::Policy,
    targets::Targets,
    workload::{Image, Member, Workload, amount, members_mut},
};
use super::{Context, Coverage, Family, Findings, Hook, Operation, fields::text};
use crate::rules::{Applied, Candidate, decide};

pub const HOOK: Hook = Hook { mutating: "/pods/mutating", validating: "/pods/validating" };

pub struct Workloads;

impl Family for Workloads {
    fn name(&self) -> &'static str {
        "workloads"
    }

    fn hook(&self) -> Hook {
        HOOK
    }

    fn tenant_coverage(&self, tenant: &Tenant) -> Vec<Coverage> {
        let spec = &tenant.spec;
        let limits = spec.container_registries.is_some() || !spec.image_pull_policies.is_empty();
        if limits { coverage(WorkloadKind::Pod) } else { Vec::new() }
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        rule.enforce.iter().flat_map(policy::judged_kinds).flat_map(coverage).collect()
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let write = context.write;
        let Some(kind) = WorkloadKind::of(&write.resource.group, write.kind) else { return };
        let workload = Workload::new(kind, object);
        if let Some(options) = context.options().filter(|_| kind == WorkloadKind::Pod) {
            options.images.check(&workload, findings);
        }
        let rules = context.enforcing(object, findings, |rule| {
            let is_in_reach = |policy: &&Policy| match policy.kinds.as_slice() {
                [] => policy.judges_content(kind, write.subresource()),
                _ if !write.subresource().is_empty() => false,
                kinds => rule.action == Action::Allow || kinds.contains(&kind),
            };
            rule.workloads.as_ref().filter(is_in_reach)
        });
        check_kind(&rules, kind, findings);
        registries::check(&rules, &workload, findings);
        qos::check(&rules, &workload, findings);
        check_scheduler(&rules, &workload, findings);
        placement::check(&rules, &workload, write, findings);
        profiles::check(&rules, &workload, write.subresource(), findings);
    }
}

fn coverage(kind: WorkloadKind) -> Vec<Coverage> {
    let (group, name) = kind.group_and_kind();
    let whole = Coverage::of(group, name);
    let parts = (kind == WorkloadKind::Pod).then(|| Coverage {
        subresources: &["ephemeralcontainers", "resize"],
        operations: &[Operation::Update],
        ..whole.clone()
    });
    [whole].into_iter().chain(parts).collect()
}

fn check_kind(rules: &[Applied<&Policy>], kind: WorkloadKind, findings: &mut Findings) {
    let rules: Vec<_> = rules.iter().map(|rule| rule.map(|it| it.kinds.as_slice())).collect();
    let value = kind.group_and_kind().1;
    let candidate = Candidate { field: "kind", value, reason: "ForbiddenWorkloadKind" };
    decide(&rules, &candidate, |listed| *listed == kind, findings);
}

fn check_scheduler(rules: &[Applied<&Policy>], workload: &Workload<'_>, findings: &mut Findings) {
    let Some(value) = text(&workload.spec["schedulerName"]) else { return };
    let rules: Vec<_> = rules.iter().map(|rule| rule.map(|it| it.schedulers.as_slice())).collect();
    let field = &workload.path("schedulerName");
    let candidate = Candidate { field, value, reason: "ForbiddenPodScheduler" };
    decide(&rules, &candidate, |matcher| matcher.matches(value), findings);
}
