//! `examples/quotas.yaml`, worked through with kubectl at the proxy alone.

use serde_json::json;
use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{GLOBAL, expect, expect_ready, global_mirror, mirror, read};
use crate::{shared, tenancy::TENANTS};

const EXAMPLE: &str = include_str!("../../../../examples/quotas.yaml");

#[test]
fn the_example_limits_shows_and_measures_what_it_says() {
    let (control_plane, gate) = (shared::control_plane(), shared::gate());
    let admin = &gate.actor(control_plane.admin().credential());
    admin.apply(EXAMPLE).ok();
    let (orchard, balancers) =
        (format!("{TENANTS}/orchard"), format!("{GLOBAL}/staging-balancers"));
    admin
        .kubectl("wait --for=condition=Ready tenant/orchard tenant/vineyard grq/staging-balancers")
        .ok();
    let [olive, vera] =
        ["olive", "vera"].map(|it| gate.actor(&control_plane.certificate(it, &[TENANT_GROUP])));
    for (owner, name) in
        [(&olive, "orchard-live"), (&olive, "orchard-try"), (&vera, "vineyard-try")]
    {
        owner.kubectl(["create", "namespace", name]).ok();
    }
    admin.kubectl("label namespace orchard-try vineyard-try example.com/stage=staging").ok();
    expect(admin, &balancers, "/status/namespaces", json!(["orchard-try", "vineyard-try"]));
    let own = mirror("vineyard-try", "capsule-vineyard-0");
    expect(&vera, &own, "/spec/hard", json!({"persistentvolumeclaims": "2"}));

    // Pods, under the Tenant's limit and the rule's.
    let run = |namespace: &str, name: &str, cpu: &str| {
        let container =
            json!({"name": "web", "image": "web", "resources": {"requests": {"cpu": cpu}}});
        let metadata = json!({"name": name, "namespace": namespace});
        let spec = json!({"containers": [container]});
        olive.apply(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}))
    };
    wait_until("a Pod is admitted", || run("orchard-live", "big", "1500m").result());
    wait_until("a Pod is admitted", || run("orchard-try", "small", "100m").result());
    run("orchard-try", "more", "500m").fails_with("requests.cpu");
    olive.kubectl("run bare -n orchard-live --image web").fails_with("must specify requests.cpu");
    let shared = mirror("orchard-try", "capsule-orchard-0");
    let annotations = json!({
        "quota.capsule.clastix.io/hard-requests.cpu": "2",
        "quota.capsule.clastix.io/used-requests.cpu": "1600m",
        "quota.capsule.clastix.io/hard-count_deployments.apps": "10",
        "quota.capsule.clastix.io/used-count_deployments.apps": "0",
    });
    expect(&olive, &shared, "/metadata/annotations", annotations);
    assert_eq!(read(&olive, &shared, "/spec/hard/requests.cpu"), "500m");
    let staging = format!("{GLOBAL}/orchard-staging");
    let total = json!({"hard": {"pods": "3"}, "used": {"pods": "1"}, "available": {"pods": "2"}});
    expect(admin, &staging, "/status/total", total);
    assert_eq!(
        read(admin, &staging, "/status/namespaceUsage"),
        json!({"orchard-try": {"used": {"pods": "1"}}})
    );

    // One load balancer for both Tenants, and one CronJob for the first.
    let balancer = |it| format!("create service loadbalancer front --tcp 80 -n {it}");
    vera.kubectl(&*balancer("vineyard-try")).ok();
    olive.kubectl(&*balancer("orchard-try")).fails_with("staging-balancers");
    let left = global_mirror("orchard-try", "staging-balancers");
    expect(&olive, &left, "/spec/hard/services.loadbalancers", json!("0"));
    let nightly = |it| format!("create cronjob nightly --image web --schedule @yearly -n {it}");
    olive.kubectl(&*nightly("orchard-live")).ok();
    olive.kubectl(&*nightly("orchard-try")).fails_with("cronjobs.batch_v1");
    let used = "/metadata/annotations/used.resources.capsule.clastix.io~1cronjobs.batch_v1";
    expect(admin, &orchard, used, json!("1"));

    for series in [
        r#"tenant_resource_limit{resource="requests.cpu",resourcequotaindex="0",tenant="orchard"} 2"#,
        r#"tenant_resource_usage{resource="requests.cpu",resourcequotaindex="0",tenant="orchard"} 1.6"#,
        r#"tenant_resource_usage{resource="namespaces",resourcequotaindex="",tenant="orchard"} 2"#,
        r#"tenant_resource_usage{resource="cronjobs.batch_v1",resourcequotaindex="",tenant="orchard"} 1"#,
        r#"global_resource_quota_condition{condition="Ready",global_resource_quota="orchard-staging"} 1"#,
        r#"global_resource_quota_available{global_resource_quota="orchard-staging",resource="pods"} 2"#,
        r#"global_resource_quota_namespace_usage_percentage{global_resource_quota="staging-balancers",resource="services.loadbalancers",target_namespace="vineyard-try"} 100"#,
    ] {
        wait_until(series, || gate.metrics().unwrap().contains(&format!("capsule_{series}\n")));
    }

    // What is in use cannot be edited away, and what is freed comes back.
    let edit = |object: &str, path: &str, value| {
        let patch = json!([{"op": "add", "path": path, "value": value}]).to_string();
        admin.kubectl(["patch", object, "--type=json", "-p", &patch])
    };
    edit("grq/staging-balancers", "/spec/quota/hard", json!({"pods": 1}))
        .fails_with("cannot be removed while 1 is used or reserved");
    edit("grq/staging-balancers", "/spec/quota/hard/cpus", json!(1))
        .fails_with("is not a resource");
    edit("tenant/orchard", "/spec/rules/0/quota/0/hard/pods", json!(0))
        .fails_with("cannot be lowered to 0 while 1 is used or reserved");
    edit("tenant/orchard", "/spec/rules/0/quota/0/hard/pods", json!(2)).ok();
    expect(admin, &staging, "/status/total/available/pods", json!("1"));
    olive.kubectl("delete pod big -n orchard-live").ok();
    wait_until("the freed CPU is admitted", || run("orchard-try", "more", "500m").result());
    admin
        .kubectl("annotate tenant orchard quota.resources.capsule.clastix.io/cronjobs.batch_v1-")
        .ok();
    expect(admin, &orchard, used, json!(null));
    expect_ready(admin, &orchard, "True", "reconciled");
}
