//! `tenantgate uninstall`: removes the webhooks and cluster-wide grants that the replicas made.

use std::{io::Write, path::PathBuf, time::Duration};

use anyhow::anyhow;
use clap::Args;
use tenantgate_controller::{describe, install::removal, status_code};

use super::cluster::load_config;
use crate::upstream::Upstream;

const MOST_TRIES: usize = 30;
const PAUSE: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct UninstallFlags {
    /// An administrator's kubeconfig [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
}

pub fn run(flags: &UninstallFlags) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let client = Upstream::new(&load_config(flags.kubeconfig.as_deref()).await?)?.client();
        // A closed output must not stop the removal halfway.
        let report = |line| drop(writeln!(std::io::stdout(), "{line}"));
        let removed = while_busy(PAUSE, async || removal::remove(&client, report).await).await;
        removed.map_err(|error| anyhow!("the removal is not complete: {}", describe(&error)))
    })
}

/// Without our conversion, the API server fills its cache of Tenants anew and answers 429
/// meanwhile. The removal skips what is gone, so it can start over.
async fn while_busy(
    pause: Duration,
    attempt: impl AsyncFn() -> kube::Result<()>,
) -> kube::Result<()> {
    for _ in 1..MOST_TRIES {
        match attempt().await {
            Err(error) if status_code(&error) == Some(429) => tokio::time::sleep(pause).await,
            outcome => return outcome,
        }
    }
    attempt().await
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use kube::core::Status;

    use super::*;

    #[tokio::test]
    async fn only_a_busy_api_server_is_asked_again_and_not_for_ever() {
        let table = [(429, 2, true, 3), (429, usize::MAX, false, MOST_TRIES), (403, 2, false, 1)];
        for (code, failures, succeeds, expected) in table {
            let tries = Cell::new(0);
            let attempt = async || match tries.replace(tries.get() + 1) < failures {
                true => Err(kube::Error::Api(Status { code, ..Status::default() }.into())),
                false => Ok(()),
            };
            let outcome = while_busy(Duration::ZERO, attempt).await;
            assert_eq!((outcome.is_ok(), tries.get()), (succeeds, expected), "{code}");
        }
    }
}
