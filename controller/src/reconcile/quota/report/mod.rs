//! Publishes a quota's figures, in the way of its kind.

mod custom;

use kube::Client;
use tenantgate_filters::{
    index::differing,
    quota::{Quota, QuotaId, Usage},
};

use crate::feed::State;

pub struct Report<'a> {
    pub client: &'a Client,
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
    match report.quota.id {
        QuotaId::GlobalCustom(_) | QuotaId::Custom { .. } => custom::publish(report).await,
        _ => Ok(()),
    }
}

/// The quotas of which something that we publish has changed, by our hand or another's.
pub fn revisits(before: &State, after: &State) -> Vec<QuotaId> {
    differing(&before.custom_quotas, &after.custom_quotas).cloned().collect()
}
