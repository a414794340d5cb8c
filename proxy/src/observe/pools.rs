//! The `capsule_pool_*` and `capsule_claim_*` metrics, made from the feed at each scrape.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity as Written;
use prometheus::{Registry, proto::MetricFamily};
use tenantgate_api::quantity::Quantity;
use tenantgate_controller::feed::State;
use tenantgate_filters::quota::{Amounts, pool::holds};

use super::gauge::gauge;

pub fn gather(state: &State) -> prometheus::Result<Vec<MetricFamily>> {
    let registry = Registry::new();
    pools(state, &registry)?;
    claims(state, &registry)?;
    Ok(registry.gather())
}

fn pools(state: &State, registry: &Registry) -> prometheus::Result<()> {
    let labels = ["pool", "resource", "target_namespace"];
    let by_resource = |name, help| gauge(registry, name, help, &labels[..2]);
    let by_namespace = |name, help| gauge(registry, name, help, &labels);
    let offered = by_resource("pool_resource", "1 for each resource of the pool.")?;
    let limit = by_resource("pool_limit", "The total that can be claimed.")?;
    let usage = by_resource("pool_usage", "What is claimed.")?;
    let usage_share = by_resource("pool_usage_percentage", "What is claimed, of the total.")?;
    let available = by_resource("pool_available", "What is left to claim.")?;
    let exhaustion = by_resource("pool_exhaustion", "What queued claims ask for.")?;
    let exhaustion_share =
        by_resource("pool_exhaustion_percentage", "How far queued claims exceed what is left.")?;
    let local = by_namespace("pool_namespace_usage", "What one namespace has claimed.")?;
    let local_share =
        by_namespace("pool_namespace_usage_percentage", "What it has claimed, of the total.")?;
    let condition =
        gauge(registry, "pool_condition", "1 while it holds of the pool.", &["pool", "condition"])?;

    for pool in state.snapshot.pools().values() {
        let (name, left, status) = (&*pool.name, pool.available(), pool.object.status.as_ref());
        for kind in ["Ready", "Exhausted"] {
            let holds = status.is_some_and(|it| holds(&it.conditions, kind));
            condition.with_label_values(&[name, kind]).set(f64::from(u8::from(holds)));
        }
        for (resource, hard) in pool.hard.iter() {
            let (labels, claimed) = ([name, resource], pool.claimed.get(resource));
            offered.with_label_values(&labels).set(1.0);
            limit.with_label_values(&labels).set(hard.to_f64());
            usage.with_label_values(&labels).set(claimed.to_f64());
            usage_share.with_label_values(&labels).set(percentage(claimed, hard));
            available.with_label_values(&labels).set(left.get(resource).to_f64());
        }
        for (resource, short) in status.iter().flat_map(|it| &it.exhaustions) {
            let read = |it: &Option<Written>| it.as_ref().and_then(|it| it.0.parse().ok());
            let [asked, left]: [Quantity; 2] =
                [&short.requesting, &short.available].map(|it| read(it).unwrap_or_default());
            let labels = [name, resource.as_str()];
            exhaustion.with_label_values(&labels).set(asked.to_f64());
            let excess = percentage(asked.saturating_sub(left), left);
            exhaustion_share.with_label_values(&labels).set(excess);
        }
        let mut namespaces = BTreeMap::<&str, Amounts>::new();
        for grant in &pool.grants {
            namespaces.entry(&grant.namespace).or_default().add_all(&grant.amounts);
        }
        for (namespace, amounts) in &namespaces {
            for (resource, claimed) in amounts.iter() {
                let labels = [name, resource, *namespace];
                local.with_label_values(&labels).set(claimed.to_f64());
                let share = percentage(claimed, pool.hard.get(resource));
                local_share.with_label_values(&labels).set(share);
            }
        }
    }
    Ok(())
}

fn claims(state: &State, registry: &Registry) -> prometheus::Result<()> {
    let by = |label, name, help| gauge(registry, name, help, &["name", "target_namespace", label]);
    let condition = by("condition", "claim_condition", "1 while it holds of the claim.")?;
    let assigned = by("pool", "claim_pool", "1 for the pool that the claim is assigned to.")?;
    let asked = by("resource", "claim_resource", "What the claim asks for.")?;
    for claim in state.pooled.claims() {
        let (name, namespace) = (&*claim.wanted.name, &*claim.wanted.namespace);
        let status = claim.object.status.as_ref();
        for kind in ["Ready", "Bound", "Exhausted"] {
            let holds = status.is_some_and(|it| holds(&it.conditions, kind));
            condition.with_label_values(&[name, namespace, kind]).set(f64::from(u8::from(holds)));
        }
        if let Some(pool) = status.and_then(|it| it.pool.as_ref()) {
            assigned.with_label_values(&[name, namespace, &pool.name]).set(1.0);
            // Any other name is its author's text, and the status may be of an earlier spec.
            let pool = state.snapshot.pools().get(&pool.name);
            let is_offered = |resource: &str| pool.is_some_and(|it| it.hard.has(resource));
            for (resource, amount) in claim.wanted.amounts.iter().filter(|it| is_offered(it.0)) {
                asked.with_label_values(&[name, namespace, resource]).set(amount.to_f64());
            }
        }
    }
    Ok(())
}

/// 0 where there is no whole to compare with.
fn percentage(part: Quantity, whole: Quantity) -> f64 {
    if whole > Quantity::ZERO { part.to_f64() / whole.to_f64() * 100.0 } else { 0.0 }
}
