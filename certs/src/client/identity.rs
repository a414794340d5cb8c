//! The user that a trusted certificate names.

use std::time::SystemTime;

use x509_parser::asn1_rs::{Oid, oid};
use x509_parser::oid_registry::{OID_X509_COMMON_NAME, OID_X509_ORGANIZATION_NAME};

use super::ClientError;
use crate::x509::{Certificate, fingerprint};

/// Proof that [`ClientCa::verify`](super::ClientCa::verify) accepted a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifiedClient {
    name: String,
    groups: Vec<String>,
    uid: Option<String>,
    credential_id: String,
    valid_until: SystemTime,
}

impl VerifiedClient {
    /// The last common name of the subject; never empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every organization of the subject, in order.
    pub fn groups(&self) -> &[String] {
        &self.groups
    }

    pub fn uid(&self) -> Option<&str> {
        self.uid.as_deref()
    }

    /// The value of the extra `authentication.kubernetes.io/credential-id`.
    pub fn credential_id(&self) -> &str {
        &self.credential_id
    }

    /// The last instant at which every certificate of the chain is valid. Of several trusted
    /// chains, the one that lasts longest counts.
    pub fn valid_until(&self) -> SystemTime {
        self.valid_until
    }

    pub(super) fn read(leaf: &Certificate, valid_until: SystemTime) -> Result<Self, ClientError> {
        let subject = &leaf.subject;
        let name = subject.values(&OID_X509_COMMON_NAME).last().filter(|name| !name.is_empty());
        let uid = match subject.values(&KUBERNETES_UID).collect::<Vec<_>>()[..] {
            [] => None,
            [uid] if !uid.is_empty() => Some(uid.to_owned()),
            _ => return Err(ClientError::BadUid),
        };
        Ok(Self {
            name: name.ok_or(ClientError::NoCommonName)?.to_owned(),
            groups: subject.values(&OID_X509_ORGANIZATION_NAME).map(String::from).collect(),
            uid,
            credential_id: format!("X509SHA256={}", fingerprint(&leaf.der)),
            valid_until,
        })
    }
}

const KUBERNETES_UID: Oid<'static> = oid!(1.3.6.1.4.1.57683.2);
