//! Users as the API server knows them, and the subjects that name them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use k8s_openapi::api::rbac::v1 as rbac;
use tenantgate_api::SubjectKind;

/// The group that may write namespaces. It is added to a write once admission has passed it, and
/// removed from every identity that arrives with it.
pub const NAMESPACE_WRITERS: &str = "system:tenantgate:namespace-writers";
/// The group that a replication acts with. It holds no right, and only passes the guard on copies.
pub const REPLICATORS: &str = "system:tenantgate:replicators";
pub const AUTHENTICATED: &str = "system:authenticated";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct User {
    pub name: String,
    pub uid: Option<String>,
    pub groups: Vec<String>,
    pub extra: BTreeMap<String, Vec<String>>,
}

/// What a subject is matched against. As in RBAC, a ServiceAccount is the user of its full name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Principal {
    User(String),
    Group(String),
}

/// A set of principals that can be asked about a user without allocating.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Principals {
    users: BTreeSet<String>,
    groups: BTreeSet<String>,
}

/// The groups that a ServiceAccount's token implies, beside [`AUTHENTICATED`].
pub fn account_groups(namespace: &str) -> Vec<String> {
    vec!["system:serviceaccounts".into(), format!("system:serviceaccounts:{namespace}")]
}

/// Splits `system:serviceaccount:<namespace>:<name>`.
pub fn service_account(user_name: &str) -> Option<(&str, &str)> {
    let (namespace, name) = user_name.strip_prefix("system:serviceaccount:")?.split_once(':')?;
    (!namespace.is_empty() && !name.is_empty() && !name.contains(':')).then_some((namespace, name))
}

impl User {
    /// As they would authenticate: with the groups that every credential of theirs implies.
    pub fn authenticated(name: &str, groups: &[String]) -> Self {
        let mut implied = service_account(name).map(|it| account_groups(it.0)).unwrap_or_default();
        implied.push(AUTHENTICATED.into());
        implied.retain(|group| !groups.contains(group));
        Self { name: name.into(), groups: [groups, &implied].concat(), ..Self::default() }
    }

    /// One of Kubernetes' own controllers, by its ServiceAccount in `kube-system`.
    pub fn of_kubernetes(account: &str) -> Self {
        Self::authenticated(&format!("system:serviceaccount:kube-system:{account}"), &[])
    }

    pub fn in_group(&self, group: &str) -> bool {
        self.groups.iter().any(|own| own == group)
    }
}

impl Principal {
    /// `None` for a ServiceAccount without its namespace, which must not match a user of that name.
    pub fn of_subject(kind: SubjectKind, name: &str) -> Option<Self> {
        match kind {
            SubjectKind::User => Some(Self::User(name.into())),
            SubjectKind::Group => Some(Self::Group(name.into())),
            SubjectKind::ServiceAccount => service_account(name).map(|_| Self::User(name.into())),
        }
    }

    /// A ServiceAccount subject with no namespace means one in the binding's own.
    pub fn of_binding(subject: &rbac::Subject, binding_namespace: &str) -> Option<Self> {
        match subject.kind.as_str() {
            "User" => Some(Self::User(subject.name.clone())),
            "Group" => Some(Self::Group(subject.name.clone())),
            "ServiceAccount" => {
                let namespace = subject.namespace.as_deref().filter(|name| !name.is_empty());
                let namespace = namespace.unwrap_or(binding_namespace);
                Some(Self::User(format!("system:serviceaccount:{namespace}:{}", subject.name)))
            }
            _ => None,
        }
    }

    /// Whether this is a ServiceAccount of the namespace, or the group of them all.
    pub fn is_account_of(&self, namespace: &str) -> bool {
        match self {
            Self::User(name) => service_account(name).is_some_and(|(home, _)| home == namespace),
            Self::Group(name) => name.strip_prefix("system:serviceaccounts:") == Some(namespace),
        }
    }

    pub fn names(&self, user: &User) -> bool {
        match self {
            Self::User(name) => *name == user.name,
            Self::Group(name) => user.in_group(name),
        }
    }
}

/// A ServiceAccount reads the same whichever way it was written.
impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::User(name) => match service_account(name) {
                Some((namespace, name)) => write!(f, "ServiceAccount {namespace}/{name}"),
                None => write!(f, "User {name}"),
            },
            Self::Group(name) => write!(f, "Group {name}"),
        }
    }
}

impl Principals {
    pub fn iter(&self) -> impl Iterator<Item = Principal> {
        let users = self.users.iter().cloned().map(Principal::User);
        users.chain(self.groups.iter().cloned().map(Principal::Group))
    }

    pub fn name(&self, user: &User) -> bool {
        self.users.contains(&user.name)
            || user.groups.iter().any(|group| self.groups.contains(group))
    }
}

impl FromIterator<Principal> for Principals {
    fn from_iter<I: IntoIterator<Item = Principal>>(principals: I) -> Self {
        let mut set = Self::default();
        for principal in principals {
            match principal {
                Principal::User(name) => set.users.insert(name),
                Principal::Group(name) => set.groups.insert(name),
            };
        }
        set
    }
}
