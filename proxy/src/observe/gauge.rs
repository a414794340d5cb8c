//! A gauge under Capsule's prefix, in a registry that lasts for one scrape.

use prometheus::{GaugeVec, Opts, Registry};

pub fn gauge(
    registry: &Registry,
    name: &str,
    help: &str,
    labels: &[&str],
) -> prometheus::Result<GaugeVec> {
    let gauge = GaugeVec::new(Opts::new(format!("capsule_{name}"), help), labels)?;
    registry.register(Box::new(gauge.clone())).map(|()| gauge)
}
