//! Finds and deletes the objects of a namespace, of whatever kind.

use std::{collections::BTreeMap, fmt, time::Duration};

use futures::{StreamExt, stream};
use http::{Method, Request, header::CONTENT_TYPE};
use k8s_openapi::{api::core::v1::Pod, apimachinery::pkg::apis::meta::v1::APIResourceList};
use kube::{Api, Client, api::ListParams, core::ObjectMeta};
use serde_json::{Value, json};
use tenantgate_filters::{
    labels,
    life::FINALIZER,
    request::{Query, Resource},
};

use super::unless_gone;
use crate::{describe, raw, status_code};

const READS_AT_ONCE: usize = 8;
/// For each group version and each kind, so that one which hangs leaves time for the others.
const READ_LIMIT: Duration = Duration::from_secs(10);
/// Pods are never forced, and Events are many and hold nothing up.
const LEFT_ALONE: [(&str, &str); 3] = [("", "pods"), ("", "events"), ("events.k8s.io", "events")];

pub struct Object {
    resource: Resource,
    pub metadata: ObjectMeta,
}

pub async fn has_pods(client: &Client, namespace: &str) -> kube::Result<bool> {
    let api = Api::<Pod>::namespaced(client.clone(), namespace);
    Ok(!api.list_metadata(&ListParams::default().limit(1)).await?.items.is_empty())
}

/// The objects, and a cause for each API that could not be read.
pub async fn list(client: &Client, namespace: &str) -> kube::Result<(Vec<Object>, Vec<String>)> {
    let mut versions = vec![Resource { version: "v1".into(), ..Resource::default() }];
    for group in client.list_api_groups().await?.groups {
        versions.extend(group.versions.into_iter().map(|it| Resource {
            group: group.name.clone(),
            version: it.version,
            ..Resource::default()
        }));
    }
    let mut unread = Vec::new();
    let reads = versions.iter().map(|it| (it.discovery_path(), kinds_of(client, it))).collect();
    // A group lists its versions in order of preference.
    let mut kinds = BTreeMap::new();
    for kind in read_all(reads, &mut unread).await {
        kinds.entry(kind.qualified()).or_insert(kind);
    }
    let reads = kinds.iter().map(|(name, it)| (name.clone(), objects_of(client, it, namespace)));
    let objects = read_all(reads.collect(), &mut unread).await;
    Ok((objects, unread))
}

impl Object {
    pub fn is_ours(&self) -> bool {
        let manager = self.metadata.labels.as_ref().and_then(|all| all.get(labels::MANAGED_BY));
        manager.is_some_and(|manager| manager == labels::CONTROLLER)
            || self.metadata.finalizers.iter().flatten().any(|it| it == FINALIZER)
    }

    /// False when it has changed since it was listed, and so may have gained a finalizer.
    pub async fn delete(&self, client: &Client) -> kube::Result<bool> {
        let ObjectMeta { uid, resource_version, .. } = &self.metadata;
        let options = json!({
            "preconditions": {"uid": uid, "resourceVersion": resource_version},
            "propagationPolicy": "Background",
        });
        match self.send(client, Method::DELETE, "application/json", options).await {
            Err(error) if status_code(&error) == Some(409) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    pub async fn clear_finalizers(&self, client: &Client) -> kube::Result<()> {
        let patch = json!({"metadata": {"uid": self.metadata.uid, "finalizers": null}});
        self.send(client, Method::PATCH, "application/merge-patch+json", patch).await
    }

    /// By our own path, since a name may hold characters that must be escaped.
    async fn send(
        &self,
        client: &Client,
        verb: Method,
        form: &str,
        body: Value,
    ) -> kube::Result<()> {
        let request = Request::builder().method(verb).uri(self.resource.object_path());
        let request = request.header(CONTENT_TYPE, form).body(body.to_string().into_bytes());
        unless_gone(client.request_text(request.map_err(kube::Error::HttpError)?).await)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.resource.name.as_deref().unwrap_or_default();
        write!(f, "{} {name:?}", self.resource.qualified())
    }
}

async fn read_all<T>(
    reads: Vec<(String, impl Future<Output = kube::Result<Vec<T>>>)>,
    unread: &mut Vec<String>,
) -> Vec<T> {
    let mut bounded = Vec::new();
    for (name, read) in reads {
        bounded.push(async move { (name, tokio::time::timeout(READ_LIMIT, read).await) });
    }
    let (mut outcomes, mut found) = (stream::iter(bounded).buffered(READS_AT_ONCE), Vec::new());
    while let Some((name, outcome)) = outcomes.next().await {
        match outcome {
            Ok(Ok(items)) => found.extend(items),
            Ok(Err(error)) if status_code(&error) == Some(404) => {}
            Ok(Err(error)) => unread.push(format!("{name}: {}", describe(&error))),
            Err(_) => unread.push(format!("{name}: no answer in time")),
        }
    }
    found
}

async fn kinds_of(client: &Client, version: &Resource) -> kube::Result<Vec<Resource>> {
    let (path, accept) = (version.discovery_path(), raw::Form::Whole.accept());
    let listed: APIResourceList =
        client.request(raw::request(&path, &Query::default(), accept)?).await?;
    let deletable = listed.resources.into_iter().filter(|it| {
        it.namespaced
            && !it.name.contains('/')
            && !LEFT_ALONE.contains(&(&version.group, &it.name))
            && ["list", "delete"].iter().all(|verb| it.verbs.iter().any(|it| it == verb))
    });
    Ok(deletable.map(|it| Resource { plural: it.name, ..version.clone() }).collect())
}

async fn objects_of(
    client: &Client,
    kind: &Resource,
    namespace: &str,
) -> kube::Result<Vec<Object>> {
    let path = kind.collection_path(Some(namespace));
    let listing = raw::list(client, &path, &Query::default(), raw::Form::Metadata).await?;
    let objects = listing.items.iter().map(|item| {
        let metadata = raw::decode_metadata(item).map_err(kube::Error::SerdeError)?;
        let (namespace, name) = (Some(namespace.into()), metadata.name.clone());
        Ok(Object { resource: Resource { namespace, name, ..kind.clone() }, metadata })
    });
    objects.collect()
}
