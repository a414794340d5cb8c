//! The stamp that says who wrote a TenantResource, whose rights it is then limited to. It is signed,
//! since without the webhook anyone who may write the object can write its annotations.

use std::collections::BTreeMap;

use aws_lc_rs::hmac;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tenantgate_api::{TenantResource, TenantResourceSpec};

use crate::{
    index::Snapshot,
    user::{REPLICATORS, User},
};

pub const ANNOTATION: &str = "tenantgate.projectcapsule.dev/author";

/// What stamps are signed with. All replicas have the same.
pub struct SigningKey(hmac::Key);

/// What a signature covers, besides the author.
pub(crate) struct Work {
    namespace: String,
    /// Empty while the API server has yet to make one of the prefix.
    name: String,
    prefix: String,
    content: Value,
}

/// The annotation's value, as JSON.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stamp {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    extra: BTreeMap<String, Vec<String>>,
    signature: String,
}

/// `None` unless the stamp was made by us, for this object as it is now.
pub fn author_of(resource: &TenantResource, snapshot: &Snapshot) -> Option<User> {
    let metadata = &resource.metadata;
    let names = [&metadata.namespace, &metadata.name, &metadata.generate_name];
    let work = Work::new(names.map(|it| it.as_deref().unwrap_or_default()), &resource.spec);
    snapshot.signing_key()?.verify(metadata.annotations.as_ref()?.get(ANNOTATION)?, &work)
}

impl SigningKey {
    pub fn new(secret: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, secret))
    }

    pub(crate) fn sign(&self, author: &User, work: &Work) -> String {
        let User { name, mut groups, extra, .. } = author.clone();
        groups.retain(|group| group != REPLICATORS);
        let mut stamp = Stamp { name, groups, extra, signature: String::new() };
        let message = stamp.message(work, work.name.is_empty());
        stamp.signature = BASE64_STANDARD.encode(hmac::sign(&self.0, message.as_bytes()));
        serde_json::to_string(&stamp).unwrap_or_default()
    }

    pub(crate) fn verify(&self, annotation: &str, work: &Work) -> Option<User> {
        let stamp = Stamp::read(annotation)?;
        let signature = BASE64_STANDARD.decode(&stamp.signature).ok()?;
        let holds = |by_prefix| {
            hmac::verify(&self.0, stamp.message(work, by_prefix).as_bytes(), &signature).is_ok()
        };
        let is_valid = holds(false) || (!work.prefix.is_empty() && holds(true));
        let Stamp { name, groups, extra, .. } = stamp;
        is_valid.then_some(User { name, uid: None, groups, extra })
    }
}

impl Work {
    /// `None` if the object cannot be read as a TenantResource.
    pub fn of(namespace: &str, object: &Value) -> Option<Self> {
        let spec = TenantResourceSpec::deserialize(without_nulls(&object["spec"])).ok()?;
        let text = |field| object["metadata"][field].as_str().unwrap_or_default();
        Some(Self::new([namespace, text("name"), text("generateName")], &spec))
    }

    pub fn has_content_of(&self, other: &Self) -> bool {
        self.content == other.content
    }

    fn new([namespace, name, prefix]: [&str; 3], spec: &TenantResourceSpec) -> Self {
        let TenantResourceSpec { replication, service_account } = spec;
        let content = json!([replication.resources, replication.settings, service_account]);
        let (namespace, name, prefix) = (namespace.into(), name.into(), prefix.into());
        Self { namespace, name, prefix, content: canonical(content) }
    }
}

impl Stamp {
    pub fn read(annotation: &str) -> Option<Self> {
        serde_json::from_str(annotation).ok()
    }

    fn message(&self, work: &Work, by_prefix: bool) -> String {
        let name = if by_prefix { &work.prefix } else { &work.name };
        let author = json!([self.name, self.groups, self.extra]);
        json!(["TenantResource", work.namespace, by_prefix, name, author, work.content]).to_string()
    }
}

/// The API server drops a null field that the schema knows, and keeps one in a raw item.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, value)| !value.is_null());
            let kept = present.map(|(name, value)| match name.as_str() {
                "rawItems" => (name.clone(), value.clone()),
                _ => (name.clone(), without_nulls(value)),
            });
            Value::Object(kept.collect())
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        other => other.clone(),
    }
}

/// The same before and after the API server has stored it, which sorts keys and writes 1.0 as 1.
fn canonical(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let sorted: BTreeMap<_, _> = fields.into_iter().collect();
            Value::Object(sorted.into_iter().map(|(name, it)| (name, canonical(it))).collect())
        }
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        Value::Number(number) if !number.is_i64() => match number.as_f64() {
            Some(float) if float.fract() == 0.0 && float.abs() < i64::MAX as f64 => {
                json!(float as i64)
            }
            float => json!(float),
        },
        other => other,
    }
}
