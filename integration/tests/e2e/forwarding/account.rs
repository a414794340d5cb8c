//! With `--forwarding-service-account`, callers are impersonated by that account and not by us.

use serde_json::json;
use tenantgate_integration::{TENANT_GROUP, wait_until};

use crate::shared;
use crate::tenancy::{NAMESPACES, unique};
use crate::views::{RBAC, admin, bind, create, in_namespace};

#[test]
fn it_alone_impersonates_and_a_token_that_died_with_it_is_replaced() {
    let (control_plane, home) = (shared::control_plane(), unique("forwarding"));
    create(NAMESPACES, json!({"metadata": {"name": home}}));
    let accounts = in_namespace(&home, "serviceaccounts");
    let make_account = || create(&accounts, json!({"metadata": {"name": "relay"}}));
    make_account();
    let gate = shared::gate_builder().namespace(&home).flags("--forwarding-service-account=relay");
    // With a Lease in a namespace of its own it would lead beside the shared gate.
    create(
        &format!("/apis/coordination.k8s.io/v1/namespaces/{home}/leases"),
        json!({
            "metadata": {"name": "42c733ea.clastix.capsule.io"},
            "spec": {"holderIdentity": "another", "leaseDurationSeconds": 3600},
        }),
    );
    let gate = gate.start(control_plane).unwrap();
    let caller = gate.actor(&control_plane.certificate("forwarded", &[TENANT_GROUP]));
    let whoami = || {
        let request = caller.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews");
        request.json(&json!({})).send()
    };

    // The gate itself is a cluster administrator.
    let account = format!("system:serviceaccount:{home}:relay");
    let refusal = whoami().expect_status(403).json()["message"].to_string();
    assert!(refusal.contains(&account) && refusal.contains("cannot impersonate"), "{refusal}");

    let rules = json!([
        {"apiGroups": [""], "resources": ["users", "groups"], "verbs": ["impersonate"]},
        {"apiGroups": ["authentication.k8s.io"], "resources": ["*"], "verbs": ["impersonate"]},
    ]);
    create(&format!("{RBAC}/clusterroles"), json!({"metadata": {"name": home}, "rules": rules}));
    bind(&account, &home, None);
    let reply = wait_until("the account may impersonate", || whoami().result());
    assert_eq!(reply.json()["status"]["userInfo"]["username"], "forwarded");

    // The API server remembers a good token for ten seconds.
    admin().request("DELETE", &format!("{accounts}/relay")).send().ok();
    wait_until("the token is dead", || whoami().status == 401);
    wait_until("the log says why", || gate.log().contains("cannot renew the forwarding"));
    make_account();
    wait_until("a new token is in use", || whoami().result());
}
