//! Makes what Tenantgate needs in order to start: its namespace, CRDs and configuration.

mod ledger_fields;
pub mod removal;
pub mod roles;
pub mod webhooks;

use std::{hash::Hasher, time::Duration};

use k8s_openapi::{
    api::{authentication::v1::SelfSubjectReview, core::v1::Namespace},
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{ApiResource, DynamicObject, Patch, PatchParams, PostParams},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tenantgate_api::{CapsuleConfiguration, CapsuleConfigurationSpec, Subject, SubjectKind};
use tenantgate_filters::index::DEFAULT_USER_GROUP;
use tenantgate_filters::user::User;

use crate::{apply_params, describe, status_code};

/// Marks a CRD as ours to upgrade, with a hash of its schema.
const SCHEMA_HASH: &str = "tenantgate.projectcapsule.dev/schema-hash";
const ESTABLISHED_POLL: Duration = Duration::from_millis(50);

pub async fn prerequisites(
    client: &Client,
    namespace: &str,
    configuration: &str,
) -> kube::Result<()> {
    let mut own_namespace = Namespace::default();
    own_namespace.metadata.name = Some(namespace.into());
    create_if_missing(client, &own_namespace).await?;

    // One at a time and untyped, since the heap that start-up needs stays resident.
    let resource = ApiResource::erase::<CustomResourceDefinition>(&());
    let api = Api::<DynamicObject>::all_with(client.clone(), &resource);
    let mut pending = Vec::new();
    for make in tenantgate_api::CRDS {
        let wanted = json!(stamped(make()));
        pending.extend(install_crd(&api, wanted).await?);
    }
    for name in pending {
        while !is_established(&api.get(&name).await?) {
            tokio::time::sleep(ESTABLISHED_POLL).await;
        }
    }

    let users = vec![Subject { kind: SubjectKind::Group, name: DEFAULT_USER_GROUP.into() }];
    let spec = CapsuleConfigurationSpec { users, ..CapsuleConfigurationSpec::default() };
    create_if_missing(client, &CapsuleConfiguration::new(configuration, spec)).await
}

/// The name under which the API server knows us.
pub async fn own_user(client: &Client) -> kube::Result<String> {
    Ok(own_identity(client).await?.name)
}

pub(crate) async fn own_identity(client: &Client) -> kube::Result<User> {
    let api = Api::<SelfSubjectReview>::all(client.clone());
    let review = api.create(&PostParams::default(), &SelfSubjectReview::default()).await?;
    let user = review.status.and_then(|status| status.user_info).unwrap_or_default();
    let (name, groups) = (user.username.unwrap_or_default(), user.groups.unwrap_or_default());
    Ok(User { name, groups, ..User::default() })
}

/// Our CRDs, as we install them.
pub fn definitions() -> Vec<CustomResourceDefinition> {
    tenantgate_api::crds().into_iter().map(stamped).collect()
}

fn stamped(mut definition: CustomResourceDefinition) -> CustomResourceDefinition {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&serde_json::to_vec(&definition.spec).unwrap_or_default());
    definition.annotations_mut().insert(SCHEMA_HASH.into(), format!("{:x}", hasher.finish()));
    definition
}

/// Gives its name if it is not established yet. A CRD that somebody else installed is left alone:
/// ours might prune fields that theirs stores.
async fn install_crd(api: &Api<DynamicObject>, wanted: Value) -> kube::Result<Option<String>> {
    let name = wanted["metadata"]["name"].as_str().unwrap_or_default();
    let is_current = |stored: &DynamicObject| {
        let hash = stored.annotations().get(SCHEMA_HASH);
        hash.is_none_or(|it| wanted["metadata"]["annotations"][SCHEMA_HASH] == **it)
    };
    let stored = match api.get_opt(name).await?.filter(is_current) {
        Some(stored) => stored,
        None => {
            tracing::info!(name, "installing a CustomResourceDefinition");
            api.patch(name, &apply_params(), &Patch::Apply(&wanted)).await?
        }
    };
    if let Some(versions) = ledger_fields::completed(&stored.data["spec"], &wanted["spec"]) {
        tracing::info!(name, "adding fields to a CustomResourceDefinition");
        let metadata = json!({"resourceVersion": stored.resource_version()});
        let patch = Patch::Merge(json!({"metadata": metadata, "spec": {"versions": versions}}));
        // Without them the namespace quota still holds, and any other says what it lacks.
        if let Err(error) = api.patch(name, &PatchParams::default(), &patch).await {
            tracing::warn!(name, "cannot add the fields: {}", describe(&error));
        }
    }
    Ok((!is_established(&stored)).then(|| name.into()))
}

fn is_established(definition: &DynamicObject) -> bool {
    let mut conditions = definition.data["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True")
}

async fn create_if_missing<K>(client: &Client, object: &K) -> kube::Result<()>
where
    K: Resource<DynamicType = (), Scope = k8s_openapi::ClusterResourceScope>,
    K: Clone + std::fmt::Debug + Serialize + DeserializeOwned,
{
    let (api, name) = (Api::<K>::all(client.clone()), object.name_any());
    if api.get_metadata_opt(&name).await?.is_some() {
        return Ok(());
    }
    tracing::info!(kind = &*K::kind(&()), name, "creating");
    match api.create(&PostParams::default(), object).await {
        Err(error) if status_code(&error) != Some(409) => Err(error),
        _ => Ok(()),
    }
}
