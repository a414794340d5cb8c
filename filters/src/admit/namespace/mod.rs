//! Which Tenant a new namespace joins, and the guard that keeps it there.

mod adoption;
mod family;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};

pub use self::family::{Namespaces, join};
use crate::{
    index::{Snapshot, TenantFacts, TenantRef},
    labels,
    user::User,
    view::Standing,
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Denial {
    #[error("user {0:?} owns no Tenant, so there is none to create it in")]
    NoTenant(String),
    #[error("the label {key}={tenant:?} names no Tenant of yours; you own: {owned}", key = labels::TENANT)]
    ForeignTenant { tenant: String, owned: String },
    #[error("you own several Tenants ({0}): start the name with one of them and a dash, or set the label {key}", key = labels::TENANT)]
    Ambiguous(String),
    #[error("Tenant {0:?} has forceTenantPrefix: the name must start with \"{0}-\"")]
    MissingPrefix(String),
    #[error("the name matches the configuration's protectedNamespaceRegex, {0:?}")]
    Protected(String),
    #[error(
        "the configuration's protectedNamespaceRegex does not compile, so no name is allowed: {0}"
    )]
    BrokenPattern(String),
    #[error(
        "its ServiceAccounts would own a Tenant, so only an administrator may create it, or an owner of that Tenant who is not a promoted account"
    )]
    HomeOfOwners,
    #[error(
        "another Tenant gives a role to its ServiceAccounts, so only an administrator may create it, or an owner of that Tenant"
    )]
    HomeOfMembers,
    #[error("GlobalProxySettings name its ServiceAccounts, so only an administrator may create it")]
    HomeOfSubjects,
    #[error("Tenant {0:?} is cordoned")]
    Cordoned(String),
    #[error("Tenant {0:?} is being deleted")]
    Terminating(String),
    #[error(
        "it belongs to Tenant {0:?}, and only an administrator may give it other metadata.ownerReferences"
    )]
    OwnersChanged(String),
    #[error("only an administrator may put it in Tenant {0:?} through metadata.ownerReferences")]
    Adoption(String),
    #[error(
        "it belongs to Tenant {tenant:?}, and only an administrator may change or remove the label {key}"
    )]
    LabelChanged { tenant: String, key: &'static str },
    #[error("it belongs to no Tenant, and only an administrator may change the label {0}")]
    LabelClaimed(&'static str),
    #[error("its tenant label names Tenant {label:?}, but its owner reference names {reference:?}")]
    TwoTenants { label: String, reference: String },
    #[error("there is no Tenant {0:?} to move it to")]
    UnknownTenant(String),
    #[error("only an administrator may change which Tenant it waits for, by the annotation {key}", key = crate::life::AWAITS_TENANT)]
    Waiting,
}

const TENANT_LABELS: [&str; 2] = [labels::TENANT, labels::PROJECT_TENANT];

/// The Tenant that a tenant user's new namespace joins.
pub fn assign<'a>(
    user: &User,
    new: &ObjectMeta,
    snapshot: &'a Snapshot,
) -> Result<&'a Arc<TenantFacts>, Denial> {
    let name = new.name.as_deref().unwrap_or_default();
    let tenant = choose(user, new, snapshot)?;
    let tenant_name = || tenant.reference.name.clone();
    let (spec, settings) = (&tenant.object.spec, snapshot.settings());

    match &settings.protected_namespaces {
        Some(Err(error)) => return Err(Denial::BrokenPattern(error.problem.clone())),
        Some(Ok(pattern)) if pattern.matches(name) => {
            return Err(Denial::Protected(pattern.as_str().into()));
        }
        _ => {}
    }
    // Whoever creates a namespace can act as any ServiceAccount in it.
    if snapshot.exempts_accounts_of(name)
        || snapshot.tenants_owned_from(name).any(|it| !it.is_owned_outright_by(user))
    {
        return Err(Denial::HomeOfOwners);
    }
    if snapshot.tenants().any(|it| it.grants().binds_accounts_of(name) && !it.is_owned_by(user)) {
        return Err(Denial::HomeOfMembers);
    }
    if snapshot.shows_more_to_accounts_of(name) {
        return Err(Denial::HomeOfSubjects);
    }
    if tenant.is_terminating() {
        return Err(Denial::Terminating(tenant_name()));
    }
    if spec.cordoned {
        return Err(Denial::Cordoned(tenant_name()));
    }
    if spec.force_tenant_prefix.unwrap_or(settings.force_tenant_prefix) && !is_prefix(tenant, name)
    {
        return Err(Denial::MissingPrefix(tenant_name()));
    }
    // A second owner would keep the namespace alive, and free of any Tenant, once this one goes.
    // So would a misspelt reference to this one, which the garbage collector cannot follow.
    let exact = tenant.reference.owner_reference();
    if references(new).iter().any(|sent| target(sent) != target(&exact)) {
        return Err(Denial::OwnersChanged(tenant_name()));
    }
    if label(new, labels::PROJECT_TENANT).is_some_and(|named| named != tenant.reference.name) {
        return Err(Denial::LabelChanged { tenant: tenant_name(), key: labels::PROJECT_TENANT });
    }
    Ok(tenant)
}

/// What `sent` lacks of the label and the owner reference that put a namespace in a Tenant.
pub fn membership(tenant: &OwnerReference, sent: &ObjectMeta) -> ObjectMeta {
    let labelled = label(sent, labels::TENANT).is_some();
    let referenced = references(sent).iter().any(|reference| reference.uid == tenant.uid);
    ObjectMeta {
        labels: (!labelled).then(|| [(labels::TENANT.into(), tenant.name.clone())].into()),
        owner_references: (!referenced).then(|| vec![tenant.clone()]),
        ..ObjectMeta::default()
    }
}

/// Refuses a write by anyone not exempt that takes, moves, detaches or relabels a namespace.
/// For an outsider's create, `old` is empty.
pub fn guard(standing: Standing, old: &ObjectMeta, new: &ObjectMeta) -> Result<(), Denial> {
    let mut changed_labels =
        TENANT_LABELS.into_iter().filter(|key| label(old, key) != label(new, key));
    let Some(tenant) = references(old).iter().find_map(TenantRef::of_reference) else {
        if let Some(taker) = references(new).iter().find_map(TenantRef::of_reference) {
            return Err(Denial::Adoption(taker.name));
        }
        // Rancher labels namespaces that stay outside the Tenant, so outsiders may set the label.
        return match changed_labels.next() {
            Some(key) if standing == Standing::TenantUser => Err(Denial::LabelClaimed(key)),
            _ => Ok(()),
        };
    };
    if references(old) != references(new) {
        return Err(Denial::OwnersChanged(tenant.name));
    }
    match changed_labels.find(|key| label(new, key) != Some(&tenant.name)) {
        Some(key) => Err(Denial::LabelChanged { tenant: tenant.name, key }),
        None => Ok(()),
    }
}

fn choose<'a>(
    user: &User,
    new: &ObjectMeta,
    snapshot: &'a Snapshot,
) -> Result<&'a Arc<TenantFacts>, Denial> {
    let owned = snapshot.tenants_owned_by(user);
    let names = || owned.iter().map(|t| t.reference.name.as_str()).collect::<Vec<_>>().join(", ");
    let name = new.name.as_deref().unwrap_or_default();
    match (owned.as_slice(), label(new, labels::TENANT)) {
        ([], _) => Err(Denial::NoTenant(user.name.clone())),
        (_, Some(wanted)) => (owned.iter().copied())
            .find(|tenant| tenant.reference.name == wanted)
            .ok_or_else(|| Denial::ForeignTenant { tenant: wanted.into(), owned: names() }),
        ([only], None) => Ok(only),
        (_, None) => (owned.iter().copied())
            .filter(|tenant| is_prefix(tenant, name))
            .max_by_key(|tenant| tenant.reference.name.len())
            .ok_or_else(|| Denial::Ambiguous(names())),
    }
}

fn is_prefix(tenant: &TenantFacts, name: &str) -> bool {
    name.strip_prefix(&tenant.reference.name).is_some_and(|rest| rest.starts_with('-'))
}

fn target(reference: &OwnerReference) -> [&str; 4] {
    [&reference.api_version, &reference.kind, &reference.name, &reference.uid]
}

fn references(metadata: &ObjectMeta) -> &[OwnerReference] {
    metadata.owner_references.as_deref().unwrap_or_default()
}

fn label<'a>(metadata: &'a ObjectMeta, key: &str) -> Option<&'a str> {
    metadata.labels.as_ref()?.get(key).map(String::as_str)
}
