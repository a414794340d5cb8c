//! The ResourceQuotas and LimitRanges that a Tenant asks for.

use k8s_openapi::api::core::v1::{LimitRangeSpec, ResourceQuotaSpec};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// ResourceQuotas for a tenant's namespaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourceQuotas {
    /// Whether the limits hold for the tenant as a whole or for each namespace.
    #[serde(default)]
    pub scope: QuotaScope,
    /// Each entry becomes one ResourceQuota in each namespace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ResourceQuotaSpec>,
}

/// What a quota's usage is summed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum QuotaScope {
    #[default]
    Tenant,
    Namespace,
}

/// LimitRanges for a tenant's namespaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LimitRanges {
    /// Each entry becomes one LimitRange in each namespace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<LimitRangeSpec>,
}
