//! The metrics of both kinds of custom quota, made from their stored status at each scrape.

use k8s_openapi::apimachinery::pkg::api::resource::Quantity as Written;
use prometheus::{GaugeVec, Registry, proto::MetricFamily};
use tenantgate_api::quantity::Quantity;
use tenantgate_controller::feed::State;
use tenantgate_filters::quota::custom::Stored;

use super::gauge::gauge;

pub fn gather(state: &State) -> prometheus::Result<Vec<MetricFamily>> {
    let registry = Registry::new();
    let global = Gauges::new(&registry, "global_custom_quota", &["custom_quota"])?;
    let local = Gauges::new(&registry, "custom_quota", &["custom_quota", "target_namespace"])?;
    for (id, stored) in &state.custom_quotas {
        match id.object() {
            (_, None, name) => global.set(&[name], stored),
            (_, Some(namespace), name) => local.set(&[name, namespace], stored),
        }
    }
    Ok(registry.gather())
}

struct Gauges {
    condition: GaugeVec,
    limit: GaugeVec,
    usage: GaugeVec,
    available: GaugeVec,
    item_usage: GaugeVec,
}

impl Gauges {
    fn new(registry: &Registry, kind: &str, quota: &[&str]) -> prometheus::Result<Self> {
        let gauge = |name: &str, help: &str, labels: &[&str]| {
            gauge(registry, &format!("{kind}_{name}"), help, labels)
        };
        let condition = [quota, &["condition"]].concat();
        let item = ["custom_quota", "target_namespace", "group", "kind", "name"];
        Ok(Self {
            condition: gauge("condition", "1 while it holds of the quota.", &condition)?,
            limit: gauge("resource_limit", "The quota's limit.", quota)?,
            usage: gauge("resource_usage", "What is in use under the quota.", quota)?,
            available: gauge("resource_available", "What is left of the quota's limit.", quota)?,
            item_usage: gauge("resource_item_usage", "What one object uses of the quota.", &item)?,
        })
    }

    fn set(&self, quota: &[&str], stored: &Stored) {
        let set = |gauge: &GaugeVec, labels: &[&str], amount: Option<&Written>| {
            if let Some(amount) = amount.and_then(|it| it.0.parse::<Quantity>().ok()) {
                gauge.with_label_values(labels).set(amount.to_f64());
            }
        };
        let (spec, status) = (stored.spec.as_ref(), &stored.status.quota);
        let is_ready =
            status.conditions.iter().any(|it| it.type_ == "Ready" && it.status == "True");
        let ready = self.condition.with_label_values(&[quota, &["Ready"]].concat());
        ready.set(u8::from(is_ready).into());
        set(&self.limit, quota, spec.map(|it| &it.limit));
        if let Some(usage) = &status.usage {
            set(&self.usage, quota, usage.used.as_ref());
            set(&self.available, quota, usage.available.as_ref());
        }
        if spec.is_some_and(|it| it.options.emit_metric_per_claim_usage) {
            for it in &status.claims {
                let labels = [quota[0], &it.namespace, &it.group, &it.kind, &it.name];
                set(&self.item_usage, &labels, Some(&it.usage));
            }
        }
    }
}
