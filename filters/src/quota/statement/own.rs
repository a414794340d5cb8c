//! The quotas that a Tenant sets over all of its namespaces. Any member can read their totals, in
//! the Tenant or in the ResourceQuota of any one namespace.

use serde_json::json;
use tenantgate_api::{QuotaScope, quantity::Quantity};

use super::{Entry, Line, Readings, faultiness};
use crate::quota::{
    Amounts, Quota, QuotaId,
    native::{USED_PREFIX, items, mirror_name, reported_use, tenant_quotas},
};

pub(super) fn entries(readings: &Readings<'_>) -> Vec<Entry> {
    let quotas = tenant_quotas(readings.tenant);
    let others = quotas.iter().filter_map(|quota| {
        let entry = match &quota.id {
            QuotaId::TenantItem { index, .. } => item(readings, quota, *index)?,
            QuotaId::TenantCount { resource, .. } => count(readings, quota, resource),
            _ => return None,
        };
        Some(entry.in_doubt(faultiness(&quota.faults)))
    });

    let whole =
        |entry| Entry { whole_tenant: true, namespaces: readings.selected(|_| true), ..entry };
    namespaces(readings).into_iter().chain(others).map(whole).collect()
}

fn namespaces(readings: &Readings<'_>) -> Option<Entry> {
    let limit = readings.tenant.spec.namespace_options.as_ref()?.quota?;
    let used = i64::try_from(readings.size()).ok().map(Quantity::from);

    let line = Line::new("namespaces", Some(limit.into()), used);
    Some(Entry::new("namespaceOptions".into(), Vec::new(), vec![line]))
}

fn item(readings: &Readings<'_>, quota: &Quota, index: usize) -> Option<Entry> {
    let spec = items(readings.tenant, QuotaScope::Tenant).get(index)?;
    let name = mirror_name(&quota.id);
    // That of a terminating namespace is no longer kept up.
    let mirrors = readings.stored().filter(|(at, it)| !at.terminating && it.metadata.name == name);
    let mirrors = Vec::from_iter(mirrors.map(|(_, mirror)| json!({"metadata": mirror.metadata})));

    // They are rewritten one by one, and the largest use promises no room that is not there.
    let used = |resource: &str| match readings.size() {
        0 => Some(Quantity::ZERO),
        _ => mirrors.iter().filter_map(|mirror| reported_use(mirror, resource)).max(),
    };
    let lines = Line::each(spec, used);
    Some(Entry::new(format!("resourceQuotas[{index}]"), Vec::new(), lines).scoped(spec))
}

fn count(readings: &Readings<'_>, quota: &Quota, resource: &str) -> Entry {
    let annotations = readings.tenant.metadata.annotations.as_ref();
    let used =
        annotations.and_then(|all| all.get(&format!("{USED_PREFIX}{resource}"))?.parse().ok());
    let limit = quota.faults.is_empty().then(|| quota.limits.get(Amounts::SOLE));

    let (kind, _version) = resource.split_once('_').unwrap_or((resource, ""));
    let line = Line::new(&format!("count/{kind}"), limit, used);
    Entry::new("annotation".into(), Vec::new(), vec![line])
}
