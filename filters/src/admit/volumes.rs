//! Keeps a Tenant's claims off the PersistentVolumes of others, by name and by selector.

use serde_json::{Value, json};
use tenantgate_api::Tenant;

use super::{
    Context, Coverage, Family, Findings, Found, Hook, Lookup, Violation,
    fields::{items, map_mut, text},
};
use crate::labels;

pub struct Volumes;

impl Family for Volumes {
    fn name(&self) -> &'static str {
        "volumes"
    }

    fn hook(&self) -> Hook {
        Hook {
            mutating: "/persistentvolumeclaims/mutating",
            validating: "/persistentvolumeclaims/validating",
        }
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        vec![Coverage::of("", "PersistentVolumeClaim").mutating(true)]
    }

    fn mutate(&self, context: &Context<'_>, claim: &mut Value, _: &mut Findings) {
        let Some(tenant) = context.tenant else { return };
        let own =
            json!({"key": labels::TENANT, "operator": "In", "values": [tenant.reference.name]});
        let has_it = |claim: &Value| {
            items(&claim["spec"]["selector"]["matchExpressions"]).any(|(_, it)| *it == own)
        };
        // A selector cannot change, so an update only gets back what its manifest never had.
        let lacks_it = !has_it(claim) && context.write.old.is_none_or(has_it);
        if lacks_it
            && claim["spec"]["selector"].is_object()
            && let Some(selector) = map_mut(claim, &["spec", "selector"])
        {
            match selector.entry("matchExpressions").or_insert(Value::Null) {
                Value::Array(requirements) => requirements.push(own),
                unset @ Value::Null => *unset = json!([own]),
                _ => {}
            }
        }
    }

    /// Judges the write that sets `volumeName`, which can be set only once, by the binder or another.
    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let (Some(claim), Some(tenant)) = (new, context.tenant) else { return };
        let Some(name) = text(&claim["spec"]["volumeName"]) else { return };
        if context.write.old.is_some_and(|old| old["spec"]["volumeName"] == name) {
            return;
        }
        let lookup = Lookup {
            group: "",
            version: "v1".into(),
            plural: "persistentvolumes",
            namespace: None,
            name: Some(name.into()),
            excerpt: None,
        };
        let tenant = &tenant.reference.name;
        if let Found::Objects(found) = context.look_up(lookup)
            && !found.iter().any(|volume| may_bind(volume, claim, tenant))
        {
            // The same words whether the volume is missing or another's, which is not theirs to know.
            let problem = format!(
                "is not a volume of this Tenant; allowed: those labelled {}={tenant}, \
                 and unlabelled ones whose claimRef is this claim",
                labels::TENANT
            );
            let violation = Violation::new("CrossTenantReference", "", "spec.volumeName", problem);
            findings.refuse(violation.of_value(name));
        }
    }
}

/// A provisioner and the binder write `claimRef` before the claim gets its `volumeName`, and before
/// anything can label the volume. Tenants cannot write volumes, so the reference can be trusted.
fn may_bind(volume: &Value, claim: &Value, tenant: &str) -> bool {
    let (reserved, claim) = (&volume["spec"]["claimRef"], &claim["metadata"]);
    match volume["metadata"]["labels"][labels::TENANT].as_str() {
        Some(owner) => owner == tenant,
        None => {
            ["namespace", "name"]
                .iter()
                .all(|it| claim[it].is_string() && reserved[it] == claim[it])
                && text(&reserved["uid"]).is_none_or(|uid| claim["uid"] == uid)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{Cluster, Trial, user};

    fn claim(spec: Value) -> Value {
        let metadata = json!({"name": "data", "uid": "now"});
        json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec})
    }

    #[test]
    fn the_binder_binds_what_is_the_tenants_or_was_reserved_for_the_claim() {
        let reserved = |namespace, uid| json!({"namespace": namespace, "name": "data", "uid": uid});
        let table = [
            (Some("oak"), Value::Null, true),
            (Some("elm"), reserved("oak-web", "now"), false),
            (Some(""), reserved("oak-web", "now"), false),
            (None, Value::Null, false),
            (None, reserved("oak-web", "now"), true),
            (None, reserved("oak-web", ""), true),
            (None, reserved("oak-web", "earlier"), false),
            (None, reserved("elm-web", ""), false),
        ];
        let cluster = Cluster::oak(json!({}));
        for (owner, reference, admitted) in table {
            let metadata = json!({"name": "disk", "labels": {labels::TENANT: owner}});
            let volume = json!({"metadata": metadata, "spec": {"claimRef": reference}});
            let trial = Trial {
                user: user("system:serviceaccount:kube-system:persistent-volume-binder", &[]),
                old: Some(claim(json!({}))),
                others: vec![("persistentvolumes", volume.clone())],
                ..cluster.write(claim(json!({"volumeName": "disk"})))
            };
            assert_eq!(trial.violations().is_empty(), admitted, "{volume}");
        }
    }

    #[test]
    fn an_older_claim_keeps_its_selector_and_its_volume() {
        let old = claim(json!({"volumeName": "gone", "selector": {"matchLabels": {"a": "b"}}}));
        let cluster = Cluster::oak(json!({}));
        let (stored, findings) =
            Trial { old: Some(old.clone()), ..cluster.write(old.clone()) }.run();
        assert_eq!((&stored["spec"], findings.is_refused()), (&old["spec"], false));
    }
}
