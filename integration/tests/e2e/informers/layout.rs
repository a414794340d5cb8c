//! The test's own model of who has been granted what, and of what each user therefore sees.

use std::collections::BTreeMap;

/// User 0 is the operator, a ServiceAccount with a ClusterRoleBinding. User 1 is granted by name
/// and user 2 through a group.
pub const USERS: usize = 3;
pub const OPERATOR: usize = 0;
/// Tenant 0 is always the operator's. Nobody is granted anything in the last.
pub const TENANTS: usize = 5;
/// The node pools that Tenants select. One more pool is nobody's.
pub const POOLS: usize = 4;
/// Where the operator's ServiceAccount lives.
pub const HOME: &str = "home";

#[derive(Clone, Debug)]
pub struct Layout {
    pub tenants: Vec<Tenant>,
    pub namespaces: BTreeMap<String, Namespace>,
    /// Deleted and not yet seen to be gone. A later grant still covers them.
    pub terminating: BTreeMap<String, Namespace>,
    /// Whether [`Role::Fickle`] lets one read ConfigMaps at present.
    pub fickle_reads: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Tenant {
    pub owners: BTreeMap<usize, Role>,
    /// Its `additionalRoleBindings`.
    pub members: BTreeMap<usize, Role>,
    pub pool: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Namespace {
    pub tenant: Option<usize>,
    /// Tells apart the namespaces that have had one name.
    pub born: usize,
    /// Neither moved nor deleted, nor opened to a user who is barred from its Tenant.
    pub pinned: bool,
    pub bindings: BTreeMap<usize, Binding>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub role: Role,
    /// Has the label that reflects it into lists across namespaces.
    pub labelled: bool,
}

/// A ClusterRole, by what it allows on ConfigMaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Reader,
    Blind,
    Fickle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ConfigMaps,
    Namespaces,
    Nodes,
}

/// Each user is kept out of a Tenant that the others use, and everyone out of the last.
pub fn is_barred(user: usize, tenant: usize) -> bool {
    tenant == user + 1 || tenant == TENANTS - 1
}

impl Layout {
    pub fn initial() -> Self {
        let mut tenants: Vec<_> = (0..TENANTS)
            .map(|tenant| Tenant { pool: tenant % POOLS, ..Tenant::default() })
            .collect();
        for (tenant, user) in [(0, OPERATOR), (1, 1), (2, 2)] {
            tenants[tenant].owners.insert(user, Role::Reader);
        }
        let mut namespaces = BTreeMap::new();
        let mut add = |name: String, tenant, pinned| {
            namespaces.insert(name, Namespace { tenant, pinned, ..Namespace::default() });
        };
        add(HOME.into(), Some(0), true);
        add("commons".into(), None, true);
        for tenant in 1..TENANTS {
            add(format!("pinned-{tenant}"), Some(tenant), true);
            add(format!("loose-{tenant}"), Some(tenant), false);
        }
        Self { tenants, namespaces, terminating: BTreeMap::new(), fickle_reads: true }
    }

    /// Whether the Namespace is in the user's view.
    pub fn shows(&self, user: usize, namespace: &Namespace) -> bool {
        self.tenant_roles(user, namespace).next().is_some()
            || namespace.bindings.contains_key(&user)
    }

    pub fn shows_config_maps(&self, user: usize, namespace: &Namespace) -> bool {
        let binding = namespace.bindings.get(&user);
        let counts = self.tenant_roles(user, namespace).next().is_some()
            || binding.is_some_and(|binding| binding.labelled);
        let mut roles = self.tenant_roles(user, namespace).chain(binding.map(|it| it.role));
        let reads = |role| role == Role::Reader || role == Role::Fickle && self.fickle_reads;
        counts && (user == OPERATOR || roles.any(reads))
    }

    /// The pools whose Nodes the user sees.
    pub fn pools(&self, user: usize) -> impl Iterator<Item = usize> {
        let theirs = (self.tenants.iter())
            .filter(move |it| it.owners.contains_key(&user) || it.members.contains_key(&user));
        theirs.map(|tenant| tenant.pool)
    }

    fn tenant_roles(&self, user: usize, namespace: &Namespace) -> impl Iterator<Item = Role> {
        let tenant = namespace.tenant.map(|tenant| &self.tenants[tenant]);
        let grants = tenant.into_iter().flat_map(|tenant| [&tenant.owners, &tenant.members]);
        grants.filter_map(move |grants| grants.get(&user).copied())
    }
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::ConfigMaps, Self::Namespaces, Self::Nodes];

    pub fn resource(self) -> &'static str {
        match self {
            Self::ConfigMaps => "configmaps",
            Self::Namespaces => "namespaces",
            Self::Nodes => "nodes",
        }
    }
}
