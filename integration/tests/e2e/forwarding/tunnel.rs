//! An upgraded connection carries bytes both ways.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tenantgate_integration::Actor;

use crate::tenancy::Tenant;
use crate::views::{MADE, config_map, in_namespace, key};

pub type Socket = BufReader<StreamOwned<ClientConnection, TcpStream>>;

#[test]
fn a_websocket_watch_is_tunnelled_within_the_tenant_only() {
    let ours = Tenant::builder("tunnel").token_owner().create();
    let (home, next_door) = (ours.namespace("a"), Tenant::new("tunnel").namespace("a"));
    assert!(open(&ours.owner, &next_door).0.starts_with("HTTP/1.1 403"));

    let (head, mut socket) = open(&ours.owner, &home);
    assert!(head.starts_with("HTTP/1.1 101"), "{head}");
    config_map(&home, "sent");
    let (_, event) = read_frame(&mut socket);
    let event: serde_json::Value = serde_json::from_slice(&event).unwrap();
    assert_eq!(key(&event["object"]), format!("{home}/sent"));

    let (ping, pong) = (0x89, 0x8a);
    socket.get_mut().write_all(&[ping, 0x82, 0, 0, 0, 0, b'h', b'i']).unwrap();
    assert_eq!(read_frame(&mut socket), (pong, b"hi".to_vec()));
}

/// Asks for a watch of a namespace over WebSocket, and returns the head of the answer.
pub fn open(actor: &Actor, namespace: &str) -> (String, Socket) {
    let endpoint = actor.endpoint();
    let mut roots = RootCertStore::empty();
    roots.add(pem::parse(&endpoint.ca_pem).unwrap().into_contents().into()).unwrap();
    let config = ClientConfig::builder_with_provider(Arc::new(
        rustls::crypto::aws_lc_rs::default_provider(),
    ));
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), endpoint.address.ip().into()).unwrap();
    let tcp = TcpStream::connect(endpoint.address).unwrap();
    tcp.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let mut socket = BufReader::new(StreamOwned::new(tls, tcp));
    let request = format!(
        "GET {}?watch=1&{MADE} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n\
         Connection: Upgrade\r\nUpgrade: websocket\r\nOrigin: https://localhost\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
        in_namespace(namespace, "configmaps"),
        actor.credential().token.as_ref().unwrap(),
    );
    socket.get_mut().write_all(request.as_bytes()).unwrap();
    let lines = socket.by_ref().lines().map(Result::unwrap);
    (lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"), socket)
}

/// The first byte and the payload of a frame below 64 KiB.
pub fn read_frame(socket: &mut Socket) -> (u8, Vec<u8>) {
    let mut read = |count: usize| {
        let mut bytes = vec![0; count];
        socket.read_exact(&mut bytes).unwrap();
        bytes
    };
    let head = read(2);
    let length = match head[1] {
        126 => u16::from_be_bytes(read(2).try_into().unwrap()),
        short => short.into(),
    };
    (head[0], read(length.into()))
}
