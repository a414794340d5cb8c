//! The body of a write, in any encoding or patch type, with the means to add metadata to it.
//!
//! What is sent on is encoded again from what was read, so that the API server cannot read it
//! differently from us.

use std::fmt::Display;

use http::{HeaderMap, HeaderValue, StatusCode, header::CONTENT_TYPE};
use kube::core::ObjectMeta;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::protobuf::ProtobufBody;
use crate::{body::WRITE_LIMIT, status::Refusal};

const JSON: &str = "application/json";
const YAML: &str = "application/yaml";
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";
const APPLY: &str = "application/apply-patch+yaml";
const MERGE_PATCH: &str = "application/merge-patch+json";
const STRATEGIC_PATCH: &str = "application/strategic-merge-patch+json";
const JSON_PATCH: &str = "application/json-patch+json";

#[derive(Clone)]
pub struct WriteBody {
    media_type: &'static str,
    content: Content,
}

#[derive(Clone)]
enum Content {
    /// An object, or a patch in the shape of one.
    Document(Map<String, Value>),
    Operations(Vec<Value>),
    Protobuf(ProtobufBody),
}

impl WriteBody {
    pub fn parse(headers: &HeaderMap, is_patch: bool, body: &[u8]) -> Result<Self, Refusal> {
        let declared = headers.get(CONTENT_TYPE).map(|value| value.to_str().unwrap_or("?"));
        let declared = declared.filter(|text| !text.is_empty()).unwrap_or(JSON);
        let declared = declared.split(';').next().unwrap_or_default().trim();
        let known: &[_] = match is_patch {
            true => &[APPLY, MERGE_PATCH, STRATEGIC_PATCH, JSON_PATCH],
            false => &[JSON, YAML, PROTOBUF],
        };
        let Some(&media_type) = known.iter().find(|it| it.eq_ignore_ascii_case(declared)) else {
            let message = format!("the body is {declared:?}; accepted are {}", known.join(", "));
            let code = StatusCode::UNSUPPORTED_MEDIA_TYPE;
            return Err(Refusal::new(code, "UnsupportedMediaType", message));
        };
        let content = match media_type {
            PROTOBUF => Content::Protobuf(ProtobufBody::parse(body).map_err(malformed)?),
            JSON_PATCH => Content::Operations(serde_json::from_slice(body).map_err(malformed)?),
            YAML | APPLY => Content::Document(from_yaml(body)?),
            _ => Content::Document(serde_json::from_slice(body).map_err(malformed)?),
        };
        Ok(Self { media_type: if media_type == YAML { JSON } else { media_type }, content })
    }

    pub fn is_apply(&self) -> bool {
        self.media_type == APPLY
    }

    /// The metadata of a whole object or an apply.
    pub fn metadata(&self) -> Result<ObjectMeta, Refusal> {
        match &self.content {
            Content::Protobuf(body) => body.metadata().map_err(malformed),
            Content::Document(document) => match document.get("metadata") {
                None | Some(Value::Null) => Ok(ObjectMeta::default()),
                Some(metadata) => ObjectMeta::deserialize(metadata).map_err(malformed),
            },
            Content::Operations(_) => Err(malformed("a JSON patch is not an object")),
        }
    }

    /// A copy in which `added`'s labels and owner references join the body's own, and its other
    /// fields replace the body's. A JSON patch takes only fields of the second sort.
    pub fn with(&self, added: &ObjectMeta) -> Result<Self, Refusal> {
        let mut extended = self.clone();
        match &mut extended.content {
            Content::Protobuf(body) => body.extend(added),
            Content::Document(document) => {
                merge(document.entry("metadata").or_insert(Value::Null), json!(added))?;
            }
            Content::Operations(operations) => {
                for (field, value) in json!(added).as_object().into_iter().flatten() {
                    let path = format!("/metadata/{field}");
                    operations.push(json!({"op": "add", "path": path, "value": value}));
                }
            }
        }
        Ok(extended)
    }

    pub fn content_type(&self) -> HeaderValue {
        HeaderValue::from_static(self.media_type)
    }

    pub fn encode(&self) -> Vec<u8> {
        match &self.content {
            Content::Protobuf(body) => body.encode(),
            Content::Document(document) if self.is_apply() => as_yaml(&json!(document)).into(),
            Content::Document(document) => json!(document).to_string().into(),
            Content::Operations(operations) => json!(operations).to_string().into(),
        }
    }
}

/// Aliases may not make a document larger than it could have been sent.
fn from_yaml(body: &[u8]) -> Result<Map<String, Value>, Refusal> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_total_scalar_bytes: WRITE_LIMIT },
        with_snippet: false,
    };
    serde_saphyr::from_slice_with_options(body, options).map_err(malformed)
}

/// JSON, escaping the characters that YAML refuses or takes for line breaks.
fn as_yaml(document: &Value) -> String {
    let mut text = String::new();
    for character in document.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                text += &format!("\\u{:04x}", u32::from(character));
            }
            _ => text.push(character),
        }
    }
    text
}

fn merge(target: &mut Value, added: Value) -> Result<(), Refusal> {
    match (target, added) {
        (Value::Object(fields), Value::Object(added)) => {
            for (name, value) in added {
                merge(fields.entry(name).or_insert(Value::Null), value)?;
            }
        }
        (Value::Array(items), Value::Array(added)) => items.extend(added),
        (target @ Value::Null, added) | (target @ Value::String(_), added @ Value::String(_)) => {
            *target = added;
        }
        _ => return Err(malformed("a field of its metadata has the wrong type")),
    }
    Ok(())
}

fn malformed(cause: impl Display) -> Refusal {
    Refusal::bad_request(format!("the body cannot be read: {cause}"))
}
