//! The life of Tenants and their namespaces: adoption, cordons, deletion and ordered termination.

mod contents;
pub mod namespace;
pub mod status;
pub mod tenant;
pub mod termination;

use kube::{
    Api, Client, Resource,
    api::{Patch, PatchParams},
    core::ObjectMeta,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tenantgate_filters::{
    index::Change,
    life::{CAPSULES_FINALIZER, FINALIZER},
};

use crate::{feed::State, status_code};

type Namespaces = Api<k8s_openapi::api::core::v1::Namespace>;

pub async fn reconcile(client: &Client, state: &State, change: &Change) -> kube::Result<()> {
    match change {
        Change::Namespace(name) => namespace::reconcile(client, &state.snapshot, name).await,
        Change::Tenant(name) => tenant::reconcile(client, state, name).await,
        _ => Ok(()),
    }
}

/// The namespace as it is now. The index may lag, and these writes cannot be taken back.
async fn live_namespace(client: &Client, name: &str) -> kube::Result<Option<ObjectMeta>> {
    let path = format!("/api/v1/namespaces/{name}");
    let object = crate::objects::get(client, &path).await?;
    object.as_ref().map(metadata_of).transpose()
}

fn metadata_of(object: &Value) -> kube::Result<ObjectMeta> {
    serde::Deserialize::deserialize(&object["metadata"]).map_err(kube::Error::SerdeError)
}

/// Puts our finalizer on the object or takes it off, unless that is done already.
async fn set_finalizer<K>(api: &Api<K>, seen: &ObjectMeta, wanted: bool) -> kube::Result<()>
where
    K: Resource + Clone + DeserializeOwned + std::fmt::Debug,
{
    match amended_finalizers(seen, wanted) {
        Some(finalizers) => amend(api, seen, json!({"finalizers": finalizers})).await,
        None => Ok(()),
    }
}

fn amended_finalizers(seen: &ObjectMeta, wanted: bool) -> Option<Vec<String>> {
    // An object that is being deleted takes no new finalizer, so Capsule's holds it for us.
    if wanted && seen.deletion_timestamp.is_some() {
        return None;
    }
    let before = seen.finalizers.as_deref().unwrap_or_default();
    let mut finalizers = before.to_vec();
    finalizers.retain(|it| it != CAPSULES_FINALIZER && (wanted || it != FINALIZER));
    if wanted && !finalizers.iter().any(|it| it == FINALIZER) {
        finalizers.push(FINALIZER.into());
    }
    (finalizers != before).then_some(finalizers)
}

/// Merges `metadata` into the version that was seen, and into no other.
async fn amend<K>(api: &Api<K>, seen: &ObjectMeta, mut metadata: Value) -> kube::Result<()>
where
    K: Resource + Clone + DeserializeOwned + std::fmt::Debug,
{
    metadata["resourceVersion"] = json!(seen.resource_version);
    let (name, patch) = (seen.name.as_deref().unwrap_or_default(), json!({"metadata": metadata}));
    unless_gone(api.patch_metadata(name, &PatchParams::default(), &Patch::Merge(patch)).await)
}

fn unless_gone<T>(outcome: kube::Result<T>) -> kube::Result<()> {
    match outcome {
        Err(error) if status_code(&error) != Some(404) => Err(error),
        _ => Ok(()),
    }
}

/// For an object that the index holds whole: it has changed, and the feed will bring the job back.
fn unless_changed(outcome: kube::Result<()>) -> kube::Result<()> {
    match outcome {
        Err(error) if status_code(&error) == Some(409) => Ok(()),
        outcome => outcome,
    }
}
