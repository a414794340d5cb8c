//! Reads the certificate chain that an ingress forwards in a header, in Envoy's format or nginx's.
//! The result is a claim: only the sender's word says that the client held the key.

use percent_encoding::percent_decode;
use rustls::pki_types::CertificateDer;

use crate::pem_file;
use crate::x509::fingerprint;

/// The longest header that is read, in bytes.
pub const MAX_LENGTH: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum XfccError {
    #[error("it is longer than {MAX_LENGTH} bytes")]
    TooLong,
    /// The first may be the client's own invention, and the last may be another proxy.
    #[error("it has several elements; the ingress must replace the header, not append to it")]
    SeveralElements,
    #[error("it is neither URL-encoded PEM nor a list of key=value pairs")]
    NotPairs,
    #[error("a quote is unclosed or in the middle of a value")]
    Quoting,
    #[error("it repeats {0}")]
    Repeated(&'static str),
    #[error("it has neither Cert nor Chain")]
    NoCertificate,
    #[error("{0} is not a URL-encoded PEM certificate")]
    NotPem(&'static str),
    #[error("Hash is not the SHA-256 of the certificate")]
    WrongHash,
}

/// The leaf, and then any intermediates; never empty.
pub fn parse(header: &[u8]) -> Result<Vec<CertificateDer<'static>>, XfccError> {
    if header.len() > MAX_LENGTH {
        return Err(XfccError::TooLong);
    }
    let header = header.trim_ascii();
    if header.starts_with(b"-----BEGIN") {
        return match header.contains(&b',') {
            true => Err(XfccError::SeveralElements),
            false => certificates("the value", header),
        };
    }
    let pairs = pairs(header)?;
    let mut chain = Vec::new();
    for key in ["Cert", "Chain"] {
        if let Some(value) = only(&pairs, key)? {
            chain.extend(certificates(key, value)?);
        }
    }
    // Envoy's Chain begins with the leaf.
    chain.dedup();
    let leaf = chain.first().ok_or(XfccError::NoCertificate)?;
    match only(&pairs, "Hash")? {
        Some(hash) if !hash.eq_ignore_ascii_case(fingerprint(leaf).as_bytes()) => {
            Err(XfccError::WrongHash)
        }
        _ => Ok(chain),
    }
}

type Pair<'a> = (&'a [u8], &'a [u8]);

fn pairs(mut rest: &[u8]) -> Result<Vec<Pair<'_>>, XfccError> {
    let mut pairs = Vec::new();
    while !rest.is_empty() {
        let (key, after) = split_before(rest, b"=;,\"");
        let (value, after) = match after {
            [b'=', b'"', quoted @ ..] => split_at_closing_quote(quoted)?,
            [b'=', plain @ ..] => split_before(plain, b";,\""),
            [b',', ..] => return Err(XfccError::SeveralElements),
            _ => return Err(XfccError::NotPairs),
        };
        pairs.push((key.trim_ascii(), value.trim_ascii()));
        rest = match after.trim_ascii_start() {
            [] => &[],
            [b';', more @ ..] => more,
            [b',', ..] => return Err(XfccError::SeveralElements),
            _ => return Err(XfccError::Quoting),
        };
    }
    Ok(pairs)
}

fn split_before<'a>(text: &'a [u8], stops: &[u8]) -> (&'a [u8], &'a [u8]) {
    text.split_at(text.iter().position(|byte| stops.contains(byte)).unwrap_or(text.len()))
}

/// Escapes are skipped and not undone, since the values that we read have none.
fn split_at_closing_quote(text: &[u8]) -> Result<(&[u8], &[u8]), XfccError> {
    let mut bytes = text.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Ok((&text[..at], &text[at + 1..])),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    Err(XfccError::Quoting)
}

fn only<'a>(pairs: &[Pair<'a>], key: &'static str) -> Result<Option<&'a [u8]>, XfccError> {
    let mut named = pairs.iter().filter(|(name, _)| name.eq_ignore_ascii_case(key.as_bytes()));
    match (named.next(), named.next()) {
        (_, Some(_)) => Err(XfccError::Repeated(key)),
        (first, None) => Ok(first.map(|(_, value)| *value)),
    }
}

fn certificates(
    what: &'static str,
    encoded: &[u8],
) -> Result<Vec<CertificateDer<'static>>, XfccError> {
    let pem: Vec<u8> = percent_decode(encoded).collect();
    pem_file::certificates(&pem).map_err(|_| XfccError::NotPem(what))
}
