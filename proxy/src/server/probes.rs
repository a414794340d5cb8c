//! The pages of the health port and the metrics port.

use std::sync::Arc;

use arc_swap::ArcSwap;
use http::{HeaderValue, StatusCode, header::CONTENT_TYPE};
use tenantgate_controller::feed::Feed;

use crate::{
    body::{self, Response},
    call::Inbound,
    observe::Metrics,
    stack::Stack,
    upstream::Upstream,
};

/// What the process is doing, which decides whether it should be sent requests.
pub enum Phase {
    Starting(&'static str),
    Syncing(Feed),
    /// Ready while this feed is in step.
    Serving(Feed),
    Draining,
}

#[derive(Clone)]
pub struct Readiness(Arc<ArcSwap<Phase>>);

impl Readiness {
    pub fn new(phase: Phase) -> Self {
        Self(Arc::new(ArcSwap::from_pointee(phase)))
    }

    pub fn enter(&self, phase: Phase) {
        self.0.store(Arc::new(phase));
    }

    fn check(&self, upstream: &Upstream) -> Result<(), String> {
        self.check_phase()?;
        upstream.pulse().check().map_err(|silent| silent.to_string())
    }

    fn check_phase(&self) -> Result<(), String> {
        match &**self.0.load() {
            Phase::Starting(step) => Err(format!("starting: {step}")),
            Phase::Syncing(feed) => match feed.latest().in_step() {
                Ok(()) => Err("starting: installing the roles".into()),
                Err(stale) => Err(stale.to_string()),
            },
            Phase::Serving(feed) => feed.latest().in_step().map_err(|stale| stale.to_string()),
            Phase::Draining => Err("shutting down".into()),
        }
    }
}

pub fn health(readiness: Readiness, upstream: Arc<Upstream>) -> Stack {
    pages(move |path| match path {
        "/healthz" => Some(Ok("ok".into())),
        "/readyz" => Some(readiness.check(&upstream).map(|()| "ok".into())),
        _ => None,
    })
}

pub fn metrics(metrics: Arc<Metrics>, readiness: Readiness, upstream: Arc<Upstream>) -> Stack {
    let render = move || metrics.render(readiness.check(&upstream).is_ok());
    pages(move |path| (path == "/metrics").then(|| render().map_err(|it| it.to_string())))
}

/// `page` gives a path's text, the reason why it is unavailable, or `None` for an unknown path.
fn pages<P>(page: P) -> Stack
where
    P: Fn(&str) -> Option<Result<String, String>> + Clone + Send + Sync + 'static,
{
    Stack::new(tower::service_fn(move |input: Inbound| {
        std::future::ready(Ok(text(page(input.request.uri().path().trim_end_matches('/')))))
    }))
}

fn text(page: Option<Result<String, String>>) -> Response {
    let (status, text) = match page {
        Some(Ok(text)) => (StatusCode::OK, text),
        Some(Err(reason)) => (StatusCode::SERVICE_UNAVAILABLE, reason),
        None => (StatusCode::NOT_FOUND, "not found".into()),
    };
    let mut response = Response::new(body::full(text));
    *response.status_mut() = status;
    let plain = HeaderValue::from_static("text/plain; version=0.0.4; charset=utf-8");
    response.headers_mut().insert(CONTENT_TYPE, plain);
    response
}
