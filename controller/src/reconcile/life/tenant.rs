//! Labels a Tenant with its name, and keeps a deleted one, with its owners and rules, until its
//! namespaces and the quotas of its rules are gone.

use futures::{StreamExt, stream};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, Preconditions},
};
use serde_json::{Map, Value, json};
use tenantgate_api::Tenant;
use tenantgate_filters::{
    index::{NamespaceFacts, TenantFacts, TenantRef},
    labels,
    life::Fate,
};

use super::{Namespaces, amend, amended_finalizers, live_namespace, unless_changed, unless_gone};
use crate::{feed::State, reconcile::tenant_quotas::has_rule_quotas};

const AT_ONCE: usize = 8;
const LONGEST_LABEL_VALUE: usize = 63;

pub async fn reconcile(client: &Client, state: &State, name: &str) -> kube::Result<()> {
    let snapshot = &state.snapshot;
    let Some(tenant) = snapshot.tenant(name) else { return Ok(()) };
    let namespaces = || snapshot.namespaces_of(&tenant.reference);
    if let Some(marks) = missing_marks(state, tenant) {
        let api = Api::<Tenant>::all(client.clone());
        unless_changed(amend(&api, &tenant.object.metadata, marks).await)?;
    }

    let Some(fate) = Fate::of(tenant).filter(|fate| *fate != Fate::Kept) else { return Ok(()) };
    let due = namespaces().filter(|it| fate == Fate::Orphaned || !it.terminating);
    let jobs: Vec<_> = due.map(|it| let_go(client, &tenant.reference, &it.name, fate)).collect();
    let outcomes: Vec<_> = stream::iter(jobs).buffer_unordered(AT_ONCE).collect().await;
    outcomes.into_iter().collect()
}

/// The patch that gives a Tenant its name label, and the finalizer for as long as that is needed.
pub fn missing_marks(state: &State, tenant: &TenantFacts) -> Option<Value> {
    let (name, mut marks) = (&tenant.reference.name, Map::new());
    let is_needed = state.snapshot.namespaces_of(&tenant.reference).next().is_some()
        || has_rule_quotas(state, tenant);
    if let Some(finalizers) = amended_finalizers(&tenant.object.metadata, is_needed) {
        marks.insert("finalizers".into(), finalizers.into());
    }
    if name.len() <= LONGEST_LABEL_VALUE && tenant.object.labels().get(labels::NAME) != Some(name) {
        marks.insert("labels".into(), json!({labels::NAME: name}));
    }
    (!marks.is_empty()).then(|| marks.into())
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
