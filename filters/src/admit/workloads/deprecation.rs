//! Tells whoever writes a Tenant that `enforce.workloads.schedulers` has moved.

use serde_json::Value;

use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, fields::items, validation::TENANTS},
    index::Settings,
};

pub struct Deprecation;

impl Family for Deprecation {
    fn name(&self) -> &'static str {
        "deprecation"
    }

    fn hook(&self) -> Hook {
        TENANTS.hook()
    }

    fn cluster_coverage(&self, settings: &Settings) -> Vec<Coverage> {
        TENANTS.cluster_coverage(settings)
    }

    fn check(&self, _: &Context<'_>, tenant: &Value, findings: &mut Findings) {
        for (index, rule) in items(&tenant["spec"]["rules"]) {
            if items(&rule["enforce"]["workloads"]["schedulers"]).next().is_some() {
                findings.warn(format!(
                    "spec.rules[{index}].enforce.workloads.schedulers is deprecated: move its \
                     entries to placement.schedulers"
                ));
            }
        }
    }
}
