//! Finds the volumes that the delete of a Tenant bears on, without listing the whole cluster's.

use std::collections::BTreeSet;

use futures::{StreamExt, TryStreamExt, stream};
use kube::Client;
use serde_json::Value;
use tenantgate_api::names::is_label_value;
use tenantgate_filters::{
    advice::deletion::Deletion,
    labels,
    request::{Query, Resource},
};
use tokio::time::Instant;

use super::{READS_AT_ONCE, by};
use crate::{
    feed::State,
    objects,
    raw::{self, Form, Pages},
};

const VOLUMES: &str = "/api/v1/persistentvolumes";

/// Those with the Tenant's label, and those of the claims in its doomed namespaces. With them comes
/// the cause, if some may be missing.
pub async fn volumes_at_stake(
    client: &Client,
    state: &State,
    deletion: &Deletion,
    deadline: Instant,
) -> (Vec<Value>, Option<String>) {
    let mut volumes = Vec::new();
    let read = async {
        read_labelled(client, &deletion.tenant, &mut volumes).await?;
        read_named(client, claimed(state, deletion), &mut volumes).await
    };
    let trouble = by(deadline, read).await.err();

    let sources = ["persistentvolumes", "persistentvolumeclaims"];
    let is_behind =
        !deletion.doomed.is_empty() && sources.iter().any(|it| state.unsynced.contains(it));
    (volumes, trouble.or(is_behind.then(|| "the watch of claims or volumes is behind".into())))
}

/// A volume gets its label only once it is bound, and keeps it when its namespace moves.
fn claimed(state: &State, deletion: &Deletion) -> BTreeSet<String> {
    let (inventory, doomed) = (&state.inventory, &deletion.doomed);
    let claims = doomed.iter().filter_map(|it| inventory.claims.get(it)).flat_map(|it| it.values());
    let unlabelled =
        inventory.volumes.iter().filter(|(_, it)| doomed.contains(&it.claim_namespace));
    claims.map(|claim| &claim.volume).chain(unlabelled.map(|(name, _)| name)).cloned().collect()
}

async fn read_labelled(
    client: &Client,
    tenant: &str,
    volumes: &mut Vec<Value>,
) -> kube::Result<()> {
    if !is_label_value(tenant) {
        return Ok(());
    }
    let query = Query::default().with("labelSelector", format!("{}={tenant}", labels::TENANT));
    let mut pages = Pages::new(VOLUMES, &query, Form::Whole);
    while let Some(page) = pages.next(client).await? {
        for item in &page.items {
            volumes.push(raw::decode(item).map_err(kube::Error::SerdeError)?);
        }
    }
    Ok(())
}

async fn read_named(
    client: &Client,
    mut names: BTreeSet<String>,
    volumes: &mut Vec<Value>,
) -> kube::Result<()> {
    for known in volumes.iter().filter_map(|it| it["metadata"]["name"].as_str()) {
        names.remove(known);
    }
    let get = |name| async move {
        let volume = Resource {
            version: "v1".into(),
            plural: "persistentvolumes".into(),
            name: Some(name),
            ..Resource::default()
        };
        objects::get(client, &volume.object_path()).await
    };
    let mut found = stream::iter(names).map(get).buffer_unordered(READS_AT_ONCE);
    while let Some(volume) = found.try_next().await? {
        volumes.extend(volume);
    }
    Ok(())
}
