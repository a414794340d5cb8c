//! Quotas on Pods and claims in a Tenant's namespaces.

use super::*;
use crate::tenancy::Tenant;

const EXAMPLE: &str = include_str!("../../../../examples/custom-quotas.yaml");

#[test]
fn the_tighter_of_two_quotas_holds_for_the_pods_that_they_select() {
    at_each_door(|door| {
        let (tenant, owner, [web, jobs]) = tenant(door, ["web", "jobs"]);
        let running = |more: &str| json!([{"fieldSelectors": [".status.phase!=Succeeded", more]}]);
        let source = |list: &str| {
            let path = format!(".spec.{list}[*].resources.requests.cpu");
            json!({"kind": "Pod", "path": path, "selectors": running(&format!(".spec.{list}"))})
        };
        let cpu = json!({
            "limit": 1, "sources": [source("containers"), source("initContainers")],
            "namespaceSelectors": [{"matchLabels": {"capsule.clastix.io/tenant": tenant.name}}],
            "options": {"emitMetricPerClaimUsage": true},
        });
        let cpu = Quota::create(door, None, cpu);
        let count = json!({"limit": 1, "sources": [{"kind": "Pod", "op": "count"}]});
        let count = Quota::create(door, Some(&web), count);
        assert_eq!(cpu.wait_used("0")["namespaces"], json!([jobs, web]));
        count.wait_used("0");
        let managers = count.stored()["metadata"]["managedFields"].to_string();
        assert!(managers.contains("f:sources"), "a status took the spec's manager: {managers}");

        create(&owner, &web, &pod("first", &[Some("250m"), None, Some("0.5")])).ok();
        create(&owner, &web, &pod("second", &[Some("100m")])).fails_with(&count.name);
        create(&owner, &jobs, &pod("large", &[Some("300m")])).fails_with(&cpu.name);
        create(&owner, &jobs, &pod("vague", &[None])).fails_with("requests.cpu is missing");
        create(&owner, &jobs, &pod("small", &[Some("250m")])).ok();
        cpu.wait_used("1");
        let phase = json!({"status": {"phase": "Succeeded"}});
        let finish = format!("-n {web} patch pod first --subresource=status -p '{phase}'");
        door.control_plane.admin().kubectl(finish).ok();

        let status = cpu.wait_used("250m");
        let uid =
            &owner.get(&format!("/api/v1/namespaces/{jobs}/pods/small")).json()["metadata"]["uid"];
        let claim = json!({
            "group": "", "version": "v1", "kind": "Pod", "namespace": jobs, "name": "small",
            "uid": uid, "usage": "250m",
        });
        assert_eq!(status["claims"], json!([claim]));
        assert_eq!(status["targets"][1]["path"], source("initContainers")["path"]);
        let row = cpu.admin.kubectl(format!("get gcq {} --no-headers", cpu.name)).ok();
        assert!(row.split_whitespace().skip(1).take(4).eq(["1", "250m", "750m", "True"]), "{row}");

        let item = format!(r#"group="",kind="Pod",name="small",target_namespace="{jobs}""#);
        let series = [
            r#"condition{condition="Ready",Q} 1"#,
            "resource_limit{Q} 1",
            "resource_usage{Q} 0.25",
            "resource_available{Q} 0.75",
            &format!("resource_item_usage{{Q,{item}}} 0.25"),
        ];
        wait_for_series(door, &cpu, &series.map(|it| format!("capsule_global_custom_quota_{it}")));

        // Only an administrator can give the right to loosen a quota.
        let loosen = owner.request("PATCH", &count.path);
        loosen
            .body("application/merge-patch+json", r#"{"spec":{"limit":9}}"#)
            .send()
            .expect_status(403);
        owner.request("DELETE", &count.path).send().expect_status(403);

        // A status that was tampered with is put right, and one that is right is left alone.
        count.wait_used("1");
        // Any write of ours would turn this number into a string.
        count.patch("/status", json!({"status": {"usage": {"used": 1}}}));
        for _ in 0..2 {
            cpu.patch("/status", json!({"status": {"usage": {"used": "0"}, "claims": null}}));
            assert_eq!(cpu.wait_used("250m"), status);
        }
        assert_eq!(count.stored()["status"]["usage"]["used"], 1);

        cpu.admin.request("DELETE", &cpu.path).send().ok();
        wait_for_series(door, &cpu, &[]);
    });
}

#[test]
fn the_example_sums_claims_and_scratch_volumes() {
    let door = &door::webhook();
    let (tenant, owner, [namespace]) = tenant(door, ["farm"]);
    let admin = door.control_plane.admin();
    admin.apply(EXAMPLE.replace("render", &tenant.name)).ok();
    let name = format!("{}-storage", tenant.name);
    let quota = Quota { admin, path: format!("/apis/{CAPSULE}/globalcustomquotas/{name}"), name };
    quota.wait_used("0");

    let claim =
        json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "90Gi"}}});
    create(&owner, &namespace, &object("v1", "PersistentVolumeClaim", "frames", claim)).ok();
    create(&owner, &namespace, &pod("plain", &[None])).ok();
    let with_scratch = |size: Option<&str>| {
        let mut pod = pod("scratch", &[None]);
        pod["spec"]["volumes"] = json!([{"name": "tmp", "emptyDir": {"sizeLimit": size}}]);
        create(&owner, &namespace, &pod)
    };
    with_scratch(None).fails_with("sizeLimit is missing");
    with_scratch(Some("11Gi")).fails_with(&quota.name);
    with_scratch(Some("10Gi")).ok();
    quota.wait_used("100Gi");
}

/// A Tenant, its owner at the door, and namespaces in which Pods can be made.
fn tenant<const N: usize>(door: &Door, suffixes: [&str; N]) -> (Tenant, Actor, [String; N]) {
    let tenant =
        Tenant::builder("metered").control_plane(door.control_plane).gate(door.gate).create();
    let owner = door.actor(tenant.owner.credential());
    let namespaces = suffixes.map(|suffix| tenant.namespace(suffix));
    for namespace in &namespaces {
        let account = format!("/api/v1/namespaces/{namespace}/serviceaccounts/default");
        wait_until("Pods have their account", || owner.get(&account).result());
    }
    (tenant, owner, namespaces)
}

/// With a container for each request of CPU.
fn pod(name: &str, requests: &[Option<&str>]) -> Value {
    let container = |(index, cpu): (usize, &Option<&str>)| {
        let resources = cpu.map_or(json!({}), |it| json!({"requests": {"cpu": it}}));
        json!({"name": format!("c{index}"), "image": "images.example/app:1", "resources": resources})
    };
    let containers = Vec::from_iter(requests.iter().enumerate().map(container));
    object("v1", "Pod", name, json!({"containers": containers}))
}
