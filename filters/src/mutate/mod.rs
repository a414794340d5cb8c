//! A rule's `mutate` entries: compiled here, and applied in order by three families of the engine.

mod affinity;
mod devices;
mod listener_sets;
mod lists;
mod placement;
mod pods;
mod property;
mod registries;
mod security;
mod shape;
mod tolerations;

#[cfg(test)]
mod tests;

use serde_json::{Value, json};
use tenantgate_api::{self as api, MutationAction, PodPart, WorkloadKind, WorkloadTarget};
pub(crate) use tolerations::add_defaults as add_default_tolerations;

pub use self::{devices::DeviceMutations, listener_sets::ListenerSetMutations, pods::PodMutations};
use self::{
    property::{Level, PROPERTIES, Property},
    shape::OBJECT_NAME,
};
use crate::{
    admit::Context,
    rules::{At, Conditions},
};

const MOST_ENTRIES: usize = 64;

pub struct Mutation {
    /// Its path in the Tenant, as messages name it.
    source: String,
    action: MutationAction,
    conditions: Conditions,
    /// The container lists that it targets.
    parts: Vec<PodPart>,
    /// The properties of a Pod that it supplies.
    settings: Vec<(&'static Property, Value)>,
    device_class: Option<String>,
    /// A ListenerSet's whole `spec.parentRef`.
    parent_ref: Option<Value>,
}

impl Mutation {
    /// `at` is the rule.
    pub fn compile_all(rule: &api::Rule, at: &At) -> Vec<Self> {
        let at = at.field("mutate");
        at.at_most(MOST_ENTRIES, rule.mutate.len());
        at.each(&rule.mutate, |spec, at| Some(Self::compile(spec, at)))
    }

    /// The limits on templates as they are written. `at` is the rule.
    pub fn check_templates(rule: &api::Rule, at: &At) {
        for (index, entry) in rule.mutate.iter().enumerate() {
            listener_sets::check_templates(entry, &at.field("mutate").index(index));
        }
    }

    /// A fault that no rendering can cure is put at a field that holds no template, so that it
    /// refuses the Tenant at once.
    fn compile(spec: &api::Mutation, at: &At) -> Self {
        let (settings, at_workloads) = (settings(spec), at.field("workloads"));
        for (property, value) in &settings {
            property.shape.check(value, &at_workloads.field(property.name));
        }
        let targets = spec.workloads.as_ref().map_or(&[][..], |it| &it.targets);
        let parts = parts(targets, &settings, &at_workloads.field("targets"));

        let device_class = devices::class(spec).map(String::from);
        if let Some(class) = &device_class {
            OBJECT_NAME.check(&json!(class), &at.field("devices.class"));
            if spec.action == MutationAction::Replace {
                at.field("action").fault("must be merge in an entry that has devices.class");
            }
        }

        let parent_ref = listener_sets::compile(spec, at);
        let is_empty = settings.is_empty() && device_class.is_none() && parent_ref.is_none();
        // What cannot be read has a fault of its own.
        let is_read = spec.ingress.iter().all(|it| it.get().is_some());
        if is_empty && is_read && spec.unknown_fields().is_empty() {
            let group = match (&spec.devices, &spec.ingress) {
                (Some(_), _) => "devices",
                (_, Some(_)) => "ingress",
                _ => "workloads",
            };
            at.field(group).fault("sets no property, and an entry needs at least one");
        }
        Self {
            source: at.path(),
            action: spec.action,
            conditions: Conditions::compile(&spec.conditions, &at.field("conditions")),
            parts,
            settings,
            device_class,
            parent_ref,
        }
    }

    /// The entries of the rules that select the namespace and the writer, in order.
    fn all<'a>(context: &'a Context<'_>) -> impl Iterator<Item = &'a Self> {
        context.rules().iter().flat_map(|rule| &rule.mutations)
    }
}

fn settings(spec: &api::Mutation) -> Vec<(&'static Property, Value)> {
    let workloads = json!(spec.workloads);
    let supplied = |property: &'static Property| {
        let value = property.name.split('.').fold(&workloads, |value, name| &value[name]);
        (!value.is_null()).then(|| (property, without_nulls(value)))
    };
    PROPERTIES.into_iter().filter_map(supplied).collect()
}

fn parts(targets: &[WorkloadTarget], settings: &[(&Property, Value)], at: &At) -> Vec<PodPart> {
    let listed = at.each(targets, |target, at| {
        if target.kind == WorkloadKind::Pod && target.part != Some(PodPart::Volumes) {
            return Some(target.part);
        }
        at.fault(format!(
            "{:?} cannot be mutated; allowed: pod, pod/containers, pod/initcontainers, \
             pod/ephemeralcontainers",
            String::from(*target)
        ));
        None
    });
    if listed.is_empty() || listed.contains(&None) {
        return PodPart::CONTAINERS.into();
    }
    for (property, _) in settings.iter().filter(|(it, _)| it.level == Level::Pod) {
        at.fault(format!("must include pod, since {} belongs to the whole Pod", property.name));
    }
    PodPart::CONTAINERS.into_iter().filter(|part| listed.contains(&Some(*part))).collect()
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(fields) => (fields.iter().filter(|(_, it)| !it.is_null()))
            .map(|(name, it)| (name.clone(), without_nulls(it)))
            .collect(),
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        other => other.clone(),
    }
}
