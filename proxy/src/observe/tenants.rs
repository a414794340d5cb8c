//! The `capsule_tenant_*` metrics. They are made from the index at each scrape, so no series
//! outlives its object.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use prometheus::{IntGaugeVec, Opts, Registry, proto::MetricFamily};
use tenantgate_filters::{index::Snapshot, life::is_cordoned};

pub fn gather(snapshot: &Snapshot) -> prometheus::Result<Vec<MetricFamily>> {
    let registry = Registry::new();
    let gauge = |name: &str, help: &str, labels: &[&str]| {
        let gauge = IntGaugeVec::new(Opts::new(format!("capsule_tenant_{name}"), help), labels)?;
        registry.register(Box::new(gauge.clone())).map(|()| gauge)
    };
    let condition =
        gauge("condition", "1 while it holds of the Tenant.", &["tenant", "condition"])?;
    let count = gauge("namespace_count", "The Tenant's namespaces.", &["tenant"])?;
    let relationship = gauge(
        "namespace_relationship",
        "1 for each namespace of the Tenant.",
        &["tenant", "target_namespace"],
    )?;
    let namespace_condition = gauge(
        "namespace_condition",
        "1 while it holds of the namespace.",
        &["tenant", "target_namespace", "condition"],
    )?;

    for tenant in snapshot.tenants() {
        let (name, status) = (tenant.reference.name.as_str(), tenant.object.status.as_ref());
        let ready = status.is_some_and(|it| is_ready(&it.conditions));
        for (kind, holds) in [("Ready", ready), ("Cordoned", tenant.object.spec.cordoned)] {
            condition.with_label_values(&[name, kind]).set(holds.into());
        }
        let spaces = status.map_or(&[][..], |it| &it.spaces);
        let mut size = 0;
        for namespace in snapshot.namespaces_of(&tenant.reference) {
            size += 1;
            let target = namespace.name.as_str();
            relationship.with_label_values(&[name, target]).set(1);
            let space = spaces.binary_search_by(|it| it.name.as_str().cmp(target));
            let ready = space.is_ok_and(|position| is_ready(&spaces[position].conditions));
            for (kind, holds) in [("Ready", ready), ("Cordoned", is_cordoned(namespace, tenant))] {
                namespace_condition.with_label_values(&[name, target, kind]).set(holds.into());
            }
        }
        count.with_label_values(&[name]).set(size);
    }
    Ok(registry.gather())
}

fn is_ready(conditions: &[Condition]) -> bool {
    conditions.iter().any(|it| it.type_ == "Ready" && it.status == "True")
}
