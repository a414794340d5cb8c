//! Runs the families over one write, in the two phases that the API server has.

mod context;
mod coverage;
mod family;
pub mod fields;
mod findings;
mod hooks;
mod lookup;
mod write;

use serde_json::Value;

pub use self::{
    context::Context,
    coverage::{Coverage, Effort, Inspection, NOT_BY_WILDCARD, Target, inspections},
    family::Family,
    findings::{Findings, NamespaceClaim, Violation},
    hooks::{Hook, Hooks, Phase, Tuning},
    lookup::{Found, Lookup, Lookups},
    write::{Operation, Write},
};
use crate::index::Snapshot;

#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub write: &'a Write<'a>,
    pub snapshot: &'a Snapshot,
    /// When a run leaves any unanswered, its findings are incomplete: answer them and run again.
    pub lookups: &'a Lookups,
    /// The families that this door is to run.
    pub inspections: &'a [Inspection],
}

impl Engine<'_> {
    /// `object` is as the caller sent it, with the API's defaults filled in.
    pub fn mutate(&self, object: &mut Value) -> Findings {
        let mut findings = Findings::default();
        for family in self.families(Phase::Mutating, Some(object)) {
            // Made afresh, since a Namespace's own labels say which rules select it.
            family.mutate(&Context::new(*self, Some(object)), object, &mut findings);
        }
        findings.tenant = Context::new(*self, Some(object)).tenant_name();
        findings
    }

    /// `object` is as it would be stored, or `None` for a delete.
    pub fn validate(&self, object: Option<&Value>) -> Findings {
        let context = Context::new(*self, object);
        let families = self.families(Phase::Validating, object);
        let check = |context: &Context<'_>, object| {
            let mut findings = Findings::default();
            families.iter().for_each(|family| family.check(context, object, &mut findings));
            findings
        };
        let mut findings = object.map(|object| check(&context, object)).unwrap_or_default();
        if let Some(old) = self.write.old.filter(|_| findings.is_refused()) {
            findings.excuse(check(&Context::new(*self, Some(old)), old));
        }
        for family in &families {
            family.guard(&context, object, &mut findings);
        }
        if let Some(object) = object.filter(|_| !families.is_empty()) {
            self.refuse_for_broken_rules(&context, object, &mut findings);
        }
        findings.tenant = context.tenant_name();
        findings
    }

    /// Whether the configuration lets this write pass the family unjudged, in either phase.
    pub fn exempts(&self, family: &dyn Family, object: Option<&Value>) -> bool {
        let hooks = &self.snapshot.settings().hooks;
        [Phase::Mutating, Phase::Validating]
            .into_iter()
            .any(|phase| hooks.exempts(family.hook(), phase, self, object))
    }

    fn families(&self, phase: Phase, object: Option<&Value>) -> Vec<&'static dyn Family> {
        let runs = |family: &&'static dyn Family| {
            self.inspections.iter().any(|it| {
                it.family.name() == family.name() && it.coverage.selects([self.write.old, object])
            }) && !self.snapshot.settings().hooks.exempts(family.hook(), phase, self, object)
        };
        super::FAMILIES.iter().copied().filter(runs).collect()
    }

    fn refuse_for_broken_rules(
        &self,
        context: &Context<'_>,
        object: &Value,
        findings: &mut Findings,
    ) {
        // A broken rule must not keep an object from losing its finalizers and going away.
        if self.write.old.is_some_and(|old| has_same_content(old, object)) {
            return;
        }
        let target = self.write.target();
        for broken in
            context.broken().iter().filter(|it| it.coverage.iter().any(|it| it.covers(&target)))
        {
            for fault in &broken.faults {
                let problem =
                    format!("cannot be judged until the Tenant is corrected: {}", fault.problem);
                findings.refuse(Violation::new(
                    "InvalidTenant",
                    &fault.path(),
                    "the write",
                    problem,
                ));
            }
        }
    }
}

/// Equal in everything that a rule can read.
fn has_same_content(old: &Value, new: &Value) -> bool {
    let names =
        [old, new].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    names.filter(|name| *name != "metadata" && *name != "status").all(|name| old[name] == new[name])
        && ["labels", "annotations"]
            .iter()
            .all(|name| old["metadata"][name] == new["metadata"][name])
}
