//! The outermost layer: counts, traces and audits every request, and turns a refusal into its response.

mod admission;
mod audit;
pub mod counts;
mod custom_quotas;
mod gauge;
pub mod log;
mod metrics;
mod pools;
mod process;
mod replications;
mod resource_quotas;
mod sink;
mod spool;
mod tenants;
pub mod traces;
mod trail;

use std::{sync::Arc, time::Instant};

use http::{Method, StatusCode};
use tenantgate_filters::request::RequestInfo;

use self::traces::{Kind, Span};
pub use self::{
    admission::Hearing, audit::Audit, metrics::Metrics, process::report_expiry, spool::Spool,
    trail::Trail,
};
use crate::{
    call::Inbound,
    middleware::{Middleware, Next},
    server::held::hold,
    status::{Outcome, Refusal},
};

pub struct Observe {
    pub metrics: Arc<Metrics>,
    pub audit: Option<Arc<Audit>>,
}

impl Middleware for Observe {
    type In = Inbound;
    type Out = Inbound;

    async fn handle(&self, mut input: Inbound, next: impl Next<Inbound>) -> Outcome {
        let (started, trail) = (Instant::now(), input.trail.clone());
        let mut record = self.audit.as_ref().map(|audit| audit.begin(&input));
        let span = Span::begin_and_pass_on(Kind::Server, input.request.headers_mut())
            .map(|span| begun(span, input.request.method()));
        let outcome = next.run(input).await;
        if let Some(record) = &mut record {
            record.answered(&outcome);
        }
        let mut response = outcome.unwrap_or_else(|refusal| {
            log_refusal(&refusal);
            refusal.into_response()
        });
        let info = trail.info.get().map(|info| &**info);
        self.metrics.record(info, response.status(), started.elapsed());
        if let Some((mut span, method)) = span {
            describe(&mut span, method, info, response.status());
            hold(&mut response, span);
        }
        if let Some(record) = record {
            hold(&mut response, record);
        }
        Ok(response)
    }
}

/// Names the span already, since its client may leave before there is an answer.
fn begun(mut span: Box<Span>, method: &Method) -> (Box<Span>, &'static str) {
    let known = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
    let method = known.into_iter().find(|it| *it == method.as_str()).unwrap_or("_OTHER");
    span.name(method.into());
    span.text("http.request.method", method);
    (span, method)
}

fn describe(span: &mut Span, method: &str, info: Option<&RequestInfo>, status: StatusCode) {
    if let Some(info) = info {
        let route = metrics::route(Some(info));
        span.name(format!("{method} {route}"));
        span.text("http.route", route);
        span.text("tenantgate.verb", info.verb.as_str());
        info.resource.iter().for_each(|resource| span.concerns(resource));
    }
    span.number("http.response.status_code", status.as_u16().into());
    if status.is_server_error() {
        span.fail();
    }
}

/// A message may quote the request, so it is logged only where it is about the API server.
fn log_refusal(refusal: &Refusal) {
    let (code, reason) = (refusal.code(), refusal.reason());
    let cause = || (code >= StatusCode::BAD_GATEWAY).then(|| refusal.to_string());
    tracing::debug!(code = code.as_u16(), reason, cause = cause(), "refused");
}
