//! Prometheus metrics. Labels come from fixed sets, so no caller can make them grow.

use std::time::Duration;

use http::StatusCode;
use prometheus::{HistogramOpts, HistogramVec, IntCounterVec, Opts, Registry, TextEncoder};
use tenantgate_filters::request::RequestInfo;

pub struct Metrics {
    registry: Registry,
    requests: IntCounterVec,
    response_time: HistogramVec,
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let requests = Opts::new("capsule_proxy_requests_total", "Requests answered.");
        let requests = IntCounterVec::new(requests, &["path", "status"])?;
        let response_time = HistogramOpts::new(
            "capsule_proxy_response_time_seconds",
            "Time until the head of the response.",
        );
        let response_time = HistogramVec::new(response_time, &["path"])?;
        let registry = Registry::new();
        registry.register(Box::new(requests.clone()))?;
        registry.register(Box::new(response_time.clone()))?;
        Ok(Self { registry, requests, response_time })
    }

    pub fn render(&self) -> prometheus::Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }

    pub(super) fn record(&self, info: Option<&RequestInfo>, status: StatusCode, took: Duration) {
        let route = route(info);
        self.requests.with_label_values(&[route, status.as_str()]).inc();
        self.response_time.with_label_values(&[route]).observe(took.as_secs_f64());
    }
}

fn route(info: Option<&RequestInfo>) -> &'static str {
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
