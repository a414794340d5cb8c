//! Whom each Tenant binds in each of its namespaces, beside its owners, and to which roles.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Snapshot, TenantFacts,
    update::{relink, replace},
};
use crate::{bindings::Granted, user::User};

impl Snapshot {
    pub fn granted_in(&self, namespace: &str) -> Option<&Granted> {
        self.granted.get(namespace).map(|granted| &**granted)
    }

    /// Where a Tenant binds the user by `additionalRoleBindings`, a rule or a promotion. It is read
    /// from the Tenants, so a RoleBinding that only looks like ours adds nothing.
    pub fn namespaces_binding(&self, user: &User) -> BTreeSet<&String> {
        self.namespaces_by_member.mentioning(user).collect()
    }

    /// The ClusterRoles that the Tenant binds and that do not exist, but for the one that we make.
    pub fn missing_roles<'a>(&'a self, tenant: &'a TenantFacts) -> BTreeSet<&'a String> {
        let namespaces = self.namespaces_of(&tenant.reference);
        let rendered = namespaces.filter_map(|it| self.granted_in(&it.name)).flat_map(roles);
        let all = tenant.roles().chain(rendered);
        all.filter(|it| self.cluster_role(it).is_none() && **it != self.settings.roles.deleter)
            .collect()
    }

    /// The names of the Tenants that bind a role, some perhaps twice.
    pub(super) fn tenants_binding(&self, role: &str) -> impl Iterator<Item = &String> {
        let namespaces = self.namespaces_by_role.get(role).into_iter().flatten();
        let rendering = namespaces.filter_map(|name| self.namespace(name)?.tenant.as_ref());
        self.tenants_by_role.get(role).into_iter().flatten().chain(rendering.map(|it| &it.name))
    }

    pub(super) fn refresh_grants(&mut self, name: &str) {
        let new = self.namespace(name).and_then(|namespace| {
            let tenant = self.tenant_of(namespace)?;
            Some(tenant.grants().granted(tenant, namespace)).filter(|it| *it != Granted::default())
        });
        if self.granted_in(name) == new.as_ref() {
            return;
        }
        let new = new.map(Arc::new);
        let old = replace(&mut self.granted, name, new.clone());
        let (old, new) = (old.as_deref().into_iter(), new.as_deref().into_iter());
        let members = [old.clone(), new.clone()].map(|it| it.flat_map(|it| it.principals(name)));
        let [former, current] = members;
        self.namespaces_by_member.replace(name, former, current);
        relink(&mut self.namespaces_by_role, name, old.flat_map(roles), new.flat_map(roles));
    }
}

fn roles(granted: &Granted) -> impl Iterator<Item = &String> {
    granted.entries.iter().map(|entry| &entry.cluster_role_name)
}
