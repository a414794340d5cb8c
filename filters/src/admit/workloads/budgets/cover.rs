//! One workload under the budgets that select it, as the facts that get a verdict each.

use std::collections::BTreeMap;

use super::{budget::Budget, questions::Questions, subject::Subject};

pub struct Cover<'a> {
    replicas: i64,
    budgets: Vec<&'a Budget<'a>>,
}

/// What a fact is about, so that it can be compared with the same before the write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Overlap,
    /// Under the budget at this [`Budget::position`].
    Evictable(Option<usize>),
    Unhealthy(Option<usize>),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact<'a> {
    /// The names of two or more budgets, sorted. Those that are yet to be generated may be alike.
    Overlap(Vec<&'a str>),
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

    pub fn facts(&self, asked: Questions) -> BTreeMap<Topic, Fact<'a>> {
        self.facts_of(asked, |_| true)
    }

    /// The other budgets count for nothing but the overlap.
    pub fn facts_of_written(&self, asked: Questions) -> BTreeMap<Topic, Fact<'a>> {
        self.facts_of(asked, |budget| budget.position.is_none())
    }

    fn facts_of(
        &self,
        asked: Questions,
        is_judged: fn(&Budget<'_>) -> bool,
    ) -> BTreeMap<Topic, Fact<'a>> {
        let (mut facts, replicas) = (BTreeMap::new(), self.replicas);
        if asked.overlap && self.budgets.len() > 1 {
            let mut names = Vec::from_iter(self.budgets.iter().map(|budget| budget.name));
            names.sort_unstable();
            facts.insert(Topic::Overlap, Fact::Overlap(names));
        }

        for it in self.budgets.iter().filter(|it| is_judged(it)) {
            let budget = it.name;
            if asked.evictable && replicas > 0 {
                let count = it.evictable(replicas);
                facts.insert(
                    Topic::Evictable(it.position),
                    Fact::Evictable { budget, count, replicas },
                );
            }
            if asked.unhealthy {
                let policy = it.unhealthy_policy();
                facts.insert(Topic::Unhealthy(it.position), Fact::Unhealthy { budget, policy });
            }
        }
        facts
    }
}
