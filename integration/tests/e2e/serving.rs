//! Serving certificates from files, and serving without TLS.

mod self_issued;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use tenantgate_integration::{Authority, Endpoint, Gate, Port, wait_until};

use crate::{shared, socket};

#[test]
fn a_mounted_pair_is_found_and_follows_a_swap_of_links() {
    let mount = tempfile::tempdir().unwrap();
    let at = |name| mount.path().join(name);
    let (first, second) = (write_pair(&at("first")), write_pair(&at("second")));
    symlink("first", at("..data")).unwrap();
    symlink("..data/tls.crt", at("tls.crt")).unwrap();
    symlink("..data/tls.key", at("tls.key")).unwrap();
    let gate = start(&first, &format!("--ssl-directory {}", mount.path().display()));
    let mut open = socket::tls(gate.endpoint(), &[]).unwrap();

    symlink("second", at("..next")).unwrap();
    fs::rename(at("..next"), at("..data")).unwrap();
    wait_until("the new pair is served", || socket::tls(&trusting(&gate, &second), &[]));
    assert!(socket::tls(gate.endpoint(), &[]).is_err());
    assert!(socket::get(&mut open, "/version", "").starts_with("HTTP/1.1 200"));
}

#[test]
fn a_pair_that_is_renamed_into_place_is_served_only_once_it_is_whole() {
    let directory = tempfile::tempdir().unwrap();
    let (live, next) = (directory.path().join("live"), directory.path().join("next"));
    let (first, second) = (write_pair(&live), write_pair(&next));
    let flags = format!("--ssl-cert-path={0}/tls.crt --ssl-key-path={0}/tls.key", live.display());
    let gate = start(&first, &flags);

    fs::rename(next.join("tls.crt"), live.join("tls.crt")).unwrap();
    wait_until("the mismatch is logged", || gate.log().contains("the key does not belong"));
    socket::tls(gate.endpoint(), &[]).unwrap();
    fs::rename(next.join("tls.key"), live.join("tls.key")).unwrap();
    wait_until("the new pair is served", || socket::tls(&trusting(&gate, &second), &[]));
}

#[test]
fn bad_files_are_reported_while_the_cluster_is_out_of_reach() {
    let (directory, closed) = (tempfile::tempdir().unwrap(), Port::reserve().unwrap());
    let cluster = shared::control_plane();
    let mut nowhere = cluster.endpoint().clone();
    nowhere.address = closed.address();
    let nobody = nowhere.actor(cluster.admin().credential());
    for name in ["one", "two", "half"] {
        write_pair(&directory.path().join(name));
    }
    fs::remove_file(directory.path().join("half/tls.key")).unwrap();
    for (flags, cause) in [
        ("--ssl-directory=@/one --ssl-key-path=@/two/tls.key", "the key does not belong"),
        ("--ssl-directory=@/one --ssl-cert-path=@/one/tls.key", "no CERTIFICATE block"),
        ("--ssl-directory=@/half", "cannot read @/half/tls.key"),
        ("--metrics-secure --metrics-cert-path=@", "cannot read @/tls.crt"),
        ("--client-ca-file=@/one/tls.key", "no CERTIFICATE block"),
        ("--audit-log-path=@/missing/audit", "cannot open the audit log"),
        ("--additional-sans=a/b", "neither a DNS name nor an IP address"),
    ] {
        let [flags, cause] =
            [flags, cause].map(|it| it.replace('@', directory.path().to_str().unwrap()));
        let gate = shared::gate_builder().kubeconfig(nobody.kubeconfig()).flags(&*flags);
        let error = gate.start(cluster).err().unwrap().to_string();
        assert!(error.contains("stopped") && error.contains(&cause), "{flags}: {error}");
    }
}

#[test]
fn without_tls_a_token_works_and_no_certificate_is_made() {
    let cluster = shared::control_plane();
    let gate = shared::gate_builder().namespace("plain-http").flags("--enable-ssl=false");
    let gate = gate.trust(&cluster.endpoint().ca_pem).start(cluster).unwrap();
    let head = socket::get(&mut socket::tcp(gate.endpoint().address), "/api/v1/namespaces", "");
    assert!(head.starts_with("HTTP/1.1 200"), "{head}");
    let secrets = cluster.admin().kubectl("get secrets -n plain-http -o name");
    assert_eq!(secrets.ok().trim(), "secret/tenantgate-authorship");
}

#[test]
fn secure_metrics_have_the_proxys_certificate_or_their_own() {
    let directory = tempfile::tempdir().unwrap();
    let (main, own) = (directory.path().join("main"), directory.path().join("own"));
    let (main_ca, own_ca) = (write_pair(&main), write_pair(&own));
    fs::rename(own.join("tls.key"), own.join("private")).unwrap();
    let own =
        format!("--metrics-cert-path={} --metrics-cert-key=private --enable-http2", own.display());
    for (flags, authority, protocol) in [("", &main_ca, "http/1.1"), (&own, &own_ca, "h2")] {
        let port = Port::reserve().unwrap();
        let secure = format!("--metrics-secure --metrics-addr={}", port.address());
        let gate = start(&main_ca, &format!("--ssl-directory={} {secure} {flags}", main.display()));
        let mut metrics = trusting(&gate, authority);
        metrics.address = port.address();
        let page = metrics.actor(&Default::default()).get("/metrics").ok().text();
        assert!(page.contains("tenantgate_open_watches 0"), "{page}");
        let offered = socket::tls(&metrics, &["h2", "http/1.1"]).unwrap();
        assert_eq!(offered.conn.alpn_protocol(), Some(protocol.as_bytes()));
    }
}

/// Makes `directory`, with a pair that a new authority has signed.
fn write_pair(directory: &Path) -> Authority {
    let authority = Authority::new(directory.to_str().unwrap()).unwrap();
    let (certificate, key) = authority.serving().unwrap();
    fs::create_dir(directory).unwrap();
    fs::write(directory.join("tls.crt"), certificate).unwrap();
    fs::write(directory.join("tls.key"), key).unwrap();
    authority
}

fn start(authority: &Authority, flags: &str) -> Gate {
    let gate = shared::gate_builder().trust(authority.certificate_pem()).flags(flags);
    gate.start(shared::control_plane()).unwrap()
}

fn trusting(gate: &Gate, authority: &Authority) -> Endpoint {
    let mut endpoint = gate.endpoint().clone();
    endpoint.ca_pem = authority.certificate_pem().into();
    endpoint
}
