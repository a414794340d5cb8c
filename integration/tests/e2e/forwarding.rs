//! What needs no decision reaches the API server as its caller, and as nobody else.

mod account;
mod own_credential;
pub mod tunnel;

use serde_json::json;
use tenantgate_integration::{Actor, Authority, Credential, TENANT_GROUP};

use crate::shared;
use crate::tenancy::NAMESPACES;

#[test]
fn no_header_changes_who_the_api_server_sees() {
    let claims = [
        ("Connection", "Impersonate-User, Impersonate-Group, Impersonate-Uid"),
        ("X-Remote-User", "kubernetes-admin"),
        ("X-Remote-Group", "system:masters"),
        ("X-Remote-Extra-Scopes", "all"),
    ];
    for (name, credential) in callers() {
        let actor = shared::gate().actor(&credential);
        let request = actor.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews");
        let request = claims.iter().fold(request, |all, (name, value)| all.header(name, value));
        let user = request.json(&json!({})).send().ok().json()["status"]["userInfo"].take();
        assert_eq!(user["username"], name);
        assert_eq!(user["groups"], json!([TENANT_GROUP, "system:authenticated"]));
        assert!(user["extra"]["scopes"].is_null());

        let request = actor.request("GET", "/api/v1/nodes");
        request.header("Impersonate-User", "kubernetes-admin").send().expect_status(403);
    }
    let by_token = shared::gate().actor(&shared::token_user().1);
    let request = by_token.request("GET", "/api/v1/nodes").header("Connection", "Authorization");
    request.send().expect_status(401);
}

#[test]
fn bad_or_missing_credentials_get_401() {
    let foreign = Authority::new("foreign").unwrap().client("admin", &["system:masters"]).unwrap();
    for credential in [Credential::anonymous(), Credential::token("not-a-token"), foreign] {
        let actor = shared::gate().actor(&credential);
        for path in ["/version", NAMESPACES, "/api/v1/namespaces/default/pods"] {
            assert_eq!(actor.get(path).expect_status(401).json()["reason"], "Unauthorized");
        }
    }
}

#[test]
fn a_refusal_reaches_a_client_that_is_still_sending() {
    let actor = shared::gate().actor(&Credential::anonymous());
    for size in [1, 3_000_000].repeat(10) {
        let request = actor.request("POST", NAMESPACES).body("application/json", vec![b' '; size]);
        request.send().expect_status(401);
    }
}

#[test]
fn probes_need_no_credentials() {
    shared::gate().actor(&Credential::anonymous()).get("/_healthz").expect_status(200);
    for path in ["/healthz", "/healthz/", "/readyz", "/readyz/"] {
        assert_eq!(shared::gate().health(path).unwrap(), (200, "ok".into()));
    }
}

#[test]
fn a_forwarded_answer_is_the_api_servers_byte_for_byte() {
    let tenant = crate::tenancy::Tenant::new("verbatim");
    let namespace = tenant.namespace("a");
    tenant.owner.kubectl(["create", "cm", "note", "--from-literal=a=b", "-n", &namespace]).ok();
    let unproxied = shared::control_plane().actor(tenant.owner.credential());
    for accept in ["application/vnd.kubernetes.protobuf", "application/yaml"] {
        let get = |actor: &Actor| {
            let path = format!("{NAMESPACES}/{namespace}/configmaps/note");
            actor.request("GET", &path).header("Accept", accept).send().ok()
        };
        let reply = get(&tenant.owner);
        assert_eq!(reply.header("content-type"), Some(accept));
        assert_eq!(reply.body, get(&unproxied).body);
    }
}

/// A tenant user with a certificate, and one with a token.
fn callers() -> [(String, Credential); 2] {
    let certificate = shared::control_plane().certificate("caller", &[TENANT_GROUP]);
    [("caller".into(), certificate), shared::token_user()]
}
