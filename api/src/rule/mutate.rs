//! An entry of a rule's `mutate` list. An absent or null property leaves the object alone, which
//! an empty one need not, so every property is an `Option`. Values that may be templates are plain
//! strings, and are checked once they are rendered.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{IngressMutation, Lenient, Open, RuleCondition, WorkloadTarget};

/// Properties to set on new objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mutation {
    /// How each property meets the value that the object has.
    #[serde(default)]
    pub action: MutationAction,
    /// The entry applies only if all of these hold, after the entries before it.
    #[schemars(length(max = 64))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<RuleCondition>,
    /// Properties of Pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workloads: Option<WorkloadMutation>,
    /// Properties of ResourceClaims and their templates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub devices: Option<DeviceMutation>,
    /// Properties of ListenerSets, which are set on updates too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ingress: Option<Lenient<Open<IngressMutation>>>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// Whether a property is combined with the object's value, or takes its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MutationAction {
    #[default]
    Merge,
    Replace,
}

/// Properties to set on a new Pod, or on a new ephemeral container.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkloadMutation {
    /// `pod`, which is the default and includes every container, or some of its container lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<WorkloadTarget>,
    /// Where the Pod may run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<PlacementMutation>,
    /// How the Pod is confined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security: Option<SecurityMutation>,
    /// How its images are pulled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registries: Option<RegistryMutation>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// Where a Pod may run. Under `replace`, an empty map or list clears its field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacementMutation {
    /// The scheduler's name. Only `replace` overrides `default-scheduler`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduler: Option<String>,
    /// Node labels, merged by key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_selector: Option<BTreeMap<String, String>>,
    /// Merged by key, operator, value and effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerations: Option<Vec<PodFragment>>,
    /// Merged by `topologyKey` and `whenUnsatisfiable`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology_spread_constraints: Option<Vec<PodFragment>>,
    /// Under `merge`, required on top of the Pod's own. Under `replace`, all of its affinity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<PodFragment>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// How a Pod is confined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SecurityMutation {
    /// Set on each targeted container, under either action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_only_root_filesystem: Option<bool>,
    /// Set under either action. False gives the Pod a user namespace of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_users: Option<bool>,
    /// The Pod's seccomp profile. `merge` sets it only where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seccomp_profile: Option<PodFragment>,
    /// The Pod's AppArmor profile. `merge` sets it only where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_armor_profile: Option<PodFragment>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// How a Pod's images are pulled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RegistryMutation {
    /// Always, IfNotPresent or Never. Set on each targeted container, under either action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_pull_policy: Option<String>,
    /// Secrets in the Pod's namespace, merged by name.
    #[schemars(length(max = 64))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_pull_secrets: Option<Vec<PodFragment>>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// Defaults for a new ResourceClaim or ResourceClaimTemplate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceMutation {
    /// The DeviceClass of each request that names none. Only for `merge`.
    #[schemars(length(max = 4096))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// A value in a Pod's own syntax. It is stored as given, so that a misspelt field is reported
/// when the rule is compiled instead of pruned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PodFragment(pub Map<String, Value>);

impl Mutation {
    /// The paths, from the entry, of the stored fields that this crate has no type for.
    pub fn unknown_fields(&self) -> Vec<String> {
        let pods = self.workloads.as_ref();
        let ingress = self.ingress.as_ref().and_then(Lenient::get);
        let sets = ingress.and_then(|it| it.known.listener_sets.as_ref());
        let parent = sets.and_then(|it| it.known.parent_ref.as_ref());
        let objects = [
            ("", Some(&self.unknown)),
            ("devices.", self.devices.as_ref().map(|it| &it.unknown)),
            ("ingress.", ingress.map(|it| &it.unknown)),
            ("ingress.listenerSets.", sets.map(|it| &it.unknown)),
            ("ingress.listenerSets.parentRef.", parent.map(|it| &it.unknown)),
            ("workloads.", pods.map(|it| &it.unknown)),
            ("workloads.placement.", pods.and_then(|it| Some(&it.placement.as_ref()?.unknown))),
            ("workloads.security.", pods.and_then(|it| Some(&it.security.as_ref()?.unknown))),
            ("workloads.registries.", pods.and_then(|it| Some(&it.registries.as_ref()?.unknown))),
        ];
        let mut paths = Vec::new();
        for (path, fields) in objects {
            paths.extend(fields.into_iter().flatten().map(|(name, _)| format!("{path}{name}")));
        }
        paths
    }
}

impl JsonSchema for PodFragment {
    fn schema_name() -> Cow<'static, str> {
        "PodFragment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
    }
}
