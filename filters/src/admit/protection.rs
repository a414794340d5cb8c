//! Refuses the deletion of a Tenant that has `preventDeletion`, whoever asks.

use serde_json::Value;

use super::{Context, Coverage, Family, Findings, Hook, Operation, Violation, validation};
use crate::index::Settings;

pub struct ProtectedTenants;

impl Family for ProtectedTenants {
    fn name(&self) -> &'static str {
        "protected-tenants"
    }

    fn hook(&self) -> Hook {
        validation::TENANTS.hook()
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        let operations = &[Operation::Delete];
        vec![Coverage { operations, ..Coverage::of("capsule.clastix.io", "Tenant") }]
    }

    fn guard(&self, context: &Context<'_>, _: Option<&Value>, findings: &mut Findings) {
        if context.write.old.is_some_and(|old| old["spec"]["preventDeletion"] == true) {
            let problem = "is true; set it to false before deleting the Tenant";
            findings.refuse(Violation::new("AdmissionDenied", "", "spec.preventDeletion", problem));
        }
    }
}
