//! A rule's `enforce.workloads.resources`, compiled.

use std::{collections::BTreeMap, fmt};

use serde_json::Value;
use tenantgate_api::{
    PodPart, ResourcePolicy, WorkloadKind, WorkloadRule, WorkloadTarget, names, quantity::Quantity,
};

use crate::{admit::workloads::Targets, rules::At};

const FOR_REQUESTS: [&str; 3] = ["Preserve", "Default", "Remove"];
const FOR_LIMITS: [&str; 5] = ["Preserve", "Default", "Remove", "MatchRequest", "Ratio"];
const WITH_RATIO: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

/// By list and by the name of the resource. Requests come first, as limits are derived from them.
#[derive(Default)]
pub struct Policies(pub BTreeMap<(List, String), Treatment>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Requests,
    Limits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    Preserve,
    Default(Quantity),
    Remove,
    MatchRequest,
    Ratio(Quantity),
}

/// Where a Pod spec has `resources`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Pod,
    Each(PodPart),
}

impl Policies {
    /// `at` is the `workloads` block.
    pub fn compile(workloads: &WorkloadRule, at: &At) -> Self {
        let Some(spec) = &workloads.resources else { return Self::default() };
        check_targets(&workloads.targets, &at.field("targets"));
        let whole_pod = WorkloadTarget { kind: WorkloadKind::Pod, part: None };
        let names_pod_level = workloads.targets.contains(&whole_pod);

        let at = at.field("resources");
        let Some(spec) = at.read(spec).map(|it| at.known(it)) else { return Self::default() };
        if spec.requests.is_none() && spec.limits.is_none() {
            at.fault("needs requests or limits");
        }

        let mut all = BTreeMap::new();
        for (list, entries) in [(List::Requests, &spec.requests), (List::Limits, &spec.limits)] {
            let (Some(entries), at) = (entries, at.field(list.field())) else { continue };
            if entries.is_empty() {
                at.fault("must not be empty");
            }

            for (name, entry) in entries {
                let at = at.key(name);
                if !names::is_label_key(name) {
                    at.fault("is not a valid name for a resource");
                } else if names_pod_level && !Place::Pod.takes(name) {
                    at.fault("cannot have the target pod, which takes cpu, memory and hugepages-*");
                }

                let treatment = Treatment::compile(list, name, at.known(entry), &at);
                let request = all.get(&(List::Requests, name.clone()));
                if request == Some(&Treatment::Remove)
                    && matches!(treatment, Some(Treatment::MatchRequest | Treatment::Ratio(_)))
                {
                    at.field("policy").fault("needs the request, which this rule removes");
                }
                all.extend(treatment.map(|it| ((list, name.clone()), it)));
            }
        }
        Self(all)
    }
}

impl List {
    pub const BOTH: [Self; 2] = [Self::Requests, Self::Limits];

    /// Its field under `resources`.
    pub fn field(self) -> &'static str {
        match self {
            Self::Requests => "requests",
            Self::Limits => "limits",
        }
    }
}

/// The word for one of its entries.
impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.field().trim_end_matches('s'))
    }
}

impl Treatment {
    fn compile(list: List, name: &str, spec: &ResourcePolicy, at: &At) -> Option<Self> {
        let (policy, at_value) = (spec.policy.as_str(), at.field("value"));
        let known: &[_] = if list == List::Requests { &FOR_REQUESTS } else { &FOR_LIMITS };
        if !known.contains(&policy) {
            at.field("policy").fault(format!("{policy:?} is not one of {}", known.join(", ")));
            return None;
        }
        if policy == "Ratio" && !WITH_RATIO.contains(&name) {
            at.field("policy").fault(format!("Ratio is only for {}", WITH_RATIO.join(", ")));
        }

        let value = |least| at_value.ok(quantity(spec, least));
        match policy {
            // The API server rounds every amount up to a thousandth.
            "Default" => Some(Self::Default(value(0)?.rounded_up(3))),
            "Ratio" => Some(Self::Ratio(value(1)?)),
            _ if spec.value.is_some() => {
                at_value.fault(format!("must not be set for {policy}"));
                None
            }
            "Remove" => Some(Self::Remove),
            "MatchRequest" => Some(Self::MatchRequest),
            _ => Some(Self::Preserve),
        }
    }

    /// Whether it asks anything of the result. One that does not cancels the earlier checks.
    pub fn is_checked(self) -> bool {
        !matches!(self, Self::Preserve | Self::Default(_))
    }
}

impl Place {
    pub const ALL: [Self; 3] =
        [Self::Pod, Self::Each(PodPart::InitContainers), Self::Each(PodPart::Containers)];

    /// Whether a policy for this resource, under these targets, holds here.
    pub fn is_reached(self, targets: &Targets, kind: WorkloadKind, name: &str) -> bool {
        self.takes(name)
            && match self {
                Self::Pod => targets.select_pod_level(kind),
                Self::Each(part) => targets.select_part(kind, part),
            }
    }

    fn takes(self, name: &str) -> bool {
        self != Self::Pod || matches!(name, "cpu" | "memory") || name.starts_with("hugepages-")
    }
}

fn check_targets(targets: &[WorkloadTarget], at: &At) {
    for (index, target) in targets.iter().enumerate() {
        if target.part.is_some_and(|part| !Place::ALL.contains(&Place::Each(part))) {
            let target = String::from(*target);
            at.index(index).fault(format!("{target:?} has no requests or limits for `resources`"));
        }
    }
}

fn quantity(spec: &ResourcePolicy, least: i64) -> Result<Quantity, String> {
    let text = match &spec.value {
        None => return Err(format!("is required for {}", spec.policy)),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    };
    match text.parse::<Quantity>() {
        Ok(value) if value >= least.into() => Ok(value),
        Ok(_) => Err(format!("must be at least {least} for {}", spec.policy)),
        Err(error) => Err(format!("{text:?} is not valid: {error}")),
    }
}
