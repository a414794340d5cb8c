//! A rule's `enforce.workloads`, compiled.

use tenantgate_api::{Action, Enforcement, WorkloadKind, WorkloadRule};

use super::{Targets, qos, registries::Registry};
use crate::rules::{At, Matcher};

pub struct Policy {
    pub targets: Targets,
    /// The kinds that are judged as such. Empty unless the targets stand alone.
    pub(super) kinds: Vec<WorkloadKind>,
    pub(super) registries: Vec<Registry>,
    pub(super) qos_classes: Vec<&'static str>,
    pub(super) schedulers: Vec<Matcher>,
}

impl Policy {
    /// `at` is the `enforce` block.
    pub fn compile(enforce: &Enforcement, at: &At) -> Option<Self> {
        let (spec, at) = (asking(enforce)?, at.field("workloads"));
        let targets = Targets::new(&spec.targets);
        let registry = |entry, at: &At| Registry::compile(entry, enforce.action, at);
        Some(Self {
            kinds: if has_only_targets(spec) { targets.kinds() } else { Vec::new() },
            targets,
            registries: at.field("registries").each(&spec.registries, registry),
            qos_classes: one_of_each(&qos::CLASSES, &spec.qos_classes, &at.field("qosClasses")),
            schedulers: at.field("schedulers").each(&spec.schedulers, Matcher::compile),
        })
    }
}

/// An allow-list of kinds bears on the kinds that it leaves out too.
pub(super) fn judged_kinds(enforce: &Enforcement) -> Vec<WorkloadKind> {
    match asking(enforce) {
        None => Vec::new(),
        Some(spec) if has_only_targets(spec) && enforce.action == Action::Allow => {
            WorkloadKind::ALL.into()
        }
        Some(spec) => Targets::new(&spec.targets).kinds(),
    }
}

/// Compiles a list whose entries must be among `known`.
pub(super) fn one_of_each(known: &[&'static str], listed: &[String], at: &At) -> Vec<&'static str> {
    at.each(listed, |name, at| {
        let found = known.iter().copied().find(|known| known == name);
        at.ok(found.ok_or_else(|| format!("{name:?} is not one of {}", known.join(", "))))
    })
}

fn asking(enforce: &Enforcement) -> Option<&WorkloadRule> {
    enforce.workloads.as_ref().filter(|spec| **spec != WorkloadRule::default())
}

fn has_only_targets(spec: &WorkloadRule) -> bool {
    *spec == WorkloadRule { targets: spec.targets.clone(), ..WorkloadRule::default() }
}
