//! Matches topology spread constraints.

use std::fmt;

use serde_json::Value;
use tenantgate_api::SpreadMatcher;

use super::{
    EntryMatcher, Pod,
    criteria::{OneOf, Range, Text, string},
    selector::{Requirements, Selectors},
};
use crate::{
    admit::fields::{items, text},
    rules::At,
};

const OUTCOMES: [&str; 2] = ["DoNotSchedule", "ScheduleAnyway"];
const POLICIES: [&str; 2] = ["Honor", "Ignore"];

pub struct Spread {
    topology_key: Text,
    when_unsatisfiable: OneOf,
    max_skew: Range,
    min_domains: Range,
    affinity_policy: OneOf,
    taints_policy: OneOf,
    pods: Selectors,
}

pub struct Constraint<'a> {
    topology_key: &'a str,
    when_unsatisfiable: &'a str,
    max_skew: i64,
    min_domains: i64,
    affinity_policy: &'a str,
    taints_policy: &'a str,
    pods: Requirements<'a>,
}

impl EntryMatcher for Spread {
    const FIELD: &str = "topologySpreadConstraints";
    type Spec = SpreadMatcher;
    type Entry<'a> = Constraint<'a>;

    fn compile(spec: &Self::Spec, at: &At) -> Self {
        let one_of = |known, listed, name| OneOf::compile(known, listed, &at.field(name));
        Self {
            topology_key: Text::compile(&spec.topology_key, &at.field("topologyKey")),
            when_unsatisfiable: one_of(&OUTCOMES, &spec.when_unsatisfiable, "whenUnsatisfiable"),
            max_skew: Range::compile(&spec.max_skew, 1..=i64::MAX, &at.field("maxSkew")),
            min_domains: Range::compile(&spec.min_domains, 1..=i64::MAX, &at.field("minDomains")),
            affinity_policy: one_of(&POLICIES, &spec.node_affinity_policy, "nodeAffinityPolicy"),
            taints_policy: one_of(&POLICIES, &spec.node_taints_policy, "nodeTaintsPolicy"),
            pods: Selectors::of_labels(&spec.label_selector, &at.field("labelSelector")),
        }
    }

    fn entries<'a>(list: &'a Value, pod: Pod<'a>) -> Vec<(String, Constraint<'a>)> {
        let read = |entry: &'a Value| Constraint {
            topology_key: string(&entry["topologyKey"]),
            when_unsatisfiable: string(&entry["whenUnsatisfiable"]),
            max_skew: entry["maxSkew"].as_i64().unwrap_or_default(),
            min_domains: entry["minDomains"].as_i64().unwrap_or(1),
            affinity_policy: text(&entry["nodeAffinityPolicy"]).unwrap_or("Honor"),
            taints_policy: text(&entry["nodeTaintsPolicy"]).unwrap_or("Ignore"),
            pods: Requirements::of_pods(entry, pod),
        };
        items(list).map(|(index, entry)| (format!("[{index}]"), read(entry))).collect()
    }

    fn matches(&self, entry: &Constraint<'_>) -> bool {
        self.topology_key.accepts(entry.topology_key)
            && self.when_unsatisfiable.accepts(entry.when_unsatisfiable)
            && self.max_skew.accepts(entry.max_skew)
            && self.min_domains.accepts(entry.min_domains)
            && self.affinity_policy.accepts(entry.affinity_policy)
            && self.taints_policy.accepts(entry.taints_policy)
            && self.pods.accepts(&entry.pods)
    }
}

impl fmt::Display for Constraint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { topology_key, when_unsatisfiable, max_skew, min_domains, pods, .. } = self;
        write!(
            f,
            "{topology_key}, {when_unsatisfiable}, maxSkew {max_skew}, minDomains {min_domains}, \
             nodeAffinityPolicy {}, nodeTaintsPolicy {}, Pods {pods}",
            self.affinity_policy, self.taints_policy
        )
    }
}
