//! Follows both kinds of custom quota. Admission depends on them, so readiness waits for them.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use tenantgate_api::CustomQuotaSpec;
use tenantgate_filters::quota::{
    QuotaId,
    custom::{Stored, compile},
};

use super::{
    State,
    sources::{Key, Source},
};
use crate::raw::{self, Form};

const PATHS: [&str; 2] = [
    "/apis/capsule.clastix.io/v1beta2/globalcustomquotas",
    "/apis/capsule.clastix.io/v1beta2/customquotas",
];

pub(super) fn sources() -> [Source; 2] {
    PATHS.map(|path| Source { may_be_absent: true, ..Source::new(path, Form::Whole, receive) })
}

fn receive(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let id = match key.clone() {
        Key { namespace, name } if namespace.is_empty() => QuotaId::GlobalCustom(name),
        Key { namespace, name } => QuotaId::Custom { namespace, name },
    };
    let Some(object) = object else {
        state.custom_quotas.remove(&id);
        return state.snapshot.set_quota(&id, None);
    };
    // Each part is read by itself, so that one which cannot be read takes no other with it.
    let parts = serde_json::from_str(object.get()).unwrap_or_default();
    let (spec, status) = (part(&parts, "spec"), part(&parts, "status"));
    let metadata = raw::decode_metadata(object).unwrap_or_default();
    let is_compiled = state.custom_quotas.get(&id).is_some_and(|it| {
        (&it.metadata.uid, it.metadata.generation) == (&metadata.uid, metadata.generation)
    });
    if !is_compiled {
        let uid = metadata.uid.as_deref().unwrap_or_default();
        state.snapshot.set_quota(&id, Some(compile(id.clone(), uid, &spec)));
    }
    let spec = CustomQuotaSpec::deserialize(&spec).ok();
    state.custom_quotas.insert(id, Arc::new(Stored { metadata, spec, status }));
}

fn part<T: DeserializeOwned + Default>(parts: &BTreeMap<String, &RawValue>, name: &str) -> T {
    parts.get(name).and_then(|it| serde_json::from_str(it.get()).ok()).unwrap_or_default()
}
