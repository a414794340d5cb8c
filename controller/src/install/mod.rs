//! Makes what Tenantgate needs in order to start: its namespace, CRDs and configuration.

pub mod conversion;
mod crds;
pub mod removal;
pub mod roles;
mod upgrade;
pub mod webhooks;

use k8s_openapi::api::{authentication::v1::SelfSubjectReview, core::v1::Namespace};
use kube::{Api, Client, Resource, ResourceExt, api::PostParams};
use serde::{Serialize, de::DeserializeOwned};
use tenantgate_api::{CapsuleConfiguration, CapsuleConfigurationSpec, Subject, SubjectKind};
use tenantgate_filters::index::DEFAULT_USER_GROUP;
use tenantgate_filters::user::User;

pub use self::crds::definitions;
use crate::status_code;

pub async fn prerequisites(
    client: &Client,
    namespace: &str,
    configuration: &str,
) -> kube::Result<()> {
    let mut own_namespace = Namespace::default();
    own_namespace.metadata.name = Some(namespace.into());
    create_if_missing(client, &own_namespace).await?;
    crds::install(client).await?;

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
