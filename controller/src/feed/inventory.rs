//! What the feed keeps for the reconcilers alone: copies, classes, and claims with their volumes.

use std::{collections::BTreeMap, sync::Arc};

use imbl::OrdMap;
use serde_json::{Value, value::RawValue};
use tenantgate_filters::{
    admit::{
        Context,
        classes::{ClassKind, DEVICE, GATEWAY, PRIORITY, RUNTIME, STORAGE},
    },
    copies::{CopyKind, LIMIT_RANGES, NETWORK_POLICIES},
    labels,
    request::Query,
};

use super::{
    State,
    sources::{Key, Source, read},
};
use crate::raw::Form;

#[derive(Clone, Default)]
pub struct Inventory {
    /// By namespace, then kind and name.
    pub copies: Nested<String, (&'static str, String), Arc<Value>>,
    /// The labels of each class, by plural and name.
    pub classes: Nested<&'static str, String, BTreeMap<String, String>>,
    /// The claims that are bound, by namespace and name.
    pub claims: Nested<String, String, BoundClaim>,
    /// The volumes that have a `claimRef` and no tenant label, by name.
    pub volumes: OrdMap<String, UnlabelledVolume>,
}

#[derive(Clone, PartialEq)]
pub struct BoundClaim {
    pub uid: String,
    pub volume: String,
}

#[derive(Clone, PartialEq)]
pub struct UnlabelledVolume {
    pub version: String,
    pub claim_namespace: String,
    pub claim_uid: String,
}

pub(super) type Nested<A, B, V> = OrdMap<A, OrdMap<B, V>>;
type Apply = fn(&mut State, &Key, Option<&RawValue>);

pub(super) fn sources() -> Vec<Source> {
    let copies = |kind: &CopyKind, apply: Apply| Source {
        query: Query::default().with("labelSelector", kind.label),
        ..Source::new(kind.path, Form::Whole, apply)
    };
    let classes = |path, apply: Apply| Source::new(path, Form::Metadata, apply);
    vec![
        copies(&LIMIT_RANGES, |state, key, it| copy(&LIMIT_RANGES, state, key, it)),
        copies(&NETWORK_POLICIES, |state, key, it| copy(&NETWORK_POLICIES, state, key, it)),
        Source::new("/api/v1/persistentvolumeclaims", Form::Whole, claim).optional(),
        Source::new("/api/v1/persistentvolumes", Form::Whole, volume).optional(),
        classes("/apis/resource.k8s.io/v1/deviceclasses", |state, key, it| {
            class(&DEVICE, state, key, it)
        })
        .optional(),
        classes("/apis/gateway.networking.k8s.io/v1/gatewayclasses", |state, key, it| {
            class(&GATEWAY, state, key, it)
        })
        .optional(),
        classes("/apis/scheduling.k8s.io/v1/priorityclasses", |state, key, it| {
            class(&PRIORITY, state, key, it)
        })
        .optional(),
        classes("/apis/node.k8s.io/v1/runtimeclasses", |state, key, it| {
            class(&RUNTIME, state, key, it)
        })
        .optional(),
        classes("/apis/storage.k8s.io/v1/storageclasses", |state, key, it| {
            class(&STORAGE, state, key, it)
        })
        .optional(),
    ]
}

fn copy(kind: &CopyKind, state: &mut State, key: &Key, object: Option<&RawValue>) {
    let copy = read::<Value>(key, object).map(Arc::new);
    set(&mut state.inventory.copies, key.namespace.clone(), (kind.kind, key.name.clone()), copy);
}

fn class(kind: &ClassKind, state: &mut State, key: &Key, object: Option<&RawValue>) {
    let labels = read::<Value>(key, object).map(|it| Context::metadata(&it).labels);
    let labels = labels.map(Option::unwrap_or_default);
    set(&mut state.inventory.classes, kind.plural, key.name.clone(), labels);
}

fn claim(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let bound = read::<Value>(key, object).filter(|it| it["status"]["phase"] == "Bound");
    let claim = bound.and_then(|it| {
        let (uid, volume) = (text(&it, "/metadata/uid")?, text(&it, "/spec/volumeName")?);
        Some(BoundClaim { uid, volume })
    });
    set(&mut state.inventory.claims, key.namespace.clone(), key.name.clone(), claim);
}

fn volume(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let lacks_label = |it: &Value| it["metadata"]["labels"][labels::TENANT].is_null();
    let volume = read::<Value>(key, object).filter(lacks_label).and_then(|it| {
        Some(UnlabelledVolume {
            version: text(&it, "/metadata/resourceVersion")?,
            claim_namespace: text(&it, "/spec/claimRef/namespace")?,
            claim_uid: text(&it, "/spec/claimRef/uid")?,
        })
    });
    match volume {
        Some(volume) => state.inventory.volumes.insert(key.name.clone(), volume),
        None => state.inventory.volumes.remove(&key.name),
    };
}

fn text(object: &Value, pointer: &str) -> Option<String> {
    object.pointer(pointer)?.as_str().map(Into::into)
}

pub(super) fn set<A: Clone + Ord, B: Clone + Ord, V: Clone>(
    map: &mut Nested<A, B, V>,
    outer: A,
    inner: B,
    value: Option<V>,
) {
    let mut entries = map.remove(&outer).unwrap_or_default();
    match value {
        Some(value) => entries.insert(inner, value),
        None => entries.remove(&inner),
    };
    if !entries.is_empty() {
        map.insert(outer, entries);
    }
}
