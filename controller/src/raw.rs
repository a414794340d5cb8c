//! Reads objects as raw JSON, to be decoded one by one, so that one bad object spoils no list.

use std::collections::BTreeMap;

use http::{Request, header::ACCEPT};
use kube::Client;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, value::RawValue};
use tenantgate_filters::request::Query;

const PAGE_SIZE: &str = "500";

/// Which part of each object the API server is to send.
#[derive(Clone, Copy)]
pub enum Form {
    Whole,
    Metadata,
}

pub struct Listing {
    pub items: Vec<Box<RawValue>>,
    pub version: String,
}

/// A consistent list, read in pages.
pub async fn list(client: &Client, path: &str, query: &Query, form: Form) -> kube::Result<Listing> {
    #[derive(Deserialize)]
    struct Page {
        metadata: kube::core::ListMeta,
        items: Option<Vec<Box<RawValue>>>,
    }
    let mut items = Vec::new();
    let mut query = query.clone().with("limit", PAGE_SIZE);
    loop {
        let page: Page = client.request(request(path, &query, form.list_accept())?).await?;
        items.extend(page.items.unwrap_or_default());
        match page.metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => query = query.with("continue", token),
            None => {
                let version = page.metadata.resource_version.unwrap_or_default();
                return Ok(Listing { items, version });
            }
        }
    }
}

pub fn request(path: &str, query: &Query, accept: &str) -> kube::Result<Request<Vec<u8>>> {
    let request = Request::get(format!("{path}?{query}")).header(ACCEPT, accept);
    request.body(Vec::new()).map_err(kube::Error::HttpError)
}

/// Decodes without `managedFields`, which is large, and which its author can nest past any limit.
pub fn decode<T: DeserializeOwned>(object: &RawValue) -> serde_json::Result<T> {
    decode_fields(object, |_| true)
}

/// Decodes the metadata alone, whatever the rest holds.
pub fn decode_metadata(object: &RawValue) -> serde_json::Result<kube::core::ObjectMeta> {
    #[derive(Deserialize)]
    struct Object {
        metadata: kube::core::ObjectMeta,
    }
    decode_fields(object, |name| name == "metadata").map(|object: Object| object.metadata)
}

impl Form {
    pub fn accept(self) -> &'static str {
        match self {
            Self::Whole => "application/json",
            Self::Metadata => "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1",
        }
    }

    fn list_accept(self) -> &'static str {
        match self {
            Self::Whole => "application/json",
            Self::Metadata => "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1",
        }
    }
}

fn decode_fields<T: DeserializeOwned>(
    object: &RawValue,
    wanted: fn(&str) -> bool,
) -> serde_json::Result<T> {
    serde_json::from_value(fields(object, wanted)?)
}

fn fields(object: &RawValue, wanted: fn(&str) -> bool) -> serde_json::Result<Value> {
    let mut decoded = Map::new();
    for (name, raw) in serde_json::from_str::<BTreeMap<String, &RawValue>>(object.get())? {
        let value = match name.as_str() {
            name if !wanted(name) => continue,
            "metadata" => fields(raw, |name| name != "managedFields")?,
            _ => serde_json::from_str(raw.get())?,
        };
        decoded.insert(name, value);
    }
    Ok(Value::Object(decoded))
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Namespace;

    use super::*;

    #[test]
    fn deeply_nested_managed_fields_do_not_hide_an_object() {
        let deep = format!("{}{{}}{}", r#"{"f:a":"#.repeat(5000), "}".repeat(5000));
        let text =
            format!(r#"{{"metadata":{{"name":"a","managedFields":[{{"fieldsV1":{deep}}}]}}}}"#);
        let namespace: Namespace = decode(&RawValue::from_string(text).unwrap()).unwrap();
        assert_eq!(namespace.metadata.name.as_deref(), Some("a"));
    }
}
