//! The scopes that narrow a ResourceQuota to some Pods or some volume claims.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceQuotaSpec;
use serde::Serialize;
use serde_json::Value;

use super::resources::{COMPUTE, PODS, VOLUME_CLAIMS, is_standard};
use crate::{
    admit::{
        fields::{items, text},
        workloads::qos,
    },
    rules::At,
};

/// An entry of `scopes` or of `scopeSelector`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Requirement {
    scope: Scope,
    /// For `NotIn` and `DoesNotExist`.
    is_negated: bool,
    /// Empty for any value.
    values: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Scope {
    Terminating,
    NotTerminating,
    BestEffort,
    NotBestEffort,
    PriorityClass,
    CrossNamespacePodAffinity,
    VolumeAttributesClass,
}

const SCOPES: [(&str, Scope); 7] = [
    ("Terminating", Scope::Terminating),
    ("NotTerminating", Scope::NotTerminating),
    ("BestEffort", Scope::BestEffort),
    ("NotBestEffort", Scope::NotBestEffort),
    ("PriorityClass", Scope::PriorityClass),
    ("CrossNamespacePodAffinity", Scope::CrossNamespacePodAffinity),
    ("VolumeAttributesClass", Scope::VolumeAttributesClass),
];
const OPPOSITES: [[Scope; 2]; 2] =
    [[Scope::Terminating, Scope::NotTerminating], [Scope::BestEffort, Scope::NotBestEffort]];

/// Faults are those that the API server finds in a ResourceQuota.
pub(super) fn compile(spec: &ResourceQuotaSpec, at: &At) -> BTreeSet<Requirement> {
    let (at_scopes, at_selector) = (at.field("scopes"), at.field("scopeSelector.matchExpressions"));
    let listed = at_scopes.each(spec.scopes.as_deref().unwrap_or_default(), |name, at| {
        let scope = Scope::compile(name, spec, at)?;
        Some(Requirement { scope, is_negated: false, values: BTreeSet::new() })
    });
    let expressions = spec.scope_selector.as_ref().and_then(|it| it.match_expressions.as_deref());
    let selected = at_selector.each(expressions.unwrap_or_default(), |written, at| {
        let scope = Scope::compile(&written.scope_name, spec, &at.field("scopeName"))?;
        let values: BTreeSet<_> = written.values.iter().flatten().cloned().collect();
        let operator = written.operator.as_str();
        let has_values = matches!(scope, Scope::PriorityClass | Scope::VolumeAttributesClass);
        let (field, problem) = match (operator, values.is_empty()) {
            _ if operator != "Exists" && !has_values => {
                ("operator", format!("must be Exists for scope {scope:?}"))
            }
            ("In" | "NotIn", false) | ("Exists" | "DoesNotExist", true) => {
                let is_negated = matches!(operator, "NotIn" | "DoesNotExist");
                return Some(Requirement { scope, is_negated, values });
            }
            ("In" | "NotIn", true) => ("values", format!("must not be empty for {operator}")),
            ("Exists" | "DoesNotExist", false) => {
                ("values", format!("must be empty for {operator}"))
            }
            _ => {
                ("operator", format!("{operator:?} is not one of In, NotIn, Exists, DoesNotExist"))
            }
        };
        at.field(field).fault(problem);
        None
    });
    for (list, at) in [(&listed, at_scopes), (&selected, at_selector)] {
        let has = |scope: &Scope| list.iter().any(|it| it.scope == *scope);
        for [one, other] in OPPOSITES.iter().filter(|pair| pair.iter().all(has)) {
            at.fault(format!("no Pod is both {one:?} and {other:?}"));
        }
    }
    listed.into_iter().chain(selected).collect()
}

impl Requirement {
    /// The group and plural of the only kind that can meet it.
    pub fn kind(&self) -> (&'static str, &'static str) {
        if self.scope == Scope::VolumeAttributesClass { VOLUME_CLAIMS } else { PODS }
    }

    /// Whether an update can bring an object into it. A Pod's deadline can be set, never removed.
    pub fn can_be_entered(&self) -> bool {
        matches!(self.scope, Scope::Terminating | Scope::VolumeAttributesClass)
    }

    pub fn holds(&self, object: &Value) -> bool {
        let spec = &object["spec"];
        let has_deadline = spec["activeDeadlineSeconds"].as_i64().is_some_and(|it| it >= 0);
        match self.scope {
            Scope::Terminating => has_deadline,
            Scope::NotTerminating => !has_deadline,
            Scope::BestEffort => qos::class_of(spec) == "BestEffort",
            Scope::NotBestEffort => qos::class_of(spec) != "BestEffort",
            Scope::CrossNamespacePodAffinity => looks_across_namespaces(&spec["affinity"]),
            Scope::PriorityClass => self.holds_for_any(&[&spec["priorityClassName"]]),
            Scope::VolumeAttributesClass => self.holds_for_any(&[
                &spec["volumeAttributesClassName"],
                &object["status"]["currentVolumeAttributesClassName"],
                &object["status"]["modifyVolumeStatus"]["targetVolumeAttributesClassName"],
            ]),
        }
    }

    fn holds_for_any(&self, classes: &[&Value]) -> bool {
        let mut classes = classes.iter().filter_map(|it| text(it)).peekable();
        if classes.peek().is_none() {
            return self.is_negated;
        }
        classes.any(|it| (self.values.is_empty() || self.values.contains(it)) != self.is_negated)
    }
}

impl Scope {
    fn compile(name: &str, spec: &ResourceQuotaSpec, at: &At) -> Option<Self> {
        let Some((_, scope)) = SCOPES.into_iter().find(|(known, _)| *known == name) else {
            at.fault(format!("{name:?} is not one of {}", SCOPES.map(|it| it.0).join(", ")));
            return None;
        };
        let limited = spec.hard.iter().flatten().map(|(resource, _)| resource);
        for resource in limited.filter(|it| is_standard(it) && !scope.applies_to(it)) {
            at.fault(format!("scope {name} cannot narrow a limit on {resource:?}"));
        }
        Some(scope)
    }

    fn applies_to(self, resource: &str) -> bool {
        match self {
            Self::BestEffort => resource == "pods",
            Self::VolumeAttributesClass => {
                matches!(resource, "persistentvolumeclaims" | "requests.storage")
            }
            _ => resource == "pods" || COMPUTE.contains(&resource),
        }
    }
}

fn looks_across_namespaces(affinity: &Value) -> bool {
    let mut terms = ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|side| {
        let required = items(&affinity[side]["requiredDuringSchedulingIgnoredDuringExecution"]);
        let preferred = items(&affinity[side]["preferredDuringSchedulingIgnoredDuringExecution"]);
        required.map(|(_, term)| term).chain(preferred.map(|(_, it)| &it["podAffinityTerm"]))
    });
    terms.any(|it| items(&it["namespaces"]).next().is_some() || !it["namespaceSelector"].is_null())
}
