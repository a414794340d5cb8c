//! The CapsuleConfiguration: settings that hold for every tenant.

mod admission;
mod sections;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{admission::*, sections::*};
use crate::Subject;

/// Settings that hold for every tenant.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "CapsuleConfiguration")]
#[kube(status = "CapsuleConfigurationStatus", derive = "Default", derive = "PartialEq")]
#[kube(doc = "The cluster-wide settings of multi-tenancy.")]
#[kube(printcolumn(
    name = "Ready",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].status"#
))]
#[kube(printcolumn(
    name = "Status",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Ready")].message"#
))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = ["cacheInvalidation", "enableTLSReconciler", "rbac"]))]
pub struct CapsuleConfigurationSpec {
    /// The subjects that tenancy applies to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<Subject>,
    /// Groups that tenancy applies to; an older form of `users`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub user_groups: Vec<String>,
    /// Users that tenancy applies to; an older form of `users`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub user_names: Vec<String>,
    /// Members of these groups are not tenant users, even if listed as such.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore_user_with_groups: Vec<String>,
    /// Subjects that act as owners of every tenant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub administrators: Vec<Subject>,
    /// Lets owners promote service accounts of their tenant to owners.
    pub allow_service_account_promotion: bool,
    /// Requires namespace names to start with their tenant's name and a dash.
    pub force_tenant_prefix: bool,
    /// Tenants may not create namespaces whose names match this regular expression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protected_namespace_regex: Option<String>,
    /// Node metadata that tenant users may not change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_metadata: Option<NodeMetadata>,
    /// The ClusterRoles that tenancy relies on.
    #[schemars(extend("default" = {}))]
    pub rbac: RbacConfiguration,
    /// The identities under which resources are replicated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impersonation: Option<ImpersonationConfiguration>,
    /// Where events are recorded.
    pub events: EventsConfiguration,
    /// How often caches are rebuilt, as a duration such as `90m`.
    pub cache_invalidation: String,
    /// The admission webhooks to register.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub admission: Option<AdmissionConfiguration>,
    /// Whether the controller issues the webhooks' certificate itself.
    #[serde(rename = "enableTLSReconciler")]
    pub enable_tls_reconciler: bool,
    /// Names of the objects that the webhooks rely on.
    pub overrides: NameOverrides,
}

impl Default for CapsuleConfigurationSpec {
    fn default() -> Self {
        Self {
            users: Vec::new(),
            user_groups: Vec::new(),
            user_names: Vec::new(),
            ignore_user_with_groups: Vec::new(),
            administrators: Vec::new(),
            allow_service_account_promotion: false,
            force_tenant_prefix: false,
            protected_namespace_regex: None,
            node_metadata: None,
            rbac: RbacConfiguration::default(),
            impersonation: None,
            events: EventsConfiguration::default(),
            cache_invalidation: "24h".into(),
            admission: None,
            enable_tls_reconciler: false,
            overrides: NameOverrides::default(),
        }
    }
}

/// What the controller last saw of the configuration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CapsuleConfigurationStatus {
    /// Every tenant user, including those added by TenantOwners.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<Subject>,
    /// The names of all Tenants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tenants: Vec<String>,
    /// The outcome of the last reconciliation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}
