//! The GlobalResourceQuotas that the `quota` entries of a Tenant's rules stand for.

use std::collections::BTreeSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use tenantgate_api::{GlobalResourceQuota, GlobalResourceQuotaSpec, Tenant, names::is_dns_label};

use super::spec;
use crate::{index::TenantRef, labels, rules::At};

const RULE_LABEL: &str = "projectcapsule.dev/rule-quota";

pub struct RuleQuota {
    /// Its place in the Tenant.
    pub path: String,
    /// That of the GlobalResourceQuota.
    pub name: String,
    pub spec: GlobalResourceQuotaSpec,
    tenant: TenantRef,
    entry: String,
}

/// In order. An entry whose name is not valid, or is taken by an earlier one, is left out.
pub fn rule_quotas(tenant: &Tenant) -> Vec<RuleQuota> {
    compile(tenant, &At::default())
}

/// Whether a stored quota was made for a rule of this Tenant, now or earlier. A restore from backup
/// may leave it no owner reference, so the labels count too.
pub fn was_made_for(tenant: &TenantRef, stored: &GlobalResourceQuota) -> bool {
    let label = |key: &str| stored.metadata.labels.as_ref()?.get(key);
    let is_named = |entry| stored.metadata.name == Some(format!("{}-{entry}", tenant.name));
    label(RULE_LABEL).is_some_and(is_named) && label(labels::PROJECT_TENANT) == Some(&tenant.name)
}

pub(super) fn compile(tenant: &Tenant, root: &At) -> Vec<RuleQuota> {
    let reference = TenantRef::of(&tenant.metadata);
    let (mut all, mut names) = (Vec::new(), BTreeSet::new());
    for (position, rule) in tenant.spec.rules.iter().enumerate() {
        for (index, entry) in rule.quota.iter().enumerate() {
            let at = root.field("spec.rules").index(position).field("quota").index(index);
            spec::require_limits(&entry.spec, &at);
            spec::compile(&entry.spec, &at);
            let name = &entry.name;
            if !is_dns_label(name) {
                at.field("name").fault(format!("{name:?} is not a DNS label"));
            } else if !names.insert(name) {
                at.field("name").fault(format!("{name:?} is used twice in the Tenant"));
            } else {
                let selector = within(&reference.name, rule.namespace_selector.as_ref());
                all.push(RuleQuota {
                    path: at.path(),
                    name: format!("{}-{name}", reference.name),
                    spec: GlobalResourceQuotaSpec {
                        namespace_selectors: vec![selector],
                        quota: entry.spec.clone(),
                    },
                    tenant: reference.clone(),
                    entry: name.clone(),
                });
            }
        }
    }
    all
}

impl RuleQuota {
    /// Whether the stored quota of this name is ours to write. Another Tenant's can have the name:
    /// `a-b` with `c`, and `a` with `b-c`.
    pub fn owns(&self, stored: &GlobalResourceQuota) -> bool {
        self.is_owner_of(stored) || was_made_for(&self.tenant, stored)
    }

    /// What to put in the place of `stored`, or `None` if that is right or is not ours.
    pub fn correction(&self, stored: Option<&GlobalResourceQuota>) -> Option<GlobalResourceQuota> {
        let mut object = match stored {
            Some(stored) if !self.owns(stored) => return None,
            Some(stored) => GlobalResourceQuota { spec: self.spec.clone(), ..stored.clone() },
            None => GlobalResourceQuota::new(&self.name, self.spec.clone()),
        };
        let marks = [
            (labels::PROJECT_TENANT, self.tenant.name.as_str()),
            (labels::MANAGED_BY, labels::CONTROLLER),
            (RULE_LABEL, &self.entry),
        ];
        let own = object.metadata.labels.get_or_insert_default();
        own.extend(marks.map(|(key, value)| (key.into(), value.into())));
        if !self.is_owner_of(&object) {
            object
                .metadata
                .owner_references
                .get_or_insert_default()
                .push(self.tenant.owner_reference());
        }
        (stored != Some(&object)).then_some(object)
    }

    fn is_owner_of(&self, stored: &GlobalResourceQuota) -> bool {
        stored.metadata.owner_references.iter().flatten().any(|it| it.uid == self.tenant.uid)
    }
}

/// What the rule selects among the Tenant's namespaces.
fn within(tenant: &str, selector: Option<&LabelSelector>) -> LabelSelector {
    let mut selector = selector.cloned().unwrap_or_default();
    let equal = selector.match_labels.get_or_insert_default();
    if let Some(own) = equal.insert(labels::TENANT.into(), tenant.into()).filter(|it| it != tenant)
    {
        selector.match_expressions.get_or_insert_default().push(LabelSelectorRequirement {
            key: labels::TENANT.into(),
            operator: "In".into(),
            values: Some(vec![own]),
        });
    }
    selector
}
