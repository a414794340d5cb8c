//! The order of the layers that a request passes, outermost first.

use std::sync::Arc;

use tower::{ServiceBuilder, util::BoxCloneSyncService};

use crate::{
    admission::Inline,
    allowed_paths::AllowedPaths,
    authn::{Authenticate, CheckSource, Impersonate},
    body::Response,
    call::Inbound,
    classify::Classify,
    confine::Confine,
    farewell::Farewell,
    granted::Granted,
    limits::{RateLimit, Receive, WatchLimit},
    middleware::layer,
    observe::Observe,
    revocation::Revocation,
    self_review::SelfReviews,
    status::Refusal,
    upstream::Forward,
    view::Views,
    watch::{Watches, WebSockets},
};

pub type Stack = BoxCloneSyncService<Inbound, Response, Refusal>;

pub struct Layers {
    pub observe: Observe,
    pub check_source: CheckSource,
    pub receive: Receive,
    pub authenticate: Arc<Authenticate>,
    pub rate_limit: RateLimit,
    pub impersonate: Arc<Impersonate>,
    pub classify: Classify,
    pub watch_limit: WatchLimit,
    pub allowed_paths: AllowedPaths,
    pub farewell: Farewell,
    pub revocation: Revocation,
    pub confine: Confine,
    pub self_reviews: SelfReviews,
    pub granted: Granted,
    pub views: Views,
    pub watches: Watches,
    pub admission: Inline,
    pub forward: Forward,
}

pub fn build(layers: Layers) -> Stack {
    let stack = ServiceBuilder::new()
        // First, so that it sees every refusal.
        .layer(layer(layers.observe))
        // Before authentication, which believes a forwarded certificate from any peer that it sees.
        .layer(layer(layers.check_source))
        // Before any layer reads a header, so that `Connection` cannot remove one that was judged.
        .layer(layer(layers.receive))
        .layer(layer(layers.authenticate))
        // Before impersonation, whose reviews are costly and whose names are the caller's choice.
        .layer(layer(layers.rate_limit))
        // From here on, the caller is the user whom `--as` names.
        .layer(layer(layers.impersonate))
        .layer(layer(layers.classify))
        .layer(layer(layers.watch_limit))
        .layer(layer(layers.allowed_paths))
        // Outside all that can end a watch, which then need not know of its framing.
        .layer(layer(WebSockets))
        .layer(layer(layers.farewell))
        // Around the views, so that it ends filtered and forwarded watches alike.
        .layer(layer(layers.revocation))
        // Before the views and admission, which may then trust a namespace in the path.
        .layer(layer(layers.confine))
        .layer(layer(layers.self_reviews))
        // Before admission, which would send these writes as the caller.
        .layer(layer(layers.granted))
        .layer(layer(layers.views))
        .layer(layer(layers.watches))
        .layer(layer(layers.admission))
        .service(layers.forward);
    BoxCloneSyncService::new(stack)
}
