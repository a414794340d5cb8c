//! Our own certificates: read from files or self-issued, and replaced while we serve.

mod authority;
mod host;
mod key_pair;
mod renewal;

use std::sync::Arc;
use std::time::SystemTime;

use arc_swap::ArcSwapOption;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

pub use key_pair::{KeyPair, KeyPairError};
pub use renewal::{IssueError, Issued, renew};

/// The pair that new handshakes are answered with. Open connections never notice a change.
/// The default has none yet, and fails every handshake.
#[derive(Debug, Default)]
pub struct ServingCertificate {
    current: ArcSwapOption<KeyPair>,
}

impl ServingCertificate {
    pub fn new(pair: KeyPair) -> Self {
        Self { current: ArcSwapOption::from_pointee(pair) }
    }

    /// Serves `pair` from now on, and says whether it differs from the last.
    pub fn replace(&self, pair: KeyPair) -> bool {
        let pair = Some(Arc::new(pair));
        self.current.swap(pair.clone()) != pair
    }

    /// When the leaf of the current pair expires.
    pub fn expiry(&self) -> Option<SystemTime> {
        let key = self.current.load().as_ref()?.certified_key();
        let leaf = crate::x509::envelope(key.cert.first()?).ok()?;
        Some(leaf.validity().not_after.to_datetime().into())
    }
}

impl ResolvesServerCert for ServingCertificate {
    fn resolve(&self, _hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.current.load().as_ref().map(|pair| pair.certified_key())
    }
}
