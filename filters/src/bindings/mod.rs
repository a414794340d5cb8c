//! The RoleBindings that a Tenant wants in each of its namespaces, and how to get there.

mod grants;
mod inherited;
mod object;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use k8s_openapi::api::rbac::v1::RoleBinding;
use tenantgate_api::AdditionalRoleBinding;

use self::object::{METADATA_HASH, NAME_PREFIX, binding, subject};
pub use self::{
    grants::{Granted, Grants},
    inherited::{grants_beyond, is_left_by_capsule, keep_names, stands_in_for},
    object::{cluster_role_ref, merge},
};
use crate::{
    index::{OwnerFacts, Snapshot, TenantFacts, TenantRef},
    life::{CAPSULES_FINALIZER, FINALIZER},
};

/// Owners are also bound to this ClusterRole, while the webhook is in force and so it exists.
pub const EDITOR: &str = "tenantgate:namespace-editor";

pub fn is_managed(binding: &RoleBinding) -> bool {
    binding.metadata.name.as_ref().is_some_and(|name| name.starts_with(NAME_PREFIX))
}

/// Whether we have applied it. One that [`is_left_by_capsule`] waits for those that replace it.
pub fn is_prunable(binding: &RoleBinding) -> bool {
    binding.metadata.annotations.as_ref().is_some_and(|all| all.contains_key(METADATA_HASH))
}

/// Whether it grants only for as long as its Tenant asks for it. Anyone can copy our marks, but we
/// then delete the copy too, unless a finalizer of theirs holds it.
pub fn follows_its_tenant(binding: &RoleBinding) -> bool {
    let mut finalizers = binding.metadata.finalizers.iter().flatten();
    is_managed(binding)
        && (is_prunable(binding) || is_left_by_capsule(binding))
        && finalizers.all(|it| it == FINALIZER || it == CAPSULES_FINALIZER)
}

pub fn was_made_for(binding: &RoleBinding, tenant: &TenantRef) -> bool {
    binding.metadata.owner_references.iter().flatten().any(|owner| owner.uid == tenant.uid)
}

/// Those of the owners and of the Tenant's grants, in order of name.
pub fn wanted(snapshot: &Snapshot, tenant: &TenantFacts, namespace: &str) -> Vec<RoleBinding> {
    let of_owners = tenant.owners.iter().flat_map(|owner| of_owner(tenant, owner, namespace));
    let granted = snapshot.granted_in(namespace).into_iter().flat_map(|it| &it.entries);
    merge(of_owners.chain(granted.map(|entry| binding(&tenant.reference, namespace, entry))))
}

/// One binding for each role.
pub fn of_owner(tenant: &TenantFacts, owner: &OwnerFacts, namespace: &str) -> Vec<RoleBinding> {
    let entries = owner.cluster_roles.iter().map(|role| AdditionalRoleBinding {
        cluster_role_name: role.clone(),
        subjects: vec![subject(owner.kind, &owner.name)],
        labels: owner.labels.clone(),
        annotations: owner.annotations.clone(),
    });
    entries.map(|entry| binding(&tenant.reference, namespace, &entry)).collect()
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
