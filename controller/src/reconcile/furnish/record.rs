//! Remembers what was given in a namespace, so that any leader can take it back.
//!
//! It is a ConfigMap in our own namespace: on the Namespace or in it, an owner could forge it, and
//! have us remove a label that they may not.

use kube::Client;
use serde_json::{Value, json};
use tenantgate_filters::{admit::metadata::upkeep::Gifts, index::NamespaceFacts};

use super::requests::{Correction, Remote, resource};
use crate::raw::Form;

pub struct Record<'a> {
    remote: Remote<'a>,
    namespace: &'a NamespaceFacts,
    stored: Option<Value>,
}

impl<'a> Record<'a> {
    pub async fn read(
        client: &'a Client,
        own_namespace: &str,
        namespace: &'a NamespaceFacts,
    ) -> Result<Self, String> {
        // By UID, so that a namespace which is made again starts with none.
        let name = format!("tenantgate-given-{}", namespace.uid);
        let resource = resource("", "configmaps", Some(own_namespace), &name);
        let remote = Remote { client, kind: "ConfigMap", resource, form: Form::Whole };
        Ok(Self { stored: remote.get().await?, remote, namespace })
    }

    pub fn gifts(&self) -> Gifts {
        gifts(self.stored.as_ref())
    }

    pub async fn keep(&mut self, wanted: &Gifts) -> Result<(), String> {
        if self.gifts() == *wanted {
            return Ok(());
        }
        let NamespaceFacts { name, uid, .. } = self.namespace;
        let owner = json!({"apiVersion": "v1", "kind": "Namespace", "name": name, "uid": uid});
        let object = json!({
            "metadata": {"name": self.remote.resource.name, "ownerReferences": [owner]},
            "data": {"namespace": name, "given": json!(wanted).to_string()},
        });
        let plan = |stored: Option<&Value>| match stored {
            _ if gifts(stored) == *wanted => None,
            None => Some(Correction::Create(object.clone())),
            Some(_) if wanted.is_empty() => Some(Correction::Delete(json!({}))),
            Some(_) => Some(Correction::Replace(object.clone())),
        };
        self.remote.correct(self.stored.take(), plan).await?;
        self.stored = (!wanted.is_empty()).then_some(object);
        Ok(())
    }
}

/// A record that cannot be read names nothing to take back, and is written anew.
fn gifts(stored: Option<&Value>) -> Gifts {
    let text = stored.and_then(|it| it["data"]["given"].as_str());
    text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}
