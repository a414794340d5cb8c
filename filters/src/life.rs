//! Where a namespace or a Tenant stands in its life: waiting for its Tenant, cordoned, or ending.

use crate::{
    index::{NamespaceFacts, TenantFacts},
    labels,
};

/// The annotation that holds an administrator's word for a Tenant that does not exist yet.
/// Admission guards it as it guards an owner reference.
pub const AWAITS_TENANT: &str = "tenantgate.projectcapsule.dev/awaits-tenant";
/// The annotation that tells the cordon label which we set for a Tenant from an owner's own.
pub const CORDONED_WITH_TENANT: &str = "tenantgate.projectcapsule.dev/cordoned-with-tenant";
/// On a Tenant that has namespaces, and on our bindings in a namespace that is terminating.
pub const FINALIZER: &str = "tenantgate.projectcapsule.dev/termination";
/// What Capsule puts on Tenants and replications. Ours take its place, or nobody would remove it.
pub const CAPSULES_FINALIZER: &str = "controller.projectcapsule.dev/finalize";

/// What becomes of the namespaces of a Tenant that has been deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Deleted,
    Orphaned,
    /// The delete got past `preventDeletion`, by a way that we do not judge, or the spec that
    /// may hold that field cannot be read.
    Kept,
}

impl Fate {
    pub fn of(tenant: &TenantFacts) -> Option<Self> {
        let mut finalizers = tenant.object.metadata.finalizers.iter().flatten();
        tenant.is_terminating().then(|| match finalizers.any(|it| it == "orphan") {
            true => Self::Orphaned,
            false if tenant.object.spec.prevent_deletion || !tenant.readable => Self::Kept,
            false => Self::Deleted,
        })
    }
}

/// The Tenant that is to adopt the namespace once it exists.
pub fn awaited_tenant(namespace: &NamespaceFacts) -> Option<&str> {
    let awaited = namespace.annotations.get(AWAITS_TENANT)?;
    (namespace.tenant.is_none() && namespace.labels.get(labels::TENANT) == Some(awaited))
        .then_some(awaited)
}

pub fn is_cordoned(namespace: &NamespaceFacts, tenant: &TenantFacts) -> bool {
    tenant.object.spec.cordoned
        || has_cordon_label(namespace) && !namespace.annotations.contains_key(CORDONED_WITH_TENANT)
}

pub fn has_cordon_label(namespace: &NamespaceFacts) -> bool {
    namespace.labels.get(labels::CORDONED).is_some_and(|value| value == "true")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::index::Snapshot;

    #[test]
    fn a_deleted_tenant_that_cannot_be_read_takes_no_namespace_with_it() {
        for (finalizer, fate) in [(FINALIZER, Fate::Kept), ("orphan", Fate::Orphaned)] {
            let metadata = json!({
                "name": "oak", "deletionTimestamp": "2026-01-01T00:00:00Z", "finalizers": [finalizer],
            });
            let mut snapshot = Snapshot::default();
            snapshot.set_unreadable_tenant(
                "oak",
                serde_json::from_value(metadata).unwrap(),
                "odd".into(),
            );
            assert_eq!(Fate::of(snapshot.tenant("oak").unwrap()), Some(fate));
        }
    }
}
