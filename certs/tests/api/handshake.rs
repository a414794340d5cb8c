//! Handshakes in memory: proof of possession, and the certificate that is served.

use std::sync::Arc;
use std::time::SystemTime;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, Connection, Error, RootCertStore,
    ServerConfig, ServerConnection, SupportedProtocolVersion,
};
use tenantgate_certs::client::AnyClientCertificate;
use tenantgate_certs::provider;
use tenantgate_certs::serving::{Issued, KeyPair, ServingCertificate, renew};

use crate::openssl::{CLIENT, ED25519, P256, P384, P521, RSA, V1, new_key, request};

#[test]
fn any_certificate_passes_but_only_with_its_own_key() {
    let (issued, serving) = server();
    for kind in [RSA, P256, P384, P521, ED25519] {
        let keys = [new_key(kind), new_key(kind)];
        for extensions in [V1, CLIENT] {
            let [own, other] = keys.each_ref().map(|key| {
                let cert = request("/CN=owner", extensions).key(key).self_signed().cert;
                KeyPair::from_pem(cert.as_bytes(), key.as_bytes()).unwrap().certified_key()
            });
            let mismatched = Arc::new(CertifiedKey::new(own.cert.clone(), other.key.clone()));
            for version in [&TLS12, &TLS13] {
                let with = |key: &Arc<CertifiedKey>| {
                    connect(&serving, &issued, version, Some(key.clone()))
                };
                assert_eq!(with(&own), Ok(own.cert.clone()), "{kind} {version:?}");
                let refusal = Err(CertificateError::BadSignature.into());
                assert_eq!(with(&mismatched), refusal, "{kind} {version:?}");
            }
        }
    }
}

#[test]
fn a_certificate_is_optional() {
    let (issued, serving) = server();
    for version in [&TLS12, &TLS13] {
        assert_eq!(connect(&serving, &issued, version, None), Ok(vec![]));
    }
}

#[test]
fn the_next_handshake_gets_the_replacement() {
    let ((old, serving), (new, _)) = (server(), server());
    assert!(!serving.replace(pair(&old)));
    assert!(connect(&serving, &new, &TLS13, None).is_err());
    assert!(serving.replace(pair(&new)));
    assert!(connect(&serving, &new, &TLS13, None).is_ok());
}

pub fn pair(issued: &Issued) -> KeyPair {
    KeyPair::from_pem(issued.cert.as_bytes(), issued.key.as_bytes()).unwrap()
}

pub fn roots(issued: &Issued) -> Arc<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for der in CertificateDer::pem_slice_iter(issued.ca_cert.as_bytes()) {
        roots.add(der.unwrap()).unwrap();
    }
    Arc::new(roots)
}

fn server() -> (Issued, Arc<ServingCertificate>) {
    let issued = renew(None, &["localhost".into()], SystemTime::now()).unwrap().unwrap();
    let serving = Arc::new(ServingCertificate::new(pair(&issued)));
    (issued, serving)
}

/// The client's chain as the server saw it.
fn connect(
    serving: &Arc<ServingCertificate>,
    trusted: &Issued,
    version: &'static SupportedProtocolVersion,
    identity: Option<Arc<CertifiedKey>>,
) -> Result<Vec<CertificateDer<'static>>, Error> {
    let server = ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[version])?
        .with_client_cert_verifier(Arc::new(AnyClientCertificate::new()))
        .with_cert_resolver(serving.clone());
    let client = ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[version])?
        .with_root_certificates(roots(trusted));
    let client = match identity {
        Some(key) => client.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
        None => client.with_no_client_auth(),
    };
    let name = "localhost".try_into().unwrap();
    let mut client = Connection::from(ClientConnection::new(Arc::new(client), name)?);
    let mut server = Connection::from(ServerConnection::new(Arc::new(server))?);
    while client.wants_write() {
        deliver(&mut client, &mut server)?;
        deliver(&mut server, &mut client)?;
    }
    assert!(!server.is_handshaking());
    Ok(server.peer_certificates().unwrap_or_default().to_vec())
}

fn deliver(from: &mut Connection, to: &mut Connection) -> Result<(), Error> {
    let mut wire = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut wire).unwrap();
    }
    let mut unread = &wire[..];
    while !unread.is_empty() {
        to.read_tls(&mut unread).unwrap();
        to.process_new_packets()?;
    }
    Ok(())
}
