//! One replica of `tenantgate`, run as a child process against a control plane.

mod builder;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use anyhow::Result;

pub use self::builder::GateBuilder;
use crate::process::{Process, read_log};
use crate::wait::PATIENCE;
use crate::{Actor, Credential, Endpoint, Port};

/// Killed when it is dropped or this process ends.
pub struct Gate {
    process: Process,
    endpoint: Endpoint,
    health: Port,
    metrics: Port,
    webhook: Option<Port>,
    _serving: Port,
}

impl Gate {
    /// `program` is `tenantgate`, or the `sandbox` binary, which acts as it under that name.
    /// `TENANTGATE_BIN` overrides it.
    pub fn builder(program: impl Into<PathBuf>) -> GateBuilder {
        let installed = std::env::var_os("TENANTGATE_BIN").filter(|path| !path.is_empty());
        GateBuilder::new(installed.map_or_else(|| program.into(), PathBuf::from))
    }

    /// A client that goes through this gate.
    #[track_caller]
    pub fn actor(&self, credential: &Credential) -> Actor {
        self.endpoint.actor(credential)
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The webhook's port, for a client that trusts `ca_pem`.
    pub fn webhook_endpoint(&self, ca_pem: &str) -> Option<Endpoint> {
        let (address, ca_pem) = (self.webhook.as_ref()?.address(), ca_pem.to_owned());
        Some(Endpoint { address, ca_pem, ..self.endpoint.clone() })
    }

    /// The status and body of a GET on the health listener.
    pub fn health(&self, path: &str) -> Result<(u16, String)> {
        get_plain(self.health.address(), path)
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.health("/readyz"), Ok((200, _)))
    }

    /// The text of `/metrics`.
    pub fn metrics(&self) -> Result<String> {
        let (status, body) = get_plain(self.metrics.address(), "/metrics")?;
        anyhow::ensure!(status == 200, "/metrics got {status}: {body}");
        Ok(body)
    }

    /// All that it has written to standard output and standard error.
    pub fn log(&self) -> String {
        read_log(self.log_path())
    }

    pub fn log_path(&self) -> &Path {
        &self.endpoint.log
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// Sends SIGTERM and returns at once, so that a test can watch the drain.
    pub fn terminate(&mut self) -> Result<()> {
        self.process.terminate()
    }

    pub fn wait_exit(&mut self) -> Result<ExitStatus> {
        self.process.wait_exit()
    }

    /// Fails, quoting the log, if it has exited.
    pub fn ensure_running(&mut self) -> Result<()> {
        self.process.ensure_running()
    }
}

fn get_plain(address: SocketAddr, path: &str) -> Result<(u16, String)> {
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(PATIENCE));
    let mut response = config.build().new_agent().get(format!("http://{address}{path}")).call()?;
    Ok((response.status().as_u16(), response.body_mut().read_to_string()?))
}
