//! The quotas and pools that select namespaces by label, and so may reach beyond a user's view.
//!
//! Such a one is hidden from them. The ResourceQuota that it keeps in each namespace still tells
//! that it exists and, but for a pool, what is left. It tells nothing of who else is under it.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::ResourceQuota;
use serde_json::json;
use tenantgate_api::{
    GlobalCustomQuota, GlobalResourceQuota, ResourcePool, Selector, quantity::Quantity,
};

use super::{Entry, Line, Readings, amount, faultiness, kept_for, local, unreadiness, used_in};
use crate::quota::{
    QuotaId, custom,
    native::{RuleQuota, global_quota, mirror_name, rule_quotas},
    pool::Pool,
};

const BEYOND: &str = "Namespaces that are not listed here draw on it too";

pub(super) fn entries(readings: &Readings<'_>) -> Vec<Entry> {
    let mut entries = Vec::new();
    entries.extend(readings.global_quotas.iter().map(|it| global(readings, it)));
    entries.extend(readings.global_custom_quotas.iter().map(|it| global_custom(readings, it)));
    entries.extend(readings.pools.iter().map(|it| pool(readings, it)));
    entries.retain(|entry| !entry.namespaces.is_empty());

    let mut unseen =
        Vec::from_iter(rule_quotas(readings.tenant).iter().map(|it| rule(readings, it)));
    let globals = BTreeSet::from_iter(readings.stored().filter_map(|(_, it)| mirrored(it)));
    unseen.extend(globals.into_iter().map(|name| hidden_global(readings, name)));
    unseen.extend(hidden_pools(readings));
    for entry in unseen {
        if entries.iter().all(|seen| seen.name != entry.name) {
            entries.push(entry);
        }
    }

    for entry in &mut entries {
        let count = entry.namespaces.len();
        entry.whole_tenant = count > 0 && count == readings.size();
    }
    entries
}

/// The GlobalResourceQuota that this ResourceQuota stands for.
pub(super) fn mirrored(quota: &ResourceQuota) -> Option<&str> {
    let name = kept_for(quota, "GlobalResourceQuota")?;
    (quota.metadata.name == mirror_name(&QuotaId::GlobalResource(name.into()))).then_some(name)
}

fn global(readings: &Readings<'_>, object: &GlobalResourceQuota) -> Entry {
    let (quota, status) = (global_quota(object), object.status.clone().unwrap_or_default());
    let lines = Line::each(&object.spec.quota, |it| amount(status.total.used.get(it)?));
    let name = format!("globalquota/{}", quota.id.object().2);

    let is_current = status.observed_generation == object.metadata.generation;
    Entry::new(name, readings.selected(|it| quota.reach.holds(it)), lines)
        .scoped(&object.spec.quota)
        .among(status.namespace_count)
        .in_doubt(unreadiness(&status.conditions, is_current))
}

fn global_custom(readings: &Readings<'_>, object: &GlobalCustomQuota) -> Entry {
    let name = object.metadata.name.clone().unwrap_or_default();
    let quota = custom::compile(QuotaId::GlobalCustom(name.clone()), "", &json!(object.spec));
    let namespaces = readings.selected(|it| quota.reach.holds(it));
    let status = object.status.as_ref();

    let blank = Entry::new(format!("globalcustomquota/{name}"), namespaces, Vec::new())
        .among(status.map_or(0, |it| it.namespaces.len()));
    local::custom(blank, &object.spec.quota, status.map(|it| &it.quota), object.metadata.generation)
}

fn pool(readings: &Readings<'_>, object: &ResourcePool) -> Entry {
    let pool = Pool::new(object.clone());
    let namespaces = readings.selected(|at| pool.selects(at));
    let lines = Line::each(&object.spec.quota, |resource| Some(pool.claimed.get(resource)));

    Entry::new(format!("resourcepool/{}", pool.name), namespaces, lines)
        .noting("What is claimed counts as used, and what is left can be claimed")
        .among(object.status.as_ref().map_or(0, |it| it.namespace_count))
        .in_doubt(faultiness(&pool.faults))
}

/// For when its GlobalResourceQuota is not in view: the Tenant still has the limits.
fn rule(readings: &Readings<'_>, quota: &RuleQuota) -> Entry {
    let conditions = readings.tenant.status.iter().flat_map(|it| &it.conditions);
    let is_ready = conditions.into_iter().any(|it| it.type_ == "Ready" && it.status == "True");
    let selectors = quota.spec.namespace_selectors.iter().flat_map(Selector::try_from);
    let selectors = Vec::from_iter(selectors);
    let namespaces = readings.selected(|at| selectors.iter().any(|it| it.matches(&at.labels)));
    let selects_none = namespaces.is_empty() && readings.namespaces.len() == readings.size();

    let mut lines = Line::each(&quota.spec.quota, |_| selects_none.then_some(Quantity::ZERO));
    let mut is_shared = false;
    for room in rooms(readings, &quota.name) {
        let Some(line) = lines.iter_mut().find(|it| it.resource == room.resource) else { continue };
        // With no room, the use may be above the limit. In a Tenant that is not ready, the limit
        // in force may be another than the one that is written.
        let is_exact = is_ready && room.left > Some(Quantity::ZERO) && room.left <= line.limit;
        let used = line.limit.zip(room.left).map(|(limit, left)| limit.saturating_sub(left));
        is_shared |= is_exact && used > room.own_use;
        *line = match is_exact {
            true => Line::new(&room.resource, line.limit, used),
            false => Line { limit: line.limit, ..room },
        };
    }

    let name = format!("globalquota/{}", quota.name);
    let entry = Entry::new(name, namespaces, lines).scoped(&quota.spec.quota);
    if is_shared { entry.noting(BEYOND) } else { entry }
}

fn hidden_global(readings: &Readings<'_>, name: &str) -> Entry {
    let mirrors = Vec::from_iter(readings.stored().filter(|(_, it)| mirrored(it) == Some(name)));
    let namespaces = mirrors.iter().map(|(namespace, _)| namespace.name.clone()).collect();
    let spec = mirrors.iter().find_map(|(_, it)| it.spec.clone()).unwrap_or_default();

    Entry::new(format!("globalquota/{name}"), namespaces, rooms(readings, name))
        .scoped(&spec)
        .noting("Namespaces that you do not see draw on it too, so its limit and use are hidden")
}

/// What the ResourceQuotas of a GlobalResourceQuota tell: each has the namespace's own use plus
/// what is left overall. They are lowered one by one, so the least room is the latest.
fn rooms(readings: &Readings<'_>, name: &str) -> Vec<Line> {
    let mut by_resource = BTreeMap::<String, Vec<(bool, Line)>>::new();
    for (namespace, mirror) in readings.stored().filter(|(_, it)| mirrored(it) == Some(name)) {
        for line in mirror.spec.iter().flat_map(|it| Line::each(it, |it| used_in(mirror, it))) {
            by_resource
                .entry(line.resource.clone())
                .or_default()
                .push((namespace.terminating, line));
        }
    }

    let room = |(resource, lines): (String, Vec<(bool, Line)>)| {
        let kept_up = lines.iter().filter(|(is_terminating, _)| !is_terminating);
        let mut uses = lines.iter().map(|(_, line)| line.used);
        Line {
            resource,
            left: kept_up.filter_map(|(_, line)| line.left).min(),
            own_use: uses.try_fold(Quantity::ZERO, |sum, used| Some(sum.saturating_add(used?))),
            ..Line::default()
        }
    };
    by_resource.into_iter().map(room).collect()
}

fn hidden_pools(readings: &Readings<'_>) -> impl Iterator<Item = Entry> {
    let mut pools = BTreeMap::<&str, Vec<String>>::new();
    for (namespace, quota) in readings.stored() {
        if let Some(pool) = kept_for(quota, "ResourcePool") {
            pools.entry(pool).or_default().push(namespace.name.clone());
        }
    }

    pools.into_iter().map(|(name, namespaces)| {
        Entry::new(format!("resourcepool/{name}"), namespaces, Vec::new()).noting(
            "Namespaces that you do not see draw on it too, so what is left to claim is hidden",
        )
    })
}

impl Entry {
    /// `count` is the number of namespaces that the quota selects in all.
    fn among(self, count: impl TryInto<usize>) -> Self {
        match count.try_into().is_ok_and(|count| count > self.namespaces.len()) {
            true => self.noting(BEYOND),
            false => self,
        }
    }
}
