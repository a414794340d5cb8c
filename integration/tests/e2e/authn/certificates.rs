//! Client certificates in the handshake.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use tenantgate_integration::{Authority, Credential, Endpoint, wait_until, wait_within};

use super::{SELF_REVIEWS, ask_identity, cluster::cluster, name, self_review};
use crate::shared;

const RSA: &str = "rsa:2048";
const P256: &str = "ec -pkeyopt ec_paramgen_curve:P-256";
const P384: &str = "ec -pkeyopt ec_paramgen_curve:P-384";
const P521: &str = "ec -pkeyopt ec_paramgen_curve:P-521";
const CA: &str = "basicConstraints=critical,CA:TRUE";
const CLIENT: &str = "extendedKeyUsage=clientAuth";
const SERVER: &str = "extendedKeyUsage=serverAuth";
/// With no extensions, OpenSSL 3.0 writes version 1.
const PLAIN: &str = "";

/// A key type, extensions and signing flags.
type Link<'a> = (&'a str, &'a str, &'a str);

#[test]
fn a_chain_gets_the_verdict_and_identity_that_the_api_server_gives_it() {
    let subject = "/O=buyers/O=sellers/CN=shop-owner";
    let (ca, client) = ((P256, CA, ""), (P256, CLIENT, ""));
    let (last_ca, server_ca) = (format!("{CA},pathlen:0"), format!("{CA}\n{SERVER}"));
    let rows: [(&str, &[Link], bool); 19] = [
        (subject, &[(RSA, PLAIN, "")], true),
        (subject, &[(P256, PLAIN, "")], true),
        (subject, &[(P384, CLIENT, "")], true),
        (subject, &[(P521, CLIENT, "")], true),
        (subject, &[("ed25519", CLIENT, "")], true),
        (subject, &[(P256, "extendedKeyUsage=anyExtendedKeyUsage", "")], true),
        (subject, &[ca], true),
        (subject, &[(RSA, CA, ""), ca, (P256, PLAIN, "")], true),
        ("/CN=first/CN=last", &[client], true),
        ("/O=system:authenticated/CN=grouped", &[client], true),
        ("/O=buyers", &[client], false),
        (subject, &[(P256, SERVER, "")], false),
        (subject, &[(P256, CLIENT, "-sha1")], false),
        (subject, &[(P256, CLIENT, "-days 0")], false),
        (subject, &[(P256, "1.2.3.4=critical,DER:0500", "")], false),
        (subject, &[(P256, PLAIN, ""), client], false),
        (subject, &[client, client], false),
        (subject, &[(P256, &last_ca, ""), ca, client], false),
        (subject, &[(P256, &server_ca, ""), client], false),
    ];
    let (plane, gate) = (shared::control_plane(), shared::gate());
    for (subject, links, accepted) in rows {
        let credential = issue(plane.client_ca(), subject, links);
        let direct = seen_by_kubectl(plane.endpoint(), &credential);
        assert_eq!(direct.is_some(), accepted, "{subject} {links:?}");
        let gated = seen_by_kubectl(gate.endpoint(), &credential);
        assert_eq!(gated, direct, "{subject} {links:?}");
    }
}

#[test]
fn a_certificate_stops_working_when_it_expires_on_an_open_connection() {
    let actor = wait_until("a short-lived certificate is used in time", || {
        let end = SystemTime::now() + Duration::from_secs(4);
        let authority = shared::control_plane().client_ca();
        let credential = authority.client_with("brief", &[], |it| it.not_after = end.into());
        let actor = shared::gate().actor(&credential.unwrap());
        name(&actor, &[]).is_ok().then_some(actor)
    });
    wait_until("it is refused", || name(&actor, &[]) == Err(401));
    assert!(ask_identity(&actor, &[]).text().contains("has expired"));
}

#[test]
fn a_foreign_certificate_does_not_shut_out_a_valid_token() {
    let (user, token) = shared::token_user();
    let foreign = Authority::new("elsewhere").unwrap().client("ingress", &[]).unwrap();
    assert_eq!(name(&shared::gate().actor(&foreign), &[]), Err(401));
    let both = Credential { token: token.token, ..foreign };
    assert_eq!(name(&shared::gate().actor(&both), &[]), Ok(user));
}

#[test]
fn the_client_ca_follows_a_file_that_is_replaced_by_rename() {
    let [old, new] = ["old", "new"].map(|name| Authority::new(name).unwrap());
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("ca.crt");
    replace(&file, old.certificate_pem());
    let builder = shared::gate_builder().flags(["--client-ca-file", file.to_str().unwrap()]);
    let gate = builder.start(shared::control_plane()).unwrap();
    let users = [&old, &new].map(|ca| gate.actor(&ca.client("renewer", &[]).unwrap()));
    let verdicts = || users.each_ref().map(|user| name(user, &[]).err());
    assert_eq!(verdicts(), [None, Some(401)]);
    replace(&file, new.certificate_pem());
    wait_until("the CA is replaced", || verdicts() == [Some(401), None]);
}

#[test]
fn the_client_ca_follows_the_cluster() {
    let (gate, added) = (cluster().plain_gate().gate, Authority::new("added").unwrap());
    let user = gate.actor(&added.client("latecomer", &[]).unwrap());
    assert_eq!(name(&user, &[]), Err(401));
    let plane = &cluster().plane;
    let bundle = [plane.client_ca().certificate_pem(), added.certificate_pem()].concat();
    replace(&plane.directory().join("client-ca.crt"), &bundle);
    // The API server may take a minute to read its file again.
    wait_within(Duration::from_secs(150), "the CA is trusted", || name(&user, &[])).unwrap();
}

fn replace(file: &Path, content: &str) {
    std::fs::write(file.with_extension("next"), content).unwrap();
    std::fs::rename(file.with_extension("next"), file).unwrap();
}

/// Our own HTTP client cannot present every certificate that kubectl can.
fn seen_by_kubectl(at: &Endpoint, credential: &Credential) -> Option<Value> {
    let actor = at.actor(&Credential::anonymous());
    let (chain, key) = credential.certificate.clone().unwrap();
    let file = actor.home().join("client.pem");
    std::fs::write(&file, chain + &key).unwrap();
    let file = file.display();
    let command =
        format!("--client-certificate {file} --client-key {file} create --raw {SELF_REVIEWS} -f -");
    let outcome = actor.kubectl_with_stdin(command.as_str(), self_review().to_string());
    if outcome.succeeded() {
        return Some(outcome.json()["status"]["userInfo"].take());
    }
    // A certificate that names nobody is anonymous to the API server.
    let error = outcome.fails();
    assert!(error.contains("must be logged in") || error.contains("system:anonymous"), "{error}");
    None
}

/// Signs each link with the one before it, by `openssl x509 -req`.
fn issue(root: &Authority, subject: &str, links: &[Link]) -> Credential {
    let directory = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(directory.path().join(name), text).unwrap();
    let openssl = |arguments: String| {
        let mut command = Command::new("openssl");
        let output = command.args(arguments.split_whitespace()).current_dir(&directory).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let (mut chain, mut key) = (String::new(), root.key_pem());
    write("ca", root.certificate_pem());
    for (depth, (kind, extensions, flags)) in (1..).zip(links) {
        write("ca-key", &key);
        write("extensions", extensions);
        let subject = if depth == links.len() { subject } else { &format!("/CN=level-{depth}") };
        openssl(format!("req -new -nodes -newkey {kind} -keyout key -subj {subject} -out request"));
        let more = if *extensions == PLAIN { "" } else { "-extfile extensions" };
        let signed = openssl(format!("x509 -req -in request -CA ca -CAkey ca-key {more} {flags}"));
        write("ca", &signed);
        chain.insert_str(0, &signed);
        key = std::fs::read_to_string(directory.path().join("key")).unwrap();
    }
    Credential::certificate(chain, key)
}
