//! A throwaway certificate authority.

use anyhow::{Result, ensure};
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, PublicKeyData, SignatureAlgorithm, SigningKey,
};

use crate::Credential;

pub struct Authority {
    params: CertificateParams,
    key: KeyPair,
    pem: String,
}

impl Authority {
    pub fn new(name: &str) -> Result<Self> {
        let mut params = named(name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::DigitalSignature];
        let key = KeyPair::generate()?;
        let pem = params.self_signed(&key)?.pem();
        Ok(Self { params, key, pem })
    }

    pub fn certificate_pem(&self) -> &str {
        &self.pem
    }

    pub fn key_pem(&self) -> String {
        self.key.serialize_pem()
    }

    /// For signing a certificate that a test has built itself.
    pub fn issuer(&self) -> Issuer<'_, &KeyPair> {
        Issuer::from_params(&self.params, &self.key)
    }

    /// A certificate for `localhost` and 127.0.0.1 and its key, as PEM.
    pub fn serving(&self) -> Result<(String, String)> {
        let mut params = CertificateParams::new(["localhost".to_owned(), "127.0.0.1".to_owned()])?;
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let key = KeyPair::generate()?;
        Ok((params.signed_by(&key, &self.issuer())?.pem(), key.serialize_pem()))
    }

    pub fn client(&self, user: &str, groups: &[&str]) -> Result<Credential> {
        self.client_with(user, groups, |_| {})
    }

    /// A client certificate that `adjust` has made odd: expired, say, or meant for a server.
    pub fn client_with(
        &self,
        user: &str,
        groups: &[&str],
        adjust: impl FnOnce(&mut CertificateParams),
    ) -> Result<Credential> {
        ensure!(groups.len() <= STAND_INS.len(), "too many groups for one certificate");
        let mut params = named(user);
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
        for (arc, group) in STAND_INS.zip(groups) {
            params.distinguished_name.push(DnType::CustomDnType(vec![2, 5, 4, arc.into()]), *group);
        }
        adjust(&mut params);
        let key = KeyPair::generate()?;
        let issuer = Issuer::from_params(&self.params, GroupSigner(&self.key));
        let der = with_organizations(params.signed_by(&key, &issuer)?.der());
        let chain = pem::encode(&pem::Pem::new("CERTIFICATE", der));
        Ok(Credential::certificate(chain, key.serialize_pem()))
    }
}

fn named(common_name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, common_name);
    params
}

/// Kubernetes reads one organization (2.5.4.10) a group, but rcgen keeps one value an attribute.
/// So groups are written as 2.5.4.N for these N, and renamed in the encoded bytes.
const STAND_INS: std::ops::Range<u8> = 112..128;

fn with_organizations(der: &[u8]) -> Vec<u8> {
    const ATTRIBUTE_PREFIX: [u8; 4] = [0x06, 0x03, 0x55, 0x04];
    let mut renamed = der.to_vec();
    for (at, window) in der.windows(5).enumerate() {
        if window[..4] == ATTRIBUTE_PREFIX && STAND_INS.contains(&window[4]) {
            renamed[at + 4] = 10;
        }
    }
    renamed
}

/// Signs a certificate as it will read after the renaming.
struct GroupSigner<'a>(&'a KeyPair);

impl SigningKey for GroupSigner<'_> {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        self.0.sign(&with_organizations(message))
    }
}

impl PublicKeyData for GroupSigner<'_> {
    fn der_bytes(&self) -> &[u8] {
        self.0.der_bytes()
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        self.0.algorithm()
    }
}
