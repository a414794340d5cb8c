//! The words for `enforce.workloads`. Each matcher reaches other targets, so each sentence names
//! its own, as admission selects them.

use tenantgate_api::{
    Action, PlacementRule, PodPart, ProfileMatcher, RegistryMatcher, SecurityRule, WorkloadKind,
    WorkloadRule,
};

use super::{
    disruption,
    phrases::{Sentences, listed, matcher, open_matcher, verb},
    placement, resources,
};
use crate::admit::workloads::Targets;

pub(super) fn describe(action: Action, rule: &WorkloadRule, said: &mut Sentences) {
    let WorkloadRule {
        targets,
        registries,
        resources: _,
        qos_classes,
        schedulers,
        placement,
        security,
        disruption_budgets: _,
        unknown: _,
    } = rule;
    let PlacementRule {
        schedulers: more_schedulers,
        node_selector,
        tolerations,
        topology_spread_constraints: spread,
        affinity,
    } = &placement.known;
    let SecurityRule { seccomp_profiles, app_armor_profiles } = &security.known;

    if *rule == (WorkloadRule { targets: targets.clone(), ..WorkloadRule::default() }) {
        let kinds = Targets::new(targets).kinds().into_iter().filter(|_| !targets.is_empty());
        return said.list(format!("{} these kinds of workload", verb(action)), kinds);
    }

    resources::describe(action, rule, said);

    let targets = Targets::new(targets);
    let kinds = Vec::from_iter(targets.kinds().into_iter().map(plural));
    let whole = targets.kinds().into_iter().filter(|kind| targets.select_pod_level(*kind));
    let whole = Vec::from_iter(whole.map(plural));
    let mut confined = parts(&targets, &PodPart::CONTAINERS);
    if targets.select_pod_default(WorkloadKind::Pod) {
        confined.push("the securityContext of Pods".into());
    }

    // A matcher that its targets leave nothing to look at limits nobody.
    let mut say = |what: &str, places: &[String], values: Vec<String>| {
        if !places.is_empty() {
            said.list(format!("{} {what} in {}", verb(action), listed(places)), values);
        }
    };
    let images = registries.iter().map(|it| images(action, it));
    say("images", &parts(&targets, &PodPart::ALL), images.collect());
    say("QoS classes", &kinds, qos_classes.clone());
    let names = schedulers.iter().map(matcher).chain(more_schedulers.iter().map(open_matcher));
    say("schedulers", &kinds, names.collect());
    say("node selectors", &whole, placement::each(node_selector, placement::node_label));
    say("tolerations", &whole, placement::each(tolerations, placement::toleration));
    say("spread constraints", &whole, placement::each(spread, placement::spread));
    say("affinity terms", &whole, placement::each(affinity, placement::affinity));
    for (what, all) in [("seccomp", seccomp_profiles), ("AppArmor", app_armor_profiles)] {
        let profiles = all.iter().map(|it| profile(&it.known));
        say(&format!("{what} profiles"), &confined, profiles.collect());
    }
    disruption::describe(action, rule, said);
}

/// `Pods` where all of `among` are selected, and else `the containers of Pods`.
fn parts(targets: &Targets, among: &[PodPart]) -> Vec<String> {
    let of_kind = |kind| {
        let chosen = Vec::from_iter(among.iter().filter(|it| targets.select_part(kind, **it)));
        if chosen.len() == among.len() {
            return vec![plural(kind)];
        }
        chosen.iter().map(|part| format!("the {} of {}", part.field(), plural(kind))).collect()
    };
    targets.kinds().into_iter().flat_map(of_kind).collect()
}

fn plural(kind: WorkloadKind) -> String {
    format!("{kind}s")
}

/// Only an allowed image has its pull policy looked at.
fn images(action: Action, RegistryMatcher { reference, policy }: &RegistryMatcher) -> String {
    match policy.is_empty() || action != Action::Allow {
        true => matcher(reference),
        false => format!("[{} with the pull policy {}]", matcher(reference), policy.join(" or ")),
    }
}

fn profile(ProfileMatcher { types, localhost_profiles }: &ProfileMatcher) -> String {
    listed(types.iter().map(|kind| match kind == "Localhost" && !localhost_profiles.is_empty() {
        true => format!("Localhost ({})", listed(localhost_profiles.iter().map(open_matcher))),
        false => kind.clone(),
    }))
}
