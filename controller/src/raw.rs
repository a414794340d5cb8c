//! Reads objects as raw JSON, to be decoded one by one, so that one bad object spoils no list.

use std::{collections::BTreeMap, time::Duration};

use http::{Request, header::ACCEPT};
use kube::Client;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, value::RawValue};
use tenantgate_filters::request::Query;

const PAGE_SIZE: &str = "500";
const ANSWER_LIMIT: Duration = Duration::from_secs(30);

/// Which part of each object the API server is to send.
#[derive(Clone, Copy)]
pub enum Form {
    Whole,
    Metadata,
}

#[derive(Default)]
pub struct Listing {
    pub items: Vec<Box<RawValue>>,
    pub version: String,
}

/// A consistent list, to be read a page at a time.
pub struct Pages<'a> {
    path: &'a str,
    form: Form,
    /// `None` after the last page.
    next: Option<Query>,
}

/// A consistent list, whole.
pub async fn list(client: &Client, path: &str, query: &Query, form: Form) -> kube::Result<Listing> {
    let (mut pages, mut all) = (Pages::new(path, query, form), Listing::default());
    while let Some(page) = pages.next(client).await? {
        all.items.extend(page.items);
        all.version = page.version;
    }
    Ok(all)
}

impl<'a> Pages<'a> {
    pub fn new(path: &'a str, query: &Query, form: Form) -> Self {
        Self { path, form, next: Some(query.clone().with("limit", PAGE_SIZE)) }
    }

    /// For a list that is given up once it is too large.
    pub fn of_size(self, items: usize) -> Self {
        Self { next: self.next.map(|query| query.with("limit", items.to_string())), ..self }
    }

    pub async fn next(&mut self, client: &Client) -> kube::Result<Option<Listing>> {
        #[derive(Deserialize)]
        struct Page {
            metadata: kube::core::ListMeta,
            items: Option<Vec<Box<RawValue>>>,
        }
        let Some(query) = self.next.take() else { return Ok(None) };
        let Page { metadata, items } =
            client.request(request(self.path, &query, self.form.list_accept())?).await?;
        let token = metadata.continue_.filter(|token| !token.is_empty());
        self.next = token.map(|token| query.with("continue", token));
        let version = metadata.resource_version.unwrap_or_default();
        Ok(Some(Listing { items: items.unwrap_or_default(), version }))
    }
}

pub fn request(path: &str, query: &Query, accept: &str) -> kube::Result<Request<Vec<u8>>> {
    let request = Request::get(format!("{path}?{query}")).header(ACCEPT, accept);
    request.body(Vec::new()).map_err(kube::Error::HttpError)
}

/// Gives up on an API server that does not answer.
pub async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> kube::Result<T> {
    within(ANSWER_LIMIT, request).await
}

pub async fn within<T>(
    limit: Duration,
    request: impl Future<Output = kube::Result<T>>,
) -> kube::Result<T> {
    let answer = tokio::time::timeout(limit, request).await;
    answer.map_err(|elapsed| kube::Error::Service(elapsed.into()))?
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

/// What can be decoded of a value. A part that cannot, as when it is nested too deeply, is null.
pub(crate) fn salvage(value: &RawValue) -> Value {
    /// Each level reads the text of the bad part again.
    const LEVELS: usize = 8;
    fn within(value: &RawValue, levels: usize) -> Value {
        let (text, inner) = (value.get(), |it| within(it, levels - 1));
        match serde_json::from_str(text) {
            Ok(whole) => whole,
            Err(_) if levels == 0 => Value::Null,
            Err(_) => match serde_json::from_str::<BTreeMap<String, &RawValue>>(text) {
                Ok(fields) => fields.into_iter().map(|(name, it)| (name, inner(it))).collect(),
                Err(_) => serde_json::from_str::<Vec<&RawValue>>(text)
                    .map_or(Value::Null, |items| items.into_iter().map(inner).collect()),
            },
        }
    }
    within(value, LEVELS)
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
    fn a_part_that_is_nested_too_deeply_hides_no_other() {
        let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
        let text = format!(r#"{{"spec":{{"size":1}},"status":{{"sizes":[2,{deep}],"size":3}}}}"#);
        let object = salvage(&RawValue::from_string(text).unwrap());
        for (pointer, size) in [("/spec/size", 1), ("/status/sizes/0", 2), ("/status/size", 3)] {
            assert_eq!(object.pointer(pointer), Some(&size.into()), "{pointer}");
        }
    }

    #[test]
    fn deeply_nested_managed_fields_do_not_hide_an_object() {
        let deep = format!("{}{{}}{}", r#"{"f:a":"#.repeat(5000), "}".repeat(5000));
        let text =
            format!(r#"{{"metadata":{{"name":"a","managedFields":[{{"fieldsV1":{deep}}}]}}}}"#);
        let namespace: Namespace = decode(&RawValue::from_string(text).unwrap()).unwrap();
        assert_eq!(namespace.metadata.name.as_deref(), Some("a"));
    }
}
