//! Publishes the figures of a GlobalResourceQuota, and of the quotas that a Tenant sets itself.

use std::sync::Arc;

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::ResourceQuotaSpec;
use kube::{Api, ResourceExt, api::PostParams};
use serde_json::{Map, Value};
use tenantgate_api::{GlobalResourceQuota, QuotaScope};
use tenantgate_filters::{
    index::{Change, differing},
    quota::{
        Amounts, QuotaId,
        native::{self, Mirror, USED_PREFIX},
    },
};

use super::Report;
use crate::{
    describe,
    events::cut,
    feed::State,
    reconcile::{furnish::mirrors, tenant::conditions, tenant_quotas},
    status_code,
};

/// How many namespaces are written to at a time.
const WIDTH: usize = 8;
const FAILURES_SHOWN: usize = 3;
const LONGEST_MESSAGE: usize = 2048;

pub async fn global(report: &Report<'_>, name: &str) -> Result<(), String> {
    let Some(stored) = report.state.resource_quotas.global.get(name) else { return Ok(()) };
    let mirrored = mirror(report, &stored.spec.quota).await;
    let problems = problems(report, &mirrored);
    let problem = (!problems.is_empty()).then(|| cut(&problems.join("; "), LONGEST_MESSAGE));
    let before = stored.status.as_ref().map_or(&[][..], |it| &it.conditions);
    let mut ready = conditions(before, problem, false, stored.metadata.generation);
    ready.retain(|it| it.type_ == "Ready");
    let reached = report.state.snapshot.quota_namespaces().get(&report.quota.id);
    let reached = reached.cloned().unwrap_or_default();
    let status = Some(native::global_status(stored, report.quota, report.usage, &reached, ready));
    if status == stored.status {
        return mirrored;
    }
    let api = Api::<GlobalResourceQuota>::all(report.client.clone());
    let object = GlobalResourceQuota { status, ..(**stored).clone() };
    match api.replace_status(name, &PostParams::default(), &object).await {
        // With these it has changed or gone, and the feed will tell.
        Err(error) if !matches!(status_code(&error), Some(404 | 409)) => Err(describe(&error)),
        _ => mirrored,
    }
}

pub async fn item(report: &Report<'_>, tenant: &str, index: usize) -> Result<(), String> {
    let tenant = report.state.snapshot.tenant(tenant);
    // A Tenant that cannot be read has no items, and its ResourceQuotas stay as they are.
    let spec = tenant.and_then(|it| native::items(&it.object, QuotaScope::Tenant).get(index));
    let Some(spec) = spec else { return Ok(()) };
    tell_tenant(report, mirror(report, spec).await)
}

pub async fn count(report: &Report<'_>, tenant: &str, resource: &str) -> Result<(), String> {
    let Some(tenant) = report.state.snapshot.tenant(tenant) else { return Ok(()) };
    let key = format!("{USED_PREFIX}{resource}");
    let used = report.usage.filter(|_| !report.is_busy).map(|it| it.total.get(Amounts::SOLE));
    // As a plain number, where a quantity would print 1000 as 1k.
    let used = used.and_then(|it| it.to_i64()).map(|it| it.to_string());
    let news = used.filter(|it| tenant.object.annotations().get(&key) != Some(it));
    let news = Map::from_iter(news.map(|used| (key, Value::from(used))));
    tell_tenant(report, tenant_quotas::annotate(report.client, tenant, news).await)
}

pub fn revisits(before: &State, after: &State) -> Vec<QuotaId> {
    let (old, new, snapshot) = (&before.resource_quotas, &after.resource_quotas, &after.snapshot);
    let changed = differing(&old.global, &new.global).cloned();
    let mut ids: Vec<_> = changed.map(QuotaId::GlobalResource).collect();
    for namespace in differing(&old.mirrors, &new.mirrors).filter_map(|it| snapshot.namespace(it)) {
        let differs =
            |it: String| old.mirror(&namespace.name, &it) != new.mirror(&namespace.name, &it);
        let all = snapshot.quotas_in(namespace).into_iter().map(|it| &it.id);
        ids.extend(all.filter(|id| native::mirror_name(id).is_some_and(differs)).cloned());
    }
    for change in snapshot.changes_since(&before.snapshot) {
        if let Change::Tenant(name) = change
            && let (Some(old), Some(new)) = (before.snapshot.tenant(&name), snapshot.tenant(&name))
            && (old.readable, old.object.annotations(), &old.object.spec.resource_quotas)
                != (new.readable, new.object.annotations(), &new.object.spec.resource_quotas)
        {
            ids.extend(native::tenant_quotas(&new.object).into_iter().map(|it| it.id));
        }
    }
    ids
}

/// Keeps the quota's ResourceQuota in each of its namespaces. One that fails holds up no other.
async fn mirror(report: &Report<'_>, spec: &ResourceQuotaSpec) -> Result<(), String> {
    let Report { client, state, quota, usage, is_busy, .. } = *report;
    let Some(mirror) = &Mirror::shared(quota, spec).filter(|_| quota.faults.is_empty()) else {
        return Ok(());
    };
    let mut jobs = Vec::new();
    for name in state.snapshot.quota_namespaces().get(&quota.id).into_iter().flatten() {
        if state.snapshot.namespace(name).is_some_and(|it| !it.terminating) {
            jobs.push(async move {
                let mirror = mirror.within(name, usage);
                let kept = mirrors::keep(client, state, name, &mirror, is_busy).await;
                kept.err().map(|cause| format!("namespace {name}: {cause}"))
            });
        }
    }
    let outcomes: Vec<_> = stream::iter(jobs).buffer_unordered(WIDTH).collect().await;
    let mut failures: Vec<_> = outcomes.into_iter().flatten().collect();
    failures.sort();
    let more = failures.len().saturating_sub(FAILURES_SHOWN);
    failures.truncate(FAILURES_SHOWN);
    failures.extend((more > 0).then(|| format!("and {more} more namespaces")));
    if failures.is_empty() { Ok(()) } else { Err(failures.join("; ")) }
}

/// Leaves word for the job that writes the Tenant's status.
fn tell_tenant(report: &Report<'_>, outcome: Result<(), String>) -> Result<(), String> {
    let id = &report.quota.id;
    let word = Arc::new((report.quota.clone(), problems(report, &outcome)));
    if report.feed.latest().resource_quotas.outcomes.get(id) != Some(&word) {
        report.feed.update_resource_quotas(|all| drop(all.outcomes.insert(id.clone(), word)));
    }
    outcome
}

fn problems(report: &Report<'_>, outcome: &Result<(), String>) -> Vec<String> {
    report.troubles.iter().cloned().chain(outcome.clone().err()).collect()
}
