//! The table of client chains and their verdicts.

use tenantgate_certs::client::ClientError::{self, *};
use tenantgate_certs::client::Role::{Intermediate, Leaf, Root};

use crate::openssl::{CA, CLIENT, ED25519, Made, P384, P521, RSA, V1, new_key, request};

pub struct Case {
    pub name: String,
    pub root: Made,
    pub chain: Vec<Made>,
    pub refusal: Option<ClientError>,
}

/// Each row lists extensions from the root down to the leaf.
#[rustfmt::skip]
pub fn by_extensions() -> Vec<Case> {
    let ca = |more: &str| format!("{CA}\n{more}");
    let invalid = |why| Some(Invalid(Leaf, why));
    let unknown = |role, oid: &str| Some(CriticalExtension(role, oid.into()));
    let (server, strange) = ("extendedKeyUsage=serverAuth", "1.2.3.4=critical,DER:0500");
    let explicit = "policyConstraints=requireExplicitPolicy:0";
    let [len0, len1] = [0, 1].map(|n| format!("{CA},pathlen:{n}"));
    vec![
        line(&[CA, CLIENT], None),
        line(&[CA, V1], None),
        line(&[V1, V1], None),
        line(&[CA, CA], None),
        line(&[CA, "keyUsage=keyEncipherment"], None),
        line(&[CA, "extendedKeyUsage=anyExtendedKeyUsage"], None),
        line(&[CA, "extendedKeyUsage=DER:3000"], None),
        line(&[CA, server], Some(NotForClients(Leaf))),
        line(&[CA, "extendedKeyUsage=1.2.3"], Some(NotForClients(Leaf))),
        line(&[CA, &ca(server), CLIENT], Some(NotForClients(Intermediate))),
        line(&[&ca(server), CLIENT], Some(NotForClients(Root))),
        line(&[&ca("extendedKeyUsage=anyExtendedKeyUsage"), &ca(CLIENT), V1], None),
        line(&[CA, V1, CLIENT], Some(NotAnAuthority(Intermediate))),
        line(&[CA, CLIENT, CLIENT], Some(NotAnAuthority(Intermediate))),
        line(&[CA, "basicConstraints=CA:FALSE", CLIENT], Some(NotAnAuthority(Intermediate))),
        line(&[CLIENT, CLIENT], Some(NotAnAuthority(Root))),
        line(&[&ca("keyUsage=digitalSignature"), CLIENT], Some(NotAnAuthority(Root))),
        line(&[CA, &ca("keyUsage=cRLSign"), CLIENT], Some(NotAnAuthority(Intermediate))),
        line(&[&ca("keyUsage=critical,keyCertSign"), CLIENT], None),
        line(&[&len0, CLIENT], None),
        line(&[&len0, CA, CLIENT], Some(PathTooLong(Root))),
        line(&[&len1, &len0, CLIENT], None),
        line(&[CA, &len0, CA, CLIENT], Some(PathTooLong(Intermediate))),
        line(&[CA, "1.2.3.4=DER:0500"], None),
        line(&[CA, strange], unknown(Leaf, "1.2.3.4")),
        line(&[CA, &ca(strange), CLIENT], unknown(Intermediate, "1.2.3.4")),
        line(&[&ca(strange), CLIENT], unknown(Root, "1.2.3.4")),
        line(&[CA, "nsCertType=critical,client"], unknown(Leaf, "2.16.840.1.113730.1.1")),
        line(&[CA, "subjectAltName=critical,RID:1.2.3"], unknown(Leaf, "2.5.29.17")),
        line(&[CA, "subjectAltName=critical,URI:spiffe://a.test/b,URI:urn:x:y"], None),
        line(&[CA, "subjectAltName=otherName:1.2.3;UTF8:owner"], None),
        line(&[CA, "crlDistributionPoints=critical,URI:http://a.test/crl"], None),
        line(&[CA, "authorityInfoAccess=OCSP;URI:http://a.test"], None),
        line(&[CA, "certificatePolicies=critical,1.2.3"], None),
        line(&[&ca(explicit), CLIENT], None),
        line(&[CA, &ca(explicit), CLIENT], Some(UnsupportedPolicy(Intermediate))),
        line(&[CA, "extendedKeyUsage=DER:0500"], invalid("one of its extensions cannot be read")),
        line(&[CA, "certificatePolicies=1.2.3,1.2.3"], invalid("it repeats a policy")),
        line(&[CA, "subjectAltName=DER:30038701ff"], invalid("one of its alternative names cannot be read")),
        line(&[CA, "subjectKeyIdentifier=critical,hash"], invalid("a key identifier or its authority information is marked critical")),
        line(&[&ca("nameConstraints=critical,permitted;RID:1.2.3"), CLIENT], unknown(Root, "2.5.29.30")),
        line(&[&ca("nameConstraints=permitted;RID:1.2.3"), CLIENT], None),
        line(&[&ca("nameConstraints=permitted;DNS:a.test"), CLIENT], None),
        line(&[&ca("nameConstraints=permitted;DNS:a.test"), &ca("subjectAltName=DNS:b.test"), CLIENT], Some(NameConstraints(Root))),
        line(&[CA, &ca("nameConstraints=permitted;DNS:a.test\nsubjectAltName=DNS:b.test"), CLIENT], None),
    ]
}

pub fn by_names() -> Vec<Case> {
    let rows = [
        ("permitted;DNS:a.test", "DNS:a.test,DNS:X.A.test,IP:10.0.0.1", true),
        ("permitted;DNS:a.test", "DNS:a.test,DNS:xa.test", false),
        ("permitted;DNS:a.test,permitted;DNS:b.test", "DNS:b.test", true),
        ("permitted;DNS:.a.test", "DNS:x.a.test", true),
        ("permitted;DNS:.a.test", "DNS:a.test", false),
        ("permitted;DNS:a.test,excluded;DNS:x.a.test", "DNS:y.x.a.test", false),
        ("excluded;DNS:x.a.test", "DNS:y.a.test", true),
        ("excluded;DNS:x.a.test", "DNS:*.a.test", false),
        ("excluded;DNS:a.test", "DNS:a.test.", false),
        ("permitted;IP:10.0.0.0/255.128.0.0", "IP:10.127.0.1", true),
        ("permitted;IP:10.0.0.0/255.128.0.0", "IP:10.128.0.1", false),
        ("permitted;IP:10.0.0.0/255.0.0.0", "IP:a00::1", false),
        ("excluded;IP:fd00::/ff00::", "IP:fd00::1", false),
        ("permitted;email:a.test", "email:x@a.test", true),
        ("permitted;email:a.test", "email:x@b.test", false),
        ("permitted;email:x@a.test", "email:x@A.test", true),
        ("permitted;email:x@a.test", "email:X@a.test", false),
        ("permitted;URI:a.test", "URI:spiffe://a.test:1/x", true),
        ("permitted;URI:a.test", "URI:spiffe://b.test/a.test", false),
        ("excluded;URI:a.test", "URI:urn:x:y", false),
        ("excluded;URI:a.test", "URI:https://10.0.0.1", false),
    ];
    let case = |(constraints, names, allowed): (&str, &str, bool)| {
        let root = format!("{CA}\nnameConstraints=critical,{constraints}");
        let refusal = (!allowed).then_some(NameConstraints(Root));
        line(&[&root, &format!("subjectAltName={names}")], refusal)
    };
    rows.map(case).into()
}

/// Each row has the root's key, the leaf's key, and how the leaf is signed.
pub fn by_algorithms() -> Vec<Case> {
    let [rsa, p384, p521, ed25519] = [RSA, P384, P521, ED25519].map(new_key);
    let short = new_key("RSA -pkeyopt rsa_keygen_bits:1024");
    let p224 = new_key("EC -pkeyopt ec_paramgen_curve:P-224");
    let pss = |salt| format!("-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:{salt}");
    let rows = [
        (&rsa, &p384, "-sha256", None),
        (&rsa, &ed25519, "-sha512", None),
        (&rsa, &p521, &pss(32), None),
        (&p384, &rsa, "-sha256", None),
        (&p521, &rsa, "-sha512", None),
        (&ed25519, &rsa, "", None),
        (&rsa, &p384, &pss(20), Some(UnsupportedSignature(Leaf))),
        (&rsa, &p384, "-sha1", Some(UnsupportedSignature(Leaf))),
        (&rsa, &p384, "-md5", Some(UnsupportedSignature(Leaf))),
        (&p384, &rsa, "-sha1", Some(UnsupportedSignature(Leaf))),
        (&p384, &rsa, "-sha224", Some(UnsupportedSignature(Leaf))),
        (&rsa, &p384, "-set_serial 0", None),
        (&rsa, &p384, "-set_serial -1", Some(Invalid(Leaf, "its serial number is negative"))),
        // kube-apiserver accepts these three; our provider cannot check them.
        (&short, &rsa, "", Some(UnsupportedKey(Root))),
        (&p224, &rsa, "", Some(UnsupportedKey(Root))),
        (&rsa, &short, "", Some(UnsupportedKey(Leaf))),
    ];
    let case = |(row, (root_key, leaf_key, flags, refusal)): (usize, (&String, &String, _, _))| {
        let root = request(&format!("/CN=root-{row}"), CA).key(root_key).self_signed();
        let leaf = request("/CN=owner", CLIENT).key(leaf_key).flags(flags).signed_by(&root);
        Case { name: format!("row {row} {flags}"), root, chain: vec![leaf], refusal }
    };
    rows.into_iter().enumerate().map(case).collect()
}

pub fn by_shape() -> Vec<Case> {
    let root = request("/CN=shape", CA).self_signed();
    let upper = request("/CN=upper", CA).signed_by(&root);
    let lower = request("/CN=lower", CA).signed_by(&upper);
    let deep = request("/CN=owner", CLIENT).signed_by(&lower);
    let namesake = request("/CN=shape", CA).self_signed();
    let foreign = request("/CN=owner", CLIENT).signed_by(&namesake);
    let narrow = format!("{CA}\nextendedKeyUsage=serverAuth");
    let dead_end = request("/CN=upper", &narrow).key(&upper.key).signed_by(&root);
    let looped = request("/CN=upper", CA).key(&upper.key).signed_by(&lower);
    let sha1 = request("/CN=sha1", CA).flags("-sha1").self_signed();
    let under_sha1 = request("/CN=owner", CLIENT).signed_by(&sha1);
    let pinned = request("/CN=pinned", CLIENT).signed_by(&namesake);
    let server = request("/CN=server", "extendedKeyUsage=serverAuth").self_signed();
    let case = |name: &str, root: &Made, chain: &[&Made], refusal| {
        let chain = chain.iter().copied().cloned().collect();
        Case { name: name.into(), root: root.clone(), chain, refusal }
    };
    vec![
        case("in order", &root, &[&deep, &lower, &upper], None),
        case("shuffled, with extras", &root, &[&deep, &root, &upper, &namesake, &lower], None),
        case("a gap", &root, &[&deep, &upper], Some(UnknownAuthority)),
        case("a namesake root", &root, &[&foreign, &namesake], Some(UnknownAuthority)),
        case("trusted, but not first", &root, &[&foreign, &upper], Some(UnknownAuthority)),
        case("a dead end first", &root, &[&deep, &lower, &dead_end, &upper], None),
        case("a loop", &root, &[&deep, &lower, &looped], Some(UnknownAuthority)),
        case("an intermediate as root", &lower, &[&deep], None),
        case("a root's own SHA-1", &sha1, &[&under_sha1], None),
        case("a leaf in the bundle", &pinned, &[&pinned], None),
        case("a server in the bundle", &server, &[&server], Some(NotForClients(Leaf))),
    ]
}

fn line(extensions: &[&str], refusal: Option<ClientError>) -> Case {
    let root = request("/CN=root", extensions[0]).self_signed();
    let mut chain = Vec::new();
    for (depth, extensions) in extensions[1..].iter().enumerate() {
        let next = request(&format!("/CN=depth-{depth}"), extensions);
        chain.insert(0, next.signed_by(chain.first().unwrap_or(&root)));
    }
    Case { name: format!("{extensions:?}"), root, chain, refusal }
}
