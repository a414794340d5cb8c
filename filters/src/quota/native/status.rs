//! The status that a GlobalResourceQuota should have.

use imbl::OrdSet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use tenantgate_api::{
    GlobalQuotaTotal, GlobalQuotaUse, GlobalResourceQuota, GlobalResourceQuotaStatus,
};

use crate::quota::{Amounts, Quota, Usage};

/// With these, a status stays below the 1.5 MiB that etcd takes.
const MOST_NAMESPACES: usize = 2000;
const MOST_FIGURES: usize = 8000;

/// With no `usage`, the last figures stay.
pub fn global_status(
    stored: &GlobalResourceQuota,
    quota: &Quota,
    usage: Option<&Usage>,
    namespaces: &OrdSet<String>,
    conditions: Vec<Condition>,
) -> GlobalResourceQuotaStatus {
    let (last, limits) = (stored.status.clone().unwrap_or_default(), &quota.limits);
    let used = match usage {
        Some(usage) => Some(usage.total.under(limits)),
        None => Amounts::parse(&last.total.used).ok().filter(|it| !it.is_empty()),
    };
    let part = |name: &String| {
        let part = match usage {
            Some(usage) => GlobalQuotaUse { used: usage.namespaces.get(name)?.written() },
            None => last.namespace_usage.get(name)?.clone(),
        };
        Some((name.clone(), part))
    };
    let detailed = MOST_NAMESPACES.min(MOST_FIGURES / limits.iter().count().max(1));
    GlobalResourceQuotaStatus {
        conditions,
        observed_generation: stored.metadata.generation,
        namespace_count: namespaces.len().try_into().unwrap_or(i64::MAX),
        namespaces: namespaces.iter().take(MOST_NAMESPACES).cloned().collect(),
        total: GlobalQuotaTotal {
            hard: limits.written(),
            available: used.as_ref().map(|it| limits.left_after(it).written()).unwrap_or_default(),
            used: used.map(|it| it.written()).unwrap_or_default(),
        },
        namespace_usage: namespaces.iter().take(detailed).filter_map(part).collect(),
    }
}
