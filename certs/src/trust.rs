//! What a client needs to know in order to trust a server.

use pem::{EncodeConfig, LineEnding, Pem};
use rustls::client::verify_server_name;
use rustls::pki_types::ServerName;
use rustls::server::ParsedCertificate;

use crate::pem_file::{self, PemError};
use crate::x509;

/// The certificates of a PEM file and nothing else, so that a key beside them is never handed on.
pub fn certificates_only(file: &[u8]) -> Result<String, PemError> {
    let certificates = pem_file::certificates(file)?;
    for (der, position) in certificates.iter().zip(1..) {
        x509::envelope(der).map_err(|cause| PemError::Certificate { position, cause })?;
    }
    Ok(bundle(&certificates))
}

/// Certificates in DER, as one PEM file.
pub fn bundle(certificates: &[impl AsRef<[u8]>]) -> String {
    let blocks = Vec::from_iter(certificates.iter().map(|it| Pem::new("CERTIFICATE", it.as_ref())));
    pem::encode_many_config(&blocks, EncodeConfig::new().set_line_ending(LineEnding::LF))
}

/// Whether the leaf of a chain is for this host name or address. `None` if it cannot be read.
pub fn names_host(chain: &[u8], host: &str) -> Option<bool> {
    let chain = pem_file::certificates(chain).ok()?;
    let leaf = ParsedCertificate::try_from(chain.first()?).ok()?;
    Some(ServerName::try_from(host).is_ok_and(|host| verify_server_name(&leaf, &host).is_ok()))
}
