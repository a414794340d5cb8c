//! Ends a watch whose caller could no longer open it, so that the client asks again and is told why.
//!
//! Each watch is judged by a task of its own. In the body, a client that stops reading would stop
//! the judging too, and with it every watch that waits for the same review.

mod access;
mod body;
mod credential;
mod places;
mod verdict;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use http::StatusCode;
use tenantgate_controller::feed::Feed;
use tenantgate_filters::request::Verb;
use tokio_util::task::AbortOnDropHandle;

pub use self::verdict::Cause;
use self::{access::Access, body::Until, places::Places};
use crate::{
    authn::{Authenticate, Impersonate},
    authz::Authorizer,
    call::Call,
    middleware::{Middleware, Next},
    observe::Metrics,
    server::held::hold,
    status::Outcome,
    upstream::Forwarded,
};

pub struct Revocation {
    checks: Arc<Checks>,
    places: Arc<Places>,
    _follower: AbortOnDropHandle<()>,
}

pub struct Checks {
    pub authenticate: Arc<Authenticate>,
    pub impersonate: Arc<Impersonate>,
    pub authorizer: Arc<Authorizer>,
    pub feed: Feed,
    pub metrics: Arc<Metrics>,
    /// How often to look at what does not announce its changes.
    pub period: Duration,
}

/// On the response of a watch: why we ended it, once we have.
#[derive(Clone, Default)]
pub struct Revoked(Arc<OnceLock<Cause>>);

impl Revocation {
    pub fn start(checks: Checks) -> Self {
        let places = Arc::new(Places::new());
        let follower = tokio::spawn(places.clone().follow(checks.feed.clone()));
        Self { checks: Arc::new(checks), places, _follower: AbortOnDropHandle::new(follower) }
    }

    async fn watch(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let caller = call.caller.clone();
        let access = Access::at_opening(self.checks.clone(), &call).await?;
        let mut response = next.run(call).await?;
        if !matches!(response.status(), StatusCode::OK | StatusCode::SWITCHING_PROTOCOLS) {
            return Ok(response);
        }
        let forwarded = response.extensions_mut().remove::<Forwarded>();
        let access_lost = access.lost(self.places.clone(), forwarded.is_some());
        let tunnel = forwarded.and_then(|forwarded| forwarded.tunnel);
        let is_tunnel = tunnel.is_some();
        let (checks, revoked) = (self.checks.clone(), Revoked::default());
        response.extensions_mut().insert(revoked.clone());
        let judge = AbortOnDropHandle::new(tokio::spawn(async move {
            let cause = tokio::select! {
                cause = credential::lost(&checks, &caller) => cause,
                cause = access_lost => cause,
            };
            revoked.0.get_or_init(|| cause);
            checks.metrics.revoked(cause);
            tracing::debug!(cause = cause.label(), "revoked a watch");
            tunnel.inspect(|tunnel| tunnel.abort());
        }));
        if is_tunnel {
            hold(&mut response, judge);
            return Ok(response);
        }
        Ok(response.map(|events| crate::body::boxed(Until::new(judge, events))))
    }
}

impl Middleware for Revocation {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        match call.info.verb {
            // Boxed, so that other requests do not carry this future.
            Verb::Watch => Box::pin(self.watch(call, next)).await,
            _ => next.run(call).await,
        }
    }
}

impl Revoked {
    pub fn cause(&self) -> Option<Cause> {
        self.0.get().copied()
    }
}
