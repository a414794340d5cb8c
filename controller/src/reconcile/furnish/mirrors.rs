//! Writes the ResourceQuotas that stand for quotas. In each namespace it also keeps those of scope
//! `Namespace`, and prunes those that no quota wants. The shared ones are their reporters' to keep.

use std::sync::OnceLock;

use imbl::ordset::DiffItem;
use kube::Client;
use serde_json::Value;
use tenantgate_filters::{
    index::differing,
    quota::native::{Mirror, Repair, is_a_mirror, mirror_name},
};

use super::{
    copies::removal,
    is_left_alone,
    requests::{Correction, Remote, resource},
};
use crate::{feed::State, raw::Form};

/// Makes no request if the feed shows it right.
pub async fn keep(
    client: &Client,
    state: &State,
    namespace: &str,
    mirror: &Mirror<'_>,
    is_busy: bool,
) -> Result<(), String> {
    let refusal = OnceLock::new();
    let plan = |stored: Option<&Value>| match mirror.repair(stored, is_busy)? {
        Repair::Create(object) => Some(Correction::Create(object)),
        Repair::Patch(patch) => Some(Correction::Merge(patch)),
        Repair::Delete => removal(stored?),
        Repair::Refuse(cause) => {
            refusal.get_or_init(|| cause);
            None
        }
    };
    let seen = state.resource_quotas.mirror(namespace, &mirror.name);
    if plan(seen).is_some() {
        // The feed may not show our last write yet, and never shows one that lost its labels.
        let remote = remote(client, namespace, &mirror.name);
        remote.correct(remote.get().await?, plan).await?;
    }
    refusal.into_inner().map_or(Ok(()), Err)
}

pub(super) async fn reconcile(client: &Client, state: &State, name: &str) -> Result<(), String> {
    let snapshot = &state.snapshot;
    let Some(namespace) = snapshot.namespace(name).filter(|_| !is_left_alone(snapshot, name))
    else {
        return Ok(());
    };
    let shared = snapshot.quotas_in(namespace).into_iter().filter_map(|it| mirror_name(&it.id));
    let mut wanted: Vec<_> = shared.collect();
    let own = snapshot.tenant_of(namespace).map(|it| Vec::from_iter(Mirror::unshared(it)));
    // One that cannot be written must not hold up the others.
    let mut outcome = Ok(());
    for mirror in own.unwrap_or_default() {
        outcome = outcome.and(keep(client, state, name, &mirror, false).await);
        wanted.push(mirror.name);
    }
    for (other, seen) in state.resource_quotas.mirrors.get(name).cloned().unwrap_or_default() {
        if !wanted.contains(&other) {
            let plan = |it: Option<&Value>| it.filter(|it| is_a_mirror(it)).and_then(removal);
            let remote = remote(client, name, &other);
            outcome = outcome.and(remote.correct(Some((*seen).clone()), plan).await);
        }
    }
    outcome
}

/// The namespaces whose ResourceQuotas have changed, or that a quota has left.
pub(super) fn revisits(old: &State, new: &State) -> Vec<String> {
    let changed = differing(&old.resource_quotas.mirrors, &new.resource_quotas.mirrors);
    let mut names: Vec<_> = changed.cloned().collect();
    let [before, after] = [old, new].map(|it| it.snapshot.quota_namespaces());
    for id in differing(before, after).filter(|id| mirror_name(id).is_some()) {
        let [before, after] = [before, after].map(|it| it.get(id).cloned().unwrap_or_default());
        names.extend(before.diff(&after).filter_map(|change| match change {
            DiffItem::Remove(name) => Some(name.clone()),
            _ => None,
        }));
    }
    names
}

fn remote<'a>(client: &'a Client, namespace: &str, name: &str) -> Remote<'a> {
    let resource = resource("", "resourcequotas", Some(namespace), name);
    Remote { client, kind: "ResourceQuota", resource, form: Form::Whole }
}
