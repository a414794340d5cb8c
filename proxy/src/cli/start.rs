//! Starts, in order, the parts that need the cluster.

use std::sync::Arc;

use tenantgate_certs::serving::ServingCertificate;
use tenantgate_controller::{
    feed::{Feed, FeedOptions},
    install,
    ledger::Ledger,
    reconcile,
};
use tokio_util::sync::CancellationToken;

use super::{
    cluster::patiently, essentials::Essentials, flags::Flags, layers::layers, tls::serving_source,
};
use crate::{
    admission::Judge,
    authn::ClientTrust,
    observe::Metrics,
    server::{
        self, Server,
        certificates::ClientCaSource,
        probes::{Phase, Readiness},
    },
    stack,
    upstream::Upstream,
};

pub async fn start(
    flags: &Flags,
    upstream: Arc<Upstream>,
    metrics: Arc<Metrics>,
    readiness: &Readiness,
    essentials: &mut Essentials,
    shutdown: CancellationToken,
) -> anyhow::Result<Server> {
    let client = upstream.client();
    let configuration_name = flags.capsule_configuration_name.clone();
    patiently(|| install::prerequisites(&client, &flags.namespace, &configuration_name)).await?;

    readiness.enter(Phase::Starting("loading the serving certificate"));
    let source = serving_source(flags, &client);
    let certificate = Arc::new(ServingCertificate::new(source.load().await?));
    essentials.spawn("certificate reloader", source.follow(certificate.clone()));

    let options =
        FeedOptions { configuration_name, client_ca: flags.authn.client_ca_file.is_none() };
    let (feed, filling) = Feed::new(client.clone(), &options);
    essentials.spawn("index feed", filling);
    readiness.enter(Phase::Syncing(feed.clone()));
    let state = feed.wait_for(|state| state.in_step().is_ok()).await;
    patiently(|| install::roles::ensure(&client, &state.snapshot)).await?;
    essentials
        .spawn("reconciler", reconcile::run(client.clone(), feed.clone(), flags.workers.get()));

    let trust = ClientTrust::default();
    let source = flags
        .authn
        .client_ca_file
        .clone()
        .map_or(ClientCaSource::Cluster(feed.clone()), ClientCaSource::File);
    trust.replace(source.load().await?);
    essentials.spawn("client CA reloader", source.follow(trust.clone()));

    let judge = Arc::new(Judge {
        ledger: Ledger::new(client.clone(), &flags.namespace, feed.clone()),
        own_user: patiently(|| install::own_user(&client)).await?,
        label_objects: flags.admission.label_objects,
        client,
    });
    let layers = layers(flags, upstream, metrics, &feed, trust, judge)?;
    readiness.enter(Phase::Serving(feed));
    Ok(Server {
        stack: stack::build(layers),
        tls: Some(server::tls_acceptor(certificate)?),
        shutdown,
    })
}
