//! Bare connections to a gate, for tests of what happens below the level of a request.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tenantgate_integration::{Endpoint, Gate, wait_until};

use crate::shared;

pub type Tls = StreamOwned<ClientConnection, TcpStream>;

pub fn tcp(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    // Below every default limit, so that none of those can pass a test.
    stream.set_read_timeout(Some(Duration::from_secs(25))).unwrap();
    stream
}

/// Completes a handshake that offers `protocols`.
pub fn tls(endpoint: &Endpoint, protocols: &[&str]) -> Result<Tls> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(
        CertificateDer::pem_slice_iter(endpoint.ca_pem.as_bytes()).flatten(),
    );
    let mut config = ClientConfig::builder_with_provider(tenantgate_certs::provider())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    config.alpn_protocols = protocols.iter().map(|name| name.as_bytes().into()).collect();
    let mut connection = ClientConnection::new(Arc::new(config), "localhost".try_into()?)?;
    let mut stream = tcp(endpoint.address);
    connection.complete_io(&mut stream)?;
    Ok(StreamOwned::new(connection, stream))
}

/// Sends a GET with the administrator's token over HTTP/1.1, and returns the response's head.
pub fn get(stream: &mut (impl Read + Write), path: &str, more_headers: &str) -> String {
    let token = admin_token();
    let head =
        format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n");
    stream.write_all(format!("{head}{more_headers}\r\n").as_bytes()).unwrap();
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Opens a watch of the administrator's as a WebSocket.
pub fn tunnel(gate: &Gate, path: &str) -> Tls {
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nOrigin: https://localhost\r\n\
                   Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    let mut stream = tls(gate.endpoint(), &[]).unwrap();
    let head = get(&mut stream, path, upgrade);
    assert!(head.starts_with("HTTP/1.1 101"), "{head}");
    stream
}

/// Reads until the server ends the connection.
#[track_caller]
pub fn expect_closed(stream: &mut impl Read) {
    let end = stream.read_to_end(&mut Vec::new()).map_err(|error| error.kind());
    assert!(
        matches!(end, Ok(_) | Err(ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset)),
        "{end:?}"
    );
}

#[track_caller]
pub fn wait_for_metric(gate: &Gate, line: &str) {
    wait_until(line, || gate.metrics().unwrap().lines().any(|it| it == line));
}

pub fn admin_token() -> &'static str {
    shared::control_plane().admin_by_token().credential().token.as_deref().unwrap()
}
