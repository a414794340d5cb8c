//! The subjects that stand for far more people than one tenant has.

use std::fmt;

use crate::{
    index::{DEFAULT_USER_GROUP, Settings},
    user::{AUTHENTICATED, Principal},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowd {
    Anonymous,
    Authenticated,
    ServiceAccounts,
    TenantUsers,
}

impl Crowd {
    pub fn of(subject: &Principal, settings: &Settings) -> Option<Self> {
        match subject {
            Principal::User(name) => (name == "system:anonymous").then_some(Self::Anonymous),
            Principal::Group(name) => match name.as_str() {
                "system:unauthenticated" => Some(Self::Anonymous),
                AUTHENTICATED => Some(Self::Authenticated),
                "system:serviceaccounts" => Some(Self::ServiceAccounts),
                _ => (common_group(settings).as_ref() == Some(name)).then_some(Self::TenantUsers),
            },
        }
    }
}

impl fmt::Display for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anonymous => "anyone with no credential",
            Self::Authenticated => "every authenticated user",
            Self::ServiceAccounts => "every ServiceAccount",
            Self::TenantUsers => "every tenant user",
        })
    }
}

/// The group that all tenant users are in: the default one, or the only one where no person is
/// named beside it. Any other may be one team's.
fn common_group(settings: &Settings) -> Option<String> {
    let is_person = |it| matches!(it, Principal::User(name) if !name.starts_with("system:"));
    let mut groups = groups_of_people(settings);
    match groups.len() {
        1 if !settings.users.iter().any(is_person) => groups.pop(),
        _ => groups.into_iter().find(|name| name == DEFAULT_USER_GROUP),
    }
}

/// The groups of tenant users, but for those that Kubernetes assigns.
pub(super) fn groups_of_people(settings: &Settings) -> Vec<String> {
    let groups = settings.users.iter().filter_map(|principal| match principal {
        Principal::Group(name) if !name.starts_with("system:") => Some(name),
        _ => None,
    });
    groups.collect()
}
