//! Starts a gate, and learns which authority its clients must trust.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Gate, get_plain};
use crate::port::retry_lost_race;
use crate::process::Process;
use crate::scratch::Scratch;
use crate::{Arguments, ControlPlane, Endpoint, Port};

#[derive(Clone, Debug)]
pub struct GateBuilder {
    pub(crate) program: PathBuf,
    kubeconfig: Option<PathBuf>,
    flags: Vec<String>,
    environment: Vec<(String, String)>,
    namespace: String,
    ca_pem: Option<String>,
    webhook: bool,
}

impl GateBuilder {
    /// The gate's own kubeconfig. The default is the administrator's, with a certificate.
    pub fn kubeconfig(mut self, path: impl Into<PathBuf>) -> Self {
        self.kubeconfig = Some(path.into());
        self
    }

    pub fn flags(mut self, flags: impl Arguments) -> Self {
        self.flags.extend(flags.words());
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Passes `--namespace`, and looks for the gate's authority there.
    pub fn namespace(mut self, namespace: &str) -> Self {
        self.namespace = namespace.to_owned();
        self.flags(["--namespace", namespace])
    }

    /// The authority of a serving certificate that is given by flags.
    pub fn trust(mut self, ca_pem: &str) -> Self {
        self.ca_pem = Some(ca_pem.to_owned());
        self
    }

    /// Turns the webhook on, at a port of its own. It is registered soon after the gate is ready.
    pub fn webhook(self) -> Self {
        Self { webhook: true, ..self }
    }

    /// Returns once the gate is ready. If it exits instead, the error quotes its log.
    pub fn start(&self, control_plane: &ControlPlane) -> Result<Gate> {
        retry_lost_race(|| self.attempt(control_plane))
    }

    pub(super) fn new(program: PathBuf) -> Self {
        Self {
            program,
            kubeconfig: None,
            flags: Vec::new(),
            environment: Vec::new(),
            namespace: "capsule-system".to_owned(),
            ca_pem: None,
            webhook: false,
        }
    }

    fn attempt(&self, control_plane: &ControlPlane) -> Result<Gate> {
        let scratch = Arc::new(Scratch::new()?);
        let [serving, health, metrics] = [Port::reserve()?, Port::reserve()?, Port::reserve()?];
        let mut command = scratch.command(&self.program);
        command
            .arg0(NAME)
            .arg("--kubeconfig")
            .arg(self.kubeconfig.as_deref().unwrap_or(control_plane.admin().kubeconfig()))
            .args(["--bind-address", "127.0.0.1"])
            .args(["--listening-port", &serving.number().to_string()])
            .args(["--health-addr", &health.address().to_string()])
            .args(["--metrics-addr", &metrics.address().to_string()])
            .args(&self.flags)
            .envs(self.environment.iter().cloned());
        let webhook = self.webhook.then(Port::reserve).transpose()?;
        if let Some(port) = &webhook {
            command.args(["--webhook-port", &port.number().to_string()]);
            command.args(["--webhook-url", &format!("https://{}", port.address())]);
        }
        let mut process = Process::start(&scratch, NAME, &mut command)?;
        let ca_pem = process.wait_ready(|| {
            let (status, body) = get_plain(health.address(), "/readyz")?;
            ensure!(status == 200, "/readyz got {status}: {body}");
            self.ca_pem.clone().map_or_else(|| self.published_ca(control_plane), Ok)
        })?;
        let endpoint = Endpoint {
            address: serving.address(),
            ca_pem,
            log: Process::log_path(&scratch, NAME),
            assets: control_plane.assets().clone(),
            scratch,
        };
        Ok(Gate { process, endpoint, health, metrics, webhook, _serving: serving })
    }

    fn published_ca(&self, control_plane: &ControlPlane) -> Result<String> {
        let path = format!("/api/v1/namespaces/{}/secrets/capsule-proxy", self.namespace);
        let reply = control_plane.admin().request("GET", &path).try_send()?.result()?;
        let secret: Value = serde_json::from_slice(&reply.body)?;
        let encoded = secret["data"]["ca.crt"].as_str().context("its Secret has no ca.crt")?;
        Ok(String::from_utf8(BASE64_STANDARD.decode(encoded)?)?)
    }
}

const NAME: &str = "tenantgate";
