//! What the scans found, by namespace and rule. These types are the form of `-o json`.

use std::collections::BTreeMap;

use serde::Serialize;
use tenantgate_filters::impact::{Objection, Refused, Study, Tally};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Impact {
    pub(super) tenants: Vec<OfTenant>,
    /// Those of the input that are not Tenants.
    pub(super) ignored_objects: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OfTenant {
    pub name: String,
    /// Whether the cluster has a Tenant of this name.
    pub stored: bool,
    /// Why it could not be written. With any, nothing is scanned.
    pub faults: Vec<String>,
    /// What is valid in it, but probably not meant.
    pub warnings: Vec<String>,
    /// Who was taken to write, if a rule's audience makes that matter.
    pub user: Option<String>,
    pub judged: usize,
    pub refused: usize,
    pub newly_refused: usize,
    pub complete: bool,
    pub gaps: Vec<String>,
    /// Only those with anything refused.
    pub namespaces: Vec<InNamespace>,
}

#[derive(Serialize)]
pub(super) struct InNamespace {
    pub name: String,
    pub rules: Vec<ByRule>,
}

#[derive(Serialize)]
pub(super) struct ByRule {
    pub rule: String,
    pub refusals: Vec<Refusal>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Refusal {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    pub template: Option<String>,
    pub new: bool,
    pub field: String,
    pub message: String,
}

impl Impact {
    /// A live object, or a Tenant itself.
    pub fn refuses_anything(&self) -> bool {
        self.tenants.iter().any(|it| it.refused > 0 || !it.faults.is_empty())
    }

    pub fn is_complete(&self) -> bool {
        self.tenants.iter().all(|it| it.complete)
    }
}

impl OfTenant {
    pub fn new(study: &Study, stored: bool, faults: Vec<String>, tally: Tally) -> Self {
        let gap = |(what, cause)| format!("{what}: {cause}");
        Self {
            name: study.tenant().reference.name.clone(),
            stored,
            user: study.has_audiences().then(|| study.writer().name.clone()),
            judged: tally.judged,
            refused: tally.refused,
            newly_refused: tally.newly_refused,
            complete: tally.is_complete() && faults.is_empty(),
            faults,
            warnings: Vec::new(),
            gaps: tally.gaps.into_iter().map(gap).collect(),
            namespaces: group(tally.kept),
        }
    }
}

fn group(mut all: Vec<Refused>) -> Vec<InNamespace> {
    all.sort_by_cached_key(|it| (!it.is_new, it.kind.clone(), it.name.clone()));

    let mut grouped = BTreeMap::<String, BTreeMap<String, Vec<Refusal>>>::new();
    for Refused { namespace, api_version, kind, name, is_new: new, objections } in all {
        let rules = grouped.entry(namespace).or_default();
        for Objection { rule, template, field, message } in objections {
            let (api_version, kind, name) = (api_version.clone(), kind.clone(), name.clone());
            let refusal = Refusal { api_version, kind, name, template, new, field, message };
            rules.entry(rule).or_default().push(refusal);
        }
    }

    let by_rule = |(rule, refusals)| ByRule { rule, refusals };
    let in_namespace = |(name, rules): (_, BTreeMap<_, _>)| InNamespace {
        name,
        rules: rules.into_iter().map(by_rule).collect(),
    };
    grouped.into_iter().map(in_namespace).collect()
}
