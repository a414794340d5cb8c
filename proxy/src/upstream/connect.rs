//! Makes the connection pools out of a kubeconfig.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::{
    client::legacy::{Client, ResponseFuture, connect::HttpConnector},
    rt::{TokioExecutor, TokioTimer},
};
use kube::{Config, client::ConfigExt, config::AuthInfo};
use rustls::{ClientConfig, sign::SingleCertAndKey};
use secrecy::ExposeSecret;
use tenantgate_certs::serving::KeyPair;

use crate::{
    body::Body,
    lanes::{self, MOST_LANES},
};

type Connections = Client<HttpsConnector<HttpConnector>, Body>;

/// A connection is driven by the thread that opened it, so each lane has its own.
pub struct Pool {
    shared: Connections,
    of_lanes: [Connections; MOST_LANES],
}

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
const KEEPALIVE: Duration = Duration::from_secs(30);
/// Below the API server's own limit, so that we never write to a connection that it is closing.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
const IDLE_CONNECTIONS: usize = 256;
/// One burst grows a connection's buffer to this for good. It also bounds an answer's head.
const LARGEST_BUFFER: usize = 64 << 10;

impl Pool {
    pub fn request(&self, request: http::Request<Body>) -> ResponseFuture {
        lanes::current().map_or(&self.shared, |lane| &self.of_lanes[lane]).request(request)
    }
}

pub struct Pools {
    /// Carries no certificate of ours, which would win over a caller's token.
    pub bare: Pool,
    pub own: Pool,
    /// Keeps no connection, so that one that has died unnoticed cannot fail a probe.
    pub fresh: Pool,
}

pub fn pools(config: &Config) -> anyhow::Result<Pools> {
    if let Some(host) = config.proxy_url.as_ref().and_then(http::Uri::host) {
        bail!(
            "the API server would be reached through the HTTP proxy {host}, which is not \
             supported: remove proxy-url from the kubeconfig, or add the server to NO_PROXY"
        );
    }
    ensure!(
        config.auth_info.impersonate.is_none(),
        "the kubeconfig impersonates a user (`as`), and one request cannot impersonate twice"
    );
    let mut anonymous = config.clone();
    anonymous.auth_info = AuthInfo::default();
    let bare = anonymous.rustls_client_config().context("the kubeconfig's CA is not usable")?;
    // Built apart, since a shared session cache could resume a session that had our certificate.
    let own = match own_certificate(&config.auth_info)? {
        // kube's own loader refuses the version 1 certificates that the API server accepts.
        Some(pair) => {
            let mut tls = anonymous.rustls_client_config()?;
            tls.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(pair.certified_key()));
            tls
        }
        None => config.rustls_client_config()?,
    };
    Ok(Pools {
        fresh: pool(config, bare.clone(), 0)?,
        bare: pool(config, bare, IDLE_CONNECTIONS)?,
        own: pool(config, own, IDLE_CONNECTIONS)?,
    })
}

fn pool(config: &Config, tls: ClientConfig, most_idle: usize) -> anyhow::Result<Pool> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    tcp.set_connect_timeout(Some(CONNECT_LIMIT));
    let mut https = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http();
    if let Some(name) = config.tls_server_name.clone() {
        let name = name.try_into().context("the kubeconfig's tls-server-name is not a host")?;
        https = https.with_server_name_resolver(FixedServerNameResolver::new(name));
    }
    let https = https.enable_http1().wrap_connector(tcp);
    let mut builder = Client::builder(TokioExecutor::new());
    builder.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_LIMIT);
    builder.pool_max_idle_per_host(most_idle).http1_max_buf_size(LARGEST_BUFFER);
    let of_lanes = std::array::from_fn(|_| builder.build(https.clone()));
    Ok(Pool { shared: builder.build(https), of_lanes })
}

fn own_certificate(user: &AuthInfo) -> anyhow::Result<Option<KeyPair>> {
    let load = |field: &str, inline: Option<&str>, path: Option<&str>| match (inline, path) {
        (Some(inline), _) => {
            let decoded = BASE64_STANDARD.decode(inline.split_whitespace().collect::<String>());
            decoded
                .map(Some)
                .with_context(|| format!("the kubeconfig's {field}-data is not base64"))
        }
        (None, Some(path)) => {
            std::fs::read(path).map(Some).with_context(|| format!("cannot read {path}"))
        }
        (None, None) => Ok(None),
    };
    let inline_key = user.client_key_data.as_ref().map(ExposeSecret::expose_secret);
    let inline_certificate = user.client_certificate_data.as_deref();
    match (
        load("client-certificate", inline_certificate, user.client_certificate.as_deref())?,
        load("client-key", inline_key, user.client_key.as_deref())?,
    ) {
        (Some(certificate), Some(key)) => KeyPair::from_pem(&certificate, &key)
            .map(Some)
            .context("the kubeconfig's client certificate is not usable"),
        (None, None) => Ok(None),
        _ => bail!("the kubeconfig has only one of client-certificate and client-key"),
    }
}
