//! Runs the families over one write, in the two phases that the API server has.

mod context;
mod coverage;
mod family;
pub mod fields;
mod findings;
mod hooks;
mod lookup;
mod scale;
mod write;

use serde_json::Value;

pub(crate) use self::scale::before_and_after;
pub use self::{
    context::Context,
    coverage::{
        Coverage, Effort, Inspection, NOT_BY_WILDCARD, Target, glob, inspections, may_inspect,
    },
    family::Family,
    findings::{Findings, NamespaceClaim, Violation},
    hooks::{Hook, Hooks, Phase, Tuning},
    lookup::{Excerpt, Found, Lookup, Lookups, Rounds, TooLarge, TooMany},
    scale::{scale_coverage, scaled_kind},
    write::{Operation, Write},
};
use super::managed;
use crate::{index::Snapshot, rules::Broken};

/// How many steps deep one label of a Namespace may select the rule that sets the next.
const MOST_ROUNDS: usize = 16;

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
        let families = self.families(Phase::Mutating, Some(object));
        let is_inert = self.changes_no_content(object);
        let run = |context: &Context<'_>, object: &mut Value| {
            let mut findings = Findings::default();
            let sent = (is_inert && !self.write.resource.is_namespaces()).then(|| object.clone());
            families.iter().for_each(|family| family.mutate(context, object, &mut findings));
            if is_inert {
                let found = findings.violations.len();
                findings.forgive_unjudged();
                // The other rules alone would change what the unusable one had set, and so get
                // the write refused.
                if findings.violations.len() < found || self.broken_rules(context).next().is_some()
                {
                    *object = sent.unwrap_or_else(|| object.take());
                }
            }
            findings
        };
        let mut findings = match self.write.resource.is_namespaces() {
            true => self.settle(object, run),
            false => run(&Context::new(*self, Some(object)), object),
        };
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
        if !families.is_empty() && object.is_some() && !managed::is_ours(self.write, object) {
            self.refuse_for_broken_rules(&context, &mut findings);
        }
        // A rule that cannot be applied must not keep an object from losing its finalizers.
        if object.is_some_and(|object| self.changes_no_content(object)) {
            findings.forgive_unjudged();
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
        // A webhook is called only for the phases that a coverage has, and the doors must agree.
        let applies = |coverage: &Coverage| {
            let has_phase = match phase {
                Phase::Mutating => coverage.mutates,
                Phase::Validating => coverage.effort != Effort::Convenience,
            };
            has_phase && coverage.selects([self.write.old, object])
        };
        let runs = |family: &&'static dyn Family| {
            self.inspections
                .iter()
                .any(|it| it.family.name() == family.name() && applies(&it.coverage))
                && family.concerns(self.write, object)
                && !self.snapshot.settings().hooks.exempts(family.hook(), phase, self, object)
        };
        super::FAMILIES.iter().copied().filter(runs).collect()
    }

    /// Those that cover this write.
    fn broken_rules<'c>(&self, context: &'c Context<'_>) -> impl Iterator<Item = &'c Broken> {
        let target = self.write.target();
        let all = context.broken().iter().map(|it| &**it);
        all.filter(move |it| it.coverage.iter().any(|it| it.covers(&target)))
    }

    fn refuse_for_broken_rules(&self, context: &Context<'_>, findings: &mut Findings) {
        for broken in self.broken_rules(context) {
            for fault in &broken.faults {
                let problem =
                    format!("cannot be judged until the Tenant is corrected: {}", fault.problem);
                findings.refuse_unjudged(Violation::new(
                    "InvalidTenant",
                    &fault.path(),
                    "the write",
                    problem,
                ));
            }
        }
    }

    /// Whether this is an update that leaves alone all that rules are about.
    fn changes_no_content(&self, new: &Value) -> bool {
        let Some(old) = self.write.old else { return false };
        let names = [old, new].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        let mut content = names.filter(|name| *name != "metadata" && *name != "status");
        // The spec of a Namespace holds only finalizers.
        (self.write.resource.is_namespaces() || content.all(|name| old[name] == new[name]))
            && ["labels", "annotations"].iter().all(|it| old["metadata"][it] == new["metadata"][it])
    }

    /// A Namespace's own labels say which Tenant and rules select it, and those set labels. Each
    /// round starts again from what was sent, so that a rule which ends up not selecting it leaves
    /// nothing. Where that never settles, as for a default that selects on its own absence, rounds
    /// build on each other.
    fn settle(
        &self,
        object: &mut Value,
        run: impl Fn(&Context<'_>, &mut Value) -> Findings,
    ) -> Findings {
        let sent = object.clone();
        for afresh in [true, false] {
            object.clone_from(&sent);
            for _ in 0..MOST_ROUNDS {
                let mut next = if afresh { sent.clone() } else { object.clone() };
                let findings = run(&Context::new(*self, Some(object)), &mut next);
                if next == *object {
                    return findings;
                }
                *object = next;
            }
        }
        let mut findings = Findings::default();
        let problem = "never settle: the Tenant keeps changing those that its selectors read";
        findings.refuse(Violation::new("InvalidTenant", "", "metadata.labels", problem));
        findings
    }
}
