//! The ResourceQuota that stands for a quota in each of its namespaces.
//!
//! For a quota that namespaces share, its `hard` is the namespace's own use plus what is left
//! overall. That shows the room to `kubectl describe`, and holds writes that pass neither door.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::{
    api::core::v1::ResourceQuotaSpec, apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use serde_json::{Map, Value, json};
use tenantgate_api::{QuotaScope, quantity::Quantity};

use super::{
    items,
    marks::{
        ANNOTATION_PREFIX, GLOBAL_LABEL, ITEM_LABEL, annotation, item_name, mirror_name, shortened,
    },
    meter::amounts,
    spec,
};
use crate::{
    admit::{Context, fields},
    index::{TenantFacts, TenantRef},
    labels,
    quota::{Amounts, Quota, QuotaId, Usage},
    rules::At,
};

#[derive(Clone)]
pub struct Mirror<'a> {
    pub name: String,
    owner: OwnerReference,
    labels: Vec<(&'static str, String)>,
    spec: &'a ResourceQuotaSpec,
    limits: Amounts,
    figures: Figures<'a>,
    /// The API server might refuse it, so what is stored stays.
    is_faulty: bool,
}

#[derive(Clone, Copy)]
enum Figures<'a> {
    /// The namespace has the limits to itself.
    Unshared,
    /// The last ones stay.
    Unknown,
    Known {
        own: &'a Amounts,
        total: &'a Amounts,
    },
}

#[derive(Debug, PartialEq)]
pub enum Repair {
    Create(Value),
    /// A merge patch. It pins no version, since the API server writes the status at each create.
    Patch(Value),
    /// So that it is made anew: `scopes` cannot be changed.
    Delete,
    /// The name is taken, as the message says.
    Refuse(String),
}

impl<'a> Mirror<'a> {
    /// The items of a Tenant whose scope is `Namespace`.
    pub fn unshared(tenant: &'a TenantFacts) -> impl Iterator<Item = Self> {
        items(&tenant.object, QuotaScope::Namespace).iter().enumerate().map(|(index, spec)| {
            let ((limits, _), faults) = At::collect(|root| spec::compile(spec, root));
            Self {
                figures: Figures::Unshared,
                is_faulty: !faults.is_empty(),
                ..Self::item(&tenant.reference, index, spec, limits)
            }
        })
    }

    /// `spec` is the one that `quota` was compiled from.
    pub fn shared(quota: &Quota, spec: &'a ResourceQuotaSpec) -> Option<Self> {
        let (kind, _, name) = quota.id.object();
        let owner = TenantRef { name: name.into(), uid: quota.uid.clone() };
        let limits = quota.limits.clone();
        if let QuotaId::TenantItem { index, .. } = quota.id {
            return Some(Self::item(&owner, index, spec, limits));
        }
        Some(Self {
            name: mirror_name(&quota.id)?,
            owner: OwnerReference { kind: kind.into(), ..owner.owner_reference() },
            labels: vec![(GLOBAL_LABEL, shortened(name))],
            spec,
            limits,
            figures: Figures::Unknown,
            is_faulty: false,
        })
    }

    #[must_use]
    pub fn within(&self, namespace: &str, usage: Option<&'a Usage>) -> Self {
        let known = usage.and_then(|usage| {
            Some(Figures::Known { own: usage.namespaces.get(namespace)?, total: &usage.total })
        });
        Self { figures: known.unwrap_or(Figures::Unknown), ..self.clone() }
    }

    /// `None` if `stored` is right. While the quota `is_busy`, limits only rise and annotations
    /// wait: each write of ours can make the API server's own quota check fail with a conflict.
    pub fn repair(&self, stored: Option<&Value>, is_busy: bool) -> Option<Repair> {
        let Some(stored) = stored else { return Some(Repair::Create(self.whole())) };
        let mut owners = Context::metadata(stored).owner_references.unwrap_or_default();
        // The pool `gpu-0` and the first item of the Tenant `pool-gpu` give one name.
        if let Some(pool) = owners.iter().find(|it| it.kind == "ResourcePool") {
            let (name, pool) = (&self.name, &pool.name);
            return Some(Repair::Refuse(format!(
                "ResourceQuota {name:?} belongs to ResourcePool {pool:?}"
            )));
        }
        if self.is_faulty {
            return None;
        }
        let (ours, theirs) = (json!(self.spec), &stored["spec"]);
        if scopes(&ours) != scopes(theirs) {
            return Some(Repair::Delete);
        }
        let had = amounts(&theirs["hard"], "hard").unwrap_or_default();
        let hard = self.hard(&had);
        let is_due = |(name, it): &(&str, Quantity)| {
            !had.has(name) || *it > had.get(name) || *it < had.get(name) && !is_busy
        };
        let due = hard.iter().filter(is_due).map(|(name, it)| (name, json!(it.to_string())));
        let dropped = had.iter().filter(|(name, _)| !hard.has(name)).map(|it| (it.0, Value::Null));
        let hard: Map<_, _> = due.chain(dropped).map(|(name, it)| (name.into(), it)).collect();

        let metadata = &stored["metadata"];
        let mut labels = self.labels();
        labels.retain(|key, value| metadata["labels"][key] != *value);
        let mut annotations = Map::new();
        if let Some(wanted) = self.annotations().filter(|_| !is_busy) {
            let keys = metadata["annotations"].as_object().into_iter().flat_map(Map::keys);
            let former = keys.filter(|it| it.starts_with(ANNOTATION_PREFIX));
            annotations = former.map(|key| (key.clone(), Value::Null)).chain(wanted).collect();
            annotations.retain(|key, value| metadata["annotations"][key] != *value);
        }

        let mut patch = json!({});
        for (parent, field, changes) in [
            ("spec", "hard", hard),
            ("metadata", "labels", labels),
            ("metadata", "annotations", annotations),
        ] {
            if !changes.is_empty() {
                patch[parent][field] = changes.into();
            }
        }
        if expressions(&ours) != expressions(theirs) {
            let wanted = Some(&ours["scopeSelector"]).filter(|_| !expressions(&ours).is_empty());
            patch["spec"]["scopeSelector"] = json!(wanted);
        }
        if !owners.iter().any(|it| it.uid == self.owner.uid) {
            owners.push(self.owner.clone());
            patch["metadata"]["ownerReferences"] = json!(owners);
        }
        (patch != json!({})).then_some(Repair::Patch(patch))
    }

    fn item(
        tenant: &TenantRef,
        index: usize,
        spec: &'a ResourceQuotaSpec,
        limits: Amounts,
    ) -> Self {
        Self {
            name: item_name(&tenant.name, index),
            owner: tenant.owner_reference(),
            labels: vec![(labels::TENANT, tenant.name.clone()), (ITEM_LABEL, index.to_string())],
            spec,
            limits,
            figures: Figures::Unknown,
            is_faulty: false,
        }
    }

    fn whole(&self) -> Value {
        let hard = Some(self.hard(&Amounts::default()).written());
        let metadata = json!({
            "name": self.name, "ownerReferences": [self.owner],
            "labels": self.labels(), "annotations": self.annotations(),
        });
        json!({"metadata": metadata, "spec": ResourceQuotaSpec { hard, ..self.spec.clone() }})
    }

    fn hard(&self, had: &Amounts) -> Amounts {
        let hard = |(name, limit): (&str, Quantity)| match self.figures {
            Figures::Known { own, total } => {
                let left = limit.saturating_sub(total.get(name)).max(Quantity::ZERO);
                (name.into(), left.saturating_add(own.get(name)))
            }
            Figures::Unknown if had.has(name) => (name.into(), had.get(name).min(limit)),
            _ => (name.into(), limit),
        };
        // The API server would charge our next ResourceQuota to these, and might refuse it.
        let is_left_to_the_doors = |name| {
            matches!(name, "resourcequotas" | "count/resourcequotas")
                && !matches!(self.figures, Figures::Unshared)
        };
        self.limits.iter().filter(|(name, _)| !is_left_to_the_doors(*name)).map(hard).collect()
    }

    fn labels(&self) -> Map<String, Value> {
        let own = self.labels.iter().map(|(key, value)| (*key, value.as_str()));
        let all = own.chain([(labels::MANAGED_BY, labels::CONTROLLER)]);
        all.map(|(key, value)| (key.into(), value.into())).collect()
    }

    /// `None` to leave them as they are.
    fn annotations(&self) -> Option<BTreeMap<String, Value>> {
        let total = match self.figures {
            Figures::Known { total, .. } if self.owner.kind == "Tenant" => total,
            Figures::Unknown => return None,
            _ => return Some(BTreeMap::new()),
        };
        let both = self.limits.iter().flat_map(|(name, limit)| {
            [("hard", limit), ("used", total.get(name))]
                .map(|(what, amount)| (annotation(what, name), amount.to_string().into()))
        });
        Some(both.collect())
    }
}

fn scopes(spec: &Value) -> BTreeSet<&str> {
    fields::items(&spec["scopes"]).filter_map(|(_, it)| it.as_str()).collect()
}

/// The API server drops an empty list.
fn expressions(spec: &Value) -> Vec<Vec<&Value>> {
    let all = fields::items(&spec["scopeSelector"]["matchExpressions"]).map(|(_, it)| {
        let values = fields::items(&it["values"]).map(|(_, value)| value);
        [&it["scopeName"], &it["operator"]].into_iter().chain(values).collect()
    });
    all.collect()
}
