//! The rule family for the PodDisruptionBudgets that select a workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Open};

/// Limits on the PodDisruptionBudgets that select a workload. Each field has its own verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DisruptionBudgetRule {
    /// Whether several budgets may select one workload. Allow matches the workloads that comply,
    /// and deny and audit those that do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_overlap: Option<bool>,
    /// How many of a controller's replicas each budget must let go at once; matched in the same
    /// way. Needs the target deployment, statefulset, replicaset or replicationcontroller.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evictable_replicas: Option<Open<Bounds>>,
    /// AlwaysAllow or IfHealthyBudget, to match. A budget that names none has IfHealthyBudget.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unhealthy_pod_eviction_policies: Vec<String>,
}
