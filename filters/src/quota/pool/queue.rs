//! Shares out what is free among the claims that wait.

use std::collections::BTreeMap;

use tenantgate_api::quantity::Quantity;

use super::{Grant, listed};
use crate::quota::Amounts;

/// The record must fit in one object, and no namespace may fill it alone.
pub const MOST_GRANTS: usize = 4000;
pub const MOST_GRANTS_IN_NAMESPACE: usize = 250;

#[derive(Clone, Debug, PartialEq)]
pub enum Turn {
    Granted,
    /// What it asks of the resources that are short, and what is left of them.
    PoolExhausted {
        requested: Amounts,
        available: Amounts,
    },
    /// What it asks of the resources that older claims wait for, and what those ask.
    QueueExhausted {
        requested: Amounts,
        queued: Amounts,
    },
    /// The record has no place for it.
    Crowded,
}

/// What the pool has left to give.
#[derive(Clone, Debug)]
struct Room<'a> {
    free: Amounts,
    grants: usize,
    by_namespace: BTreeMap<&'a str, usize>,
}

/// One turn for each of `waiting`, which is in order of priority. What is `held` stays held.
pub fn allocate(
    hard: &Amounts,
    held: &[&Grant],
    waiting: &[&Grant],
    is_ordered: bool,
) -> Vec<Turn> {
    let mut room = Room { free: hard.clone(), grants: 0, by_namespace: BTreeMap::new() };
    held.iter().for_each(|grant| room.take(grant));
    let first = room.serve(waiting.iter().copied(), is_ordered);
    // The reasons are told against what is left in the end, so that the next round repeats them.
    let refused = waiting.iter().zip(&first).filter(|(_, turn)| **turn != Turn::Granted);
    let mut reasons = room.serve(refused.map(|(grant, _)| *grant), is_ordered).into_iter();
    let told = |turn| if turn == Turn::Granted { turn } else { reasons.next().unwrap_or(turn) };
    first.into_iter().map(told).collect()
}

impl Turn {
    /// The reason and message of a claim that has to wait.
    pub fn delay(&self) -> Option<(&'static str, String)> {
        let both =
            |asked, word, rest| format!("requested: {}, {word}: {}", listed(asked), listed(rest));
        Some(match self {
            Self::Granted => return None,
            Self::PoolExhausted { requested, available } => {
                ("PoolExhausted", both(requested, "available", available))
            }
            Self::QueueExhausted { requested, queued } => {
                ("QueueExhausted", both(requested, "queued", queued))
            }
            Self::Crowded => (
                "PoolExhausted",
                format!(
                    "a pool grants at most {MOST_GRANTS} claims, and {MOST_GRANTS_IN_NAMESPACE} in \
                     one namespace"
                ),
            ),
        })
    }
}

impl<'a> Room<'a> {
    fn serve(&mut self, waiting: impl Iterator<Item = &'a Grant>, is_ordered: bool) -> Vec<Turn> {
        let mut awaited = Amounts::default();
        let turn = |claim: &'a Grant| {
            let part = |test: &dyn Fn(&str, Quantity) -> bool| -> Amounts {
                let found = claim.amounts.iter().filter(|(name, amount)| test(name, *amount));
                found.map(|(name, amount)| (name.into(), amount)).collect()
            };
            let short = part(&|name, amount| amount > self.free.get(name));
            let behind = part(&|name, amount| amount > Quantity::ZERO && awaited.has(name));
            let queued = awaited.under(&behind);
            if is_ordered {
                awaited.add_all(&short);
            }
            if !behind.is_empty() {
                Turn::QueueExhausted { requested: behind, queued }
            } else if !short.is_empty() {
                Turn::PoolExhausted { available: self.free.under(&short), requested: short }
            } else if self.is_crowded(&claim.namespace) {
                Turn::Crowded
            } else {
                self.take(claim);
                Turn::Granted
            }
        };
        waiting.map(turn).collect()
    }

    fn is_crowded(&self, namespace: &str) -> bool {
        self.grants >= MOST_GRANTS
            || self.by_namespace.get(namespace).is_some_and(|it| *it >= MOST_GRANTS_IN_NAMESPACE)
    }

    fn take(&mut self, grant: &'a Grant) {
        self.free = self.free.left_after(&grant.amounts);
        self.grants += 1;
        *self.by_namespace.entry(&grant.namespace).or_default() += 1;
    }
}
