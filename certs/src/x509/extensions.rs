//! What a certificate's extensions permit. The set that counts as understood is Go's.

use std::collections::HashSet;

use x509_parser::asn1_rs::oid;
use x509_parser::extensions::{ParsedExtension, X509Extension};

use super::Malformed;
use super::constraints::Constraints;
use super::names::AltName;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extensions {
    pub is_ca: bool,
    pub max_intermediates: Option<u32>,
    pub forbids_signing: bool,
    pub forbids_client_auth: bool,
    /// Whether the verdict would depend on the policy tree of RFC 5280, which we do not build.
    pub needs_policy_tree: bool,
    pub key_id: Option<Vec<u8>>,
    pub issuer_key_id: Option<Vec<u8>>,
    pub alt_names: Vec<AltName>,
    pub constraints: Option<Constraints>,
    /// The identifier of a critical extension that is not understood.
    pub unhandled: Option<String>,
}

impl Extensions {
    pub fn parse(all: &[X509Extension]) -> Result<Self, Malformed> {
        let (mut facts, mut seen) = (Self::default(), HashSet::new());
        for extension in all {
            if !seen.insert(extension.oid.as_bytes()) {
                return Err("it repeats an extension");
            }
            if !facts.absorb(extension)? && extension.critical {
                facts.unhandled = Some(extension.oid.to_id_string());
            }
        }
        Ok(facts)
    }

    /// Records one extension, and says whether all of it was understood.
    fn absorb(&mut self, extension: &X509Extension) -> Result<bool, Malformed> {
        use ParsedExtension as E;
        match extension.parsed_extension() {
            E::SubjectKeyIdentifier(_)
            | E::AuthorityKeyIdentifier(_)
            | E::AuthorityInfoAccess(_)
                if extension.critical =>
            {
                return Err("a key identifier or its authority information is marked critical");
            }
            E::SubjectKeyIdentifier(id) => self.key_id = Some(id.0.to_vec()),
            E::AuthorityKeyIdentifier(authority) => {
                self.issuer_key_id = authority.key_identifier.as_ref().map(|id| id.0.to_vec());
            }
            E::BasicConstraints(basic) => {
                self.is_ca = basic.ca;
                self.max_intermediates = basic.path_len_constraint;
            }
            E::KeyUsage(usage) => self.forbids_signing = usage.flags != 0 && !usage.key_cert_sign(),
            E::ExtendedKeyUsage(usage) => {
                let is_empty = extension.value == [0x30, 0];
                self.forbids_client_auth = !(usage.client_auth || usage.any || is_empty);
            }
            E::SubjectAlternativeName(names) => {
                for name in &names.general_names {
                    self.alt_names.extend(AltName::parse(name)?);
                }
                return Ok(!self.alt_names.is_empty());
            }
            E::NameConstraints(parsed) => {
                let constraints = Constraints::parse(parsed, extension.value)?;
                return Ok(!self.constraints.insert(constraints).has_unknown_kinds);
            }
            E::CertificatePolicies(policies) => {
                let mut seen = HashSet::new();
                if !policies.iter().all(|policy| seen.insert(policy.policy_id.as_bytes())) {
                    return Err("it repeats a policy");
                }
            }
            E::PolicyConstraints(constraints) => {
                self.needs_policy_tree |= constraints.require_explicit_policy.is_some();
            }
            E::PolicyMappings(list) => {
                let any = oid!(2.5.29.32.0);
                self.needs_policy_tree |= list.mappings.iter().any(|mapping| {
                    mapping.issuer_domain_policy == any || mapping.subject_domain_policy == any
                });
            }
            E::AuthorityInfoAccess(_) | E::CRLDistributionPoints(_) | E::InhibitAnyPolicy(_) => {}
            _ if must_parse(extension) => return Err("one of its extensions cannot be read"),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Whether it is one of the extensions above, so that skipping it could lift a restriction.
fn must_parse(extension: &X509Extension) -> bool {
    const UNDER_2_5_29: [u8; 12] = [14, 15, 17, 19, 30, 31, 32, 33, 35, 36, 37, 54];
    matches!(extension.oid.as_bytes(), [0x55, 0x1d, arc] if UNDER_2_5_29.contains(arc))
        || extension.oid == oid!(1.3.6.1.5.5.7.1.1)
}
