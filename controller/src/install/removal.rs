//! Takes away what would block or grant anything once no replica runs. Tenants' data stays.

use k8s_openapi::api::{
    admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
    rbac::v1::{ClusterRole, ClusterRoleBinding, RoleBinding},
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, ListParams, Patch, PatchParams},
};
use serde_json::json;
use tenantgate_api::{GlobalTenantResource, ResourcePool, Tenant, TenantResource};
use tenantgate_filters::{life, quota::pool, replication};

use super::{
    conversion,
    roles::{READER_ROLE, WRITER_ROLE},
    webhooks::{MANAGED_BY, RIGHT},
};
use crate::{FIELD_MANAGER, status_code};

/// Tells `report` of each change. It can be run again after a failure.
pub async fn remove(client: &Client, mut report: impl FnMut(String)) -> kube::Result<()> {
    let guarded = ListParams::default().labels(RIGHT);
    let writer = ListParams::default().fields(&format!("metadata.name={WRITER_ROLE}"));
    let reader = ListParams::default().fields(&format!("metadata.name={READER_ROLE}"));
    let registered = ListParams::default().labels(&format!("{MANAGED_BY}={FIELD_MANAGER}"));
    // The rights on namespaces go before the webhook that guards them.
    for (kind, selection) in [
        (kind::<ClusterRoleBinding>(), &guarded),
        (kind::<ClusterRoleBinding>(), &writer),
        (kind::<ClusterRole>(), &guarded),
        (kind::<ClusterRole>(), &writer),
        (kind::<ClusterRole>(), &reader),
        (kind::<MutatingWebhookConfiguration>(), &registered),
        (kind::<ValidatingWebhookConfiguration>(), &registered),
    ] {
        let api = Api::<DynamicObject>::all_with(client.clone(), &kind);
        for name in api.list_metadata(selection).await?.iter().map(ResourceExt::name_any) {
            match api.delete(&name, &DeleteParams::default()).await {
                Err(error) if status_code(&error) != Some(404) => return Err(error),
                _ => report(format!("deleted {} {name}", kind.kind)),
            }
        }
    }
    conversion::withdraw(client).await?;
    for (kind, finalizer) in [
        (kind::<Tenant>(), life::FINALIZER),
        (kind::<RoleBinding>(), life::FINALIZER),
        (kind::<TenantResource>(), replication::FINALIZER),
        (kind::<GlobalTenantResource>(), replication::FINALIZER),
        (kind::<ResourcePool>(), pool::FINALIZER),
    ] {
        release(client, &kind, finalizer, &mut report).await?;
    }
    Ok(())
}

/// Takes a finalizer off each object of a kind.
async fn release(
    client: &Client,
    kind: &ApiResource,
    finalizer: &str,
    report: &mut impl FnMut(String),
) -> kube::Result<()> {
    let all = Api::<DynamicObject>::all_with(client.clone(), kind);
    let objects = match all.list_metadata(&ListParams::default()).await {
        Err(error) if status_code(&error) == Some(404) => return Ok(()),
        listed => listed?,
    };
    for object in objects.iter().filter(|it| it.finalizers().iter().any(|it| it == finalizer)) {
        let (name, namespace) = (object.name_any(), object.namespace());
        let place = namespace.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
        let title = format!("{} {name}{place}", kind.kind);
        // Kubernetes would then delete what it owns, which its spec may forbid.
        if object.metadata.deletion_timestamp.is_some() && namespace.is_none() {
            report(format!("left the finalizer {finalizer} on {title}, which is being deleted"));
            continue;
        }
        let others = Vec::from_iter(object.finalizers().iter().filter(|it| *it != finalizer));
        let metadata = json!({"resourceVersion": object.resource_version(), "finalizers": others});
        let api =
            namespace.map_or(all.clone(), |it| Api::namespaced_with(client.clone(), &it, kind));
        let patch = Patch::Merge(json!({"metadata": metadata}));
        match api.patch_metadata(&name, &PatchParams::default(), &patch).await {
            Err(error) if status_code(&error) != Some(404) => return Err(error),
            _ => report(format!("took the finalizer off {title}")),
        }
    }
    Ok(())
}

fn kind<K: Resource<DynamicType = ()>>() -> ApiResource {
    ApiResource::erase::<K>(&())
}
