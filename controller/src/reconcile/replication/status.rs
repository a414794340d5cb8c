//! Says in a replication's status what it has done, and keeps its finalizer and annotation.

use serde_json::{Value, json};
use tenantgate_api::{AccountReference, ProcessedItem, ReplicationStatus};
use tenantgate_filters::{
    life::CAPSULES_FINALIZER,
    replication::{FINALIZER, Identity, MOST_ITEMS, REQUESTED_AT, Replication},
    request::Resource,
    user::service_account,
};

use super::{Shared, memory::Memory, objects};
use crate::{reconcile::tenant::conditions, status_code};

const LONGEST_MESSAGE: usize = 1024;
/// Of the messages of all items together, so that the status still fits when everything fails.
const MESSAGE_BYTES: usize = 100 << 10;
const PROBLEMS_NAMED: usize = 3;

/// `obstacle` is what kept the pass from being made.
pub fn describe(
    replication: &Replication,
    memory: &Memory,
    before: &ReplicationStatus,
    obstacle: Option<String>,
) -> ReplicationStatus {
    let (mut items, mut room) = (Vec::from_iter(memory.records.values().cloned()), MESSAGE_BYTES);
    let problem =
        obstacle.or_else(|| trouble(memory, &items)).map(|it| shortened(&it, 4 * LONGEST_MESSAGE));
    for item in &mut items {
        item.status.message = shortened(&item.status.message, LONGEST_MESSAGE.min(room));
        room = room.saturating_sub(item.status.message.len());
    }
    let generation = replication.metadata.generation;
    ReplicationStatus {
        size: items.len().try_into().unwrap_or(i64::MAX),
        conditions: conditions(&before.conditions, problem, replication.is_cordoned(), generation),
        observed_generation: generation,
        processed_items: items,
        ..ReplicationStatus::default()
    }
}

pub fn account(identity: &Identity, own_user: &str) -> Option<AccountReference> {
    let user = identity.user().map_or(own_user.into(), |user| user.name);
    service_account(&user).map(|(namespace, name)| AccountReference {
        namespace: namespace.into(),
        name: name.into(),
    })
}

pub async fn write(
    shared: &Shared,
    replication: &Replication,
    status: &ReplicationStatus,
) -> kube::Result<()> {
    let step = json!({"op": "add", "path": "/status", "value": status});
    patch(shared, replication, "/status", ("/metadata/uid", json!(replication.metadata.uid)), step)
        .await
}

pub async fn set_finalizer(
    shared: &Shared,
    replication: &Replication,
    is_wanted: bool,
) -> kube::Result<()> {
    let mut finalizers = replication.metadata.finalizers.clone().unwrap_or_default();
    finalizers.retain(|it| it != FINALIZER && it != CAPSULES_FINALIZER);
    finalizers.extend(is_wanted.then(|| FINALIZER.into()));
    let step = json!({"op": "add", "path": "/metadata/finalizers", "value": finalizers});
    let unchanged = ("/metadata/finalizers", json!(replication.metadata.finalizers));
    patch(shared, replication, "", unchanged, step).await
}

/// Unless the user has asked again since.
pub async fn acknowledge_request(shared: &Shared, replication: &Replication) -> kube::Result<()> {
    let path = format!("/metadata/annotations/{}", REQUESTED_AT.replace('/', "~1"));
    let step = json!({"op": "remove", "path": path});
    patch(shared, replication, "", (&path, json!(replication.requested_at())), step).await
}

async fn patch(
    shared: &Shared,
    replication: &Replication,
    subresource: &str,
    (field, expected): (&str, Value),
    step: Value,
) -> kube::Result<()> {
    let namespace = replication.namespace().map(String::from);
    let resource = Resource {
        group: "capsule.clastix.io".into(),
        version: "v1beta2".into(),
        plural: if namespace.is_some() { "tenantresources" } else { "globaltenantresources" }
            .into(),
        name: Some(replication.name().into()),
        namespace,
        subresource: None,
    };
    let patch = json!([{"op": "test", "path": field, "value": expected}, step]);
    match objects::json_patch(&shared.client, &(resource.object_path() + subresource), &patch).await
    {
        Err(error) if status_code(&error) == Some(404) => Ok(()),
        patched => patched,
    }
}

fn trouble(memory: &Memory, items: &[ProcessedItem]) -> Option<String> {
    let mut problems = Vec::<(&String, &str)>::new();
    for ((tenant, namespace), visit) in &memory.visits {
        for problem in &visit.problems {
            if problems.len() < PROBLEMS_NAMED
                && !problems.iter().any(|(known, _)| *known == problem)
            {
                problems.push((problem, if namespace.is_empty() { tenant } else { namespace }));
            }
        }
    }
    let located = |(problem, place): (&String, &str)| match place {
        "" => problem.clone(),
        place => format!("for {place}, {problem}"),
    };
    let mut parts: Vec<_> = problems.into_iter().map(located).collect();
    if memory.visits.values().any(|visit| visit.is_crowded_out) {
        parts.push(format!("one replication keeps at most {MOST_ITEMS} items"));
    }
    let failed: Vec<_> = items.iter().filter(|item| item.status.status != "True").collect();
    if let Some(ProcessedItem { kind, namespace, name, status, .. }) = failed.first() {
        let (count, place) = (failed.len(), format!("{namespace}/{name}"));
        let place = place.trim_start_matches('/');
        parts.push(format!(
            "{count} of {} items failed, first {kind} {place}: {}",
            items.len(),
            status.message
        ));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn shortened(text: &str, bytes: usize) -> String {
    text[..text.floor_char_boundary(bytes)].to_owned()
}
