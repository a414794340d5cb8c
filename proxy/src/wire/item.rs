//! Reads just enough of an object, or of a Table's row, to tell whose it is.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use serde::Deserialize;
use serde_json::value::RawValue;
use tenantgate_filters::view::Item;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ItemMeta {
    pub name: String,
    pub namespace: String,
    pub uid: String,
    pub resource_version: String,
    pub labels: Option<BTreeMap<String, String>>,
    pub owner_references: Option<Vec<OwnerReference>>,
}

/// One level of a JSON object, with the values left as they were sent.
pub type Fields<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct Object {
    metadata: ItemMeta,
}

#[derive(Deserialize)]
struct Row {
    object: Object,
}

impl ItemMeta {
    /// The caller says which it is, since a custom resource may have any field that a row has.
    pub fn of(item: &[u8], is_row: bool) -> serde_json::Result<Self> {
        let object: Object = match is_row {
            true => serde_json::from_slice::<Row>(item)?.object,
            false => serde_json::from_slice(item)?,
        };
        Ok(object.metadata)
    }

    pub fn item(&self) -> Item<'_> {
        static NO_LABELS: BTreeMap<String, String> = BTreeMap::new();
        Item {
            name: &self.name,
            uid: &self.uid,
            labels: self.labels.as_ref().unwrap_or(&NO_LABELS),
            owner_references: self.owner_references.as_deref().unwrap_or_default(),
        }
    }
}

/// A row as `includeObject=None` has it.
pub fn without_object(row: &[u8]) -> serde_json::Result<Box<RawValue>> {
    let mut fields: Fields = serde_json::from_slice(row)?;
    fields.insert("object".into(), RawValue::NULL);
    serde_json::value::to_raw_value(&fields)
}

/// A custom resource may be called Table too, but not in this group.
pub fn is_table(api_version: &str, kind: &str) -> bool {
    kind == "Table" && api_version.starts_with("meta.k8s.io/")
}
