//! Adopts a namespace that waited for its Tenant, gives it its Tenant's cordon, and holds our
//! bindings in it once it is terminating.

use futures::future::join_all;
use k8s_openapi::api::rbac::v1::RoleBinding;
use kube::{Api, Client};
use serde_json::{Value, json};
use tenantgate_filters::{
    index::{NamespaceFacts, Snapshot, TenantRef},
    labels::CORDONED,
    life::{AWAITS_TENANT, CORDONED_WITH_TENANT, awaited_tenant, has_cordon_label},
};

use super::{Namespaces, amend, live_namespace, metadata_of, set_finalizer, unless_changed};
use crate::objects;

pub async fn reconcile(client: &Client, snapshot: &Snapshot, name: &str) -> kube::Result<()> {
    let Some(namespace) = snapshot.namespace(name) else { return Ok(()) };
    if namespace.terminating {
        return hold_bindings(client, snapshot, namespace).await;
    }
    if let Some(tenant) = awaited_tenant(namespace).filter(|it| snapshot.tenant(it).is_some()) {
        return adopt(client, name, tenant).await;
    }
    if cordon_patch(namespace, snapshot).is_some()
        && let Some(live) = live_namespace(client, name).await?
        && let Some(patch) = cordon_patch(&NamespaceFacts::from(&live), snapshot)
    {
        amend(&Namespaces::all(client.clone()), &live, patch).await?;
    }
    Ok(())
}

/// A binding grants until it is gone, so one that is revoked must lose our finalizer too.
pub async fn release_binding(api: &Api<RoleBinding>, binding: &RoleBinding) -> kube::Result<()> {
    match binding.metadata.deletion_timestamp {
        Some(_) => unless_changed(set_finalizer(api, &binding.metadata, false).await),
        // Its deletion is a change, which brings the job back.
        None => Ok(()),
    }
}

/// Not before now, so that a namespace in use never depends on us to be deleted. Kubernetes waits
/// five seconds before it deletes anything in it.
async fn hold_bindings(
    client: &Client,
    snapshot: &Snapshot,
    namespace: &NamespaceFacts,
) -> kube::Result<()> {
    let api = Api::<RoleBinding>::namespaced(client.clone(), &namespace.name);
    let wanted = snapshot.tenant_of(namespace).is_some();
    let ours: Vec<_> =
        snapshot.bindings_in(&namespace.name).filter_map(|it| it.managed()).collect();
    let outcomes = join_all(ours.iter().map(|it| set_finalizer(&api, &it.metadata, wanted))).await;
    outcomes.into_iter().try_for_each(unless_changed)
}

async fn adopt(client: &Client, name: &str, tenant: &str) -> kube::Result<()> {
    let path = format!("/apis/capsule.clastix.io/v1beta2/tenants/{tenant}");
    let owner = objects::get(client, &path).await?.as_ref().map(metadata_of).transpose()?;
    if let Some(owner) = owner.filter(|it| it.deletion_timestamp.is_none())
        && let Some(live) = live_namespace(client, name).await?
        && awaited_tenant(&NamespaceFacts::from(&live)) == Some(tenant)
    {
        let mut references = live.owner_references.clone().unwrap_or_default();
        references.push(TenantRef::of(&owner).owner_reference());
        let patch = json!({"ownerReferences": references, "annotations": {AWAITS_TENANT: null}});
        amend(&Namespaces::all(client.clone()), &live, patch).await?;
    }
    Ok(())
}

/// A label that the owner had set before stays unmarked, and so outlasts the Tenant's cordon.
fn cordon_patch(namespace: &NamespaceFacts, snapshot: &Snapshot) -> Option<Value> {
    let is_cordoned = match &namespace.tenant {
        Some(tenant) => snapshot.resolve(tenant).filter(|it| it.readable)?.object.spec.cordoned,
        None => false,
    };
    let is_due = match is_cordoned {
        true => !has_cordon_label(namespace),
        false => namespace.annotations.contains_key(CORDONED_WITH_TENANT),
    };
    let value = is_cordoned.then_some("true");
    is_due
        .then(|| json!({"labels": {CORDONED: value}, "annotations": {CORDONED_WITH_TENANT: value}}))
}
