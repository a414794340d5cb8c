//! Tells a resource's kind and scope, asking the API server about one group version at a time
//! so that a dead aggregated API troubles only those who use it.

use std::{collections::HashMap, sync::Arc, time::Duration};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResourceList;
use kube::Client;
use moka::future::Cache;
use tenantgate_filters::request::{Query, Resource};

use crate::{raw, status_code};

/// Bounds how long a CRD that is made again with another scope is mistaken for the old one.
const LIFETIME: Duration = Duration::from_secs(10);

pub struct Discovery {
    client: Client,
    /// The resources of each group version, by its path.
    groups: Cache<String, Arc<HashMap<String, Described>>>,
}

#[derive(Clone)]
pub struct Described {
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
        let path = resource.discovery_path();
        let cached = self.groups.get(&path).await;
        if let Some(found) = cached.and_then(|known| known.get(&resource.plural).cloned()) {
            return Ok(Some(found));
        }
        let request = raw::request(&path, &Query::default(), raw::Form::Whole.accept())?;
        let listed = match self.client.request::<APIResourceList>(request).await {
            Err(error) if status_code(&error) == Some(404) => return Ok(None),
            answer => answer?.resources,
        };
        let scope = |namespaced| if namespaced { Scope::Namespaced } else { Scope::Cluster };
        let known: HashMap<_, _> = listed
            .into_iter()
            .map(|entry| {
                (entry.name, Described { kind: entry.kind, scope: scope(entry.namespaced) })
            })
            .collect();
        let found = known.get(&resource.plural).cloned();
        self.groups.insert(path, Arc::new(known)).await;
        Ok(found)
    }
}
