//! Makes, repairs and prunes a namespace's LimitRanges and NetworkPolicies.

use kube::Client;
use serde_json::{Value, json};
use tenantgate_filters::copies::KINDS;

use super::{
    is_left_alone,
    requests::{Correction, Remote, resource},
};
use crate::{feed::State, raw::Form};

pub async fn reconcile(client: &Client, state: &State, namespace: &str) -> Result<(), String> {
    let snapshot = &state.snapshot;
    if is_left_alone(snapshot, namespace) {
        return Ok(());
    }
    let tenant = snapshot.namespace(namespace).and_then(|it| snapshot.tenant_of(it));
    let seen = state.inventory.copies.get(namespace).cloned().unwrap_or_default();
    // One that cannot be written must not hold up the others.
    let mut outcome = Ok(());
    for kind in KINDS {
        let wanted = tenant.map(|tenant| kind.wanted(tenant)).unwrap_or_default();
        let mut names: Vec<_> = wanted.keys().cloned().collect();
        // Last, so that a namespace that changes Tenants is never without its policies.
        let others =
            seen.keys().filter(|(of, name)| *of == kind.kind && !wanted.contains_key(name));
        names.extend(others.map(|(_, name)| name.clone()));
        for name in names {
            let plan = |stored: Option<&Value>| match (wanted.get(&name), stored) {
                (Some(item), None) => item.correction(None).map(Correction::Create),
                (Some(item), stored) => item.correction(stored).map(Correction::Replace),
                (None, stored) => stored.filter(|it| kind.is_a_copy(it)).and_then(removal),
            };
            if plan(seen.get(&(kind.kind, name.clone())).map(|it| &**it)).is_none() {
                continue;
            }
            let resource = resource(kind.group, kind.plural, Some(namespace), &name);
            let remote = Remote { client, kind: kind.kind, resource, form: Form::Whole };
            // The feed may not show our last write yet, and never shows one that lost its label.
            let corrected = async { remote.correct(remote.get().await?, plan).await };
            outcome = outcome.and(corrected.await);
        }
    }
    outcome
}

pub(super) fn removal(stored: &Value) -> Option<Correction> {
    let metadata = &stored["metadata"];
    let options = json!({"preconditions": {"uid": metadata["uid"]}});
    metadata["deletionTimestamp"].is_null().then_some(Correction::Delete(options))
}
