//! Where clients reach the proxy, and what they must trust there. Nothing is guessed, and nothing
//! but the caller's own server is contacted.

mod authority;
mod installation;
mod routes;

use anyhow::{Context, bail, ensure};
use http::Uri;
use tenantgate_certs::trust::names_host;

pub use self::authority::read_authority;
use self::{authority::Authority, installation::Installation, routes::Way};
use super::{cluster::Cluster, flags::EndpointFlags};

const NAME_THE_CA: &str = "pass --certificate-authority FILE, or --system-roots";

pub struct Endpoint {
    pub url: String,
    pub authority: Authority,
    pub tls_server_name: Option<String>,
}

impl Endpoint {
    pub async fn find(flags: &EndpointFlags, cluster: &Cluster) -> anyhow::Result<Self> {
        let (given, tls_server_name) = (Authority::given(flags)?, flags.tls_server_name.clone());
        let config = &cluster.config;
        let own = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let is_own = flags.server.iter().all(|url| url.trim_end_matches('/') == own);
        match (&flags.server, given) {
            (Some(url), Some(authority)) => {
                Ok(Self { url: url.clone(), authority, tls_server_name })
            }
            (_, given) if is_own && is_the_proxy(cluster).await => {
                ensure!(
                    own.starts_with("https://"),
                    "kubectl sends no credential to {own}; pass --server https://HOST:PORT"
                );
                Ok(Self {
                    url: own,
                    authority: given.map_or_else(|| Authority::of_caller(config), Ok)?,
                    tls_server_name: tls_server_name.or_else(|| config.tls_server_name.clone()),
                })
            }
            (_, given) => Self::installed(flags, given, cluster).await,
        }
    }

    async fn installed(
        flags: &EndpointFlags,
        given: Option<Authority>,
        cluster: &Cluster,
    ) -> anyhow::Result<Self> {
        let namespace = &flags.proxy_namespace;
        let installation = Installation::read(namespace, cluster).await;
        let installation =
            installation.with_context(|| format!("cannot look for the proxy in {namespace}"))?;
        let (url, way) = match &flags.server {
            Some(url) => (url.clone(), installation.way_to(url)),
            None => installation.address().map(|(url, way)| (url, Some(way)))?,
        };

        let mut tls_server_name = flags.tls_server_name.clone();
        if let Some(authority) = given {
            return Ok(Self { url, authority, tls_server_name });
        }
        ensure!(
            way != Some(Way::EndsTls),
            "at {url}, an Ingress or Gateway ends TLS with a certificate of its own; {NAME_THE_CA}"
        );

        let (authority, chain) = Authority::of_proxy(namespace, &installation, cluster).await?;
        let lacks =
            |name: &str| chain.as_deref().and_then(|it| names_host(it, name)) == Some(false);
        let expected = tls_server_name.clone().unwrap_or_else(|| host(&url));
        if lacks(&expected) {
            // A load balancer's address is rarely known when the certificate is made.
            let is_open = way == Some(Way::LoadBalancer) && tls_server_name.is_none();
            tls_server_name = installation.service_name().filter(|it| is_open && !lacks(it));
            if tls_server_name.is_none() {
                bail!(
                    "the proxy's certificate is not for {expected}; add that to its --additional-sans, or pass --tls-server-name. If something before it ends TLS, {NAME_THE_CA}"
                );
            }
        }
        Ok(Self { url, authority, tls_server_name })
    }
}

/// The API server does not have this path.
async fn is_the_proxy(cluster: &Cluster) -> bool {
    let Ok(request) = http::Request::get("/_healthz").body(Vec::new()) else { return false };
    let answer = cluster.ask(cluster.client.request_text(request)).await;
    answer.ok().and_then(|it| it.found()).is_some_and(|text| text.trim() == "ok")
}

fn host(url: &str) -> String {
    let url = url.parse::<Uri>().unwrap_or_default();
    url.host().unwrap_or_default().trim_matches(['[', ']']).into()
}
