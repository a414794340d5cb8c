//! What an owner may do with a namespace: label it, delete it and see it to its end.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::encodings::Encoding;
use super::{LABEL, MERGE, admin, assert_belongs, create, path, replica, stored};
use crate::tenancy::Tenant;

#[test]
fn an_owner_labels_their_namespace_by_every_kind_of_write() {
    let (tenant, neighbour) = (Tenant::new("labelled"), Tenant::new("near"));
    let name = tenant.namespace("web");
    for encoding in Encoding::ALL {
        let by = format!("{encoding:?}");
        let wanted = json!({
            "name": name,
            "labels": {LABEL: tenant.name, "by": by},
            "ownerReferences": [tenant.owner_reference()],
        });
        encoding.send(&neighbour.owner, &path(&name), &wanted).expect_status(403);
        encoding.send(&tenant.owner, &path(&name), &wanted).expect_status(200);
        assert_eq!(stored(&name)["labels"]["by"], by);
    }
    tenant.owner.kubectl(["label", "namespace", &name, "by-", "tier=web"]).ok();
    tenant.owner.kubectl(["label", "namespace", &name, "trial=1", "--dry-run=server"]).ok();
    let labels = json!({LABEL: tenant.name, "kubernetes.io/metadata.name": name, "tier": "web"});
    assert_eq!(stored(&name)["labels"], labels);

    let stale = json!({"metadata": {"resourceVersion": "2", "labels": {"late": "1"}}}).to_string();
    tenant.owner.request("PATCH", &path(&name)).body(MERGE, stale).send().expect_status(409);
    assert_belongs(&name, &tenant);
}

#[test]
fn concurrent_writers_see_no_conflict_of_our_making() {
    let tenant = Tenant::new("contended");
    let name = tenant.namespace("web");
    let owners = [tenant.owner.clone(), tenant.owner_at(replica())];
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let (owner, path) = (&owners[writer % 2], path(&name));
            scope.spawn(move || {
                for round in 0..3 {
                    let patch = json!({"metadata": {"labels": {format!("w{writer}-{round}"): ""}}});
                    owner.request("PATCH", &path).body(MERGE, patch.to_string()).send().ok();
                }
            });
        }
    });
    let labels = stored(&name)["labels"].take();
    assert_eq!(labels.as_object().unwrap().keys().filter(|key| key.starts_with('w')).count(), 24);
}

#[test]
fn the_owner_sees_a_terminating_namespace_and_removes_its_finalizer() {
    let (tenant, neighbour) = (Tenant::new("ending"), Tenant::new("near"));
    let name = format!("{}-web", tenant.name);
    create(&tenant.owner, json!({"name": name, "finalizers": ["example.com/hold"]})).ok();
    neighbour.owner.request("DELETE", &path(&name)).send().expect_status(403);
    tenant.owner.kubectl(["delete", "namespace", &name, "--wait=false"]).ok();
    wait_until("only the finalizer is left", || {
        admin().get(&path(&name)).ok().json()["spec"]["finalizers"].is_null()
    });

    assert!(tenant.owner.kubectl("get namespaces").ok().contains("Terminating"));
    let release = r#"{"metadata":{"finalizers":null}}"#;
    let release = ["patch", "namespace", &name, "--type=merge", "-p", release];
    neighbour.owner.kubectl(release).fails_with("NotFound");
    tenant.owner.kubectl(release).ok();
    wait_until("it is gone", || admin().get(&path(&name)).status == 404);
}
