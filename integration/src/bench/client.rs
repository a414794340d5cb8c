//! A blocking HTTP/1.1 client that does next to nothing, so that even a debug build of it leaves
//! the cores to the servers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;

use crate::{Credential, Endpoint};

/// Where to connect, and as whom.
#[derive(Clone)]
pub struct Route {
    pub address: SocketAddr,
    pub tls: Option<Arc<ClientConfig>>,
    pub token: Option<String>,
}

/// One connection, kept alive. It is never reopened: a server that closes it fails the row.
pub struct Connection {
    stream: BufReader<Box<dyn Stream>>,
    headers: String,
    line: String,
    /// Only ever grows, because zeroing memory is slow in a debug build.
    buffer: Vec<u8>,
    length: usize,
}

pub const JSON: &str = "application/json";
/// What `kubectl get` asks for.
pub const TABLE: &str = "application/json;as=Table;v=v1;g=meta.k8s.io";

impl Route {
    pub fn new(endpoint: &Endpoint, credential: &Credential) -> Result<Self> {
        let certificates = |pem: &str| -> Result<Vec<_>, _> {
            CertificateDer::pem_slice_iter(pem.as_bytes()).collect()
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates(&endpoint.ca_pem)?);
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots);
        let tls = match &credential.certificate {
            Some((chain, key)) => {
                let key = PrivateKeyDer::from_pem_slice(key.as_bytes())?;
                builder.with_client_auth_cert(certificates(chain)?, key)?
            }
            None => builder.with_no_client_auth(),
        };
        Ok(Self {
            address: endpoint.address,
            tls: Some(tls.into()),
            token: credential.token.clone(),
        })
    }

    pub fn connect(&self) -> Result<Connection> {
        let address = self.address;
        let mut socket = TcpStream::connect(address).context("connecting")?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(LIMIT))?;
        socket.set_write_timeout(Some(LIMIT))?;
        let stream: Box<dyn Stream> = match &self.tls {
            Some(tls) => {
                let mut session = ClientConnection::new(Arc::clone(tls), address.ip().into())?;
                session.complete_io(&mut socket).context("the TLS handshake")?;
                Box::new(StreamOwned::new(session, socket))
            }
            None => Box::new(socket),
        };
        let token = self.token.as_ref().map(|token| format!("Authorization: Bearer {token}\r\n"));
        let headers =
            format!("Host: {address}\r\nUser-Agent: bench\r\n{}", token.unwrap_or_default());
        let stream = BufReader::with_capacity(1 << 16, stream);
        Ok(Connection { stream, headers, line: String::new(), buffer: Vec::new(), length: 0 })
    }

    pub fn connect_many(&self, count: usize) -> Result<Vec<Connection>> {
        (0..count).map(|_| self.connect()).collect()
    }
}

impl Connection {
    /// Fails unless the status is 200.
    pub fn get(&mut self, path: &str, accept: &str) -> Result<()> {
        let request = format!("GET {path} HTTP/1.1\r\n{}Accept: {accept}\r\n\r\n", self.headers);
        let status = self.exchange(&request).with_context(|| format!("GET {path}"))?;
        ensure!(status == 200, "GET {path} got {status}: {:.400}", self.text());
        Ok(())
    }

    /// Fails unless the status is 201.
    pub fn create(&mut self, path: &str, object: &str) -> Result<()> {
        let status = self.post(path, object)?;
        ensure!(status == 201, "POST {path} got {status}: {:.400}", self.text());
        Ok(())
    }

    pub fn post(&mut self, path: &str, object: &str) -> Result<u16> {
        let (headers, length) = (&self.headers, object.len());
        let request = format!(
            "POST {path} HTTP/1.1\r\n{headers}Accept: {JSON}\r\nContent-Type: {JSON}\r\n\
             Content-Length: {length}\r\n\r\n{object}"
        );
        self.exchange(&request).with_context(|| format!("POST {path}"))
    }

    /// The body of the last answer.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.buffer[..self.length])
    }

    pub fn json(&self) -> Result<Value> {
        Ok(serde_json::from_slice(&self.buffer[..self.length])?)
    }

    fn exchange(&mut self, request: &str) -> Result<u16> {
        self.stream.get_mut().write_all(request.as_bytes())?;
        self.stream.get_mut().flush()?;
        let status = self.read_line()?.get(9..12).context("no status line")?.parse()?;
        let mut length = None;
        loop {
            match self.read_line()? {
                "" => break,
                // These are the two spellings that the servers here use.
                line if line.starts_with("Content-Length: ")
                    || line.starts_with("content-length: ") =>
                {
                    length = Some(line["content-length: ".len()..].parse()?);
                }
                _ => {}
            }
        }
        self.length = 0;
        match length {
            Some(length) => self.read_body(length)?,
            None => self.read_chunks()?,
        }
        Ok(status)
    }

    fn read_chunks(&mut self) -> Result<()> {
        loop {
            let size = usize::from_str_radix(self.read_line()?, 16).context("a chunk's size")?;
            self.read_body(size)?;
            ensure!(self.read_line()?.is_empty(), "a chunk is longer than it says");
            if size == 0 {
                return Ok(());
            }
        }
    }

    fn read_body(&mut self, size: usize) -> Result<()> {
        let start = self.length;
        self.length = start.saturating_add(size);
        ensure!(self.length <= LARGEST_BODY, "an answer is over {LARGEST_BODY} bytes");
        if self.buffer.len() < self.length {
            self.buffer.resize(self.length, 0);
        }
        Ok(self.stream.read_exact(&mut self.buffer[start..self.length])?)
    }

    fn read_line(&mut self) -> Result<&str> {
        self.line.clear();
        self.stream.read_line(&mut self.line)?;
        self.line.strip_suffix("\r\n").context("the server closed the connection")
    }
}

const LIMIT: Duration = Duration::from_secs(60);
const LARGEST_BODY: usize = 64 << 20;

trait Stream: Read + Write + Send {}

impl<S: Read + Write + Send> Stream for S {}
