//! The smaller sections of a CapsuleConfiguration, with their defaults.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ForbiddenKeys;

/// The ClusterRoles that tenancy relies on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RbacConfiguration {
    /// The name of the ClusterRole that allows deleting a namespace.
    pub deleter: String,
    /// The name of the ClusterRole that allows creating namespaces.
    pub provisioner: String,
    /// ClusterRoles bound to administrators in every tenant.
    pub administration_cluster_roles: Vec<String>,
    /// ClusterRoles bound to service accounts promoted to owners.
    pub promotion_cluster_roles: Vec<String>,
}

impl Default for RbacConfiguration {
    fn default() -> Self {
        let (deleter, provisioner) = ("capsule-namespace-deleter", "capsule-namespace-provisioner");
        Self {
            deleter: deleter.into(),
            provisioner: provisioner.into(),
            administration_cluster_roles: vec![deleter.into()],
            promotion_cluster_roles: vec![provisioner.into(), deleter.into()],
        }
    }
}

/// Node metadata that tenant users may not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeMetadata {
    /// Protected labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden_labels: Option<ForbiddenKeys>,
    /// Protected annotations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden_annotations: Option<ForbiddenKeys>,
}

/// How to reach the API server as a service account, and as which one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ImpersonationConfiguration {
    /// The API server's address for impersonated requests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    /// Accepts any certificate from that address.
    pub skip_tls_verify: bool,
    /// The Secret that holds the endpoint's CA.
    #[schemars(length(max = 63))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_secret_name: Option<String>,
    /// The namespace of that Secret.
    #[schemars(length(max = 253))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_secret_namespace: Option<String>,
    /// The key of the CA in that Secret.
    pub ca_secret_key: String,
    /// The service account for GlobalTenantResources that name none.
    #[schemars(length(max = 63))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub global_default_service_account: Option<String>,
    /// The namespace of that service account.
    #[schemars(length(max = 253))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub global_default_service_account_namespace: Option<String>,
    /// The service account for TenantResources that name none, in their own namespace.
    #[schemars(length(max = 63))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant_default_service_account: Option<String>,
}

impl Default for ImpersonationConfiguration {
    fn default() -> Self {
        Self {
            endpoint: None,
            skip_tls_verify: false,
            ca_secret_name: None,
            ca_secret_namespace: None,
            ca_secret_key: "ca.crt".into(),
            global_default_service_account: None,
            global_default_service_account_namespace: None,
            tenant_default_service_account: None,
        }
    }
}

/// Where events are recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct EventsConfiguration {
    /// The namespace for events about cluster-scoped objects.
    pub namespace: String,
}

impl Default for EventsConfiguration {
    fn default() -> Self {
        Self { namespace: "default".into() }
    }
}

/// Names of the objects that the webhooks rely on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = [
    "TLSSecretName",
    "mutatingWebhookConfigurationName",
    "validatingWebhookConfigurationName",
]))]
pub struct NameOverrides {
    /// The Secret with the serving certificate.
    #[serde(rename = "TLSSecretName")]
    pub tls_secret_name: String,
    /// The MutatingWebhookConfiguration.
    pub mutating_webhook_configuration_name: String,
    /// The ValidatingWebhookConfiguration.
    pub validating_webhook_configuration_name: String,
}

impl Default for NameOverrides {
    fn default() -> Self {
        Self {
            tls_secret_name: "capsule-tls".into(),
            mutating_webhook_configuration_name: "capsule-mutating-webhook-configuration".into(),
            validating_webhook_configuration_name: "capsule-validating-webhook-configuration"
                .into(),
        }
    }
}
