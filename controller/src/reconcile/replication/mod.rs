//! Keeps what each GlobalTenantResource and TenantResource wants.
//!
//! Each has a task, its `keeper`, which remembers what it read and wrote for each target, and
//! hears from `signals` when any of that changes. A `pass` visits only the targets that are due.

mod identity;
mod keeper;
mod memory;
mod objects;
mod pass;
mod prune;
mod reads;
mod signals;
mod status;
mod work;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use kube::Client;
use tokio::{
    sync::Semaphore,
    task::{AbortHandle, JoinSet},
};

use self::{keeper::Keeper, signals::Signals};
use crate::{discovery::kinds::Kinds, feed::Feed, impersonation::Clients};

const TARGETS_AT_ONCE: usize = 16;
/// So that no Tenant's replications can hold up another's, or an administrator's.
const TARGETS_OF_A_TENANT: usize = 2;
const TARGETS_OF_ADMINISTRATORS: usize = 8;

/// What all keepers share.
struct Shared {
    client: Client,
    clients: Clients,
    feed: Feed,
    own_user: String,
    kinds: Kinds,
    signals: Signals,
    slots: Semaphore,
    /// By the Tenant of a TenantResource.
    lanes: Mutex<HashMap<Option<String>, Arc<Semaphore>>>,
}

/// Runs until it is dropped.
pub async fn run(client: Client, clients: Clients, feed: Feed, own_user: String) {
    let shared = Arc::new(Shared {
        kinds: Kinds::new(client.clone()),
        signals: Signals::new(client.clone()),
        slots: Semaphore::new(TARGETS_AT_ONCE),
        lanes: Mutex::default(),
        client,
        clients,
        feed,
        own_user,
    });
    let (mut tasks, mut keepers) = (JoinSet::new(), HashMap::<_, AbortHandle>::new());
    loop {
        let state = shared.feed.latest();
        // A keeper ends by itself when its replication is gone.
        keepers.retain(|_, keeper| !keeper.is_finished());
        for (key, replication) in &state.replications {
            let start =
                || tasks.spawn(Keeper::new(shared.clone(), key.clone(), replication.clone()).run());
            keepers.entry(replication.metadata.uid.clone()).or_insert_with(start);
        }
        while tasks.try_join_next().is_some() {}
        shared.feed.wait_for(|next| !next.replications.ptr_eq(&state.replications)).await;
    }
}

impl Shared {
    fn lane(&self, tenant: Option<String>) -> Arc<Semaphore> {
        let width = if tenant.is_some() { TARGETS_OF_A_TENANT } else { TARGETS_OF_ADMINISTRATORS };
        let mut lanes = self.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        lanes.retain(|_, lane| Arc::strong_count(lane) > 1);
        lanes.entry(tenant).or_insert_with(|| Arc::new(Semaphore::new(width))).clone()
    }
}
