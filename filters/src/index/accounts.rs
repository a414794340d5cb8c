//! The ServiceAccounts that carry a promotion label, and what a namespace's accounts stand for.

use std::{collections::BTreeMap, sync::Arc};

use super::{ByPrincipal, Snapshot, TenantFacts, TenantRef, update::replace_within};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promotion {
    ToOwner,
    /// To the roles of the Tenant's `rules[].permissions.promotions`.
    ByRules,
}

#[derive(Debug, PartialEq, Eq)]
pub struct AccountFacts {
    /// The name that it authenticates with.
    pub user: String,
    pub labels: BTreeMap<String, String>,
}

impl Promotion {
    pub const BOTH: [Self; 2] = [Self::ToOwner, Self::ByRules];
    /// The only value with which a label promotes.
    pub const VALUE: &str = "true";

    pub fn label(self) -> &'static str {
        match self {
            Self::ToOwner => "owner.projectcapsule.dev/promote",
            Self::ByRules => "projectcapsule.dev/promote",
        }
    }

    pub fn is_on(self, labels: &BTreeMap<String, String>) -> bool {
        labels.get(self.label()).is_some_and(|value| value == Self::VALUE)
    }
}

impl Snapshot {
    /// Takes in the labels of a ServiceAccount, as far as they bear on one kind of promotion.
    pub fn set_account(
        &mut self,
        promotion: Promotion,
        (namespace, name): (&str, &str),
        labels: Option<BTreeMap<String, String>>,
    ) {
        let user = format!("{}{name}", user_prefix(namespace));
        let account =
            labels.filter(|it| promotion.is_on(it)).map(|labels| AccountFacts { user, labels });
        let accounts = &mut self.accounts[promotion as usize];
        replace_within(accounts, namespace, name, account.map(Arc::new));
        if let Some(tenant) = self.namespace(namespace).and_then(|it| it.tenant.clone()) {
            self.refresh_tenant(&tenant.name, None);
        }
    }

    /// The Tenants that a ServiceAccount of this namespace would own, by name or by its group.
    pub fn tenants_owned_from(&self, namespace: &str) -> impl Iterator<Item = &Arc<TenantFacts>> {
        self.tenants_by_owner.mentioning_accounts_of(namespace).filter_map(|name| self.tenant(name))
    }

    /// Whether a ServiceAccount of this namespace would be an administrator, or be ignored.
    pub fn exempts_accounts_of(&self, namespace: &str) -> bool {
        self.settings.exempt.iter().any(|principal| principal.is_account_of(namespace))
    }

    /// None, unless the configuration allows promotion.
    pub(super) fn promoted(
        &self,
        tenant: &TenantRef,
        promotion: Promotion,
    ) -> impl Iterator<Item = &Arc<AccountFacts>> {
        let accounts = &self.accounts[promotion as usize];
        let is_on = self.settings.spec.allow_service_account_promotion && !accounts.is_empty();
        let namespaces = self.namespaces_by_tenant.get(tenant).filter(|_| is_on);
        let found = namespaces.into_iter().flatten().filter_map(|name| accounts.get(name));
        found.flat_map(|by_name| by_name.values())
    }
}

impl ByPrincipal {
    pub(super) fn mentioning_accounts_of(&self, namespace: &str) -> impl Iterator<Item = &String> {
        let prefix = user_prefix(namespace);
        let users = self.users.range(prefix.clone()..);
        let by_name = users.take_while(move |(user, _)| user.starts_with(&prefix)).map(|it| it.1);
        by_name.chain(self.groups.get(&group(namespace))).flatten()
    }
}

fn user_prefix(namespace: &str) -> String {
    format!("system:serviceaccount:{namespace}:")
}

fn group(namespace: &str) -> String {
    format!("system:serviceaccounts:{namespace}")
}
