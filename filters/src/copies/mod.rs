//! The LimitRanges and NetworkPolicies that a Tenant wants in each of its namespaces.

mod defaults;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Value, json};
use tenantgate_api::TenantSpec;

use crate::{
    admit::{Context, fields::items, metadata::Section, namespace::join},
    index::{TenantFacts, TenantRef},
    labels,
};

/// A kind of which a Tenant lists specs.
pub struct CopyKind {
    pub kind: &'static str,
    pub group: &'static str,
    pub plural: &'static str,
    /// Its collection across the cluster.
    pub path: &'static str,
    /// Marks a copy, with the position of its item.
    pub label: &'static str,
    option: fn(&TenantSpec) -> Value,
    /// Does to a spec what the API server does before it stores one.
    fill_defaults: fn(&mut Value),
}

pub static LIMIT_RANGES: CopyKind = CopyKind {
    kind: "LimitRange",
    group: "",
    plural: "limitranges",
    path: "/api/v1/limitranges",
    label: "capsule.clastix.io/limit-range",
    option: |spec| json!(spec.limit_ranges),
    fill_defaults: defaults::limit_range,
};

pub static NETWORK_POLICIES: CopyKind = CopyKind {
    kind: "NetworkPolicy",
    group: "networking.k8s.io",
    plural: "networkpolicies",
    path: "/apis/networking.k8s.io/v1/networkpolicies",
    label: "capsule.clastix.io/network-policy",
    option: |spec| json!(spec.network_policies),
    fill_defaults: defaults::network_policy,
};

pub static KINDS: [&CopyKind; 2] = [&LIMIT_RANGES, &NETWORK_POLICIES];

/// One item of a Tenant's list, as an object.
pub struct Item<'a> {
    kind: &'a CopyKind,
    tenant: &'a TenantRef,
    position: usize,
    spec: Value,
}

impl CopyKind {
    /// By the name of the object.
    pub fn wanted<'a>(&'a self, tenant: &'a TenantFacts) -> BTreeMap<String, Item<'a>> {
        let option = (self.option)(&tenant.object.spec);
        let tenant = &tenant.reference;
        let item = |(position, spec): (usize, &Value)| {
            let item = Item { kind: self, tenant, position, spec: spec.clone() };
            (name(&tenant.name, position), item)
        };
        items(&option["items"]).map(item).collect()
    }

    /// The label is not enough: an owner who starts from one of ours keeps it under another name.
    pub fn is_a_copy(&self, stored: &Value) -> bool {
        let metadata = Context::metadata(stored);
        let Some(position) = stored["metadata"]["labels"][self.label].as_str() else {
            return false;
        };
        let mut owners =
            metadata.owner_references.iter().flatten().filter_map(TenantRef::of_reference);
        owners.any(|tenant| metadata.name == Some(name(&tenant.name, position)))
    }

    fn as_stored(&self, spec: &Value) -> Value {
        let mut spec = if spec.is_object() { spec.clone() } else { json!({}) };
        defaults::drop_empty(&mut spec);
        (self.fill_defaults)(&mut spec);
        spec
    }
}

impl Item<'_> {
    /// What to put in the place of `stored`, or `None` if it is right. The spec is replaced whole,
    /// since an apply would leave in it what others have added. Their metadata is theirs to keep.
    pub fn correction(&self, stored: Option<&Value>) -> Option<Value> {
        let Self { kind, tenant, position, spec } = self;
        let blank = || json!({"metadata": {"name": name(&tenant.name, position)}});
        let mut object = stored.cloned().unwrap_or_else(blank);
        for (label, value) in [
            (labels::TENANT, tenant.name.as_str()),
            (labels::MANAGED_BY, labels::CONTROLLER),
            (kind.label, &position.to_string()),
        ] {
            Section::Labels.key(label).set(&mut object, value);
        }
        let owners = Context::metadata(&object).owner_references;
        if !owners.iter().flatten().any(|owner| owner.uid == tenant.uid) {
            let owner_references = Some(vec![tenant.owner_reference()]);
            join(&mut object, &ObjectMeta { owner_references, ..ObjectMeta::default() });
        }
        if stored.is_none() || kind.as_stored(&object["spec"]) != kind.as_stored(spec) {
            object["spec"] = spec.clone();
        }
        (stored != Some(&object)).then_some(object)
    }
}

fn name(tenant: &str, position: impl std::fmt::Display) -> String {
    format!("capsule-{tenant}-{position}")
}
