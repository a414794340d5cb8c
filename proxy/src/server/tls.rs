//! How each port ends TLS.

use std::sync::Arc;

use rustls::{
    ServerConfig,
    server::{NoClientAuth, danger::ClientCertVerifier},
};
use tenantgate_certs::{client::AnyClientCertificate, serving::ServingCertificate};
use tokio_rustls::TlsAcceptor;

/// Takes any client certificate: authentication judges it, for each request.
pub fn for_proxy(certificate: Arc<ServingCertificate>) -> Result<TlsAcceptor, rustls::Error> {
    acceptor(certificate, Arc::new(AnyClientCertificate::new()), true)
}

pub fn for_metrics(
    certificate: Arc<ServingCertificate>,
    http2: bool,
) -> Result<TlsAcceptor, rustls::Error> {
    acceptor(certificate, Arc::new(NoClientAuth), http2)
}

fn acceptor(
    certificate: Arc<ServingCertificate>,
    clients: Arc<dyn ClientCertVerifier>,
    http2: bool,
) -> Result<TlsAcceptor, rustls::Error> {
    let mut config = ServerConfig::builder_with_provider(tenantgate_certs::provider())
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(clients)
        .with_cert_resolver(certificate);
    config.alpn_protocols =
        http2.then(|| b"h2".into()).into_iter().chain([b"http/1.1".into()]).collect();
    Ok(TlsAcceptor::from(Arc::new(config)))
}
