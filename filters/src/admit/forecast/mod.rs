//! Warns whoever writes a controller that what it makes would be refused, which they would otherwise
//! learn only from an Event on an object that they never wrote.

mod children;

#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::{Tenant, WorkloadKind};

use self::children::CONTROLLERS;
pub use self::children::Controller;
use super::{
    Context, Coverage, Effort, Engine, FAMILIES, Family, Findings, Hook, Operation, Target, Write,
    defaults, inspections, quotas, workloads,
};
use crate::view::Standing;

pub struct Forecast;

impl Family for Forecast {
    fn name(&self) -> &'static str {
        "forecast"
    }

    fn hook(&self) -> Hook {
        workloads::HOOK
    }

    /// Rules count here too: as a rule's own coverage, a broken rule would refuse the controller.
    fn tenant_coverage(&self, tenant: &Tenant) -> Vec<Coverage> {
        let others = FAMILIES.iter().filter(|family| family.name() != self.name());
        let coverage = others.flat_map(|family| {
            let by_rules = tenant.spec.rules.iter().flat_map(|rule| family.rule_coverage(rule));
            family.tenant_coverage(tenant).into_iter().chain(by_rules)
        });
        let verdicts: Vec<_> =
            coverage.filter(|it| it.effort == Effort::Verdict && it.label.is_none()).collect();
        let is_judged =
            |step: &Controller| verdicts.iter().any(|it| it.covers(&create(step.child)));
        // These two are written by other controllers, which read no warnings.
        let unread = [WorkloadKind::ReplicaSet, WorkloadKind::ReplicationController];
        let kinds = CONTROLLERS
            .iter()
            .map(|it| it.parent)
            .filter(|kind| !unread.contains(kind) && Controller::chain(*kind).any(is_judged));
        let advice =
            |(group, kind)| Coverage { effort: Effort::Advice, ..Coverage::of(group, kind) };
        kinds.map(WorkloadKind::group_and_kind).map(advice).collect()
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let kind = WorkloadKind::of(&context.write.resource.group, context.write.kind);
        let (Some(kind), Some(written)) = (kind, new) else { return };
        if findings.is_refused() || !written["metadata"]["deletionTimestamp"].is_null() {
            return;
        }
        let mut object = written.clone();
        for controller in Controller::chain(kind) {
            object = controller.child_of(&object);
            // Only the violations: nothing happened that an Event or an audit could record.
            for violation in rehearse(context, controller, &mut object).violations {
                let tenant = context.tenant.map_or("", |tenant| &tenant.reference.name);
                let child = controller.child;
                findings.warn(format!(
                    "Tenant {tenant:?} would refuse the {child}s of this {kind}: {violation}"
                ));
            }
        }
    }
}

/// Runs both phases on the controller's create of `child`, which is left as it would be stored.
fn rehearse(context: &Context<'_>, controller: &Controller, child: &mut Value) -> Findings {
    let target = create(controller.child);
    let resource = controller.resource(context.write.resource.namespace.clone());
    controller.fill_in(context, child);
    let user = controller.user();
    let write = Write {
        operation: Operation::Create,
        resource: &resource,
        kind: target.kind,
        namespace: context.write.namespace,
        user: &user,
        standing: Standing::of(&user, context.snapshot),
        by_controller: false,
        dry_run: false,
        old: None,
    };
    let mut inspections = inspections(&target, write.namespace, context.snapshot);
    inspections.retain(|it| it.coverage.effort == Effort::Verdict && !quotas::is_for_a_quota(it));
    let engine = Engine { write: &write, inspections: &inspections, ..context.engine() };
    let mutated = engine.mutate(child);
    // A mutation may have removed them.
    defaults::fill_in_tolerations(child);
    if mutated.is_refused() { mutated } else { engine.validate(Some(child)) }
}

fn create(kind: WorkloadKind) -> Target<'static> {
    let (group, kind) = kind.group_and_kind();
    // Only quotas name a resource by its plural, and they get no forecast.
    Target { group, kind, plural: "", subresource: "", operation: Operation::Create }
}
