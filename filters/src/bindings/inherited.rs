//! The RoleBindings that Capsule has left. Its releases hash a binding's name in different ways, so
//! they are recognised by what they grant.

use k8s_openapi::api::rbac::v1::RoleBinding;

use super::{
    is_prunable,
    object::{NAME_PREFIX, identify},
};
use crate::{index::TenantRef, labels};

/// Gives a wanted binding that is not stored the name of one that is, and grants the same.
pub fn keep_names(wanted: &mut [RoleBinding], stored: &[RoleBinding]) {
    let is_among = |all: &[RoleBinding], one: &RoleBinding| {
        all.iter().any(|it| it.metadata.name == one.metadata.name)
    };
    let mut spare: Vec<_> = stored.iter().filter(|it| !is_among(wanted, it)).collect();
    for binding in wanted.iter_mut().filter(|it| !is_among(stored, it)) {
        let twin = spare.iter().position(|it| {
            (&it.role_ref, &it.subjects) == (&binding.role_ref, &binding.subjects)
                && tenant(it) == tenant(binding)
        });
        if let Some(identity) = twin.and_then(|position| identity(spare.remove(position))) {
            identify(&mut binding.metadata, identity.into());
        }
    }
}

/// Whether Capsule made it for a Tenant, and we have never applied it.
pub fn is_left_by_capsule(binding: &RoleBinding) -> bool {
    let label = |key| Some(binding.metadata.labels.as_ref()?.get(key)?.as_str());
    !is_prunable(binding)
        && tenant(binding).is_some()
        && label(labels::MANAGED_BY) == Some(labels::CONTROLLER)
        && identity(binding).is_some_and(|it| label(labels::ROLE_BINDING) == Some(it))
}

/// Whether a subject of `wanted` has its role through `stored`.
pub fn stands_in_for(stored: &RoleBinding, wanted: &RoleBinding) -> bool {
    let is_wanted = |subject| wanted.subjects.iter().flatten().any(|it| it == subject);
    stored.role_ref == wanted.role_ref && stored.subjects.iter().flatten().any(is_wanted)
}

/// Whether it gives a subject a role that none of `wanted` does.
pub fn grants_beyond(stored: &RoleBinding, wanted: &[RoleBinding]) -> bool {
    let of_role = wanted.iter().filter(|it| it.role_ref == stored.role_ref);
    let subjects = Vec::from_iter(of_role.flat_map(|it| it.subjects.iter().flatten()));
    stored.subjects.iter().flatten().any(|subject| !subjects.contains(&subject))
}

/// It is also a label's value.
fn identity(binding: &RoleBinding) -> Option<&str> {
    let identity = binding.metadata.name.as_ref()?.strip_prefix(NAME_PREFIX);
    identity.filter(|it| tenantgate_api::names::is_label_value(it))
}

fn tenant(binding: &RoleBinding) -> Option<TenantRef> {
    binding.metadata.owner_references.iter().flatten().find_map(TenantRef::of_reference)
}
