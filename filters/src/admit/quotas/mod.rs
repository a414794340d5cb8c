//! Says what a write adds to each quota over its namespace. Whether that fits is for the ledger to
//! say, when the door reserves it.

mod charge;
#[cfg(test)]
mod tests;

use serde_json::Value;

use self::charge::Change;
pub use super::scaled_kind;
use super::{
    Context, Coverage, Family, Findings, Hook, Inspection, Operation, Write, before_and_after,
    scale_coverage,
};
use crate::{
    labels::{CONTROLLER, MANAGED_BY},
    quota::{Counted, Named, ObjectKind, Quota, QuotaId},
};

/// The quotas behind one hook. They declare no coverage: it follows from each [`Quota`].
pub struct Quotas {
    name: &'static str,
    path: &'static str,
}

pub const NATIVE: Quotas = Quotas { name: "resourcequotas", path: "/resourcequotas/calculations" };
pub const CUSTOM: Quotas = Quotas { name: "customquotas", path: "/custom-quotas/calculations" };
pub const COUNTS: Quotas = Quotas { name: "customresources", path: "/generic/customresources" };

/// The writes that can add to a quota.
pub fn inspections(quota: &Quota) -> impl Iterator<Item = Inspection> {
    let family = Quotas::of(&quota.id);
    let all = quota.meter.counted().iter().flat_map(coverage);
    all.map(move |coverage| Inspection { family, coverage })
}

/// For those who judge a write that nobody has made, to which no quota applies yet.
pub fn is_for_a_quota(inspection: &Inspection) -> bool {
    [NATIVE, CUSTOM, COUNTS].iter().any(|it| it.name == inspection.family.name())
}

impl Quotas {
    fn of(id: &QuotaId) -> &'static Self {
        match id {
            QuotaId::TenantItem { .. } | QuotaId::GlobalResource(_) => &NATIVE,
            QuotaId::GlobalCustom(_) | QuotaId::Custom { .. } => &CUSTOM,
            QuotaId::TenantCount { .. } => &COUNTS,
        }
    }
}

impl Family for Quotas {
    fn name(&self) -> &'static str {
        self.name
    }

    fn hook(&self) -> Hook {
        Hook { mutating: self.path, validating: self.path }
    }

    /// The ResourceQuotas that we keep carry out quotas, so no quota may keep them out.
    fn concerns(&self, write: &Write<'_>, object: Option<&Value>) -> bool {
        let is_marked = object.is_some_and(|it| it["metadata"]["labels"][MANAGED_BY] == CONTROLLER);
        !(write.by_controller && write.is("", "ResourceQuota") && is_marked)
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let write = context.write;
        let (Some(namespace), Some(new)) = (write.namespace, new) else { return };
        let Some((old, new)) = before_and_after(context, new) else { return };
        let (old, new) = (old.as_deref(), &*new);
        let kind = ObjectKind {
            group: write.resource.group.clone(),
            version: write.resource.version.clone(),
            kind: write.kind.into(),
            plural: write.resource.plural.clone(),
        };
        let (change, target) = (Change { kind: &kind, old, new }, write.target());
        for quota in context.snapshot.quotas_in(namespace) {
            if Self::of(&quota.id).name == self.name
                && inspections(quota).any(|it| it.coverage.covers(&target))
            {
                change.charge(quota, findings);
            }
        }
    }
}

fn coverage(counted: &Counted) -> Vec<Coverage> {
    let (Named::Kind(name) | Named::Plural(name)) = &counted.named;
    // The names may be a tenant's text, and must never act as a pattern on everybody's writes.
    let is_plain = |it: &str| it.chars().all(|it| it.is_ascii_alphanumeric() || "-.".contains(it));
    if name.is_empty() || !is_plain(name) || !is_plain(&counted.group) {
        return Vec::new();
    }
    let whole = match &counted.named {
        Named::Kind(kind) => Coverage::of(&counted.group, kind),
        Named::Plural(plural) => Coverage::of_plural(&counted.group, plural),
    };
    if !counted.can_grow {
        return vec![Coverage { operations: &[Operation::Create], ..whole }];
    }
    let is_pod = counted.group.is_empty() && ["Pod", "pods"].contains(&name.as_str());
    let parts = is_pod.then(|| Coverage {
        subresources: &["ephemeralcontainers", "resize"],
        operations: &[Operation::Update],
        ..whole.clone()
    });
    let scale = scale_coverage(&counted.group, name).filter(|_| counted.reads_content);
    [whole].into_iter().chain(parts).chain(scale).collect()
}
