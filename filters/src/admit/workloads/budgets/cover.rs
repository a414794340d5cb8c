//! One workload under the budgets that select it, as the facts that get a verdict each.

use std::collections::{BTreeMap, BTreeSet};

use super::{budget::Budget, questions::Questions, subject::Subject};

pub struct Cover<'a> {
    replicas: i64,
    budgets: Vec<&'a Budget<'a>>,
}

/// What a fact is about, so that it can be compared with the same before the write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic<'a> {
    Overlap,
    /// Under the budget of this name.
    Evictable(&'a str),
    Unhealthy(&'a str),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact<'a> {
    /// The names of two or more budgets.
    Overlap(BTreeSet<&'a str>),
    Evictable {
        budget: &'a str,
        count: Result<i64, String>,
        replicas: i64,
    },
    Unhealthy {
        budget: &'a str,
        policy: &'a str,
    },
}

impl<'a> Cover<'a> {
    pub fn new(subject: &Subject, budgets: &'a [Budget<'a>]) -> Self {
        let budgets = budgets.iter().filter(|budget| budget.selects(&subject.labels)).collect();
        Self { replicas: subject.replicas, budgets }
    }

    pub fn with(&self, budget: &'a Budget<'a>) -> Self {
        Self { replicas: self.replicas, budgets: [&self.budgets[..], &[budget]].concat() }
    }

    /// With `only`, the other budgets count for nothing but the overlap.
    pub fn facts(&self, asked: Questions, only: Option<&str>) -> BTreeMap<Topic<'a>, Fact<'a>> {
        let (mut facts, replicas) = (BTreeMap::new(), self.replicas);
        if asked.overlap && self.budgets.len() > 1 {
            let names = self.budgets.iter().map(|budget| budget.name).collect();
            facts.insert(Topic::Overlap, Fact::Overlap(names));
        }

        for it in self.budgets.iter().filter(|it| only.is_none_or(|name| name == it.name)) {
            let budget = it.name;
            if asked.evictable && replicas > 0 {
                let count = it.evictable(replicas);
                facts.insert(Topic::Evictable(budget), Fact::Evictable { budget, count, replicas });
            }
            if asked.unhealthy {
                let policy = it.unhealthy_policy();
                facts.insert(Topic::Unhealthy(budget), Fact::Unhealthy { budget, policy });
            }
        }
        facts
    }
}
