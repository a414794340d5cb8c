//! What a Tenant's status says of its owners, promotions and bindings.

use std::collections::BTreeMap;

use tenantgate_api::{OwnerStatus, PromotionStatus, SubjectKind};
use tenantgate_filters::index::{OwnerFacts, Snapshot, TenantFacts};

pub fn owners(tenant: &TenantFacts, snapshot: &Snapshot) -> Vec<OwnerStatus> {
    let settings = snapshot.settings();
    let provisioner = &settings.roles.provisioner;
    let mut promotion_roles = settings.roles.promotion_cluster_roles.iter();
    let provisions = promotion_roles.any(|role| settings.current_name(role) == provisioner);
    let status = |owner: &OwnerFacts| {
        // Not bound in the namespaces, but every owner has what it stands for.
        let implied = (owner.promoted && provisions).then_some(provisioner);
        let cluster_roles = implied.into_iter().chain(&owner.cluster_roles).cloned().collect();
        OwnerStatus { kind: owner.kind, name: owner.name.clone(), cluster_roles }
    };
    tenant.owners.iter().map(status).collect()
}

/// An account has an entry for each set of namespaces, so that each role holds in each target.
pub fn promotions(tenant: &TenantFacts, snapshot: &Snapshot) -> Vec<PromotionStatus> {
    let mut targets = BTreeMap::<_, Vec<String>>::new();
    for namespace in snapshot.namespaces_of(&tenant.reference) {
        for held in snapshot.granted_in(&namespace.name).into_iter().flat_map(|it| &it.promotions) {
            targets.entry(held).or_default().push(namespace.name.clone());
        }
    }
    let mut roles = BTreeMap::<_, Vec<String>>::new();
    for ((account, role), targets) in targets {
        roles.entry((account.clone(), targets)).or_default().push(role.clone());
    }
    let kind = SubjectKind::ServiceAccount;
    let status =
        |((name, targets), cluster_roles)| PromotionStatus { kind, name, cluster_roles, targets };
    roles.into_iter().map(status).collect()
}

pub fn missing_roles(tenant: &TenantFacts, snapshot: &Snapshot) -> Vec<String> {
    let missing = snapshot.missing_roles(tenant).into_iter();
    missing.map(|role| format!("the ClusterRole {role:?} does not exist")).collect()
}

/// Why a binding is left out of a namespace.
pub fn unrendered(namespace: &str, snapshot: &Snapshot) -> Option<String> {
    snapshot.granted_in(namespace)?.faults.first().map(ToString::to_string)
}
