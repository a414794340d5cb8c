//! Keeps a Tenant's claims off the PersistentVolumes of others, by name and by selector. An allow in
//! `enforce.storage.volumes` lifts this guard for a free volume, so the two give one verdict.

mod rules;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};
use tenantgate_api::{Rule, Tenant};

pub use self::rules::VolumeMatcher;
use super::{
    Context, Coverage, Family, Findings, Found, Hook, Lookup, Violation,
    fields::{items, map_mut, text},
};
use crate::labels;

const FIELD: &str = "spec.volumeName";
const REASON: &str = "CrossTenantReference";
/// The binder puts it on a claim as it binds it.
const BIND_COMPLETED: &str = "pv.kubernetes.io/bind-completed";

pub struct Volumes;

/// Whose a volume is, as one claim sees it.
enum Holder {
    /// Labelled for the claim's Tenant, or reserved for the claim.
    Own,
    /// For the rules to decide on.
    Nobody,
    /// Another's, or on its way out.
    Other,
}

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
        vec![coverage()]
    }

    fn rule_coverage(&self, rule: &Rule) -> Vec<Coverage> {
        let storage = rule.enforce.as_ref().and_then(|enforce| enforce.storage.as_ref());
        Vec::from_iter(storage.map(|_| coverage()))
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

    /// An edit of a claim that still waits may take it out of a rule's conditions.
    fn check(&self, context: &Context<'_>, claim: &Value, findings: &mut Findings) {
        if is_unbound(context)
            && !takes_volume(context, claim)
            && context.rules().iter().any(|rule| !rule.volumes.is_empty())
        {
            judge(context, claim, findings);
        }
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        if let Some(claim) = new.filter(|claim| takes_volume(context, claim)) {
            judge(context, claim, findings);
        }
    }
}

impl Holder {
    /// A provisioner and the binder write `claimRef` before the claim gets its `volumeName`, and
    /// before anything can label the volume. Tenants cannot write volumes, so it can be trusted.
    fn of(volume: &Value, claim: &Value, tenant: &str) -> Self {
        let (reserved, claim) = (&volume["spec"]["claimRef"], &claim["metadata"]);
        let is_for_the_claim = ["namespace", "name"]
            .iter()
            .all(|it| claim[it].is_string() && reserved[it] == claim[it])
            && text(&reserved["uid"]).is_none_or(|uid| claim["uid"] == uid);
        let is_free = reserved.is_null() && volume["metadata"]["deletionTimestamp"].is_null();

        match volume["metadata"]["labels"][labels::TENANT].as_str() {
            Some(owner) if owner == tenant => Self::Own,
            None if is_for_the_claim => Self::Own,
            None if is_free => Self::Nobody,
            _ => Self::Other,
        }
    }
}

fn coverage() -> Coverage {
    Coverage::of("", "PersistentVolumeClaim").mutating(true)
}

fn is_unbound(context: &Context<'_>) -> bool {
    context
        .write
        .old
        .is_none_or(|old| text(&old["status"]["phase"]).is_none_or(|it| it == "Pending"))
}

/// Whether the write sets `volumeName`, which can be set only once, or completes the binding. A
/// volume that was free when a claim named it may be another Tenant's by then.
fn takes_volume(context: &Context<'_>, claim: &Value) -> bool {
    let Some(old) = context.write.old else { return true };
    old["spec"]["volumeName"] != claim["spec"]["volumeName"]
        || is_unbound(context) && is_complete(claim) && !is_complete(old)
}

fn is_complete(claim: &Value) -> bool {
    claim["metadata"]["annotations"][BIND_COMPLETED].is_string()
}

fn judge(context: &Context<'_>, claim: &Value, findings: &mut Findings) {
    let (Some(name), Some(tenant)) = (text(&claim["spec"]["volumeName"]), context.tenant) else {
        return;
    };
    let lookup = Lookup {
        group: "",
        version: "v1".into(),
        plural: "persistentvolumes",
        namespace: None,
        name: Some(name.into()),
        excerpt: None,
    };
    let Found::Objects(found) = context.look_up(lookup) else { return };

    // No rule runs on another's volume, where an audit or a failing condition would give it away.
    let tenant = &tenant.reference.name;
    let is_settled = found.first().is_some_and(|volume| match Holder::of(volume, claim, tenant) {
        Holder::Own => true,
        Holder::Nobody => {
            let is_settled = rules::settle(context, claim, (name, volume), findings);
            // With it, the binder would bind without comparing class, size or modes.
            if is_settled && is_complete(claim) {
                let field = format!("metadata.annotations[{BIND_COMPLETED:?}]");
                let problem = "is the binder's to set, once the volume is reserved for the claim";
                findings.refuse(Violation::new(REASON, "", &field, problem));
            }
            is_settled
        }
        Holder::Other => false,
    });
    if is_settled {
        return;
    }

    // The same words whether the volume is missing or another's, which is not theirs to know.
    let by_rules =
        if rules::any_allows(context) { ", or that are free and that a rule allows" } else { "" };
    let problem = format!(
        "is not a volume of this Tenant; allowed: those labelled {}={tenant}, \
         and unlabelled ones whose claimRef is this claim{by_rules}",
        labels::TENANT
    );
    findings.refuse(Violation::new(REASON, "", FIELD, problem).of_value(name));
}
