//! Self-issued certificates over the years, and between replicas.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::UnixTime;
use tenantgate_certs::provider;
use tenantgate_certs::serving::{IssueError, Issued, renew};

use crate::handshake::{pair, roots};
use crate::openssl::{DAY, run};

#[test]
fn the_leaf_is_reissued_in_its_last_third() {
    let first = step(None, &["a.test"], 0).unwrap();
    assert_eq!(step(Some(&first), &["a.test"], 240), None);
    for late in [245, 400] {
        let second = step(Some(&first), &["a.test"], late).unwrap();
        assert_eq!((&second.ca_cert, &second.ca_key), (&first.ca_cert, &first.ca_key));
        assert_ne!(second.key, first.key);
        assert!(trusts(&first, &second, "a.test", late + 300));
    }
}

#[test]
fn replicas_with_different_names_settle() {
    let (ours, theirs) = (["A.test.", "*.w.test", "::ffff:10.0.0.1"], ["b.test", "0:0::1"]);
    let first = step(None, &ours, 0).unwrap();
    assert!(!trusts(&first, &first, "b.test", 0));
    let second = step(Some(&first), &theirs, 0).unwrap();
    assert_eq!(step(Some(&second), &ours, 0), None);
    assert_eq!(step(Some(&second), &theirs, 0), None);
    for name in ["a.test", "x.w.test", "10.0.0.1", "b.test", "::1"] {
        assert!(trusts(&first, &second, name, 0), "{name}");
    }
}

#[test]
fn a_slow_clock_neither_refuses_nor_replaces_the_certificate() {
    let issued = step(None, &["a.test"], 2).unwrap();
    assert!(trusts(&issued, &issued, "a.test", 1));
    assert_eq!(step(Some(&issued), &["a.test"], 1), None);
    let far_behind = renew(Some(&issued), &["a.test".into()], day(0));
    assert!(matches!(far_behind, Err(IssueError::CaNotYetValid)));
}

#[test]
fn damage_is_repaired_under_the_same_ca_where_possible() {
    let [good, other] = [(); 2].map(|()| step(None, &["a.test"], 0).unwrap());
    for (damaged, keeps_ca) in [
        (Issued { cert: "garbage".into(), ..good.clone() }, true),
        (Issued { key: other.key.clone(), ..good.clone() }, true),
        (Issued { cert: other.cert, key: other.key, ..good.clone() }, true),
        (Issued { ca_key: other.ca_key, ..good.clone() }, false),
        (Issued { ca_cert: "garbage".into(), ..good.clone() }, false),
        (Issued { ca_cert: good.cert.clone(), ca_key: good.key.clone(), ..good.clone() }, false),
        (Issued::default(), false),
    ] {
        let repaired = step(Some(&damaged), &["a.test"], 0).unwrap();
        assert!(trusts(&repaired, &repaired, "a.test", 0));
        assert_eq!(trusts(&good, &repaired, "a.test", 0), keeps_ca);
    }
}

#[test]
fn a_client_has_three_years_to_learn_of_a_new_ca() {
    let mut history = vec![step(None, &["a.test"], 0).unwrap()];
    for month in 1..300 {
        let (last, today) = (&history[history.len() - 1], month * 30);
        let current = step(Some(last), &["a.test"], today).unwrap_or_else(|| last.clone());
        let three_years_ago = &history[history.len().saturating_sub(36)];
        assert!(trusts(three_years_ago, &current, "a.test", today), "month {month}");
        // Another replica may still serve the last chain to a client with the new bundle.
        assert!(trusts(&current, last, "a.test", today), "month {month}");
        assert!(current.ca_cert.matches("BEGIN").count() <= 2, "month {month}");
        history.push(current);
    }
    history.dedup_by(|a, b| a.ca_key == b.ca_key);
    assert_eq!(history.len(), 4);
}

#[test]
fn strict_openssl_accepts_the_chain_before_and_after_a_roll() {
    let first = step(None, &["a.test", "10.0.0.1"], 0).unwrap();
    let rolled = step(Some(&first), &["a.test"], 2500).unwrap();
    assert_ne!(rolled.ca_key, first.ca_key);
    for (client, server, today) in
        [(&first, &first, 0), (&first, &rolled, 2500), (&rolled, &rolled, 2500)]
    {
        let time = day(today).duration_since(UNIX_EPOCH).unwrap().as_secs();
        let arguments = format!(
            "verify -x509_strict -purpose sslserver -auth_level 2 -attime {time} \
             -verify_hostname a.test -verify_ip 10.0.0.1 -trusted ca -untrusted chain chain"
        );
        assert_eq!(
            run(&arguments, &[("ca", &client.ca_cert), ("chain", &server.cert)]),
            "chain: OK\n"
        );
    }
}

#[test]
fn bad_input_is_an_error() {
    for name in
        ["", "a b", "a..b", "a..", "a:443", "https://a", "*", "*.test", "é.test", "1.2.3.999"]
    {
        let error = renew(None, &[name.into()], day(0)).unwrap_err();
        assert!(error.to_string().starts_with(&format!("\"{name}\" is neither")), "{error}");
    }
    assert!(matches!(renew(None, &[], day(0)), Err(IssueError::NoNames)));
    for time in [UNIX_EPOCH - DAY, day(4_000_000)] {
        assert!(matches!(renew(None, &["a".into()], time), Err(IssueError::Clock)));
    }
}

#[test]
fn debug_output_holds_no_key() {
    let issued = step(None, &["a.test"], 0).unwrap();
    let printed = format!("{issued:?}");
    for key in [&issued.key, &issued.ca_key] {
        assert!(key.lines().all(|line| !printed.contains(line)));
    }
}

/// Days from a start that makes the years cross 2050, where dates change their encoding.
fn day(number: u32) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(2_000_000_000) + number * DAY
}

/// One renewal, which must leave nothing for a second to do.
fn step(stored: Option<&Issued>, names: &[&str], today: u32) -> Option<Issued> {
    let names: Vec<_> = names.iter().map(|name| name.to_string()).collect();
    let next = renew(stored, &names, day(today)).unwrap();
    assert_eq!(renew(next.as_ref().or(stored), &names, day(today)).unwrap(), None);
    next
}

/// Whether rustls, holding the bundle of `client`, accepts the chain of `server`.
fn trusts(client: &Issued, server: &Issued, name: &str, today: u32) -> bool {
    let verifier = WebPkiServerVerifier::builder_with_provider(roots(client), provider());
    let chain = &pair(server).certified_key().cert;
    let (name, verifier) = (name.try_into().unwrap(), verifier.build().unwrap());
    let time = UnixTime::since_unix_epoch(day(today).duration_since(UNIX_EPOCH).unwrap());
    verifier.verify_server_cert(&chain[0], &chain[1..], &name, &[], time).is_ok()
}
