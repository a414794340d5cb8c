//! Decides what a self-issued certificate needs next. Every replica runs this on the same stored
//! value, so whatever one of them writes must satisfy the others or be extended by them.

use std::collections::BTreeSet;
use std::fmt;
use std::time::SystemTime;

use pem::{EncodeConfig, LineEnding, Pem};
use time::{Duration, OffsetDateTime};

use super::KeyPair;
use super::authority::{Authority, CA_LIFE};
use super::host::Host;
use crate::pem_file;
use crate::x509::Certificate;

/// A CA and a serving certificate, all as PEM.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Issued {
    /// What clients should trust: the CA, then its predecessor while that is valid.
    pub ca_cert: String,
    pub ca_key: String,
    /// The chain to serve: the leaf, then the link to the predecessor while that is valid.
    pub cert: String,
    pub key: String,
}

#[derive(Debug, thiserror::Error)]
pub enum IssueError {
    #[error("{0:?} is neither a DNS name nor an IP address")]
    BadName(String),
    #[error("a serving certificate needs at least one name")]
    NoNames,
    #[error("the clock is set to a time that no certificate can cover")]
    Clock,
    #[error("the stored CA is not valid yet; correct the clock, or delete the CA to get a new one")]
    CaNotYetValid,
    #[error("cannot make a certificate: {0}")]
    Signing(#[from] rcgen::Error),
}

/// What to store in place of `stored`, or `None` if it is fine.
///
/// The leaf and the CA are each replaced when under a third of their life is left. Names are only
/// ever added.
pub fn renew(
    stored: Option<&Issued>,
    names: &[String],
    now: SystemTime,
) -> Result<Option<Issued>, IssueError> {
    let parse = |name: &String| Host::parse(name).ok_or_else(|| IssueError::BadName(name.clone()));
    let wanted: BTreeSet<_> = names.iter().map(parse).collect::<Result<_, _>>()?;
    if wanted.is_empty() {
        return Err(IssueError::NoNames);
    }
    let date = calendar(now).ok_or(IssueError::Clock)?;
    let nothing = Issued::default();
    let stored = stored.unwrap_or(&nothing);
    let (mut bundle, mut chain) = (decode(&stored.ca_cert), decode(&stored.cert));
    let leaf = (!chain.is_empty()).then(|| chain.remove(0));
    let had = leaf.iter().flat_map(|leaf| &leaf.extensions.alt_names);
    let had: BTreeSet<_> = had.filter_map(Host::from_alt_name).collect();

    let before = bundle.len() + chain.len();
    bundle.retain(|it| now <= it.not_after);
    chain.retain(|it| now <= it.not_after);
    let none_expired = before == bundle.len() + chain.len();

    let authority = match Authority::find(&bundle, &stored.ca_key) {
        // One replica with a slow clock must not replace the CA that every client holds.
        Some(ca) if now < ca.certificate.not_before => return Err(IssueError::CaNotYetValid),
        Some(ca) if is_fresh(&ca.certificate, now) => {
            if none_expired
                && wanted.is_subset(&had)
                && leaf.is_some_and(|leaf| is_fresh(&leaf, now) && ca.signed(&leaf))
                && KeyPair::from_pem(stored.cert.as_bytes(), stored.key.as_bytes()).is_ok()
            {
                return Ok(None);
            }
            chain.retain(|link| link.key == ca.certificate.key);
            ca
        }
        Some(ageing) => {
            let (next, bridge) = ageing.successor(date)?;
            bundle.insert(0, next.certificate.clone());
            chain = vec![bridge];
            next
        }
        None => {
            let first = Authority::generate(date)?;
            (bundle, chain) = (vec![first.certificate.clone()], Vec::new());
            first
        }
    };
    let (leaf, key) = authority.issue(&(&wanted | &had), date)?;
    chain.insert(0, leaf);
    let (ca_cert, cert) = (encode(bundle), encode(chain));
    Ok(Some(Issued { ca_cert, ca_key: authority.key_pem(), cert, key }))
}

impl fmt::Debug for Issued {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not even the certificates: a hand-edited value may have a key pasted among them.
        f.debug_struct("Issued").finish_non_exhaustive()
    }
}

/// Valid now, with at least a third of its life left.
fn is_fresh(certificate: &Certificate, now: SystemTime) -> bool {
    match (now.duration_since(certificate.not_before), certificate.not_after.duration_since(now)) {
        (Ok(spent), Ok(left)) => left >= spent / 2,
        _ => false,
    }
}

/// `now` as a date, if a CA issued then would have a representable end.
fn calendar(now: SystemTime) -> Option<OffsetDateTime> {
    let elapsed = Duration::try_from(now.duration_since(SystemTime::UNIX_EPOCH).ok()?).ok()?;
    OffsetDateTime::UNIX_EPOCH.checked_add(elapsed).filter(|it| it.checked_add(CA_LIFE).is_some())
}

/// Empty if any part is unreadable, so that the whole is replaced.
fn decode(text: &str) -> Vec<Certificate> {
    let blocks = pem_file::certificates(text.as_bytes()).unwrap_or_default();
    blocks.iter().map(|der| Certificate::parse(der)).collect::<Result<_, _>>().unwrap_or_default()
}

fn encode(certificates: Vec<Certificate>) -> String {
    let config = EncodeConfig::new().set_line_ending(LineEnding::LF);
    let block = |it: Certificate| pem::encode_config(&Pem::new("CERTIFICATE", it.der), config);
    certificates.into_iter().map(block).collect()
}
