//! Searches for a path from a leaf to a trusted root, by the rules of Go's verifier. webpki cannot
//! stand in: it refuses version 1, `anyExtendedKeyUsage` and leaves marked as a CA.

use std::time::SystemTime;

use super::{ClientError, Role};
use crate::x509::Certificate;
use crate::x509::key::SignatureError;

/// When the longest-lived trusted path from `leaf` ends.
pub(super) fn trusted_until(
    leaf: &Certificate,
    intermediates: &[Certificate],
    roots: &[Certificate],
    now: SystemTime,
) -> Result<SystemTime, ClientError> {
    check_alone(leaf, Role::Leaf, now)?;
    if !leaf.key.is_supported {
        return Err(ClientError::UnsupportedKey(Role::Leaf));
    }
    let path = [(leaf, Role::Leaf)];
    if roots.iter().any(|root| root.der == leaf.der) {
        return check_whole(&path).map(|()| leaf.not_after);
    }
    let mut search = Search { intermediates, roots, now, tried: 0, best: None, refusal: None };
    search.extend(&path);
    search.best.ok_or(search.refusal.unwrap_or(ClientError::UnknownAuthority))
}

/// Go's bound on candidate issuers, each of which may cost a signature check.
const MAX_CANDIDATES: usize = 100;
/// The bound on names times constraints, for one CA.
const MAX_COMPARISONS: usize = 250_000;

type Link<'a> = (&'a Certificate, Role);

struct Search<'a> {
    intermediates: &'a [Certificate],
    roots: &'a [Certificate],
    now: SystemTime,
    tried: usize,
    best: Option<SystemTime>,
    refusal: Option<ClientError>,
}

impl<'a> Search<'a> {
    fn extend(&mut self, path: &[Link<'a>]) {
        let Some(&(child, child_role)) = path.last() else { return };
        let roots = named_issuers(child, self.roots).map(|it| (it, Role::Root));
        let others = named_issuers(child, self.intermediates).map(|it| (it, Role::Intermediate));
        for (issuer, role) in roots.chain(others) {
            self.tried += 1;
            if self.tried > MAX_CANDIDATES {
                self.refusal = Some(ClientError::TooComplex);
                return;
            }
            if path.iter().any(|(visited, _)| is_same_entity(visited, issuer)) {
                continue;
            }
            let outcome = match issuer.key.verify(&child.signature) {
                Ok(()) => self.follow(path, (issuer, role)),
                // A namesake of the real issuer explains nothing.
                Err(SignatureError::Mismatch) => continue,
                Err(SignatureError::Key) => Err(ClientError::UnsupportedKey(role)),
                Err(SignatureError::Algorithm) => {
                    Err(ClientError::UnsupportedSignature(child_role))
                }
            };
            if let Err(refusal) = outcome {
                self.refusal.get_or_insert(refusal);
            }
        }
    }

    fn follow(&mut self, below: &[Link<'a>], (issuer, role): Link<'a>) -> Result<(), ClientError> {
        // Being in the bundle is what makes a version 1 certificate a CA.
        if !issuer.may_sign() || (role == Role::Intermediate && !issuer.extensions.is_ca) {
            return Err(ClientError::NotAnAuthority(role));
        }
        check_alone(issuer, role, self.now)?;
        if issuer.extensions.max_intermediates.is_some_and(|max| below.len() - 1 > max as usize) {
            return Err(ClientError::PathTooLong(role));
        }
        let path = [below, &[(issuer, role)]].concat();
        if role == Role::Root {
            check_whole(&path)?;
            self.best = self.best.max(path.iter().map(|(it, _)| it.not_after).min());
        } else {
            self.extend(&path);
        }
        Ok(())
    }
}

/// Key identifiers only order the candidates, so that the likeliest are tried within the bound.
fn named_issuers<'a>(
    child: &Certificate,
    pool: &'a [Certificate],
) -> impl Iterator<Item = &'a Certificate> {
    let mut named: Vec<_> = pool.iter().filter(|it| it.subject.der == child.issuer.der).collect();
    named.sort_by_key(|it| match (&it.extensions.key_id, &child.extensions.issuer_key_id) {
        (has, wanted) if has == wanted => 0,
        (None, _) | (_, None) => 1,
        _ => 2,
    });
    named.into_iter()
}

/// Cross-signed copies of one CA differ in their bytes, yet would make a loop.
fn is_same_entity(a: &Certificate, b: &Certificate) -> bool {
    a.subject == b.subject && a.key == b.key && a.extensions.alt_names == b.extensions.alt_names
}

fn check_alone(certificate: &Certificate, role: Role, now: SystemTime) -> Result<(), ClientError> {
    match &certificate.extensions.unhandled {
        Some(oid) => Err(ClientError::CriticalExtension(role, oid.chars().take(64).collect())),
        None if now < certificate.not_before => Err(ClientError::NotYetValid(role)),
        None if now > certificate.not_after => Err(ClientError::Expired(role)),
        None => Ok(()),
    }
}

/// The restrictions that a certificate puts on itself and on everything below it.
fn check_whole(path: &[Link]) -> Result<(), ClientError> {
    let mut names_below = Vec::new();
    for &(Certificate { extensions, .. }, role) in path {
        if extensions.forbids_client_auth {
            return Err(ClientError::NotForClients(role));
        }
        // The policies of whatever is trusted directly are never read.
        if extensions.needs_policy_tree && role != Role::Root && path.len() > 1 {
            return Err(ClientError::UnsupportedPolicy(role));
        }
        if let Some(constraints) = &extensions.constraints {
            if constraints.count().saturating_mul(names_below.len()) > MAX_COMPARISONS {
                return Err(ClientError::TooComplex);
            }
            if !names_below.iter().all(|name| constraints.allow(name)) {
                return Err(ClientError::NameConstraints(role));
            }
        }
        names_below.extend(extensions.alt_names.iter().cloned());
    }
    Ok(())
}
