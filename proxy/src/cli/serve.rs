//! Puts the process together: starts its parts in order, and ends when an essential one does.

use std::{io::IsTerminal, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, bail};
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};
use tenantgate_certs::serving::ServingCertificate;
use tenantgate_controller::{
    describe,
    discovery::Discovery,
    feed::{Feed, FeedOptions},
    install,
    ledger::Ledger,
    reconcile, status_code,
};
use tenantgate_filters::user::Principal;
use tokio::{
    signal::unix::{SignalKind, signal},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

use super::flags::Flags;
use crate::{
    admission::Admission,
    authn::{Authenticate, ClientTrust, Impersonate, Method, TokenReviewer},
    authz::Authorizer,
    classify::Classify,
    confine::Confine,
    observe::{Metrics, Observe},
    server::{
        self, Server,
        certificates::{ClientCaSource, ServingSource},
        listen,
        probes::{self, Phase, Readiness},
    },
    stack::{self, Layers},
    upstream::{Forward, Upstream},
    view::Views,
};

const INSTALL_RETRY: Duration = Duration::from_secs(1);
const INSTALL_LIMIT: Duration = Duration::from_secs(30);

/// The tasks that must not end, by name.
#[derive(Default)]
struct Essentials(JoinSet<&'static str>);

pub fn run(flags: Flags) -> anyhow::Result<()> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
    tokio::runtime::Runtime::new()?.block_on(serve(flags))
}

async fn serve(flags: Flags) -> anyhow::Result<()> {
    let shutdown = shutdown_on_signal()?;
    let upstream = Upstream::new(&load_config(flags.kubeconfig.as_deref()).await?)?;
    let host = flags.bind_address.as_deref().unwrap_or_default();
    let listener = listen::bind(host, flags.listening_port).await?;

    let mut essentials = Essentials::default();
    let readiness = Readiness::new(Phase::Starting("installing the CRDs and the configuration"));
    let metrics = Arc::new(Metrics::new()?);
    if let Some(listener) = flags.health_addr.bind().await? {
        essentials.spawn("health server", probes::serve_health(listener, readiness.clone()));
    }
    if let Some(listener) = flags.metrics_addr.bind().await? {
        essentials.spawn("metrics server", probes::serve_metrics(listener, metrics.clone()));
    }

    let starting = start(&flags, upstream, metrics, &readiness, &mut essentials, shutdown.clone());
    let Some(server) = shutdown.run_until_cancelled(starting).await.transpose()? else {
        return Ok(());
    };
    tracing::info!(address = %listener.local_addr()?, "serving");
    let drained = async {
        let draining = async {
            shutdown.cancelled().await;
            readiness.enter(Phase::Draining);
        };
        tokio::join!(server.run(listener), draining);
    };
    tokio::select! {
        () = drained => Ok(()),
        Some(ended) = essentials.0.join_next() => bail!("the {} ended", ended.context("a task failed")?),
    }
}

async fn start(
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

    let options = FeedOptions { configuration_name, client_ca: flags.client_ca_file.is_none() };
    let (feed, filling) = Feed::new(client.clone(), &options);
    essentials.spawn("index feed", filling);
    readiness.enter(Phase::Syncing(feed.clone()));
    let state = feed.wait_for(|state| state.in_step().is_ok()).await;
    patiently(|| install::roles::ensure(&client, &state.snapshot)).await?;
    essentials
        .spawn("reconciler", reconcile::run(client.clone(), feed.clone(), flags.workers.get()));

    let trust = ClientTrust::default();
    let source = flags
        .client_ca_file
        .clone()
        .map_or(ClientCaSource::Cluster(feed.clone()), ClientCaSource::File);
    trust.replace(source.load().await?);
    essentials.spawn("client CA reloader", source.follow(trust.clone()));

    let layers = layers(flags, upstream, metrics, &feed, trust);
    readiness.enter(Phase::Serving(feed));
    Ok(Server {
        stack: stack::build(layers),
        tls: Some(server::tls_acceptor(certificate)?),
        shutdown,
    })
}

fn layers(
    flags: &Flags,
    upstream: Arc<Upstream>,
    metrics: Arc<Metrics>,
    feed: &Feed,
    trust: ClientTrust,
) -> Layers {
    let client = upstream.client();
    let ignored = (flags.ignored_user_group.iter().cloned().map(Principal::Group))
        .chain(flags.ignored_username.iter().cloned().map(Principal::User));
    let authorizer = Arc::new(Authorizer::new(client.clone(), ignored.collect()));
    Layers {
        observe: Observe { metrics },
        authenticate: Authenticate {
            methods: vec![Method::TlsCertificate, Method::BearerToken],
            trust,
            tokens: TokenReviewer::new(client.clone()),
        },
        impersonate: Impersonate { feed: feed.clone(), authorizer: authorizer.clone() },
        classify: Classify { feed: feed.clone(), authorizer: authorizer.clone() },
        confine: Confine { feed: feed.clone(), authorizer: authorizer.clone() },
        views: Views {
            feed: feed.clone(),
            discovery: Discovery::new(client.clone()),
            authorizer: authorizer.clone(),
            upstream: upstream.clone(),
        },
        admission: Admission {
            ledger: Ledger::new(client.clone(), &flags.namespace, feed.clone()),
            client,
            feed: feed.clone(),
            authorizer,
            upstream: upstream.clone(),
        },
        forward: Forward(upstream),
    }
}

fn serving_source(flags: &Flags, client: &Client) -> ServingSource {
    if let (Some(certificate), Some(key)) =
        (flags.ssl_cert_path.clone(), flags.ssl_key_path.clone())
    {
        return ServingSource::Files { certificate, key };
    }
    let namespace = flags.namespace.clone();
    let mut names: Vec<_> = ["localhost", "127.0.0.1", "::1"].map(String::from).into();
    for service in ["tenantgate", "capsule-proxy"] {
        names.extend(
            ["", ".cluster.local"].map(|domain| format!("{service}.{namespace}.svc{domain}")),
        );
    }
    names.extend(flags.additional_sans.iter().cloned());
    ServingSource::SelfIssued { client: client.clone(), namespace, names }
}

async fn load_config(path: Option<&Path>) -> anyhow::Result<Config> {
    let kubeconfig = match path {
        Some(path) => {
            Kubeconfig::read_from(path).with_context(|| format!("cannot use {}", path.display()))?
        }
        None => match Kubeconfig::from_env().context("cannot use the files in KUBECONFIG")? {
            Some(kubeconfig) => kubeconfig,
            None if std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
                return Ok(Config::incluster()?);
            }
            None => Kubeconfig::read()
                .context("no cluster to serve: pass --kubeconfig or set KUBECONFIG")?,
        },
    };
    let config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await;
    config.context("the kubeconfig is not usable")
}

/// Waits out an API server that is not there yet. A refusal will not pass, and ends the start.
async fn patiently<F: Future<Output = kube::Result<()>>>(
    step: impl Fn() -> F,
) -> anyhow::Result<()> {
    loop {
        match tokio::time::timeout(INSTALL_LIMIT, step()).await {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(error)) if matches!(status_code(&error), Some(400..=403 | 422)) => {
                bail!("the API server refuses our installation: {}", describe(&error));
            }
            Ok(Err(error)) => tracing::warn!("waiting for the API server: {}", describe(&error)),
            Err(_) => tracing::warn!("waiting for the API server: it does not answer"),
        }
        tokio::time::sleep(INSTALL_RETRY).await;
    }
}

fn shutdown_on_signal() -> std::io::Result<CancellationToken> {
    let shutdown = CancellationToken::new();
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut signals, shutdown) = (signal(kind)?, shutdown.clone());
        tokio::spawn(async move {
            signals.recv().await;
            shutdown.cancel();
        });
    }
    Ok(shutdown)
}

impl Essentials {
    fn spawn(&mut self, name: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn(async move {
            task.await;
            name
        });
    }
}
