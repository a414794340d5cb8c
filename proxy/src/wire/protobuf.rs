//! Reads and extends the metadata of a Kubernetes protobuf body. The rest stays as it was sent.
//!
//! The body is `k8s\0`, then an envelope around the object. A field that occurs twice is merged,
//! so metadata is added by appending a second copy of field 1.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use prost::Message;

const MAGIC: &[u8] = b"k8s\0";

#[derive(Clone)]
pub struct ProtobufBody(Envelope);

#[derive(Debug, thiserror::Error)]
pub enum ProtobufError {
    #[error("it does not start with Kubernetes' protobuf prefix")]
    Prefix,
    #[error(transparent)]
    Decode(#[from] prost::DecodeError),
}

impl ProtobufBody {
    pub fn parse(body: &[u8]) -> Result<Self, ProtobufError> {
        let envelope = Envelope::decode(body.strip_prefix(MAGIC).ok_or(ProtobufError::Prefix)?)?;
        // An object that ends in the middle of a field would swallow what we append.
        Object::decode(&envelope.object[..])?;
        Ok(Self(envelope))
    }

    pub fn metadata(&self) -> Result<meta::ObjectMeta, ProtobufError> {
        let metadata = Object::decode(&self.0.object[..])?.metadata.unwrap_or_default();
        let owners = metadata.owner_references.into_iter().map(|owner| meta::OwnerReference {
            api_version: owner.api_version,
            kind: owner.kind,
            name: owner.name,
            uid: owner.uid,
            controller: owner.controller,
            block_owner_deletion: owner.block_owner_deletion,
        });
        Ok(meta::ObjectMeta {
            name: metadata.name,
            generate_name: metadata.generate_name,
            resource_version: metadata.resource_version,
            labels: Some(metadata.labels),
            owner_references: Some(owners.collect()),
            ..meta::ObjectMeta::default()
        })
    }

    /// Sets the name, UID, version and labels that `added` has, and appends its owner references.
    pub fn extend(&mut self, added: &meta::ObjectMeta) {
        let added = added.clone();
        let owners = added.owner_references.into_iter().flatten().map(|owner| OwnerReference {
            api_version: owner.api_version,
            kind: owner.kind,
            name: owner.name,
            uid: owner.uid,
            controller: owner.controller,
            block_owner_deletion: owner.block_owner_deletion,
        });
        let metadata = Metadata {
            name: added.name,
            generate_name: None,
            uid: added.uid,
            resource_version: added.resource_version,
            labels: added.labels.unwrap_or_default(),
            owner_references: owners.collect(),
        };
        self.0.object.extend(Object { metadata: Some(metadata) }.encode_to_vec());
    }

    pub fn encode(&self) -> Vec<u8> {
        [MAGIC, &self.0.encode_to_vec()].concat()
    }
}

#[derive(Clone, Message)]
struct Envelope {
    #[prost(message, optional, tag = "1")]
    type_meta: Option<TypeMeta>,
    #[prost(bytes = "vec", tag = "2")]
    object: Vec<u8>,
}

#[derive(Clone, Message)]
struct TypeMeta {
    #[prost(string, tag = "1")]
    api_version: String,
    #[prost(string, tag = "2")]
    kind: String,
}

#[derive(Message)]
struct Object {
    #[prost(message, optional, tag = "1")]
    metadata: Option<Metadata>,
}

#[derive(Message)]
struct Metadata {
    #[prost(string, optional, tag = "1")]
    name: Option<String>,
    #[prost(string, optional, tag = "2")]
    generate_name: Option<String>,
    #[prost(string, optional, tag = "5")]
    uid: Option<String>,
    #[prost(string, optional, tag = "6")]
    resource_version: Option<String>,
    #[prost(btree_map = "string, string", tag = "11")]
    labels: BTreeMap<String, String>,
    #[prost(message, repeated, tag = "13")]
    owner_references: Vec<OwnerReference>,
}

#[derive(Message)]
struct OwnerReference {
    #[prost(string, tag = "1")]
    kind: String,
    #[prost(string, tag = "3")]
    name: String,
    #[prost(string, tag = "4")]
    uid: String,
    #[prost(string, tag = "5")]
    api_version: String,
    #[prost(bool, optional, tag = "6")]
    controller: Option<bool>,
    #[prost(bool, optional, tag = "7")]
    block_owner_deletion: Option<bool>,
}
