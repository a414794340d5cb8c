//! Finds the resources that an `apiVersion` and a `kind` stand for.
//!
//! Unlike a request, a reconciler asks again and again for what is missing, so that is cached too.

use std::{sync::Arc, time::Duration};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroupList, APIResourceList};
use kube::Client;
use moka::future::Cache;
use tenantgate_api::names::is_dns_subdomain;
use tenantgate_filters::request::Resource;

use super::get;
use crate::{describe, raw::in_time};

/// Long enough for the targets of one pass to share an answer, a negative one too.
const LIFETIME: Duration = Duration::from_secs(1);
const ANY: &str = "*";

pub struct Kinds {
    client: Client,
    /// By group and version.
    served: Cache<(String, String), Served>,
    groups: Cache<(), Result<Arc<APIGroupList>, String>>,
}

type Served = Result<Arc<[Kind]>, String>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub name: String,
    pub namespaced: bool,
    pub is_listable: bool,
    pub is_creatable: bool,
    /// With no namespace or name.
    pub resource: Resource,
}

impl Kind {
    pub fn api_version(&self) -> String {
        let Resource { group, version, .. } = &self.resource;
        if group.is_empty() { version.clone() } else { format!("{group}/{version}") }
    }

    pub fn object_path(&self, namespace: &str, name: &str) -> String {
        let namespace = self.namespaced.then(|| namespace.into());
        Resource { namespace, name: Some(name.into()), ..self.resource.clone() }.object_path()
    }
}

impl Kinds {
    pub fn new(client: Client) -> Self {
        Self::remembering(client, LIFETIME)
    }

    /// For a caller who can do with an answer that is `lifetime` old.
    pub fn remembering(client: Client, lifetime: Duration) -> Self {
        let served = Cache::builder().max_capacity(4096).time_to_live(lifetime).build();
        Self { client, served, groups: Cache::builder().time_to_live(lifetime).build() }
    }

    /// In the most preferred version that has it, if none is given.
    pub async fn find(
        &self,
        group: &str,
        version: Option<&str>,
        kind: &str,
    ) -> Result<Option<Kind>, String> {
        Ok(self.of_group(group, version).await?.into_iter().find(|it| it.name == kind))
    }

    /// What a reference means, where either part may be a wildcard.
    pub async fn matching(&self, api_version: &str, kind: &str) -> Result<Vec<Kind>, String> {
        let (groups, version) = match api_version.split_once('/') {
            None if matches!(api_version, "" | "v1") => (vec![String::new()], None),
            None | Some((ANY, _)) if api_version.starts_with(ANY) => {
                let named = self.groups().await?.groups.iter().map(|it| it.name.clone()).collect();
                ([vec![String::new()], named].concat(), None)
            }
            None => (vec![api_version.into()], None),
            Some((group, "" | ANY)) => (vec![group.into()], None),
            Some((group, version)) => (vec![group.into()], Some(version)),
        };
        let mut found = Vec::new();
        for group in &groups {
            found.extend(self.of_group(group, version).await?);
        }
        // Events are many, and say nothing about another namespace.
        found.retain(|it| it.name == kind || kind == ANY && it.is_listable && it.name != "Event");
        if found.is_empty() {
            return Err(format!("the cluster has no kind {kind:?} in {api_version:?}"));
        }
        Ok(found)
    }

    /// Each in the most preferred version that has it, if none is given.
    pub async fn of_group(&self, group: &str, version: Option<&str>) -> Result<Vec<Kind>, String> {
        let versions = match (group, version) {
            (_, Some(version)) => vec![version.to_owned()],
            ("", None) => vec!["v1".into()],
            (_, None) => {
                let groups = self.groups().await?;
                let versions =
                    groups.groups.iter().filter(|it| it.name == group).flat_map(|it| &it.versions);
                versions.map(|it| it.version.clone()).collect()
            }
        };
        let mut kinds: Vec<Kind> = Vec::new();
        for version in versions {
            let key = (group.to_owned(), version.clone());
            for kind in self.served.get_with(key, self.read(group, version)).await?.iter() {
                if !kinds.iter().any(|known| known.name == kind.name) {
                    kinds.push(kind.clone());
                }
            }
        }
        Ok(kinds)
    }

    /// All but the core group.
    pub async fn groups(&self) -> Result<Arc<APIGroupList>, String> {
        let read =
            async { in_time(self.client.list_api_groups()).await.map_err(|it| describe(&it)) };
        self.groups.get_with((), async { read.await.map(Arc::new) }).await
    }

    async fn read(&self, group: &str, version: String) -> Served {
        // They are a user's text, and go into a path.
        if !is_dns_subdomain(&version) || !group.is_empty() && !is_dns_subdomain(group) {
            return Ok(Arc::default());
        }
        let served = Resource { group: group.into(), version, ..Resource::default() };
        let listed: Option<APIResourceList> =
            get(&self.client, &served.discovery_path()).await.map_err(|error| {
                format!("discovery of {}: {}", served.discovery_path(), describe(&error))
            })?;
        let resources = listed.into_iter().flat_map(|list| list.resources);
        let kinds = resources.filter(|it| !it.name.contains('/')).map(|it| Kind {
            name: it.kind,
            namespaced: it.namespaced,
            is_listable: it.verbs.iter().any(|verb| verb == "list"),
            is_creatable: it.verbs.iter().any(|verb| verb == "create"),
            resource: Resource { plural: it.name, ..served.clone() },
        });
        Ok(kinds.collect())
    }
}
