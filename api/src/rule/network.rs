//! The rule families for Services and for the kinds that carry hostnames.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ExternalIpRule, Lenient, Matcher, Open};

/// Properties of a Service to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServiceRule {
    /// Service types to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<ServiceType>,
    /// Matches the external addresses of Services of any type.
    #[serde(rename = "externalIPs", skip_serializing_if = "Option::is_none")]
    pub external_ips: Option<Lenient<Open<ExternalIpRule>>>,
    /// Matches the targets of ExternalName Services.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_names: Option<ExternalNameRule>,
    /// Matches the addresses of LoadBalancer Services.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_balancers: Option<LoadBalancerRule>,
    /// Matches node ports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_ports: Option<NodePortRule>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// The type of a Service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum ServiceType {
    #[serde(rename = "ClusterIP")]
    ClusterIp,
    NodePort,
    LoadBalancer,
    ExternalName,
}

/// Targets of ExternalName Services.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExternalNameRule {
    /// Hostnames to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hostnames: Vec<Matcher>,
}

/// Addresses of LoadBalancer Services.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoadBalancerRule {
    /// Address ranges to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cidrs: Vec<String>,
}

/// Node ports of Services.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodePortRule {
    /// Port ranges to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<PortRange>,
}

/// A range of ports, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PortRange {
    /// The lowest port.
    #[schemars(range(min = 1, max = 65535))]
    pub from: i32,
    /// The highest port.
    #[schemars(range(min = 1, max = 65535))]
    pub to: i32,
}

/// Hostnames to match, and the kinds to look for them in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IngressRule {
    /// The kinds covered.
    #[schemars(length(min = 1))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<IngressType>,
    /// Hostnames to match.
    #[schemars(length(min = 1))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hostnames: Vec<Matcher>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// A kind that carries hostnames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum IngressType {
    Ingress,
    Route,
    ListenerSet,
    #[serde(rename = "HTTPRoute")]
    HttpRoute,
    Gateway,
    #[serde(rename = "TLSRoute")]
    TlsRoute,
    #[serde(rename = "GRPCRoute")]
    GrpcRoute,
}
