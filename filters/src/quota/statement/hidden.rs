//! What a user is told of the GlobalCustomQuotas that limit them and that their view hides.
//!
//! No other kind of quota can limit a namespace and leave no object in it. A refusal names the
//! quota and its figures anyway; this tells less, and tells it beforehand.

use std::collections::BTreeMap;

use super::{amount, local::counted, unreadiness};
use crate::{
    index::Snapshot,
    quota::{QuotaId, custom::Stored},
    view::{GLOBAL_CUSTOM_QUOTAS, Item, View},
};

/// With these, the warnings stay far below what a client or an ingress takes in headers.
const MOST_WARNINGS: usize = 10;
const MOST_NAMESPACES: usize = 2;
const LONGEST_SUM: usize = 80;

/// One warning for each. It has the remainder, and neither the limit, the use nor any name from
/// outside the view.
pub fn hidden_custom_quotas<'a>(
    view: &View,
    snapshot: &Snapshot,
    stored: impl Fn(&QuotaId) -> Option<&'a Stored>,
) -> Vec<String> {
    let mut limiting = BTreeMap::<&QuotaId, Vec<&str>>::new();
    for namespace in view.namespaces_across().iter().filter_map(|it| snapshot.namespace(it)) {
        for quota in snapshot.quotas_in(namespace) {
            if matches!(quota.id, QuotaId::GlobalCustom(_)) {
                limiting.entry(&quota.id).or_default().push(&namespace.name);
            }
        }
    }

    let sight = view.sight(GLOBAL_CUSTOM_QUOTAS.group, GLOBAL_CUSTOM_QUOTAS.plural);
    let sight = sight.unwrap_or_default();
    let mut warnings = Vec::new();
    for (id, namespaces) in limiting {
        let Some(quota) = stored(id) else { continue };
        let labels = quota.metadata.labels.clone().unwrap_or_default();
        let uid = quota.metadata.uid.as_deref().unwrap_or_default();
        if !sight.shows(&Item { name: id.object().2, uid, labels: &labels, owner_references: &[] })
        {
            warnings.push(warning(id, quota, &namespaces));
        }
    }

    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("{more} more GlobalCustomQuotas that are hidden limit you"));
    }
    warnings
}

fn warning(id: &QuotaId, quota: &Stored, namespaces: &[&str]) -> String {
    let mut sum = quota.spec.as_ref().map_or_else(|| "some objects".into(), counted);
    if sum.len() > LONGEST_SUM {
        sum = format!("{}...", &sum[..sum.floor_char_boundary(LONGEST_SUM)]);
    }

    let (named, more) = namespaces.split_at(namespaces.len().min(MOST_NAMESPACES));
    let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };

    // The cause of a quota that is not ready can name an object of another tenant.
    let status = &quota.status.quota;
    let is_current = status.observed_generation == quota.metadata.generation;
    let left = status.usage.as_ref().and_then(|it| amount(it.available.as_ref()?));
    let left = match left.filter(|_| unreadiness(&status.conditions, is_current).is_none()) {
        Some(left) => format!("{left} left"),
        None => "what is left is not known".into(),
    };

    let named = named.join(", ");
    format!("{id}, hidden since others share it, limits {sum} in {named}{more}: {left}")
}
