//! One namespace's share of a pool: its ResourceQuota, and what that says of its grants.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::{
    api::core::v1::{ResourceQuota, ResourceQuotaSpec},
    apimachinery::pkg::{api::resource::Quantity as Written, apis::meta::v1::OwnerReference},
};
use tenantgate_api::quantity::Quantity;

use super::{Grant, LABEL, Pool, total};
use crate::{labels, quota::Amounts};

/// The pool's name follows it.
pub const QUOTA_PREFIX: &str = "capsule-pool-";
/// The UIDs of the grants that the ResourceQuota has given up. A grant leaves the record only after
/// this names it, and never counts again while it does, so a deposed leader cannot put it back.
const RETURNING: &str = "tenantgate.projectcapsule.dev/returning";

#[derive(Default)]
pub(super) struct Share<'a> {
    /// Those that count, oldest first.
    pub staying: Vec<&'a Grant>,
    /// Those that no longer count, and are still on record.
    pub leaving: Vec<&'a Grant>,
}

/// What to put in the place of `stored`, or `None` if it is right. Others' metadata is kept.
pub(super) fn correction(wanted: &ResourceQuota, stored: &ResourceQuota) -> Option<ResourceQuota> {
    let mut right = stored.clone();
    let (metadata, ours) = (&mut right.metadata, wanted.metadata.clone());
    metadata.labels.get_or_insert_default().extend(ours.labels.into_iter().flatten());
    if returning(stored) != returning(wanted) {
        let annotations = metadata.annotations.get_or_insert_default();
        annotations.remove(RETURNING);
        annotations.extend(ours.annotations.into_iter().flatten());
    }
    let owners = metadata.owner_references.get_or_insert_default();
    for owner in ours.owner_references.into_iter().flatten() {
        if !owners.iter().any(|it| it.uid == owner.uid) {
            owners.retain(|it| it.kind != owner.kind);
            owners.push(owner);
        }
    }
    let meaning = |quota: &ResourceQuota| {
        let spec = quota.spec.clone().unwrap_or_default();
        (read(spec.hard.as_ref()), spec.scopes, spec.scope_selector)
    };
    if meaning(stored) != meaning(wanted) {
        right.spec.clone_from(&wanted.spec);
    }
    (right != *stored).then_some(right)
}

pub(super) fn returning(quota: &ResourceQuota) -> BTreeSet<&str> {
    let uids = quota.metadata.annotations.as_ref().and_then(|all| all.get(RETURNING));
    uids.into_iter().flat_map(|uids| uids.split(',')).collect()
}

impl<'a> Share<'a> {
    pub fn quota(
        &self,
        pool: &Pool,
        namespace: &str,
        stored: Option<&ResourceQuota>,
    ) -> ResourceQuota {
        let mut hard = pool.defaults.clone();
        hard.add_all(&total(self.staying.iter().copied()));
        // Kubernetes tells the use only of what it limits. What it has not limited it may refuse to.
        let limits = stored.map(|it| it.spec.as_ref().and_then(|it| it.hard.as_ref()));
        for (name, _) in self.leaving.iter().flat_map(|it| it.amounts.iter()) {
            if limits.is_none_or(|all| all.is_some_and(|all| all.contains_key(name))) {
                hard.add(name, Quantity::ZERO);
            }
        }
        let mut quota = ResourceQuota { spec: Some(spec(pool, &hard)), ..Default::default() };
        let metadata = &mut quota.metadata;
        metadata.name = Some(format!("{QUOTA_PREFIX}{}", pool.name));
        metadata.namespace = Some(namespace.into());
        let marks = [(LABEL, pool.name.as_str()), (labels::MANAGED_BY, labels::CONTROLLER)];
        metadata.labels = Some(marks.map(|(key, value)| (key.into(), value.into())).into());
        metadata.owner_references = Some(vec![OwnerReference {
            api_version: "capsule.clastix.io/v1beta2".into(),
            kind: "ResourcePool".into(),
            name: pool.name.clone(),
            uid: pool.uid.clone(),
            ..OwnerReference::default()
        }]);
        let uids = Vec::from_iter(self.leaving.iter().map(|it| it.uid.as_str()));
        metadata.annotations =
            (!uids.is_empty()).then(|| [(RETURNING.into(), uids.join(","))].into());
        quota
    }

    /// How much of each grant is in use, by UID: the defaults go first, and then the oldest.
    /// `None` until Kubernetes enforces this very share, which it does by the quota's status.
    pub fn uses(&self, pool: &Pool, stored: &ResourceQuota) -> Option<BTreeMap<&'a str, Amounts>> {
        let wanted = self.quota(pool, stored.metadata.namespace.as_deref()?, Some(stored));
        let status = stored.status.clone().unwrap_or_default();
        let is_enforced = correction(&wanted, stored).is_none()
            && read(status.hard.as_ref()) == read(wanted.spec?.hard.as_ref());
        let mut rest = read(status.used.as_ref())?.left_after(&pool.defaults);
        let uses = self.staying.iter().chain(&self.leaving).map(|grant| {
            let used = grant.amounts.left_after(&grant.amounts.left_after(&rest));
            rest = rest.left_after(&used);
            (grant.uid.as_str(), used)
        });
        is_enforced.then(|| uses.collect())
    }
}

pub(super) fn is_any(amounts: &Amounts) -> bool {
    amounts.iter().any(|(_, amount)| amount > Quantity::ZERO)
}

/// In the form that the API server stores, which has no empty lists.
fn spec(pool: &Pool, hard: &Amounts) -> ResourceQuotaSpec {
    let ResourceQuotaSpec { mut scope_selector, scopes, .. } = pool.object.spec.quota.clone();
    if let Some(selector) = &mut scope_selector {
        selector.match_expressions.take_if(|all| all.is_empty());
        for requirement in selector.match_expressions.iter_mut().flatten() {
            requirement.values.take_if(|values| values.is_empty());
        }
    }
    let hard = (!hard.is_empty()).then(|| hard.written());
    ResourceQuotaSpec { hard, scope_selector, scopes: scopes.filter(|all| !all.is_empty()) }
}

fn read(written: Option<&BTreeMap<String, Written>>) -> Option<Amounts> {
    written.map_or(Some(Amounts::default()), |it| Amounts::parse(it).ok())
}
