//! Forwarded certificates, trusted proxies, and the order of the methods.

use tenantgate_integration::{Authority, Credential, Gate, Ingress};

use super::{ask_identity, identity, name};
use crate::shared;

const XFCC: &str = "X-Forwarded-Client-Cert";
const EVERY_METHOD: &str = "--trusted-proxy-cidrs 192.0.2.0/24,127.0.0.1/32 \
    --auth-preferred-types TLSCertificate,XForwardedClientCert,BearerToken";

#[test]
fn behind_nginx_each_user_is_themselves_and_nobody_is_the_ingress() {
    let (plane, gate) = (shared::control_plane(), gate(EVERY_METHOD));
    let own = plane.certificate("ingress", &[]);
    let Some(ingress) = Ingress::start(&gate, &own).unwrap() else { return };
    let through = |credential: &Credential| ingress.endpoint.actor(credential);
    let owner = plane.certificate("shop-owner", &["buyers", "sellers"]);
    let direct = identity(&plane.actor(&owner), &[]).unwrap();
    assert_eq!(identity(&through(&owner), &[]), Ok(direct));
    assert!(through(&owner).kubectl("auth whoami").ok().contains("shop-owner"));

    let (user, token) = shared::token_user();
    assert_eq!(name(&through(&token), &[]), Ok(user));
    let foreign = Authority::new("elsewhere").unwrap().client("shop-owner", &[]).unwrap();
    for credential in [foreign, Credential::anonymous()] {
        assert_eq!(name(&through(&credential), &[]), Err(401));
        assert_eq!(name(&through(&credential), &[(XFCC, &escaped(&owner))]), Err(401));
    }
}

#[test]
fn envoys_header_names_one_user_of_the_client_ca() {
    let plane = shared::control_plane();
    let gate = gate(&format!("{EVERY_METHOD} --xfcc-header-name X-Badge"));
    let envoy = gate.actor(&plane.certificate("envoy", &[]));
    let element = |credential: anyhow::Result<Credential>| {
        format!(
            r#"By=spiffe://edge;Subject="CN=kubernetes-admin";Cert="{}""#,
            escaped(&credential.unwrap())
        )
    };
    let good = element(plane.client_ca().client("shop-owner", &[]));
    assert_eq!(name(&envoy, &[("X-Badge", &good)]).as_deref(), Ok("shop-owner"));
    assert_eq!(name(&envoy, &[]).as_deref(), Ok("envoy"));
    assert_eq!(name(&gate.actor(&Credential::anonymous()), &[(XFCC, &good)]), Err(401));

    let lapse = |it: &mut rcgen::CertificateParams| it.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let expired = element(plane.client_ca().client_with("shop-owner", &[], lapse));
    let foreign = element(Authority::new("elsewhere").unwrap().client("shop-owner", &[]));
    let rows: [(&[&str], _); 6] = [
        (&[&expired], "has expired"),
        (&[&foreign], "unknown authority"),
        (&[&format!("{good},{good}")], "several elements"),
        (&[&good, &good], "several elements"),
        (&[&format!("Hash=00;{good}")], "SHA-256"),
        (&[""], "neither Cert nor Chain"),
    ];
    for (lines, cause) in rows {
        let headers: Vec<_> = lines.iter().map(|line| ("X-Badge", *line)).collect();
        let refusal = ask_identity(&envoy, &headers).expect_status(401).text();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_header_means_nothing_by_default() {
    let admin = escaped(shared::control_plane().admin().credential());
    assert_eq!(name(&shared::gate().actor(&Credential::anonymous()), &[(XFCC, &admin)]), Err(401));
}

#[test]
fn a_peer_outside_the_trusted_ranges_is_refused_whatever_it_presents() {
    let gate = gate(&EVERY_METHOD.replace(",127.0.0.1/32", ""));
    let admin = shared::control_plane().admin().credential();
    let headers = [(XFCC, &*escaped(admin)), ("X-Forwarded-For", "192.0.2.1")];
    for credential in [admin, &shared::token_user().1, &Credential::anonymous()] {
        let refusal = ask_identity(&gate.actor(credential), &headers).expect_status(403).text();
        assert!(refusal.contains("127.0.0.1 is not in --trusted-proxy-cidrs"), "{refusal}");
    }
    gate.actor(&Credential::anonymous()).get("/_healthz").expect_status(200);
}

#[test]
fn forwarded_certificates_from_anywhere_stop_the_start() {
    let builder = shared::gate_builder().flags("--auth-preferred-types XForwardedClientCert");
    let error = builder.start(shared::control_plane()).err().unwrap();
    assert!(format!("{error:#}").contains("needs --trusted-proxy-cidrs"), "{error:#}");
}

#[test]
fn methods_are_tried_in_order_and_only_if_listed() {
    let (user, token) = shared::token_user();
    let certificate = shared::control_plane().certificate("holder", &[]);
    let both = Credential { token: token.token, ..certificate.clone() };
    let stale = Credential { token: Some("stale".into()), ..certificate };
    let names = |gate: &Gate| [&both, &stale].map(|it| name(&gate.actor(it), &[]));
    let (user, holder) = (|| Ok(user.clone()), || Ok("holder".to_owned()));
    assert_eq!(names(shared::gate()), [holder(), holder()]);
    assert_eq!(
        names(&gate("--auth-preferred-types BearerToken,TLSCertificate")),
        [user(), holder()]
    );
    assert_eq!(names(&gate("--auth-preferred-types BearerToken")), [user(), Err(401)]);
}

fn gate(flags: &str) -> Gate {
    shared::gate_builder().flags(flags).start(shared::control_plane()).unwrap()
}

fn escaped(credential: &Credential) -> String {
    let (chain, _) = credential.certificate.as_ref().unwrap();
    chain.replace('\r', "").replace('\n', "%0A").replace(' ', "%20")
}
