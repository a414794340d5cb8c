//! Starts, in order, the parts that need the cluster.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use tenantgate_controller::{
    discovery::Discovery,
    events::Recorder,
    feed::{Feed, FeedOptions, State},
    impact, install,
    leader::Election,
    ledger::Ledger,
    reconcile,
};
use tenantgate_filters::user::Principal;

use super::{
    admission::{WebhookPort, start_webhook},
    cluster::patiently,
    essentials::Essentials,
    flags::Flags,
    layers::{Parts, layers},
    proxy_only, replication,
    tls::Unissued,
};
use crate::{
    admission::{Inline, Judge},
    authn::ClientTrust,
    authz::Authorizer,
    server::{
        certificates::ClientCaSource,
        probes::{Phase, Readiness},
    },
    stack::{self, Stack},
};

pub async fn start(
    flags: &Flags,
    parts: Parts,
    certificate: Unissued,
    election: Option<Election>,
    readiness: &Readiness,
    essentials: &mut Essentials,
) -> anyhow::Result<(Stack, Option<WebhookPort>)> {
    let client = parts.upstream.client();
    let configuration_name = flags.capsule_configuration_name.clone();
    let is_in_charge = !flags.proxy_only;
    if is_in_charge {
        patiently(|| install::prerequisites(&client, &flags.namespace, &configuration_name))
            .await?;
    } else {
        readiness.enter(Phase::Starting("looking for Capsule's CRDs and configuration"));
        proxy_only::require_capsule(&client, flags, certificate.is_needed()).await?;
    }

    if let Some(forwarder) = parts.upstream.forwarder() {
        readiness.enter(Phase::Starting("getting a token of the forwarding ServiceAccount"));
        patiently(|| forwarder.renew(&client)).await?;
        essentials.spawn("forwarding token renewer", forwarder.clone().keep_fresh(client.clone()));
    }

    readiness.enter(Phase::Starting("issuing the serving certificate"));
    certificate.issue(essentials).await?;

    let options = FeedOptions {
        configuration_name,
        client_ca: flags.authn.client_ca_file.is_none(),
        reflector: flags.enable_reflector,
    };
    let (feed, filling) = Feed::new(client.clone(), &options);
    if is_in_charge {
        replication::keep_signing_key(&client, &flags.namespace, &feed, essentials).await?;
    }
    essentials.spawn("index feed", filling);
    readiness.enter(Phase::Syncing(feed.clone()));
    let state = synced(&feed, flags.cache_sync_timeout).await?;
    if is_in_charge {
        // Beside Capsule, which has metrics of the same names, each Tenant would count twice.
        parts.metrics.report_tenants(&feed);
        patiently(|| install::roles::ensure(&client, &state.snapshot)).await?;
    }

    let trust = ClientTrust::default();
    let source = flags
        .authn
        .client_ca_file
        .clone()
        .map_or(ClientCaSource::Cluster(feed.clone()), ClientCaSource::File);
    trust.replace(source.load().await?);
    essentials.spawn("client CA reloader", source.follow(trust.clone()));

    let (events, recording) = Recorder::new(client.clone());
    if is_in_charge {
        essentials.spawn("event recorder", recording);
    }
    let judge = Arc::new(Judge {
        events,
        ledger: Ledger::new(client.clone(), &flags.namespace, feed.clone()),
        own_user: patiently(|| install::own_user(&client)).await?,
        label_objects: flags.admission.label_objects,
        advice_limit: flags.admission.warning_timeout,
        client: client.clone(),
    });
    let ignored = (flags.ignored_user_group.iter().cloned().map(Principal::Group))
        .chain(flags.ignored_username.iter().cloned().map(Principal::User));
    let authorizer = Arc::new(Authorizer::new(client.clone(), ignored.collect()));
    let admission = Inline {
        is_open: is_in_charge,
        judge: judge.clone(),
        discovery: Arc::new(Discovery::new(client.clone())),
        feed: feed.clone(),
        authorizer: authorizer.clone(),
        upstream: parts.upstream.clone(),
    };
    let mut webhook = None;
    if is_in_charge {
        // Before the reconciler, which must know whether a Tenant has a webhook to wait for.
        webhook = start_webhook(flags, &feed, judge, authorizer, essentials).await?;
        start_reconciler(flags, &admission, election, essentials);
    }

    let layers = layers(flags, parts, &feed, trust, admission)?;
    readiness.enter(Phase::Serving(feed));
    Ok((stack::build(layers), webhook))
}

fn start_reconciler(
    flags: &Flags,
    admission: &Inline,
    election: Option<Election>,
    essentials: &mut Essentials,
) {
    let (client, feed) = (admission.upstream.client(), &admission.feed);
    let clients = replication::clients(admission);
    let reconciler = {
        let (client, feed, workers) = (client.clone(), feed.clone(), flags.workers.max(1) as usize);
        let (namespace, own_user) = (flags.namespace.clone(), admission.judge.own_user.clone());
        move || {
            let furnishing =
                reconcile::furnish::run(client.clone(), feed.clone(), namespace.clone());
            let reconciling = reconcile::run(client.clone(), feed.clone(), workers);
            let counting = reconcile::quota::run(client.clone(), feed.clone(), namespace.clone());
            let replicating = reconcile::replication::run(
                client.clone(),
                clients.clone(),
                feed.clone(),
                own_user.clone(),
            );
            // A task of its own, so that a large object delays neither the Lease nor a revocation.
            let scan = tokio::spawn(impact::keep_count(client.clone(), feed.clone()));
            let scan = tokio_util::task::AbortOnDropHandle::new(scan);
            let scanning = async {
                if let Err(error) = scan.await {
                    tracing::error!(%error, "the scan of live objects has ended");
                }
            };
            async { tokio::join!(reconciling, furnishing, counting, replicating, scanning).0 }
        }
    };
    match election {
        Some(election) => essentials.spawn("reconciler", election.run(reconciler)),
        None => essentials.spawn("reconciler", reconciler()),
    }
}

async fn synced(feed: &Feed, limit: Duration) -> anyhow::Result<Arc<State>> {
    let filled = feed.wait_for(|state| state.in_step().is_ok());
    if limit.is_zero() {
        return Ok(filled.await);
    }
    let state = tokio::time::timeout(limit, filled).await.unwrap_or_else(|_| feed.latest());
    state.in_step().context("--cache-sync-timeout has passed")?;
    Ok(state)
}
