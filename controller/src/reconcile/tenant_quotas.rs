//! Keeps the GlobalResourceQuotas of a Tenant's rules, and says whether its quotas are in force.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::{Client, ResourceExt};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tenantgate_api::GlobalResourceQuota;
use tenantgate_filters::{
    index::{Change, TenantFacts, differing},
    life::Fate,
    quota::native::{self, LIMIT_PREFIX, RuleQuota, USED_PREFIX},
    request::Resource,
};

use super::{
    furnish::requests::{Correction, Remote, resource},
    quota::UNREGISTERED,
};
use crate::{feed::State, raw::Form};

#[derive(Default)]
pub struct Standing {
    pub problems: Vec<String>,
    /// Whether some quota has not been reported on as it is now.
    pub is_pending: bool,
}

pub async fn keep(client: &Client, state: &State, tenant: &TenantFacts) -> Result<(), String> {
    // The garbage collector would leave them behind under `--cascade=orphan`.
    if tenant.is_terminating() && state.snapshot.namespaces_of(&tenant.reference).next().is_none() {
        return prune(client, state, tenant, &[]).await;
    }
    if is_left_alone(tenant) {
        return Ok(());
    }
    let (stored, wanted) = (&state.resource_quotas.global, native::rule_quotas(&tenant.object));
    let mut outcome = Ok(());
    // One that is at fault stays as it last was.
    for quota in wanted.iter().filter(|it| is_valid(it)) {
        let plan = |stored: Option<&Value>| match stored.map(GlobalResourceQuota::deserialize) {
            None => quota.correction(None).map(|it| Correction::Create(json!(it))),
            Some(it) => quota.correction(Some(&it.ok()?)).map(|it| Correction::Replace(json!(it))),
        };
        if quota.correction(stored.get(&quota.name).map(|it| &**it)).is_some() {
            let remote = global(client, &quota.name);
            outcome = outcome.and(async { remote.correct(remote.get().await?, plan).await }.await);
        }
    }
    // Last, and only if all went well, so that a quota which is renamed is never absent.
    outcome?;
    prune(client, state, tenant, &wanted).await?;

    let annotations = tenant.object.annotations();
    let is_limited = |it| annotations.contains_key(&format!("{LIMIT_PREFIX}{it}"));
    let keys = annotations.keys();
    let stale = keys.filter(|key| key.strip_prefix(USED_PREFIX).is_some_and(|it| !is_limited(it)));
    let stale = stale.map(|key| (key.clone(), Value::Null)).collect();
    annotate(client, tenant, stale).await
}

/// Whether GlobalResourceQuotas are kept for the Tenant's rules, or are about to be.
pub fn has_rule_quotas(state: &State, tenant: &TenantFacts) -> bool {
    !tenant.is_terminating() && tenant.object.spec.rules.iter().any(|it| !it.quota.is_empty())
        || !made_for(state, tenant).is_empty()
}

pub async fn annotate(
    client: &Client,
    tenant: &TenantFacts,
    annotations: Map<String, Value>,
) -> Result<(), String> {
    if annotations.is_empty() {
        return Ok(());
    }
    let patch = json!({"metadata": {"uid": tenant.reference.uid, "annotations": annotations}});
    let resource = ours("tenants", &tenant.reference.name);
    let remote = Remote { client, kind: "Tenant", resource, form: Form::Metadata };
    remote.write(Correction::Merge(patch)).await.map(drop)
}

/// A quota that is at fault is left out: the Tenant's faults name it.
pub fn standing(state: &State, tenant: &TenantFacts) -> Standing {
    let mut standing = Standing::default();
    if is_left_alone(tenant) {
        return standing;
    }
    let all = &state.resource_quotas;
    for quota in native::tenant_quotas(&tenant.object).iter().filter(|it| it.faults.is_empty()) {
        match all.outcomes.get(&quota.id).filter(|it| it.0 == *quota) {
            Some(it) => {
                standing.is_pending |= it.1.iter().any(|it| it == UNREGISTERED);
                let problems = it.1.iter().filter(|it| *it != UNREGISTERED);
                standing.problems.extend(problems.map(|it| format!("{}: {it}", quota.id)));
            }
            None => standing.is_pending = true,
        }
    }
    for quota in native::rule_quotas(&tenant.object).iter().filter(|it| is_valid(it)) {
        let stored = all.global.get(&quota.name).map(|it| &**it);
        let problem = match stored.filter(|it| it.spec == quota.spec).and_then(ready) {
            _ if stored.is_some_and(|it| !quota.owns(it)) => {
                "exists and is not this Tenant's".into()
            }
            Some(ready) if ready.status == "True" => continue,
            Some(ready) if ready.status == "False" && ready.message != UNREGISTERED => {
                format!("is not ready: {}", ready.message)
            }
            _ => {
                standing.is_pending = true;
                continue;
            }
        };
        let RuleQuota { path, name, .. } = quota;
        standing.problems.push(format!("{path}: GlobalResourceQuota {name:?} {problem}"));
    }
    standing
}

/// The Tenants for which either function may now give something else.
pub fn revisits(old: &State, new: &State) -> Vec<Change> {
    let (before, after) = (&old.resource_quotas, &new.resource_quotas);
    let changed = differing(&before.global, &after.global).filter(|name| {
        let [old, new] = [before, after].map(|all| {
            let it = all.global.get(*name)?;
            let is_deleted = it.metadata.deletion_timestamp.is_some();
            Some((&it.spec, it.uid(), it.labels(), it.owner_references(), ready(it), is_deleted))
        });
        old != new
    });
    // Any dash may be the one that ends the Tenant's name.
    let owners = changed.flat_map(|name| name.match_indices('-').map(|(end, _)| &name[..end]));
    let reported = differing(&before.outcomes, &after.outcomes).map(|id| id.object().2);
    let tenants = owners.chain(reported).filter(|name| new.snapshot.tenant(name).is_some());
    tenants.map(|name| Change::Tenant(name.into())).collect()
}

pub fn global<'a>(client: &'a Client, name: &str) -> Remote<'a> {
    let resource = ours("globalresourcequotas", name);
    Remote { client, kind: "GlobalResourceQuota", resource, form: Form::Whole }
}

async fn prune(
    client: &Client,
    state: &State,
    tenant: &TenantFacts,
    wanted: &[RuleQuota],
) -> Result<(), String> {
    for stored in made_for(state, tenant) {
        let name = stored.name_any();
        if !wanted.iter().any(|it| it.name == name) {
            let options = json!({"preconditions": {"uid": stored.uid()}});
            global(client, &name).write(Correction::Delete(options)).await?;
        }
    }
    Ok(())
}

/// Without those that are being deleted.
fn made_for<'a>(state: &'a State, tenant: &TenantFacts) -> Vec<&'a GlobalResourceQuota> {
    let (stored, prefix) = (&state.resource_quotas.global, format!("{}-", tenant.reference.name));
    let near = stored.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&prefix));
    let live = near.map(|(_, it)| &**it).filter(|it| it.metadata.deletion_timestamp.is_none());
    live.filter(|it| native::was_made_for(&tenant.reference, it)).collect()
}

fn ours(plural: &str, name: &str) -> Resource {
    Resource { version: "v1beta2".into(), ..resource("capsule.clastix.io", plural, None, name) }
}

fn is_left_alone(tenant: &TenantFacts) -> bool {
    !tenant.readable || Fate::of(tenant).is_some_and(|fate| fate != Fate::Kept)
}

fn is_valid(quota: &RuleQuota) -> bool {
    native::global_faults(&GlobalResourceQuota::new(&quota.name, quota.spec.clone())).is_empty()
}

/// The condition, if it is about the current spec.
fn ready(quota: &GlobalResourceQuota) -> Option<&Condition> {
    let status = quota.status.as_ref()?;
    let ready = status.conditions.iter().find(|it| it.type_ == "Ready");
    ready.filter(|_| status.observed_generation == quota.metadata.generation)
}
