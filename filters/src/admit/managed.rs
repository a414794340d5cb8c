//! Keeps others' hands off the objects that we manage in a Tenant's namespaces.

use serde_json::Value;
use tenantgate_api::Tenant;

use super::{Context, Coverage, Family, Findings, Hook, Operation, Violation, Write};
use crate::{
    labels::{CONTROLLER, MANAGED_BY},
    view::Standing,
};

/// They delete, and take off finalizers and owner references. The last stands for both where the
/// controller manager does not give each controller an account.
const CLEANERS: [&str; 3] = [
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
    "system:kube-controller-manager",
];

pub struct ManagedObjects;

impl Family for ManagedObjects {
    fn name(&self) -> &'static str {
        "managed-objects"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/generic/managed", validating: "/generic/managed" }
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        let operations = &[Operation::Create, Operation::Update, Operation::Delete];
        let label = Some((MANAGED_BY, CONTROLLER));
        Coverage { operations, label, ..Coverage::of("*", "*") }.with_status()
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        if !is_privileged(context.write) && !is_ours(context.write, new) {
            let field = format!("metadata.labels[{MANAGED_BY:?}]");
            let problem = "marks an object that Tenantgate manages; \
                only an administrator may create, change or delete it";
            findings.refuse(
                Violation::new("AdmissionDenied", "", &field, problem).of_value(CONTROLLER),
            );
        }
    }
}

/// Whether the object is one that we manage, written by someone who may. The label alone exempts
/// nothing from the rules, since this guard can be turned off.
pub(super) fn is_ours(write: &Write<'_>, new: Option<&Value>) -> bool {
    let is_marked = |object: &Value| object["metadata"]["labels"][MANAGED_BY] == CONTROLLER;
    let (was, is) = (write.old.is_some_and(is_marked), new.map(is_marked));
    if write.namespace.is_none() {
        return false;
    }
    if is_privileged(write) {
        return is.unwrap_or(was);
    }
    let reports_status = write.subresource() == "status" && write.standing == Standing::Outsider;
    was && is != Some(false) && (reports_status || is_cleaner(write))
}

pub(super) fn is_cleaner(write: &Write<'_>) -> bool {
    CLEANERS.contains(&write.user.name.as_str())
}

fn is_privileged(write: &Write<'_>) -> bool {
    write.by_controller || write.standing == Standing::Exempt
}
