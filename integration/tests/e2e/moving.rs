//! The move from Capsule, in the order of docs/moving.md. It is one test, since each step needs the
//! cluster that the last has left.

mod beside;
mod capsule;
mod survey;
mod takeover;

use std::collections::BTreeMap;

use serde_json::Value;
use tenantgate_integration::{Actor, ControlPlane, Gate, TENANT_GROUP};

use crate::shared::PROGRAM;

const API: &str = "/apis/capsule.clastix.io/v1beta2";
const TENANT: &str = "/apis/capsule.clastix.io/v1beta2/tenants/oak";
const GLOBAL: &str = "/apis/capsule.clastix.io/v1beta2/globaltenantresources/shared";
const LOCAL: &str = "/apis/capsule.clastix.io/v1beta2/namespaces/oak-web/tenantresources/local";
const CONFIG_MAPS: &str = "/api/v1/namespaces/oak-web/configmaps";

#[test]
fn a_cluster_is_surveyed_served_beside_capsule_and_taken_over_with_no_loss() {
    let cluster = ControlPlane::start().unwrap();
    let proxy_only = Gate::builder(PROGRAM).flags("--proxy-only --enable-leader-election=true");
    beside::it_says_what_is_missing(&cluster, &proxy_only);
    survey::an_empty_cluster_is_an_error(cluster.admin());

    capsule::install(cluster.admin());
    let owner = cluster.certificate("oak-owner", &[TENANT_GROUP]);
    survey::it_lists_what_stands_in_the_way(cluster.admin());
    let proxy = beside::it_serves_and_writes_only_its_certificate(&cluster, &proxy_only, &owner);
    let gate = takeover::it_adopts_and_loses_no_access(&cluster, &proxy, &owner);
    takeover::what_was_adopted_is_changed_and_deleted_like_our_own(&cluster, &gate, &owner);
}

#[track_caller]
fn merge(actor: &Actor, path: &str, patch: Value) {
    actor
        .request("PATCH", path)
        .body("application/merge-patch+json", patch.to_string())
        .send()
        .ok();
}

/// One field of the metadata of each object in these collections, by collection and name.
fn inventory(admin: &Actor, collections: &[&str], field: &str) -> BTreeMap<String, Value> {
    let mut all = BTreeMap::new();
    for path in collections {
        for item in admin.get(path).ok().json()["items"].as_array().unwrap() {
            let (plural, name) =
                (path.rsplit('/').next().unwrap(), item["metadata"]["name"].as_str().unwrap());
            // Kubernetes writes these whenever it gets round to it.
            if !["admin", "edit", "view", "kube-root-ca.crt"].contains(&name)
                && !name.starts_with("system:")
            {
                all.insert(format!("{plural}/{name}"), item["metadata"][field].clone());
            }
        }
    }
    all
}
