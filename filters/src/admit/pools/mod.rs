//! Guards ResourcePools and their claims. The controller relies on none of this: it is here so that
//! a mistake is refused at once, and not found in a status later.

#[cfg(test)]
mod tests;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tenantgate_api::{ResourcePool, ResourcePoolClaim};

use super::{Context, Coverage, Family, Findings, Hook, Operation, Violation, metadata::Section};
use crate::{
    index::Settings,
    quota::{
        Amounts,
        native::check_resource,
        pool::{Claim, LABEL, Pool, RELEASE, assign, holds},
    },
    rules::Fault,
};

const GROUP: &str = "capsule.clastix.io";

pub struct Pools;
pub struct Claims;

impl Family for Pools {
    fn name(&self) -> &'static str {
        "resourcepools"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/resourcepools/mutating", validating: "/resourcepools/validating" }
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        vec![Coverage::of(GROUP, "ResourcePool")]
    }

    fn check(&self, _: &Context<'_>, object: &Value, findings: &mut Findings) {
        refuse("InvalidResourcePool", read(object).map(|it| Pool::new(it).faults), findings);
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let old = context.write.old.and_then(|it| ResourcePool::deserialize(it).ok());
        let Some((old, new)) = old.zip(new.and_then(|it| read(it).ok())) else { return };
        let (old, new) = (Pool::new(old), Pool::new(new));
        // A name that is at fault has to go, whatever is claimed of it.
        for (resource, claimed) in old.claimed.iter().filter(|(it, _)| check_resource(it).is_ok()) {
            let limit = new.hard.get(resource);
            if limit < claimed && limit < old.hard.get(resource) {
                let change = match new.hard.has(resource) {
                    true => format!("lowered to {limit}"),
                    false => "removed".into(),
                };
                let problem =
                    format!("cannot be {change} while {claimed} is claimed; release claims first");
                let field = format!("spec.quota.hard[{resource:?}]");
                findings.refuse(Violation::new("InvalidResourcePool", "", &field, problem));
            }
        }
    }
}

impl Family for Claims {
    fn name(&self) -> &'static str {
        "resourcepoolclaims"
    }

    fn hook(&self) -> Hook {
        Hook {
            mutating: "/resourcepools/claim/mutating",
            validating: "/resourcepools/claim/validating",
        }
    }

    fn everywhere_coverage(&self) -> Vec<Coverage> {
        let claims = Coverage::of(GROUP, "ResourcePoolClaim");
        vec![Coverage { operations: &[Operation::Delete], ..claims.clone() }, claims.mutating(true)]
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, _: &mut Findings) {
        let claim = read(object).map(Claim::new).ok().filter(|it| it.faults.is_empty());
        let Some(claim) = claim.filter(|_| !context.write.is_to_terminating()) else { return };
        let mut pool = claim.object.spec.pool.clone();
        if pool.is_empty() {
            let Some(chosen) = choose(context, &claim) else { return };
            pool.clone_from(&chosen.name);
            object["spec"]["pool"] = pool.clone().into();
        }
        Section::Labels.key(LABEL).set(object, &pool);
    }

    fn check(&self, _: &Context<'_>, object: &Value, findings: &mut Findings) {
        refuse("InvalidResourcePoolClaim", read(object).map(|it| Claim::new(it).faults), findings);
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let write = context.write;
        let Some(old) = write.old.and_then(|it| ResourcePoolClaim::deserialize(it).ok()) else {
            return;
        };
        let is_bound = old.status.as_ref().is_some_and(|it| holds(&it.conditions, "Bound"));
        let Some(pool) = granting(context).filter(|_| is_bound) else { return };
        if write.by_controller || write.namespace.is_some_and(|it| it.terminating) {
            return;
        }
        let old = Claim::new(old);
        let (field, ban) = match new.map(|it| read(it).map(Claim::new)) {
            None => ("it".into(), "deleted"),
            Some(Ok(new)) if new.object.spec.pool != old.object.spec.pool => {
                ("spec.pool".into(), "changed")
            }
            Some(Ok(new)) if new.wanted.amounts != old.wanted.amounts => {
                ("spec.claim".into(), "changed")
            }
            Some(Ok(new)) if new.asks_for_release() && !old.asks_for_release() => {
                (format!("metadata.annotations[{RELEASE:?}]"), "set")
            }
            Some(_) => return,
        };
        let problem = format!(
            "cannot be {ban} while the claim is used in ResourcePool {:?}; free its resources first",
            pool.name
        );
        findings.refuse(Violation::new("ResourcePoolClaimInUse", "", &field, problem));
    }
}

/// One that is replaced by its own manifest stays where it is granted.
fn choose<'a>(context: &Context<'a>, claim: &Claim) -> Option<&'a Pool> {
    granting(context).or_else(|| {
        let namespace = context.write.namespace?;
        let pools = context.snapshot.pools().values().filter(|it| it.selects(namespace));
        assign(&claim.wanted.amounts, pools, |_| Amounts::default()).map(|it| &**it)
    })
}

/// The pool that has the stored claim on record, unless that is being deleted.
fn granting<'a>(context: &Context<'a>) -> Option<&'a Pool> {
    let old = context.write.old?;
    let pool = context.snapshot.pools().get(old["spec"]["pool"].as_str()?)?;
    let is_granted = pool.grants.iter().any(|it| old["metadata"]["uid"] == it.uid);
    (is_granted && !pool.is_deleted()).then_some(&**pool)
}

/// Without the status, which is ours.
fn read<T: DeserializeOwned>(object: &Value) -> serde_json::Result<T> {
    let mut object = object.clone();
    object.as_object_mut().map(|fields| fields.remove("status"));
    serde_json::from_value(object)
}

fn refuse(reason: &'static str, faults: serde_json::Result<Vec<Fault>>, findings: &mut Findings) {
    match faults {
        Ok(faults) => faults.into_iter().for_each(|fault| {
            findings.refuse(Violation::new(
                reason,
                "",
                &format!("{}:", fault.path()),
                fault.problem,
            ));
        }),
        Err(error) => {
            findings.refuse(Violation::new(
                reason,
                "",
                "spec:",
                format!("cannot be read: {error}"),
            ));
        }
    }
}
