//! Splits a list or Table into its items, and joins items into one, without decoding them.

use bytes::Bytes;
use serde::Deserialize;
use serde_json::{json, value::RawValue};

use super::{
    continue_token::ContinueToken,
    form::Form,
    item::{ItemMeta, is_table},
};
use crate::status::Refusal;

pub struct Page {
    /// The document up to its first item.
    opening: Vec<u8>,
    api_version: String,
    kind: String,
    columns: Option<Box<RawValue>>,
    pub is_table: bool,
    pub revision: String,
    pub next: Option<String>,
    pub items: Vec<Bytes>,
}

/// Writes one list from many pages. The metadata comes last, when it is known.
pub struct ListWriter {
    buffer: Vec<u8>,
    has_items: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    api_version: String,
    kind: String,
    #[serde(default)]
    metadata: kube::core::ListMeta,
    #[serde(borrow)]
    column_definitions: Option<&'a RawValue>,
    #[serde(borrow, alias = "rows")]
    items: Option<Vec<&'a RawValue>>,
}

impl Page {
    pub fn parse(answer: &[u8]) -> serde_json::Result<Self> {
        Self::of(Bytes::copy_from_slice(answer))
    }

    /// Its items are slices of `answer`. Bytes that are not UTF-8, which a ControllerRevision may
    /// hold, become U+FFFD as they do in Go.
    pub fn of(answer: Bytes) -> serde_json::Result<Self> {
        // The strict check is many times quicker.
        let bytes = match str::from_utf8(&answer) {
            Ok(_) => answer,
            Err(_) => String::from_utf8_lossy(&answer).into_owned().into(),
        };
        let document: Document = serde_json::from_slice(&bytes)?;
        let is_table = is_table(&document.api_version, &document.kind);
        let (kind, version) = (json!(document.kind), json!(document.api_version));
        let rest = match is_table {
            true => {
                let columns = document.column_definitions.unwrap_or(RawValue::NULL);
                format!(r#""columnDefinitions":{columns},"rows":["#)
            }
            false => r#""items":["#.into(),
        };
        let items = document.items.into_iter().flatten();
        Ok(Self {
            opening: format!(r#"{{"kind":{kind},"apiVersion":{version},{rest}"#).into(),
            api_version: document.api_version,
            kind: document.kind,
            columns: document.column_definitions.map(ToOwned::to_owned),
            is_table,
            revision: document.metadata.resource_version.unwrap_or_default(),
            next: document.metadata.continue_.filter(|token| !token.is_empty()),
            items: items.map(|item| bytes.slice_ref(item.get().as_bytes())).collect(),
        })
    }

    pub fn metadata_of(&self, item: &[u8]) -> Result<ItemMeta, Refusal> {
        ItemMeta::of(item, self.is_table).map_err(|error| Refusal::bad_gateway(&error))
    }

    /// The form that these items have in a watch. A custom list's kind does not tell their `kind`.
    pub fn form(&self, kind: &str) -> Form {
        let is_converted = self.api_version.starts_with("meta.k8s.io/");
        let kind = if is_converted { self.kind.trim_end_matches("List") } else { kind };
        let api_version = self.api_version.clone();
        Form { api_version, kind: kind.into(), columns: self.columns.clone() }
    }
}

impl ListWriter {
    /// A list of the same kind, and with the same columns, as `page`.
    pub fn like(page: &Page) -> Self {
        Self { buffer: page.opening.clone(), has_items: false }
    }

    pub fn push(&mut self, item: &[u8]) {
        if std::mem::replace(&mut self.has_items, true) {
            self.buffer.push(b',');
        }
        self.buffer.extend_from_slice(item);
    }

    /// What has been written so far, once that is at least `size` bytes.
    pub fn take_at_least(&mut self, size: usize) -> Option<Vec<u8>> {
        (self.buffer.len() >= size).then(|| std::mem::take(&mut self.buffer))
    }

    pub fn finish(mut self, revision: &str, next: Option<&ContinueToken>) -> Vec<u8> {
        let metadata = kube::core::ListMeta {
            resource_version: Some(revision.to_owned()).filter(|revision| !revision.is_empty()),
            continue_: next.map(ContinueToken::encode),
            ..kube::core::ListMeta::default()
        };
        self.buffer.extend(format!("],\"metadata\":{}}}\n", json!(metadata)).bytes());
        self.buffer
    }
}
