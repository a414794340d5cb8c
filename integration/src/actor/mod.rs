//! One identity talking to one server, with kubectl, helm or plain HTTP.

mod command;
mod http;
mod lines;
mod outcome;
mod reply;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

pub use self::{command::Arguments, http::Request, lines::Lines, outcome::Outcome, reply::Reply};
use crate::scratch::Scratch;
use crate::{Assets, Credential};

/// A server of the Kubernetes API: a gate, or the API server itself.
#[derive(Clone)]
pub struct Endpoint {
    pub address: SocketAddr,
    /// The authority that clients trust.
    pub ca_pem: String,
    pub(crate) log: PathBuf,
    pub(crate) assets: Assets,
    pub(crate) scratch: Arc<Scratch>,
}

/// A credential pointed at an endpoint. Clones share a discovery cache and a connection pool.
#[derive(Clone)]
pub struct Actor {
    endpoint: Endpoint,
    credential: Credential,
    home: PathBuf,
    kubeconfig: PathBuf,
    agent: ureq::Agent,
    environment: Vec<(String, String)>,
}

impl Endpoint {
    pub fn url(&self) -> String {
        format!("https://{}", self.address)
    }

    #[track_caller]
    pub fn actor(&self, credential: &Credential) -> Actor {
        Actor::new(self, credential).expect("setting up an actor")
    }
}

impl Actor {
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    pub fn credential(&self) -> &Credential {
        &self.credential
    }

    /// A self-contained kubeconfig.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    /// The `HOME` of this actor's commands. Tests may put charts and manifests here.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Sets a variable for this actor's commands.
    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    pub(crate) fn new(endpoint: &Endpoint, credential: &Credential) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("actor-").tempdir_in(endpoint.scratch.path())?;
        let home = home.keep();
        let kubeconfig = home.join("kubeconfig");
        crate::scratch::write_private(&kubeconfig, &render_kubeconfig(endpoint, credential)?)?;
        let agent = http::agent(endpoint, credential)?;
        Ok(Self {
            endpoint: endpoint.clone(),
            credential: credential.clone(),
            home,
            kubeconfig,
            agent,
            environment: Vec::new(),
        })
    }
}

fn render_kubeconfig(endpoint: &Endpoint, credential: &Credential) -> Result<Vec<u8>> {
    let mut user = json!({});
    if let Some((chain, key)) = &credential.certificate {
        user["client-certificate-data"] = BASE64_STANDARD.encode(chain).into();
        user["client-key-data"] = BASE64_STANDARD.encode(key).into();
    }
    if let Some(token) = &credential.token {
        user["token"] = token.as_str().into();
    }
    Ok(serde_json::to_vec_pretty(&json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "local", "cluster": {
            "server": endpoint.url(),
            "certificate-authority-data": BASE64_STANDARD.encode(&endpoint.ca_pem),
        }}],
        "users": [{"name": "local", "user": user}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        "current-context": "local",
    }))?)
}
