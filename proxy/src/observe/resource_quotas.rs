//! The metrics of Tenants' quotas and of GlobalResourceQuotas. They are made at each scrape from
//! what the leader has stored, so every replica has them.

use kube::ResourceExt;
use prometheus::{GaugeVec, Registry, proto::MetricFamily};
use tenantgate_api::quantity::Quantity;
use tenantgate_controller::feed::State;
use tenantgate_filters::quota::{Amounts, Quota, QuotaId, native};

use super::gauge::gauge;

pub fn gather(state: &State) -> prometheus::Result<Vec<MetricFamily>> {
    let registry = Registry::new();
    of_tenants(state, &registry)?;
    of_global_quotas(state, &registry)?;
    Ok(registry.gather())
}

fn of_tenants(state: &State, registry: &Registry) -> prometheus::Result<()> {
    let labels = ["tenant", "resource", "resourcequotaindex"];
    let gauge = |name, help| gauge(registry, &format!("tenant_resource_{name}"), help, &labels);
    let limit = gauge("limit", "What the Tenant may use of a resource.")?;
    let usage = gauge("usage", "What the Tenant uses of a resource.")?;
    let snapshot = &state.snapshot;
    for tenant in snapshot.tenants() {
        let count = snapshot.namespaces_of(&tenant.reference).count();
        usage.with_label_values(&[&*tenant.reference.name, "namespaces", ""]).set(count as f64);
    }
    let set = |labels: [&str; 3], hard: Quantity, used: Option<Quantity>| {
        limit.with_label_values(&labels).set(hard.to_f64());
        used.inspect(|it| usage.with_label_values(&labels).set(it.to_f64()));
    };
    for (id, quota) in snapshot.quotas() {
        match id {
            QuotaId::TenantItem { tenant, index } => {
                for (resource, hard) in quota.limits.iter() {
                    set([tenant, resource, &index.to_string()], hard, used(state, quota, resource));
                }
            }
            QuotaId::TenantCount { tenant, resource } => {
                let key = format!("{}{resource}", native::USED_PREFIX);
                let used = snapshot.tenant(tenant).and_then(|it| it.object.annotations().get(&key));
                let used = used.and_then(|it| it.parse().ok());
                set([tenant, resource, ""], quota.limits.get(Amounts::SOLE), used);
            }
            _ => {}
        }
    }
    Ok(())
}

fn used(state: &State, quota: &Quota, resource: &str) -> Option<Quantity> {
    let namespaces = state.snapshot.quota_namespaces().get(&quota.id).filter(|it| !it.is_empty());
    let Some(namespaces) = namespaces else { return Some(Quantity::ZERO) };
    let name = native::mirror_name(&quota.id)?;
    let is_kept = |it: &&String| state.snapshot.namespace(it).is_some_and(|it| !it.terminating);
    let kept = namespaces.iter().filter(is_kept);
    kept.filter_map(|it| state.resource_quotas.mirror(it, &name))
        .find_map(|it| native::reported_use(it, resource))
}

fn of_global_quotas(state: &State, registry: &Registry) -> prometheus::Result<()> {
    let gauge = |name, help, labels: &[&str]| {
        let labels = [&["global_resource_quota"], labels].concat();
        gauge(registry, &format!("global_resource_quota_{name}"), help, &labels)
    };
    let (whole, part) = (&["resource"], &["resource", "target_namespace"]);
    let condition = gauge("condition", "1 while it holds of the quota.", &["condition"])?;
    let limit = gauge("limit", "The quota's limit on a resource.", whole)?;
    let available = gauge("available", "What is left of the limit.", whole)?;
    let in_all = [
        gauge("usage", "What its namespaces use together.", whole)?,
        gauge("usage_percentage", "That use, in percent of the limit.", whole)?,
    ];
    let in_one = [
        gauge("namespace_usage", "What one namespace uses.", part)?,
        gauge("namespace_usage_percentage", "One namespace's use, in percent of the limit.", part)?,
    ];
    let set = |[usage, percentage]: &[GaugeVec; 2], labels: &[&str], used: Quantity, hard: f64| {
        usage.with_label_values(labels).set(used.to_f64());
        let share = if hard > 0.0 { 100.0 * used.to_f64() / hard } else { 0.0 };
        percentage.with_label_values(labels).set(share);
    };
    for (name, quota) in &state.resource_quotas.global {
        let (name, status) = (name.as_str(), quota.status.as_ref());
        let mut conditions = status.iter().flat_map(|it| &it.conditions);
        let is_ready = conditions.any(|it| it.type_ == "Ready" && it.status == "True");
        condition.with_label_values(&[name, "Ready"]).set(u8::from(is_ready).into());
        let Some(status) = status else { continue };
        let read = |written| Amounts::parse(written).unwrap_or_default();
        let hard = read(&status.total.hard);
        for (gauge, amounts) in [(&limit, &hard), (&available, &read(&status.total.available))] {
            for (resource, amount) in amounts.iter() {
                gauge.with_label_values(&[name, resource]).set(amount.to_f64());
            }
        }
        for (resource, used) in read(&status.total.used).iter() {
            set(&in_all, &[name, resource], used, hard.get(resource).to_f64());
        }
        for (namespace, part) in &status.namespace_usage {
            for (resource, used) in read(&part.used).iter() {
                set(&in_one, &[name, resource, namespace], used, hard.get(resource).to_f64());
            }
        }
    }
    Ok(())
}
