//! An HTTPS server on loopback whose answers a test decides, and which records what it was asked.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::Result;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::Authority;
use crate::wait::PATIENCE;

/// Answers nothing once it is dropped.
pub struct MockServer {
    pub address: SocketAddr,
    pub ca_pem: String,
    shared: Arc<Shared>,
}

type Answer = dyn Fn(SocketAddr, &str) -> (u16, String) + Send + Sync;

struct Shared {
    tls: Arc<ServerConfig>,
    answer: Box<Answer>,
    heads: Mutex<Vec<String>>,
}

impl MockServer {
    /// `answer` gets the server's own address and the path, and gives a status and a JSON body.
    pub fn start(
        answer: impl Fn(SocketAddr, &str) -> (u16, String) + Send + Sync + 'static,
    ) -> Result<Self> {
        let authority = Authority::new("mock-ca")?;
        let tls = tls_config(&authority)?;
        let shared =
            Arc::new(Shared { tls: tls.into(), answer: Box::new(answer), heads: Mutex::default() });
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (address, server) = (listener.local_addr()?, Arc::downgrade(&shared));
        std::thread::spawn(move || accept(&listener, &server));
        Ok(Self { address, ca_pem: authority.certificate_pem().into(), shared })
    }

    /// The request line and headers of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.shared.heads.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub(crate) fn tls_config(authority: &Authority) -> Result<ServerConfig> {
    let (certificate, key) = authority.serving()?;
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let tls = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(
            vec![CertificateDer::from_pem_slice(certificate.as_bytes())?],
            PrivateKeyDer::from_pem_slice(key.as_bytes())?,
        )?;
    Ok(tls)
}

fn accept(listener: &TcpListener, server: &Weak<Shared>) {
    for stream in listener.incoming().flatten() {
        let Some(server) = server.upgrade() else { return };
        std::thread::spawn(move || serve(&server, stream));
    }
}

fn serve(server: &Shared, stream: TcpStream) -> Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let address = stream.local_addr()?;
    let mut stream = StreamOwned::new(ServerConnection::new(server.tls.clone())?, stream);
    let lines = BufReader::new(&mut stream).lines();
    let lines = lines.take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let head = lines.collect::<Result<Vec<_>, _>>()?.join("\n");
    let (status, body) = (server.answer)(address, head.split(' ').nth(1).unwrap_or_default());
    server.heads.lock().unwrap_or_else(PoisonError::into_inner).push(head);
    let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
    let reply = format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{headers}\r\n\r\n{body}");
    stream.write_all(reply.as_bytes())?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}
