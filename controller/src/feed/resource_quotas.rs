//! Follows the GlobalResourceQuotas.

use std::sync::Arc;

use imbl::OrdMap;
use serde_json::value::RawValue;
use tenantgate_api::GlobalResourceQuota;
use tenantgate_filters::quota::{QuotaId, native};

use super::{
    State,
    sources::{Key, Source, read},
};
use crate::raw::Form;

#[derive(Clone, Default)]
pub struct ResourceQuotas {
    pub global: OrdMap<String, Arc<GlobalResourceQuota>>,
}

pub(super) fn sources() -> [Source; 1] {
    let path = "/apis/capsule.clastix.io/v1beta2/globalresourcequotas";
    [Source { may_be_absent: true, ..Source::new(path, Form::Whole, global) }]
}

/// One that cannot be read stays in force as it was.
fn global(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let id = QuotaId::GlobalResource(key.name.clone());
    if object.is_none() {
        state.snapshot.set_quota(&id, None);
        state.resource_quotas.global.remove(&key.name);
    } else if let Some(object) = read::<GlobalResourceQuota>(key, object) {
        state.snapshot.set_quota(&id, Some(native::global_quota(&object)));
        state.resource_quotas.global.insert(key.name.clone(), Arc::new(object));
    }
}
