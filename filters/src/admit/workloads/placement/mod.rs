//! The four lists of `enforce.workloads.placement`. Each entry of a Pod is one value, which a single
//! matcher must match in every field that it sets.

mod affinity;
mod criteria;
mod node_selector;
mod selector;
mod spread;
mod term;
mod tolerations;

#[cfg(test)]
mod tests;

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};
use tenantgate_api::{Open, PlacementRule};

pub(super) use self::criteria::Range;
use self::{
    affinity::Affinity, node_selector::NodeSelector, spread::Spread, tolerations::Tolerations,
};
use super::{Policy, Workload};
use crate::{
    admit::{Findings, Write},
    rules::{Applied, At, Candidate, decide_lazily},
};

pub(super) struct Placement {
    node_selector: Vec<Listed<NodeSelector>>,
    tolerations: Vec<Listed<Tolerations>>,
    spread: Vec<Listed<Spread>>,
    affinity: Vec<Listed<Affinity>>,
}

/// A matcher for the entries of one list.
trait EntryMatcher: Sized {
    /// The list's name, in a rule and in a Pod spec.
    const FIELD: &str;
    type Spec: Serialize;
    /// Its text tells it from every other entry, since that is how an update is compared.
    type Entry<'a>: fmt::Display;

    fn compile(spec: &Self::Spec, at: &At) -> Self;

    /// Each with its path from the list.
    fn entries<'a>(list: &'a Value, pod: Pod<'a>) -> Vec<(String, Self::Entry<'a>)>;

    fn matches(&self, entry: &Self::Entry<'_>) -> bool;
}

/// What an entry can refer to.
#[derive(Clone, Copy)]
struct Pod<'a> {
    namespace: &'a str,
    labels: &'a Value,
}

/// A matcher, and how messages show it.
struct Listed<M> {
    matcher: M,
    shown: String,
}

pub(super) fn check(
    rules: &[Applied<&Policy>],
    workload: &Workload<'_>,
    write: &Write<'_>,
    findings: &mut Findings,
) {
    let is_in_reach = |rule: &&Applied<&Policy>| {
        rule.policy.targets.select_pod_level(workload.kind)
            && rule.policy.placement.judges(write.subresource())
    };
    let rules = rules.iter().filter(is_in_reach);
    let rules: Vec<_> = rules.map(|rule| rule.map(|it| &it.placement)).collect();
    let pod = Pod {
        namespace: write.resource.namespace.as_deref().unwrap_or_default(),
        labels: &workload.template["metadata"]["labels"],
    };
    check_list(&rules, |it| &it.node_selector, workload, pod, findings);
    check_list(&rules, |it| &it.tolerations, workload, pod, findings);
    check_list(&rules, |it| &it.spread, workload, pod, findings);
    check_list(&rules, |it| &it.affinity, workload, pod, findings);
}

impl Placement {
    pub(super) fn compile(spec: &Open<PlacementRule>, at: &At) -> Self {
        let spec = at.known(spec);
        Self {
            node_selector: compile_list(&spec.node_selector, at),
            tolerations: compile_list(&spec.tolerations, at),
            spread: compile_list(&spec.topology_spread_constraints, at),
            affinity: compile_list(&spec.affinity, at),
        }
    }

    /// No subresource can change a Pod's placement.
    pub(super) fn judges(&self, subresource: &str) -> bool {
        let Self { node_selector, tolerations, spread, affinity } = self;
        subresource.is_empty()
            && node_selector.len() + tolerations.len() + spread.len() + affinity.len() > 0
    }
}

impl<M> fmt::Display for Listed<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

fn compile_list<M: EntryMatcher>(specs: &[Open<M::Spec>], at: &At) -> Vec<Listed<M>> {
    at.field(M::FIELD).each(specs, |spec, at| {
        let spec = at.known(spec);
        Some(Listed { matcher: M::compile(spec, at), shown: show(&json!(spec)) })
    })
}

fn check_list<M: EntryMatcher>(
    rules: &[Applied<&Placement>],
    pick: fn(&Placement) -> &[Listed<M>],
    workload: &Workload<'_>,
    pod: Pod<'_>,
    findings: &mut Findings,
) {
    let rules: Vec<_> = rules.iter().map(|rule| rule.map(|it| pick(it))).collect();
    if rules.iter().all(|rule| rule.policy.is_empty()) {
        return;
    }
    for (place, entry) in M::entries(&workload.spec[M::FIELD], pod) {
        let violation = |source: &str, problem| {
            let (field, value) = (&(workload.path(M::FIELD) + &place), &entry.to_string());
            Candidate { field, value, reason: "ForbiddenPodPlacement" }.violation(source, problem)
        };
        decide_lazily(&rules, violation, |listed| listed.matcher.matches(&entry), findings);
    }
}

/// Much as it was written: `{key: {exact: [disk]}}`.
fn show(spec: &Value) -> String {
    match spec {
        Value::Object(fields) => {
            let set = fields.iter().filter(|(name, value)| *name != "negate" || **value == true);
            let set: Vec<_> = set.map(|(name, value)| format!("{name}: {}", show(value))).collect();
            format!("{{{}}}", set.join(", "))
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(show)).join(", ")),
        Value::String(text) if !text.is_empty() && !text.contains(char::is_control) => text.clone(),
        other => other.to_string(),
    }
}
