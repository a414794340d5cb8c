//! Remembers what was given in a namespace, so that any leader can take it back.
//!
//! It is a ConfigMap in our own namespace: on the Namespace or in it, an owner could forge it, and
//! have us remove a label that they may not.

use std::collections::HashSet;

use kube::Client;
use serde_json::{Value, json};
use tenantgate_filters::{
    admit::metadata::upkeep::Gifts,
    index::{NamespaceFacts, Snapshot},
    request::Query,
};
use tokio::sync::Mutex;

use super::requests::{Correction, Remote, in_time, resource};
use crate::{
    describe,
    raw::{self, Form},
};

/// Then comes the namespace's UID, so that one which is made again starts with no record.
const PREFIX: &str = "tenantgate-given-";

/// Knows which namespaces may have a record. Most have none, and would each cost a request.
pub struct Records<'a> {
    client: Client,
    own_namespace: &'a str,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// The resync at which they were last listed.
    listed: Option<u64>,
    /// Of the records that were listed, and of those that we may have written since.
    uids: HashSet<String>,
}

pub struct Record<'a> {
    remote: Remote<'a>,
    namespace: &'a NamespaceFacts,
    stored: Option<Value>,
}

impl<'a> Records<'a> {
    pub fn new(client: Client, own_namespace: &'a str) -> Self {
        Self { client, own_namespace, known: Mutex::default() }
    }

    /// They are listed once for each resync, which finds what another leader has written.
    pub async fn may_have(
        &self,
        uid: &str,
        snapshot: &Snapshot,
        resyncs: u64,
    ) -> Result<bool, String> {
        let mut known = self.known.lock().await;
        if known.listed < Some(resyncs) {
            let listed = in_time(self.list()).await.map_err(|error| describe(&error))?;
            let living = HashSet::<&String>::from_iter(snapshot.namespaces().map(|it| &it.uid));
            known.uids.retain(|uid| living.contains(uid));
            known.uids.extend(listed);
            known.listed = Some(resyncs);
        }
        Ok(known.uids.contains(uid))
    }

    pub async fn read<'r>(&'r self, namespace: &'r NamespaceFacts) -> Result<Record<'r>, String> {
        self.known.lock().await.uids.insert(namespace.uid.clone());
        let name = format!("{PREFIX}{}", namespace.uid);
        let resource = resource("", "configmaps", Some(self.own_namespace), &name);
        let remote =
            Remote { client: &self.client, kind: "ConfigMap", resource, form: Form::Whole };
        Ok(Record { stored: remote.get().await?, remote, namespace })
    }

    async fn list(&self) -> kube::Result<Vec<String>> {
        let path = format!("/api/v1/namespaces/{}/configmaps", self.own_namespace);
        let listing = raw::list(&self.client, &path, &Query::default(), Form::Metadata).await?;
        let uid =
            |item: Value| Some(item["metadata"]["name"].as_str()?.strip_prefix(PREFIX)?.into());
        let uids = listing.items.iter().map(|item| raw::decode(item).map(uid));
        uids.filter_map(Result::transpose)
            .collect::<Result<_, _>>()
            .map_err(kube::Error::SerdeError)
    }
}

impl Record<'_> {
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
