//! A certificate chain together with the private key of its leaf.

use std::fmt;
use std::sync::Arc;

use rustls::sign::CertifiedKey;

use crate::pem_file::{self, PemError};
use crate::x509;

/// A chain whose first certificate is known to match the key.
#[derive(Clone)]
pub struct KeyPair(Arc<CertifiedKey>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyPairError {
    #[error("cannot read the certificate: {0}")]
    Certificate(PemError),
    #[error("cannot read the key: {0}")]
    Key(PemError),
    #[error(
        "the key is damaged or unsupported; use RSA of 2048 to 8192 bits, P-256, P-384, P-521 or Ed25519"
    )]
    UnsupportedKey,
    #[error("the key does not belong to the first certificate of the chain")]
    Mismatch,
}

impl KeyPair {
    /// Reads a chain, leaf first, and a PKCS#8, PKCS#1 or SEC1 key. One file may serve as both.
    pub fn from_pem(cert: &[u8], key: &[u8]) -> Result<Self, KeyPairError> {
        let key = pem_file::private_key(key).map_err(KeyPairError::Key)?;
        let key = crate::provider().key_provider.load_private_key(key);
        let key = key.map_err(|_| KeyPairError::UnsupportedKey)?;
        let chain = pem_file::certificates(cert).map_err(KeyPairError::Certificate)?;
        for (der, position) in chain.iter().zip(1..) {
            let parsed = x509::envelope(der).map_err(|cause| {
                KeyPairError::Certificate(PemError::Certificate { position, cause })
            })?;
            // rustls's own comparison cannot read a version 1 certificate.
            if position == 1 && key.public_key().as_deref() != Some(parsed.public_key().raw) {
                return Err(KeyPairError::Mismatch);
            }
        }
        Ok(Self(Arc::new(CertifiedKey::new(chain, key))))
    }

    /// For either end of a connection. Hand it to rustls through a resolver, such as
    /// [`rustls::sign::SingleCertAndKey`]: the shortcuts of the builders refuse version 1.
    pub fn certified_key(&self) -> Arc<CertifiedKey> {
        self.0.clone()
    }
}

impl PartialEq for KeyPair {
    /// The leaf determines the key.
    fn eq(&self, other: &Self) -> bool {
        self.0.cert == other.0.cert
    }
}

impl Eq for KeyPair {}

impl fmt::Debug for KeyPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyPair").field("certificates", &self.0.cert.len()).finish_non_exhaustive()
    }
}
