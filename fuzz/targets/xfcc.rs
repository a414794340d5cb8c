//! A forwarded certificate is the one that the ingress saw, whatever text the client chose.
//! The input is tried as a header, as a part of one, and as a certificate.

#![cfg_attr(not(test), no_main)]

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tenantgate_certs::xfcc::{self, XfccError};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// The parser does not look inside a certificate, so any bytes stand for one.
const LEAF: &[u8] = b"the client";
const LEAF_SHA256: &str = "3d2dec7735de6d7cc8b81e851e74080b3f69a206415df151616453efa0c09a38";

/// Whether the input was accepted as a header. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    // Leaves room for the longest header that is built from it.
    let input = &input[..input.len().min(xfcc::MAX_LENGTH / 16)];
    let leaf = encoded(&[LEAF]);
    let only_leaf = Ok(vec![LEAF.to_vec()]);

    // An ingress that appends keeps what the client sent, which must not hide the comma.
    for appended in [format!(",Hash={LEAF_SHA256};Cert=\"{leaf}\""), format!(",{leaf}")] {
        assert!(parse(&[input, appended.as_bytes()].concat()).is_err());
    }

    let subject = String::from_utf8_lossy(input).replace('\\', r"\\").replace('"', "\\\"");
    assert_eq!(parse(format!("Subject=\"{subject}\";Cert=\"{leaf}\"").as_bytes()), only_leaf);

    // Envoy writes alternative names unquoted, so they can spell further pairs.
    for key in ["Cert", "Chain"] {
        let ours = format!("Hash={LEAF_SHA256};{key}=\"{leaf}\";URI=");
        if let Ok(chain) = parse(&[ours.as_bytes(), input].concat()) {
            assert_eq!(chain[0], LEAF);
        }
    }

    if !input.is_empty() && input != LEAF {
        let (chain, expected) = (encoded(&[LEAF, input]), Ok(vec![LEAF.to_vec(), input.to_vec()]));
        assert_eq!(parse(chain.as_bytes()), expected);
        assert_eq!(parse(format!("Cert=\"{leaf}\";Chain=\"{chain}\"").as_bytes()), expected);
    }

    let Ok(chain) = parse(input) else { return false };
    assert!(!chain.is_empty());
    assert_eq!(parse(encoded(&chain).as_bytes()), Ok(chain));
    true
}

/// URL-encoded PEM.
pub fn encoded(chain: &[impl AsRef<[u8]>]) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
    let blocks = chain.iter().map(|certificate| {
        let body = BASE64_STANDARD.encode(certificate);
        format!("-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n")
    });
    utf8_percent_encode(&blocks.collect::<String>(), ESCAPED).to_string()
}

fn parse(header: &[u8]) -> Result<Vec<Vec<u8>>, XfccError> {
    Ok(xfcc::parse(header)?.iter().map(|certificate| certificate.to_vec()).collect())
}
