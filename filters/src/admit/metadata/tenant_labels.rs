//! The labels that name an object's Tenant. Other tools select by them; nothing of ours does.

use serde_json::Value;
use tenantgate_api::Tenant;

use super::{Entries, Section};
use crate::{
    admit::{Context, Coverage, Effort, Family, Findings, Hook},
    labels,
};

pub struct TenantLabels;

impl Family for TenantLabels {
    fn name(&self) -> &'static str {
        "tenant-labels"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/generic/metadata", validating: "/generic/metadata" }
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        vec![Coverage { effort: Effort::Convenience, ..Coverage::of("*", "*").mutating(true) }]
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, _: &mut Findings) {
        if !context.write.is_to_terminating() {
            of(context).iter().for_each(|(key, value)| key.set(object, value));
        }
    }
}

/// None for a Tenant whose name is too long for a label, which would fail each of its writes.
pub(super) fn of(context: &Context<'_>) -> Entries {
    let name = context.tenant.map(|tenant| &tenant.reference.name);
    let name = name.filter(|name| tenantgate_api::names::is_label_value(name));
    let entry = |label| Some((Section::Labels.key(label), name?.clone()));
    [labels::PROJECT_TENANT, labels::LEGACY_TENANT].into_iter().filter_map(entry).collect()
}
