//! Converts a Tenant between v1beta1 and v1beta2, on JSON and without loss.
//!
//! What v1beta1 has no field for travels in annotations, which even a typed client keeps: Capsule's
//! where it has one, else ours. The API server also converts the parts of an object that an apply
//! works on, so any field may be missing.

mod carried;
mod fields;
mod options;
mod owners;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

pub use self::fields::old_definition;

pub const OLD: &str = "v1beta1";
pub const OLD_API_VERSION: &str = "capsule.clastix.io/v1beta1";
pub const NEW_API_VERSION: &str = "capsule.clastix.io/v1beta2";

type Annotations = BTreeMap<String, String>;

pub struct Upgraded {
    pub tenant: Value,
    /// What is wrong with Capsule's annotations. These are for admission to refuse: a conversion
    /// cannot tell a write from a read, and no stored Tenant may fail a list.
    pub faults: Vec<String>,
}

/// Cannot fail. A Tenant that does not fit is marked, and [`to_new`] then refuses it.
pub fn to_old(mut tenant: Value) -> Value {
    let stored = take_annotations(&mut tenant);
    // Left in sight, these would be read as options on the way back.
    let (hidden, mut annotations): (Annotations, _) =
        stored.into_iter().partition(|(key, text)| {
            options::reads(key) || carried::reads(key) || owners::misleads(key, text, &tenant)
        });
    options::write(&mut tenant, &mut annotations);
    let mut rest = fields::split(&mut tenant, "");
    owners::write(&mut tenant, &mut rest, &mut annotations);
    for (key, text) in hidden {
        merge(&mut rest, nested(&["metadata", "annotations", &key], text.into()));
    }
    carried::write(rest, &mut annotations);
    finished(tenant, OLD_API_VERSION, annotations)
}

/// For a Tenant of which only a part could be read.
pub fn to_old_read_only(part: Value) -> Value {
    let mut tenant = to_old(part);
    let mut annotations = take_annotations(&mut tenant);
    carried::give_up(&mut annotations);
    finished(tenant, OLD_API_VERSION, annotations)
}

/// Fails only over our own annotations, which are never stored.
pub fn to_new(mut old: Value) -> Result<Upgraded, String> {
    let (mut annotations, mut faults) = (take_annotations(&mut old), Vec::new());
    let mut tenant = carried::read(&mut annotations)?;
    let restored = take_annotations(&mut tenant);
    owners::read(&mut old, &mut tenant, &mut annotations, &mut faults);
    merge(&mut tenant, old);
    options::read(&mut tenant, &mut annotations, &mut faults);
    let annotations = restored.into_iter().chain(annotations).collect();
    Ok(Upgraded { tenant: finished(tenant, NEW_API_VERSION, annotations), faults })
}

/// What a v1beta1 write would store, or why it is to be refused.
pub fn written(old: Value) -> Result<Value, String> {
    let Upgraded { tenant, mut faults } = to_new(old)?;
    // The API server has not compared what was carried with a schema. Validation reads the spec.
    let status = serde_json::from_value::<Option<tenantgate_api::TenantStatus>>;
    if let Err(error) = status(tenant["status"].clone()) {
        faults.push(format!("the status in its annotations cannot be read: {error}"));
    }
    if faults.is_empty() { Ok(tenant) } else { Err(faults.join("; ")) }
}

fn take_annotations(tenant: &mut Value) -> Annotations {
    let Some(Value::Object(all)) = take(tenant, &["metadata", "annotations"]) else {
        return Annotations::new();
    };
    all.into_iter().filter_map(|(key, text)| Some((key, text.as_str()?.into()))).collect()
}

fn finished(mut tenant: Value, api_version: &str, annotations: Annotations) -> Value {
    let mut metadata = Map::new();
    if !annotations.is_empty() {
        metadata.insert("annotations".into(), annotations.into_iter().collect());
    }
    merge(&mut tenant, nested(&["metadata"], metadata.into()));
    merge(&mut tenant, nested(&["apiVersion"], api_version.into()));
    tenant
}

fn take(value: &mut Value, path: &[&str]) -> Option<Value> {
    let (name, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(value, |value, name| value.get_mut(name))?;
    parent.as_object_mut()?.remove(*name)
}

fn nested(path: &[&str], value: Value) -> Value {
    path.iter().rfold(value, |inner, name| Map::from_iter([(name.to_string(), inner)]).into())
}

/// A null, which an apply leaves of an emptied map, replaces nothing.
fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (name, value) in over {
                merge(base.entry(name).or_insert(Value::Null), value);
            }
        }
        (_, Value::Null) => {}
        (base, over) => *base = over,
    }
}
