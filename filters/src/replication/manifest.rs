//! One wanted object: cleaned of what only a server may say, and with its place.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value};
use tenantgate_api::{ProcessedItem, names::is_dns_subdomain};

use super::Target;
use crate::{admit::fields::map_mut, index::LAST_APPLIED, labels};

const RESERVED_LABELS: [&str; 4] =
    ["capsule.clastix.io/resources", labels::CREATED_BY, labels::LEGACY_TENANT, labels::MANAGED_BY];
const WANTED_METADATA: [&str; 6] =
    ["name", "namespace", "labels", "annotations", "finalizers", "ownerReferences"];

/// One object as made for one target. Several targets may share an object, each with an address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub tenant: String,
    /// For a cluster-scoped object, the namespace that it is made for.
    pub namespace: String,
    pub group: String,
    pub kind: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub address: Address,
    pub version: String,
    /// The first item for this object, and after a `+` how many more were joined to it.
    pub origin: String,
    pub object: Value,
}

impl From<&ProcessedItem> for Address {
    fn from(item: &ProcessedItem) -> Self {
        let ProcessedItem { tenant, namespace, group, kind, name, .. } = item.clone();
        Self { tenant, namespace, group, kind, name }
    }
}

impl Item {
    pub(super) fn new(origin: String, mut object: Value, target: &Target) -> Result<Self, String> {
        let text = |pointer: &str| {
            let found = object.pointer(pointer).and_then(Value::as_str).filter(|it| !it.is_empty());
            found.ok_or_else(|| format!("it has no {}", pointer[1..].replace('/', ".")))
        };
        let (api_version, kind, name) =
            (text("/apiVersion")?, text("/kind")?, text("/metadata/name")?);
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        if !is_dns_subdomain(version) || !group.is_empty() && !is_dns_subdomain(group) {
            return Err(format!("{api_version:?} is not an apiVersion"));
        }
        [name, kind].into_iter().try_for_each(check_name)?;
        let namespace = match target.names() {
            (_, "") => text("/metadata/namespace").unwrap_or_default(),
            (_, own) => own,
        };
        if !namespace.is_empty() {
            check_name(namespace)?;
        }
        let [tenant, namespace, group, kind, name, version] =
            [target.names().0, namespace, group, kind, name, version].map(String::from);

        if let Some(fields) = object.as_object_mut() {
            fields.remove("status");
        }
        if let Some(metadata) = map_mut(&mut object, &["metadata"]) {
            metadata.retain(|field, _| WANTED_METADATA.contains(&field.as_str()));
        }
        if group.is_empty() && kind == "Secret" {
            encode_string_data(&mut object);
        }
        Ok(Self {
            address: Address { tenant, namespace, group, kind, name },
            version,
            origin,
            object,
        })
    }

    pub(super) fn set_metadata(
        &mut self,
        section: &str,
        entries: Map<String, Value>,
    ) -> Result<(), String> {
        let map = map_mut(&mut self.object, &["metadata", section]);
        let map = map.ok_or_else(|| format!("its metadata.{section} is not a map"))?;
        map.extend(entries);
        map.retain(|key, _| section != "labels" || !RESERVED_LABELS.contains(&key.as_str()));
        Ok(())
    }

    /// Takes in another item for the same object, since one field manager applies them together.
    pub(super) fn absorb(&mut self, other: Self) -> Result<(), String> {
        merge(&mut self.object, other.object)
            .map_err(|field| format!("it disagrees with item {} about {field}", self.origin))?;
        let (first, joined) = parts(&self.origin);
        self.origin = format!("{first}+{}", joined + 1);
        Ok(())
    }

    /// Whether the object was last made of more items than it is now.
    pub fn has_lost_parts(&self, record: &ProcessedItem) -> bool {
        parts(&self.origin).1 < parts(&record.origin).1
    }
}

impl Address {
    /// How many of [`MOST_ITEMS`](super::MOST_ITEMS) its record counts for.
    pub fn weight(&self) -> usize {
        let Self { tenant, namespace, group, kind, name } = self;
        1 + [tenant, namespace, group, kind, name].map(String::len).iter().sum::<usize>() / 100
    }

    /// The same for every target that shares the object, if it has a namespace.
    pub fn object(&self) -> [&str; 4] {
        [&self.namespace, &self.group, &self.kind, &self.name].map(String::as_str)
    }
}

fn parts(origin: &str) -> (&str, usize) {
    origin.split_once('+').map_or((origin, 0), |(first, more)| (first, more.parse().unwrap_or(0)))
}

/// A source as its copies have it. `None` for one that is a copy itself.
pub(super) fn copy_of(source: &Value, selector_keys: &[String]) -> Option<Value> {
    let creator = &source["metadata"]["labels"][labels::CREATED_BY];
    if creator == labels::REPLICATION || creator == labels::CAPSULES_REPLICATION {
        return None;
    }
    let mut copy = source.clone();
    map_mut(&mut copy, &["metadata"])?
        .retain(|field, _| WANTED_METADATA[..4].contains(&field.as_str()));
    map_mut(&mut copy, &["metadata", "annotations"])?.remove(LAST_APPLIED);
    let is_of_source = |key: &String| key == labels::PROJECT_TENANT || selector_keys.contains(key);
    map_mut(&mut copy, &["metadata", "labels"])?.retain(|key, _| !is_of_source(key));
    Some(copy)
}

/// Refuses what would not stay one segment of a path.
pub(super) fn check_name(name: &str) -> Result<(), String> {
    match name {
        _ if name.len() > 253 => Err("a name is longer than 253 bytes".into()),
        "" | "." | ".." => Err(format!("{name:?} is not a name")),
        _ if name.contains(['/', '%']) => Err(format!("the name {name:?} has a / or a %")),
        _ => Ok(()),
    }
}

/// The API server would note that we own `stringData`, and so never that `data` was changed.
fn encode_string_data(secret: &mut Value) {
    let Some(plain) = secret["stringData"].as_object() else { return };
    let encode = |(key, value): (&String, &Value)| {
        let text = if value.is_null() { "" } else { value.as_str()? };
        Some((key.clone(), BASE64_STANDARD.encode(text).into()))
    };
    let encoded: Option<Map<_, _>> = plain.iter().map(encode).collect();
    if let Some((encoded, data)) = encoded.zip(map_mut(secret, &["data"])) {
        data.extend(encoded);
        secret.as_object_mut().map(|fields| fields.remove("stringData"));
    }
}

/// Joins maps and lists. Fails with the path of a field that has two values.
fn merge(into: &mut Value, other: Value) -> Result<(), String> {
    match (into, other) {
        (Value::Object(into), Value::Object(other)) => {
            for (key, value) in other {
                match into.get_mut(&key) {
                    Some(known) => merge(known, value).map_err(|rest| format!(".{key}{rest}"))?,
                    None => drop(into.insert(key, value)),
                }
            }
            Ok(())
        }
        (Value::Array(into), Value::Array(mut other)) => {
            let known: std::collections::HashSet<_> = into.iter().map(Value::to_string).collect();
            other.retain(|entry| !known.contains(&entry.to_string()));
            into.extend(other);
            Ok(())
        }
        (into, other) if *into == other => Ok(()),
        _ => Err(String::new()),
    }
}
