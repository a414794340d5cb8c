//! The quotas that hold in one namespace: ResourceQuotas, whoever made them, and CustomQuotas.

use k8s_openapi::api::core::v1::ResourceQuota;
use tenantgate_api::{CustomQuotaSpec, CustomQuotaStatus, QuotaOperation, QuotaScope};

use super::{Entry, Line, Readings, amount, kept_for, shared::mirrored, unreadiness, used_in};
use crate::quota::{
    QuotaId,
    native::{items, mirror_name},
};

pub(super) fn entries(readings: &Readings<'_>) -> Vec<Entry> {
    let item_names = |scope| {
        let name = |index| {
            mirror_name(&QuotaId::TenantItem { tenant: readings.tenant_name().into(), index })
        };
        Vec::from_iter((0..items(readings.tenant, scope).len()).map(name))
    };
    let (shared, unshared) = (item_names(QuotaScope::Tenant), item_names(QuotaScope::Namespace));
    // These only repeat a quota that has an entry of its own. A pool can have an item's name.
    let is_a_mirror = |it: &ResourceQuota| {
        mirrored(it).is_some()
            || shared.contains(&it.metadata.name) && kept_for(it, "ResourcePool").is_none()
    };

    let mut entries = Vec::new();
    for namespace in readings.namespaces {
        let entry = |kind: &str, name: &Option<String>, lines| {
            let name = format!("{kind}/{}", name.as_deref().unwrap_or_default());
            Entry::new(name, vec![namespace.name.clone()], lines)
        };
        let stored = readings.resource_quotas.get(&namespace.name).map_or(&[][..], Vec::as_slice);

        for quota in stored.iter().filter(|it| !is_a_mirror(it)) {
            let Some(spec) = &quota.spec else { continue };
            let lines = Line::each(spec, |resource| used_in(quota, resource));
            entries.push(entry("resourcequota", &quota.metadata.name, lines).scoped(spec));
        }

        // The Tenant tells the limits of those that cannot be read, or are not made yet.
        for (name, spec) in unshared.iter().zip(items(readings.tenant, QuotaScope::Namespace)) {
            if stored.iter().all(|it| it.metadata.name != *name) {
                entries.push(entry("resourcequota", name, Line::each(spec, |_| None)).scoped(spec));
            }
        }

        for quota in readings.custom_quotas.get(&namespace.name).into_iter().flatten() {
            let blank = entry("customquota", &quota.metadata.name, Vec::new());
            let status = quota.status.as_ref();
            entries.push(custom(blank, &quota.spec, status, quota.metadata.generation));
        }
    }

    entries.retain(|entry| !entry.resources.is_empty());
    entries
}

/// Fills in the entry of a custom quota of either kind.
pub(super) fn custom(
    mut entry: Entry,
    spec: &CustomQuotaSpec,
    status: Option<&CustomQuotaStatus>,
    generation: Option<i64>,
) -> Entry {
    let used = status.and_then(|it| amount(it.usage.as_ref()?.used.as_ref()?));
    entry.resources = vec![Line::new(&counted(spec), amount(&spec.limit), used)];

    let has_selectors = spec.sources.iter().any(|it| !it.known.selectors.is_empty());
    if has_selectors || !spec.scope_selectors.is_empty() {
        entry = entry.noting("It counts only the objects that its selectors match");
    }

    let is_current = status.is_some_and(|it| it.observed_generation == generation);
    entry.in_doubt(unreadiness(status.map_or(&[], |it| &it.conditions), is_current))
}

/// `number of Pod + Job .spec.parallelism`.
pub(super) fn counted(spec: &CustomQuotaSpec) -> String {
    let terms = spec.sources.iter().map(|it| &it.known).map(|source| match source.op {
        QuotaOperation::Count => format!("+ number of {}", source.kind),
        QuotaOperation::Add => format!("+ {} {}", source.kind, source.path),
        QuotaOperation::Sub => format!("- {} {}", source.kind, source.path),
    });
    Vec::from_iter(terms).join(" ").trim_start_matches("+ ").into()
}
