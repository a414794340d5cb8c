//! Receives a request's head: refuses one that is too large, and removes what was meant for us.

use std::sync::Arc;

use http::StatusCode;

use super::Limit;
use crate::{
    body::Request,
    call::Inbound,
    middleware::{Middleware, Next},
    observe::Metrics,
    status::{Outcome, Refusal},
    wire::headers,
};

#[derive(Clone, Copy)]
pub struct HeadLimits {
    pub bytes: u32,
    pub headers: u32,
}

pub struct Receive {
    pub limits: HeadLimits,
    pub metrics: Arc<Metrics>,
}

impl HeadLimits {
    /// Where hyper gives up reading. It leaves room to answer a lesser excess with a `Status`,
    /// and for the 32 bytes that HTTP/2 charges for each header.
    pub fn outer(self) -> Self {
        Self { bytes: 2 * self.bytes + 64 * self.headers, headers: 2 * self.headers }
    }

    fn excess(self, request: &Request) -> Option<String> {
        let count = request.headers().len();
        if count > self.headers as usize {
            return Some(format!("{count} headers, and --max-headers allows {}", self.headers));
        }
        let target = request.uri().path_and_query().map_or(0, |it| it.as_str().len());
        let sizes = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
        let size = target + sizes.sum::<usize>();
        (size > self.bytes as usize).then(|| {
            format!("{size} bytes of headers, and --max-header-bytes allows {}", self.bytes)
        })
    }
}

impl Middleware for Receive {
    type In = Inbound;
    type Out = Inbound;

    async fn handle(&self, mut input: Inbound, next: impl Next<Inbound>) -> Outcome {
        if let Some(excess) = self.limits.excess(&input.request) {
            self.metrics.reached(Limit::HeadSize);
            let code = StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE;
            return Err(Refusal::new(
                code,
                "RequestEntityTooLarge",
                format!("the request has {excess}"),
            ));
        }
        headers::strip_hop_by_hop(input.request.headers_mut());
        headers::add_forwarded_for(input.request.headers_mut(), &input.connection.peer_header);
        next.run(input).await
    }
}
