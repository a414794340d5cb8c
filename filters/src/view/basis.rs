//! What a right rests on.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis<'a> {
    Owner {
        tenant: &'a str,
    },
    /// The `proxySettings` of the Tenant's owner at this position.
    OwnerSettings {
        tenant: &'a str,
        owner: usize,
    },
    /// The Tenant binds them, by `additionalRoleBindings`, a rule or a promotion.
    Member {
        tenant: &'a str,
    },
    Shared {
        tenant: &'a str,
        namespace: &'a str,
        setting: &'a str,
    },
    Reflected {
        namespace: &'a str,
        binding: &'a str,
    },
    Global {
        settings: &'a str,
        rule: usize,
    },
    /// The namespaces of all their other grants together.
    Namespaces,
}

impl fmt::Display for Basis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Owner { tenant } => write!(f, "owner of Tenant {tenant}"),
            Self::OwnerSettings { tenant, owner } => {
                write!(f, "Tenant {tenant}, spec.owners[{owner}].proxySettings")
            }
            Self::Namespaces => f.write_str("it selects only namespaces that they see"),
            Self::Member { tenant } => write!(f, "bound by Tenant {tenant}"),
            Self::Shared { tenant, namespace, setting } => {
                write!(f, "ProxySetting {namespace}/{setting} of Tenant {tenant}")
            }
            Self::Reflected { namespace, binding } => {
                write!(f, "RoleBinding {namespace}/{binding}")
            }
            Self::Global { settings, rule } => {
                write!(f, "GlobalProxySettings {settings}, spec.rules[{rule}]")
            }
        }
    }
}
