//! Our own CA, and the certificates that it signs.

use std::collections::BTreeSet;

use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, Error, ExtendedKeyUsagePurpose,
    IsCa, Issuer, KeyPair, KeyUsagePurpose, PKCS_ECDSA_P256_SHA256, PublicKeyData,
};
use time::{Duration, OffsetDateTime};

use super::host::Host;
use crate::pem_file;
use crate::x509::{self, Certificate};

pub(super) const CA_LIFE: Duration = Duration::days(3650);

pub(super) struct Authority {
    pub certificate: Certificate,
    issuer: Issuer<'static, KeyPair>,
}

impl Authority {
    pub fn generate(now: OffsetDateTime) -> Result<Self, Error> {
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        let params = authority_params(&key, now);
        let certificate = parse(&params.self_signed(&key)?)?;
        Ok(Self { certificate, issuer: Issuer::new(params, key) })
    }

    /// The CA of `bundle` that the key belongs to.
    pub fn find(bundle: &[Certificate], key_pem: &str) -> Option<Self> {
        let key = KeyPair::try_from(&pem_file::private_key(key_pem.as_bytes()).ok()?).ok()?;
        let public = key.subject_public_key_info();
        let has_key = |it: &&Certificate| {
            x509::envelope(&it.der).is_ok_and(|parsed| parsed.public_key().raw == public)
        };
        let usable = bundle.iter().filter(|it| it.may_sign() && it.key.is_supported);
        let certificate = usable.filter(has_key).max_by_key(|it| it.not_after)?.clone();
        let issuer = Issuer::from_ca_cert_der(&certificate.der.as_slice().into(), key).ok()?;
        Some(Self { certificate, issuer })
    }

    pub fn key_pem(&self) -> String {
        self.issuer.key().serialize_pem()
    }

    pub fn signed(&self, certificate: &Certificate) -> bool {
        certificate.issuer == self.certificate.subject
            && self.certificate.key.verify(&certificate.signature).is_ok()
    }

    /// A new CA, and a copy of its certificate signed by this one. Served after the leaf, the copy
    /// lets a client that knows only this CA connect until this CA ends.
    pub fn successor(&self, now: OffsetDateTime) -> Result<(Self, Certificate), Error> {
        let next = Self::generate(now)?;
        let mut params = authority_params(next.issuer.key(), now);
        params.not_after = self.certificate.not_after.into();
        let bridge = parse(&params.signed_by(next.issuer.key(), &self.issuer)?)?;
        Ok((next, bridge))
    }

    /// A serving certificate, and its new key as PEM.
    pub fn issue(
        &self,
        hosts: &BTreeSet<Host>,
        now: OffsetDateTime,
    ) -> Result<(Certificate, String), Error> {
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        let mut params = params("tenantgate".into(), now, LEAF_LIFE);
        params.is_ca = IsCa::ExplicitNoCa;
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.subject_alt_names = hosts.iter().map(Host::to_san).collect::<Result<_, _>>()?;
        Ok((parse(&params.signed_by(&key, &self.issuer)?)?, key.serialize_pem()))
    }
}

const LEAF_LIFE: Duration = Duration::days(365);
/// Enough for a client whose clock is set to the wrong time zone.
const BACKDATE: Duration = Duration::days(1);

fn authority_params(key: &KeyPair, now: OffsetDateTime) -> CertificateParams {
    // Generations share a bundle, and some clients try only the first CA of a given name.
    let id = CertificateParams::default().key_identifier(key);
    let suffix: String = id.iter().take(4).map(|byte| format!("{byte:02x}")).collect();
    let mut params = params(format!("tenantgate-ca-{suffix}"), now, CA_LIFE);
    // A client that knows only this CA reaches its successor as one intermediate.
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(1));
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    params
}

fn params(common_name: String, now: OffsetDateTime, life: Duration) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, common_name);
    params.not_before = now.saturating_sub(BACKDATE);
    params.not_after = now.saturating_add(life);
    // OpenSSL's strict mode, which Python turns on by default, demands it.
    params.use_authority_key_identifier_extension = true;
    params
}

fn parse(made: &rcgen::Certificate) -> Result<Certificate, Error> {
    Certificate::parse(made.der()).map_err(|_| Error::CouldNotParseCertificate)
}
