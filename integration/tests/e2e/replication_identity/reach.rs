//! A TenantResource gives its author no right that they lack, and stays in its Tenant.

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{RBAC, Site, apply, binding, config_map, keeping, merge};
use crate::{admission::door, shared, tenancy::Tenant};

fn site(spec: Value) -> Site {
    Site::new(shared::control_plane(), shared::gate(), spec)
}

/// A spec for each source that gives `item`. The last copies it from `namespace`.
fn sources(item: &Value, namespace: &str) -> [(&'static str, Value); 3] {
    let reference = json!({
        "apiVersion": item["apiVersion"], "kind": item["kind"],
        "name": item["metadata"]["name"], "namespace": namespace,
    });
    [
        ("raw", keeping(item.clone())),
        ("generated", json!({"resources": [{"generators": [{"template": item.to_string()}]}]})),
        ("copied", json!({"resources": [{"namespacedItems": [reference]}]})),
    ]
}

/// Each source is refused `item`, which an administrator has stored in the home namespace.
fn is_refused_to_the_owner(item: &Value, tenant: Value, (base, plural): (&str, &str), why: &str) {
    let site = site(tenant);
    let target = site.tenant.namespace("target");
    let name = item["metadata"]["name"].as_str().unwrap();
    let path = |namespace: &str| format!("{base}/namespaces/{namespace}/{plural}/{name}");
    wait_until("the source is stored", || apply(&site.root, &path(&site.home), item).result());
    for (source, spec) in sources(item, &site.home) {
        site.create(&site.owner, source, spec);
        site.status_with(&site.path(source), "False", why);
        site.root.get(&path(&target)).expect_status(404);
    }
}

#[test]
fn no_source_binds_its_author_to_cluster_admin() {
    let (item, base) = (binding("ladder", "cluster-admin", "climber"), format!("/apis/{RBAC}"));
    is_refused_to_the_owner(&item, json!({}), (&base, "rolebindings"), "not currently held");
}

#[test]
fn a_tenants_rules_hold_for_every_source_without_the_webhook() {
    let spec = json!({"containers": [{"name": "c", "image": "stray.example/web"}]});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec});
    let allowed = json!({"action": "allow", "workloads": {"registries": [{"exp": "^depot/"}]}});
    let tenant = json!({"rules": [{"enforce": allowed}]});
    is_refused_to_the_owner(&pod, tenant, ("/api/v1", "pods"), "refuses Pod");
}

/// The author is a cluster administrator here, so RBAC stops nothing.
#[test]
fn no_source_makes_anything_cluster_scoped() {
    let site = site(json!({}));
    let name = &site.tenant.name;
    let role = json!({"apiVersion": RBAC, "kind": "ClusterRole", "metadata": {"name": name}});
    for (source, spec) in sources(&role, &site.home) {
        site.create(&site.admin, source, spec);
        site.status_with(&site.path(source), "False", "cluster-scoped");
    }
    site.root.get(&format!("/apis/{RBAC}/clusterroles/{name}")).expect_status(404);
}

#[test]
fn no_source_reads_or_writes_outside_the_tenant_whoever_wrote_it() {
    let (site, foreign) = (site(json!({})), Tenant::new("foreign").namespace("home"));
    let outside = |name| format!("/api/v1/namespaces/{foreign}/configmaps/{name}");
    apply(&site.root, &outside("private"), &config_map("private")).ok();
    let [.., (_, copied)] = sources(&config_map("private"), &foreign);
    let context = json!({"resources": copied["resources"][0]["namespacedItems"]});
    let generator = json!({"template": config_map("private").to_string()});
    let read = json!({"resources": [{"context": context, "generators": [generator]}]});
    for (name, spec) in [("copied", copied), ("read", read)] {
        site.create(&site.admin, name, spec);
        site.status_with(&site.path(name), "False", "outside the Tenant");
    }
    site.root.get(&site.config_map("private")).expect_status(404);

    let mut planted = config_map("planted");
    planted["metadata"]["namespace"] = json!(foreign);
    for (source, spec) in sources(&planted, &foreign).into_iter().take(2) {
        site.create(&site.admin, source, spec);
        site.status_with(&site.path(source), "True", "planted");
    }
    site.root.get(&site.config_map("planted")).ok();
    site.root.get(&outside("planted")).expect_status(404);
}

#[test]
fn force_and_adopt_take_neither_an_administrators_copy_nor_a_binding_of_ours() {
    let site = site(json!({}));
    site.status_with(&site.global(keeping(config_map("policy"))), "True", "policy");
    let bindings = format!("/apis/{RBAC}/namespaces/{}/rolebindings", site.home);
    let ours = format!("{bindings}?labelSelector=projectcapsule.dev/managed-by%3Dcontroller");
    let ours = site.root.get(&ours).json()["items"][0].clone();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let (name, role) = (text(&ours["metadata"]["name"]), text(&ours["roleRef"]["name"]));
    let mut rival = config_map("policy");
    rival["data"]["by"] = "tenant".into();
    let attempts = [
        ("copy", rival, "kept by a GlobalTenantResource"),
        ("binding", binding(&name, &role, "stranger"), "kept for the Tenant"),
    ];
    for (attempt, item, why) in attempts {
        let mut spec = keeping(item);
        spec["settings"] = json!({"force": true, "adopt": true});
        site.create(&site.owner, attempt, spec);
        site.status_with(&site.path(attempt), "False", why);
        site.owner.request("DELETE", &site.path(attempt)).send().ok();
        wait_until("it is gone", || site.root.get(&site.path(attempt)).status == 404);
    }
    assert_eq!(site.root.get(&site.config_map("policy")).json()["data"]["by"], "first");
    assert_eq!(site.root.get(&format!("{bindings}/{name}")).json()["subjects"], ours["subjects"]);
}

#[test]
fn at_both_doors_a_copy_changes_only_with_its_item() {
    for door in door::all() {
        let site = Site::at(&door, json!({}));
        let (path, copy) = (site.path("seed"), site.config_map("copy"));
        site.create(&site.owner, "seed", keeping(config_map("copy")));
        site.status_with(&path, "True", "copy");
        let edit = merge(&site.owner, &copy, json!({"data": {"by": "hand"}}));
        for refused in [edit, site.owner.request("DELETE", &copy).send()] {
            assert!(refused.text().contains("marks a copy"), "{}: {refused}", door.name);
        }

        let mut item = config_map("copy");
        item["data"]["by"] = "second".into();
        merge(&site.owner, &path, json!({"spec": keeping(item)})).ok();
        wait_until("the copy follows", || site.root.get(&copy).json()["data"]["by"] == "second");
        site.owner.request("DELETE", &path).send().ok();
        wait_until("the copy is pruned", || site.root.get(&copy).status == 404);
    }
}

#[test]
fn a_copy_that_its_tenant_prepared_as_an_operators_child_is_guarded_too() {
    let site = site(json!({}));
    let (path, mut prepared) = (site.config_map("policy"), config_map("policy"));
    let parent = apply(&site.owner, &site.config_map("parent"), &config_map("parent")).ok().json();
    prepared["metadata"]["labels"] = json!({"projectcapsule.dev/created-by": "resources"});
    prepared["metadata"]["ownerReferences"] = json!([{
        "apiVersion": "v1", "kind": "ConfigMap", "name": "parent",
        "uid": parent["metadata"]["uid"], "controller": true,
    }]);
    apply(&site.owner, &path, &prepared).ok();
    site.status_with(&site.global(keeping(config_map("policy"))), "True", "policy");
    site.owner.request("DELETE", &path).send().expect_status(403);
}
