//! The outermost layer: counts and audits every request, and turns a refusal into its response.

mod audit;
mod custom_quotas;
pub mod log;
mod metrics;
mod pools;
mod replications;
mod resource_quotas;
mod sink;
mod spool;
mod tenants;
mod trail;

use std::{sync::Arc, time::Instant};

use http::StatusCode;

pub use self::{audit::Audit, metrics::Metrics, spool::Spool, trail::Trail};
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

    async fn handle(&self, input: Inbound, next: impl Next<Inbound>) -> Outcome {
        let (started, trail) = (Instant::now(), input.trail.clone());
        let mut record = self.audit.as_ref().map(|audit| audit.begin(&input));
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
        if let Some(record) = record {
            hold(&mut response, record);
        }
        Ok(response)
    }
}

/// A message may quote the request, so it is logged only where it is about the API server.
fn log_refusal(refusal: &Refusal) {
    let (code, reason) = (refusal.code(), refusal.reason());
    let cause = || (code >= StatusCode::BAD_GATEWAY).then(|| refusal.to_string());
    tracing::debug!(code = code.as_u16(), reason, cause = cause(), "refused");
}
