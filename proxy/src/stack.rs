//! The order of the layers that a request passes, outermost first.

use std::sync::Arc;

use tenantgate_filters::request::Verb;
use tower::{ServiceBuilder, util::BoxCloneSyncService};

use crate::{
    admission::Inline,
    allowed_paths::AllowedPaths,
    authn::{Authenticate, CheckSource, Impersonate},
    body::Response,
    call::{Call, Inbound},
    classify::Classify,
    confine::Confine,
    farewell::Farewell,
    granted::Granted,
    limits::{RateLimit, Receive, WatchLimit, stays_open},
    middleware::{layer, layer_for},
    observe::Observe,
    revocation::Revocation,
    self_review::SelfReviews,
    status::Refusal,
    upstream::Forward,
    view::{Lookout, Views},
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
        .layer(layer_for(|it, _| !it.trusted.is_empty(), layers.check_source))
        // Before any layer reads a header, so that `Connection` cannot remove one that was judged.
        .layer(layer(layers.receive))
        .layer(layer(layers.authenticate))
        // Before impersonation, whose reviews are costly and whose names are the caller's choice.
        .layer(layer_for(|it, _| it.rates.is_some(), layers.rate_limit))
        // From here on, the caller is the user whom `--as` names.
        .layer(layer(layers.impersonate))
        .layer(layer(layers.classify))
        .layer(layer_for(|_, call: &Call| stays_open(&call.info), layers.watch_limit))
        .layer(layer_for(AllowedPaths::holds, layers.allowed_paths))
        // Outside all that can end a watch, which then need not know of its framing.
        .layer(layer_for(is_watch, WebSockets))
        .layer(layer_for(is_watch, layers.farewell))
        // Around the views, so that it ends filtered and forwarded watches alike.
        .layer(layer_for(is_watch, layers.revocation))
        // Before the views and admission, which may then trust a namespace in the path.
        .layer(layer(layers.confine))
        .layer(layer_for(may_write, layers.self_reviews))
        // Before admission, which would send these writes as the caller.
        .layer(layer(layers.granted))
        .layer(layer_for(is_cluster_wide, layers.views))
        .layer(layer_for(is_watch, layers.watches))
        .layer(layer_for(|it: &Inline, call| it.is_open && may_write(it, call), layers.admission))
        .service(layers.forward);
    BoxCloneSyncService::new(stack)
}

fn is_watch<M>(_: &M, call: &Call) -> bool {
    call.info.verb == Verb::Watch
}

fn may_write<M>(_: &M, call: &Call) -> bool {
    !matches!(call.info.verb, Verb::Get | Verb::List | Verb::Watch)
}

fn is_cluster_wide<M>(_: &M, call: &Call) -> bool {
    call.info.resource.as_ref().is_some_and(Lookout::covers)
}
