//! The user that a trusted certificate names.

use tenantgate_certs::client::ClientError;

use crate::openssl::{CA, V1, request, run};

#[test]
fn the_subject_gives_name_groups_and_uid() {
    let root = request("/CN=root", CA).self_signed();
    let rows: [(_, Result<(_, &[&str], _), _>); 6] = [
        ("/CN=owner", Ok(("owner", &[], None))),
        ("/O=z/OU=unit/O=a/CN=owner/O=z", Ok(("owner", &["z", "a", "z"], None))),
        ("/CN=first/O=a+O=b/CN=last", Ok(("last", &["a", "b"], None))),
        ("/CN=owner/UID=other/kubeUID=42", Ok(("owner", &[], Some("42")))),
        ("/CN=owner/kubeUID=1/kubeUID=2", Err(ClientError::BadUid)),
        ("/O=system:masters", Err(ClientError::NoCommonName)),
    ];
    for (subject, expected) in rows {
        let verdict = root.judge(&request(subject, V1).signed_by(&root));
        match (verdict, expected) {
            (Ok(user), Ok((name, groups, uid))) => {
                assert_eq!((user.name(), user.uid()), (name, uid), "{subject}");
                assert_eq!(user.groups(), groups, "{subject}");
            }
            (verdict, expected) => assert_eq!(verdict.err(), expected.err(), "{subject}"),
        }
    }
}

#[test]
fn an_empty_name_or_uid_is_refused() {
    use rcgen::DnType::{CommonName, CustomDnType};
    let uid = CustomDnType(vec![1, 3, 6, 1, 4, 1, 57683, 2]);
    for (kind, refusal) in [(CommonName, ClientError::NoCommonName), (uid, ClientError::BadUid)] {
        let mut params = rcgen::CertificateParams::default();
        params.distinguished_name.push(kind, "");
        let cert = params.self_signed(&rcgen::KeyPair::generate().unwrap()).unwrap().pem();
        let pinned = crate::openssl::Made { cert, key: String::new() };
        assert_eq!(pinned.judge(&pinned), Err(refusal));
    }
}

#[test]
fn every_string_type_reads_as_the_same_text() {
    let root = request("/CN=root", CA).self_signed();
    // These masks choose UTF8String, T61String and BMPString.
    for mask in ["utf8only", "nombstr", "MASK:0x800"] {
        let leaf = request("/CN=zoë/O=plain", V1).string_mask(mask).signed_by(&root);
        let user = root.judge(&leaf).unwrap();
        assert_eq!((user.name(), &*user.groups()[0]), ("zoë", "plain"), "{mask}");
    }
}

#[test]
fn the_credential_id_is_the_fingerprint() {
    let root = request("/CN=root", CA).self_signed();
    let leaf = request("/CN=owner", V1).signed_by(&root);
    let printed = run("x509 -in leaf -noout -fingerprint -sha256", &[("leaf", &leaf.cert)]);
    let hex = printed.trim().split_once('=').unwrap().1.replace(':', "").to_lowercase();
    assert_eq!(root.judge(&leaf).unwrap().credential_id(), format!("X509SHA256={hex}"));
}
