//! Makes each layer of the stack out of the flags and the parts that have started.

use std::sync::Arc;

use tenantgate_controller::feed::Feed;

use super::flags::Flags;
use crate::{
    admission::Inline,
    allowed_paths::AllowedPaths,
    authn::ClientTrust,
    classify::Classify,
    confine::Confine,
    farewell::Farewell,
    granted::Granted,
    limits::{RateLimit, Rates, Receive, WatchLimit},
    observe::{Audit, Metrics, Observe, Spool},
    revocation::{Checks, Revocation},
    self_review::SelfReviews,
    stack::Layers,
    upstream::{Forward, Upstream},
    view::{Lookout, Views},
    watch::Watches,
};

/// What exists before the cluster has answered.
pub struct Parts {
    pub upstream: Arc<Upstream>,
    pub metrics: Arc<Metrics>,
    pub audit: Option<Arc<Spool>>,
    pub rates: Option<Rates>,
    pub farewell: Farewell,
}

pub fn layers(
    flags: &Flags,
    Parts { upstream, metrics, audit, rates, farewell }: Parts,
    feed: &Feed,
    trust: ClientTrust,
    admission: Inline,
) -> anyhow::Result<Layers> {
    let client = upstream.client();
    let Inline { authorizer, discovery, .. } = admission.clone();
    let skip_review = flags.gates.skip_impersonation_review();
    let authn =
        flags.authn.layers(client.clone(), feed.clone(), authorizer.clone(), trust, skip_review)?;
    let confine = Confine {
        client: client.clone(),
        feed: feed.clone(),
        discovery: discovery.clone(),
        authorizer: authorizer.clone(),
    };
    let lookout = Arc::new(Lookout::new(
        feed.clone(),
        discovery.clone(),
        authorizer.clone(),
        upstream.clone(),
    ));
    let (authenticate, impersonate) = (Arc::new(authn.authenticate), Arc::new(authn.impersonate));
    let revocation = Revocation::start(Checks {
        authenticate: authenticate.clone(),
        impersonate: impersonate.clone(),
        authorizer: authorizer.clone(),
        feed: feed.clone(),
        metrics: metrics.clone(),
        period: flags.authn.watch_recheck_period,
    });
    let granted = Granted {
        client,
        lookout: lookout.clone(),
        authorizer: authorizer.clone(),
        upstream: upstream.clone(),
        admission: admission.clone(),
    };
    Ok(Layers {
        observe: Observe {
            metrics: metrics.clone(),
            audit: audit.map(|spool| Arc::new(Audit { spool, feed: feed.clone() })),
        },
        check_source: authn.check_source,
        receive: Receive { limits: flags.limits.connection().head, metrics: metrics.clone() },
        authenticate,
        rate_limit: RateLimit { rates, metrics: metrics.clone() },
        impersonate,
        classify: Classify { feed: feed.clone(), authorizer: authorizer.clone() },
        watch_limit: WatchLimit::new(flags.limits.max_watches_per_user, metrics),
        allowed_paths: AllowedPaths {
            paths: flags.allowed_paths.clone(),
            forward: Forward(upstream.clone()),
        },
        farewell,
        revocation,
        confine: confine.clone(),
        self_reviews: SelfReviews {
            discovery,
            authorizer,
            lookout: lookout.clone(),
            confine,
            granted: granted.clone(),
        },
        granted,
        views: Views(lookout.clone()),
        watches: Watches::new(lookout),
        admission,
        forward: Forward(upstream),
    })
}
