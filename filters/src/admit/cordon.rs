//! Freezes a cordoned namespace, or all those of a cordoned Tenant, for tenant users.

use serde_json::Value;
use tenantgate_api::Tenant;

use super::{
    Context, Coverage, Family, Findings, Hook, Operation, Violation, Write, namespace::Namespaces,
};
use crate::{
    index::{NamespaceFacts, Settings, TenantFacts},
    labels::CORDONED,
    life::{CORDONED_WITH_TENANT, is_cordoned},
    view::Standing,
};

/// The objects in a namespace. Its coverage leaves out subresources and Events.
pub struct CordonedContents;
/// The Namespace itself, which its owner must be able to uncordon.
pub struct CordonedNamespaces;

impl Family for CordonedContents {
    fn name(&self) -> &'static str {
        "cordoned-contents"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/generic/cordoning", validating: "/generic/cordoning" }
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        let operations = &[Operation::Create, Operation::Update, Operation::Delete];
        vec![Coverage { operations, only_cordoned: true, ..Coverage::of("*", "*") }]
    }

    fn concerns(&self, write: &Write<'_>, _: Option<&Value>) -> bool {
        write.standing == Standing::TenantUser
    }

    fn guard(&self, context: &Context<'_>, _: Option<&Value>, findings: &mut Findings) {
        if let (Some(namespace), Some(tenant)) = (context.write.namespace, context.tenant) {
            refuse(namespace, tenant, "nothing in it may be created, changed or deleted", findings);
        }
    }
}

impl Family for CordonedNamespaces {
    fn name(&self) -> &'static str {
        "cordoned-namespaces"
    }

    fn hook(&self) -> Hook {
        Namespaces.hook()
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        let operations = &[Operation::Update, Operation::Delete];
        Coverage { operations, ..Coverage::of("", "Namespace") }.with_status()
    }

    fn concerns(&self, write: &Write<'_>, _: Option<&Value>) -> bool {
        write.standing == Standing::TenantUser
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let Some(old) = context.write.old else { return };
        let namespace = NamespaceFacts::from(&Context::metadata(old));
        let Some(tenant) = context.snapshot.tenant_of(&namespace) else { return };
        let Some(new) = new else {
            return refuse(&namespace, tenant, "it may not be deleted", findings);
        };
        let moves_cordon = [("labels", CORDONED), ("annotations", CORDONED_WITH_TENANT)]
            .into_iter()
            .any(|(section, key)| old["metadata"][section][key] != new["metadata"][section][key]);
        if tenant.object.spec.cordoned && (context.write.subresource().is_empty() || moves_cordon) {
            refuse(&namespace, tenant, "it may not be changed", findings);
        }
    }
}

/// A terminating namespace has nothing left to protect, and its owner may have to release a Pod.
fn refuse(namespace: &NamespaceFacts, tenant: &TenantFacts, ban: &str, findings: &mut Findings) {
    if namespace.terminating || !is_cordoned(namespace, tenant) {
        return;
    }
    let (source, cause) = match tenant.object.spec.cordoned {
        true => ("spec.cordoned", "with its Tenant".into()),
        false => ("", format!("by its label {CORDONED}")),
    };
    let problem = format!("namespace {:?} is cordoned {cause}, so {ban}", namespace.name);
    findings.refuse(Violation::new("TenantFreezed", source, "", problem));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        admit::{Target, inspections},
        fixtures::{Cluster, Trial, reference, user},
    };

    #[test]
    fn only_a_cordoned_namespace_pays_for_the_cordon() {
        let target = Target {
            group: "",
            kind: "Secret",
            plural: "secrets",
            subresource: "",
            operation: Operation::Delete,
        };
        for (by_tenant, label, expected) in
            [(false, "false", false), (false, "true", true), (true, "false", true)]
        {
            let cluster = Cluster::oak(json!({"cordoned": by_tenant}))
                .labelled("oak-web", json!({CORDONED: label}));
            let found =
                inspections(&target, cluster.0.namespace("oak-web").map(|it| &**it), &cluster.0);
            let is_inspected = found.iter().any(|it| it.family.name() == CordonedContents.name());
            assert_eq!(is_inspected, expected, "{by_tenant} {label}");
        }
    }

    #[test]
    fn a_cordon_stops_tenant_users_alone_and_never_a_subresource_or_an_event() {
        let cluster = Cluster::oak(json!({"cordoned": true}));
        let of = |kind| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "it"}});
        let pod = || cluster.write(of("Pod"));
        let table = [
            (pod(), true),
            (Trial { old: Some(of("Pod")), ..pod() }, true),
            (Trial { old: Some(of("Pod")), object: None, ..pod() }, true),
            (Trial { user: user("system:serviceaccount:oak-web:app", &[]), ..pod() }, true),
            (Trial { user: user("system:serviceaccount:kube-system:jobs", &[]), ..pod() }, false),
            (Trial { old: Some(of("Pod")), subresource: Some("status"), ..pod() }, false),
            (cluster.write(of("Event")), false),
        ];
        for (row, (trial, is_refused)) in table.into_iter().enumerate() {
            assert_eq!(trial.violations().len(), usize::from(is_refused), "row {row}");
        }
    }

    #[test]
    fn an_owner_uncordons_a_namespace_unless_its_tenant_is_cordoned() {
        let namespace = |label: &str| {
            let metadata = json!({
                "name": "oak-web", "labels": {CORDONED: label}, "ownerReferences": [reference("oak")],
            });
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        };
        let (on, off) = (namespace("true"), namespace("false"));
        let mut ending = on.clone();
        ending["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z".into();
        let table = [
            (false, &on, Some(&off), None, false),
            (false, &on, None, None, true),
            (false, &off, None, None, false),
            (true, &on, Some(&off), None, true),
            (true, &on, Some(&off), Some("status"), true),
            (true, &on, Some(&on), Some("status"), false),
            (true, &off, None, None, true),
            (true, &ending, Some(&ending), None, false),
        ];
        for (row, (by_tenant, old, new, subresource, is_refused)) in table.into_iter().enumerate() {
            let cluster = Cluster::oak(json!({"cordoned": by_tenant}));
            let (old, object) = (Some(old.clone()), new.cloned());
            let trial = Trial { old, object, subresource, ..cluster.write(Value::Null) };
            assert_eq!(trial.violations().len(), usize::from(is_refused), "row {row}");
        }
    }
}
