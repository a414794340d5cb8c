//! The faults of a Tenant and of a TenantOwner. Options and rules report theirs as they compile, so
//! only what no family compiles is checked here.

use tenantgate_api::{Tenant, TenantOwner, names};

use super::fields::{self, each};
use crate::{
    bindings::Grants,
    quota::native,
    rules::{At, Fault, Policy},
};

/// Leaves room for a dash and one character in the name of a namespace.
const LONGEST_NAME: usize = 61;

pub fn tenant(tenant: &Tenant) -> Vec<Fault> {
    compiled_tenant(tenant, &Policy::compile(tenant), &Grants::compile(&tenant.spec))
}

pub fn tenant_owner(owner: &TenantOwner) -> Vec<Fault> {
    let check = |root: &At| {
        fields::subject(owner.spec.kind, &owner.spec.name, &root.field("spec"));
        fields::role_names(&owner.spec.cluster_roles, &root.field("spec.clusterRoles"));
    };
    At::collect(check).1
}

/// As [`tenant`], for one whose policy and grants are at hand.
pub(crate) fn compiled_tenant(tenant: &Tenant, policy: &Policy, grants: &Grants) -> Vec<Fault> {
    let ((), mut faults) = At::collect(|root| {
        let (spec, at) = (&tenant.spec, root.field("spec"));
        tenant.metadata.name.iter().for_each(|it| name(it, &root.field("metadata.name")));
        each(&spec.owners, &at.field("owners"), |owner, at| {
            fields::subject(owner.kind, &owner.name, at);
            fields::role_names(&owner.cluster_roles, &at.field("clusterRoles"));
            fields::metadata(&owner.labels, &owner.annotations, at);
        });
        if let Some(permissions) = &spec.permissions {
            each(&permissions.match_owners, &at.field("permissions.matchOwners"), fields::selector);
        }
    });
    faults.extend(grants.faults.iter().chain(policy.faults()).cloned());
    faults.extend(native::tenant_faults(tenant));
    faults
}

fn name(name: &str, at: &At) {
    if name.len() > LONGEST_NAME || !names::is_dns_label(name) {
        at.fault(format!(
            "{name:?} cannot be a label and the start of a namespace's name: use at most \
             {LONGEST_NAME} lower-case letters, digits and inner dashes"
        ));
    }
}
