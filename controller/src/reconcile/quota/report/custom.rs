//! Keeps the status of each CustomQuota and GlobalCustomQuota.

use tenantgate_api::{CustomQuota, GlobalCustomQuota};

use super::Report;
use crate::{
    describe,
    reconcile::{configuration::ready, status::write},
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
    let written = match stored.metadata.namespace {
        Some(_) => write::<CustomQuota>(client, &stored.metadata, &status).await,
        None => write::<GlobalCustomQuota>(client, &stored.metadata, &status).await,
    };
    written.map_err(|error| describe(&error))
}
