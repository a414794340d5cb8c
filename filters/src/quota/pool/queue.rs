//! Shares out what is free among the claims that wait.

use std::collections::BTreeMap;

use tenantgate_api::quantity::Quantity;

use super::{Grant, listed};
use crate::quota::Amounts;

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
    /// This part of the record has no place for it.
    Crowded(Part),
}

/// The record must fit in one object, and no Tenant or namespace may fill it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Namespace,
    Tenant,
    Whole,
}

/// What the pool has left to give.
struct Room<'a> {
    free: Amounts,
    /// The grants and the bytes in each part of the record.
    filled: BTreeMap<(Part, &'a str), (usize, usize)>,
    tenant_of: &'a dyn Fn(&str) -> Option<&'a str>,
}

/// One turn for each of `waiting`, which is in order of priority. What is `held` stays held.
/// `tenant_of` is given the name of a namespace.
pub fn allocate<'t>(
    hard: &Amounts,
    (held, waiting): (&[&Grant], &[&Grant]),
    is_ordered: bool,
    tenant_of: &dyn Fn(&str) -> Option<&'t str>,
) -> Vec<Turn> {
    // Wrapped, so that the names need last no longer than the room.
    let tenant_of = |namespace: &str| tenant_of(namespace);
    let mut room = Room { free: hard.clone(), filled: BTreeMap::new(), tenant_of: &tenant_of };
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
            Self::Crowded(part) => {
                let (grants, kibibytes, place) = part.capacity();
                let most = format!("at most {grants} claims or {kibibytes} KiB");
                ("PoolExhausted", format!("a pool records {most} {place}"))
            }
        })
    }
}

impl Part {
    /// In grants and in KiB. The rest of the pool has to fit beside it in etcd's 1.5 MiB.
    fn capacity(self) -> (usize, usize, &'static str) {
        match self {
            Self::Namespace => (250, 64, "for one namespace"),
            Self::Tenant => (1000, 256, "for one Tenant"),
            Self::Whole => (4000, 800, "in all"),
        }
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
            } else if let Some(part) = self.crowded(claim) {
                Turn::Crowded(part)
            } else {
                self.take(claim);
                Turn::Granted
            }
        };
        waiting.map(turn).collect()
    }

    fn crowded(&self, claim: &'a Grant) -> Option<Part> {
        let size = size(claim);
        let is_full = |key: &(Part, &'a str)| {
            let (grants, bytes) = self.filled.get(key).copied().unwrap_or_default();
            let (most, kibibytes, _) = key.0.capacity();
            grants >= most || bytes + size > kibibytes * 1024
        };
        self.parts(claim).into_iter().flatten().find(is_full).map(|(part, _)| part)
    }

    fn parts(&self, grant: &'a Grant) -> [Option<(Part, &'a str)>; 3] {
        let tenant = (self.tenant_of)(&grant.namespace).map(|name| (Part::Tenant, name));
        [Some((Part::Namespace, &grant.namespace)), tenant, Some((Part::Whole, ""))]
    }

    fn take(&mut self, grant: &'a Grant) {
        self.free = self.free.left_after(&grant.amounts);
        let size = size(grant);
        for key in self.parts(grant).into_iter().flatten() {
            let (grants, bytes) = self.filled.entry(key).or_default();
            (*grants, *bytes) = (*grants + 1, *bytes + size);
        }
    }
}

/// No less than it takes as JSON. Its namespace is also a key in the status and in `managedFields`.
fn size(grant: &Grant) -> usize {
    let amounts = grant.amounts.iter().map(|(name, it)| name.len() + it.to_string().len() + 6);
    64 + grant.name.len() + grant.uid.len() + 3 * grant.namespace.len() + amounts.sum::<usize>()
}
