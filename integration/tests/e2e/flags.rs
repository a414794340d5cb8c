//! The command lines of capsule-proxy and of Capsule's controller.

use serde_json::{Value, json};
use tenantgate_integration::Gate;

use crate::shared;
use crate::tenancy::{NAMESPACES, Tenant};

/// With the rig's `--metrics-addr` and `--listening-port`, these two are every flag but `--version`.
const WORKING: &str = "--enable-leader-election --enable-leader-election=t \
    --allowed-paths=/api,/apis --auth-preferred-types BearerToken,TLSCertificate \
    --capsule-configuration-name=default --configuration-name default --enable-ssl=True \
    --ignored-impersonation-group=a --ignored-impersonation-group b --ignored-user-group= \
    --ignored-username=c --impersonation-group-regexp= --ssl-cert-path= \
    --ssl-key-path= --trusted-proxy-cidrs=127.0.0.1/32 --zap-devel \
    --zap-encoder=json --zap-log-level 4 --zap-time-encoding=millis --cache-sync-timeout=2m \
    --metrics-secure=0 --workers=0 --enable-reflector";
const IN_VAIN: &str = "--client-connection-burst=400 --client-connection-qps=2.5 --disable-caching=true \
    --enable-pprof=false \
    --rolebindings-resync-period=1h30m --webhook-port=9444 --zap-stacktrace-level=panic \
    --enable-http2 --metrics-cert-key=a --metrics-cert-name=b --metrics-cert-path=c \
    --webhook-cert-key=a --webhook-cert-name=b --webhook-cert-path=c \
    --oidc-username-claim=email --xfcc-header-name=X-Certificate";

#[test]
fn every_flag_is_accepted_and_one_with_no_effect_says_so_once() {
    let gates =
        "--feature-gates=ProxyClusterScoped=true,AllBeta=f, --feature-gates ProxyClusterScoped=1";
    let gate = start(&format!("{WORKING} {IN_VAIN} {gates}"));
    let (log, name) = (gate.log(), |word: &'static str| word.split('=').next().unwrap());
    let said = |flag: &str| log.matches(&format!("{flag} has no effect")).count();
    for flag in IN_VAIN.split_whitespace().map(name).chain(["ProxyClusterScoped", "AllBeta"]) {
        assert_eq!(said(flag), 1, "{flag} in {log}");
    }
    for flag in WORKING.split_whitespace().map(name).filter(|word| word.starts_with("--")) {
        assert_eq!(said(flag), 0, "{flag} in {log}");
    }
    let first: Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    assert!(first["level"] == "warn" && first["ts"].as_f64().unwrap() > 1e12, "{first}");
}

#[test]
fn the_log_has_the_form_and_the_level_that_are_asked_for() {
    let log = |flags| {
        let gate = start(flags);
        gate.actor(&Default::default()).get("/version").expect_status(401);
        gate.log()
    };
    let json = log("");
    let lines: Vec<Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["msg"] == "serving" && line["ts"].is_f64()), "{json}");
    assert!(!json.contains("refused") && !json.contains("no effect"), "{json}");
    let console = log("--zap-devel");
    assert!(console.contains("Z\tDEBUG\ttenantgate::observe\trefused\t{\"code\":401"), "{console}");
    assert_eq!(log("--zap-devel --zap-log-level=error"), "");
}

#[test]
fn an_allowed_path_is_read_under_rbac_alone_and_written_as_before() {
    let gate = start(&format!("--allowed-paths={NAMESPACES}"));
    let tenant = Tenant::builder("allowed").gate(&gate).create();
    let namespace = tenant.namespace("web");
    tenant.owner.get(NAMESPACES).expect_status(403);
    let own = tenant.owner.get(&format!("{NAMESPACES}/{namespace}")).ok().json();
    assert_eq!(own["metadata"]["ownerReferences"][0]["name"], json!(tenant.name));
    tenant.owner_at(shared::gate()).get(NAMESPACES).ok();
    gate.actor(&Default::default()).get(NAMESPACES).expect_status(401);
}

#[test]
fn only_its_own_feature_gate_skips_the_impersonation_review() {
    for (gates, status) in [
        ("AllAlpha=true", 403),
        ("SkipImpersonationReview=true,SkipImpersonationReview=false", 403),
        ("AllAlpha=false,SkipImpersonationReview=T", 200),
    ] {
        let gate = start(&format!("--feature-gates={gates}"));
        let user = gate.actor(&shared::token_user().1);
        user.request("GET", "/version")
            .header("Impersonate-User", "other")
            .send()
            .expect_status(status);
    }
}

#[test]
fn an_index_that_does_not_fill_in_time_ends_the_start_and_is_named() {
    let cluster = shared::control_plane();
    // All that comes before the index, and no right to list.
    cluster
        .admin()
        .kubectl("create clusterrole unsynced --verb=get,create,update,patch --resource=*.*")
        .ok();
    cluster
        .admin()
        .kubectl("create clusterrolebinding unsynced --clusterrole=unsynced --user=unsynced")
        .ok();
    let account = cluster.actor(&cluster.certificate("unsynced", &[]));
    tenantgate_integration::wait_until("the role applies", || {
        account.get("/api/v1/namespaces/default").result()
    });
    let gate =
        shared::gate_builder().kubeconfig(account.kubeconfig()).flags("--cache-sync-timeout=100ms");
    let error = gate.start(cluster).err().unwrap().to_string();
    assert!(
        error.contains("--cache-sync-timeout has passed") && error.contains("waits for"),
        "{error}"
    );
}

fn start(flags: &str) -> Gate {
    shared::gate_builder().flags(flags).start(shared::control_plane()).unwrap()
}
