//! Whose rights a replication reads and writes with.

use tenantgate_api::AccountReference;

use super::{Definition, Replication};
use crate::{
    authorship::{self, author_of},
    index::Snapshot,
    user::{AUTHENTICATED, User, account_groups},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    Ourselves,
    Author(User),
    Account {
        account: AccountReference,
        /// Who named it in a TenantResource, and so must be allowed to impersonate it.
        chosen_by: Option<User>,
    },
}

impl Identity {
    pub fn of(replication: &Replication, snapshot: &Snapshot) -> Result<Self, String> {
        let defaults = snapshot.settings().spec.impersonation.clone().unwrap_or_default();
        let given = |name: Option<String>| name.filter(|name| !name.is_empty());
        let account = |namespace, name, chosen_by| Self::Account {
            account: AccountReference { namespace, name },
            chosen_by,
        };
        match &replication.definition {
            Definition::Global(spec) => {
                let name = given(defaults.global_default_service_account);
                let namespace = given(defaults.global_default_service_account_namespace);
                match (spec.service_account.clone(), namespace, name) {
                    (Some(named), ..) => Ok(account(named.namespace, named.name, None)),
                    (None, Some(namespace), Some(name)) => Ok(account(namespace, name, None)),
                    (None, _, None) => Ok(Self::Ourselves),
                    // Falling back to our own rights would be the opposite of what was meant.
                    (None, None, Some(_)) => Err("the configuration has a \
                        globalDefaultServiceAccount but no globalDefaultServiceAccountNamespace"
                        .into()),
                }
            }
            Definition::Local(resource) => {
                let home = replication.namespace().unwrap_or_default().to_owned();
                let author = || author_of(resource, snapshot).ok_or_else(unknown_author);
                match (
                    &resource.spec.service_account,
                    given(defaults.tenant_default_service_account),
                ) {
                    (Some(named), _) => Ok(account(home, named.name.clone(), Some(author()?))),
                    (None, Some(name)) => Ok(account(home, name, None)),
                    (None, None) => author().map(Self::Author),
                }
            }
            Definition::Unreadable(cause) => Err(format!("the spec cannot be read: {cause}")),
        }
    }

    /// `None` for ourselves.
    pub fn user(&self) -> Option<User> {
        match self {
            Self::Ourselves => None,
            Self::Author(author) => Some(author.clone()),
            Self::Account { account: AccountReference { namespace, name }, .. } => Some(User {
                name: format!("system:serviceaccount:{namespace}:{name}"),
                groups: [account_groups(namespace), vec![AUTHENTICATED.into()]].concat(),
                ..User::default()
            }),
        }
    }
}

fn unknown_author() -> String {
    format!(
        "its author is unknown, because it was not written through Tenantgate's proxy or webhook; \
         to lend it your rights, set its annotation {} to \"me\" through either",
        authorship::ANNOTATION
    )
}
