//! What of a credential gets past the proxy, seen from a kubelet behind the API server.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::json;
use tenantgate_integration::{Credential, MockServer};

use super::{cluster::cluster, name};
use crate::shared;

#[test]
fn a_subprotocol_token_authenticates_and_no_credential_header_is_relayed() {
    let kubelet = MockServer::start(|_, _| (418, "{}".into())).unwrap();
    let plane = &cluster().plane;
    let node = json!({
        "metadata": {"name": "listener"},
        "status": {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": kubelet.address.port()}},
        },
    });
    let pod = json!({
        "metadata": {"name": "shell"},
        "spec": {"nodeName": "listener", "containers": [{"name": "main", "image": "shell"}]},
    });
    let pods = "/api/v1/namespaces/default/pods";
    plane.admin().request("POST", "/api/v1/nodes").json(&node).send().ok();
    plane.admin().request("POST", pods).json(&pod).send().ok();

    let gate = cluster().gate(shared::gate_builder().flags("--xfcc-header-name X-Badge")).gate;
    let browser = gate.actor(&Credential::anonymous());
    let exec = |token: &str| {
        let token = BASE64_URL_SAFE_NO_PAD.encode(token);
        let protocols = format!("base64url.bearer.authorization.k8s.io.{token}, v4.channel.k8s.io");
        let request = browser.request("GET", &format!("{pods}/shell/exec?command=sh&stdout=1"));
        (request.header("Connection", "Upgrade").header("Upgrade", "websocket"))
            .header("Sec-WebSocket-Protocol", &protocols)
            .header("X-Badge", "claim")
            .header("X-Forwarded-Client-Cert", "claim")
            .header("X-Harmless", "kept")
            .send()
    };
    exec("unknown").expect_status(401);
    exec(plane.admin_by_token().credential().token.as_ref().unwrap()).expect_status(418);
    let [head] = &kubelet.requests()[..] else { panic!("{:?}", kubelet.requests()) };
    assert!(head.contains("Protocol: v4.channel.k8s.io") && head.contains("kept"), "{head}");
    assert!(!head.contains("base64url") && !head.contains("claim"), "{head}");
}

#[test]
fn naming_headers_in_connection_never_yields_our_own_identity() {
    let user = shared::gate().actor(&shared::control_plane().certificate("hopper", &[]));
    let named = "Impersonate-User, Impersonate-Group, Authorization";
    for connection in [named, &format!("Upgrade, {named}")] {
        let headers = [("Connection", connection), ("Impersonate-User", "kubernetes-admin")];
        assert_eq!(name(&user, &headers).as_deref(), Ok("hopper"));
    }
    let by_token = shared::gate().actor(&shared::token_user().1);
    assert_eq!(name(&by_token, &[("Connection", named)]), Err(401));
}
