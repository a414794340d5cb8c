//! The handshake's half of client authentication: proof that the client holds its key.

use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, PeerMisbehaved,
    SignatureScheme,
};

use crate::x509::{self, Malformed, key::PublicKey};

/// Asks for a certificate and accepts any, or none, so that a foreign certificate does not shut
/// out a valid token. **A finished handshake says nothing about trust**: pass the peer's chain to
/// [`ClientCa::verify`](super::ClientCa::verify).
#[derive(Debug)]
pub struct AnyClientCertificate {
    algorithms: WebPkiSupportedAlgorithms,
}

impl AnyClientCertificate {
    pub fn new() -> Self {
        Self { algorithms: crate::provider().signature_verification_algorithms }
    }
}

impl Default for AnyClientCertificate {
    fn default() -> Self {
        Self::new()
    }
}

// rustls's own signature checks parse the certificate with webpki, which refuses version 1, so
// both of ours start from the bare key.
impl ClientCertVerifier for AnyClientCertificate {
    fn client_auth_mandatory(&self) -> bool {
        false
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _leaf: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        // ML-DSA is in the provider's list, but is defined for TLS 1.3 only.
        use SignatureScheme::{ML_DSA_44, ML_DSA_65, ML_DSA_87};
        let mut offered = self.algorithms.mapping.iter();
        let (_, algorithms) = offered
            .find(|(scheme, _)| *scheme == signed.scheme)
            .filter(|(scheme, _)| !matches!(*scheme, ML_DSA_44 | ML_DSA_65 | ML_DSA_87))
            .ok_or(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme)?;
        let leaf = x509::envelope(leaf).map_err(bad_encoding)?;
        let key = PublicKey::parse(leaf.public_key()).map_err(bad_encoding)?;
        if key.signed(algorithms, message, signed.signature()) {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = x509::envelope(leaf).map_err(bad_encoding)?.tbs_certificate.subject_pki.raw;
        verify_tls13_signature_with_raw_key(message, &key.into(), signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn bad_encoding(_: Malformed) -> Error {
    CertificateError::BadEncoding.into()
}
