//! Where a grant is written down.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// At this position in `spec.owners`.
    Owner(usize),
    OwnerProxySettings(usize),
    TenantOwner(String),
    Administrators,
    /// The label on a ServiceAccount that makes it an owner.
    OwnerPromotion,
    AdditionalRoleBinding(usize),
    RuleBinding {
        rule: usize,
        position: usize,
    },
    RulePromotion {
        rule: usize,
        position: usize,
    },
    GlobalTenantResource(String),
    TenantResource {
        namespace: String,
        name: String,
    },
    /// One that neither the Tenant nor a replication has made, or that we cannot take away.
    RoleBinding(String),
    /// One that the Tenant does not ask for, and that the controller will delete or repair.
    Withdrawn(String),
    ProxySetting {
        namespace: String,
        name: String,
    },
    GlobalProxySettings {
        name: String,
        rule: usize,
    },
}

impl Source {
    /// Whether it is an object in one of the Tenant's namespaces, which no change of the Tenant
    /// takes away. Nothing tells whether a tenant or an administrator wrote it.
    pub fn is_tenant_made(&self) -> bool {
        matches!(
            self,
            Self::RoleBinding(_) | Self::TenantResource { .. } | Self::ProxySetting { .. }
        )
    }

    /// One word, for programs.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Owner(_) => "Owner",
            Self::OwnerProxySettings(_) => "OwnerProxySettings",
            Self::TenantOwner(_) => "TenantOwner",
            Self::Administrators => "Administrator",
            Self::OwnerPromotion => "OwnerPromotion",
            Self::AdditionalRoleBinding(_) => "AdditionalRoleBinding",
            Self::RuleBinding { .. } => "RuleBinding",
            Self::RulePromotion { .. } => "RulePromotion",
            Self::GlobalTenantResource(_) => "GlobalTenantResource",
            Self::TenantResource { .. } => "TenantResource",
            Self::RoleBinding(_) => "RoleBinding",
            Self::Withdrawn(_) => "WithdrawnRoleBinding",
            Self::ProxySetting { .. } => "ProxySetting",
            Self::GlobalProxySettings { .. } => "GlobalProxySettings",
        }
    }
}

/// In words that are short enough to wrap in a table.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Owner(position) => write!(f, "spec.owners[{position}]"),
            Self::OwnerProxySettings(owner) => write!(f, "spec.owners[{owner}].proxySettings"),
            Self::Administrators => f.write_str("configured administrator"),
            Self::OwnerPromotion => f.write_str("promoted to owner"),
            Self::AdditionalRoleBinding(position) => {
                write!(f, "spec.additionalRoleBindings[{position}]")
            }
            Self::RuleBinding { rule, position } => {
                write!(f, "spec.rules[{rule}], bindings[{position}]")
            }
            Self::RulePromotion { rule, position } => {
                write!(f, "spec.rules[{rule}], promotions[{position}]")
            }
            Self::TenantOwner(name) | Self::GlobalTenantResource(name) => {
                write!(f, "{} {name}", self.kind())
            }
            Self::RoleBinding(name) | Self::Withdrawn(name) => write!(f, "RoleBinding {name}"),
            Self::TenantResource { namespace, name } | Self::ProxySetting { namespace, name } => {
                write!(f, "{} {namespace}/{name}", self.kind())
            }
            Self::GlobalProxySettings { name, rule } => {
                write!(f, "GlobalProxySettings {name}, spec.rules[{rule}]")
            }
        }
    }
}
