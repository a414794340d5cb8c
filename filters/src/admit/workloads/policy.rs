//! A rule's `enforce.workloads`, compiled.

use tenantgate_api::{Action, Enforcement, PodPart, WorkloadKind, WorkloadRule};

use super::{
    Targets, placement::Placement, profiles::Profiles, qos, registries::Registry, resources,
};
use crate::rules::{At, Matcher};

pub struct Policy {
    pub targets: Targets,
    /// The kinds that are judged as such. Empty unless the targets stand alone.
    pub(super) kinds: Vec<WorkloadKind>,
    pub(super) registries: Vec<Registry>,
    /// For a family of their own, since they mutate too.
    pub(super) resources: resources::Policies,
    pub(super) qos_classes: Vec<&'static str>,
    pub(super) schedulers: Vec<Matcher>,
    pub(super) placement: Placement,
    pub(super) profiles: Profiles,
}

impl Policy {
    /// `at` is the `enforce` block.
    pub fn compile(enforce: &Enforcement, at: &At) -> Option<Self> {
        let (spec, at) = (asking(enforce)?, at.field("workloads"));
        let targets = Targets::new(&spec.targets);
        let registry = |entry, at: &At| Registry::compile(entry, enforce.action, at);
        let mut schedulers = at.field("schedulers").each(&spec.schedulers, Matcher::compile);
        let newer = &spec.placement.known.schedulers;
        let scheduler = |entry, at: &At| Matcher::compile(at.known(entry), at);
        schedulers.extend(at.field("placement.schedulers").each(newer, scheduler));
        Some(Self {
            kinds: if has_only_targets(spec) { targets.kinds() } else { Vec::new() },
            targets,
            registries: at.field("registries").each(&spec.registries, registry),
            resources: resources::Policies::compile(spec, &at),
            qos_classes: one_of_each(&qos::CLASSES, &spec.qos_classes, &at.field("qosClasses")),
            schedulers,
            placement: Placement::compile(&spec.placement, &at.field("placement")),
            profiles: Profiles::compile(&spec.security, &at.field("security")),
        })
    }

    /// Whether anything in such a write is judged. If not, the conditions must not run: one that
    /// failed would refuse the write.
    pub(super) fn judges_content(&self, kind: WorkloadKind, subresource: &str) -> bool {
        let Self {
            targets,
            registries,
            qos_classes,
            schedulers,
            placement,
            profiles,
            kinds: _,
            resources: _,
        } = self;
        let selects_any = |parts: &[PodPart]| parts.iter().any(|it| targets.select_part(kind, *it));
        let has_profiles = selects_any(&PodPart::CONTAINERS) || targets.select_pod_default(kind);
        [
            targets.select_kind(kind) && !(qos_classes.is_empty() && schedulers.is_empty()),
            selects_any(&PodPart::ALL) && !registries.is_empty(),
            targets.select_pod_level(kind) && placement.judges(subresource),
            has_profiles && profiles.judges(subresource),
        ]
        .contains(&true)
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
