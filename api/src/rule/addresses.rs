//! The rule families that match IP addresses: in NetworkPolicies, and among a Service's external ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Open;

/// Network objects to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NetworkRule {
    /// Matches the addresses that NetworkPolicies grant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policies: Option<Open<NetworkPolicyRule>>,
}

/// Addresses that a NetworkPolicy grants. Each direction has its own verdicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NetworkPolicyRule {
    /// Matches the sources of incoming traffic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ingress: Option<Open<PeerRule>>,
    /// Matches the destinations of outgoing traffic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub egress: Option<Open<PeerRule>>,
}

/// Addresses of the peers in one direction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PeerRule {
    /// At most 64 distinct CIDR ranges, each with its length. With none, nothing is constrained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cidrs: Option<Vec<String>>,
}

/// Entries of a Service's `spec.externalIPs`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExternalIpRule {
    /// Addresses and CIDR ranges. With none, a deny matches every address, and other actions none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cidrs: Option<Vec<String>>,
}
