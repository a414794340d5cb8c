//! A Tenant's limits on Services, Ingresses and Gateways, and its NetworkPolicies.

use k8s_openapi::api::networking::v1::NetworkPolicySpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AdditionalMetadata, AllowedNames, DefaultedClasses, ForbiddenKeys};

/// Limits on a tenant's Services.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServiceOptions {
    /// Labels and annotations put on every Service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_metadata: Option<AdditionalMetadata>,
    /// The Service types that may be created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_services: Option<AllowedServices>,
    /// The addresses that `spec.externalIPs` may hold.
    #[serde(rename = "externalIPs")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_ips: Option<ExternalIps>,
    /// Labels that a Service may not carry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden_labels: Option<ForbiddenKeys>,
    /// Annotations that a Service may not carry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden_annotations: Option<ForbiddenKeys>,
}

/// A switch for each Service type that reaches outside the cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AllowedServices {
    /// Allows Services of type ExternalName.
    pub external_name: bool,
    /// Allows Services of type LoadBalancer.
    pub load_balancer: bool,
    /// Allows Services of type NodePort.
    pub node_port: bool,
}

impl Default for AllowedServices {
    fn default() -> Self {
        Self { external_name: true, load_balancer: true, node_port: true }
    }
}

/// The external addresses open to a tenant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExternalIps {
    /// Addresses and CIDR ranges; an empty list allows none.
    pub allowed: Vec<String>,
}

/// Limits on a tenant's Ingresses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IngressOptions {
    /// The IngressClasses that may be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_classes: Option<DefaultedClasses>,
    /// The hostnames that may be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_hostnames: Option<AllowedNames>,
    /// Allows hostnames that start with `*`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_wildcard_hostnames: Option<bool>,
    /// Where two Ingresses may not share a hostname and path.
    #[serde(default)]
    pub hostname_collision_scope: CollisionScope,
}

/// How widely a hostname and path must be unique.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum CollisionScope {
    Cluster,
    Tenant,
    Namespace,
    #[default]
    Disabled,
}

/// Limits on a tenant's Gateways.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GatewayOptions {
    /// The GatewayClasses that may be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_classes: Option<DefaultedClasses>,
}

/// NetworkPolicies for a tenant's namespaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NetworkPolicies {
    /// Each entry becomes one NetworkPolicy in each namespace.
    #[schemars(transform = crate::schema::narrow_integers)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<NetworkPolicySpec>,
}
