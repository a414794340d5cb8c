//! Keeps tenant users from changing, deleting or imitating what a replication keeps.

use serde_json::Value;
use tenantgate_api::Tenant;

use crate::{
    admit::{
        Context, Coverage, Family, Findings, Hook, Operation, Violation, Write, fields::items,
    },
    labels::{CREATED_BY, MANAGED_BY, REPLICATION},
    user::REPLICATORS,
    view::Standing,
};

pub struct Copies;

impl Family for Copies {
    fn name(&self) -> &'static str {
        "replicated-copies"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/generic/replications", validating: "/generic/replications" }
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        let operations = &[Operation::Create, Operation::Update, Operation::Delete];
        let label = Some((MANAGED_BY, REPLICATION));
        let mut all = Coverage { operations, label, ..Coverage::of("*", "*") }.with_status();
        let (subresources, operations) = (&["ephemeralcontainers", "resize"], &[Operation::Update]);
        all.push(Coverage { subresources, operations, label, ..Coverage::of("", "Pod") });
        all
    }

    fn concerns(&self, write: &Write<'_>, _: Option<&Value>) -> bool {
        write.standing == Standing::TenantUser
            && !write.by_controller
            && !write.user.in_group(REPLICATORS)
            && !write.is_to_terminating()
            && write.namespace.is_some_and(|namespace| !namespace.terminating)
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let write = context.write;
        let keeps_metadata = |(old, new): (&Value, &Value)| {
            ["labels", "annotations", "ownerReferences"]
                .iter()
                .all(|field| old["metadata"][field] == new["metadata"][field])
        };
        let problem = match write.old.is_some_and(is_copy) {
            _ if write.subresource() == "status"
                && write.old.zip(new).is_some_and(keeps_metadata) =>
            {
                return;
            }
            true => {
                "marks a copy that a TenantResource or GlobalTenantResource keeps; \
                change or remove its item there"
            }
            false if new.is_some_and(is_copy) => {
                "is set only by a TenantResource or GlobalTenantResource; leave it out"
            }
            false => return,
        };
        let field = format!("metadata.labels[{MANAGED_BY:?}]");
        findings
            .refuse(Violation::new("AdmissionDenied", "", &field, problem).of_value(REPLICATION));
    }
}

/// Operators hand a copy's labels down to what they make for it. Such an object has a controller,
/// whose deletion would take it away whatever we refuse. A tenant cannot prepare one to escape a
/// GlobalTenantResource, which becomes an owner too.
fn is_copy(object: &Value) -> bool {
    let metadata = &object["metadata"];
    let owners = || items(&metadata["ownerReferences"]).map(|(_, owner)| owner);
    let is_ours = |owner: &Value| {
        owner["apiVersion"].as_str().is_some_and(|it| it.starts_with("capsule.clastix.io/"))
    };
    let is_heir = metadata["labels"][CREATED_BY] == REPLICATION
        && owners().any(|owner| owner["controller"] == true)
        && !owners().any(is_ours);
    metadata["labels"][MANAGED_BY] == REPLICATION && !is_heir
}
