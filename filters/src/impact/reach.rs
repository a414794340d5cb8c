//! What one Tenant's options and rules ask of creates. The guards that every Tenant has, quotas and
//! the cordon are no part of it: they say nothing of what is wrong with an object.

use std::collections::BTreeSet;

use tenantgate_api::{Selector, Tenant, TenantSpec, WorkloadKind};

use super::Kind;
use crate::{
    admit::{Coverage, Effort, FAMILIES, Inspection, Operation, forecast::Controller},
    index::NamespaceFacts,
};

/// How much of an object is needed to judge it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Metadata,
    Whole,
}

pub(super) struct Reach(Vec<Entry>);

struct Entry {
    inspection: Inspection,
    namespaces: Selector,
    reading: Reading,
}

impl Reach {
    pub fn of(tenant: &Tenant) -> Self {
        let bare = Tenant::new("", TenantSpec::default());
        let mut entries = Vec::new();
        for &family in FAMILIES {
            let entry = |coverage, namespaces: &Selector, has_conditions: bool| Entry {
                inspection: Inspection { family, coverage },
                namespaces: namespaces.clone(),
                reading: match family.reads_only_metadata() && !has_conditions {
                    true => Reading::Metadata,
                    false => Reading::Whole,
                },
            };

            let always = family.tenant_coverage(&bare);
            let by_options = family.tenant_coverage(tenant).into_iter();
            let by_options = by_options.filter(|coverage| !always.contains(coverage));
            entries.extend(by_options.map(|it| entry(it, &Selector::default(), false)));

            for rule in &tenant.spec.rules {
                // As at admission, a selector that is not valid selects every namespace.
                let selector = rule.namespace_selector.as_ref().map(Selector::try_from);
                let selector = selector.and_then(Result::ok).unwrap_or_default();
                let has_conditions = rule.enforce.iter().any(|it| !it.conditions.is_empty());
                let by_rule = family.rule_coverage(rule).into_iter();
                entries.extend(by_rule.map(|it| entry(it, &selector, has_conditions)));
            }
        }
        entries.retain(|entry| judges_a_create(&entry.inspection.coverage));
        Self(entries)
    }

    pub fn group_patterns(&self) -> Vec<String> {
        let own = self.0.iter().map(|entry| entry.inspection.coverage.group.as_str());
        let is_reached = |made: &Kind| self.0.iter().any(|entry| entry.covers(made));
        let makers =
            WorkloadKind::ALL.into_iter().filter(|it| offspring(*it).any(|it| is_reached(&it)));
        let all: BTreeSet<_> = own.chain(makers.map(|it| it.group_and_kind().0)).collect();
        all.into_iter().map(Into::into).collect()
    }

    pub fn reading(&self, namespace: &NamespaceFacts, kind: &Kind) -> Option<Reading> {
        let own = self.on(namespace, kind).map(|entry| entry.reading).max();
        let Some(workload) = kind.workload() else { return own };

        // Its template, and whether it has finished, are not in its metadata.
        let is_reached = |made: Kind| self.on(namespace, &made).next().is_some();
        (own.is_some() || offspring(workload).any(is_reached)).then_some(Reading::Whole)
    }

    pub fn inspections(&self, namespace: &NamespaceFacts, kind: &Kind) -> Vec<Inspection> {
        self.on(namespace, kind).map(|entry| entry.inspection.clone()).collect()
    }

    fn on(&self, namespace: &NamespaceFacts, kind: &Kind) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|it| it.covers(kind) && it.namespaces.matches(&namespace.labels))
    }
}

impl Entry {
    fn covers(&self, kind: &Kind) -> bool {
        self.inspection.coverage.covers(&kind.target())
    }
}

/// Of an object in a namespace.
fn judges_a_create(coverage: &Coverage) -> bool {
    coverage.effort == Effort::Verdict
        && coverage.operations.contains(&Operation::Create)
        && coverage.subresources.contains(&"")
        && !coverage.only_cordoned
        && (coverage.group.as_str(), coverage.kind.as_str()) != ("", "Namespace")
}

fn offspring(kind: WorkloadKind) -> impl Iterator<Item = Kind> {
    let claims = (kind == WorkloadKind::StatefulSet).then(Kind::claims);
    Controller::chain(kind).map(Kind::made_by).chain(claims)
}
