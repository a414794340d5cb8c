//! Bearer tokens that the API server judges, and what they cost it.

use std::time::{Duration, Instant};

use serde_json::json;
use tenantgate_integration::{Credential, wait_until, wait_within};

use super::cluster::{cluster, once_every};
use super::{ask_identity, identity, name};
use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
};

#[test]
fn without_a_credential_that_the_api_server_accepts_there_is_no_identity() {
    let nobody = shared::gate().actor(&Credential::anonymous());
    for authorization in ["", "Bearer", "Bearer unknown", "Basic YTpi", "Bearer a.b.c"] {
        let headers = [("Authorization", authorization), ("X-Remote-User", "kubernetes-admin")];
        let status = ask_identity(&nobody, &headers).expect_status(401).json();
        assert_eq!([&status["kind"], &status["reason"]], ["Status", "Unauthorized"]);
    }
}

#[test]
fn a_token_with_300_groups_costs_one_review_however_many_requests_bring_it() {
    let (counted, token) = (cluster().plain_gate(), cluster().plane.token("member-of-many"));
    let direct = identity(&cluster().plane.actor(&token), &[]).unwrap();
    assert_eq!(direct["groups"].as_array().unwrap().len(), 301);
    let (member, start) = (counted.gate.actor(&token), Instant::now());
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(identity(&member, &[]).as_ref(), Ok(&direct)));
        }
    });
    assert!(once_every(10, start).contains(&counted.reviews("tokenreviews")));
    // The token itself was forwarded, so the API server had no 300 impersonations to check.
    // The one review of the gate's own asks its name at start-up.
    assert_eq!(counted.reviews("selfsubjectreviews"), 1);
    assert!(counted.reviews("subjectaccessreviews") <= 16);
    member.get(NAMESPACES).expect_status(200);
}

#[test]
fn a_revoked_token_that_retries_is_refused_from_a_cache_that_expires() {
    let (counted, plane) = (cluster().plain_gate(), &cluster().plane);
    plane.admin().kubectl("create serviceaccount leaver").ok();
    let leaver = counted.gate.actor(&plane.service_account_token("default", "leaver"));
    ask_identity(&leaver, &[]).ok();
    plane.admin().kubectl("delete serviceaccount leaver").ok();
    let refused_here = || ask_identity(&leaver, &[]).text().contains("does not accept the bearer");
    wait_within(Duration::from_secs(90), "both caches let go", refused_here).unwrap();

    let (start, before) = (Instant::now(), counted.reviews("tokenreviews"));
    for _ in 0..50 {
        assert_eq!(name(&leaver, &[]), Err(401));
    }
    let after = counted.reviews("tokenreviews");
    assert!(after - before <= *once_every(5, start).end());
    wait_until("it is reviewed again", || {
        refused_here() && counted.reviews("tokenreviews") > after
    });
}

#[test]
fn a_flood_of_bad_tokens_is_cut_off_and_locks_nobody_else_out() {
    let (counted, plane) = (cluster().plain_gate(), &cluster().plane);
    let (gate, flooded) = (&counted.gate, [("X-Forwarded-For", "192.0.2.1")]);
    let regular = gate.actor(&plane.token("regular"));
    ask_identity(&regular, &flooded).ok();

    let flooder = gate.actor(&Credential::anonymous());
    let guess =
        |n| ask_identity(&flooder, &[flooded[0], ("Authorization", &format!("Bearer {n}"))]);
    let cut_off = (0..500).map(guess).find(|reply| reply.status != 401).unwrap().expect_status(429);
    assert!((1..=60).contains(&cut_off.header("Retry-After").unwrap().parse().unwrap()));

    let neighbour = [("X-Forwarded-For", "192.0.2.2")];
    ask_identity(&gate.actor(&plane.token("newcomer")), &neighbour).ok();
    ask_identity(&gate.actor(&plane.certificate("holder", &[])), &flooded).ok();
    let reviews = counted.reviews("tokenreviews");
    wait_until("the known token has needed another review", || {
        ask_identity(&regular, &flooded).ok();
        counted.reviews("tokenreviews") > reviews
    });
}

#[test]
fn our_own_token_rotates_with_no_failed_request() {
    let plane = &cluster().plane;
    let own = plane.actor(&Credential::anonymous());
    let file = own.home().join("token");
    let project = |user| {
        std::fs::write(file.with_extension("next"), plane.token(user).token.unwrap()).unwrap();
        std::fs::rename(file.with_extension("next"), &file).unwrap();
    };
    project("gate-before");
    own.kubectl(["config", "set", "users.local.tokenFile", file.to_str().unwrap()]).ok();
    let gate = shared::gate_builder().kubeconfig(own.kubeconfig()).start(plane).unwrap();
    let user = gate.actor(&plane.certificate("bystander", &[]));
    let served_as = |own| {
        assert_eq!(name(&user, &[]).as_deref(), Ok("bystander"));
        cluster().requests(own, "/selfsubjectreviews") > 0
    };
    assert!(served_as("gate-before"));
    project("gate-after");
    wait_until("the new token is in use", || served_as("gate-after"));
}

#[test]
fn a_service_account_does_not_own_what_its_namesake_elsewhere_owns() {
    let (plane, home) = (shared::control_plane(), Tenant::new("namesakes"));
    let namespaces = ["here", "there"].map(|suffix| home.namespace(suffix));
    let [owner, namesake] = namespaces.each_ref().map(|namespace| {
        plane.admin().kubectl(["create", "serviceaccount", "robot", "-n", namespace]).ok();
        shared::gate().actor(&plane.service_account_token(namespace, "robot"))
    });
    let robot = format!("system:serviceaccount:{}:robot", namespaces[0]);
    let owners = json!({"owners": [{"kind": "ServiceAccount", "name": robot}]});
    let owned = Tenant::builder("robots").spec(owners).create();
    owned.wait_served(&owner);
    namesake.get(&owned.path()).expect_status(404);
}
