//! A real nginx that ends TLS in front of a gate, and forwards the client's certificate.

use std::net::TcpStream;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::port::retry_lost_race;
use crate::process::Process;
use crate::scratch::Scratch;
use crate::{Authority, Credential, Endpoint, Gate, Port, announce};

/// Killed when it is dropped or this process ends.
pub struct Ingress {
    pub endpoint: Endpoint,
    _process: Process,
    _scratch: Scratch,
    _port: Port,
}

impl Ingress {
    /// nginx shows the gate the certificate of `own`. `None` if nginx is not installed, which
    /// `CI=true` makes an error.
    pub fn start(gate: &Gate, own: &Credential) -> Result<Option<Self>> {
        let Some(nginx) = find_nginx() else {
            ensure!(!std::env::var("CI").is_ok_and(|ci| ci == "true"), "nginx is not installed");
            announce("skipping a test behind an ingress: nginx is not installed");
            return Ok(None);
        };
        retry_lost_race(|| Self::attempt(&nginx, gate.endpoint(), own)).map(Some)
    }

    fn attempt(nginx: &Path, gate: &Endpoint, own: &Credential) -> Result<Self> {
        let (scratch, port, authority) =
            (Scratch::new()?, Port::reserve()?, Authority::new("edge")?);
        let (certificate, key) = authority.serving()?;
        let (own_certificate, own_key) =
            own.certificate.clone().context("it has no certificate")?;
        scratch.write("serving.pem", certificate + &key)?;
        scratch.write("own.pem", own_certificate + &own_key)?;
        let mut command = scratch.command(nginx);
        command.args(["-e", "stderr", "-p"]).arg(scratch.path()).arg("-c");
        command.arg(scratch.write("nginx.conf", configuration(&port, gate))?);
        let mut process = Process::start(&scratch, "nginx", &mut command)?;
        // It writes this file once the port is its own.
        let pid = scratch.path().join("nginx.pid");
        process.wait_ready(|| pid.exists() && TcpStream::connect(port.address()).is_ok())?;
        let ca_pem = authority.certificate_pem().into();
        let endpoint = Endpoint { address: port.address(), ca_pem, ..gate.clone() };
        Ok(Self { endpoint, _process: process, _scratch: scratch, _port: port })
    }
}

/// Debian's directory for it is not on an ordinary user's `PATH`.
pub(crate) fn find_nginx() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let directories = std::env::split_paths(&path).chain(["/usr/sbin".into()]);
    directories.map(|directory| directory.join("nginx")).find(|program| program.is_file())
}

fn configuration(port: &Port, gate: &Endpoint) -> String {
    let (address, gate) = (port.address(), gate.url());
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let temporary = temporary.map(|kind| format!("{kind}_temp_path {kind};")).concat();
    format!(
        "daemon off; master_process off; pid nginx.pid; error_log stderr;
        events {{}}
        http {{
            access_log off; {temporary}
            server {{
                listen {address} ssl;
                ssl_certificate serving.pem;
                ssl_certificate_key serving.pem;
                ssl_verify_client optional_no_ca;
                location / {{
                    proxy_pass {gate};
                    proxy_http_version 1.1;
                    proxy_buffering off;
                    proxy_ssl_certificate own.pem;
                    proxy_ssl_certificate_key own.pem;
                    proxy_set_header X-Forwarded-Client-Cert $ssl_client_escaped_cert;
                    proxy_set_header X-Forwarded-For $remote_addr;
                }}
            }}
        }}"
    )
}
