//! Public keys, and the signatures made with them.

use rustls::pki_types::{SignatureVerificationAlgorithm, alg_id};
use x509_parser::asn1_rs::Any;
use x509_parser::num_bigint::BigUint;
use x509_parser::public_key::PublicKey as Parsed;
use x509_parser::x509::SubjectPublicKeyInfo;

use super::{Malformed, NOT_DER, sequence};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PublicKey {
    /// Whether it is of a type and size that both kube-apiserver and our provider can use.
    pub is_supported: bool,
    algorithm: Vec<u8>,
    bits: Vec<u8>,
}

/// An issuer's signature on a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub algorithm: Vec<u8>,
    pub message: Vec<u8>,
    pub value: Vec<u8>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum SignatureError {
    Key,
    Algorithm,
    Mismatch,
}

impl PublicKey {
    pub fn parse(info: &SubjectPublicKeyInfo) -> Result<Self, Malformed> {
        let [Any { data: algorithm, .. }, _] = sequence(info.raw)?[..] else { return Err(NOT_DER) };
        let bits = info.subject_public_key.data.to_vec();
        let curves = [alg_id::ECDSA_P256, alg_id::ECDSA_P384, alg_id::ECDSA_P521];
        let is_supported = if algorithm == &*alg_id::RSA_ENCRYPTION {
            matches!(info.parsed(), Ok(Parsed::RSA(key))
                if (2048..=8192).contains(&BigUint::from_bytes_be(key.modulus).bits()))
        } else if curves.iter().any(|curve| algorithm == &**curve) {
            // Our provider would take a compressed point, which Go refuses.
            bits.first() == Some(&4)
        } else {
            algorithm == &*alg_id::ED25519 && bits.len() == 32
        };
        Ok(Self { is_supported, algorithm: algorithm.to_vec(), bits })
    }

    /// Checks that this key signed a certificate. The provider knows neither SHA-1 nor MD5.
    pub fn verify(&self, signature: &Signature) -> Result<(), SignatureError> {
        if !self.is_supported {
            return Err(SignatureError::Key);
        }
        let all = crate::provider().signature_verification_algorithms.all;
        let named = all.iter().filter(|it| *it.signature_alg_id() == *signature.algorithm);
        match named.copied().collect::<Vec<_>>().as_slice() {
            [] => Err(SignatureError::Algorithm),
            named if self.signed(named, &signature.message, &signature.value) => Ok(()),
            _ => Err(SignatureError::Mismatch),
        }
    }

    /// Whether the signature holds under one of the algorithms that suits this key.
    pub fn signed(
        &self,
        algorithms: &[&dyn SignatureVerificationAlgorithm],
        message: &[u8],
        signature: &[u8],
    ) -> bool {
        let mut suitable =
            algorithms.iter().filter(|it| *it.public_key_alg_id() == *self.algorithm);
        suitable.any(|it| it.verify_signature(&self.bits, message, signature).is_ok())
    }
}
