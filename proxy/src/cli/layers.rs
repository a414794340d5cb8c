//! Makes each layer of the stack out of the flags and the parts that have started.

use std::sync::Arc;

use tenantgate_controller::{discovery::Discovery, feed::Feed};
use tenantgate_filters::user::Principal;

use super::flags::Flags;
use crate::{
    admission::{Inline, Judge},
    authn::ClientTrust,
    authz::Authorizer,
    classify::Classify,
    confine::Confine,
    observe::{Metrics, Observe},
    stack::Layers,
    upstream::{Forward, Upstream},
    view::Views,
};

pub fn layers(
    flags: &Flags,
    upstream: Arc<Upstream>,
    metrics: Arc<Metrics>,
    feed: &Feed,
    trust: ClientTrust,
    judge: Arc<Judge>,
) -> anyhow::Result<Layers> {
    let client = upstream.client();
    let ignored = (flags.ignored_user_group.iter().cloned().map(Principal::Group))
        .chain(flags.ignored_username.iter().cloned().map(Principal::User));
    let authorizer = Arc::new(Authorizer::new(client.clone(), ignored.collect()));
    let authn =
        flags.authn.layers(client.clone(), feed.clone(), authorizer.clone(), trust, false)?;
    let discovery = Arc::new(Discovery::new(client));
    Ok(Layers {
        observe: Observe { metrics },
        check_source: authn.check_source,
        authenticate: authn.authenticate,
        impersonate: authn.impersonate,
        classify: Classify { feed: feed.clone(), authorizer: authorizer.clone() },
        confine: Confine { feed: feed.clone(), authorizer: authorizer.clone() },
        views: Views {
            feed: feed.clone(),
            discovery: discovery.clone(),
            authorizer: authorizer.clone(),
            upstream: upstream.clone(),
        },
        admission: Inline {
            judge,
            discovery,
            feed: feed.clone(),
            authorizer,
            upstream: upstream.clone(),
        },
        forward: Forward(upstream),
    })
}
