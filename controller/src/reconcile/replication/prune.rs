//! Takes back an item that is no longer wanted.

use kube::Client;
use serde_json::json;
use tenantgate_filters::replication::{Address, Removal, Replication};

use super::{Shared, objects};
use crate::{describe, feed::State, status_code};

/// Several targets may be leaving one object at the same time.
const ATTEMPTS: usize = 5;

/// Deleting and reverting take the replication's rights, which `client` has or says why not.
/// Looking and releasing take ours, so that a replication that has lost its rights can still end.
/// With no `client`, the object is released.
pub async fn take_back(
    shared: &Shared,
    replication: &Replication,
    state: &State,
    client: Option<&Result<Client, String>>,
    address: &Address,
) -> Result<(), String> {
    let Address { group, kind, namespace, name, .. } = address;
    let Some(kind) = shared.kinds.find(group, None, kind).await? else { return Ok(()) };
    let place = kind.namespaced.then_some(namespace.as_str());
    let is_ending = |name| state.snapshot.namespace(name).is_some_and(|it| it.terminating);
    if place.is_some_and(|name| name.is_empty() || is_ending(name)) || name.is_empty() {
        return Ok(());
    }
    let pruner =
        client.filter(|_| replication.prunes() && replication.reaches(place, &state.snapshot));
    let client = || pruner.cloned().unwrap_or_else(|| Err("it is not to be pruned".into()));
    let (path, mut attempts) = (kind.object_path(namespace, name), 0);
    loop {
        attempts += 1;
        let live = objects::inherited([&shared.client; 2], &path, replication, address).await;
        let live = live.map_err(|error| describe(&error))?;
        let Some(live) = live else { return Ok(()) };
        let removed = match replication.removal(&live, address, pruner.is_some()) {
            Removal::Nothing => return Ok(()),
            Removal::Release(patch) => objects::json_patch(&shared.client, &path, &patch).await,
            Removal::Delete => objects::delete(&client()?, &path, &live).await,
            Removal::Revert => {
                // With the version, or two that leave together would each count on the other to delete.
                let metadata = json!({"name": name, "uid": live.uid, "resourceVersion": live.resource_version});
                let nothing = json!({"apiVersion": kind.api_version(), "kind": kind.name, "metadata": metadata});
                let manager = replication.manager(address);
                objects::apply(&client()?, &path, &nothing, &manager, false).await.map(drop)
            }
        };
        match removed {
            Err(error) if matches!(status_code(&error), Some(404 | 409)) && attempts < ATTEMPTS => {
            }
            removed => return removed.map_err(|error| describe(&error)),
        }
    }
}
