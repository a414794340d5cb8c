//! The control plane behaves like a cluster, and actors reach it as who they claim to be.

use serde_json::{Value, json};
use tenantgate_integration::{Authority, ControlPlane, Credential, TENANT_GROUP, wait_until};

use crate::shared::{control_plane, token_user};

#[test]
fn a_certificate_carries_its_user_and_every_group() {
    let user = identity(&control_plane().certificate("holder", &["one", "two", "three"]));
    assert_eq!(user["username"], "holder");
    assert_eq!(user["groups"], json!(["one", "two", "three", "system:authenticated"]));
}

#[test]
fn static_and_service_account_tokens_authenticate() {
    let (name, token) = token_user();
    let user = identity(&token);
    assert_eq!(user["username"], name);
    assert_eq!(user["groups"], json!([TENANT_GROUP, "system:authenticated"]));

    let token = control_plane().service_account_token("default", "default");
    assert_eq!(identity(&token)["username"], "system:serviceaccount:default:default");
    control_plane().admin_by_token().get("/api/v1/nodes").ok();
}

#[test]
fn bad_credentials_get_401_and_good_ones_face_rbac() {
    let plane = control_plane();
    let foreign = Authority::new("foreign").unwrap().client("holder", &[]).unwrap();
    let expired = plane.client_ca().client_with("holder", &[], |params| {
        params.not_after = rcgen::date_time_ymd(2001, 1, 1);
    });
    for credential in [foreign, expired.unwrap(), Credential::token("wrong")] {
        plane.actor(&credential).get("/api/v1/nodes").expect_status(401);
    }
    plane.actor(&Credential::anonymous()).get("/api/v1/nodes").expect_status(403);
    plane.actor(&token_user().1).kubectl("get nodes").fails_with("Forbidden");
}

#[test]
fn a_path_is_sent_as_written() {
    let path = "/launcher/../a//b";
    let reply = control_plane().actor(&token_user().1).get(path).expect_status(403);
    assert!(reply.text().contains(path), "{reply}");
}

#[test]
fn helm_installs_and_the_controllers_make_pods_and_finish_deletions() {
    let admin = control_plane().admin();
    let chart = admin.home().join("launcher").display().to_string();
    admin.helm(["create", &chart]).ok();
    admin.helm(["install", "web", &chart, "-n", "launcher-helm", "--create-namespace"]).ok();
    wait_until("a Pod exists", || {
        !admin.kubectl("get pods -n launcher-helm -o name").ok().is_empty()
    });
    admin.kubectl("delete namespace launcher-helm").ok();
    admin.get("/api/v1/namespaces/launcher-helm").expect_status(404);
}

#[test]
fn watches_deliver_lines_as_they_happen() {
    let admin = control_plane().admin();
    let path = "/api/v1/namespaces/default/configmaps";
    let object = |name| {
        let metadata = json!({"name": name, "labels": {"test": "launcher"}});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})
    };
    admin.apply(object("before")).ok();
    let mut kubectl = admin.kubectl_lines("get configmaps -l test=launcher -w");
    let mut raw =
        admin.request("GET", &format!("{path}?watch=1&labelSelector=test=launcher")).lines();
    kubectl.wait_for("before");
    assert_eq!(raw.next_json()["object"]["metadata"]["name"], "before");

    admin.request("POST", path).json(&object("after")).send().expect_status(201);
    kubectl.wait_for("after");
    assert_eq!(raw.next_json()["object"]["metadata"]["name"], "after");

    let options = json!({"preconditions": {"uid": "another"}});
    admin.request("DELETE", &format!("{path}/after")).json(&options).send().expect_status(409);
}

#[test]
fn streaming_lists_work_exactly_when_the_launcher_says_so() {
    let query = "watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan";
    let path = format!("/api/v1/namespaces?{query}&allowWatchBookmarks=true");
    let event = control_plane().admin().request("GET", &path).lines().next_json();
    let expected = if control_plane().has_streaming_lists() { "ADDED" } else { "ERROR" };
    assert_eq!(event["type"], expected, "{event}");
}

#[test]
fn the_api_server_restarts_with_its_data_and_a_drop_leaves_nothing() {
    let mut plane = ControlPlane::start().unwrap();
    plane.admin().kubectl("create namespace kept").ok();
    plane.stop_api_server();
    assert!(plane.admin().request("GET", "/readyz").try_send().is_err());
    plane.restart_api_server().unwrap();
    plane.admin().get("/api/v1/namespaces/kept").ok();
    plane.ensure_running().unwrap();

    let directory = plane.directory().to_owned();
    assert_eq!(super::cleanup::processes_in(&directory).len(), 3);
    drop(plane);
    assert_eq!(super::cleanup::processes_in(&directory), [""; 0]);
    assert!(!directory.exists());
}

#[test]
fn a_component_that_fails_is_quoted() {
    let error = ControlPlane::builder().api_server_flag("--no-such-flag").start().err().unwrap();
    assert!(format!("{error:#}").contains("unknown flag: --no-such-flag"), "{error:#}");
}

fn identity(credential: &Credential) -> Value {
    let review = control_plane().actor(credential).kubectl("auth whoami -o json").json();
    review["status"]["userInfo"].clone()
}
