//! Users, groups and service accounts, as the resources name them.

use std::{collections::BTreeMap, fmt};

use k8s_openapi::api::rbac;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A user, group or service account.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    /// What the name refers to.
    pub kind: SubjectKind,
    /// The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service account.
    pub name: String,
}

/// What a subject's name refers to.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub enum SubjectKind {
    User,
    Group,
    ServiceAccount,
}

impl fmt::Display for SubjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::User => "User",
            Self::Group => "Group",
            Self::ServiceAccount => "ServiceAccount",
        })
    }
}

/// Binds a ClusterRole to subjects inside a tenant's namespaces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdditionalRoleBinding {
    /// The ClusterRole to bind.
    pub cluster_role_name: String,
    /// Who receives the role.
    #[schemars(length(min = 1))]
    pub subjects: Vec<rbac::v1::Subject>,
    /// Labels for the RoleBinding.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Annotations for the RoleBinding.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}
