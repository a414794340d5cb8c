//! A certificate reduced to the facts that verification needs. x509-parser forgives much that
//! Go's parser, and so kube-apiserver, does not; this module closes the gap.

pub(crate) mod constraints;
pub(crate) mod extensions;
pub(crate) mod key;
pub(crate) mod names;
pub(crate) mod subject;

use std::time::SystemTime;

use aws_lc_rs::digest::{SHA256, digest};
use x509_parser::asn1_rs::{Any, Class, FromDer, Tag};
use x509_parser::certificate::X509Certificate;

use extensions::Extensions;
use key::{PublicKey, Signature};
use subject::Name;

/// What is wrong with an encoding, in words that finish "the certificate is invalid: ".
pub(crate) type Malformed = &'static str;

pub(crate) const NOT_DER: Malformed = "it is not X.509 in DER";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Certificate {
    pub der: Vec<u8>,
    pub is_v3: bool,
    pub issuer: Name,
    pub subject: Name,
    pub not_before: SystemTime,
    pub not_after: SystemTime,
    pub key: PublicKey,
    pub signature: Signature,
    pub extensions: Extensions,
}

impl Certificate {
    pub fn parse(der: &[u8]) -> Result<Self, Malformed> {
        let parsed = envelope(der)?;
        let [_, algorithm, value] = &sequence(der)?[..] else { return Err(NOT_DER) };
        if parsed.signature_algorithm != parsed.tbs_certificate.signature {
            return Err("it names two different signature algorithms");
        }
        // The parser checks the numbers of these two tags, but not their class or form.
        children(algorithm, Tag::Sequence)?;
        if !is_primitive(value) || parsed.signature_value.unused_bits != 0 {
            return Err(NOT_DER);
        }
        match parsed.raw_serial() {
            [0x80..=0xff, ..] => return Err("its serial number is negative"),
            [] | [0, 0..=0x7f, ..] => return Err("its serial number is not in DER"),
            _ => {}
        }
        let is_v3 = match parsed.version().0 {
            2 => true,
            0 | 1 if parsed.extensions().is_empty() => false,
            0 | 1 => return Err("it has extensions but is older than version 3"),
            _ => return Err("its version is unknown"),
        };
        Ok(Self {
            der: der.to_vec(),
            is_v3,
            issuer: Name::parse(parsed.issuer().as_raw())?,
            subject: Name::parse(parsed.subject().as_raw())?,
            not_before: parsed.validity().not_before.to_datetime().into(),
            not_after: parsed.validity().not_after.to_datetime().into(),
            key: PublicKey::parse(parsed.public_key())?,
            signature: Signature {
                algorithm: algorithm.data.to_vec(),
                message: parsed.tbs_certificate.as_ref().to_vec(),
                value: parsed.signature_value.data.to_vec(),
            },
            extensions: Extensions::parse(parsed.extensions())?,
        })
    }

    /// Whether this certificate's key may sign others. Versions 1 and 2 have no way to deny it.
    pub fn may_sign(&self) -> bool {
        (self.extensions.is_ca || !self.is_v3) && !self.extensions.forbids_signing
    }
}

/// The SHA-256 of a certificate, in hexadecimal.
pub(crate) fn fingerprint(der: &[u8]) -> String {
    digest(&SHA256, der).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Parses a certificate without judging what it says.
pub(crate) fn envelope(der: &[u8]) -> Result<X509Certificate<'_>, Malformed> {
    match X509Certificate::from_der(der) {
        Ok(([], parsed)) => Ok(parsed),
        _ => Err(NOT_DER),
    }
}

/// The members of the one SEQUENCE that `der` holds.
fn sequence(der: &[u8]) -> Result<Vec<Any<'_>>, Malformed> {
    match Any::from_der(der) {
        Ok(([], outer)) => children(&outer, Tag::Sequence),
        _ => Err(NOT_DER),
    }
}

/// Every member of a SEQUENCE or SET. x509-parser stops quietly at one that it cannot read.
fn children<'a>(parent: &Any<'a>, tag: Tag) -> Result<Vec<Any<'a>>, Malformed> {
    if parent.tag() != tag || parent.class() != Class::Universal || parent.header.is_primitive() {
        return Err(NOT_DER);
    }
    let (mut rest, mut members) = (parent.data, Vec::new());
    while !rest.is_empty() {
        let (after, member) = Any::from_der(rest).map_err(|_| NOT_DER)?;
        members.push(member);
        rest = after;
    }
    Ok(members)
}

fn is_primitive(value: &Any) -> bool {
    value.class() == Class::Universal && value.header.is_primitive()
}
