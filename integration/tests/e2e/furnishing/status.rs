//! Classes, registries, failures, and what deployment tools read.

use serde_json::json;

use super::{Site, inline, managing};
use crate::tenancy::TENANTS;

#[test]
fn the_status_follows_the_classes_and_registries_that_may_be_used() {
    let rule = |action, exp| json!({"enforce": {"action": action, "workloads": {"registries": [{"exp": exp}]}}});
    let site = Site::new(inline(), json!({"rules": [rule("allow", "^a/"), rule("deny", "^b/")]}));
    let (name, tenant) = (&site.tenant.name, site.tenant.path());
    let registry = site.read(&tenant, "/status/spaces/0/enforce/registry");
    assert_eq!(registry, json!([{"exp": "^a/", "negate": false}]));

    site.change(json!({"storageClasses": {"matchLabels": {"for": name}}}));
    let class =
        json!({"metadata": {"name": name, "labels": {"for": name}}, "provisioner": "a.test/b"});
    let class = site.create("/apis/storage.k8s.io/v1/storageclasses", class);
    site.expect(&tenant, "/status/classes/storage", json!([name]));
    site.merge(&class, json!({"metadata": {"labels": null}}));
    site.expect(&tenant, "/status/classes/storage", json!(null));
    let unlimited = site.read(&tenant, "/status/classes/priority");
    assert!(unlimited.as_array().unwrap().contains(&json!("system-node-critical")));
}

#[test]
fn a_failure_names_its_namespace_and_object_and_blocks_no_other() {
    let site = Site::new(inline(), json!({}));
    let maps = site.path("/api/v1", "configmaps");
    // The API server allows an object 256 KiB of annotations.
    let annotations = json!({"a": "x".repeat(256 * 1024 - 1)});
    let full =
        site.create(&maps, json!({"metadata": {"name": "full", "annotations": annotations}}));
    let later = site.create(&maps, json!({"metadata": {"name": "later"}}));
    let elsewhere = format!("/api/v1/namespaces/{}/configmaps", site.tenant.namespace("b"));
    let elsewhere = site.create(&elsewhere, json!({"metadata": {"name": "other"}}));
    site.expect(&site.tenant.path(), "/status/size", json!(2));
    let mut rule = managing(&[], &["ConfigMap"], "audited");
    rule["enforce"]["metadata"][0]["annotations"] = json!({"note": {"managed": "kept"}});
    site.tenant.patch(json!({"rules": [rule]}));

    let status = site.ready("False");
    let message = status["conditions"][0]["message"].as_str().unwrap();
    let blamed = format!("namespace {}: ConfigMap \"full\": ", site.namespace);
    assert!(message.starts_with(&blamed) && message.contains("Too long"), "{message}");
    assert_eq!(
        [0, 1].map(|it| &status["spaces"][it]["conditions"][0]["status"]),
        ["False", "True"]
    );
    assert_eq!(status["conditions"][2], json!(null), "what is retried has not stalled");
    for path in [later, elsewhere] {
        assert_eq!(site.read(&path, "/metadata/labels/audited"), "yes");
    }
    site.admin.request("DELETE", &full).send().ok();
    site.ready("True");
}

#[test]
fn a_new_tenant_is_a_generation_behind_and_an_invalid_one_has_stalled() {
    let site = Site::new(inline(), json!({}));
    let tenant = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
        "metadata": {"name": format!("{}-new", site.tenant.name)}, "spec": {},
    });
    let made = site.admin.request("POST", TENANTS).json(&tenant).send().ok().json();
    assert_eq!([&made["metadata"]["generation"], &made["status"]["observedGeneration"]], [1, 0]);

    site.tenant.patch(json!({"storageClasses": {"allowedRegex": "("}}));
    let wait =
        |condition| site.admin.kubectl(["wait", condition, "tenant", &site.tenant.name]).ok();
    wait("--for=condition=Stalled");
    site.tenant.patch(json!({"storageClasses": null}));
    wait("--for=condition=Ready");
    assert_eq!(site.read(&site.tenant.path(), "/status/conditions/2"), json!(null));
}

#[test]
fn an_unbuilt_field_that_got_past_admission_is_kept_and_named_and_closes_its_kinds() {
    let site = Site::new(inline(), json!({}));
    let storage = json!({"attributeClasses": [{"exact": ["gold"]}]});
    site.tenant.patch(json!({"rules": [{"enforce": {"storage": storage}}]}));

    let path = "spec.rules[0].enforce.storage.attributeClasses";
    let conditions = site.ready("False")["conditions"].take();
    assert_eq!(conditions[2]["type"], "Stalled");
    assert!(conditions[0]["message"].as_str().unwrap().contains(path), "{conditions}");
    assert_eq!(site.read(&site.tenant.path(), "/spec/rules/0/enforce/storage"), storage);

    let post = |plural, object| {
        site.tenant.owner.request("POST", &site.path("/api/v1", plural)).json(&object).send()
    };
    let spec =
        json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1"}}});
    let refusal = post("persistentvolumeclaims", json!({"metadata": {"name": "a"}, "spec": spec}));
    assert!(refusal.json()["message"].as_str().unwrap().contains(path), "{refusal}");
    post("configmaps", json!({"metadata": {"name": "a"}})).ok();
}
