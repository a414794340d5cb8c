//! A role and its subjects as a RoleBinding, under the name that Capsule would give it.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    hash::Hasher,
};

use fnv::FnvHasher;
use k8s_openapi::{
    api::rbac::v1::{RoleBinding, RoleRef, Subject},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use tenantgate_api::{AdditionalRoleBinding, SubjectKind};

use crate::{index::TenantRef, labels, user::service_account};

pub(super) const NAME_PREFIX: &str = "capsule:managed:";
/// A hash of the entry's labels and annotations. Without it, one that was removed from the Tenant
/// would look like one that somebody else added.
pub(super) const METADATA_HASH: &str = "tenantgate.projectcapsule.dev/metadata-hash";
const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

pub fn cluster_role_ref(name: &str) -> RoleRef {
    RoleRef { api_group: RBAC_GROUP.into(), kind: "ClusterRole".into(), name: name.into() }
}

/// Leaves one binding of each name, in order of name, and loses no subject. Names collide because
/// the hash has no separators, and leaves out a ServiceAccount's namespace.
pub fn merge(bindings: impl IntoIterator<Item = RoleBinding>) -> Vec<RoleBinding> {
    let mut by_name = BTreeMap::<String, RoleBinding>::new();
    for mut binding in bindings {
        let mut name = binding.metadata.name.clone().unwrap_or_default();
        while by_name.get(&name).is_some_and(|other| other.role_ref != binding.role_ref) {
            let identity = hash([&*name, &binding.role_ref.name]);
            name = identify(&mut binding.metadata, identity);
        }
        match by_name.entry(name) {
            Entry::Vacant(free) => drop(free.insert(binding)),
            Entry::Occupied(taken) => absorb(taken.into_mut(), binding),
        }
    }
    by_name.into_values().collect()
}

pub(super) fn binding(
    tenant: &TenantRef,
    namespace: &str,
    entry: &AdditionalRoleBinding,
) -> RoleBinding {
    let mut all_labels = entry.labels.clone();
    all_labels.insert(labels::TENANT.into(), tenant.name.clone());
    all_labels.insert(labels::MANAGED_BY.into(), labels::CONTROLLER.into());
    let mut annotations = entry.annotations.clone();
    let own = entry.labels.iter().map(|pair| ("label", pair));
    let own = own.chain(entry.annotations.iter().map(|pair| ("annotation", pair)));
    let parts = own.flat_map(|(sort, (key, value))| [sort, key, "\0", value, "\0"]);
    annotations.insert(METADATA_HASH.into(), hash(parts));

    let mut metadata = ObjectMeta {
        namespace: Some(namespace.into()),
        labels: Some(all_labels),
        annotations: Some(annotations),
        owner_references: Some(vec![tenant.owner_reference()]),
        ..ObjectMeta::default()
    };
    // The hash of Capsule's manual. Its releases differ in this; see `keep_names`.
    let subjects = entry.subjects.iter().flat_map(|it| [&*it.kind, &it.name]);
    identify(&mut metadata, hash([&*entry.cluster_role_name].into_iter().chain(subjects)));
    RoleBinding {
        metadata,
        role_ref: cluster_role_ref(&entry.cluster_role_name),
        subjects: Some(entry.subjects.iter().map(|it| as_stored(it, namespace)).collect()),
    }
}

/// `name` is the one that the subject authenticates with.
pub(super) fn subject(kind: SubjectKind, name: &str) -> Subject {
    let account = service_account(name).filter(|_| kind == SubjectKind::ServiceAccount);
    Subject {
        kind: kind.to_string(),
        name: account.map_or(name, |(_, name)| name).into(),
        namespace: account.map(|(namespace, _)| namespace.into()),
        api_group: None,
    }
}

/// With the API server's defaults, or the stored binding would never look like the wanted one.
fn as_stored(subject: &Subject, binding_namespace: &str) -> Subject {
    let is_account = subject.kind == "ServiceAccount";
    let namespace = subject.namespace.as_deref().filter(|name| !name.is_empty());
    Subject {
        api_group: (!is_account).then(|| RBAC_GROUP.into()),
        namespace: is_account.then(|| namespace.unwrap_or(binding_namespace).into()),
        ..subject.clone()
    }
}

/// Returns the name.
pub(super) fn identify(metadata: &mut ObjectMeta, identity: String) -> String {
    let name = format!("{NAME_PREFIX}{identity}");
    metadata.labels.get_or_insert_default().insert(labels::ROLE_BINDING.into(), identity);
    metadata.name.insert(name).clone()
}

fn absorb(kept: &mut RoleBinding, other: RoleBinding) {
    let subjects = kept.subjects.get_or_insert_default();
    for subject in other.subjects.into_iter().flatten() {
        if !subjects.contains(&subject) {
            subjects.push(subject);
        }
    }
    let ObjectMeta { labels, annotations, .. } = other.metadata;
    kept.metadata.labels.get_or_insert_default().extend(labels.into_iter().flatten());
    let all = kept.metadata.annotations.get_or_insert_default();
    for (key, mut value) in annotations.into_iter().flatten() {
        if let Some(first) = all.get(&key).filter(|it| key == METADATA_HASH && **it != value) {
            value = hash([&**first, &value]);
        }
        all.insert(key, value);
    }
}

fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = FnvHasher::default();
    parts.into_iter().for_each(|part| hasher.write(part.as_bytes()));
    format!("{:x}", hasher.finish())
}
