//! A stored custom quota of either kind, and the status that it should have.

use k8s_openapi::apimachinery::pkg::{
    api::resource::Quantity as Written,
    apis::meta::v1::{Condition, ObjectMeta},
};
use tenantgate_api::{
    CustomQuotaSpec, CustomQuotaStatus, CustomQuotaUsage, GlobalCustomQuotaStatus, QuotaClaim,
    QuotaSource, QuotaTarget,
};

use super::{MAX_SOURCES, source::group_and_version};
use crate::quota::{Amounts, Item, Quota, QuotaId, Usage};

/// With these, a status stays well below the 1.5 MiB that etcd takes.
const MAX_CLAIMS: usize = 1000;
const MAX_NAMESPACES: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    pub metadata: ObjectMeta,
    /// `None` if it cannot be read.
    pub spec: Option<CustomQuotaSpec>,
    /// A CustomQuota's has no namespaces.
    pub status: GlobalCustomQuotaStatus,
}

impl Stored {
    /// With no `usage`, the last figures stay.
    pub fn wanted_status<'a>(
        &self,
        quota: &Quota,
        usage: Option<&Usage>,
        namespaces: impl Iterator<Item = &'a String>,
        conditions: Vec<Condition>,
    ) -> GlobalCustomQuotaStatus {
        let last = &self.status.quota;
        let last_used = || last.usage.as_ref()?.used.as_ref()?.0.parse().ok();
        let used = usage.map(|it| it.total.get(Amounts::SOLE)).or_else(last_used);
        let figures = used.map(|used| {
            let left = quota.limits.left_after(&Amounts::of(Amounts::SOLE, used));
            let [used, available] =
                [used, left.get(Amounts::SOLE)].map(|it| Some(Written(it.to_string())));
            CustomQuotaUsage { used, available }
        });
        let sources = self.spec.iter().flat_map(|it| &it.sources).take(MAX_SOURCES);
        let is_global = matches!(quota.id, QuotaId::GlobalCustom(_));
        GlobalCustomQuotaStatus {
            quota: CustomQuotaStatus {
                conditions,
                targets: sources.map(|it| target(&it.known)).collect(),
                claims: usage.map_or_else(|| last.claims.clone(), claims),
                usage: figures,
                observed_generation: self.metadata.generation,
            },
            namespaces: namespaces
                .take(if is_global { MAX_NAMESPACES } else { 0 })
                .cloned()
                .collect(),
        }
    }
}

fn target(source: &QuotaSource) -> QuotaTarget {
    let (group, version) = group_and_version(&source.api_version);
    QuotaTarget {
        group: group.into(),
        version: version.unwrap_or_default().into(),
        kind: source.kind.clone(),
        op: source.op,
        path: source.path.clone(),
        cel: source.cel.clone(),
        scope: "namespace".into(),
        selectors: source.selectors.iter().map(|it| it.known.clone()).collect(),
    }
}

fn claims(usage: &Usage) -> Vec<QuotaClaim> {
    let amount = |item: &Item| item.measure.amounts.get(Amounts::SOLE);
    let is_claim = |item: &&Item| item.measure.fault.is_none() || amount(item) != 0.into();
    let mut items = Vec::from_iter(usage.items.iter().map(|it| &**it).filter(is_claim).enumerate());
    if items.len() > MAX_CLAIMS {
        items.select_nth_unstable_by_key(MAX_CLAIMS, |(position, item)| {
            (std::cmp::Reverse(amount(item)), *position)
        });
        items.truncate(MAX_CLAIMS);
        items.sort_unstable_by_key(|(position, _)| *position);
    }
    let claim = |(_, item): (usize, &Item)| QuotaClaim {
        group: item.kind.group.clone(),
        version: item.kind.version.clone(),
        kind: item.kind.kind.clone(),
        namespace: item.namespace.clone(),
        name: item.name.clone(),
        uid: item.uid.clone(),
        usage: Written(amount(item).to_string()),
    };
    items.into_iter().map(claim).collect()
}
