//! What is left of v1beta1 in stored Tenants: their encoding, and entries of `managedFields`.

use futures::{StreamExt, TryStreamExt, stream};
use http::{Request, header::CONTENT_TYPE};
use kube::{Client, api::DynamicObject, core::Status};
use serde::Deserialize;
use serde_json::{Value, json};
use tenantgate_filters::{
    request::Query,
    versions::{NEW_API_VERSION, OLD, OLD_API_VERSION},
};

use super::TENANTS;
use crate::{
    describe,
    raw::{self, Form},
    status_code,
};

const COLLECTION: &str = "/apis/capsule.clastix.io/v1beta2/tenants";
const WIDTH: usize = 8;

#[derive(Deserialize)]
struct Tenant {
    metadata: Metadata,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: String,
    #[serde(default)]
    managed_fields: Vec<Manager>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manager {
    api_version: Option<String>,
}

/// Ends the start if the index could never fill, and names the fix.
pub async fn require_readable(client: &Client, definition: &DynamicObject) -> kube::Result<()> {
    match may_be_old(definition) {
        true => list(client).await.map(drop).map_err(explained),
        false => Ok(()),
    }
}

/// Stores every Tenant as v1beta2, by whatever conversion the CRD has now. An empty patch does
/// that, and writes nothing where it is so already. That of the status passes no admission webhook.
pub async fn rewrite(client: &Client, definition: &DynamicObject) -> kube::Result<()> {
    if !may_be_old(definition) {
        return Ok(());
    }
    let rewriting = stream::iter(list(client).await.map_err(explained)?).map(|tenant| async move {
        patch(client, &format!("{}/status", tenant.name), "merge", json!({})).await
    });
    rewriting.buffer_unordered(WIDTH).try_collect().await.map_err(explained)
}

/// An apply converts the Tenant to the version of each of its managers, and fails if it cannot.
pub async fn relabel_managers(client: &Client) -> kube::Result<()> {
    for Metadata { name, managed_fields } in list(client).await? {
        let mut operations = Vec::new();
        for (position, manager) in managed_fields.iter().enumerate() {
            if manager.api_version.as_deref() == Some(OLD_API_VERSION) {
                let path = format!("/metadata/managedFields/{position}/apiVersion");
                operations.push(json!({"op": "test", "path": path, "value": OLD_API_VERSION}));
                operations.push(json!({"op": "replace", "path": path, "value": NEW_API_VERSION}));
            }
        }
        if !operations.is_empty() {
            patch(client, &name, "json", operations.into()).await?;
        }
    }
    Ok(())
}

fn may_be_old(definition: &DynamicObject) -> bool {
    definition.data["status"]["storedVersions"]
        .as_array()
        .is_some_and(|it| it.contains(&OLD.into()))
}

async fn list(client: &Client) -> kube::Result<Vec<Metadata>> {
    let listing = raw::list(client, COLLECTION, &Query::default(), Form::Metadata).await?;
    let tenants = listing.items.iter().map(|it| serde_json::from_str::<Tenant>(it.get()));
    tenants.map(|it| it.map(|it| it.metadata).map_err(kube::Error::SerdeError)).collect()
}

async fn patch(client: &Client, path: &str, kind: &str, patch: Value) -> kube::Result<()> {
    let request = Request::patch(format!("{COLLECTION}/{path}"))
        .header(CONTENT_TYPE, format!("application/{kind}-patch+json"))
        .body(patch.to_string().into_bytes());
    match client.request_text(request.map_err(kube::Error::HttpError)?).await {
        Err(error) if status_code(&error) != Some(404) => Err(error),
        _ => Ok(()),
    }
}

/// As a refusal, since waiting does not help.
fn explained(error: kube::Error) -> kube::Error {
    let cause = describe(&error);
    if !cause.contains("conversion webhook") {
        return error;
    }
    let message = format!(
        "a Tenant is still stored as v1beta1, and the webhook that converts it does not answer. \
         Start Capsule again and run `kubectl get tenants -o json | kubectl replace -f -`. Or, \
         leaving the roles and options in its annotations unread, run `kubectl patch crd {TENANTS} \
         --type=merge -p '{{\"spec\":{{\"conversion\":null}}}}'`. The cause: {cause}"
    );
    kube::Error::Api(Status::failure(&message, "Invalid").with_code(422).boxed())
}
