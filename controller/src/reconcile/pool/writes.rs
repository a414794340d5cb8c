//! Carries out a plan: the pool first, then the ResourceQuotas, then the claims.
//!
//! Every write is pinned to the version that it was planned for. One that finds another version is
//! dropped, since the feed is about to bring that version and so another round.

use std::time::Duration;

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::ResourceQuota;
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, Patch, PatchParams, PostParams, Preconditions},
    core::ObjectMeta,
};
use serde_json::json;
use tenantgate_api::{ResourcePool, ResourcePoolClaim, names::is_dns_subdomain};
use tenantgate_filters::quota::pool::{Claim, ClaimStep, LABEL, Plan, QuotaStep, RELEASE};

use super::Troubles;
use crate::{FIELD_MANAGER, describe, status_code};

const LIMIT: Duration = Duration::from_secs(15);
const IN_FLIGHT: usize = 8;
/// So that the reports on a long queue do not delay the next grant. Each brings another round.
const CLAIMS_PER_ROUND: usize = 64;

pub async fn carry_out(
    client: &Client,
    name: &str,
    pool: Option<&ResourcePool>,
    mut plan: Plan<'_>,
    troubles: &mut Troubles,
) -> Result<(), String> {
    if plan == Plan::default() {
        troubles.clear();
        return Ok(());
    }
    if pinned(write_pool(client, name, pool, &plan)).await? != Some(true) {
        return Ok(());
    }

    let quotas =
        Vec::from_iter(plan.quotas.iter().map(|step| async move {
            (step.namespace().to_owned(), write_quota(client, step).await)
        }));
    let written: Vec<_> = stream::iter(quotas).buffer_unordered(IN_FLIGHT).collect().await;
    *troubles = written.into_iter().filter_map(|(name, it)| Some((name, it.err()?))).collect();

    // At random, so that those which keep failing do not keep the others waiting.
    fastrand::shuffle(&mut plan.claims);
    let steps = plan.claims.iter().take(CLAIMS_PER_ROUND);
    let claims = Vec::from_iter(steps.map(|(claim, step)| async move {
        let (namespace, name) = (&claim.wanted.namespace, &claim.wanted.name);
        let written = pinned(write_claim(client, claim, step)).await;
        written.err().map(|cause| format!("ResourcePoolClaim {namespace}/{name}: {cause}"))
    }));
    let failures: Vec<_> = stream::iter(claims).buffer_unordered(IN_FLIGHT).collect().await;
    let first = troubles.iter().next().map(|(name, cause)| format!("namespace {name}: {cause}"));
    first.or(failures.into_iter().flatten().next()).map_or(Ok(()), Err)
}

/// Whether the rest of the plan rests on the record as it now stands.
async fn write_pool(
    client: &Client,
    name: &str,
    pool: Option<&ResourcePool>,
    plan: &Plan<'_>,
) -> kube::Result<bool> {
    let api = Api::<ResourcePool>::all(client.clone());
    let version = pool.and_then(ResourceExt::resource_version);
    match (pool, &plan.finalizers, &plan.status) {
        (_, Some(finalizers), _) => {
            let patch = json!({"metadata": {"resourceVersion": version, "finalizers": finalizers}});
            api.patch(name, &patch_params(), &Patch::Merge(patch)).await.map(|_| false)
        }
        (Some(pool), _, Some(status)) => {
            let pool = ResourcePool { status: Some(status.clone()), ..pool.clone() };
            api.replace_status(name, &post_params(), &pool).await.map(|_| true)
        }
        // The name is a claim's text, and no pool can have it.
        _ if !is_dns_subdomain(name) => Ok(true),
        _ => Ok(api.get_metadata_opt(name).await?.and_then(|it| it.resource_version()) == version),
    }
}

async fn write_quota(client: &Client, step: &QuotaStep) -> Result<(), String> {
    let api = Api::<ResourceQuota>::namespaced(client.clone(), step.namespace());
    let replace = async |quota: &ResourceQuota| {
        pinned(api.replace(&quota.name_any(), &post_params(), quota)).await.map(drop)
    };
    match step {
        QuotaStep::Replace(quota) => replace(quota).await,
        QuotaStep::Delete(quota) => {
            pinned(api.delete(&quota.name_any(), &delete_params(&quota.metadata))).await.map(drop)
        }
        QuotaStep::Create(wanted) => {
            if pinned(api.create(&post_params(), wanted)).await?.is_some() {
                return Ok(());
            }
            // The feed never shows one that has lost its label.
            let stored = pinned(api.get(&wanted.name_any())).await?;
            let Some(mut stored) = stored.filter(|it| !it.labels().contains_key(LABEL)) else {
                return Ok(());
            };
            if let Some(other) = stored.owner_references().iter().find(|it| it.kind == "Tenant") {
                let name = stored.name_any();
                return Err(format!("ResourceQuota {name:?} belongs to Tenant {:?}", other.name));
            }
            // The labels alone: the rest is planned once the feed shows what is there.
            stored.labels_mut().extend(wanted.labels().clone());
            replace(&stored).await
        }
    }
}

async fn write_claim(client: &Client, claim: &Claim, step: &ClaimStep) -> kube::Result<()> {
    let (stored, name) = (&claim.object, &claim.wanted.name);
    let api = Api::<ResourcePoolClaim>::namespaced(client.clone(), &claim.wanted.namespace);
    let mut patch = match step {
        ClaimStep::Report(status) => {
            let claim = ResourcePoolClaim { status: Some((**status).clone()), ..stored.clone() };
            return api.replace_status(name, &post_params(), &claim).await.map(drop);
        }
        ClaimStep::Delete => {
            return api.delete(name, &delete_params(&stored.metadata)).await.map(drop);
        }
        ClaimStep::Assign(pool) => {
            json!({"metadata": {"labels": {LABEL: pool}}, "spec": {"pool": pool}})
        }
        ClaimStep::Requeue => json!({"metadata": {"annotations": {RELEASE: null}}}),
    };
    patch["metadata"]["resourceVersion"] = json!(stored.resource_version());
    api.patch(name, &patch_params(), &Patch::Merge(patch)).await.map(drop)
}

/// `None` when the object has changed or gone.
async fn pinned<T>(request: impl Future<Output = kube::Result<T>>) -> Result<Option<T>, String> {
    match tokio::time::timeout(LIMIT, request).await {
        Ok(Ok(answer)) => Ok(Some(answer)),
        Ok(Err(error)) if matches!(status_code(&error), Some(404 | 409)) => Ok(None),
        Ok(Err(error)) => Err(describe(&error)),
        Err(_) => Err("the API server did not answer in time".into()),
    }
}

fn post_params() -> PostParams {
    PostParams { field_manager: Some(FIELD_MANAGER.into()), ..PostParams::default() }
}

fn patch_params() -> PatchParams {
    PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() }
}

fn delete_params(stored: &ObjectMeta) -> DeleteParams {
    let (uid, resource_version) = (stored.uid.clone(), stored.resource_version.clone());
    DeleteParams::default().preconditions(Preconditions { uid, resource_version })
}
