//! Sets a cluster up as Capsule 0.13.10 leaves it. Capsule itself does not run.

use std::{os::unix::process::CommandExt, process::Command};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

use super::{API, CONFIG_MAPS, GLOBAL, LOCAL, TENANT, merge};
use crate::shared::PROGRAM;

/// The kinds of ours for which Capsule's chart has no CRD.
const ABSENT: [&str; 3] = ["GlobalProxySettings", "GlobalResourceQuota", "ProxySetting"];
/// Each copy, its replication, and the hash in the name of its field manager.
const COPIES: [(&str, &str, &str); 2] =
    [("shared", GLOBAL, "10m1t6cdp30ke"), ("local", LOCAL, "39zprzgab7856")];

pub fn install(admin: &Actor) {
    let printed = Command::new(PROGRAM).arg0("tenantgate").arg("crds").output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    for mut definition in serde_saphyr::from_multiple::<Value>(&printed).unwrap() {
        let names = definition["spec"]["names"].clone();
        if ABSENT.iter().any(|kind| names["kind"] == *kind) {
            continue;
        }
        definition["metadata"]["annotations"] = json!({});
        let path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
        admin.request("POST", path).json(&definition).send().ok();
    }
    admin.kubectl("wait --for=condition=Established crd --all").ok();
    let kinds = [
        "capsuleconfigurations",
        "globaltenantresources",
        "rulestatuses",
        "tenantresources",
        "tenants",
    ];
    admin.wait_for_discovery("capsule.clastix.io", &kinds);
    let create = |text: &str| {
        admin.kubectl_with_stdin("create --validate=false --field-manager=capsule -f -", text).ok()
    };
    let uid = |path| admin.get(path).ok().json()["metadata"]["uid"].as_str().unwrap().to_owned();
    create(include_str!("declared.yaml"));
    create(&include_str!("left.yaml").replace("TENANT_UID", &uid(TENANT)));

    let item = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "local"}});
    let local = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantResource",
        "metadata": {"name": "local", "finalizers": ["controller.projectcapsule.dev/finalize"]},
        "spec": {"resyncPeriod": "60s", "resources": [{"rawItems": [item]}]},
    });
    admin
        .request("POST", &format!("{API}/namespaces/oak-web/tenantresources"))
        .json(&local)
        .send()
        .ok();
    for (name, replication, hash) in COPIES {
        let path = format!("{CONFIG_MAPS}/{name}");
        let data = json!({"kept": "1", "dropped": "1"});
        let copy = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data});
        let applying =
            admin.request("PATCH", &format!("{path}?fieldManager={hash}/oak-web/oak/0/raw-0/"));
        applying.body("application/apply-patch+yaml", copy.to_string()).send().ok();
        let mut marks = json!({"labels": {
            "projectcapsule.dev/created-by": "replications", "projectcapsule.dev/managed-by": "replications",
        }});
        if replication == GLOBAL {
            marks["ownerReferences"] = json!([{
                "apiVersion": "capsule.clastix.io/v1beta2", "kind": "GlobalTenantResource",
                "name": name, "uid": uid(GLOBAL),
            }]);
        }
        let marking = format!("{path}?fieldManager=projectcapsule.dev/resource/controller");
        merge(admin, &marking, json!({"metadata": marks}));
        let record = json!({
            "version": "v1", "kind": "ConfigMap", "name": name, "namespace": "oak-web", "tenant": "oak",
            "origin": "0/raw-0", "status": {"type": "Ready", "status": "True", "created": true},
        });
        let status = json!({"status": {"size": 1, "processedItems": [record]}});
        merge(admin, &format!("{replication}/status"), status);
    }
    wait_until("Kubernetes has counted the quota", || {
        let quota = admin.get("/api/v1/namespaces/oak-web/resourcequotas/capsule-oak-0").json();
        quota["status"]["used"].is_object()
    });
}
