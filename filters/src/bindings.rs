//! The RoleBindings that a Tenant wants in each of its namespaces, and how to get there.

use std::{collections::BTreeMap, hash::Hasher};

use fnv::FnvHasher;
use k8s_openapi::{
    api::rbac::v1::{RoleBinding, RoleRef, Subject},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use tenantgate_api::SubjectKind;

use crate::{
    index::{OwnerFacts, TenantFacts, TenantRef},
    labels,
    user::service_account,
};

const NAME_PREFIX: &str = "capsule:managed:";
const RBAC_GROUP: &str = "rbac.authorization.k8s.io";
/// A hash of the owner's labels and annotations. Without it, one that was removed from the Tenant
/// would look like one that somebody else added.
const METADATA_HASH: &str = "tenantgate.projectcapsule.dev/metadata-hash";

pub fn is_managed(binding: &RoleBinding) -> bool {
    binding.metadata.name.as_ref().is_some_and(|name| name.starts_with(NAME_PREFIX))
}

/// A binding that Capsule made is not ours to delete until we have applied it ourselves.
pub fn is_prunable(binding: &RoleBinding) -> bool {
    binding.metadata.annotations.as_ref().is_some_and(|all| all.contains_key(METADATA_HASH))
}

pub fn was_made_for(binding: &RoleBinding, tenant: &TenantRef) -> bool {
    binding.metadata.owner_references.iter().flatten().any(|owner| owner.uid == tenant.uid)
}

/// One binding for each role of each owner, in order of name.
pub fn wanted(tenant: &TenantFacts, namespace: &str) -> Vec<RoleBinding> {
    let bindings = tenant.owners.iter().flat_map(|owner| of_owner(tenant, owner, namespace));
    let by_name: BTreeMap<_, _> =
        bindings.map(|binding| (binding.metadata.name.clone(), binding)).collect();
    by_name.into_values().collect()
}

pub fn of_owner(tenant: &TenantFacts, owner: &OwnerFacts, namespace: &str) -> Vec<RoleBinding> {
    owner.cluster_roles.iter().map(|role| binding(tenant, namespace, owner, role)).collect()
}

/// Whether applying `wanted` would change nothing. Metadata that others added is theirs to keep.
pub fn is_satisfied(wanted: &RoleBinding, stored: &RoleBinding) -> bool {
    type Entries = Option<BTreeMap<String, String>>;
    let within = |wanted: &Entries, stored: &Entries| {
        let mut entries = wanted.iter().flatten();
        entries.all(|(key, value)| stored.as_ref().and_then(|map| map.get(key)) == Some(value))
    };
    let (ours, theirs) = (&wanted.metadata, &stored.metadata);
    wanted.role_ref == stored.role_ref
        && wanted.subjects == stored.subjects
        && within(&ours.labels, &theirs.labels)
        && within(&ours.annotations, &theirs.annotations)
        && (ours.owner_references.iter().flatten())
            .all(|owner| theirs.owner_references.iter().flatten().any(|o| o.uid == owner.uid))
}

fn binding(tenant: &TenantFacts, namespace: &str, owner: &OwnerFacts, role: &str) -> RoleBinding {
    let kind = owner.kind.to_string();
    // Capsule's own hash of a role and a subject, so that its bindings are ours unchanged.
    let identity = hash([role, &kind, &owner.name]);
    let mut all_labels = owner.labels.clone();
    all_labels.insert(labels::TENANT.into(), tenant.reference.name.clone());
    all_labels.insert(labels::ROLE_BINDING.into(), identity.clone());
    all_labels.insert(labels::MANAGED_BY.into(), labels::CONTROLLER.into());
    let mut annotations = owner.annotations.clone();
    let entries = owner.labels.iter().map(|entry| ("label", entry));
    let entries = entries.chain(owner.annotations.iter().map(|entry| ("annotation", entry)));
    let parts = entries.flat_map(|(sort, (key, value))| [sort, key, "\0", value, "\0"]);
    annotations.insert(METADATA_HASH.into(), hash(parts));

    let subject = match service_account(&owner.name) {
        Some((namespace, name)) if owner.kind == SubjectKind::ServiceAccount => {
            Subject { kind, name: name.into(), namespace: Some(namespace.into()), api_group: None }
        }
        _ => Subject {
            kind,
            name: owner.name.clone(),
            namespace: None,
            api_group: Some(RBAC_GROUP.into()),
        },
    };
    RoleBinding {
        metadata: ObjectMeta {
            name: Some(format!("{NAME_PREFIX}{identity}")),
            namespace: Some(namespace.into()),
            labels: Some(all_labels),
            annotations: Some(annotations),
            owner_references: Some(vec![tenant.reference.owner_reference()]),
            ..ObjectMeta::default()
        },
        role_ref: cluster_role_ref(role),
        subjects: Some(vec![subject]),
    }
}

pub fn cluster_role_ref(name: &str) -> RoleRef {
    RoleRef { api_group: RBAC_GROUP.into(), kind: "ClusterRole".into(), name: name.into() }
}

fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = FnvHasher::default();
    parts.into_iter().for_each(|part| hasher.write(part.as_bytes()));
    format!("{:x}", hasher.finish())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::Cluster;

    fn wanted_for(owner: serde_json::Value) -> Vec<RoleBinding> {
        let cluster = Cluster::default().tenant("oak", json!({"owners": [owner]}));
        wanted(cluster.0.tenant("oak").unwrap(), "oak-web")
    }

    #[test]
    fn bindings_are_named_as_capsule_names_them() {
        let bindings = wanted_for(json!({"kind": "User", "name": "alice"}));
        let names: Vec<_> = bindings.iter().map(|b| b.metadata.name.as_deref().unwrap()).collect();
        assert_eq!(names, ["capsule:managed:8fb969aaa7a67b71", "capsule:managed:b8822dde20953fb1"]);
    }

    #[test]
    fn a_service_account_is_bound_with_its_namespace() {
        let owner = json!({"kind": "ServiceAccount", "name": "system:serviceaccount:ci:deploy"});
        let subject = wanted_for(owner).remove(0).subjects.unwrap().remove(0);
        assert_eq!((subject.namespace.as_deref(), subject.name.as_str()), (Some("ci"), "deploy"));
    }

    #[test]
    fn a_removed_label_is_drift_and_a_foreign_one_is_not() {
        let plain = wanted_for(json!({"kind": "User", "name": "o"})).remove(0);
        let labelled =
            wanted_for(json!({"kind": "User", "name": "o", "labels": {"a": "b"}})).remove(0);
        assert!(!is_satisfied(&plain, &labelled));
        assert!(!is_satisfied(&labelled, &plain));

        let mut foreign = plain.clone();
        foreign.metadata.labels.as_mut().unwrap().insert("a".into(), "b".into());
        assert!(is_satisfied(&plain, &foreign));
    }
}
