//! Gives a namespace its Tenant's label and RoleBindings, and takes away those it no longer wants.

use futures::future::join_all;
use k8s_openapi::api::{core::v1::Namespace, rbac::v1::RoleBinding};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, Patch, PatchParams, Preconditions},
};
use serde_json::json;
use tenantgate_filters::{
    bindings,
    index::{NamespaceFacts, Snapshot, TenantFacts},
    labels,
};

use crate::{apply_params, status_code};

/// Binds the owners in a namespace that was just made, ahead of the reconciler.
pub async fn bind_owners(client: &Client, tenant: &TenantFacts, name: &str) -> kube::Result<()> {
    let api = Api::namespaced(client.clone(), name);
    let wanted = bindings::wanted(tenant, name);
    join_all(wanted.iter().map(|binding| apply(&api, binding))).await.into_iter().collect()
}

pub(super) async fn reconcile(
    client: &Client,
    snapshot: &Snapshot,
    name: &str,
) -> kube::Result<()> {
    let Some(namespace) = snapshot.namespace(name) else { return Ok(()) };
    let tenant = snapshot.tenant_of(namespace);
    let wanted = match tenant {
        Some(tenant) if tenant.readable => bindings::wanted(tenant, name),
        None if namespace.tenant.is_none() => Vec::new(),
        // We cannot tell what it wants. If it is gone, the garbage collector takes its bindings.
        _ => return Ok(()),
    };
    let api = Api::namespaced(client.clone(), name);
    let stored: Vec<_> =
        snapshot.bindings_in(name).filter_map(|it| it.managed.as_deref()).collect();

    // One binding that cannot be written must not hold up the others, least of all a revocation.
    let mut outcomes = Vec::new();
    for binding in &stored {
        let replacement =
            wanted.iter().find(|wanted| wanted.metadata.name == binding.metadata.name);
        // A binding's role cannot be changed, so one that has the wrong role is made again.
        if replacement.map_or(bindings::is_prunable(binding), |it| it.role_ref != binding.role_ref)
        {
            outcomes.push(delete(&api, binding).await);
        }
    }
    // The API server lets nothing be created in a namespace that is terminating.
    if let Some(tenant) = tenant.filter(|_| !namespace.terminating) {
        let missing = wanted.iter().filter(|wanted| {
            let mut namesakes = stored.iter().filter(|it| it.metadata.name == wanted.metadata.name);
            !namesakes.any(|stored| bindings::is_satisfied(wanted, stored))
        });
        outcomes.extend(join_all(missing.map(|binding| apply(&api, binding))).await);
        outcomes.push(label(client, tenant, namespace).await);
    }
    outcomes.into_iter().collect()
}

async fn apply(api: &Api<RoleBinding>, binding: &RoleBinding) -> kube::Result<()> {
    api.patch_metadata(&binding.name_any(), &apply_params(), &Patch::Apply(binding)).await.map(drop)
}

async fn delete(api: &Api<RoleBinding>, binding: &RoleBinding) -> kube::Result<()> {
    let this_one = Preconditions { uid: binding.uid(), resource_version: None };
    match api.delete(&binding.name_any(), &DeleteParams::default().preconditions(this_one)).await {
        Err(error) if !matches!(status_code(&error), Some(404 | 409)) => Err(error),
        _ => Ok(()),
    }
}

async fn label(
    client: &Client,
    tenant: &TenantFacts,
    namespace: &NamespaceFacts,
) -> kube::Result<()> {
    let name = &tenant.reference.name;
    if namespace.labels.get(labels::TENANT) == Some(name) {
        return Ok(());
    }
    // A merge patch, since an apply would bring back a namespace that has just been deleted.
    let patch = json!({"metadata": {"uid": namespace.uid, "labels": {labels::TENANT: name}}});
    let api = Api::<Namespace>::all(client.clone());
    api.patch_metadata(&namespace.name, &PatchParams::default(), &Patch::Merge(patch))
        .await
        .map(drop)
}
