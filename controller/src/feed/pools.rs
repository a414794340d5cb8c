//! Follows ResourcePools, their claims and their ResourceQuotas. Serving waits for the pools alone.

use std::sync::Arc;

use imbl::OrdMap;
use k8s_openapi::api::core::v1::ResourceQuota;
use serde_json::value::RawValue;
use tenantgate_filters::{
    quota::pool::{Claim, LABEL, Pool, QUOTA_PREFIX},
    request::Query,
};

use super::{
    State,
    inventory::set,
    sources::{Key, Source, read},
};
use crate::raw::Form;

const CLAIMS: &str = "resourcepoolclaims";
const QUOTAS: &str = "resourcequotas of pools";

/// Both are kept by the name of a pool, which need not exist.
#[derive(Clone, Default)]
pub struct Pooled {
    pub(crate) claims: OrdMap<String, OrdMap<ClaimKey, Arc<Claim>>>,
    /// Then by namespace.
    pub(crate) quotas: OrdMap<String, OrdMap<String, Arc<ResourceQuota>>>,
    pool_names: OrdMap<ClaimKey, String>,
}

/// The namespace and the name.
type ClaimKey = (String, String);

impl Pooled {
    pub fn claims(&self) -> impl Iterator<Item = &Arc<Claim>> {
        self.claims.values().flat_map(OrdMap::values)
    }
}

impl State {
    /// Whether a claim or a ResourceQuota that this state lacks is really gone.
    pub(crate) fn knows_pools(&self) -> bool {
        self.in_step().is_ok() && ![CLAIMS, QUOTAS].iter().any(|it| self.unsynced.contains(it))
    }
}

pub(super) fn sources() -> [Source; 3] {
    let pools = Source::new("/apis/capsule.clastix.io/v1beta2/resourcepools", Form::Whole, pool);
    let claims = "/apis/capsule.clastix.io/v1beta2/resourcepoolclaims";
    let quotas = Source::new("/api/v1/resourcequotas", Form::Whole, quota).optional();
    [
        Source { may_be_absent: true, ..pools },
        Source { name: CLAIMS, ..Source::new(claims, Form::Whole, claim).optional() },
        Source { name: QUOTAS, query: Query::default().with("labelSelector", LABEL), ..quotas },
    ]
}

fn pool(state: &mut State, key: &Key, object: Option<&RawValue>) {
    state.snapshot.set_pool(&key.name, read(key, object).map(Pool::new));
}

fn claim(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let claim = read(key, object).map(Claim::new);
    let (pooled, key) = (&mut state.pooled, (key.namespace.clone(), key.name.clone()));
    if let Some(former) = pooled.pool_names.remove(&key) {
        set(&mut pooled.claims, former, key.clone(), None);
    }
    if let Some(claim) = claim {
        let pool = claim.object.spec.pool.clone();
        pooled.pool_names.insert(key.clone(), pool.clone());
        set(&mut pooled.claims, pool, key, Some(Arc::new(claim)));
    }
}

/// The label is not enough: a copy under another name is somebody else's.
fn quota(state: &mut State, key: &Key, object: Option<&RawValue>) {
    if let Some(pool) = key.name.strip_prefix(QUOTA_PREFIX) {
        let quota = read(key, object).map(Arc::new);
        set(&mut state.pooled.quotas, pool.into(), key.namespace.clone(), quota);
    }
}
