//! The requests that replication makes about one object, of whatever kind.

use http::{
    Method, Request,
    header::{ACCEPT, CONTENT_TYPE},
};
use kube::Client;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tenantgate_filters::{
    replication::{Address, Live, Replication},
    request::Query,
    yaml,
};

use crate::{
    raw::{self, Form, in_time},
    status_code,
};

#[derive(Deserialize)]
pub struct Stored {
    pub metadata: Live,
}

/// `None` when there is no such thing.
pub async fn get<T: DeserializeOwned>(
    client: &Client,
    path: &str,
    metadata_only: bool,
) -> kube::Result<Option<T>> {
    let form = if metadata_only { Form::Metadata } else { Form::Whole };
    match in_time(client.request(raw::request(path, &Query::default(), form.accept())?)).await {
        Err(error) if status_code(&error) == Some(404) => Ok(None),
        answer => answer.map(Some),
    }
}

async fn live(client: &Client, path: &str) -> kube::Result<Option<Live>> {
    Ok(get::<Stored>(client, path, true).await?.map(|stored| stored.metadata))
}

/// Like [`live`], after `ourselves` has made Capsule's record of the fields the replication's own.
pub async fn inherited(
    [client, ourselves]: [&Client; 2],
    path: &str,
    replication: &Replication,
    address: &Address,
) -> kube::Result<Option<Live>> {
    let found = live(client, path).await?;
    let Some(patch) = found.as_ref().and_then(|it| replication.handover(it, address)) else {
        return Ok(found);
    };
    json_patch(ourselves, path, &patch).await?;
    live(client, path).await
}

pub async fn apply(
    client: &Client,
    path: &str,
    object: &Value,
    manager: &str,
    force: bool,
) -> kube::Result<Live> {
    let query = Query::default().with("fieldManager", manager).with("force", force.to_string());
    let path = format!("{path}?{query}");
    let answer = send(client, Method::PATCH, &path, "application/apply-patch+yaml", object).await?;
    Ok(serde_json::from_str::<Stored>(&answer).map_err(kube::Error::SerdeError)?.metadata)
}

pub async fn json_patch(client: &Client, path: &str, patch: &Value) -> kube::Result<()> {
    send(client, Method::PATCH, path, "application/json-patch+json", patch).await.map(drop)
}

/// Only as it was judged: another replication may have come to share it since.
pub async fn delete(client: &Client, path: &str, live: &Live) -> kube::Result<()> {
    let preconditions = json!({"uid": live.uid, "resourceVersion": live.resource_version});
    let options = json!({"preconditions": preconditions, "propagationPolicy": "Background"});
    send(client, Method::DELETE, path, "application/json", &options).await.map(drop)
}

/// The field managers that an apply conflicts with. None, if it failed for another reason.
pub fn rivals(error: &kube::Error) -> Vec<&str> {
    let kube::Error::Api(status) = error else { return Vec::new() };
    let causes = status.details.iter().flat_map(|details| &details.causes);
    let conflicts = causes.filter(|cause| cause.reason == "FieldManagerConflict");
    conflicts.filter_map(|cause| cause.message.split('"').nth(1)).collect()
}

async fn send(
    client: &Client,
    method: Method,
    path: &str,
    form: &str,
    body: &Value,
) -> kube::Result<String> {
    let request = Request::builder().method(method).uri(path).header(CONTENT_TYPE, form);
    let request = request.header(ACCEPT, Form::Whole.accept()).body(yaml::write(body).into_bytes());
    in_time(client.request_text(request.map_err(kube::Error::HttpError)?)).await
}
