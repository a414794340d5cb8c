//! Prometheus metrics. Labels come from fixed sets or name objects, so no request can make them grow.

use std::{
    sync::{LazyLock, OnceLock},
    time::Duration,
};

use http::StatusCode;
use prometheus::{
    HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder,
};
use tenantgate_controller::feed::Feed;
use tenantgate_filters::request::RequestInfo;

use super::{admission, counts, process};
use crate::{lanes::Lanes, limits::Limit, revocation::Cause};

pub struct Metrics {
    registry: Registry,
    requests: IntCounterVec,
    response_time: HistogramVec,
    limits: IntCounterVec,
    open_watches: IntGauge,
    revoked_watches: IntCounterVec,
    lost_audit_lines: IntCounter,
    tasks: IntGauge,
    ready: IntGauge,
    lanes: Lanes,
    feed: OnceLock<Feed>,
}

impl Metrics {
    pub fn new(lanes: Lanes) -> prometheus::Result<Self> {
        let requests = Opts::new("capsule_proxy_requests_total", "Requests answered.");
        let requests = IntCounterVec::new(requests, &["path", "status"])?;
        let response_time = HistogramOpts::new(
            "capsule_proxy_response_time_seconds",
            "Time until the head of the response.",
        );
        let response_time = HistogramVec::new(response_time, &["path"])?;
        let limits = Opts::new(
            "tenantgate_limit_reached_total",
            "Requests and connections ended by a limit.",
        );
        let limits = IntCounterVec::new(limits, &["limit"])?;
        let open_watches = IntGauge::new(
            "tenantgate_open_watches",
            "Watches, log streams and tunnels of clients.",
        )?;
        let revoked_watches = Opts::new(
            "tenantgate_revoked_watches_total",
            "Watches that were ended because their caller may no longer have them.",
        );
        let revoked_watches = IntCounterVec::new(revoked_watches, &["cause"])?;
        let lost_audit_lines =
            IntCounter::new("tenantgate_audit_lines_lost_total", "Audit lines that were dropped.")?;
        let tasks = IntGauge::new("tenantgate_tasks", "Asynchronous tasks that are alive.")?;
        let ready = IntGauge::new("tenantgate_ready", "1 while /readyz answers 200.")?;
        let registry = Registry::new();
        registry.register(Box::new(ready.clone()))?;
        registry.register(Box::new(requests.clone()))?;
        registry.register(Box::new(response_time.clone()))?;
        registry.register(Box::new(limits.clone()))?;
        registry.register(Box::new(open_watches.clone()))?;
        registry.register(Box::new(revoked_watches.clone()))?;
        registry.register(Box::new(lost_audit_lines.clone()))?;
        registry.register(Box::new(tasks.clone()))?;
        // A series that first appears with a count shows no increase.
        LazyLock::force(&admission::REVIEWS);
        LazyLock::force(&counts::CACHES);
        LazyLock::force(&counts::WATCHES);
        LazyLock::force(&process::STARTED);
        let feed = OnceLock::new();
        Ok(Self {
            registry,
            requests,
            response_time,
            limits,
            open_watches,
            revoked_watches,
            lost_audit_lines,
            tasks,
            ready,
            lanes,
            feed,
        })
    }

    /// Call it once the index has synced: a part of the Tenants would read as all of them.
    pub fn report_tenants(&self, feed: &Feed) {
        self.feed.get_or_init(|| feed.clone());
    }

    pub fn reached(&self, limit: Limit) {
        self.limits.with_label_values(&[limit.label()]).inc();
    }

    pub fn revoked(&self, cause: Cause) {
        self.revoked_watches.with_label_values(&[cause.label()]).inc();
    }

    pub fn open_watches(&self) -> &IntGauge {
        &self.open_watches
    }

    pub fn lost_audit_lines(&self) -> IntCounter {
        self.lost_audit_lines.clone()
    }

    pub fn render(&self, is_ready: bool) -> prometheus::Result<String> {
        self.ready.set(is_ready.into());
        self.tasks.set(self.lanes.live_tasks().try_into().unwrap_or(i64::MAX));
        let mut families = self.registry.gather();
        families.extend(tenantgate_controller::metrics::gather());
        families.extend(process::gather()?);
        if let Some(feed) = self.feed.get() {
            let state = feed.latest();
            families.extend(super::pools::gather(&state)?);
            families.extend(super::tenants::gather(&state.snapshot)?);
            families.extend(super::custom_quotas::gather(&state)?);
            families.extend(super::resource_quotas::gather(&state)?);
            families.extend(super::replications::gather(&state.replications)?);
        }
        TextEncoder::new().encode_to_string(&families)
    }

    pub(super) fn record(&self, info: Option<&RequestInfo>, status: StatusCode, took: Duration) {
        let route = route(info);
        self.requests.with_label_values(&[route, status.as_str()]).inc();
        self.response_time.with_label_values(&[route]).observe(took.as_secs_f64());
    }
}

pub(super) fn route(info: Option<&RequestInfo>) -> &'static str {
    let Some(info) = info else { return "unclassified" };
    let Some(resource) = &info.resource else { return "/{nonresource}" };
    if resource.is_namespaces() {
        return "/api/v1/namespaces";
    }
    match (&resource.namespace, &resource.subresource) {
        (Some(_), Some(_)) => "/{api}/namespaces/{namespace}/{resource}/{name}/{subresource}",
        (Some(_), None) => "/{api}/namespaces/{namespace}/{resource}",
        (None, Some(_)) => "/{api}/{resource}/{name}/{subresource}",
        (None, None) => "/{api}/{resource}",
    }
}
