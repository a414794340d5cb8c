//! Holds a PodDisruptionBudget that is written against the workloads that it selects.

use std::collections::BTreeSet;

use serde_json::Value;
use tenantgate_api::WorkloadKind;

use super::{
    budget::Budget,
    cover::{Cover, Fact},
    subject::{self, Subject},
    verdict::Rules,
};
use crate::admit::{Context, Findings, Found, fields::text};

/// Of a label with a selector's requirement. A tenant chooses how many there are of both.
const MOST_COMPARISONS: usize = 2_000_000;
/// A longer one is not put into a URL, and the Pods are listed without it.
const LONGEST_SELECTOR: usize = 2048;

/// The budgets of the namespace, with the written one in place of its stored self.
struct Budgets<'a> {
    written: Budget<'a>,
    stored: Option<Budget<'a>>,
    /// Empty unless the overlap is in question.
    others: Vec<Budget<'a>>,
}

pub fn judge(context: &Context<'_>, rules: &Rules<'_>, new: &Value, findings: &mut Findings) {
    // A generated name differs from try to try, so its prefix stands for it.
    let prefix = text(&new["metadata"]["generateName"]).filter(|_| context.write.old.is_none());
    let alias = prefix.map(|prefix| format!("{prefix}*"));
    let mut written = Budget::new(new);
    let selector = match &written.selector {
        Ok(Some(selector)) => Some(selector.to_string()).filter(|it| it.len() <= LONGEST_SELECTOR),
        Ok(None) => return,
        Err(cause) => return rules.give_up("spec.selector", cause, findings),
    };

    // All is asked for before anything is awaited, so that the work is done once.
    let mut workloads = Vec::new();
    for kind in WorkloadKind::ALL.into_iter().filter(|kind| rules.questions(*kind).any()) {
        match subject::look_up(context, kind, selector.as_deref()) {
            Ok(Found::Objects(all)) => workloads.extend(all.iter().map(|object| (kind, object))),
            Ok(Found::Unknown) => {}
            Err(cause) => return rules.give_up("the write", &cause.to_string(), findings),
        }
    }
    let may_overlap = WorkloadKind::ALL.into_iter().any(|kind| rules.questions(kind).overlap);
    let mut others = match may_overlap.then(|| Budget::look_up(context)).transpose() {
        Ok(others) => others.unwrap_or_default(),
        Err(cause) => return rules.give_up("the write", &cause.to_string(), findings),
    };
    if let Some(itself) = others.iter().position(|other| other.is_same_as(&written)) {
        others.remove(itself);
    }
    written.name = alias.as_deref().unwrap_or(written.name);

    let budgets = Budgets { written, stored: context.write.old.map(Budget::new), others };
    if budgets.judge(rules, &workloads, findings).is_none() {
        let cause = format!(
            "the selectors and workloads of its namespace need over {MOST_COMPARISONS} comparisons"
        );
        rules.give_up("the write", &cause, findings);
    }
}

impl Budgets<'_> {
    /// `None` if that is too much work.
    fn judge(
        &self,
        rules: &Rules<'_>,
        workloads: &[(WorkloadKind, &Value)],
        findings: &mut Findings,
    ) -> Option<()> {
        let own_cost = self.written.cost + self.stored.as_ref().map_or(0, |it| it.cost);
        let left = MOST_COMPARISONS.checked_sub(workloads.len().checked_mul(own_cost)?)?;

        let living = workloads.iter().filter(|(kind, it)| !subject::is_past_eviction(*kind, it));
        let subjects = living.map(|&(kind, it)| (kind, subject::name(it), Subject::new(kind, it)));
        let selected = Vec::from_iter(subjects.filter(|(.., it)| self.written.selects(&it.labels)));
        left.checked_sub(selected.len().checked_mul(self.others.iter().map(|it| it.cost).sum())?)?;

        // A thousand Pods may have the same to say, and the first speaks for all.
        let mut said = BTreeSet::new();
        for (kind, name, subject) in &selected {
            for (fact, is_excused) in self.facts(rules, *kind, subject) {
                let is_its_own = matches!(fact, Fact::Evictable { .. });
                if is_its_own || said.insert((kind.group_and_kind(), fact.clone(), is_excused)) {
                    rules.judge((*kind, &format!("{kind} {name:?}")), &fact, is_excused, findings);
                }
            }
        }
        Some(())
    }

    /// What the written budget has a part in, and whether each is excused.
    fn facts(
        &self,
        rules: &Rules<'_>,
        kind: WorkloadKind,
        subject: &Subject,
    ) -> Vec<(Fact<'_>, bool)> {
        let (asked, others) = (rules.questions(kind), Cover::new(subject, &self.others));
        let stored = self.stored.as_ref().filter(|stored| stored.selects(&subject.labels));
        let former = stored.map(|stored| others.with(stored).facts_of_written(asked));
        let former = former.unwrap_or_default();

        let facts = others.with(&self.written).facts_of_written(asked).into_iter();
        let weigh = |(topic, fact)| {
            let is_excused = rules.excuse(kind, &fact, former.get(&topic));
            (fact, is_excused)
        };
        facts.map(weigh).collect()
    }
}
