//! Fetches an issuer's signing keys by discovery, over HTTPS only.

use std::{path::Path, time::Duration};

use anyhow::{Context, anyhow, ensure};
use bytes::Bytes;
use http::{
    Request, Uri,
    header::{ACCEPT, USER_AGENT},
};
use http_body_util::{BodyExt, Empty, Limited};
use hyper_rustls::{ConfigBuilderExt, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::TokioExecutor,
};
use jsonwebtoken::jwk::Jwk;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

const FETCH_LIMIT: Duration = Duration::from_secs(10);
const DOCUMENT_LIMIT: usize = 1024 * 1024;

pub struct Issuer {
    url: String,
    client: Client<HttpsConnector<HttpConnector>, Empty<Bytes>>,
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    jwks_uri: String,
}

#[derive(Deserialize)]
struct Published {
    /// Read one by one, so that a key of an unknown kind does not spoil the rest.
    keys: Vec<Value>,
}

impl Issuer {
    /// With no `ca_file`, the system's roots are trusted.
    pub fn new(url: &str, ca_file: Option<&Path>) -> anyhow::Result<Self> {
        let usable = |uri: Uri| uri.scheme_str() == Some("https") && !url.contains(['?', '#', '@']);
        ensure!(
            url.parse().is_ok_and(usable),
            "--oidc-issuer-url must be an https URL with no user, query or fragment"
        );
        let tls = ClientConfig::builder_with_provider(tenantgate_certs::provider())
            .with_safe_default_protocol_versions()?;
        let tls = match ca_file {
            Some(path) => tls.with_root_certificates(
                roots(path)
                    .with_context(|| format!("cannot use {} as --oidc-ca-file", path.display()))?,
            ),
            None => tls.with_native_roots().context("no system roots; pass --oidc-ca-file")?,
        };
        let https = HttpsConnectorBuilder::new().with_tls_config(tls.with_no_client_auth());
        // Fetches are minutes apart, and a connection kept that long may be dead.
        let client = Client::builder(TokioExecutor::new())
            .pool_max_idle_per_host(0)
            .build(https.https_only().enable_http1().build());
        Ok(Self { url: url.into(), client })
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) async fn keys(&self) -> anyhow::Result<Vec<Jwk>> {
        let keys = tokio::time::timeout(FETCH_LIMIT, self.discover_keys()).await;
        keys.context("the issuer did not answer in time")?
    }

    async fn discover_keys(&self) -> anyhow::Result<Vec<Jwk>> {
        let url = format!("{}/.well-known/openid-configuration", self.url.trim_end_matches('/'));
        let Discovery { issuer, jwks_uri } = self.get(&url).await.context(url)?;
        ensure!(issuer == self.url, "the issuer calls itself {issuer:?}, not {:?}", self.url);
        let Published { keys } = self.get(&jwks_uri).await.context(format!("{jwks_uri:?}"))?;
        Ok(keys.into_iter().filter_map(|key| serde_json::from_value(key).ok()).collect())
    }

    async fn get<T: DeserializeOwned>(&self, url: &str) -> anyhow::Result<T> {
        let request =
            Request::get(url).header(ACCEPT, "application/json").header(USER_AGENT, "tenantgate");
        let response = self.client.request(request.body(Empty::new())?).await?;
        ensure!(response.status().is_success(), "it answered {}", response.status());
        let body = Limited::new(response.into_body(), DOCUMENT_LIMIT).collect().await;
        Ok(serde_json::from_slice(&body.map_err(|error| anyhow!(error))?.to_bytes())?)
    }
}

fn roots(path: &Path) -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(path)? {
        roots.add(certificate?)?;
    }
    ensure!(!roots.is_empty(), "the file holds no CERTIFICATE block");
    Ok(roots)
}
