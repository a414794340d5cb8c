//! Says in words why a user has their standing, and why they miss what looks as if it were theirs.

use std::collections::BTreeSet;

use super::{Reach, View, standing::Ground};
use crate::{
    index::{NamespaceFacts, Snapshot, TenantFacts},
    labels,
    user::{Principal, Principals, User, service_account},
};

/// The cause of [`super::Standing::of`].
pub fn standing(user: &User, snapshot: &Snapshot) -> String {
    let settings = snapshot.settings();
    let named_in = |set: &Principals| listed(set.iter().filter(|it| it.names(user)));
    let home = service_account(&user.name).map(|(namespace, _)| namespace);
    match Ground::of(user, snapshot) {
        Ground::Exempt => format!(
            "the configuration's administrators or ignoreUserWithGroups name {}",
            named_in(&settings.exempt)
        ),
        Ground::Configured => format!("the configuration names {}", named_in(&settings.users)),
        Ground::Aggregated => "a TenantOwner with aggregate names them".into(),
        Ground::LivesInTenant => "they are a ServiceAccount of a Tenant's namespace".into(),
        Ground::None => format!(
            "the configuration names only {}, and no TenantOwner with aggregate names them{}",
            listed(settings.users.iter()),
            home.map(|it| format!(", and their namespace {it} is no Tenant's")).unwrap_or_default()
        ),
    }
}

/// Grants that almost reach the user. This reads the whole index.
pub fn near_misses(user: &User, view: &View, snapshot: &Snapshot) -> Vec<String> {
    let mut found = Vec::new();
    for tenant in snapshot.tenants().filter(|it| !it.is_owned_by(user)) {
        let (name, owners) = (&tenant.reference.name, tenant.owners.iter());
        let alike = owners.map(|it| it.principal.clone()).filter(|it| resembles(it, user));
        match listed(alike) {
            _ if !tenant.readable => found.push(format!("Tenant {name} cannot be read, and has no owners until it is mended")),
            alike if alike.is_empty() => {}
            alike => found.push(format!("Tenant {name} is owned by {alike}, which is not quite them: kind, case and prefix must match")),
        }
    }
    for (namespace, name) in BTreeSet::from_iter(snapshot.proxy_settings_naming(user)) {
        if snapshot.namespace(namespace).is_some_and(|it| snapshot.tenant_of(it).is_none()) {
            found.push(format!(
                "ProxySetting {namespace}/{name} names them, but its namespace is no Tenant's"
            ));
        }
    }
    for namespace in snapshot.namespaces() {
        let causes = near_misses_in(namespace, user, view, snapshot).into_iter();
        found.extend(causes.map(|cause| format!("namespace {}: {cause}", namespace.name)));
    }
    found
}

/// Why a namespace is not in the view, or not in lists across namespaces. Empty if it is in both.
pub fn namespace(name: &str, user: &User, view: &View, snapshot: &Snapshot) -> Vec<String> {
    let is_hidden = !view.namespaces().contains(name);
    let hidden =
        is_hidden.then(|| format!("namespace {name} is hidden: {}", whose(name, snapshot)));
    let misses = snapshot.namespace(name).map(|it| near_misses_in(it, user, view, snapshot));
    hidden.into_iter().chain(misses.into_iter().flatten()).collect()
}

fn whose(name: &str, snapshot: &Snapshot) -> String {
    let Some(namespace) = snapshot.namespace(name) else { return "it does not exist".into() };
    match (snapshot.tenant_of(namespace), &namespace.tenant) {
        (Some(tenant), _) => format!(
            "it belongs to Tenant {}, which does not bind them there, and {}",
            tenant.reference.name,
            owners(tenant)
        ),
        (None, Some(gone)) => format!("it belongs to a Tenant {} that is gone", gone.name),
        (None, None) => "it belongs to no Tenant".into(),
    }
}

fn near_misses_in(
    namespace: &NamespaceFacts,
    user: &User,
    view: &View,
    snapshot: &Snapshot,
) -> Vec<String> {
    if view.namespaces_across().contains(&namespace.name) {
        return Vec::new();
    }
    let mut principals = snapshot.bindings_in(&namespace.name).flat_map(|it| &it.principals);
    let is_bound = principals.any(|principal| principal.names(user));
    if view.namespaces().contains(&namespace.name) {
        let cause = match Reach::of(user, Some(namespace), snapshot) {
            Reach::Closed => "no RoleBinding in it names them".into(),
            _ => format!("their RoleBinding lacks the label {}=true", labels::REFLECTION),
        };
        return vec![format!("lists across namespaces leave it out, since {cause}")];
    }
    let is_theirs = |name: &String| view.tenants().iter().any(|tenant| tenant.name == *name);
    let mut claims = [labels::TENANT, labels::PROJECT_TENANT].into_iter();
    let claimed = claims.find_map(|key| namespace.labels.get(key).filter(|it| is_theirs(it)));
    let ownership = match (&namespace.tenant, claimed) {
        (Some(former), _) if is_theirs(&former.name) => Some(format!(
            "its owner reference is to an earlier Tenant {}, with the UID {}",
            former.name, former.uid
        )),
        (Some(other), Some(claimed)) => Some(format!(
            "it has the label of Tenant {claimed}, but its owner reference is to Tenant {}",
            other.name
        )),
        (None, Some(claimed)) => Some(format!(
            "it has the label of Tenant {claimed} but no owner reference, and a label proves nothing"
        )),
        (_, None) => None,
    };
    let unreflected = "a RoleBinding in it names them, which shows it only with --enable-reflector";
    ownership.into_iter().chain(is_bound.then(|| unreflected.into())).collect()
}

/// Whether it would name the user but for its kind, its case, or a prefix such as `oidc:`.
fn resembles(principal: &Principal, user: &User) -> bool {
    let (Principal::User(name) | Principal::Group(name)) = principal;
    let name = name.to_lowercase();
    let is_prefixed = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|it| it.ends_with([':', '#']))
    };
    let mut theirs = [&user.name].into_iter().chain(&user.groups).map(|it| it.to_lowercase());
    theirs.any(|own| own == name || is_prefixed(&own, &name) || is_prefixed(&name, &own))
}

fn owners(tenant: &TenantFacts) -> String {
    match tenant.owners.is_empty() {
        true => "has no owner".into(),
        false => {
            format!("is owned by {}", listed(tenant.owners.iter().map(|it| it.principal.clone())))
        }
    }
}

fn listed(principals: impl Iterator<Item = Principal>) -> String {
    let words = principals.map(|principal| match principal {
        Principal::User(name) => format!("the user {name}"),
        Principal::Group(name) => format!("the group {name}"),
    });
    Vec::from_iter(words).join(", ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{Cluster, user};

    #[test]
    fn a_standing_names_its_cause() {
        let cluster =
            Cluster::oak(json!({})).configuration(json!({"ignoreUserWithGroups": ["ops"]}));
        let table = [
            (user("x", &["ops", "projectcapsule.dev"]), "name the group ops"),
            (user("x", &["projectcapsule.dev"]), "names the group projectcapsule.dev"),
            (user("system:serviceaccount:oak-web:app", &[]), "of a Tenant's namespace"),
            (user("system:serviceaccount:tools:app", &[]), "namespace tools is no Tenant's"),
            (user("x", &[]), "names only the group projectcapsule.dev"),
        ];
        for (user, expected) in table {
            let cause = standing(&user, &cluster.0);
            assert!(cause.contains(expected), "{cause}");
        }
    }

    #[test]
    fn each_near_miss_is_named_and_nothing_else() {
        let (owner, label) =
            (json!({"kind": "User", "name": "owner"}), json!({labels::TENANT: "oak"}));
        let base = |reflects| {
            Cluster(Snapshot::with_reflector(reflects))
                .tenant("oak", json!({"owners": [owner]}))
                .tenant("elm", json!({"owners": [{"kind": "User", "name": "elm-owner"}]}))
                .namespace("oak-web", Some("oak"))
                .namespace("elm-web", Some("elm"))
                .namespace("tools", None)
        };
        let owned_by = |kind, name| {
            base(false).tenant("ash", json!({"owners": [{"kind": kind, "name": name}]}))
        };
        let mut remade = base(false);
        let mut tenant = tenantgate_api::Tenant::clone(&remade.0.tenant("oak").unwrap().object);
        tenant.metadata.uid = Some("new".into());
        remade.0.set_tenant("oak", Some(tenant.into()));
        let table = [
            (base(false), None),
            (base(false).labelled("tools", label.clone()), Some("but no owner reference")),
            (base(false).labelled("elm-web", label), Some("reference is to Tenant elm")),
            (remade, Some("an earlier Tenant oak")),
            (base(false).binding("elm-web", owner.clone()), Some("--enable-reflector")),
            (base(true).binding("elm-web", owner.clone()), Some("lacks the label")),
            (base(false).proxy_setting("elm-web", json!([owner])), Some("no RoleBinding in it")),
            (base(false).proxy_setting("tools", json!([owner])), Some("ProxySetting tools/share")),
            (owned_by("Group", "owner"), Some("by the group owner")),
            (owned_by("User", "oidc:Owner"), Some("by the user oidc:Owner")),
        ];
        for (Cluster(snapshot), expected) in table {
            let user = user("owner", &[]);
            let found = near_misses(&user, &View::of(&user, &snapshot), &snapshot);
            assert_eq!(found.len(), expected.iter().len(), "{found:?}");
            assert!(expected.is_none_or(|it| found[0].contains(it)), "{found:?}");
        }
    }
}
