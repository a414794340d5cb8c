//! Who has rights in a Tenant, and where each comes from.
//!
//! What the Tenant asks for is read from the Tenant, and everything else from the bindings that are
//! stored. So no label makes a binding look like one of the Tenant's.

mod cluster;
mod crowd;
mod declared;
pub mod newcomer;
mod removal;
mod source;
mod stored;
#[cfg(test)]
mod tests;
mod views;

use std::collections::{BTreeMap, BTreeSet};

pub use self::{
    cluster::{ClusterGrant, cluster_grants},
    crowd::Crowd,
    removal::Removal,
    source::Source,
};
use crate::{
    index::{Snapshot, TenantFacts},
    replication::Replications,
    user::Principal,
};

/// What one source gives one subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    pub subject: Principal,
    pub source: Source,
    /// ClusterRoles by name, and Roles as `Role/<name>`.
    pub roles: Vec<String>,
    /// What the proxy gives, which RBAC knows nothing of.
    pub through_proxy: Vec<String>,
    /// In order of name.
    pub namespaces: Vec<String>,
    /// Those of them in which the Tenant asks for a role that no RoleBinding gives.
    pub unbound: Vec<String>,
}

/// In order of subject, then source.
pub fn grants(
    tenant: &TenantFacts,
    snapshot: &Snapshot,
    replications: &Replications,
) -> Vec<Grant> {
    let (owners, copies) = (declared::owners(tenant, snapshot), stored::copies(replications));
    let mut places = BTreeMap::<Holding, Places>::new();

    // An owner is one before there is any namespace.
    places.extend(owners.iter().map(|holding| (holding.clone(), Places::default())));
    for namespace in snapshot.namespaces_of(&tenant.reference) {
        let mut asked = declared::members(tenant, namespace);
        asked.extend(owners.iter().cloned());
        let stored = stored::compare(tenant, &namespace.name, &asked, &copies, snapshot);

        for holding in asked.into_iter().chain(stored.unasked) {
            let is_unbound = stored.missing.contains(&holding) && !namespace.terminating;
            let places = places.entry(holding).or_default();
            places.all.insert(namespace.name.clone());
            places.unbound.extend(is_unbound.then(|| namespace.name.clone()));
        }
    }

    let mut grants = joined(places);
    grants.extend(views::grants(tenant, snapshot));
    grants.sort_by(|a, b| (&a.subject, &a.source).cmp(&(&b.subject, &b.source)));
    grants
}

/// One role of one subject, from one source. An owner may have no role.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Holding {
    subject: Principal,
    source: Source,
    role: Option<String>,
}

#[derive(Default)]
struct Places {
    all: BTreeSet<String>,
    unbound: BTreeSet<String>,
}

/// The roles that a subject has from one source, in the same namespaces, make one grant.
fn joined(places: BTreeMap<Holding, Places>) -> Vec<Grant> {
    let mut joined = BTreeMap::<_, (Vec<String>, BTreeSet<String>)>::new();
    for (Holding { subject, source, role }, places) in places {
        let (roles, unbound) = joined.entry((subject, source, places.all)).or_default();
        roles.extend(role);
        unbound.extend(places.unbound);
    }

    let grants = joined.into_iter().map(|((subject, source, all), (roles, unbound))| Grant {
        subject,
        source,
        roles,
        through_proxy: Vec::new(),
        namespaces: Vec::from_iter(all),
        unbound: Vec::from_iter(unbound),
    });
    grants.collect()
}
