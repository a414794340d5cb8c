//! Gives a namespace its Tenant's label and RoleBindings, and takes away those it no longer wants.

use futures::future::join_all;
use k8s_openapi::api::{core::v1::Namespace, rbac::v1::RoleBinding};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, Patch, PatchParams, Preconditions},
    core::ObjectMeta,
};
use serde_json::json;
use tenantgate_filters::{
    admit::namespace::membership,
    bindings,
    index::{NamespaceFacts, Snapshot, TenantFacts, TenantRef},
    labels,
    user::User,
};

use crate::{apply_params, install::webhooks::editor_bindings, status_code};

/// Binds the user who has just made a namespace, ahead of the reconciler. The other owners are left
/// to it, so that a binding of theirs which cannot be written fails nobody's create.
pub async fn bind_creator(
    client: &Client,
    tenant: &TenantFacts,
    user: &User,
    name: &str,
) -> kube::Result<()> {
    let api = Api::namespaced(client.clone(), name);
    let owners = tenant.owners.iter().filter(|owner| owner.principal.names(user));
    let wanted = bindings::merge(owners.flat_map(|owner| bindings::of_owner(tenant, owner, name)));
    join_all(wanted.iter().map(|binding| apply(&api, binding))).await.into_iter().collect()
}

/// Makes us a manager of the label and the owner reference of a namespace that an apply created.
/// Otherwise they are that apply's alone, and one of the same manager that we do not judge, such as
/// an administrator's `helm install --create-namespace`, takes the namespace out of its Tenant.
pub async fn hold_membership(client: &Client, tenant: &TenantRef, name: &str) -> kube::Result<()> {
    let api = Api::<Namespace>::all(client.clone());
    loop {
        let stored = api.get_metadata(name).await?.metadata;
        let mut references = stored.owner_references.into_iter().flatten();
        let Some(reference) = references.find(|it| it.uid == tenant.uid) else { return Ok(()) };
        // Pinned, so that it brings back no namespace that has been deleted or moved.
        let metadata = ObjectMeta {
            name: stored.name,
            uid: stored.uid,
            resource_version: stored.resource_version,
            ..membership(&reference, &ObjectMeta::default())
        };
        let patch = Patch::Apply(Namespace { metadata, ..Namespace::default() });
        match api.patch_metadata(name, &apply_params(), &patch).await {
            Err(error) if status_code(&error) == Some(409) => {}
            outcome => return outcome.map(drop),
        }
    }
}

pub(super) async fn reconcile(
    client: &Client,
    snapshot: &Snapshot,
    name: &str,
) -> kube::Result<()> {
    let Some(namespace) = snapshot.namespace(name) else { return Ok(()) };
    let tenant = snapshot.tenant_of(namespace).filter(|tenant| tenant.readable);
    let mut wanted = tenant
        .map(|it| [bindings::wanted(snapshot, it, name), editor_bindings(snapshot, it, name)])
        .map(|all| bindings::merge(all.concat()))
        .unwrap_or_default();
    let api = Api::namespaced(client.clone(), name);
    let mut stored: Vec<_> = snapshot.bindings_in(name).filter_map(|it| it.managed()).collect();
    // We cannot tell what an unreadable or unknown Tenant wants, so only a former Tenant's bindings
    // go. If it is gone, the garbage collector takes its own.
    if let (None, Some(unknown)) = (tenant, &namespace.tenant) {
        stored.retain(|binding| !bindings::was_made_for(binding, unknown));
    }
    bindings::keep_names(&mut wanted, &stored);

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
    let mut missing = Vec::from_iter(wanted.iter().filter(|wanted| {
        let mut namesakes = stored.iter().filter(|it| it.metadata.name == wanted.metadata.name);
        !namesakes.any(|stored| bindings::is_satisfied(wanted, stored))
    }));
    // The API server lets nothing be created in a namespace that is terminating.
    if let Some(tenant) = tenant.filter(|_| !namespace.terminating) {
        let applied = join_all(missing.iter().map(|binding| apply(&api, binding))).await;
        let failed = missing.into_iter().zip(&applied).filter(|(_, outcome)| outcome.is_err());
        missing = failed.map(|(binding, _)| binding).collect();
        outcomes.extend(applied);
        outcomes.push(label(client, tenant, namespace).await);
    }
    // Last, since one of Capsule's may grant what ours grant under another name.
    for binding in stored.iter().filter(|it| bindings::is_left_by_capsule(it)) {
        let is_needed = wanted.iter().any(|it| it.metadata.name == binding.metadata.name)
            || missing.iter().any(|it| bindings::stands_in_for(binding, it))
                && !bindings::grants_beyond(binding, &wanted);
        if !is_needed {
            outcomes.push(delete(&api, binding).await);
        }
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
        _ => super::life::namespace::release_binding(api, binding).await,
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
