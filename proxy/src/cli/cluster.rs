//! Finds the API server, waits for it at start-up, and reads the index for a subcommand.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, bail};
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use kube::{
    Api, Client, Config,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
};
use tenantgate_api::CapsuleConfiguration;
use tenantgate_controller::{
    describe,
    feed::{Feed, FeedOptions, State},
    status_code,
};

const INSTALL_RETRY: Duration = Duration::from_secs(1);
const INSTALL_LIMIT: Duration = Duration::from_secs(30);

pub async fn load_config(path: Option<&Path>) -> anyhow::Result<Config> {
    load_context(path, None).await
}

/// With no `context`, the kubeconfig's current one.
pub async fn load_context(path: Option<&Path>, context: Option<&str>) -> anyhow::Result<Config> {
    let kubeconfig = match path {
        Some(path) => Kubeconfig::read_from(path)
            .map_err(unquoted)
            .with_context(|| format!("cannot use {}", path.display()))?,
        None => match Kubeconfig::from_env()
            .map_err(unquoted)
            .context("cannot use the files in KUBECONFIG")?
        {
            Some(kubeconfig) => kubeconfig,
            None if context.is_none() && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
                return Ok(Config::incluster()?);
            }
            None => Kubeconfig::read()
                .map_err(unquoted)
                .context("no cluster to connect to: pass --kubeconfig or set KUBECONFIG")?,
        },
    };
    let options = KubeConfigOptions { context: context.map(Into::into), ..Default::default() };
    let config = Config::from_custom_kubeconfig(kubeconfig, &options).await;
    let mut config = config.context("the kubeconfig is not usable")?;

    config.proxy_url.take_if(|proxy| is_exempt(&config.cluster_url, proxy));
    Ok(config)
}

/// The index as a replica would have it now. Each of the two steps may take `limit`.
pub async fn read_index(
    client: &Client,
    options: &FeedOptions,
    limit: Duration,
) -> anyhow::Result<Arc<State>> {
    // The feed retries for ever, so the likely mistakes are looked for first.
    let name = &options.configuration_name;
    let configurations = Api::<CapsuleConfiguration>::all(client.clone());
    let found = within(limit, configurations.get_metadata_opt(name)).await;
    found.context("cannot read the CapsuleConfiguration")?.with_context(|| {
        format!(
            "this cluster has no CapsuleConfiguration {name:?}; see --capsule-configuration-name"
        )
    })?;

    let (feed, filling) = Feed::new(client.clone(), options);
    tokio::select! {
        () = filling => {}
        _ = tokio::time::timeout(limit, feed.wait_for(State::knows_replications)) => {}
    }
    let state = feed.latest();
    state.in_step().context("--timeout has passed; the kubeconfig must be an administrator's")?;
    Ok(state)
}

/// One request of a subcommand, whose `--timeout` is `limit`.
pub async fn within<T>(
    limit: Duration,
    step: impl Future<Output = kube::Result<T>>,
) -> anyhow::Result<T> {
    in_time(limit, step).await?.map_err(|error| anyhow!(describe(&error)))
}

/// The same, for a caller who tells one failure from another.
pub async fn in_time<T>(limit: Duration, step: impl Future<Output = T>) -> anyhow::Result<T> {
    let answer = tokio::time::timeout(limit, step).await;
    answer.map_err(|_| anyhow!("the API server did not answer within --timeout"))
}

/// Waits out an API server that is not there yet. A refusal will not pass, and ends the start.
pub async fn patiently<T, E, F>(step: impl Fn() -> F) -> anyhow::Result<T>
where
    F: Future<Output = Result<T, E>>,
    E: Into<anyhow::Error>,
{
    loop {
        match tokio::time::timeout(INSTALL_LIMIT, step()).await {
            Ok(Ok(done)) => return Ok(done),
            Ok(Err(error)) => {
                let error = error.into().downcast::<kube::Error>()?;
                if matches!(status_code(&error), Some(400..=403 | 422)) {
                    bail!("the API server refuses our installation: {}", describe(&error));
                }
                tracing::warn!("waiting for the API server: {}", describe(&error));
            }
            Err(_) => tracing::warn!("waiting for the API server: it does not answer"),
        }
        tokio::time::sleep(INSTALL_RETRY).await;
    }
}

/// Built without its proxy features, kube reads `HTTPS_PROXY` and ignores `NO_PROXY`.
fn is_exempt(server: &Uri, proxy: &Uri) -> bool {
    let variable = |name: &str| {
        let values = [name.to_owned(), name.to_lowercase()].map(std::env::var);
        values.into_iter().flatten().find(|it| !it.is_empty())
    };
    // As for kubectl, nothing is exempt from a kubeconfig's own `proxy-url`.
    let is_ambient =
        variable("HTTPS_PROXY").is_some_and(|it| it.parse::<Uri>().is_ok_and(|it| it == *proxy));
    let exempt = variable("NO_PROXY").filter(|_| is_ambient);
    let is_intercepted = |exempt: &str| {
        Matcher::builder().all(proxy.to_string()).no(exempt).build().intercept(server).is_some()
    };
    exempt.is_some_and(|exempt| is_intercepted("") && !is_intercepted(&exempt))
}

/// The YAML parser quotes the lines around a mistake, and those may hold a token or a key.
fn unquoted(error: KubeconfigError) -> anyhow::Error {
    let KubeconfigError::Parse(error) = error else { return error.into() };
    let place = error.location().map(|place| format!("; see line {}", place.line()));
    anyhow!("it is not a valid kubeconfig{}", place.unwrap_or_default())
}
