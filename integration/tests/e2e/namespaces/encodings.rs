//! Spells one wanted state of a namespace as each kind of write.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply};

use super::{APPLY, MERGE, manifest};

pub const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Put,
    Protobuf,
    JsonPatch,
    MergePatch,
    StrategicPatch,
    Apply,
}

impl Encoding {
    pub const ALL: [Self; 6] = [
        Self::Put,
        Self::Protobuf,
        Self::JsonPatch,
        Self::MergePatch,
        Self::StrategicPatch,
        Self::Apply,
    ];

    /// `wanted` has a name, labels and owner references. A label that is null is to be removed.
    pub fn send(self, actor: &Actor, path: &str, wanted: &Value) -> Reply {
        let mut whole = wanted.clone();
        whole["labels"].as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let set = |field: &str| json!({"op": "add", "path": format!("/metadata/{field}"), "value": whole[field]});
        let patch = |query: &str, content_type: &str, body: Value| {
            actor.request("PATCH", &format!("{path}{query}")).body(content_type, body.to_string())
        };
        match self {
            Self::Put => actor.request("PUT", path).json(&manifest(whole)),
            Self::Protobuf => actor.request("PUT", path).body(PROTOBUF, protobuf(&whole)),
            Self::JsonPatch => {
                let operations = json!([set("labels"), set("ownerReferences")]);
                patch("", "application/json-patch+json", operations)
            }
            Self::MergePatch => patch("", MERGE, json!({"metadata": wanted})),
            Self::StrategicPatch => {
                let mut wanted = wanted.clone();
                wanted["ownerReferences"]
                    .as_array_mut()
                    .unwrap()
                    .push(json!({"$patch": "replace"}));
                patch("", "application/strategic-merge-patch+json", json!({"metadata": wanted}))
            }
            Self::Apply => patch("?fieldManager=test&force=true", APPLY, manifest(whole)),
        }
        .send()
    }
}

/// A Namespace with this name, labels and owner references, by the field numbers of Kubernetes.
pub fn protobuf(metadata: &Value) -> Vec<u8> {
    let text = |number, value: &Value| field(number, value.as_str().unwrap().as_bytes());
    let mut fields = text(1, &metadata["name"]);
    for (key, value) in metadata["labels"].as_object().into_iter().flatten() {
        fields.extend(field(11, &[field(1, key.as_bytes()), text(2, value)].concat()));
    }
    for owner in metadata["ownerReferences"].as_array().into_iter().flatten() {
        let parts = [(1, "kind"), (3, "name"), (4, "uid"), (5, "apiVersion")];
        fields.extend(field(13, &parts.map(|(number, key)| text(number, &owner[key])).concat()));
    }
    let kind = [field(1, b"v1"), field(2, b"Namespace")].concat();
    [b"k8s\0".to_vec(), field(1, &kind), field(2, &field(1, &fields))].concat()
}

pub fn field(number: u8, content: &[u8]) -> Vec<u8> {
    let mut bytes = vec![number << 3 | 2];
    let mut length = content.len();
    while length >= 0x80 {
        bytes.push(u8::try_from(length & 0x7f).unwrap() | 0x80);
        length >>= 7;
    }
    bytes.push(u8::try_from(length).unwrap());
    [&bytes, content].concat()
}
