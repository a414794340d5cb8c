//! The functions of Sprig, Sprout and Helm that are left out, so that a refusal can say why.

/// Names separated by spaces, and the reason.
pub const OMITTED: [(&str, &str); 8] = [
    ("env expandenv expandEnv", "it would read the server's environment"),
    ("getHostByName", "it would reach the network"),
    (
        "include tpl lookup",
        "it is part of Helm's charts; use `template` and a replication's `context`",
    ),
    ("bcrypt htpasswd derivePassword", "it is slow by design, which no budget can allow a tenant"),
    (
        "genPrivateKey buildCustomCert genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey",
        "each rendering would replace the key or certificate; use a certificate controller",
    ),
    ("call", "no value is a function"),
    ("hasField", "it takes a Go struct; use `hasKey`"),
    (
        "parseIP parseMAC parseCIDR ipVersion ipIsLoopback ipIsGlobalUnicast ipIsMulticast ipIsPrivate ipIncrement ipDecrement cidrContains cidrSize cidrRangeList cidrFirst cidrLast cidrOverlap",
        "it is in Sprout's network registry, which Capsule does not offer either",
    ),
];

pub(in crate::template) fn reason(name: &str) -> Option<&'static str> {
    let row = OMITTED.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    row.map(|(_, reason)| *reason)
}
