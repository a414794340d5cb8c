//! Sends HTTP/1.1 requests as an actor, exactly as they were written.

use std::io::Read;

use anyhow::{Context, Result};
use serde_json::Value;
use ureq::http::Response;
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Body};

use super::{Actor, Endpoint, Lines, Reply};
use crate::Credential;
use crate::wait::PATIENCE;

#[must_use = "nothing is sent before send() or lines()"]
pub struct Request<'a> {
    actor: &'a Actor,
    method: String,
    path: String,
    headers: Vec<(String, String)>,
    body: Option<Vec<u8>>,
}

impl Actor {
    /// `path` includes the query, and is neither normalised nor escaped.
    pub fn request(&self, method: &str, path: &str) -> Request<'_> {
        let (method, path) = (method.to_owned(), path.to_owned());
        Request { actor: self, method, path, headers: Vec::new(), body: None }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path).send()
    }
}

impl Request<'_> {
    /// Adds a header; a name may repeat. `Authorization` replaces the actor's token.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn body(mut self, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        self.body = Some(body.into());
        self.header("Content-Type", content_type)
    }

    pub fn json(self, body: &Value) -> Self {
        self.body("application/json", body.to_string())
    }

    /// Returns a reply of any status, and panics if none comes.
    #[track_caller]
    pub fn send(self) -> Reply {
        match self.try_send() {
            Ok(reply) => reply,
            Err(error) => panic!("{error:#}"),
        }
    }

    /// For requests that may get no reply, as after a refused handshake.
    pub fn try_send(self) -> Result<Reply> {
        self.collect(self.call()?)
    }

    /// Asserts a 200, and streams its body. Dropping the result closes the connection.
    #[track_caller]
    pub fn lines(self) -> Lines {
        match self.try_lines() {
            Ok(lines) => lines,
            Err(error) => panic!("{error:#}"),
        }
    }

    /// The status and the body as it comes, for a client that expects its connection to break.
    pub fn try_stream(self) -> Result<(u16, impl Read + use<>)> {
        let response = self.call()?;
        Ok((response.status().as_u16(), response.into_body().into_reader()))
    }

    /// For a watch that may be refused.
    pub fn try_lines(&self) -> Result<Lines> {
        let response = self.call()?;
        anyhow::ensure!(response.status() == 200, "expected 200: {}", self.collect(response)?);
        let body = response.into_body().into_reader();
        Ok(Lines::new(self.name(), body, None, &self.actor.endpoint))
    }

    fn call(&self) -> Result<Response<Body>> {
        let Actor { endpoint, credential, agent, .. } = self.actor;
        let mut request = ureq::http::Request::builder().method(self.method.as_str()).uri(format!(
            "{}{}",
            endpoint.url(),
            self.path
        ));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if let Some(token) = &credential.token
            && !self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"))
        {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        match &self.body {
            Some(body) => agent.run(request.body(body.as_slice())?),
            None => agent.run(request.body(())?),
        }
        .with_context(|| self.name())
    }

    fn collect(&self, response: Response<Body>) -> Result<Reply> {
        let (head, body) = response.into_parts();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.into_with_config().read_to_vec().with_context(|| self.name())?,
            request: self.name(),
            server_log: self.actor.endpoint.log.clone(),
        })
    }

    fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

pub(super) fn agent(endpoint: &Endpoint, credential: &Credential) -> Result<Agent> {
    let client = credential.certificate.as_ref().map(|(chain, key)| -> Result<_> {
        Ok(ClientCert::new_with_certs(&certificates(chain)?, PrivateKey::from_pem(key.as_bytes())?))
    });
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&certificates(&endpoint.ca_pem)?))
        .client_cert(client.transpose()?);
    Ok(Agent::config_builder()
        .tls_config(tls.build())
        .proxy(None)
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .max_redirects(0)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .timeout_per_write(Some(PATIENCE))
        .build()
        .new_agent())
}

fn certificates(pem: &str) -> Result<Vec<Certificate<'static>>> {
    let mut certificates = Vec::new();
    for item in parse_pem(pem.as_bytes()) {
        if let PemItem::Certificate(certificate) = item? {
            certificates.push(certificate);
        }
    }
    Ok(certificates)
}
