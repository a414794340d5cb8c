//! Tenantgate's serving certificates and client certificate checks. Nothing here does I/O or reads
//! a clock.

pub mod client;
pub mod serving;
pub mod trust;
pub mod xfcc;

mod pem_file;
mod x509;

use std::sync::{Arc, LazyLock};

use rustls::crypto::{CryptoProvider, aws_lc_rs};

pub use pem_file::PemError;

/// The one crypto provider of the process.
pub fn provider() -> Arc<CryptoProvider> {
    static PROVIDER: LazyLock<Arc<CryptoProvider>> =
        LazyLock::new(|| Arc::new(aws_lc_rs::default_provider()));
    PROVIDER.clone()
}
