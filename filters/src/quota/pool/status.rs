//! The status of a pool and of a claim.

use std::collections::BTreeMap;

use k8s_openapi::{
    apimachinery::pkg::{
        api::resource::Quantity as Written,
        apis::meta::v1::{Condition, Time},
    },
    jiff::Timestamp,
};
use tenantgate_api::{
    PoolAllocation, PoolExhaustion, PoolReference, ResourcePoolClaimStatus, ResourcePoolStatus,
    quantity::Quantity,
};

use super::{Claim, Grant, Pool, Scene, listed, queue::Turn, share::is_any, total};
use crate::quota::Amounts;

const LONGEST_MESSAGE: usize = 2048;
const NAMESPACES_NAMED: usize = 2000;

/// How a claim fares.
pub(super) enum Lot {
    /// It names no pool, and none has room.
    Unassigned,
    /// It cannot draw on the pool that it names.
    Refused(String),
    /// It has its pool, but something there is wrong.
    Troubled(String),
    Queued(&'static str, String),
    /// Its former grant has to go back first.
    Returning,
    /// With what is in use of it.
    Granted(Amounts),
}

/// The type, whether it holds, the reason and the message.
type Statement<'a> = (&'a str, bool, &'a str, &'a str);

pub fn holds(conditions: &[Condition], kind: &str) -> bool {
    conditions.iter().any(|it| it.type_ == kind && it.status == "True")
}

pub(super) fn of_claim(
    claim: &Claim,
    pool: Option<&Pool>,
    lot: &Lot,
    now: Timestamp,
) -> ResourcePoolClaimStatus {
    const NO_ROOM: &str = "no ResourcePool that selects this namespace has all of it available";
    const RETURNING: &str = "what it held goes back to the pool, once that is not in use";
    let failure = match lot {
        Lot::Unassigned => Some(("Unassigned", NO_ROOM)),
        Lot::Refused(cause) | Lot::Troubled(cause) => Some(("Failed", cause.as_str())),
        Lot::Returning => Some(("Releasing", RETURNING)),
        Lot::Queued(..) | Lot::Granted(_) => None,
    };
    let pool = pool.filter(|_| !matches!(lot, Lot::Unassigned | Lot::Refused(_)));
    let ready = match failure {
        Some((reason, message)) => ("Ready", false, reason, message),
        None => ("Ready", true, "Succeeded", "reconciled"),
    };
    let assigned = match pool {
        Some(_) => ("Assigned", true, "Succeeded", "assigned to the pool"),
        None => ("Assigned", false, ready.2, ready.3),
    };
    let bound = match lot {
        Lot::Granted(used) if is_any(used) => ("Bound", true, "InUse", "claim is used"),
        Lot::Granted(_) => ("Bound", false, "Unused", "claim is unused"),
        Lot::Queued(reason, message) => ("Bound", false, *reason, message.as_str()),
        _ => ("Bound", false, ready.2, "claim is not granted"),
    };
    let exhausted = match lot {
        Lot::Queued(reason, message) => ("Exhausted", true, *reason, message.as_str()),
        _ => ("Exhausted", false, "NotExhausted", "claim is not queued"),
    };
    let before = claim.object.status.as_ref().map_or(&[][..], |it| &it.conditions);
    let generation = claim.object.metadata.generation;
    ResourcePoolClaimStatus {
        allocation: match lot {
            Lot::Granted(used) => allocation(&claim.wanted.amounts, used),
            _ => PoolAllocation::default(),
        },
        condition: None,
        conditions: conditions(&[ready, assigned, bound, exhausted], before, generation, now),
        observed_generation: generation,
        pool: pool.map(|it| PoolReference { name: it.name.clone(), uid: it.uid.clone() }),
    }
}

pub(super) fn of_pool(
    pool: &Pool,
    scene: &Scene<'_>,
    grants: &[&Grant],
    turns: &[Turn],
) -> ResourcePoolStatus {
    let claimed = total(grants.iter().copied());
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for grant in grants {
        claims.entry(grant.namespace.clone()).or_default().push(grant.written());
    }
    claims
        .values_mut()
        .for_each(|all| all.sort_by(|a, b| (&a.name, &a.uid).cmp(&(&b.name, &b.uid))));

    let mut awaited = Amounts::default();
    for turn in turns {
        if let Turn::PoolExhausted { requested, .. } | Turn::QueueExhausted { requested, .. } = turn
        {
            awaited.add_all(requested);
        }
    }
    let (available, written) =
        (pool.hard.left_after(&claimed), |it: Quantity| Written(it.to_string()));
    let exhaustions = awaited.iter().map(|(resource, amount)| {
        let available = Some(written(available.get(resource)));
        (resource.into(), PoolExhaustion { available, requesting: Some(written(amount)) })
    });

    let excess = claimed.growth_since(&pool.hard);
    let excess = (!excess.is_empty())
        .then(|| format!("spec.quota.hard is below what is claimed, by {}", listed(&excess)));
    let troubles = scene.troubles.iter().map(|(name, cause)| format!("namespace {name}: {cause}"));
    let problems = Vec::from_iter(excess.into_iter().chain(troubles)).join("; ");
    let waiting = turns.iter().filter(|turn| **turn != Turn::Granted).count();
    let queued = format!("claims in the queue: {waiting}");
    let statements = [
        match problems.is_empty() {
            true => ("Ready", true, "Succeeded", "reconciled"),
            false => ("Ready", false, "Failed", problems.as_str()),
        },
        (
            "Exhausted",
            waiting > 0,
            if waiting > 0 { "PoolExhausted" } else { "NotExhausted" },
            &queued,
        ),
    ];
    let before = pool.object.status.as_ref().map_or(&[][..], |it| &it.conditions);
    let generation = pool.object.metadata.generation;
    let namespaces = Vec::from_iter(scene.selected().take(NAMESPACES_NAMED).cloned());
    ResourcePoolStatus {
        allocation: allocation(&pool.hard, &claimed),
        claim_count: grants.len() as i64,
        claims,
        conditions: conditions(&statements, before, generation, scene.now),
        exhaustions: exhaustions.collect(),
        namespace_count: scene.selected().count() as i64,
        namespaces,
        observed_generation: generation,
    }
}

/// The record stays as it is.
pub(super) fn of_faulty_pool(pool: &Pool, now: Timestamp) -> ResourcePoolStatus {
    let mut status = pool.object.status.clone().unwrap_or_default();
    let faults = Vec::from_iter(pool.faults.iter().map(ToString::to_string)).join("; ");
    let (ready, generation) =
        (("Ready", false, "Failed", &*faults), pool.object.metadata.generation);
    let ready = conditions(&[ready], &status.conditions, generation, now);
    status.conditions.retain(|it| it.type_ != "Ready");
    status.conditions.splice(..0, ready);
    ResourcePoolStatus { observed_generation: generation, ..status }
}

fn allocation(hard: &Amounts, used: &Amounts) -> PoolAllocation {
    let mut all = used.clone();
    all.add_all(&Amounts::default().under(hard));
    PoolAllocation {
        available: hard.left_after(used).written(),
        hard: hard.written(),
        used: all.written(),
    }
}

fn conditions(
    statements: &[Statement<'_>],
    before: &[Condition],
    observed_generation: Option<i64>,
    now: Timestamp,
) -> Vec<Condition> {
    let condition = |&(kind, holds, reason, message): &Statement<'_>| {
        let status = if holds { "True" } else { "False" };
        let unchanged = before.iter().find(|old| old.type_ == kind && old.status == status);
        Condition {
            type_: kind.into(),
            status: status.into(),
            reason: reason.into(),
            message: message.chars().take(LONGEST_MESSAGE).collect(),
            observed_generation,
            last_transition_time: unchanged.map_or(Time(now), |it| it.last_transition_time.clone()),
        }
    };
    statements.iter().map(condition).collect()
}
