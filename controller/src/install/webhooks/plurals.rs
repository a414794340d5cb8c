//! Resolves kinds to the resources that a registration names.

use std::{collections::BTreeMap, time::Duration};

use kube::Client;
use tenantgate_filters::admit::Coverage;

use crate::discovery::has_fixed_names;

const DISCOVERY_LIMIT: Duration = Duration::from_secs(5);

/// By group, then kind. A kind that is not in it is registered as every resource of its group,
/// narrowed by a condition, so not knowing leaves no gap.
#[derive(Clone, Default, PartialEq)]
pub struct Plurals(pub BTreeMap<String, BTreeMap<String, String>>);

impl Plurals {
    pub fn of<'a>(&'a self, coverage: &'a Coverage) -> Option<&'a str> {
        let learnt = || self.0.get(&coverage.group)?.get(&coverage.kind);
        coverage.plural.as_ref().or_else(learnt).map(String::as_str)
    }

    /// Asks about the groups that it has not asked about.
    pub async fn learn(&mut self, client: &Client, groups: impl Iterator<Item = &String>) {
        let mut unknown: Vec<_> =
            groups.filter(|it| has_fixed_names(it) && !self.0.contains_key(*it)).collect();
        unknown.sort_unstable();
        unknown.dedup();
        let deadline = tokio::time::Instant::now() + DISCOVERY_LIMIT;
        for group in unknown {
            let kinds = tokio::time::timeout_at(deadline, kinds(client, group)).await;
            self.0.insert(group.clone(), kinds.ok().and_then(Result::ok).unwrap_or_default());
        }
    }
}

async fn kinds(client: &Client, group: &str) -> kube::Result<BTreeMap<String, String>> {
    let mut resources = Vec::new();
    if group.is_empty() {
        resources = client.list_core_api_resources("v1").await?.resources;
    } else {
        let groups = client.list_api_groups().await?.groups.into_iter();
        for served in groups.filter(|it| it.name == group).flat_map(|it| it.versions) {
            resources
                .extend(client.list_api_group_resources(&served.group_version).await?.resources);
        }
    }
    let whole = resources.into_iter().filter(|it| !it.name.contains('/'));
    Ok(whole.map(|it| (it.kind, it.name)).collect())
}
