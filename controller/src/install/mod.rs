//! Makes what Tenantgate needs in order to start: its namespace, CRDs and configuration.

mod ledger_fields;
pub mod roles;
pub mod webhooks;

use std::{hash::Hasher, time::Duration};

use k8s_openapi::{
    api::{authentication::v1::SelfSubjectReview, core::v1::Namespace},
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{Patch, PatchParams, PostParams},
};
use serde::{Serialize, de::DeserializeOwned};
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

    let installs = definitions().into_iter().map(|definition| install_crd(client, definition));
    futures::future::try_join_all(installs).await?;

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
    let mut definitions = tenantgate_api::crds();
    for definition in &mut definitions {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&serde_json::to_vec(&definition.spec).unwrap_or_default());
        definition.annotations_mut().insert(SCHEMA_HASH.into(), format!("{:x}", hasher.finish()));
    }
    definitions
}

/// A CRD that somebody else installed is left alone: ours might prune fields that theirs stores.
async fn install_crd(client: &Client, wanted: CustomResourceDefinition) -> kube::Result<()> {
    let (api, name) = (Api::<CustomResourceDefinition>::all(client.clone()), wanted.name_any());
    let mut stored = match api.get_opt(&name).await? {
        Some(stored) if !is_outdated(&stored, &wanted) => stored,
        _ => {
            tracing::info!(name, "installing a CustomResourceDefinition");
            api.patch(&name, &apply_params(), &Patch::Apply(&wanted)).await?
        }
    };
    if let Some(patch) = ledger_fields::additions(&stored, &wanted) {
        tracing::info!(name, "adding fields to a CustomResourceDefinition");
        // Without them the namespace quota still holds, and any other says what it lacks.
        if let Err(error) = api.patch(&name, &PatchParams::default(), &Patch::Merge(patch)).await {
            tracing::warn!(name, "cannot add the fields: {}", describe(&error));
        }
    }
    while !is_established(&stored) {
        tokio::time::sleep(ESTABLISHED_POLL).await;
        stored = api.get(&name).await?;
    }
    Ok(())
}

fn is_outdated(stored: &CustomResourceDefinition, wanted: &CustomResourceDefinition) -> bool {
    let hash = stored.annotations().get(SCHEMA_HASH);
    hash.is_some() && hash != wanted.annotations().get(SCHEMA_HASH)
}

fn is_established(definition: &CustomResourceDefinition) -> bool {
    let mut conditions = definition.status.iter().flat_map(|status| &status.conditions).flatten();
    conditions.any(|condition| condition.type_ == "Established" && condition.status == "True")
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
