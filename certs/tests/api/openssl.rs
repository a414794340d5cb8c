//! Makes certificates with the `openssl` command, as people do. rcgen can neither write version 1
//! nor repeat an attribute.

use std::process::Command;
use std::time::{Duration, SystemTime};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tenantgate_certs::client::{ClientCa, ClientError, VerifiedClient};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);
pub const CA: &str = "basicConstraints=critical,CA:TRUE";
pub const CLIENT: &str = "extendedKeyUsage=clientAuth";
/// No extensions make a version 1 certificate.
pub const V1: &str = "";

pub const P256: &str = "EC -pkeyopt ec_paramgen_curve:P-256";
pub const P384: &str = "EC -pkeyopt ec_paramgen_curve:P-384";
pub const P521: &str = "EC -pkeyopt ec_paramgen_curve:P-521";
pub const RSA: &str = "RSA -pkeyopt rsa_keygen_bits:2048";
pub const ED25519: &str = "ED25519";

#[derive(Clone)]
pub struct Made {
    pub cert: String,
    pub key: String,
}

pub struct Request {
    subject: String,
    extensions: String,
    key: String,
    flags: String,
    string_mask: &'static str,
}

/// `extensions` are lines of an OpenSSL configuration section.
pub fn request(subject: &str, extensions: &str) -> Request {
    Request {
        subject: subject.into(),
        extensions: extensions.into(),
        key: rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap().serialize_pem(),
        flags: String::new(),
        string_mask: "utf8only",
    }
}

impl Request {
    pub fn key(self, key: &str) -> Self {
        Self { key: key.into(), ..self }
    }

    pub fn flags(self, flags: &str) -> Self {
        Self { flags: flags.into(), ..self }
    }

    pub fn string_mask(self, string_mask: &'static str) -> Self {
        Self { string_mask, ..self }
    }

    pub fn self_signed(self) -> Made {
        self.make("", &[])
    }

    pub fn signed_by(self, ca: &Made) -> Made {
        self.make("-CA ca -CAkey ca-key", &[("ca", &ca.cert), ("ca-key", &ca.key)])
    }

    fn make(self, signer: &str, files: &[(&str, &str)]) -> Made {
        let Self { subject, extensions, key, flags, string_mask } = self;
        let config = format!(
            "oid_section=oids\n[oids]\nkubeUID=1.3.6.1.4.1.57683.2\n\
             [req]\ndistinguished_name=dn\nstring_mask={string_mask}\n[dn]\n[ext]\n{extensions}\n"
        );
        let version = match extensions.as_str() {
            // From 3.2 on, OpenSSL writes version 1 only when told to.
            V1 if run("list -options req", &[]).contains("x509v1") => "-x509v1",
            V1 => "",
            _ => "-extensions ext",
        };
        let cert = run(
            &format!(
                "req -new -x509 -utf8 -config config -key key -subj {subject} {version} {signer} {flags}"
            ),
            &[files, &[("config", &config), ("key", &key)]].concat(),
        );
        let made = Made { cert, key };
        let der = made.der();
        let (_, parsed) = x509_parser::parse_x509_certificate(&der).unwrap();
        assert_eq!(parsed.version().0 == 0, extensions == V1, "version of {subject}");
        made
    }
}

impl Made {
    pub fn der(&self) -> CertificateDer<'static> {
        CertificateDer::from_pem_slice(self.cert.as_bytes()).unwrap()
    }

    pub fn trusted(&self) -> ClientCa {
        ClientCa::from_pem(self.cert.as_bytes()).unwrap()
    }

    /// The verdict, now, of a bundle that holds only this certificate.
    pub fn judge(&self, leaf: &Made) -> Result<VerifiedClient, ClientError> {
        self.trusted().verify(&[leaf.der()], SystemTime::now())
    }
}

pub fn new_key(kind: &str) -> String {
    run(&format!("genpkey -algorithm {kind}"), &[])
}

/// Runs `openssl` in a fresh directory that holds `files`, and returns what it printed.
pub fn run(arguments: &str, files: &[(&str, &str)]) -> String {
    let dir = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(dir.path().join(name), content).unwrap();
    }
    let mut command = Command::new("openssl");
    let output = command.args(arguments.split_whitespace()).current_dir(&dir).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
