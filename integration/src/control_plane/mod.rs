//! etcd, kube-apiserver and kube-controller-manager on loopback.

mod builder;
mod components;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::process::Signal;
use serde_json::json;

pub use self::builder::ControlPlaneBuilder;
use crate::process::Process;
use crate::{Actor, Assets, Authority, Credential, Endpoint, Port};

/// A cluster without nodes. Its processes and files go when it is dropped or this process ends.
pub struct ControlPlane {
    controller_manager: Process,
    api_server: Process,
    etcd: Process,
    api_server_flags: Vec<String>,
    client_ca: Authority,
    tokens: HashMap<String, String>,
    admin: Actor,
    admin_by_token: Actor,
    _ports: [Port; 3],
}

impl ControlPlane {
    pub fn start() -> Result<Self> {
        Self::builder().start()
    }

    pub fn builder() -> ControlPlaneBuilder {
        ControlPlaneBuilder::default()
    }

    /// A member of `system:masters` with a client certificate, talking to the API server.
    pub fn admin(&self) -> &Actor {
        &self.admin
    }

    /// The same with a bearer token.
    pub fn admin_by_token(&self) -> &Actor {
        &self.admin_by_token
    }

    /// A client that goes to the API server directly.
    #[track_caller]
    pub fn actor(&self, credential: &Credential) -> Actor {
        self.endpoint().actor(credential)
    }

    pub fn endpoint(&self) -> &Endpoint {
        self.admin.endpoint()
    }

    #[track_caller]
    pub fn certificate(&self, user: &str, groups: &[&str]) -> Credential {
        self.client_ca.client(user, groups).expect("issuing a client certificate")
    }

    /// The token of a user declared by [`ControlPlaneBuilder::token_user`].
    #[track_caller]
    pub fn token(&self, user: &str) -> Credential {
        Credential::token(self.tokens.get(user).expect("the user was declared with token_user"))
    }

    /// A token of a ServiceAccount that exists.
    #[track_caller]
    pub fn service_account_token(&self, namespace: &str, name: &str) -> Credential {
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token");
        let reply = self.admin.request("POST", &path).json(&json!({"spec": {}})).send().ok().json();
        Credential::token(reply["status"]["token"].as_str().expect("a TokenRequest has a token"))
    }

    /// Signs what the API server accepts from clients. Another authority signed the API server.
    pub fn client_ca(&self) -> &Authority {
        &self.client_ca
    }

    /// False with an old etcd, which `CI=true` refuses. A test that needs them may then skip.
    pub fn has_streaming_lists(&self) -> bool {
        self.assets().has_streaming_lists()
    }

    pub fn assets(&self) -> &Assets {
        &self.endpoint().assets
    }

    /// Holds a log for each component. Tests may put files of their own here.
    pub fn directory(&self) -> &Path {
        self.endpoint().scratch.path()
    }

    /// It changes when the API server is restarted.
    pub fn api_server_pid(&self) -> u32 {
        self.api_server.id()
    }

    /// Kills the API server, as a crash would.
    pub fn stop_api_server(&mut self) {
        self.api_server.kill();
    }

    /// Holds the API server still. Its port accepts connections, and nothing is answered.
    pub fn pause_api_server(&mut self) -> Result<()> {
        self.api_server.signal(Signal::STOP)
    }

    pub fn resume_api_server(&mut self) -> Result<()> {
        self.api_server.signal(Signal::CONT)
    }

    /// Starts the API server anew, with the same port and data, and waits until it is ready.
    pub fn restart_api_server(&mut self) -> Result<()> {
        self.stop_api_server();
        self.api_server = components::api_server(&self.admin, &self.api_server_flags)
            .context("restarting the API server")?;
        Ok(())
    }

    /// Kills kube-controller-manager, so that a measurement does not include its work.
    pub(crate) fn stop_controller_manager(&mut self) {
        self.controller_manager.kill();
    }

    /// Fails, quoting the log, if a component has exited.
    pub fn ensure_running(&mut self) -> Result<()> {
        self.etcd.ensure_running()?;
        self.api_server.ensure_running()?;
        self.controller_manager.ensure_running()
    }
}
