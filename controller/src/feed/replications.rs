//! Follows both kinds of replication. Serving does not wait for them.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use tenantgate_api::{GlobalTenantResource, ReplicationStatus, TenantResource};
use tenantgate_filters::replication::{Definition, Replication};

use super::{
    State,
    sources::{Key, Source},
};
use crate::raw::{self, Form};

const PATHS: [&str; 2] = [
    "/apis/capsule.clastix.io/v1beta2/globaltenantresources",
    "/apis/capsule.clastix.io/v1beta2/tenantresources",
];

pub(super) fn sources() -> [Source; 2] {
    PATHS.map(|path| Source::new(path, Form::Whole, receive).optional())
}

impl State {
    /// Whether a replication can be kept from this state without pruning what is still wanted.
    pub fn knows_replications(&self) -> bool {
        self.in_step().is_ok()
            && !self.unsynced.iter().any(|name| name.ends_with("tenantresources"))
    }
}

fn receive(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let key = (key.namespace.clone(), key.name.clone());
    match object.and_then(|object| read(object, key.0.is_empty())) {
        Some(mut replication) => {
            let before = state.replications.get(&key);
            replication.orphans = replication.has_finalizer("orphan")
                || before
                    .is_some_and(|it| it.orphans && it.metadata.uid == replication.metadata.uid);
            state.replications.insert(key, Arc::new(replication))
        }
        None => state.replications.remove(&key),
    };
}

/// The status is read by itself, so that a spec which cannot be read can still be ended.
fn read(object: &RawValue, is_global: bool) -> Option<Replication> {
    #[derive(Deserialize)]
    struct Reported {
        status: ReplicationStatus,
    }
    let definition = match is_global {
        true => {
            raw::decode(object).map(|it: GlobalTenantResource| Definition::Global(it.spec.into()))
        }
        false => raw::decode(object)
            .map(|it| Definition::Local(TenantResource { status: None, ..it }.into())),
    };
    Some(Replication {
        orphans: false,
        metadata: raw::decode_metadata(object).ok()?,
        definition: definition.unwrap_or_else(|error| Definition::Unreadable(error.to_string())),
        status: serde_json::from_str(object.get())
            .map(|it: Reported| it.status)
            .unwrap_or_default(),
    })
}
