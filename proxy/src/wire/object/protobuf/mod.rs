//! A Kubernetes protobuf body: `k8s\0`, then an envelope that names the kind and holds the object.

pub(super) mod entry;
mod normalise;
mod read;
mod write;

use bytes::Bytes;
use serde_json::Value;

use self::entry::Entries;
use super::{
    Fault,
    difference::{changes, members},
    reading::Reading,
    schema::Message,
};

const MAGIC: &[u8] = b"k8s\0";

#[derive(Clone, Debug)]
pub struct Envelope {
    api_version: String,
    kind: String,
    /// Normalised.
    object: Bytes,
}

impl Envelope {
    pub fn parse(body: Bytes) -> Result<Self, Fault> {
        if !body.starts_with(MAGIC) {
            return Err(Fault::new("it does not start with Kubernetes' protobuf prefix"));
        }
        let envelope = Entries::split(body.slice(MAGIC.len()..))?;
        let names = Entries::split(envelope.bytes(1)?)?;
        let (api_version, kind) = (names.text(1)?, names.text(2)?);
        // The API server would complete these from the path, and read fields that we took for unknown.
        if kind.is_empty() || api_version.split('/').any(str::is_empty) {
            return Err(Fault::new("its envelope lacks the kind or a part of the apiVersion"));
        }
        let message = Message::of_kind(&api_version, &kind);
        let object = Entries::split(envelope.bytes(2)?)?;
        let object = normalise::message(message, object, &mut Reading::default())?.join();
        Ok(Self { api_version, kind, object })
    }

    pub fn to_json(&self) -> Result<Value, Fault> {
        let entries = Entries::split(self.object.clone())?;
        let mut object = read::message(self.message(), &entries, &mut Reading::default())?;
        object.insert("apiVersion".into(), self.api_version.as_str().into());
        object.insert("kind".into(), self.kind.as_str().into());
        Ok(object.into())
    }

    /// Writes what differs between `current`, its JSON, and `wanted`. Returns its new JSON.
    pub fn rewrite(&mut self, current: &Value, wanted: &Value) -> Result<Value, Fault> {
        let mut entries = Entries::split(self.object.clone())?;
        for change in changes(members(Some(current)), members(Some(wanted))) {
            write::member(self.message(), &mut entries, change)?;
        }
        self.object = entries.join();
        self.to_json()
    }

    pub fn encode(&self) -> Bytes {
        let names = Entries::default().with(1, &*self.api_version).with(2, &*self.kind);
        let envelope = Entries::default().with(1, names).with(2, self.object.clone());
        [MAGIC, &envelope.join()].concat().into()
    }

    fn message(&self) -> Message {
        Message::of_kind(&self.api_version, &self.kind)
    }
}
