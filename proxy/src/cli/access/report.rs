//! What `access` finds about a user. Its JSON form is these fields.

use serde::Serialize;
use tenantgate_filters::{
    user::{User, account_groups, service_account},
    view::{self, Basis, Standing, View, why},
};

use super::{AccessFlags, cluster::Cluster, objects::Survey};

#[derive(Default, Serialize)]
pub struct Report {
    pub user: String,
    pub groups: Vec<String>,
    pub standing: &'static str,
    pub reason: String,
    pub tenants: Vec<Object>,
    pub namespaces: Vec<Namespace>,
    pub objects: Vec<Object>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Namespace {
    pub name: String,
    pub tenant: Option<String>,
    /// Whether lists across namespaces ask RBAC there.
    pub across_namespaces: bool,
    pub grants: Vec<Grant>,
}

#[derive(Serialize)]
pub struct Object {
    pub resource: String,
    pub name: String,
    /// Those that the proxy gives. RBAC may give more.
    pub verbs: Vec<&'static str>,
    pub grants: Vec<Grant>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Grant {
    pub r#type: &'static str,
    pub description: String,
}

impl Report {
    pub async fn of(name: &str, flags: &AccessFlags, cluster: &Cluster) -> anyhow::Result<Self> {
        let (snapshot, mut notes) = (&cluster.state.snapshot, Vec::new());
        let user = &user(name, flags, &mut notes);
        let (standing, reason) = standing(user, flags, cluster).await?;
        let (name, groups) = (user.name.clone(), user.groups.clone());
        let mut report = Self { user: name, groups, reason, notes, ..Self::default() };
        let (view, parts) = (&View::of(user, snapshot), &view::explain(user, snapshot));
        report.standing = match standing {
            Standing::Exempt => "Exempt",
            Standing::TenantUser => "TenantUser",
            Standing::Outsider => "Outsider",
        };
        if standing != Standing::TenantUser {
            report.notes.push("they have no view: RBAC alone decides what they see".into());
        }
        if standing == Standing::Outsider {
            let unused = |basis| format!("as a tenant user they would have the grant: {basis}");
            report.notes.extend(parts.iter().map(|(basis, _)| unused(basis)));
        }
        if standing != Standing::TenantUser {
            return Ok(report);
        }

        let asked = flags.namespace.as_ref();
        for name in view.namespaces().iter().filter(|name| asked.is_none_or(|it| it == *name)) {
            let showing = parts.iter().filter(|(_, part)| part.namespaces().contains(name));
            let tenant = snapshot.namespace(name).and_then(|namespace| namespace.tenant.as_ref());
            report.namespaces.push(Namespace {
                name: name.clone(),
                tenant: tenant.map(|tenant| tenant.name.clone()),
                across_namespaces: view.namespaces_across().contains(name),
                grants: showing.map(|(basis, _)| basis.into()).collect(),
            });
        }
        match asked {
            Some(name) => report.notes.extend(why::namespace(name, user, view, snapshot)),
            None => {
                report.notes.extend(why::near_misses(user, view, snapshot));
                Survey { cluster, user, view, parts }.add_to(&mut report).await?;
            }
        }
        Ok(report)
    }
}

impl Grant {
    /// A right in one namespace, or across the cluster.
    pub fn rbac(namespace: Option<&str>) -> Self {
        let description = match namespace {
            Some(namespace) => format!("RBAC lets them list the kind in {namespace}"),
            None => "RBAC lets them list all of the kind".into(),
        };
        Self { r#type: "RBAC", description }
    }
}

impl From<&Basis<'_>> for Grant {
    fn from(basis: &Basis<'_>) -> Self {
        let r#type = match basis {
            Basis::Owner { .. } => "Owner",
            Basis::OwnerSettings { .. } => "OwnerProxySettings",
            Basis::Member { .. } => "Member",
            Basis::Shared { .. } => "ProxySetting",
            Basis::Reflected { .. } => "RoleBinding",
            Basis::Namespaces => "Namespaces",
            Basis::Global { .. } => "GlobalProxySettings",
        };
        Self { r#type, description: basis.to_string() }
    }
}

fn user(name: &str, flags: &AccessFlags, notes: &mut Vec<String>) -> User {
    if let Some((namespace, _)) = service_account(name) {
        let implied = account_groups(namespace).join(" and ");
        notes.push(format!("a ServiceAccount's token implies the groups {implied}"));
    } else if flags.groups.is_empty() {
        notes.push("a user's groups are in their credential and not in the cluster: give them with --group".into());
    }
    User::authenticated(name, &flags.groups)
}

async fn standing(
    user: &User,
    flags: &AccessFlags,
    cluster: &Cluster,
) -> anyhow::Result<(Standing, String)> {
    let snapshot = &cluster.state.snapshot;
    let indexed = Standing::of(user, snapshot);
    Ok(if flags.ignored_username.contains(&user.name) {
        (Standing::Exempt, "--ignored-username names them".into())
    } else if let Some(group) = flags.ignored_user_group.iter().find(|it| user.in_group(it)) {
        (Standing::Exempt, format!("--ignored-user-group names the group {group}"))
    } else if indexed != Standing::Exempt && cluster.allows(user, ["*"; 3]).await? {
        (Standing::Exempt, "RBAC allows them everything".into())
    } else {
        (indexed, why::standing(user, snapshot))
    })
}
