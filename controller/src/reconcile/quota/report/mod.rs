//! Publishes a quota's figures, in the way of its kind.

mod custom;
mod native;

use kube::Client;
use tenantgate_filters::{
    index::differing,
    quota::{Quota, QuotaId, Usage},
};

use crate::feed::{Feed, State};

pub struct Report<'a> {
    pub client: &'a Client,
    pub feed: &'a Feed,
    pub state: &'a State,
    pub quota: &'a Quota,
    /// `None` while it cannot be counted. The last figures then stay.
    pub usage: Option<&'a Usage>,
    /// What keeps it from being Ready.
    pub troubles: &'a [String],
    /// Whether writes are in flight under it. Another report follows once they are not.
    pub is_busy: bool,
}

pub async fn publish(report: &Report<'_>) -> Result<(), String> {
    tracing::debug!(quota = ?report.quota.id, report.is_busy, troubles = ?report.troubles, "counted");
    match &report.quota.id {
        QuotaId::TenantItem { tenant, index } => native::item(report, tenant, *index).await,
        QuotaId::TenantCount { tenant, resource } => native::count(report, tenant, resource).await,
        QuotaId::GlobalResource(name) => native::global(report, name).await,
        QuotaId::GlobalCustom(_) | QuotaId::Custom { .. } => custom::publish(report).await,
    }
}

/// The quotas of which something that we publish has changed, by our hand or another's.
pub fn revisits(before: &State, after: &State) -> Vec<QuotaId> {
    let custom = differing(&before.custom_quotas, &after.custom_quotas).cloned();
    custom.chain(native::revisits(before, after)).collect()
}
