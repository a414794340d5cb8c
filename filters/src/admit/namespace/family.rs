//! The namespace guards as a family of the engine.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Value, json};

use super::{Denial, adoption, assign, guard, membership};
use crate::{
    admit::{
        Context, Coverage, Family, Findings, Hook, NamespaceClaim, Operation, Violation,
        fields::map_mut, managed,
    },
    index::Settings,
    life::awaited_tenant,
    view::Standing,
};

pub struct Namespaces;

impl Family for Namespaces {
    fn name(&self) -> &'static str {
        "namespaces"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/namespaces/mutating", validating: "/namespaces/validating" }
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        Coverage::of("", "Namespace").mutating(true).with_status()
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        let write = context.write;
        // Our own writes say exactly what they mean, even if we are listed as an administrator.
        if write.resource.is_namespaces()
            && context.snapshot.settings().administrators.name(write.user)
            && !write.by_controller
            && let Err(denial) = adoption::adopt(context, object)
        {
            findings.refuse(violation(&denial));
        }
        if !is_self_service(context) {
            return;
        }
        let mut sent = Context::metadata(object);
        // The name is generated later, and judged again then.
        sent.name = sent.name.filter(|name| !name.is_empty()).or(sent.generate_name.clone());
        match assign(context.write.user, &sent, context.snapshot) {
            Ok(tenant) => join(object, &membership(&tenant.reference.owner_reference(), &sent)),
            Err(denial) => findings.refuse(violation(&denial)),
        }
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let write = context.write;
        let Some(object) = new.filter(|_| write.resource.is_namespaces()) else { return };
        let new = Context::metadata(object);
        if write.standing == Standing::Exempt || write.by_controller {
            if let Some(name) = context.namespace.as_deref().and_then(awaited_tenant) {
                findings.warn(format!("the namespace joins Tenant {name:?} once that exists"));
            }
            return;
        }
        let outcome = match write.standing {
            _ if is_self_service(context) => claim(context, &new, findings),
            standing => {
                let mut old = write.old.map(Context::metadata).unwrap_or_default();
                if is_orphaning(context, &old) {
                    old.owner_references.clone_from(&new.owner_references);
                }
                guard(standing, &old, &new)
            }
        };
        if let Err(denial) = outcome.and(adoption::guard_waiting(write.old, object)) {
            findings.refuse(violation(&denial));
        }
    }
}

/// Adds the labels and owner references of `added` to a Namespace.
pub fn join(object: &mut Value, added: &ObjectMeta) {
    for (key, value) in added.labels.iter().flatten() {
        map_mut(object, &["metadata", "labels"])
            .map(|labels| labels.insert(key.clone(), json!(value)));
    }
    if let (Some(added), Some(metadata)) = (&added.owner_references, map_mut(object, &["metadata"]))
    {
        let own = metadata.get("ownerReferences").and_then(Value::as_array).cloned();
        let all = own.into_iter().flatten().chain(added.iter().map(|reference| json!(reference)));
        metadata.insert("ownerReferences".into(), all.collect());
    }
}

fn is_self_service(context: &Context<'_>) -> bool {
    let write = context.write;
    write.resource.is_namespaces()
        && (write.operation, write.standing) == (Operation::Create, Standing::TenantUser)
}

/// `kubectl delete tenant --cascade=orphan` ends only once the garbage collector has taken the
/// Tenant's reference off each namespace.
fn is_orphaning(context: &Context<'_>, old: &ObjectMeta) -> bool {
    managed::is_cleaner(context.write)
        && context.snapshot.tenant_of(&old.into()).is_some_and(|tenant| tenant.is_terminating())
}

fn claim(context: &Context<'_>, new: &ObjectMeta, findings: &mut Findings) -> Result<(), Denial> {
    let tenant = assign(context.write.user, new, context.snapshot)?;
    let reference = tenant.reference.clone();
    // Another webhook may have taken away what ours added.
    if membership(&reference.owner_reference(), new) != ObjectMeta::default() {
        return Err(Denial::OwnersChanged(reference.name));
    }
    findings.notices.push(("TenantAssigned", format!("assigned to Tenant {:?}", reference.name)));
    let namespace = new.name.clone().unwrap_or_default();
    let limit = tenant.namespace_quota();
    findings.claims.extend(limit.map(|limit| NamespaceClaim {
        tenant: reference,
        namespace,
        limit,
    }));
    Ok(())
}

fn violation(denial: &Denial) -> Violation {
    let reason = match denial {
        Denial::Cordoned(_) => "TenantFreezed",
        Denial::NoTenant(_) | Denial::ForeignTenant { .. } | Denial::Ambiguous(_) => {
            "NonOwnedTenant"
        }
        Denial::MissingPrefix(_) => "InvalidTenantPrefix",
        _ => "ForbiddenNamespace",
    };
    Violation::new(reason, "", "", denial)
}
