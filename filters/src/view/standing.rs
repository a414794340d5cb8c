//! Whether a user has a view at all, and how far they reach into a namespace.

use crate::{
    index::{NamespaceFacts, Snapshot},
    user::{User, service_account},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Neither filtered nor guarded: administrators and members of the ignored groups.
    Exempt,
    /// Sees a view, and is confined to it.
    TenantUser,
    /// Follows RBAC alone, but cannot change which Tenant a namespace belongs to.
    Outsider,
}

/// How a tenant user stands towards one namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Theirs, or a RoleBinding in it names them: RBAC decides, and its refusals are shown.
    Open,
    /// Of no tenant: RBAC decides, and a refusal does not reveal that it exists.
    Unowned,
    /// Another tenant's, or missing: refused whatever a ClusterRoleBinding says.
    Closed,
}

/// What a standing rests on.
pub(super) enum Ground {
    Exempt,
    Configured,
    Aggregated,
    LivesInTenant,
    None,
}

impl Standing {
    /// As far as the index can tell. Whoever RBAC allows everything is exempt as well.
    pub fn of(user: &User, snapshot: &Snapshot) -> Self {
        match Ground::of(user, snapshot) {
            Ground::Exempt => Self::Exempt,
            Ground::Configured | Ground::Aggregated | Ground::LivesInTenant => Self::TenantUser,
            Ground::None => Self::Outsider,
        }
    }
}

impl Ground {
    pub fn of(user: &User, snapshot: &Snapshot) -> Self {
        let settings = snapshot.settings();
        let home = || snapshot.namespace(service_account(&user.name)?.0);
        if settings.exempt.name(user) {
            Self::Exempt
        } else if settings.users.name(user) {
            Self::Configured
        } else if snapshot.is_aggregated_owner(user) {
            Self::Aggregated
        } else if home().is_some_and(|namespace| namespace.tenant.is_some()) {
            Self::LivesInTenant
        } else {
            Self::None
        }
    }
}

impl Reach {
    pub fn of(user: &User, namespace: Option<&NamespaceFacts>, snapshot: &Snapshot) -> Self {
        let Some(namespace) = namespace else { return Self::Closed };
        let is_bound = || {
            let mut principals = snapshot.bindings_in(&namespace.name).flat_map(|b| &b.principals);
            principals.any(|principal| principal.names(user))
        };
        if owns(user, namespace, snapshot) || is_bound() {
            Self::Open
        } else if namespace.tenant.is_none() {
            Self::Unowned
        } else {
            Self::Closed
        }
    }
}

/// Whether the user is an owner of the namespace's Tenant.
pub fn owns(user: &User, namespace: &NamespaceFacts, snapshot: &Snapshot) -> bool {
    snapshot.tenant_of(namespace).is_some_and(|tenant| tenant.is_owned_by(user))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        fixtures::{Cluster, user},
        view::View,
    };

    fn cluster() -> Cluster {
        Cluster::default()
            .configuration(json!({
                "users": [{"kind": "Group", "name": "tenants"}],
                "userNames": ["by-name"],
                "administrators": [{"kind": "User", "name": "root"}],
                "ignoreUserWithGroups": ["platform"],
            }))
            .tenant("oak", json!({"owners": [{"kind": "User", "name": "oak-owner"}]}))
            .tenant("elm", json!({"owners": [{"kind": "Group", "name": "elm-team"}]}))
            .tenant_owner("a", json!({}), json!({"kind": "User", "name": "aggregated"}))
            .tenant_owner(
                "b",
                json!({}),
                json!({"kind": "User", "name": "not", "aggregate": false}),
            )
            .namespace("oak-web", Some("oak"))
            .namespace("elm-web", Some("elm"))
            .namespace("elm-shared", Some("elm"))
            .namespace("orphan", Some("felled"))
            .namespace("tools", None)
            .binding("elm-shared", json!({"kind": "User", "name": "oak-owner"}))
            .binding("elm-web", json!({"kind": "ServiceAccount", "name": "oak-owner"}))
    }

    #[test]
    fn standing_follows_the_configuration() {
        let snapshot = cluster().0;
        let table = [
            (user("x", &["tenants"]), Standing::TenantUser),
            (user("by-name", &[]), Standing::TenantUser),
            (user("aggregated", &[]), Standing::TenantUser),
            (user("system:serviceaccount:oak-web:app", &[]), Standing::TenantUser),
            (user("system:serviceaccount:tools:app", &[]), Standing::Outsider),
            (user("not", &[]), Standing::Outsider),
            (user("tenants", &["by-name"]), Standing::Outsider),
            (user("x", &["projectcapsule.dev"]), Standing::Outsider),
            (user("x", &["tenants", "platform"]), Standing::Exempt),
            (user("root", &["tenants"]), Standing::Exempt),
        ];
        for (user, expected) in table {
            assert_eq!(Standing::of(&user, &snapshot), expected, "{user:?}");
        }
    }

    #[test]
    fn another_tenant_is_closed_unless_a_binding_in_it_names_the_user() {
        let snapshot = cluster().0;
        let table = [
            ("oak-web", Reach::Open),
            ("elm-shared", Reach::Open),
            ("tools", Reach::Unowned),
            ("elm-web", Reach::Closed),
            ("orphan", Reach::Closed),
            ("missing", Reach::Closed),
        ];
        for (name, expected) in table {
            let namespace = snapshot.namespace(name).map(|facts| &**facts);
            assert_eq!(
                Reach::of(&user("oak-owner", &[]), namespace, &snapshot),
                expected,
                "{name}"
            );
        }
    }

    #[test]
    fn a_view_is_the_namespaces_of_every_owned_tenant() {
        let snapshot = cluster().0;
        let names = |user| Vec::from_iter(View::of(&user, &snapshot).namespaces().clone());
        assert_eq!(names(user("oak-owner", &[])), ["oak-web"]);
        assert_eq!(names(user("oak-owner", &["elm-team"])), ["elm-shared", "elm-web", "oak-web"]);
        assert_eq!(names(user("elm-team", &["oak-owner"])), [""; 0]);
    }
}
