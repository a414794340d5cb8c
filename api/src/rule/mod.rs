//! An entry of a Tenant's `spec.rules`: where it applies, to whom, and what it grants.
//!
//! Capsule keeps adding rule families. The objects that it adds them to keep unknown fields, in the
//! schema and in an `unknown` map, so that a policy we do not enforce is reported instead of pruned.

mod addresses;
mod devices;
mod disruption;
mod enforce;
mod lenient;
mod listener_sets;
mod mutate;
mod network;
mod open;
mod placement;
mod profiles;
mod resources;
mod storage;
mod workloads;

use std::collections::BTreeMap;

use k8s_openapi::{
    api::core::v1::ResourceQuotaSpec, apimachinery::pkg::apis::meta::v1::LabelSelector,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::{addresses::*, disruption::*, lenient::*, listener_sets::*};
pub use self::{devices::*, open::*, placement::*, profiles::*, resources::*, storage::*};
pub use self::{enforce::*, mutate::*, network::*, workloads::*};
use crate::AdditionalRoleBinding;

/// A policy for some of a tenant's namespaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    /// The namespaces that the rule covers; all of the tenant's if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<LabelSelector>,
    /// The subjects whose requests the rule covers; everyone if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub audience: Vec<Audience>,
    /// Changes to new objects, made in order before anything is enforced.
    #[schemars(length(max = 64))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mutate: Vec<Mutation>,
    /// What the rule allows, denies or audits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enforce: Option<Enforcement>,
    /// Roles that the rule grants.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<RulePermissions>,
    /// Limits on what the rule's namespaces use together, whatever the audience.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quota: Vec<RuleQuota>,
    /// Fields that this crate has no type for.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

impl Rule {
    /// The paths, from the rule, of the stored fields that this crate has no type for. Those
    /// of an [`Open`] object are left to whoever reads it.
    pub fn unknown_fields(&self) -> Vec<String> {
        let mut objects = vec![("", &self.unknown)];
        if let Some(Enforcement { unknown, ingress, services, workloads, .. }) = &self.enforce {
            objects.push(("enforce.", unknown));
            objects.extend(ingress.iter().map(|rule| ("enforce.ingress.", &rule.unknown)));
            objects.extend(services.iter().map(|rule| ("enforce.services.", &rule.unknown)));
            objects.extend(workloads.iter().map(|rule| ("enforce.workloads.", &rule.unknown)));
        }
        let in_mutations = self.mutate.iter().enumerate().flat_map(|(index, entry)| {
            entry.unknown_fields().into_iter().map(move |path| format!("mutate[{index}].{path}"))
        });
        objects
            .into_iter()
            .flat_map(|(path, fields)| fields.keys().map(move |name| format!("{path}{name}")))
            .chain(in_mutations)
            .collect()
    }
}

/// Someone whose requests a rule covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Audience {
    /// What the name refers to.
    pub kind: AudienceKind,
    /// The name of the subject or, for Custom, of a predefined set of subjects.
    pub name: String,
}

/// What an audience's name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum AudienceKind {
    User,
    Group,
    ServiceAccount,
    Custom,
}

/// A limit that is kept as the GlobalResourceQuota `<tenant>-<name>`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuleQuota {
    /// A DNS label that no other quota of the Tenant has.
    pub name: String,
    #[serde(flatten)]
    pub spec: ResourceQuotaSpec,
}

/// Roles granted in the namespaces that a rule covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RulePermissions {
    /// RoleBindings kept in those namespaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<AdditionalRoleBinding>,
    /// Roles for promoted service accounts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub promotions: Vec<Promotion>,
}

/// Roles for promoted service accounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Promotion {
    /// The ClusterRoles to bind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cluster_roles: Vec<String>,
    /// Narrows the promoted service accounts by label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<LabelSelector>,
}
