//! Finds the API server, and waits for it at start-up.

use std::{path::Path, time::Duration};

use anyhow::{Context, bail};
use kube::{
    Config,
    config::{KubeConfigOptions, Kubeconfig},
};
use tenantgate_controller::{describe, status_code};

const INSTALL_RETRY: Duration = Duration::from_secs(1);
const INSTALL_LIMIT: Duration = Duration::from_secs(30);

pub async fn load_config(path: Option<&Path>) -> anyhow::Result<Config> {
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
pub async fn patiently<T, F: Future<Output = kube::Result<T>>>(
    step: impl Fn() -> F,
) -> anyhow::Result<T> {
    loop {
        match tokio::time::timeout(INSTALL_LIMIT, step()).await {
            Ok(Ok(done)) => return Ok(done),
            Ok(Err(error)) if matches!(status_code(&error), Some(400..=403 | 422)) => {
                bail!("the API server refuses our installation: {}", describe(&error));
            }
            Ok(Err(error)) => tracing::warn!("waiting for the API server: {}", describe(&error)),
            Err(_) => tracing::warn!("waiting for the API server: it does not answer"),
        }
        tokio::time::sleep(INSTALL_RETRY).await;
    }
}
