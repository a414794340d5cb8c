//! The order of the layers that a request passes, outermost first.

use tower::{ServiceBuilder, util::BoxCloneSyncService};

use crate::{
    admission::Inline,
    authn::{Authenticate, CheckSource, Impersonate},
    body::Response,
    call::Inbound,
    classify::Classify,
    confine::Confine,
    middleware::layer,
    observe::Observe,
    status::Refusal,
    upstream::Forward,
    view::Views,
};

pub type Stack = BoxCloneSyncService<Inbound, Response, Refusal>;

pub struct Layers {
    pub observe: Observe,
    pub check_source: CheckSource,
    pub authenticate: Authenticate,
    pub impersonate: Impersonate,
    pub classify: Classify,
    pub confine: Confine,
    pub views: Views,
    pub admission: Inline,
    pub forward: Forward,
}

pub fn build(layers: Layers) -> Stack {
    let stack = ServiceBuilder::new()
        // First, so that it sees every refusal.
        .layer(layer(layers.observe))
        // Before authentication, which believes a forwarded certificate from any peer that it sees.
        .layer(layer(layers.check_source))
        .layer(layer(layers.authenticate))
        // From here on, the caller is the user whom `--as` names.
        .layer(layer(layers.impersonate))
        .layer(layer(layers.classify))
        // Before the views and admission, which may then trust a namespace in the path.
        .layer(layer(layers.confine))
        .layer(layer(layers.views))
        .layer(layer(layers.admission))
        .service(layers.forward);
    BoxCloneSyncService::new(stack)
}
