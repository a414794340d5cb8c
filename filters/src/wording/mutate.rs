//! The words for an entry of a rule's `mutate` list.

use serde_json::json;
use tenantgate_api::{
    DeviceMutation, Mutation, MutationAction, ParentReference, PlacementMutation, PodFragment,
    RegistryMutation, SecurityMutation, WorkloadMutation,
};

use super::{
    Clause,
    phrases::{Sentences, assignments, listed, or_none},
};

pub(super) fn clause(mutation: &Mutation) -> Clause {
    let Mutation { action, conditions, workloads, devices, ingress, unknown: _ } = mutation;
    let mut changes = Changes { action: *action, said: Sentences::default() };

    if let Some(workloads) = workloads {
        changes.of_pods(workloads);
    }
    if let Some(DeviceMutation { class, unknown: _ }) = devices {
        changes.said.list("Gives device requests that name no class the class", class);
    }
    if let Some(parent) = ingress.as_ref().and_then(|it| it.get()?.known.parent_ref()) {
        changes.of_listener_sets(parent);
    }

    Clause::new(conditions, changes.said.0)
}

struct Changes {
    action: MutationAction,
    said: Sentences,
}

impl Changes {
    fn of_pods(&mut self, mutation: &WorkloadMutation) {
        let WorkloadMutation { targets, placement, security, registries, unknown: _ } = mutation;
        let parts: Option<Vec<_>> = targets.iter().map(|it| Some(it.part?.field())).collect();
        let containers = match parts.filter(|parts| !parts.is_empty()) {
            Some(parts) => format!("the {} of new Pods", listed(parts)),
            None => "each container of new Pods".into(),
        };

        if let Some(placement) = placement {
            self.of_placement(placement);
        }

        if let Some(security) = security {
            let SecurityMutation {
                read_only_root_filesystem: read_only,
                host_users,
                seccomp_profile,
                app_armor_profile,
                unknown: _,
            } = security;
            self.said.list(format!("Sets readOnlyRootFilesystem on {containers}"), read_only);
            self.said.list("Sets hostUsers on new Pods", host_users);
            self.fill("seccomp profile", seccomp_profile.as_ref().map(fragment));
            self.fill("AppArmor profile", app_armor_profile.as_ref().map(fragment));
        }

        if let Some(registries) = registries {
            let RegistryMutation { image_pull_policy, image_pull_secrets, unknown: _ } = registries;
            self.said.list(format!("Sets the pull policy of {containers}"), image_pull_policy);
            self.add("pull secrets", image_pull_secrets.as_deref().map(fragments));
        }
    }

    fn of_placement(&mut self, mutation: &PlacementMutation) {
        let PlacementMutation {
            scheduler,
            node_selector,
            tolerations,
            topology_spread_constraints: spread,
            affinity,
            unknown: _,
        } = mutation;

        // Kubernetes names a scheduler first, so `merge` never finds it empty.
        self.fill(
            "scheduler",
            scheduler.clone().filter(|_| self.action == MutationAction::Replace),
        );
        self.add("node selector", node_selector.as_ref().map(assignments));
        self.add("tolerations", tolerations.as_deref().map(fragments));
        self.add("spread constraints", spread.as_deref().map(fragments));
        self.add("affinity", affinity.as_ref().map(|it| vec![fragment(it)]));
    }

    fn of_listener_sets(&mut self, parent: &ParentReference) {
        let lead = match self.action {
            MutationAction::Merge => "Sets the parent of ListenerSets that have none",
            MutationAction::Replace => "Replaces the parent of ListenerSets",
        };
        let path = Vec::from_iter(parent.namespace.iter().chain(&parent.name).map(String::as_str));
        self.said.say(format!("{lead}: {} {}", parent.kind(), path.join("/")));
    }

    /// For a single value, which `merge` leaves alone where the Pod has one.
    fn fill(&mut self, field: &str, value: Option<String>) {
        let lead = match self.action {
            MutationAction::Merge => format!("Sets the {field} of new Pods that have none"),
            MutationAction::Replace => format!("Replaces the {field} of new Pods"),
        };
        self.said.list(lead, value);
    }

    /// For a collection, which `replace` can also empty.
    fn add(&mut self, field: &str, values: Option<Vec<String>>) {
        let Some(values) = values else { return };
        match self.action {
            MutationAction::Merge => {
                self.said.list(format!("Adds to the {field} of new Pods"), values);
            }
            MutationAction::Replace => self.fill(field, Some(or_none(values))),
        }
    }
}

fn fragments(all: &[PodFragment]) -> Vec<String> {
    all.iter().map(fragment).collect()
}

/// In a Pod's own syntax, as YAML on one line.
fn fragment(fragment: &PodFragment) -> String {
    flow(&json!(fragment))
}

fn flow(value: &serde_json::Value) -> String {
    use serde_json::Value::{Array, Object, String};
    match value {
        Object(all) => {
            format!("{{{}}}", listed(all.iter().map(|(key, it)| format!("{key}: {}", flow(it)))))
        }
        Array(all) => format!("[{}]", listed(all.iter().map(flow))),
        String(text) if !text.is_empty() => text.clone(),
        other => other.to_string(),
    }
}
