//! Installs our CRDs, upgrades them, and completes those that somebody else installed.

use std::{hash::Hasher, time::Duration};

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api, Client, ResourceExt,
    api::{ApiResource, DynamicObject, Patch, PatchParams},
};
use serde_json::{Value, json};
use tenantgate_filters::versions;

use super::{conversion, upgrade};
use crate::{FIELD_MANAGER, apply_params, describe, status_code};

/// Marks a CRD as ours to upgrade, with a hash of its schema.
pub(super) const SCHEMA_HASH: &str = "tenantgate.projectcapsule.dev/schema-hash";
const ESTABLISHED_POLL: Duration = Duration::from_millis(50);

/// Our CRDs, as we install them.
pub fn definitions() -> Vec<CustomResourceDefinition> {
    tenantgate_api::crds().into_iter().map(finished).collect()
}

pub(super) async fn install(client: &Client) -> kube::Result<()> {
    // One at a time and untyped, since the heap that start-up needs stays resident.
    let (api, mut pending) = (api(client), Vec::new());
    for make in tenantgate_api::CRDS {
        let wanted = serde_json::from_value(json!(finished(make())));
        let wanted = wanted.map_err(kube::Error::SerdeError)?;
        let stored = loop {
            match settle(&api, &wanted).await {
                // Another replica was first.
                Err(error) if status_code(&error) == Some(409) => {}
                settled => break settled?,
            }
        };
        if stored.name_any() == conversion::TENANTS {
            conversion::require_readable(client, &stored).await?;
        }
        pending.extend((!is_established(&stored)).then(|| stored.name_any()));
    }
    for name in pending {
        while !is_established(&api.get(&name).await?) {
            tokio::time::sleep(ESTABLISHED_POLL).await;
        }
    }
    Ok(())
}

pub(super) fn api(client: &Client) -> Api<DynamicObject> {
    Api::all_with(client.clone(), &ApiResource::erase::<CustomResourceDefinition>(&()))
}

/// Changes exactly the revision that was read. An apply would replace the list of versions with
/// ours, whatever another replica has put there since.
pub(super) async fn amend(
    api: &Api<DynamicObject>,
    stored: &DynamicObject,
    mut patch: Value,
) -> kube::Result<DynamicObject> {
    patch["metadata"]["resourceVersion"] = json!(stored.resource_version());
    let params = PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..Default::default() };
    api.patch(&stored.name_any(), &params, &Patch::Merge(patch)).await
}

fn finished(mut definition: CustomResourceDefinition) -> CustomResourceDefinition {
    if definition.name_any() == conversion::TENANTS {
        let old = versions::old_definition(&json!(definition.spec.versions.first()));
        definition.spec.versions.extend(serde_json::from_value(old).ok());
    }
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&serde_json::to_vec(&definition.spec).unwrap_or_default());
    definition.annotations_mut().insert(SCHEMA_HASH.into(), format!("{:x}", hasher.finish()));
    definition
}

async fn settle(api: &Api<DynamicObject>, wanted: &DynamicObject) -> kube::Result<DynamicObject> {
    let name = &*wanted.name_any();
    let Some(stored) = api.get_opt(name).await? else {
        tracing::info!(name, "installing a CustomResourceDefinition");
        // An apply, since RBAC can hold that to our names. With this version it can only create.
        let mut new = wanted.clone();
        new.metadata.resource_version = Some("1".into());
        return api.patch(name, &apply_params(), &Patch::Apply(new)).await;
    };
    let [theirs, ours] = [&stored, wanted].map(|it| &it.data["spec"]["versions"]);
    match stored.annotations().get(SCHEMA_HASH) {
        hash if hash == wanted.annotations().get(SCHEMA_HASH) => Ok(stored),
        Some(_) => {
            tracing::info!(name, "upgrading a CustomResourceDefinition");
            let (names, versions) =
                (&wanted.data["spec"]["names"], upgrade::upgraded(theirs, ours));
            let spec = json!({"names": names, "versions": versions});
            let patch = json!({"metadata": {"annotations": wanted.annotations()}, "spec": spec});
            amend(api, &stored, patch).await
        }
        None => {
            let versions = upgrade::completed(theirs, ours);
            if versions == *theirs {
                return Ok(stored);
            }
            tracing::info!(name, "adding fields to a CustomResourceDefinition");
            match amend(api, &stored, json!({"spec": {"versions": versions}})).await {
                // What it can hold is still enforced.
                Err(error) if status_code(&error) != Some(409) => {
                    tracing::warn!(name, "cannot add the fields: {}", describe(&error));
                    Ok(stored)
                }
                amended => amended,
            }
        }
    }
}

fn is_established(definition: &DynamicObject) -> bool {
    let mut conditions = definition.data["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True")
}
