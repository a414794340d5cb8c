//! Compares the RoleBindings in a namespace with what its Tenant asks for there.

use std::collections::{BTreeMap, BTreeSet};

use super::{Holding, Source};
use crate::{
    bindings,
    index::{Snapshot, TenantFacts},
    replication::Replications,
};

/// The replication that has made each RoleBinding, by the binding's namespace and name.
pub(super) type Copies<'a> = BTreeMap<(&'a str, &'a str), Source>;

pub(super) struct Difference {
    /// What the bindings give beyond that, or would go on giving without it.
    pub unasked: Vec<Holding>,
    /// What is asked for, and no binding gives.
    pub missing: BTreeSet<Holding>,
}

pub(super) fn compare(
    tenant: &TenantFacts,
    namespace: &str,
    asked: &[Holding],
    copies: &Copies<'_>,
    snapshot: &Snapshot,
) -> Difference {
    let wanted = BTreeSet::from_iter(asked.iter().map(|it| (&it.subject, it.role.as_deref())));
    let (mut given, mut unasked) = (BTreeSet::new(), Vec::new());

    for (name, binding) in snapshot.named_bindings_in(namespace) {
        // A replication makes its copy again, and an unreadable Tenant's bindings are left alone.
        let copy = copies.get(&(namespace, name.as_str()));
        let follows = copy.is_none()
            && tenant.readable
            && binding.managed().is_some_and(|it| bindings::follows_its_tenant(&it));
        let source = match copy {
            Some(replication) => replication.clone(),
            None if follows => Source::Withdrawn(name.clone()),
            None => Source::RoleBinding(name.clone()),
        };
        for subject in &binding.principals {
            let pair = (subject, Some(&*binding.role));
            given.insert(pair);
            if !(follows && wanted.contains(&pair)) {
                let role = Some(binding.role.to_string());
                unasked.push(Holding { subject: subject.clone(), source: source.clone(), role });
            }
        }
    }

    let is_missing =
        |it: &&Holding| it.role.is_some() && !given.contains(&(&it.subject, it.role.as_deref()));
    Difference { unasked, missing: asked.iter().filter(is_missing).cloned().collect() }
}

/// From the replications' status, which only we write. An adopted binding is still its maker's.
pub(super) fn copies(replications: &Replications) -> Copies<'_> {
    let mut copies = Copies::new();
    for ((namespace, name), replication) in replications {
        let (namespace, name) = (namespace.clone(), name.clone());
        let source = match namespace.is_empty() {
            true => Source::GlobalTenantResource(name),
            false => Source::TenantResource { namespace, name },
        };
        for item in &replication.status.processed_items {
            let is_binding =
                item.kind == "RoleBinding" && item.group == "rbac.authorization.k8s.io";
            if is_binding && item.status.created {
                copies.entry((&item.namespace, &item.name)).or_insert_with(|| source.clone());
            }
        }
    }
    copies
}
