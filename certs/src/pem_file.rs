//! Reads certificates and keys from PEM files as editors and shell pipelines leave them.

use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// Why a PEM file is unusable. No variant quotes the file, which may hold a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PemError {
    #[error("the file is UTF-16; save it as UTF-8")]
    Utf16,
    #[error("the file holds no CERTIFICATE block")]
    NoCertificate,
    #[error("the file holds no PRIVATE KEY, RSA PRIVATE KEY or EC PRIVATE KEY block")]
    NoKey,
    #[error("the private key is encrypted; remove its passphrase")]
    EncryptedKey,
    #[error("a PEM block has no END line; the file may be cut short or have lost its line breaks")]
    Unterminated,
    #[error("the BEGIN marker of a PEM block is indented or not on a line of its own")]
    MisplacedMarker,
    #[error("the body of a PEM block is not base64 of a sensible size")]
    Body,
    #[error("certificate {position} of the file is invalid: {cause}")]
    Certificate { position: usize, cause: &'static str },
}

/// Every certificate of the file, in order, and at least one.
pub(crate) fn certificates(file: &[u8]) -> Result<Vec<CertificateDer<'static>>, PemError> {
    let text = text(file)?;
    let found: Vec<_> = CertificateDer::pem_slice_iter(text.as_bytes())
        .collect::<Result<_, _>>()
        .map_err(|error| explain(&error, &text))?;
    // The reader takes a misplaced marker for a comment, and would drop that certificate silently.
    let announced = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .flat_map(|line| line.matches("-----BEGIN CERTIFICATE-----"))
        .count();
    match found.len() {
        count if count < announced => Err(PemError::MisplacedMarker),
        0 => Err(PemError::NoCertificate),
        _ => Ok(found),
    }
}

/// The first private key of the file.
pub(crate) fn private_key(file: &[u8]) -> Result<PrivateKeyDer<'static>, PemError> {
    let text = text(file)?;
    PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(|error| explain(&error, &text))
}

fn text(file: &[u8]) -> Result<String, PemError> {
    if matches!(file, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(PemError::Utf16);
    }
    // Concatenating files leaves byte-order marks in the middle too.
    Ok(String::from_utf8_lossy(file).replace('\u{feff}', ""))
}

fn explain(error: &pem::Error, text: &str) -> PemError {
    match error {
        pem::Error::NoItemsFound if text.contains("BEGIN ENCRYPTED PRIVATE KEY") => {
            PemError::EncryptedKey
        }
        pem::Error::Base64Decode(_) if text.contains("Proc-Type: 4,ENCRYPTED") => {
            PemError::EncryptedKey
        }
        pem::Error::NoItemsFound => PemError::NoKey,
        pem::Error::MissingSectionEnd { .. } => PemError::Unterminated,
        pem::Error::IllegalSectionStart { .. } => PemError::MisplacedMarker,
        _ => PemError::Body,
    }
}
