//! The life of the process: it listens, starts, serves, and ends on a signal or a failure.

use std::{sync::Arc, time::Duration};

use clap::ArgMatches;
use futures::future::OptionFuture;
use tokio_util::sync::CancellationToken;

use super::{
    cluster::load_config, essentials::Essentials, flags::Flags, ineffective, layers::Parts,
    proxy_only, start::start,
};
use crate::{
    farewell::Farewell,
    lanes::{Lanes, Runtimes},
    limits,
    observe::{Metrics, Spool},
    server::{
        Server, Shutdown,
        certificates::ClientCaSource,
        listen,
        probes::{self, Phase, Readiness},
    },
    upstream::{Forwarder, Upstream},
};

/// For tasks to be dropped at the end, and then for their audit lines to be written.
const WIND_UP_LIMIT: Duration = Duration::from_secs(5);

pub fn run(flags: Flags, matches: &ArgMatches) -> anyhow::Result<()> {
    flags.log.install()?;
    proxy_only::check_flags(&flags, matches)?;
    ineffective::report(&flags, matches);
    flags.gates.report();
    limits::raise_open_files();
    let runtimes = Runtimes::start()?;
    let metrics = Arc::new(Metrics::new(runtimes.lanes())?);
    let open = |path| Spool::open(path, metrics.lost_audit_lines());
    let audit = flags.audit_log_path.as_deref().map(open).transpose()?;
    let traces = flags.traces.install()?;

    let outcome = runtimes.shared.block_on(serve(flags, metrics, audit.clone(), runtimes.lanes()));
    runtimes.shut_down(WIND_UP_LIMIT);
    if let Some(audit) = audit {
        audit.flush(WIND_UP_LIMIT);
    }
    if let Some(traces) = traces {
        traces.flush();
    }
    outcome
}

async fn serve(
    flags: Flags,
    metrics: Arc<Metrics>,
    audit: Option<Arc<Spool>>,
    lanes: Lanes,
) -> anyhow::Result<()> {
    flags.authn.check()?;
    let shutdown = flags.shutdown.on_signal()?;
    let mut essentials = Essentials::default();
    let account = flags.forwarding_service_account.as_deref();
    let forwarder = account.map(|account| Forwarder::new(&flags.namespace, account));
    let config = load_config(flags.kubeconfig.as_deref()).await?;
    let upstream = Upstream::forwarding_as(&config, forwarder)?;
    let election = flags.election.election(upstream.client(), &flags.namespace)?;
    let election = election.filter(|_| !flags.proxy_only);
    let tls = flags.tls.acceptors(upstream.client(), &flags.namespace, &mut essentials).await?;
    if let Some(path) = &flags.authn.client_ca_file {
        ClientCaSource::File(path.clone()).load().await?;
    }
    let host = flags.bind_address.as_deref().unwrap_or_default();
    let listener = listen::bind(host, flags.listening_port).await?;

    let server = |stack, tls| Server::new(stack, tls, flags.limits.connection(), metrics.clone());
    let readiness = Readiness::new(Phase::Starting("installing the CRDs and the configuration"));
    for (name, address, server) in [
        (
            "health server",
            &flags.health_addr,
            server(probes::health(readiness.clone(), upstream.clone()), None),
        ),
        (
            "metrics server",
            &flags.metrics_addr,
            server(
                probes::metrics(metrics.clone(), readiness.clone(), upstream.clone()),
                tls.metrics,
            ),
        ),
    ] {
        if let Some(listener) = address.bind().await? {
            // These answer to the very end.
            essentials.spawn(name, server.run(listener, Shutdown::default()));
        }
    }

    let rates = flags.limits.rates();
    if let Some(rates) = rates.clone() {
        essentials.spawn("rate limit pruner", rates.prune());
    }
    let farewell = Farewell(shutdown.closing.clone());
    let parts = Parts { upstream, metrics: metrics.clone(), audit, rates, farewell };
    let starting =
        start(&flags, parts, tls.unissued, election.clone(), &readiness, &mut essentials);
    let Some((stack, webhook)) =
        shutdown.announced.run_until_cancelled(starting).await.transpose()?
    else {
        return Ok(());
    };
    tracing::info!(address = %listener.local_addr()?, tls = tls.proxy.is_some(), "serving");
    let drained = async {
        let draining = async {
            shutdown.announced.cancelled().await;
            readiness.enter(Phase::Draining);
        };
        // The writes that the proxy is draining may yet be reviewed here.
        let afterwards = Shutdown { closing: CancellationToken::new(), ..shutdown.clone() };
        let requests = async {
            server(stack, tls.proxy).on(lanes).run(listener, shutdown.clone()).await;
            afterwards.closing.cancel();
        };
        let reviews = webhook
            .map(|port| server(port.stack, Some(port.tls)).run(port.listener, afterwards.clone()));
        tokio::join!(requests, OptionFuture::from(reviews), draining);
    };
    tokio::select! {
        () = drained => {}
        failure = essentials.failure() => return Err(failure),
    }
    essentials.stop().await;
    if let Some(election) = election {
        election.resign().await;
    }
    Ok(())
}
