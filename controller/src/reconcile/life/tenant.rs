//! Keeps a deleted Tenant, and with it its owners and rules, until its namespaces and the quotas
//! of its rules are gone.

use futures::{StreamExt, stream};
use kube::{
    Api, Client,
    api::{DeleteParams, Preconditions},
};
use serde_json::json;
use tenantgate_api::Tenant;
use tenantgate_filters::{
    index::{NamespaceFacts, TenantRef},
    life::Fate,
};

use super::{Namespaces, amend, live_namespace, set_finalizer, unless_changed, unless_gone};
use crate::{feed::State, reconcile::tenant_quotas::has_rule_quotas};

const AT_ONCE: usize = 8;

pub async fn reconcile(client: &Client, state: &State, name: &str) -> kube::Result<()> {
    let snapshot = &state.snapshot;
    let Some(tenant) = snapshot.tenant(name) else { return Ok(()) };
    let namespaces = || snapshot.namespaces_of(&tenant.reference);
    let api = Api::<Tenant>::all(client.clone());
    let is_needed = namespaces().next().is_some() || has_rule_quotas(state, tenant);
    unless_changed(set_finalizer(&api, &tenant.object.metadata, is_needed).await)?;

    let Some(fate) = Fate::of(tenant).filter(|fate| *fate != Fate::Kept) else { return Ok(()) };
    let due = namespaces().filter(|it| fate == Fate::Orphaned || !it.terminating);
    let jobs: Vec<_> = due.map(|it| let_go(client, &tenant.reference, &it.name, fate)).collect();
    let outcomes: Vec<_> = stream::iter(jobs).buffer_unordered(AT_ONCE).collect().await;
    outcomes.into_iter().collect()
}

async fn let_go(client: &Client, tenant: &TenantRef, name: &str, fate: Fate) -> kube::Result<()> {
    let is_theirs = |live: &_| NamespaceFacts::from(live).tenant.as_ref() == Some(tenant);
    let Some(live) = live_namespace(client, name).await?.filter(is_theirs) else { return Ok(()) };
    let api = Namespaces::all(client.clone());
    if fate == Fate::Orphaned {
        // Ahead of the garbage collector, whose retries back off if our guard has refused it.
        let others = live.owner_references.iter().flatten().filter(|it| it.uid != tenant.uid);
        return amend(&api, &live, json!({"ownerReferences": Vec::from_iter(others)})).await;
    }
    let as_read = Preconditions { uid: live.uid, resource_version: live.resource_version };
    unless_gone(api.delete(name, &DeleteParams::default().preconditions(as_read)).await)
}
