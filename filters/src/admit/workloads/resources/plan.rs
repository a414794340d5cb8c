//! The policies of all rules that hold for one write, sorted by the amount that they are about.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tenantgate_api::WorkloadKind;

use super::{List, Place, Treatment};
use crate::{
    admit::{
        Context, Findings,
        workloads::{Policy, Workload},
    },
    rules::Applied,
};

pub(super) struct Plan<'r>(pub [(Place, Entries<'r>); 3]);

/// For each request and limit, its policies in the order of the rules.
pub(super) type Entries<'r> = BTreeMap<(List, &'r str), Vec<Applied<Treatment>>>;

impl<'r> Plan<'r> {
    /// Conditions are evaluated on `object`.
    pub fn of(
        context: &'r Context<'_>,
        kind: WorkloadKind,
        object: &Value,
        findings: &mut Findings,
    ) -> Self {
        let rules = context.enforcing(object, findings, |rule| {
            let is_in_reach =
                |it: &&Policy| it.targets.select_kind(kind) && !it.resources.0.is_empty();
            rule.workloads.as_ref().filter(is_in_reach)
        });

        // The API server refuses `spec.resources` in a Pod for Windows.
        let spec = Workload::new(kind, object).spec;
        let lacks_pod_level = spec["os"]["name"] == "windows" && spec["resources"].is_null();

        Self(Place::ALL.map(|place| match place {
            Place::Pod if lacks_pod_level => (place, Entries::new()),
            _ => (place, entries(&rules, kind, place)),
        }))
    }

    /// Of the resources that have a policy.
    pub fn names(&self) -> BTreeSet<&'r str> {
        self.0.iter().flat_map(|(_, entries)| entries.keys()).map(|(_, name)| *name).collect()
    }
}

fn entries<'r>(rules: &[Applied<&'r Policy>], kind: WorkloadKind, place: Place) -> Entries<'r> {
    let mut entries = Entries::new();
    for rule in rules {
        for ((list, name), treatment) in &rule.policy.resources.0 {
            if place.is_reached(&rule.policy.targets, kind, name) {
                entries.entry((*list, name)).or_default().push(rule.map(|_| *treatment));
            }
        }
    }
    entries
}
