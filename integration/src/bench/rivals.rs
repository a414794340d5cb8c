//! The proxies that the gate is measured beside: nginx and `kubectl proxy`.

use std::net::TcpStream;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::client::Route;
use crate::ingress::find_nginx;
use crate::port::retry_lost_race;
use crate::process::{Process, read_log};
use crate::scratch::Scratch;
use crate::{AssetSources, Authority, ControlPlane, Credential, Endpoint, Port, Tool};

/// Killed when it is dropped or this process ends.
pub struct Rival {
    /// How the user whom it was started for reaches it.
    pub route: Route,
    process: Process,
    _scratch: Scratch,
    _port: Port,
}

impl Rival {
    /// One worker, with TLS and keep-alive on both sides. It passes a token on. A certificate it
    /// verifies, and then shows the same one to the API server.
    pub fn nginx(control_plane: &ControlPlane, user: &Credential) -> Result<Self> {
        let program = nginx_program().context("nginx is not installed")?;
        retry_lost_race(|| {
            let (scratch, port) = (Scratch::new()?, Port::reserve()?);
            let (upstream, authority) = (control_plane.endpoint(), Authority::new("nginx")?);
            let (certificate, key) = authority.serving()?;
            scratch.write("serving.pem", certificate + &key)?;
            scratch.write("upstream-ca.pem", &upstream.ca_pem)?;
            scratch.write("client-ca.pem", control_plane.client_ca().certificate_pem())?;
            if let Some((chain, key)) = &user.certificate {
                scratch.write("user.pem", format!("{chain}{key}"))?;
            }
            let configuration = configuration(&port, upstream, user.certificate.is_some());
            let mut command = scratch.command(&program);
            command.args(["-e", "stderr", "-p"]).arg(scratch.path()).arg("-c");
            command.arg(scratch.write("nginx.conf", configuration)?);
            let mut process = Process::start(&scratch, "nginx", &mut command)?;
            // It writes this file once the port is its own.
            let pid = scratch.path().join("nginx.pid");
            process.wait_ready(|| pid.exists() && TcpStream::connect(port.address()).is_ok())?;
            let ca_pem = authority.certificate_pem().into();
            let endpoint = Endpoint { address: port.address(), ca_pem, ..upstream.clone() };
            Ok(Self {
                route: Route::new(&endpoint, user)?,
                process,
                _scratch: scratch,
                _port: port,
            })
        })
    }

    /// It has no TLS and no authentication towards its clients, and adds the user's credential.
    pub fn kubectl_proxy(control_plane: &ControlPlane, user: &Credential) -> Result<Self> {
        let actor = control_plane.actor(user);
        retry_lost_race(|| {
            let (scratch, port) = (Scratch::new()?, Port::reserve()?);
            let mut command = scratch.command(control_plane.assets().path(Tool::Kubectl));
            command.arg("--kubeconfig").arg(actor.kubeconfig());
            command.args(["proxy", "--address=127.0.0.1", &format!("--port={}", port.number())]);
            let mut process = Process::start(&scratch, "kubectl", &mut command)?;
            let log = Process::log_path(&scratch, "kubectl");
            process.wait_ready(|| read_log(&log).contains("Starting to serve"))?;
            let route = Route { address: port.address(), tls: None, token: None };
            Ok(Self { route, process, _scratch: scratch, _port: port })
        })
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }
}

/// The system's, or the one that `.ci/run` unpacks.
pub fn nginx_program() -> Option<PathBuf> {
    let cached = || Some(AssetSources::from_env().ok()?.cache.join("bin/nginx"));
    find_nginx().or_else(|| cached().filter(|program| program.is_file()))
}

fn configuration(port: &Port, upstream: &Endpoint, with_certificates: bool) -> String {
    let (address, upstream) = (port.address(), upstream.address);
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let temporary = temporary.map(|kind| format!("{kind}_temp_path {kind};")).concat();
    let certificates = match with_certificates {
        true => {
            "ssl_verify_client on; ssl_client_certificate client-ca.pem;
            proxy_ssl_certificate user.pem; proxy_ssl_certificate_key user.pem;"
        }
        false => "",
    };
    let keep_alive = "keepalive_requests 100000000; keepalive_timeout 1h;";
    format!(
        "daemon off; master_process off; pid nginx.pid; error_log stderr;
        events {{}}
        http {{
            access_log off; {temporary} {keep_alive}
            upstream api {{ server {upstream}; keepalive 64; {keep_alive} }}
            server {{
                listen {address} ssl;
                ssl_protocols TLSv1.3;
                ssl_certificate serving.pem;
                ssl_certificate_key serving.pem;
                {certificates}
                location / {{
                    proxy_pass https://api;
                    proxy_http_version 1.1;
                    proxy_set_header Connection \"\";
                    proxy_ssl_protocols TLSv1.3;
                    proxy_ssl_verify on;
                    proxy_ssl_name localhost;
                    proxy_ssl_trusted_certificate upstream-ca.pem;
                }}
            }}
        }}"
    )
}
