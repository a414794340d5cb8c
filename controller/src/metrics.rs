//! What the feed, the reconcilers and the ledger count. It goes to the registry of the process, so
//! that no part has to be handed one, and every label comes from a fixed set.

use std::{
    collections::BTreeMap,
    sync::{LazyLock, Mutex, PoisonError},
};

use prometheus::{
    GaugeVec, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts,
    core::Collector, proto::MetricFamily,
};
use tokio::time::Instant;

/// Adds one to a gauge for as long as it lives.
pub struct Presence(IntGauge);

/// The kinds of work that the leader does.
#[derive(Clone, Copy)]
pub(crate) enum Job {
    Configuration,
    Metadata,
    Namespace,
    Objects,
    Pool,
    ProxySettings,
    Quota,
    Replication,
    Tenant,
    TenantOwner,
    Termination,
}

/// In the order of [`Job`].
const JOBS: [&str; 11] = [
    "configuration",
    "metadata",
    "namespace",
    "objects",
    "pool",
    "proxy_settings",
    "quota",
    "replication",
    "tenant",
    "tenant_owner",
    "termination",
];

/// Absent from a replica that never stands for election.
pub(crate) static LEADER: LazyLock<IntGauge> = LazyLock::new(|| {
    registered(IntGauge::new("tenantgate_leader", "1 while this replica reconciles."))
});
pub(crate) static QUEUE_DEPTH: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    let about = Opts::new("tenantgate_reconcile_queue_depth", "Jobs that wait for their turn.");
    registered(IntGaugeVec::new(about, &["queue"]))
});
pub(crate) static LEDGER_CONFLICTS: LazyLock<IntCounter> = LazyLock::new(|| {
    let help = "Reservations that were tried again because another writer came first.";
    registered(IntCounter::new("tenantgate_ledger_conflicts_total", help))
});
static RECONCILES: LazyLock<IntCounterVec> = LazyLock::new(|| {
    let about = Opts::new("tenantgate_reconciles_total", "Jobs that the leader has ended.");
    let counts = registered(IntCounterVec::new(about, &["kind", "result"]));
    // A series that begins at 1 shows no increase.
    for kind in JOBS {
        counts.with_label_values(&[kind, "success"]);
        counts.with_label_values(&[kind, "error"]);
    }
    counts
});
static RECONCILE_TIME: LazyLock<HistogramVec> = LazyLock::new(|| {
    let about = HistogramOpts::new("tenantgate_reconcile_duration_seconds", "The time of a job.");
    let buckets = vec![0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0];
    registered(HistogramVec::new(about.buckets(buckets), &["kind"]))
});
static IN_STEP: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    let help = "1 while a source of the index is listed and watched.";
    let about = Opts::new("tenantgate_index_in_step", help);
    registered(IntGaugeVec::new(about, &["source", "required"]))
});
static AGE: LazyLock<GaugeVec> = LazyLock::new(|| {
    let help = "Time since a source's watch opened, or brought an event or a bookmark.";
    registered(GaugeVec::new(Opts::new("tenantgate_index_age_seconds", help), &["source"]))
});
static HEARD: Mutex<BTreeMap<&str, Instant>> = Mutex::new(BTreeMap::new());

/// Puts a metric into the registry of the process. Call it once, from a static.
pub fn registered<C: Collector + Clone + 'static>(metric: prometheus::Result<C>) -> C {
    let metric = metric.expect("a metric's name and labels are valid constants");
    prometheus::register(Box::new(metric.clone())).expect("each metric has a name of its own");
    metric
}

/// All that has been [`registered`].
pub fn gather() -> Vec<MetricFamily> {
    LazyLock::force(&LEDGER_CONFLICTS);
    for (source, heard) in HEARD.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        AGE.with_label_values(&[source]).set(heard.elapsed().as_secs_f64());
    }
    prometheus::gather()
}

pub(crate) fn source_in_step(source: &str, is_required: bool, in_step: bool) {
    let required = if is_required { "true" } else { "false" };
    IN_STEP.with_label_values(&[source, required]).set(in_step.into());
}

pub(crate) fn source_heard(source: &'static str) {
    HEARD.lock().unwrap_or_else(PoisonError::into_inner).insert(source, Instant::now());
}

impl Presence {
    pub fn of(gauge: &IntGauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Job {
    pub(crate) fn ended(self, began: Instant, succeeded: bool) {
        let (kind, result) = (JOBS[self as usize], if succeeded { "success" } else { "error" });
        RECONCILES.with_label_values(&[kind, result]).inc();
        RECONCILE_TIME.with_label_values(&[kind]).observe(began.elapsed().as_secs_f64());
    }
}
