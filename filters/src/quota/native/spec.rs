//! Reads a ResourceQuotaSpec, and finds in it the faults that the API server would.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceQuotaSpec;
use tenantgate_api::{names::is_label_key, quantity::Quantity};

use super::{
    resources::{is_standard, is_whole},
    scopes::{self, Requirement},
};
use crate::{quota::Amounts, rules::At};

/// The API server rounds every amount that it stores up to this many decimal places.
pub(super) const PLACES: u32 = 3;

/// A limit that is at fault is zero.
pub(super) fn compile(spec: &ResourceQuotaSpec, at: &At) -> (Amounts, BTreeSet<Requirement>) {
    let limits = spec.hard.iter().flatten().map(|(name, written)| {
        (name.clone(), at.field("hard").key(name).ok(limit(name, &written.0)).unwrap_or_default())
    });
    (limits.collect(), scopes::compile(spec, at))
}

pub(super) fn require_limits(spec: &ResourceQuotaSpec, at: &At) {
    if spec.hard.iter().flatten().next().is_none() {
        at.field("hard").fault("must limit at least one resource");
    }
}

pub(crate) fn check_resource(name: &str) -> Result<(), &'static str> {
    (is_label_key(name) && (name.contains('/') || is_standard(name))).then_some(()).ok_or(
        "is not a resource that a quota can limit, such as requests.cpu, pods or count/jobs.batch",
    )
}

/// Also against the names in `hard`, whose amounts are not read.
pub(crate) fn check_scopes(spec: &ResourceQuotaSpec, at: &At) {
    scopes::compile(spec, at);
}

fn limit(name: &str, written: &str) -> Result<Quantity, String> {
    check_resource(name)?;
    let amount = written.parse::<Quantity>().map_err(|it| format!("is not a quantity: {it}"))?;
    if amount < Quantity::ZERO {
        return Err(format!("{written:?} is negative"));
    }
    let amount = amount.rounded_up(PLACES);
    if is_whole(name) && amount != amount.rounded_up(0) {
        return Err(format!("{written:?} is not a whole number"));
    }
    Ok(amount)
}
