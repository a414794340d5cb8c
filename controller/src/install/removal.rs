//! Takes away what would block or grant anything once no replica runs. Tenants' data stays.

use k8s_openapi::api::{
    admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
    rbac::v1::{ClusterRole, ClusterRoleBinding},
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, ListParams},
};
use tenantgate_api::Tenant;
use tenantgate_filters::life::FINALIZER;

use super::{
    conversion,
    roles::WRITER_ROLE,
    webhooks::{MANAGED_BY, RIGHT},
};
use crate::{FIELD_MANAGER, reconcile::life, status_code};

/// Tells `report` of each change. It can be run again after a failure.
pub async fn remove(client: &Client, mut report: impl FnMut(String)) -> kube::Result<()> {
    let guarded = ListParams::default().labels(RIGHT);
    let writer = ListParams::default().fields(&format!("metadata.name={WRITER_ROLE}"));
    let registered = ListParams::default().labels(&format!("{MANAGED_BY}={FIELD_MANAGER}"));
    // The rights on namespaces go before the webhook that guards them.
    for (kind, selection) in [
        (kind::<ClusterRoleBinding>(), &guarded),
        (kind::<ClusterRoleBinding>(), &writer),
        (kind::<ClusterRole>(), &guarded),
        (kind::<ClusterRole>(), &writer),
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
    release(client, &kind::<Tenant>(), &mut report).await
}

/// Takes our finalizer off each object of a kind.
async fn release(
    client: &Client,
    kind: &ApiResource,
    report: &mut impl FnMut(String),
) -> kube::Result<()> {
    let all = Api::<DynamicObject>::all_with(client.clone(), kind);
    let objects = match all.list_metadata(&ListParams::default()).await {
        Err(error) if status_code(&error) == Some(404) => return Ok(()),
        listed => listed?,
    };
    for object in objects.iter().filter(|it| it.finalizers().iter().any(|it| it == FINALIZER)) {
        life::set_finalizer(&all, &object.metadata, false).await?;
        report(format!("took the finalizer off {} {}", kind.kind, object.name_any()));
    }
    Ok(())
}

fn kind<K: Resource<DynamicType = ()>>() -> ApiResource {
    ApiResource::erase::<K>(&())
}
