//! Bundles and key pairs as they arrive in files.

use tenantgate_certs::PemError;
use tenantgate_certs::client::ClientCa;
use tenantgate_certs::serving::{KeyPair, KeyPairError};

use crate::openssl::{CA, ED25519, P256, P384, P521, RSA, V1, new_key, request, run};

#[test]
fn an_untidy_bundle_reads_like_a_clean_one() {
    let [first, second] = ["/CN=a", "/CN=b"].map(|name| request(name, CA).self_signed());
    let (a, b, key) = (&first.cert, &second.cert, &first.key);
    let clean = ClientCa::from_pem(format!("{a}{b}").as_bytes()).unwrap();
    assert_ne!(clean, first.trusted());
    for file in [
        format!("{a}{b}").replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{a}\u{feff}{b}").into_bytes(),
        format!("# -----BEGIN CERTIFICATE-----\n{a}\nsubject=b\n{}", b.trim()).into_bytes(),
        format!("{key}{a}-----BEGIN X-----\nAA==\n-----END X-----\n{b}{a}").into_bytes(),
        [b"Latin-1: \xe9\n", a.as_bytes(), b.as_bytes()].concat(),
    ] {
        assert_eq!(ClientCa::from_pem(&file).as_ref(), Ok(&clean));
    }
}

#[test]
fn a_broken_bundle_names_the_cause() {
    let good = request("/CN=a", CA).self_signed().cert;
    let with =
        |body| format!("{good}-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----");
    let not_der = PemError::Certificate { position: 2, cause: "it is not X.509 in DER" };
    for (file, cause) in [
        (String::new(), PemError::NoCertificate),
        (format!("{good}{}", &good[..100]), PemError::Unterminated),
        (format!("{}{good}", good.trim()), PemError::MisplacedMarker),
        (format!("{good}  {good}"), PemError::MisplacedMarker),
        (with("!!!!"), PemError::Body),
        (with("AAAA"), not_der),
    ] {
        assert_eq!(ClientCa::from_pem(file.as_bytes()), Err(cause));
    }
    assert_eq!(ClientCa::from_pem(b"\xff\xfe-\0-\0"), Err(PemError::Utf16));
}

#[test]
fn a_key_loads_in_every_format_but_only_with_its_own_certificate() {
    for kind in [RSA, P256, P384, P521, ED25519] {
        let (key, other) = (new_key(kind), new_key(kind));
        for extensions in [V1, CA] {
            let cert = request("/CN=a", extensions).key(&key).self_signed().cert;
            let clean = load(&cert, &key).unwrap();
            let both = format!("\u{feff}{key}{cert}").replace('\n', "\r\n");
            assert_eq!(load(&both, &both).as_ref(), Ok(&clean));
            assert_eq!(load(&cert, &other), Err(KeyPairError::Mismatch), "{kind}");
            if kind != ED25519 {
                let traditional = run("pkey -in key -traditional", &[("key", &key)]);
                assert_eq!(load(&cert, &traditional), Ok(clean), "{kind}");
            }
        }
    }
}

#[test]
fn an_unusable_key_names_the_cause() {
    let made = request("/CN=a", CA).self_signed();
    let encrypt = |format| {
        run(&format!("pkey -in key -aes128 -passout pass:test {format}"), &[("key", &made.key)])
    };
    for (key, cause) in [
        (encrypt(""), KeyPairError::Key(PemError::EncryptedKey)),
        (encrypt("-traditional"), KeyPairError::Key(PemError::EncryptedKey)),
        (made.cert.clone(), KeyPairError::Key(PemError::NoKey)),
        (made.key.replace('\n', " "), KeyPairError::Key(PemError::Unterminated)),
        (new_key("RSA -pkeyopt rsa_keygen_bits:1024"), KeyPairError::UnsupportedKey),
    ] {
        assert_eq!(load(&made.cert, &key), Err(cause));
    }
}

fn load(cert: &str, key: &str) -> Result<KeyPair, KeyPairError> {
    KeyPair::from_pem(cert.as_bytes(), key.as_bytes())
}
