//! Watch streams: lines out of chunks, and one event out of each line.

use bytes::{Bytes, BytesMut};
use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{json, value::RawValue};

use super::{
    form::Form,
    item::{Fields, ItemMeta, is_table, without_object},
};
use crate::status::Refusal;

/// Well above the largest object that etcd stores, even as escaped JSON.
const LONGEST_EVENT: usize = 32 * 1024 * 1024;

#[derive(Default)]
pub struct Lines {
    pending: BytesMut,
    /// How much of `pending` is known to hold no line break.
    searched: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum EventType {
    Added,
    Modified,
    Deleted,
    Bookmark,
    Error,
}

pub struct Event<'a> {
    pub kind: EventType,
    object: &'a RawValue,
    typed: Typed,
    table: Option<Table<'a>>,
}

#[derive(Debug, thiserror::Error)]
pub enum EventError {
    #[error("a watch event is longer than {LONGEST_EVENT} bytes")]
    TooLong,
    #[error("a watch event's Table has {0} rows, not one")]
    Rows(usize),
    #[error("a watch event is malformed")]
    Json(#[from] serde_json::Error),
}

#[derive(Serialize, Deserialize)]
struct Frame<'a> {
    r#type: EventType,
    #[serde(borrow)]
    object: &'a RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Typed {
    api_version: String,
    kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Table<'a> {
    #[serde(borrow)]
    column_definitions: Option<&'a RawValue>,
    #[serde(borrow)]
    rows: Option<Vec<&'a RawValue>>,
}

impl Lines {
    pub fn push(&mut self, chunk: &[u8]) {
        self.pending.extend_from_slice(chunk);
    }

    /// The next whole line, with its line break.
    pub fn next_line(&mut self) -> Result<Option<Bytes>, EventError> {
        let Some(end) = self.pending[self.searched..].iter().position(|byte| *byte == b'\n') else {
            self.searched = self.pending.len();
            return if self.searched > LONGEST_EVENT { Err(EventError::TooLong) } else { Ok(None) };
        };
        if self.searched + end > LONGEST_EVENT {
            return Err(EventError::TooLong);
        }
        let line = self.pending.split_to(std::mem::take(&mut self.searched) + end + 1);
        // Most watches are quiet most of the time, and should keep no buffer meanwhile.
        if self.pending.is_empty() {
            self.pending = BytesMut::new();
        }
        Ok(Some(line.freeze()))
    }
}

impl<'a> Event<'a> {
    pub fn parse(line: &'a str) -> Result<Self, EventError> {
        let Frame { r#type: kind, object } = serde_json::from_str(line)?;
        let typed: Typed = serde_json::from_str(object.get())?;
        let is_table = is_table(&typed.api_version, &typed.kind);
        let table = is_table.then(|| serde_json::from_str(object.get())).transpose()?;
        Ok(Self { kind, object, typed, table })
    }

    pub fn metadata(&self) -> Result<ItemMeta, EventError> {
        Ok(match self.table.as_ref().map(|table| table.rows.as_deref().unwrap_or_default()) {
            None => self.own_metadata()?,
            Some([row]) => ItemMeta::of(row.get().as_bytes(), true)?,
            Some(rows) => return Err(EventError::Rows(rows.len())),
        })
    }

    /// For a Table, not that of its row: just its version.
    pub fn own_metadata(&self) -> Result<ItemMeta, EventError> {
        Ok(ItemMeta::of(self.object.get().as_bytes(), false)?)
    }

    /// Whole only for the first event of a watch.
    pub fn form(&self) -> Form {
        let Typed { api_version, kind } = &self.typed;
        let columns = self.columns().map(ToOwned::to_owned);
        Form { api_version: api_version.clone(), kind: kind.clone(), columns }
    }

    /// What an `ERROR` event reports.
    pub fn refusal(&self) -> Refusal {
        Refusal::of_status(StatusCode::BAD_GATEWAY, self.object.get().as_bytes())
    }

    /// A Table watch sends its columns in the first event only.
    pub fn columns(&self) -> Option<&'a RawValue> {
        self.table.as_ref()?.column_definitions.filter(|columns| columns.get() != "[]")
    }

    /// The event as a line, with `columns` put into its Table, and perhaps its rows' objects left out.
    pub fn encode(
        &self,
        columns: Option<&RawValue>,
        bare_rows: bool,
    ) -> Result<Vec<u8>, EventError> {
        let (rows, rewritten);
        let mut object = self.object;
        if let Some(table) = self.table.as_ref().filter(|_| columns.is_some() || bare_rows) {
            let mut fields: Fields = serde_json::from_str(object.get())?;
            fields.extend(columns.map(|columns| ("columnDefinitions".into(), columns)));
            if bare_rows {
                let bare =
                    table.rows.iter().flatten().map(|row| without_object(row.get().as_bytes()));
                rows = serde_json::value::to_raw_value(&bare.collect::<Result<Vec<_>, _>>()?)?;
                fields.insert("rows".into(), &rows);
            }
            rewritten = serde_json::value::to_raw_value(&fields)?;
            object = &rewritten;
        }
        Ok(line(self.kind, object)?)
    }
}

pub(super) fn line(kind: EventType, object: &RawValue) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Frame { r#type: kind, object })?;
    // The API server indents a list for curl and browsers.
    line.retain(|byte| *byte != b'\n');
    line.push(b'\n');
    Ok(line)
}

/// The event that ends a watch with an error.
pub fn error_line(refusal: &Refusal) -> String {
    format!("{}\n", json!({"type": EventType::Error, "object": refusal.to_json()}))
}

impl From<EventError> for Refusal {
    fn from(error: EventError) -> Self {
        Self::bad_gateway(&error)
    }
}
