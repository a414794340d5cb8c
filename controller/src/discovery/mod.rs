//! Tells a resource's kind and scope, asking the API server about one group version at a time
//! so that a dead aggregated API troubles only those who use it.

pub(crate) mod kinds;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIResourceList};
use kube::Client;
use moka::future::Cache;
use serde::de::DeserializeOwned;
use tenantgate_filters::request::{Query, Resource};

use crate::{raw, status_code};

const LIFETIME: Duration = Duration::from_secs(10);
/// For a group whose CRDs can be made again with another kind or scope.
const SHORT_LIFETIME: Duration = Duration::from_secs(1);
const ANSWER_LIMIT: Duration = Duration::from_secs(10);

pub struct Discovery {
    client: Client,
    /// The resources of each group version, by its path, and when we asked for them.
    groups: Cache<String, (Instant, Arc<Resources>)>,
}

/// By plural. Subresources are there too, as `pods/log`.
pub type Resources = HashMap<String, Described>;

#[derive(Clone)]
pub struct Described {
    pub version: String,
    pub kind: String,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Cluster,
    Namespaced,
}

impl Discovery {
    pub fn new(client: Client) -> Self {
        Self { client, groups: Cache::builder().max_capacity(4096).time_to_live(LIFETIME).build() }
    }

    /// `None` when there is no such resource. That is never cached, so a new CRD works at once.
    pub async fn describe(&self, resource: &Resource) -> kube::Result<Option<Described>> {
        if let Some((asked, known)) = self.groups.get(&resource.discovery_path()).await
            && let Some(found) = known.get(&resource.plural)
            // A namespaced kind that was taken for cluster-scoped would be listed uncut.
            && (has_fixed_names(&resource.group)
                || found.scope == Scope::Namespaced && asked.elapsed() < SHORT_LIFETIME)
        {
            return Ok(Some(found.clone()));
        }
        Ok(self.read(resource).await?.get(&resource.plural).cloned())
    }

    /// In the most preferred version that has it. For reviews, which need name no version.
    pub async fn find(&self, group: &str, plural: &str) -> kube::Result<Option<Described>> {
        for version in self.versions(group).await? {
            let (group, plural) = (group.into(), plural.into());
            let resource = Resource { group, version, plural, ..Resource::default() };
            if let Some(found) = self.describe(&resource).await? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A group's resources, each as [`Self::find`] would give it.
    pub async fn group(&self, name: &str) -> kube::Result<Resources> {
        let mut all = Resources::new();
        for version in self.versions(name).await?.into_iter().rev() {
            let served = Resource { group: name.into(), version, ..Resource::default() };
            let known = match self.groups.get(&served.discovery_path()).await {
                Some((_, known)) if !name.contains('.') => known,
                _ => self.read(&served).await?,
            };
            all.extend(known.iter().map(|(plural, it)| (plural.clone(), it.clone())));
        }
        Ok(all)
    }

    /// In order of preference.
    async fn versions(&self, group: &str) -> kube::Result<Vec<String>> {
        if group.is_empty() {
            return Ok(vec!["v1".into()]);
        }
        // The name may be a caller's text, and goes into a path.
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
        };
        if group.len() > 253 || !group.split('.').all(is_label) {
            return Ok(Vec::new());
        }
        let served = get::<APIGroup>(&self.client, &format!("/apis/{group}")).await?;
        Ok(served.into_iter().flat_map(|it| it.versions).map(|it| it.version).collect())
    }

    async fn read(&self, resource: &Resource) -> kube::Result<Arc<Resources>> {
        let (path, asked) = (resource.discovery_path(), Instant::now());
        let Some(listed) = get::<APIResourceList>(&self.client, &path).await? else {
            self.groups.invalidate(&path).await;
            return Ok(Arc::default());
        };
        let known = listed.resources.into_iter().map(|entry| {
            let scope = if entry.namespaced { Scope::Namespaced } else { Scope::Cluster };
            (entry.name, Described { version: resource.version.clone(), kind: entry.kind, scope })
        });
        let known = Arc::new(known.collect::<Resources>());
        self.groups.insert(path, (asked, known.clone())).await;
        Ok(known)
    }
}

async fn get<T: DeserializeOwned>(client: &Client, path: &str) -> kube::Result<Option<T>> {
    let request = raw::request(path, &Query::default(), raw::Form::Whole.accept())?;
    match raw::within(ANSWER_LIMIT, client.request(request)).await {
        Err(error) if status_code(&error) == Some(404) => Ok(None),
        answer => answer.map(Some),
    }
}

/// In any other group, a CRD can be made again with another plural, kind or scope.
pub(crate) fn has_fixed_names(group: &str) -> bool {
    group.chars().all(|it| it.is_ascii_lowercase() || it == '.')
        && (!group.contains('.') || group.ends_with(".k8s.io") || group == "capsule.clastix.io")
}
