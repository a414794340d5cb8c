//! The life of the process: it listens, starts, serves, and ends on a signal or a failure.

use std::{io::IsTerminal, sync::Arc};

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::{cluster::load_config, essentials::Essentials, flags::Flags, start::start};
use crate::{
    observe::Metrics,
    server::{
        listen,
        probes::{self, Phase, Readiness},
    },
    upstream::Upstream,
};

pub fn run(flags: Flags) -> anyhow::Result<()> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
    tokio::runtime::Runtime::new()?.block_on(serve(flags))
}

async fn serve(flags: Flags) -> anyhow::Result<()> {
    flags.authn.check()?;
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
        failure = essentials.failure() => Err(failure),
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
