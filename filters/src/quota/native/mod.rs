//! The quotas that count as a Kubernetes ResourceQuota does: a GlobalResourceQuota, and those that
//! a Tenant sets.

mod claims;
mod counts;
mod edits;
mod local;
mod marks;
mod meter;
mod mirror;
mod pods;
mod resources;
mod rules;
mod scopes;
mod spec;
mod status;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use k8s_openapi::api::core::v1::ResourceQuotaSpec;
use tenantgate_api::{GlobalResourceQuota, GlobalResourceQuotaSpec, QuotaScope, Selector, Tenant};

use self::meter::Native;
pub(crate) use self::spec::{check_resource, check_scopes};
pub use self::{
    counts::{LIMIT_PREFIX, USED_PREFIX},
    edits::{GLOBAL_EDITS, RULE_EDITS},
    local::local_refusal,
    marks::{is_a_mirror, mirror_name, reported_use},
    mirror::{Mirror, Repair},
    rules::{RuleQuota, rule_quotas, was_made_for},
    status::global_status,
};
use super::{Quota, QuotaId, Reach};
use crate::{
    index::TenantRef,
    rules::{At, Fault},
};

pub fn global_quota(object: &GlobalResourceQuota) -> Quota {
    with_faults(At::collect(|root| compile_global(object, root)))
}

/// Those of its `resourceQuotas` and its annotations. A rule's are GlobalResourceQuotas.
pub fn tenant_quotas(tenant: &Tenant) -> Vec<Quota> {
    let reference = TenantRef::of(&tenant.metadata);
    let item = |(index, spec)| {
        let id = QuotaId::TenantItem { tenant: reference.name.clone(), index };
        let reach = Reach::Tenant(reference.clone());
        with_faults(At::collect(|root| {
            let at = root.field("spec.resourceQuotas.items").index(index);
            compile(id, &reference.uid, reach, spec, &at)
        }))
    };
    let items = items(tenant, QuotaScope::Tenant).iter().enumerate().map(item);
    let annotations = tenant.metadata.annotations.iter().flatten();
    let counts = annotations.filter_map(|(key, limit)| {
        let (quota, faults) = At::collect(|root| counts::compile(&reference, key, limit, root));
        Some(with_faults((quota?, faults)))
    });
    items.chain(counts).collect()
}

/// The entries of `resourceQuotas`, if they have this scope.
pub fn items(tenant: &Tenant, scope: QuotaScope) -> &[ResourceQuotaSpec] {
    let quotas = tenant.spec.resource_quotas.as_ref().filter(|it| it.scope == scope);
    quotas.map_or(&[], |it| &it.items)
}

pub fn global_faults(object: &GlobalResourceQuota) -> Vec<Fault> {
    At::collect(|root| compile_global(object, root)).1
}

/// Those of its `resourceQuotas` of either scope, of its annotations and of its rules' quotas.
pub fn tenant_faults(tenant: &Tenant) -> Vec<Fault> {
    let check = |root: &At| {
        for (index, item) in tenant.spec.resource_quotas.iter().flat_map(|it| &it.items).enumerate()
        {
            spec::compile(item, &root.field("spec.resourceQuotas.items").index(index));
        }
        for (key, limit) in tenant.metadata.annotations.iter().flatten() {
            counts::compile(&TenantRef::of(&tenant.metadata), key, limit, root);
        }
        rules::compile(tenant, root);
    };
    At::collect(check).1
}

fn compile_global(object: &GlobalResourceQuota, root: &At) -> Quota {
    let (id, uid) = (object.metadata.name.clone(), object.metadata.uid.as_deref());
    let (id, at) = (QuotaId::GlobalResource(id.unwrap_or_default()), root.field("spec.quota"));
    spec::require_limits(&object.spec.quota, &at);
    compile(id, uid.unwrap_or_default(), reach(&object.spec, root), &object.spec.quota, &at)
}

/// A selector that is not valid selects nothing: selecting all would stop the cluster's own Pods.
fn reach(spec: &GlobalResourceQuotaSpec, root: &At) -> Reach {
    let at = root.field("spec.namespaceSelectors");
    Reach::Selected(at.each(&spec.namespace_selectors, |written, at| {
        Some((written.clone(), at.ok(Selector::try_from(written))?))
    }))
}

fn compile(id: QuotaId, uid: &str, reach: Reach, written: &ResourceQuotaSpec, at: &At) -> Quota {
    let (limits, scopes) = spec::compile(written, at);
    let meter = Native::new(written.hard.iter().flatten().map(|(name, _)| name.clone()), scopes);
    let basis = meter.basis();
    Quota { id, uid: uid.into(), limits, reach, meter: Arc::new(meter), basis, faults: Vec::new() }
}

fn with_faults((quota, faults): (Quota, Vec<Fault>)) -> Quota {
    Quota { faults: faults.iter().map(ToString::to_string).collect(), ..quota }
}
