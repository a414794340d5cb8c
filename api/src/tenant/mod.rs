//! The Tenant: a group of namespaces, its owners and the limits they work under.

mod classes;
mod namespaces;
mod network;
mod permissions;
mod quotas;
mod status;

use std::collections::BTreeMap;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::{classes::*, namespaces::*, network::*, permissions::*, quotas::*, status::*};
use crate::{AdditionalMetadata, AdditionalRoleBinding, Owner, Rule};

/// Who owns the tenant and what they may do in it.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "capsule.clastix.io", version = "v1beta2", kind = "Tenant")]
#[kube(shortname = "tnt", status = "TenantStatus", derive = "Default", derive = "PartialEq")]
#[kube(doc = "A group of namespaces with shared owners and limits.")]
#[kube(printcolumn(
    name = "State",
    type_ = "string",
    json_path = r#".status.conditions[?(@.type=="Cordoned")].reason"#
))]
#[kube(printcolumn(
    name = "Namespace quota",
    type_ = "integer",
    json_path = ".spec.namespaceOptions.quota"
))]
#[kube(printcolumn(name = "Namespace count", type_ = "integer", json_path = ".status.size"))]
#[kube(printcolumn(name = "Node selector", type_ = "string", json_path = ".spec.nodeSelector"))]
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
#[serde(rename_all = "camelCase")]
// The API server fills in a missing spec, which the derive could not read.
#[schemars(extend("default" = {}))]
pub struct TenantSpec {
    /// The subjects that create and administer the tenant's namespaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<Owner>,
    /// Further ways to become an owner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Permissions>,
    /// RoleBindings kept in every namespace, besides those of the owners.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additional_role_bindings: Vec<AdditionalRoleBinding>,
    /// Freezes the tenant: its users can no longer create, change or delete anything in it.
    #[serde(default)]
    pub cordoned: bool,
    /// Refuses deletion of the Tenant.
    #[serde(default)]
    pub prevent_deletion: bool,
    /// Whether namespace names must start with the tenant's name and a dash. Overrides the
    /// CapsuleConfiguration's setting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force_tenant_prefix: Option<bool>,
    /// How many namespaces the tenant may have, and their metadata.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_options: Option<NamespaceOptions>,
    /// Policies for chosen namespaces and subjects, applied in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// Any values of your own, for use in templates.
    #[schemars(schema_with = "crate::schema::free_form")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// Labels of the nodes that the tenant's Pods run on.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub node_selector: BTreeMap<String, String>,
    /// Settings for the tenant's Pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_options: Option<PodOptions>,
    /// The registries that images may come from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container_registries: Option<AllowedNames>,
    /// The pull policies that containers may use; any, if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub image_pull_policies: Vec<ImagePullPolicy>,
    /// Limits on the tenant's Services.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_options: Option<ServiceOptions>,
    /// Limits on the tenant's Ingresses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ingress_options: Option<IngressOptions>,
    /// Limits on the tenant's Gateways.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gateway_options: Option<GatewayOptions>,
    /// The StorageClasses that claims may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_classes: Option<DefaultedClasses>,
    /// The PriorityClasses that Pods may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority_classes: Option<DefaultedClasses>,
    /// The RuntimeClasses that Pods may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_classes: Option<DefaultedClasses>,
    /// The DeviceClasses that resource claims may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_classes: Option<AllowedClasses>,
    /// ResourceQuotas kept in every namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_quotas: Option<ResourceQuotas>,
    /// LimitRanges kept in every namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_ranges: Option<LimitRanges>,
    /// NetworkPolicies kept in every namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network_policies: Option<NetworkPolicies>,
}

/// Settings for a tenant's Pods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodOptions {
    /// Labels and annotations put on every Pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_metadata: Option<AdditionalMetadata>,
}

/// When the kubelet pulls an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum ImagePullPolicy {
    Always,
    Never,
    IfNotPresent,
}
