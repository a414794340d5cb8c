//! Every quota over a tenant, with its limit, use and remainder, from the objects that one of its
//! users can read. A figure that those do not tell is left out, and never guessed.

mod hidden;
mod local;
mod own;
mod shared;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use k8s_openapi::{
    api::core::v1::{ResourceQuota, ResourceQuotaSpec},
    apimachinery::pkg::{api::resource::Quantity as Written, apis::meta::v1::Condition},
};
use serde::{Serialize, Serializer};
use tenantgate_api::{
    CustomQuota, GlobalCustomQuota, GlobalResourceQuota, ResourcePool, Tenant, quantity::Quantity,
};

pub use self::hidden::hidden_custom_quotas;
use crate::index::NamespaceFacts;

/// What the user could read.
pub struct Readings<'a> {
    pub tenant: &'a Tenant,
    /// Those of the Tenant that the statement is about.
    pub namespaces: &'a [NamespaceFacts],
    /// By namespace. One in which they cannot be listed is absent.
    pub resource_quotas: &'a BTreeMap<String, Vec<ResourceQuota>>,
    pub custom_quotas: &'a BTreeMap<String, Vec<CustomQuota>>,
    /// These three are those of the user's view, whichever namespaces they select.
    pub global_quotas: &'a [GlobalResourceQuota],
    pub global_custom_quotas: &'a [GlobalCustomQuota],
    pub pools: &'a [ResourcePool],
}

/// One quota.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// `KIND/NAME` as kubectl takes it, or the part of the Tenant that sets it.
    pub name: String,
    /// Whether it sums over all of the Tenant's namespaces, also those that are not listed.
    pub whole_tenant: bool,
    /// The listed namespaces that it sums over.
    pub namespaces: Vec<String>,
    pub resources: Vec<Line>,
    pub notes: Vec<String>,
}

/// One limit. `None` is a figure that is not known.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub resource: String,
    #[serde(serialize_with = "as_text")]
    pub limit: Option<Quantity>,
    #[serde(serialize_with = "as_text")]
    pub used: Option<Quantity>,
    #[serde(serialize_with = "as_text")]
    pub left: Option<Quantity>,
    /// Where `used` is hidden: what the listed namespaces use.
    #[serde(serialize_with = "as_text", skip_serializing_if = "Option::is_none")]
    pub own_use: Option<Quantity>,
}

/// Those over the whole Tenant come first.
pub fn of(readings: &Readings<'_>) -> Vec<Entry> {
    let mut entries = own::entries(readings);
    entries.extend(shared::entries(readings));
    entries.extend(local::entries(readings));

    entries.sort_by(|a, b| a.order().cmp(&b.order()));
    entries
}

impl Readings<'_> {
    fn tenant_name(&self) -> &str {
        self.tenant.metadata.name.as_deref().unwrap_or_default()
    }

    /// How many namespaces the Tenant has. Its status can be behind what the user sees.
    fn size(&self) -> usize {
        let reported = self.tenant.status.as_ref().and_then(|it| usize::try_from(it.size).ok());
        reported.unwrap_or_default().max(self.namespaces.len())
    }

    fn selected(&self, holds: impl Fn(&NamespaceFacts) -> bool) -> Vec<String> {
        self.namespaces.iter().filter(|it| holds(it)).map(|it| it.name.clone()).collect()
    }

    /// The ResourceQuotas of the listed namespaces, each with its namespace.
    fn stored(&self) -> impl Iterator<Item = (&NamespaceFacts, &ResourceQuota)> {
        self.namespaces.iter().flat_map(|namespace| {
            let quotas = self.resource_quotas.get(&namespace.name).into_iter().flatten();
            quotas.map(move |quota| (namespace, quota))
        })
    }
}

impl Entry {
    fn new(name: String, namespaces: Vec<String>, resources: Vec<Line>) -> Self {
        Self { name, whole_tenant: false, namespaces, resources, notes: Vec::new() }
    }

    fn order(&self) -> impl Ord {
        let group = (!self.whole_tenant).then_some(&self.namespaces);
        group.map(|names| (std::cmp::Reverse(names.len()), names))
    }

    fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// For a quota that does not simply admit what fits, so that no remainder would be true.
    fn in_doubt(mut self, cause: Option<String>) -> Self {
        let Some(cause) = cause else { return self };
        for line in &mut self.resources {
            line.left = None;
        }
        self.noting(cause)
    }

    fn scoped(self, spec: &ResourceQuotaSpec) -> Self {
        let expressions = spec.scope_selector.iter().flat_map(|it| &it.match_expressions).flatten();
        let expressions = expressions.map(|it| {
            let values = it.values.as_deref().unwrap_or_default().join(", ");
            format!("{} {} {values}", it.scope_name, it.operator).trim_end().to_owned()
        });
        let scopes = Vec::from_iter(spec.scopes.iter().flatten().cloned().chain(expressions));

        match scopes.is_empty() {
            true => self,
            false => self.noting(format!("It counts only what is {}", scopes.join(" and "))),
        }
    }
}

impl Line {
    fn new(resource: &str, limit: Option<Quantity>, used: Option<Quantity>) -> Self {
        let left = limit.zip(used).map(|(it, used)| it.saturating_sub(used).max(Quantity::ZERO));
        Self { resource: resource.into(), limit, used, left, own_use: None }
    }

    fn each(spec: &ResourceQuotaSpec, used: impl Fn(&str) -> Option<Quantity>) -> Vec<Self> {
        let hard = spec.hard.iter().flatten();
        hard.map(|(name, limit)| Self::new(name, amount(limit), used(name))).collect()
    }
}

fn amount(written: &Written) -> Option<Quantity> {
    written.0.parse().ok()
}

fn used_in(quota: &ResourceQuota, resource: &str) -> Option<Quantity> {
    amount(quota.status.as_ref()?.used.as_ref()?.get(resource)?)
}

/// The name of the object of this kind that the ResourceQuota is kept for.
fn kept_for<'a>(quota: &'a ResourceQuota, kind: &str) -> Option<&'a str> {
    let mut owners = quota.metadata.owner_references.iter().flatten();
    let owner = owners.find(|it| it.kind == kind && it.api_version.starts_with("capsule."))?;
    Some(&owner.name)
}

/// Why a quota's status is not to be relied on.
fn unreadiness(conditions: &[Condition], is_current: bool) -> Option<String> {
    match conditions.iter().find(|it| it.type_ == "Ready").filter(|_| is_current) {
        Some(ready) if ready.status == "True" => None,
        Some(ready) => Some(format!("It is not ready: {}", ready.message)),
        None => Some("It has not been counted since it was written".into()),
    }
}

fn faultiness(faults: &[impl ToString]) -> Option<String> {
    let faults = Vec::from_iter(faults.iter().map(ToString::to_string));
    (!faults.is_empty()).then(|| format!("It is faulty: {}", faults.join("; ")))
}

fn as_text<S: Serializer>(amount: &Option<Quantity>, serializer: S) -> Result<S::Ok, S::Error> {
    amount.map(|it| it.to_string()).serialize(serializer)
}
