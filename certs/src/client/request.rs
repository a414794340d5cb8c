//! A new key, and the PKCS#10 request for a client certificate with it.

use std::time::SystemTime;

use pem::Pem;
use rcgen::{KeyPair, PKCS_ECDSA_P256_SHA256, PublicKeyData, SigningKey};
use yasna::{DERWriter, Tag, models::ObjectIdentifier};

use crate::serving::{self, KeyPairError};

const COMMON_NAME: &[u64] = &[2, 5, 4, 3];
const ORGANIZATION: &[u64] = &[2, 5, 4, 10];
const ECDSA_WITH_SHA256: &[u64] = &[1, 2, 840, 10045, 4, 3, 2];

pub struct SigningRequest {
    key: KeyPair,
    pem: String,
}

#[derive(Debug, thiserror::Error)]
pub enum GrantError {
    #[error(transparent)]
    Pair(#[from] KeyPairError),
    #[error("the certificate has no expiry that can be read")]
    Expiry,
}

impl SigningRequest {
    /// Encoded here, since Kubernetes reads one organization a group and rcgen keeps only the last.
    pub fn new(user: &str, groups: &[String]) -> Result<Self, rcgen::Error> {
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        let content = yasna::construct_der(|writer| {
            writer.write_sequence(|fields| {
                fields.next().write_u8(0);
                fields.next().write_sequence(|subject| {
                    groups.iter().for_each(|group| attribute(subject.next(), ORGANIZATION, group));
                    attribute(subject.next(), COMMON_NAME, user);
                });
                fields.next().write_der(&key.subject_public_key_info());
                fields.next().write_tagged_implicit(Tag::context(0), |it| it.write_set_of(|_| {}));
            });
        });

        let signature = key.sign(&content)?;
        let der = yasna::construct_der(|writer| {
            writer.write_sequence(|fields| {
                fields.next().write_der(&content);
                let algorithm = ObjectIdentifier::from_slice(ECDSA_WITH_SHA256);
                fields.next().write_sequence(|it| it.next().write_oid(&algorithm));
                fields.next().write_bitvec_bytes(&signature, 8 * signature.len());
            });
        });
        Ok(Self { key, pem: pem::encode(&Pem::new("CERTIFICATE REQUEST", der)) })
    }

    pub fn pem(&self) -> &str {
        &self.pem
    }

    pub fn key_pem(&self) -> String {
        self.key.serialize_pem()
    }

    /// When the certificate that was granted ends, provided that it is for this key.
    pub fn expiry_of(&self, chain: &[u8]) -> Result<SystemTime, GrantError> {
        let pair = serving::KeyPair::from_pem(chain, self.key_pem().as_bytes())?;
        serving::ServingCertificate::new(pair).expiry().ok_or(GrantError::Expiry)
    }
}

fn attribute(writer: DERWriter<'_>, kind: &[u64], value: &str) {
    writer.write_set(|set| {
        set.next().write_sequence(|pair| {
            pair.next().write_oid(&ObjectIdentifier::from_slice(kind));
            pair.next().write_utf8_string(value);
        });
    });
}
