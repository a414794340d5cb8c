//! Distinguished names, decoded to the same text as kube-apiserver decodes them.

use x509_parser::asn1_rs::{Any, Oid, Tag};

use super::{Malformed, NOT_DER, children, is_primitive, sequence};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    /// Issuers are matched to subjects by these bytes, with no normalisation.
    pub der: Vec<u8>,
    attributes: Vec<(Vec<u8>, String)>,
}

impl Name {
    pub fn parse(der: &[u8]) -> Result<Self, Malformed> {
        let mut attributes = Vec::new();
        for set in sequence(der)? {
            for attribute in children(&set, Tag::Set)? {
                let [kind, value] = &children(&attribute, Tag::Sequence)?[..] else {
                    return Err(NOT_DER);
                };
                if kind.tag() != Tag::Oid || !is_primitive(kind) {
                    return Err(NOT_DER);
                }
                let value = text(value).ok_or("its subject or issuer holds an invalid string")?;
                attributes.push((kind.data.to_vec(), value));
            }
        }
        Ok(Self { der: der.to_vec(), attributes })
    }

    /// Every value of one attribute, in the order of the encoding.
    pub fn values(&self, kind: &Oid) -> impl Iterator<Item = &str> {
        let of_kind = self.attributes.iter().filter(|(found, _)| found == kind.as_bytes());
        of_kind.map(|(_, value)| value.as_str())
    }
}

fn text(value: &Any) -> Option<String> {
    if !is_primitive(value) {
        return None;
    }
    let bytes = value.data;
    let latin1_if = |allowed: fn(&u8) -> bool| {
        bytes.iter().all(allowed).then(|| bytes.iter().copied().map(char::from).collect())
    };
    match value.tag() {
        Tag::Utf8String => String::from_utf8(bytes.to_vec()).ok(),
        // `*` and `&` are not in the standard's alphabet, but Go lets them pass.
        Tag::PrintableString => {
            latin1_if(|byte| byte.is_ascii_alphanumeric() || b" '()+,-./:=?*&".contains(byte))
        }
        Tag::Ia5String => latin1_if(u8::is_ascii),
        Tag::NumericString => latin1_if(|byte| byte.is_ascii_digit() || *byte == b' '),
        Tag::T61String => latin1_if(|_| true),
        Tag::BmpString => {
            let (units, []) = bytes.as_chunks::<2>() else { return None };
            let units = units.strip_suffix(&[[0, 0]]).unwrap_or(units);
            let character = |unit: &[u8; 2]| match u16::from_be_bytes(*unit) {
                0xfdd0..=0xfdef | 0xfffe.. => None,
                point => char::from_u32(point.into()),
            };
            units.iter().map(character).collect()
        }
        _ => None,
    }
}
