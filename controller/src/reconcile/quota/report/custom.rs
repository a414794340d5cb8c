//! Keeps the status of each CustomQuota and GlobalCustomQuota.

use kube::{
    Api,
    api::{ApiResource, DynamicObject},
};
use serde_json::json;
use tenantgate_api::{CustomQuota, GlobalCustomQuota};

use super::Report;
use crate::{
    describe,
    reconcile::configuration::{ready, replace_status},
};

pub(super) async fn publish(report: &Report<'_>) -> Result<(), String> {
    let Report { client, state, quota, usage, troubles, .. } = *report;
    let Some(stored) = state.custom_quotas.get(&quota.id) else { return Ok(()) };
    let trouble = (!troubles.is_empty()).then(|| troubles.join("; "));
    let conditions =
        ready(&stored.status.quota.conditions, &[], trouble, stored.metadata.generation);
    let namespaces = state.snapshot.quota_namespaces().get(&quota.id).into_iter().flatten();
    let status = stored.wanted_status(quota, usage, namespaces, conditions);
    if status == stored.status {
        return Ok(());
    }
    let (_, namespace, name) = quota.id.object();
    let kind = match namespace {
        Some(_) => ApiResource::erase::<CustomQuota>(&()),
        None => ApiResource::erase::<GlobalCustomQuota>(&()),
    };
    let api = match namespace {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, &kind),
        None => Api::all_with(client.clone(), &kind),
    };
    // The API server keeps the stored spec, which we may not be able to read.
    let mut object = DynamicObject::new(name, &kind).data(json!({"status": status}));
    object.metadata.resource_version = stored.metadata.resource_version.clone();
    replace_status(api, &object).await.map_err(|error| describe(&error))
}
