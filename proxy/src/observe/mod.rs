//! The outermost layer: counts every request, and turns a refusal into its response.

mod metrics;

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use tenantgate_filters::request::RequestInfo;

pub use self::metrics::Metrics;
use crate::{
    call::Inbound,
    middleware::{Middleware, Next},
    status::Outcome,
};

pub struct Observe {
    pub metrics: Arc<Metrics>,
}

/// What the inner layers learn about a request, kept for when it ends.
#[derive(Default)]
pub struct Trail {
    info: OnceLock<Arc<RequestInfo>>,
}

impl Trail {
    pub fn classified(&self, info: &Arc<RequestInfo>) {
        self.info.get_or_init(|| info.clone());
    }
}

impl Middleware for Observe {
    type In = Inbound;
    type Out = Inbound;

    async fn handle(&self, input: Inbound, next: impl Next<Inbound>) -> Outcome {
        let (started, trail) = (Instant::now(), input.trail.clone());
        let response = next.run(input).await.unwrap_or_else(|refusal| {
            tracing::debug!(code = refusal.code().as_u16(), reason = ?refusal.to_string(), "refused");
            refusal.into_response()
        });
        self.metrics.record(
            trail.info.get().map(|info| &**info),
            response.status(),
            started.elapsed(),
        );
        Ok(response)
    }
}
