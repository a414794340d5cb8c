//! Writes the status of an object whose spec we may not be able to read.

use http::{Request, header::CONTENT_TYPE};
use kube::{Client, Resource, core::ObjectMeta};
use serde::Serialize;
use serde_json::json;

use crate::status_code;

/// An apply would leave behind what an earlier controller wrote. A PUT would have to repeat the
/// rest, or the object's managers would lose their fields.
pub async fn write<K: Resource<DynamicType = ()>>(
    client: &Client,
    seen: &ObjectMeta,
    status: &impl Serialize,
) -> kube::Result<()> {
    let patch = json!([
        {"op": "replace", "path": "/metadata/resourceVersion", "value": seen.resource_version},
        {"op": "add", "path": "/status", "value": status},
    ]);
    let collection = K::url_path(&(), seen.namespace.as_deref());
    let path = format!("{collection}/{}/status", seen.name.as_deref().unwrap_or_default());
    let request = Request::patch(path).header(CONTENT_TYPE, "application/json-patch+json");
    let request = request.body(patch.to_string().into_bytes()).map_err(kube::Error::HttpError)?;
    match client.request_text(request).await {
        // It has changed or gone, and the feed will tell.
        Err(error) if matches!(status_code(&error), Some(404 | 409)) => Ok(()),
        written => written.map(drop),
    }
}
