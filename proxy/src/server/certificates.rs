//! Where the serving certificate and the client CA come from, and keeping both current.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::Context;
use futures::{
    StreamExt,
    stream::{self, BoxStream},
};
use tenantgate_certs::{
    client::ClientCa,
    serving::{Issued, KeyPair, ServingCertificate, renew},
};
use tenantgate_controller::{
    feed::{Feed, State},
    secrets::{Entries, SharedSecret},
};

use crate::authn::ClientTrust;

/// Holds the self-issued certificate and both keys.
pub const KEYS_SECRET: &str = "tenantgate-serving";
/// Holds only the CA, where other tools look for it, since people copy that Secret around.
pub const CA_SECRET: &str = "capsule-proxy";
const FILE_POLL: Duration = Duration::from_secs(1);
const LOAD_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum ServingSource {
    Files { certificate: PathBuf, key: PathBuf },
    SelfIssued { keys: Box<SharedSecret>, public: Option<Box<SharedSecret>>, names: Vec<String> },
}

pub enum ClientCaSource {
    File(PathBuf),
    Cluster(Feed),
}

impl ServingSource {
    pub fn self_issued(client: kube::Client, namespace: &str, names: Vec<String>) -> Self {
        let secret = |name| Box::new(SharedSecret::new(client.clone(), namespace, name));
        Self::SelfIssued { keys: secret(KEYS_SECRET), public: Some(secret(CA_SECRET)), names }
    }

    pub async fn load(&self) -> anyhow::Result<KeyPair> {
        match self {
            Self::Files { certificate, key } => {
                KeyPair::from_pem(&read(certificate).await?, &read(key).await?).with_context(|| {
                    format!("cannot serve with {} and {}", certificate.display(), key.display())
                })
            }
            Self::SelfIssued { keys, public, names } => {
                let issued = issue(keys, names).await?;
                let entries: Entries =
                    ["ca.crt", "ca"].map(|key| (key.into(), issued.ca_cert.clone())).into();
                if let Some(public) = public
                    && public.settle(|_| anyhow::Ok(entries.clone())).await?.is_none()
                {
                    static SAID: std::sync::Once = std::sync::Once::new();
                    SAID.call_once(|| {
                        tracing::warn!(
                            "the Secret {CA_SECRET} is not ours; our CA is in {KEYS_SECRET}"
                        );
                    });
                }
                Ok(KeyPair::from_pem(issued.cert.as_bytes(), issued.key.as_bytes())?)
            }
        }
    }

    /// The CA of the certificate: ours, or the `ca.crt` that cert-manager puts beside it.
    pub async fn authority(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let pem = match self {
            Self::Files { certificate, .. } => match certificate.with_file_name("ca.crt") {
                path if path.exists() => read(&path).await?,
                _ => Vec::new(),
            },
            Self::SelfIssued { keys, names, .. } => issue(keys, names).await?.ca_cert.into(),
        };
        Ok(Some(pem).filter(|pem| !pem.is_empty()))
    }

    /// Yields when the certificate may have changed. Never ends.
    pub fn occasions(&self) -> BoxStream<'_, ()> {
        match self {
            // Files are read by path each time, which sees through renames and swapped links.
            Self::Files { .. } => stream::repeat(FILE_POLL).then(tokio::time::sleep).boxed(),
            Self::SelfIssued { keys, public: None, .. } => keys.occasions().boxed(),
            Self::SelfIssued { keys, public: Some(public), .. } => {
                stream::select(keys.occasions(), public.occasions()).boxed()
            }
        }
    }

    pub async fn follow(self, served: Arc<ServingCertificate>) {
        let mut occasions = self.occasions();
        let mut reloads = Reloads::new("serving certificate");
        while occasions.next().await.is_some() {
            let loaded = tokio::time::timeout(LOAD_LIMIT, self.load()).await;
            let loaded = loaded.context("loading it takes too long").flatten();
            reloads.report(loaded.map(|pair| served.replace(pair)));
        }
    }
}

impl ClientCaSource {
    pub async fn load(&self) -> anyhow::Result<ClientCa> {
        match self {
            Self::File(path) => ClientCa::from_pem(&read(path).await?)
                .with_context(|| format!("cannot use {} as the client CA", path.display())),
            Self::Cluster(feed) => match &feed.latest().client_ca {
                Some(bundle) => ClientCa::from_pem(bundle.as_bytes())
                    .context("cannot use the cluster's client CA"),
                // Such a cluster accepts no client certificate either.
                None => Ok(ClientCa::default()),
            },
        }
    }

    pub async fn follow(self, trust: ClientTrust) {
        let mut reloads = Reloads::new("client CA");
        let mut seen = None;
        loop {
            match &self {
                Self::File(_) => tokio::time::sleep(FILE_POLL).await,
                Self::Cluster(feed) => {
                    let changed = |state: &State| seen.as_ref() != Some(&state.client_ca);
                    seen = Some(feed.wait_for(changed).await.client_ca.clone());
                }
            }
            reloads.report(self.load().await.map(|authority| trust.replace(authority)));
        }
    }
}

async fn issue(secret: &SharedSecret, names: &[String]) -> anyhow::Result<Issued> {
    const KEYS: [&str; 4] = ["ca.crt", "ca.key", "tls.crt", "tls.key"];
    let unpack = |entries: &Entries| {
        let [ca_cert, ca_key, cert, key] =
            KEYS.map(|key| entries.get(key).cloned().unwrap_or_default());
        Issued { ca_cert, ca_key, cert, key }
    };
    let revise = |stored: &Entries| {
        anyhow::Ok(match renew(Some(&unpack(stored)), names, SystemTime::now())? {
            Some(Issued { ca_cert, ca_key, cert, key }) => {
                KEYS.map(String::from).into_iter().zip([ca_cert, ca_key, cert, key]).collect()
            }
            None => stored.clone(),
        })
    };
    let stored = secret.settle(revise).await?;
    Ok(unpack(
        &stored.with_context(|| format!("the Secret {} exists and is not ours", secret.name()))?,
    ))
}

async fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    tokio::fs::read(path).await.with_context(|| format!("cannot read {}", path.display()))
}

/// Logs each change, and each failure once. What was loaded last stays in force.
struct Reloads {
    what: &'static str,
    last_failure: Option<String>,
}

impl Reloads {
    fn new(what: &'static str) -> Self {
        Self { what, last_failure: None }
    }

    fn report(&mut self, changed: anyhow::Result<bool>) {
        let failure = changed.as_ref().err().map(|error| format!("{error:#}"));
        match &failure {
            None if changed.is_ok_and(|changed| changed) => {
                tracing::info!("loaded a new {}", self.what)
            }
            Some(cause) if failure != self.last_failure => {
                tracing::warn!("keeping the {}: {cause}", self.what)
            }
            _ => {}
        }
        self.last_failure = failure;
    }
}
