//! The chain that a forwarded header yields.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use tenantgate_certs::xfcc::{MAX_LENGTH, XfccError::*, parse};

use crate::openssl::{CA, CLIENT, request, run};

#[test]
fn a_header_yields_one_chain_or_says_why_not() {
    // A plus sign is left as it is, and must not be read as a space.
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'=');
    let issuer = request("/CN=issuer", CA).self_signed();
    let leaf = request("/CN=shop-owner", CLIENT).signed_by(&issuer);
    let [cert, ca] = [&leaf, &issuer].map(|it| utf8_percent_encode(&it.cert, ESCAPED).to_string());
    let printed = run("x509 -in leaf -noout -fingerprint -sha256", &[("leaf", &leaf.cert)]);
    let hash = printed.trim().split_once('=').unwrap().1.replace(':', "");
    let (alone, both) = (|| Ok(vec![leaf.der()]), || Ok(vec![leaf.der(), issuer.der()]));
    let rows = [
        (cert.clone(), alone()),
        (format!("{cert}{ca}"), both()),
        (format!("Cert={cert}"), alone()),
        (format!(r#"By=spiffe://a/b;hash={hash}; CERT="{cert}";URI=;DNS=a;DNS=b"#), alone()),
        (format!(r#"Hash={};Cert="{cert}";Chain="{cert}{ca}""#, hash.to_lowercase()), both()),
        (format!(r#"Chain="{cert}{ca}""#), both()),
        (format!(r#"Chain="{ca}";Cert="{cert}""#), both()),
        (format!(r#"Subject="CN=a\";Cert={ca},O=b\\";Cert="{cert}""#), alone()),
        (format!(r#"Cert="{ca}",Cert="{cert}""#), Err(SeveralElements)),
        (format!("By=a,Cert={cert}"), Err(SeveralElements)),
        (format!("{ca}, {cert}"), Err(SeveralElements)),
        (format!("Cert={cert};cert={ca}"), Err(Repeated("Cert"))),
        (format!("Hash={hash};Cert={ca}"), Err(WrongHash)),
        (format!("Hash=;Cert={cert}"), Err(WrongHash)),
        (format!(r#"Hash={hash};Subject="CN=shop-owner""#), Err(NoCertificate)),
        (String::new(), Err(NoCertificate)),
        (format!(r#"Cert="{cert}"#), Err(Quoting)),
        (format!(r#"Cert="{cert}"x"#), Err(Quoting)),
        (format!(r#"URI=a"b;Cert={cert}"#), Err(Quoting)),
        ("Cert=shop-owner".into(), Err(NotPem("Cert"))),
        (cert[..100].into(), Err(NotPem("the value"))),
        ("shop-owner".into(), Err(NotPairs)),
        (format!("Cert={cert};By={}", "a".repeat(MAX_LENGTH)), Err(TooLong)),
    ];
    for (header, expected) in rows {
        assert_eq!(parse(header.as_bytes()), expected, "{header}");
    }
}
