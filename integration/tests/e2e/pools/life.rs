//! A claim from its creation to its release, at each door and past both.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use super::{API, Site, claims, create, object, pod, pods};
use crate::{
    shared,
    tenancy::{Tenant, unique},
};

const USED: &str = "while the claim is used in ResourcePool";

#[test]
fn claims_are_queued_used_and_released_through_the_proxy() {
    let servers = (shared::control_plane(), shared::gate());
    let site = site(servers);
    story(&site, &site.tenant.owner, &servers.1.actor(site.admin.credential()), servers.1);
}

#[test]
fn claims_are_queued_used_and_released_at_the_api_server() {
    let servers = shared::with_webhook();
    let site = site(servers);
    story(&site, &servers.0.actor(site.tenant.owner.credential()), &site.admin, servers.1);

    let outside = unique("pool-outside");
    site.admin.kubectl(["create", "namespace", &outside]).ok();
    let negative = object("ResourcePoolClaim", "it", json!({"claim": {"pods": -1}}));
    let reply = site.admin.request("POST", &claims(&outside)).json(&negative).send();
    assert!(reply.text().contains("may not be negative"), "{reply}");
}

#[test]
fn with_no_admission_nothing_is_granted_twice_and_the_quotas_are_repaired() {
    let site = site((shared::control_plane(), shared::gate()));
    let (admin, here, there) = (&site.admin, &site.namespaces[0], &site.namespaces[1]);
    let claim = |name, pool: &str| {
        object("ResourcePoolClaim", name, json!({"pool": pool, "claim": {"requests.cpu": 1}}))
    };
    create(admin, &claims(here), &claim("first", ""));
    site.expect_bound(here, "first", "Unused");
    create(admin, &claims(there), &claim("second", &site.tenant.name));
    create(admin, &pods(here), &pod("web"));
    admin.request("DELETE", &format!("{}/first", claims(here))).send().ok();
    site.expect(&site.quota(here), "/status/hard/requests.cpu", json!("0"));

    site.merge(&site.quota(here), json!({"spec": {"hard": {"requests.cpu": "9", "pods": "9"}}}));
    site.expect(&site.quota(here), "/spec/hard", json!({"requests.cpu": "0"}));
    site.merge(&site.quota(there), json!({"metadata": {"labels": null}, "spec": {"hard": null}}));
    site.expect(&site.quota(there), "/spec/hard", json!({"requests.cpu": "0"}));
    admin.request("DELETE", &site.quota(there)).send().ok();
    site.expect(&site.quota(there), "/spec/hard", json!({"requests.cpu": "0"}));
    site.expect_bound(there, "second", "PoolExhausted");
    admin.request("DELETE", &format!("{}/web", pods(here))).send().ok();
    site.expect_bound(there, "second", "Unused");

    site.merge(&site.pool(), json!({"spec": {"defaults": {"no such thing": 1}}}));
    site.expect(&site.pool(), "/status/conditions/0/status", json!("False"));
    let spec = json!({"defaults": null, "quota": {"scopes": ["NotTerminating"]}});
    site.merge(&site.pool(), json!({"spec": spec}));
    site.expect(&site.quota(there), "/spec/scopes", json!(["NotTerminating"]));
    site.expect(&site.pool(), "/status/conditions/0/status", json!("True"));

    let only_here = json!([{"matchLabels": {"kubernetes.io/metadata.name": here}}]);
    site.merge(&site.pool(), json!({"spec": {"selectors": only_here}}));
    site.expect(&site.quota(there), "/code", json!(404));
    site.expect_bound(there, "second", "Failed");
    site.expect(&site.pool(), "/status/claimCount", json!(0));
}

#[test]
fn the_example_lets_an_owner_claim() {
    let tenant = Tenant::builder("renders").named("renders").create();
    let namespace = tenant.namespace("farm");
    shared::control_plane().admin().apply(include_str!("../../../../examples/pools.yaml")).ok();
    let spec = json!({"claim": {"requests.cpu": "1500m", "requests.memory": "2Gi"}});
    create(&tenant.owner, &claims(&namespace), &object("ResourcePoolClaim", "frames", spec));
    let wait =
        format!("-n {namespace} wait --for condition=Exhausted=False resourcepoolclaim/frames");
    tenant.owner.kubectl(&*wait).ok();
    wait_until("the quota has grown", || {
        let quotas = tenant.owner.kubectl(["-n", &namespace, "get", "quota"]).ok();
        quotas.contains("requests.cpu: 0/1500m, requests.memory: 0/2Gi")
    });
}

fn site(servers: (&ControlPlane, &Gate)) -> Site {
    let config = json!({"defaultsZero": true, "deleteBoundResources": true});
    Site::new(servers, 2, json!({"quota": {"hard": {"requests.cpu": 1}}, "config": config}))
}

fn story(site: &Site, owner: &Actor, admin: &Actor, gate: &Gate) {
    let (name, here, there) = (&site.tenant.name, &site.namespaces[0], &site.namespaces[1]);
    let kubectl = |words: &str| owner.kubectl(&*format!("-n {here} {words}"));
    let claim = |name, pool: Option<&String>, cpu: &str| {
        let mut spec = json!({"claim": {"requests.cpu": cpu}});
        pool.into_iter().for_each(|it| spec["pool"] = json!(it));
        object("ResourcePoolClaim", name, spec)
    };
    let small = owner.request("POST", &claims(here)).json(&claim("small", None, "500m")).send();
    assert_eq!(small.ok().json()["spec"]["pool"], **name);
    site.expect_bound(here, "small", "Unused");
    create(owner, &claims(there), &claim("waiting", Some(name), "1"));
    site.expect_bound(there, "waiting", "PoolExhausted");

    create(owner, &pods(here), &pod("web"));
    let refusal = owner.request("POST", &pods(here)).json(&pod("more")).send().expect_status(403);
    let figures =
        "requested: requests.cpu=500m, used: requests.cpu=500m, limited: requests.cpu=500m";
    assert!(refusal.text().contains(figures), "{refusal}");
    site.expect_bound(here, "small", "InUse");
    let table = kubectl("get resourcepoolclaims --no-headers").ok();
    let row = Vec::from_iter(table.split_whitespace()).join(" ");
    assert!(row.starts_with(&format!("small {name} True reconciled True claim is used")), "{row}");
    kubectl("delete resourcepoolclaim small").fails_with(USED);
    kubectl("annotate resourcepoolclaim small projectcapsule.dev/release=true").fails_with(USED);
    let shrink = r#"{"spec":{"quota":{"hard":{"requests.cpu":"250m"}}}}"#;
    (admin.kubectl(["patch", "quotapool", name, "--type=merge", "-p", shrink]))
        .fails_with("cannot be lowered to 250m while 500m is claimed");

    for series in [
        format!(r#"capsule_pool_usage_percentage{{pool="{name}",resource="requests.cpu"}} 50"#),
        format!(
            r#"capsule_pool_exhaustion_percentage{{pool="{name}",resource="requests.cpu"}} 100"#
        ),
        format!(r#"capsule_pool_condition{{condition="Exhausted",pool="{name}"}} 1"#),
        format!(
            r#"capsule_claim_condition{{condition="Bound",name="small",target_namespace="{here}"}} 1"#
        ),
    ] {
        crate::socket::wait_for_metric(gate, &series);
    }

    owner.request("DELETE", &format!("{}/web", pods(here))).send().ok();
    site.expect_bound(here, "small", "Unused");
    kubectl("annotate resourcepoolclaim small projectcapsule.dev/release=true").ok();
    site.expect(&format!("{}/small", claims(here)), "/metadata/annotations", Value::Null);
    site.expect_bound(here, "small", "Unused");
    let grow = r#"{"spec":{"claim":{"requests.cpu":2}}}"#;
    owner
        .kubectl(["-n", here, "patch", "resourcepoolclaim/small", "--type=merge", "-p", grow])
        .ok();
    site.expect_bound(there, "waiting", "Unused");
    site.expect_bound(here, "small", "PoolExhausted");

    admin.request("DELETE", &format!("{API}/resourcepools/{name}")).send().ok();
    for gone in [site.pool(), site.quota(here), format!("{}/waiting", claims(there))] {
        site.expect(&gone, "/code", json!(404));
    }
    site.expect_bound(here, "small", "Failed");
}
