//! Tokens of an OIDC issuer, verified by the gate.

use std::sync::LazyLock;
use std::time::Instant;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use tenantgate_integration::{
    Actor, Credential, Gate, GateBuilder, IssuerKey, OidcIssuer, TENANT_GROUP, wait_until,
};

use super::cluster::{CLAIM_FLAGS, Cluster, CountedGate, cluster, once_every};
use super::{ask_identity, identity, name};
use crate::{shared, tenancy::Tenant};

const EMAIL: &str = "owner@shop.example";

#[test]
fn a_token_gets_the_verdict_and_identity_that_the_api_server_gives_it() {
    let (Cluster { issuer, rsa, ec, .. }, now) = (cluster(), OidcIssuer::now());
    let rows = [
        (json!({}), true),
        (json!({"teams": ["buyers", "Zoë's, and more"], "jti": "serial-1"}), true),
        (json!({"teams": "buyers"}), true),
        (json!({"teams": ["system:authenticated"]}), true),
        (json!({"email_verified": true, "nbf": now + 30}), true),
        (json!({"aud": ["other", OidcIssuer::AUDIENCE]}), true),
        (json!({"email_verified": false}), false),
        (json!({"email_verified": "true"}), false),
        (json!({"email": null}), false),
        (json!({"email": 7}), false),
        (json!({"teams": {"a": "b"}}), false),
        (json!({"exp": now - 5}), false),
        (json!({"exp": null}), false),
        (json!({"nbf": now + 3000}), false),
    ];
    let mut tokens = Vec::new();
    for (mut changes, accepted) in rows {
        changes.as_object_mut().unwrap().entry("email").or_insert(EMAIL.into());
        tokens.extend([rsa, ec].map(|key| (sign(key, issuer, &changes), accepted)));
    }
    let owner = json!({"email": EMAIL});
    tokens.push((sign(&IssuerKey::ec("ec").unwrap(), issuer, &owner), false));
    let signed = sign(rsa, issuer, &owner);
    let payload = signed.split('.').nth(1).unwrap();
    for (algorithm, signature) in [("none", ""), ("HS256", "AAAA"), ("ES256", "AAAA")] {
        let header = json!({"alg": algorithm, "kid": "rsa"}).to_string();
        let header = BASE64_URL_SAFE_NO_PAD.encode(header);
        tokens.push((format!("{header}.{payload}.{signature}"), false));
    }
    let (direct, counted) = (api_server(), cluster().gate(trusting(issuer).flags(CLAIM_FLAGS)));
    let gated = counted.gate.actor(&Credential::anonymous());
    for (token, accepted) in tokens {
        let expected = bearing(&direct, &token);
        assert_eq!(expected.is_ok(), accepted, "{token}");
        assert_eq!(bearing(&gated, &token), expected, "{token}");
    }
    assert_eq!(counted.reviews("tokenreviews"), 0);
}

#[test]
fn other_issuers_and_audiences_are_left_to_the_api_server() {
    let Cluster { issuer, rsa, plane, .. } = cluster();
    let token = |changes| sign(rsa, issuer, &changes);
    api_server();
    let gated = console_gate().gate.actor(&Credential::anonymous());
    let named = |changes| bearing(&gated, &token(changes)).map(|mut it| it["username"].take());
    let claims = |audience: Value| json!({"email": EMAIL, "sub": "7", "aud": audience});
    assert_eq!(named(claims("console".into())), Ok(format!("{}#7", issuer.url()).into()));
    assert_eq!(named(claims(OidcIssuer::AUDIENCE.into())), Ok(EMAIL.into()));
    assert_eq!(named(claims("stranger".into())), Err(401));
    assert_eq!(named(claims(Value::Null)), Err(401));
    assert_eq!(named(json!({"sub": "7", "aud": "console", "iss": null})), Err(401));
    let robot = console_gate().gate.actor(&plane.service_account_token("default", "default"));
    assert_eq!(name(&robot, &[]).as_deref(), Ok("system:serviceaccount:default:default"));
}

#[test]
fn an_issuer_cannot_assert_a_system_name_even_where_the_api_server_lets_it() {
    let Cluster { issuer, rsa, .. } = cluster();
    let (direct, local) = (api_server(), cluster().gate(trusting(issuer).flags(CLAIM_FLAGS)));
    for claims in [
        json!({"email": "system:kube-controller-manager"}),
        json!({"email": EMAIL, "teams": ["buyers", "system:masters"]}),
    ] {
        let token = sign(rsa, issuer, &claims);
        assert!(bearing(&direct, &token).is_ok());
        for gate in [&local.gate, &console_gate().gate] {
            let refusal = ask_identity(&gate.actor(&Credential::token(&token)), &[]);
            assert!(refusal.expect_status(401).text().contains("may not assert"));
        }
    }
    let padded = sign(rsa, issuer, &json!({"email": EMAIL, "teams": [" system:masters"]}));
    assert_eq!(name(&local.gate.actor(&Credential::token(padded)), &[]), Err(401));
}

#[test]
fn a_tenant_works_by_oidc_on_a_cluster_that_trusts_no_issuer() {
    let (key, rsa) = (IssuerKey::ec("only").unwrap(), IssuerKey::rsa("rsa").unwrap());
    let issuer = OidcIssuer::start(&[&key, &rsa]).unwrap();
    let flags = "--oidc-groups-claim teams --oidc-groups-prefix project --oidc-signing-algs ES256";
    let gate = managed_gate(&issuer, flags);
    let mut teams: Vec<_> = (1..300).map(|n| format!("-number-{n}")).collect();
    teams.push(TENANT_GROUP.strip_prefix("project").unwrap().into());
    let claims = json!({"preferred_username": "managed-owner", "teams": teams});
    let token = Credential::token(sign(&key, &issuer, &claims));
    assert_eq!(name(&shared::control_plane().actor(&token), &[]), Err(401));
    let tenant = Tenant::builder("managed").owner("managed-owner", &token).gate(&gate).create();
    let namespace = tenant.namespace("web");
    let listed = tenant.owner.kubectl("get namespaces -o name").lines();
    assert_eq!(listed, [format!("namespace/{namespace}")]);

    let unlisted = gate.actor(&Credential::token(sign(&rsa, &issuer, &claims)));
    assert!(ask_identity(&unlisted, &[]).expect_status(401).text().contains("--oidc-signing-algs"));
}

#[test]
fn a_remembered_token_ends_with_its_expiry() {
    let (Cluster { issuer, ec, .. }, gate) = (cluster(), &console_gate().gate);
    let (actor, expiry) = wait_until("a short-lived token is used in time", || {
        let expiry = OidcIssuer::now() + 2;
        let token = sign(ec, issuer, &json!({"sub": "7", "aud": "console", "exp": expiry}));
        let actor = gate.actor(&Credential::token(token));
        name(&actor, &[]).map(|_| (actor, expiry))
    });
    wait_until("it has expired", || OidcIssuer::now() > expiry);
    assert!(ask_identity(&actor, &[]).expect_status(401).text().contains("has expired"));
}

#[test]
fn keys_rotate_and_unknown_keys_cause_few_fetches() {
    let [old, new, unknown] = ["old", "new", "unknown"].map(|id| IssuerKey::ec(id).unwrap());
    let issuer = OidcIssuer::start(&[&old]).unwrap();
    let gate = managed_gate(&issuer, "");
    let nobody = gate.actor(&Credential::anonymous());
    // Each signature is new, so no token is remembered.
    let verdict = |key| bearing(&nobody, &sign(key, &issuer, &visitor())).err();
    assert_eq!(verdict(&old), None);
    let start = Instant::now();
    issuer.publish(&[&new]);
    assert_eq!([verdict(&new), verdict(&old)], [None, Some(401)]);
    for _ in 0..50 {
        assert_eq!(verdict(&unknown), Some(401));
    }
    let refetches = issuer.key_fetches() - 1;
    assert!(once_every(5, start).contains(&refetches), "{refetches}");
}

#[test]
fn an_outage_stops_neither_the_start_nor_other_methods_nor_known_keys() {
    let [key, unknown] = ["known", "unknown"].map(|id| IssuerKey::ec(id).unwrap());
    let issuer = OidcIssuer::start(&[]).unwrap();
    issuer.go_down();
    let gate = managed_gate(&issuer, "");
    let nobody = gate.actor(&Credential::anonymous());
    let verdict = |key| bearing(&nobody, &sign(key, &issuer, &visitor())).err();
    assert_eq!(verdict(&key), Some(503));
    assert!(gate.log().contains("cannot fetch the OIDC issuer's keys"));
    for other in [shared::token_user().1, shared::control_plane().certificate("holder", &[])] {
        ask_identity(&gate.actor(&other), &[]).ok();
    }
    issuer.publish(&[&key]);
    wait_until("the keys arrive", || verdict(&key).is_none());
    issuer.go_down();
    wait_until("a fetch has failed", || verdict(&unknown) == Some(503));
    assert_eq!(verdict(&key), None);
}

fn visitor() -> Value {
    json!({"preferred_username": "visitor"})
}

fn sign(key: &IssuerKey, issuer: &OidcIssuer, changes: &Value) -> String {
    key.sign(&issuer.claims(changes)).unwrap()
}

fn bearing(actor: &Actor, token: &str) -> Result<Value, u16> {
    identity(actor, &[("Authorization", &format!("Bearer {token}"))])
}

fn trusting(issuer: &OidcIssuer) -> GateBuilder {
    shared::gate_builder().flags(issuer.flags().each_ref().map(String::as_str))
}

/// In front of an API server that has never heard of the issuer.
fn managed_gate(issuer: &OidcIssuer, flags: &str) -> Gate {
    let builder = trusting(issuer).flags("--oidc-username-prefix=-").flags(flags);
    builder.start(shared::control_plane()).unwrap()
}

/// Trusts the cluster's issuer, for another audience than the API server's.
fn console_gate() -> &'static CountedGate {
    static GATE: LazyLock<CountedGate> = LazyLock::new(|| {
        let [url, _, ca] = cluster().issuer.flags();
        let flags = [&url, &ca, "--oidc-client-id=console", "--oidc-username-claim=sub"];
        cluster().gate(shared::gate_builder().flags(flags))
    });
    &GATE
}

/// Returns once it has the issuer's keys, which it fetches some seconds after its start.
fn api_server() -> Actor {
    let Cluster { plane, issuer, rsa, .. } = cluster();
    let (actor, token) =
        (plane.actor(&Credential::anonymous()), sign(rsa, issuer, &json!({"email": EMAIL})));
    wait_until("the API server trusts the issuer", || bearing(&actor, &token));
    actor
}
