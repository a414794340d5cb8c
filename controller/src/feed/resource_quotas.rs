//! Follows the GlobalResourceQuotas, and the ResourceQuotas that we keep for them and for Tenants.

use std::sync::Arc;

use imbl::OrdMap;
use serde_json::{Value, value::RawValue};
use tenantgate_api::GlobalResourceQuota;
use tenantgate_filters::{
    labels::{CONTROLLER, MANAGED_BY},
    quota::{Quota, QuotaId, native},
    request::Query,
};

use super::{
    State,
    inventory::{Nested, set},
    sources::{Key, Source, read},
};
use crate::raw::Form;

#[derive(Clone, Default)]
pub struct ResourceQuotas {
    pub global: OrdMap<String, Arc<GlobalResourceQuota>>,
    /// By namespace and name, without what changes with their status.
    pub mirrors: Nested<String, String, Arc<Value>>,
    /// On the leader: each quota of a Tenant's own as it was last reported, and its problems.
    pub(crate) outcomes: OrdMap<QuotaId, Arc<(Quota, Vec<String>)>>,
}

impl ResourceQuotas {
    pub fn mirror(&self, namespace: &str, name: &str) -> Option<&Value> {
        self.mirrors.get(namespace)?.get(name).map(|it| &**it)
    }
}

pub(super) fn sources() -> [Source; 2] {
    let path = "/apis/capsule.clastix.io/v1beta2/globalresourcequotas";
    [
        Source { may_be_absent: true, ..Source::new(path, Form::Whole, global) },
        Source {
            name: "resourcequotas that we keep",
            query: Query::default().with("labelSelector", format!("{MANAGED_BY}={CONTROLLER}")),
            ..Source::new("/api/v1/resourcequotas", Form::Whole, mirror)
        },
    ]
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

fn mirror(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let mut mirror = read::<Value>(key, object).filter(native::is_a_mirror);
    for (parent, field) in
        [("", "status"), ("/metadata", "resourceVersion"), ("/metadata", "managedFields")]
    {
        let parent = mirror.as_mut().and_then(|it| it.pointer_mut(parent)?.as_object_mut());
        parent.map(|it| it.remove(field));
    }
    let all = &mut state.resource_quotas;
    if all.mirror(&key.namespace, &key.name) != mirror.as_ref() {
        set(&mut all.mirrors, key.namespace.clone(), key.name.clone(), mirror.map(Arc::new));
    }
}
