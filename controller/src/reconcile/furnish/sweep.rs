//! Goes through the stored objects of one namespace, a page of metadata at a time.

use std::collections::BTreeMap;

use kube::Client;
use serde_json::Value;
use tenantgate_filters::{
    admit::metadata::upkeep::{Demands, Gifts, Kind, patch},
    request::{Query, Resource},
};

use super::requests::{Correction, Remote, in_time};
use crate::{
    describe,
    raw::{self, Form, Pages},
    status_code,
};

/// `gifts` holds what is given now and what was. A failure is returned once the rest is done.
pub async fn sweep(
    client: &Client,
    namespace: &str,
    demands: &Demands,
    gifts: &Gifts,
) -> Result<(), String> {
    let (served, mut outcome) = discover(client, gifts).await?;
    for (kind, mut resource) in served {
        if gifts.iter().any(|it| it.to.cover(&kind)) {
            resource.namespace = Some(namespace.into());
            let plan = |stored: Option<&Value>| {
                patch(stored?, &demands.revise(&kind, gifts, stored?)).map(Correction::Merge)
            };
            outcome = outcome.and(correct_all(client, &kind.name, &resource, &plan).await);
        }
    }
    outcome
}

async fn correct_all(
    client: &Client,
    kind: &str,
    collection: &Resource,
    plan: &(dyn Fn(Option<&Value>) -> Option<Correction> + Sync),
) -> Result<(), String> {
    let path = collection.collection_path(collection.namespace.as_deref());
    let mut pages = Pages::new(&path, &Query::default(), Form::Metadata);
    let blame = |cause: String| format!("cannot list {}: {cause}", collection.qualified());
    let mut outcome = Ok(());
    loop {
        let page = match in_time(pages.next(client)).await {
            Ok(Some(page)) => page,
            Ok(None) => return outcome,
            // The kind has gone since we heard of it.
            Err(error) if status_code(&error) == Some(404) => return outcome,
            Err(error) => return Err(blame(describe(&error))),
        };
        for item in page.items {
            let stored: Value = raw::decode(&item).map_err(|error| blame(error.to_string()))?;
            let name = stored["metadata"]["name"].as_str().map(Into::into);
            let resource = Resource { name, ..collection.clone() };
            let remote = Remote { client, kind, resource, form: Form::Metadata };
            outcome = outcome.and(remote.correct(Some(stored), plan).await);
        }
    }
}

/// The namespaced kinds of the groups that `gifts` reach, each in the version that the API server
/// prefers, and the failure of any group that does not answer. Nothing is cached, so that a rule
/// finds a CRD that was made just before it.
async fn discover(
    client: &Client,
    gifts: &Gifts,
) -> Result<(Vec<(Kind, Resource)>, Result<(), String>), String> {
    let mut versions = vec![(String::new(), "v1".to_owned())];
    if gifts.iter().any(|it| !it.to.group.is_empty()) {
        let groups = in_time(client.list_api_groups()).await.map_err(|error| describe(&error))?;
        for group in groups.groups {
            versions.extend(group.versions.into_iter().map(|it| (group.name.clone(), it.version)));
        }
    }
    versions.retain(|(group, _)| gifts.iter().any(|it| it.to.reach_into(group)));

    let (mut served, mut outcome) = (BTreeMap::new(), Ok(()));
    for (group, version) in versions {
        let listed = match group.as_str() {
            "" => in_time(client.list_core_api_resources(&version)).await,
            _ => in_time(client.list_api_group_resources(&format!("{group}/{version}"))).await,
        };
        let entries = listed.map(|it| it.resources).unwrap_or_else(|error| {
            if status_code(&error) != Some(404) {
                outcome = Err(format!("cannot discover {group}/{version}: {}", describe(&error)));
            }
            Vec::new()
        });
        for entry in entries {
            let allows = |verb: &str| entry.verbs.iter().any(|it| it == verb);
            if entry.namespaced && allows("list") && allows("patch") {
                let kind = Kind { group: group.clone(), versions: Vec::new(), name: entry.kind };
                let (group, plural) = (group.clone(), entry.name);
                let resource =
                    Resource { group, version: version.clone(), plural, ..Resource::default() };
                let (kind, _) = served.entry(resource.qualified()).or_insert((kind, resource));
                kind.versions.push(version.clone());
            }
        }
    }
    Ok((served.into_values().collect(), outcome))
}
