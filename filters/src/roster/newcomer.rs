//! What a new credential for a Tenant should say, and whether it will be of any use.

use super::crowd::groups_of_people;
use crate::{
    index::{DEFAULT_USER_GROUP, NamespaceFacts, Snapshot, TenantFacts},
    user::User,
    view::{Reach, Standing, why},
};

/// A certificate cannot be revoked, so none is made for an administrator or a part of Kubernetes.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("system:") || name.starts_with("kubeadm:")
}

/// The group to add so that they are a tenant user. `Err` has the groups to choose from, where
/// each may mean more than that.
pub fn missing_group(user: &User, snapshot: &Snapshot) -> Result<Option<String>, Vec<String>> {
    if Standing::of(user, snapshot) != Standing::Outsider {
        return Ok(None);
    }
    let all = groups_of_people(snapshot.settings());
    let common = all.iter().find(|it| *it == DEFAULT_USER_GROUP).cloned();
    if common.is_none() && !all.is_empty() { Err(all) } else { Ok(common) }
}

/// The first of the Tenant's namespaces in which they have a right, or else its first.
pub fn default_namespace<'a>(
    user: Option<&User>,
    tenant: &TenantFacts,
    snapshot: &'a Snapshot,
) -> Option<&'a str> {
    let live = snapshot.namespaces_of(&tenant.reference).filter(|it| !it.terminating);
    let best = live.min_by_key(|it| !user.is_some_and(|user| has_a_right(user, it, snapshot)));
    best.map(|it| it.name.as_str())
}

/// Why they would get nothing from the Tenant, or from this namespace of it.
pub fn lack_of_access(
    user: &User,
    tenant: &TenantFacts,
    namespace: Option<&str>,
    snapshot: &Snapshot,
) -> Option<String> {
    let (who, name) = (&user.name, &tenant.reference.name);
    let namespaces = snapshot.namespaces_of(&tenant.reference);
    let open = Vec::from_iter(namespaces.filter(|it| has_a_right(user, it, snapshot)));

    if tenant.is_owned_by(user) {
        None
    } else if open.is_empty() {
        Some(format!(
            "{who} has no access to Tenant {name}: they are no owner, and no RoleBinding in its namespaces names them or a group of theirs"
        ))
    } else {
        let closed = namespace.filter(|name| open.iter().all(|it| it.name != *name))?;
        Some(format!("{who} has no access to the namespace {closed}, but has to {}", open[0].name))
    }
}

/// Why the proxy would not treat them as a tenant user.
pub fn odd_standing(user: &User, snapshot: &Snapshot) -> Option<String> {
    let effect = match Standing::of(user, snapshot) {
        Standing::TenantUser => return None,
        Standing::Exempt => "is exempt, and so is not confined to the Tenant",
        Standing::Outsider => "is not a tenant user, and so can neither list nor create namespaces",
    };
    Some(format!("{} {effect}: {}", user.name, why::standing(user, snapshot)))
}

/// A member counts before the controller has bound them.
fn has_a_right(user: &User, namespace: &NamespaceFacts, snapshot: &Snapshot) -> bool {
    let granted = snapshot.granted_in(&namespace.name);
    Reach::of(user, Some(namespace), snapshot) == Reach::Open
        || granted.is_some_and(|it| it.principals(&namespace.name).any(|it| it.names(user)))
}
