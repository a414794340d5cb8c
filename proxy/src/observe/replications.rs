//! The conditions of both kinds of replication, as metrics made from the index at each scrape.

use prometheus::{IntGaugeVec, Opts, Registry, proto::MetricFamily};
use tenantgate_filters::replication::Replications;

pub fn gather(replications: &Replications) -> prometheus::Result<Vec<MetricFamily>> {
    let registry = Registry::new();
    let gauge = |name: &str, kind: &str, labels: &[&str]| {
        let gauge =
            IntGaugeVec::new(Opts::new(name, format!("1 while it holds of the {kind}.")), labels)?;
        registry.register(Box::new(gauge.clone())).map(|()| gauge)
    };
    let labels = ["condition", "name", "target_namespace"];
    let global = gauge("capsule_global_resource_condition", "GlobalTenantResource", &labels[..2])?;
    let local = gauge("capsule_resource_condition", "TenantResource", &labels)?;
    for replication in replications.values() {
        let name = replication.name();
        for (condition, holds) in
            [("Ready", replication.is_ready()), ("Cordoned", replication.is_cordoned())]
        {
            match replication.namespace() {
                Some(namespace) => local.with_label_values(&[condition, name, namespace]),
                None => global.with_label_values(&[condition, name]),
            }
            .set(holds.into());
        }
    }
    Ok(registry.gather())
}
