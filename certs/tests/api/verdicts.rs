//! Which client chains are trusted, and until when.

use std::time::{Duration, SystemTime};

use rcgen::{CertificateParams, KeyPair};
use tenantgate_certs::client::{ClientCa, ClientError, Role};

use crate::chains::{self, Case};
use crate::openssl::{CA, CLIENT, DAY, Made, request};

#[test]
fn extensions_restrict_a_chain_as_in_go() {
    check(chains::by_extensions());
}

#[test]
fn name_constraints_bind_alternative_names() {
    check(chains::by_names());
}

#[test]
fn weak_keys_and_signatures_are_refused() {
    check(chains::by_algorithms());
}

#[test]
fn any_path_to_the_bundle_will_do() {
    check(chains::by_shape());
}

#[test]
fn nothing_is_trusted_by_default() {
    let (chain, now) = ([request("/CN=owner", CA).self_signed().der()], SystemTime::now());
    assert_eq!(ClientCa::default().verify(&chain, now), Err(ClientError::UnknownAuthority));
    assert_eq!(ClientCa::default().verify(&[], now), Err(ClientError::NoCertificate));
}

#[test]
fn a_chain_lasts_as_long_as_its_shortest_link() {
    for short in [Role::Leaf, Role::Intermediate, Role::Root] {
        let days = |role| if role == short { "-days 2" } else { "-days 9" };
        let root = request("/CN=root", CA).flags(days(Role::Root)).self_signed();
        let middle = request("/CN=middle", CA).flags(days(Role::Intermediate)).signed_by(&root);
        let leaf = request("/CN=owner", CLIENT).flags(days(Role::Leaf)).signed_by(&middle);
        let at = |time| root.trusted().verify(&[leaf.der(), middle.der()], time);
        let now = SystemTime::now();
        let end = at(now).unwrap().valid_until();
        assert!(now + DAY < end && end <= now + 2 * DAY);
        assert!(at(end).is_ok());
        assert_eq!(at(end + Duration::from_millis(1)), Err(ClientError::Expired(short)));
        assert_eq!(at(now - DAY), Err(ClientError::NotYetValid(Role::Leaf)));
    }
}

#[test]
fn a_renewed_root_outlasts_the_one_beside_it() {
    let old = request("/CN=root", CA).flags("-days 1").self_signed();
    let new = request("/CN=root", CA).key(&old.key).self_signed();
    let chain = [request("/CN=owner", CLIENT).signed_by(&old).der()];
    for bundle in [[&*old.cert, &new.cert], [&*new.cert, &old.cert]] {
        let (ca, now) =
            (ClientCa::from_pem(bundle.concat().as_bytes()).unwrap(), SystemTime::now());
        assert!(ca.verify(&chain, now).unwrap().valid_until() > now + 20 * DAY);
    }
}

#[test]
fn the_search_gives_up_after_a_hundred_candidates() {
    let namesake = || {
        let key = KeyPair::generate().unwrap();
        CertificateParams::default().self_signed(&key).unwrap().der().clone()
    };
    let chain: Vec<_> = std::iter::repeat_with(namesake).take(102).collect();
    let verdict = |chain| ClientCa::default().verify(chain, SystemTime::now());
    assert_eq!(verdict(&chain[..101]), Err(ClientError::UnknownAuthority));
    assert_eq!(verdict(&chain), Err(ClientError::TooComplex));
}

#[test]
fn no_damaged_copy_of_a_certificate_is_trusted() {
    let root = request("/CN=root", CA).self_signed();
    let extensions = "subjectAltName=URI:a://b/c,IP:::1\nnameConstraints=excluded;DNS:a.test";
    let good = request("/O=dev/CN=owner", extensions).signed_by(&root).der().to_vec();
    let (ca, now) = (root.trusted(), SystemTime::now());
    let trusts = |der: &[u8]| ca.verify(&[der.into()], now).is_ok();
    assert!(trusts(&good));
    assert!(!trusts(&[&good[..], &[0]].concat()));
    assert!(ca.verify(&[good[..].into(), good[1..].into()], now).is_err());
    for at in 0..good.len() {
        assert!(!trusts(&good[..at]), "cut at {at}");
        for bit in 0..8 {
            let mut damaged = good.clone();
            damaged[at] ^= 1 << bit;
            assert!(!trusts(&damaged), "bit {bit} of byte {at}");
        }
    }
}

fn check(cases: Vec<Case>) {
    for Case { name, root, chain, refusal } in cases {
        let chain: Vec<_> = chain.iter().map(Made::der).collect();
        assert_eq!(root.trusted().verify(&chain, SystemTime::now()).err(), refusal, "{name}");
    }
}
