//! Makes the events that the API server would send for an item of a list, and its bookmarks.

use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use super::{
    event::{EventError, EventType, line},
    item::{Fields, is_table},
};

/// What the objects of a watch are: a kind, its metadata alone, or Tables of one row.
#[derive(Debug)]
pub struct Form {
    pub api_version: String,
    pub kind: String,
    pub columns: Option<Box<RawValue>>,
}

impl Form {
    pub fn is_table(&self) -> bool {
        is_table(&self.api_version, &self.kind)
    }

    pub fn event(
        &self,
        kind: EventType,
        item: &[u8],
        version: &str,
    ) -> Result<Vec<u8>, EventError> {
        let metadata = to_raw_value(&json!({"resourceVersion": version}))?;
        let rows;
        let mut fields: Fields = if self.is_table() {
            rows = to_raw_value(&[serde_json::from_slice::<&RawValue>(item)?])?;
            let columns = ("columnDefinitions".into(), RawValue::NULL);
            [("metadata".into(), &*metadata), columns, ("rows".into(), &*rows)].into()
        } else {
            serde_json::from_slice(item)?
        };
        // The items of a built-in kind's list do not say what they are.
        let (api_version, name) = (to_raw_value(&self.api_version)?, to_raw_value(&self.kind)?);
        fields.extend([("apiVersion".into(), &*api_version), ("kind".into(), &*name)]);
        Ok(line(kind, &to_raw_value(&fields)?)?)
    }

    pub fn bookmark(
        &self,
        revision: u64,
        ends_initial_events: bool,
    ) -> Result<Vec<u8>, EventError> {
        let version = revision.to_string();
        let mut item = json!({"metadata": {"resourceVersion": version}});
        if ends_initial_events {
            item["metadata"]["annotations"] = json!({"k8s.io/initial-events-end": "true"});
        }
        if self.is_table() {
            item["apiVersion"] = self.api_version.as_str().into();
            item["kind"] = "PartialObjectMetadata".into();
            let columns = self.columns.as_deref().map_or("[]", RawValue::get);
            let cells = vec![""; serde_json::from_str::<Vec<Value>>(columns)?.len()];
            item = json!({"cells": cells, "object": item});
        }
        self.event(EventType::Bookmark, item.to_string().as_bytes(), &version)
    }
}
