//! The mutation that attaches a ListenerSet to its Gateway.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Open;

/// Properties to set on the objects that route traffic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IngressMutation {
    /// Properties of ListenerSets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listener_sets: Option<Open<ListenerSetMutation>>,
}

/// Properties to set on a ListenerSet that is created or updated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenerSetMutation {
    /// Its `spec.parentRef`, as a whole. `merge` sets it only where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_ref: Option<Open<ParentReference>>,
}

/// The Gateway that a ListenerSet attaches to. It is not looked up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ParentReference {
    /// Its name, which is required.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its namespace; the ListenerSet's own if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its API group: `gateway.networking.k8s.io` if absent, and the core group if empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its kind; `Gateway` if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

impl IngressMutation {
    pub fn parent_ref(&self) -> Option<&ParentReference> {
        Some(&self.listener_sets.as_ref()?.known.parent_ref.as_ref()?.known)
    }
}

impl ParentReference {
    pub fn group(&self) -> &str {
        self.group.as_deref().unwrap_or("gateway.networking.k8s.io")
    }

    pub fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or("Gateway")
    }
}
