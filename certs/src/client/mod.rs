//! Client certificates, judged in two steps as kube-apiserver judges them: the handshake proves
//! that the client holds the key, and [`ClientCa::verify`] later says whether the chain is trusted.

mod error;
mod handshake;
mod identity;
mod path;
mod request;

use std::time::SystemTime;

use rustls::pki_types::CertificateDer;

pub use error::{ClientError, Role};
pub use handshake::AnyClientCertificate;
pub use identity::VerifiedClient;
pub use request::{GrantError, SigningRequest};

use crate::pem_file::{self, PemError};
use crate::x509::Certificate;

/// The authorities that may vouch for clients. The default trusts nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClientCa {
    roots: Vec<Certificate>,
}

impl ClientCa {
    /// Reads a bundle. One invalid certificate fails all of it, as on kube-apiserver.
    pub fn from_pem(bundle: &[u8]) -> Result<Self, PemError> {
        let mut roots = Vec::new();
        for (der, position) in pem_file::certificates(bundle)?.iter().zip(1..) {
            let root = Certificate::parse(der)
                .map_err(|cause| PemError::Certificate { position, cause })?;
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        Ok(Self { roots })
    }

    /// Judges a leaf followed by intermediates in any order. The caller must already know that the
    /// client holds the leaf's key.
    pub fn verify(
        &self,
        chain: &[CertificateDer<'_>],
        now: SystemTime,
    ) -> Result<VerifiedClient, ClientError> {
        let (leaf, rest) = chain.split_first().ok_or(ClientError::NoCertificate)?;
        let leaf = Certificate::parse(leaf).map_err(|why| ClientError::Invalid(Role::Leaf, why))?;
        let mut intermediates = Vec::new();
        for der in rest {
            let parsed = Certificate::parse(der)
                .map_err(|why| ClientError::Invalid(Role::Intermediate, why))?;
            if !intermediates.contains(&parsed) {
                intermediates.push(parsed);
            }
        }
        let valid_until = path::trusted_until(&leaf, &intermediates, &self.roots, now)?;
        VerifiedClient::read(&leaf, valid_until)
    }
}
