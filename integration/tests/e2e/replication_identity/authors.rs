//! The author's stamp, through every kind of write at both doors.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, from_value, json};
use tenantgate_filters::{
    authorship::{SigningKey, author_of},
    index::Snapshot,
};
use tenantgate_integration::{Actor, Reply, TENANT_GROUP};

use super::{AUTHOR, Site, apply, config_map, keeping, merge, resource};
use crate::admission::door;

pub const KEY: &str = "/api/v1/namespaces/capsule-system/secrets/tenantgate-authorship";

/// Whom the stored object's stamp names, if it verifies under the cluster's key.
fn author(site: &Site, reply: Reply) -> Option<tenantgate_filters::user::User> {
    let secret = site.root.get(KEY).ok().json();
    let key = BASE64_STANDARD.decode(secret["data"]["key"].as_str().unwrap()).unwrap();
    let mut snapshot = Snapshot::default();
    snapshot.set_signing_key(SigningKey::new(&key));
    author_of(&from_value(reply.ok().json()).unwrap(), &snapshot)
}

fn replace(site: &Site, writer: &Actor, name: &str, spec: Value) -> Reply {
    tenantgate_integration::wait_until("the PUT meets no other write", || {
        let (path, mut object) = (site.path(name), resource(name, spec.clone()));
        let version = site.root.get(&path).json()["metadata"]["resourceVersion"].clone();
        object["metadata"]["resourceVersion"] = version;
        Some(writer.request("PUT", &path).json(&object).send()).filter(|it| it.status != 409)
    })
}

#[test]
fn every_kind_of_write_records_who_decided_the_content() {
    for door in door::all() {
        let site = Site::at(&door, json!({}));
        let Site { owner, admin, .. } = &site;
        let is_owners =
            |reply| author(&site, reply).expect(door.name).name == site.tenant.owner_name;
        let (path, spec) = (site.path("seed"), |name| keeping(config_map(name)));
        let json_patch = |writer: &Actor, field: &str, value: Value| {
            let patch = json!([{"op": "add", "path": field, "value": value}]).to_string();
            writer.request("PATCH", &path).body("application/json-patch+json", patch).send()
        };
        assert!(is_owners(apply(owner, &path, &resource("seed", spec("a")))));

        // Each kind of write: by an administrator to what is not signed, and then to what is.
        let paused = json!({"resources": spec("a")["resources"], "cordoned": true});
        type Write<'a> = &'a dyn Fn(&Actor, Value) -> Reply;
        let writes: [Write<'_>; 4] = [
            &|writer, spec| apply(writer, &path, &resource("seed", spec)),
            &|writer, spec| replace(&site, writer, "seed", spec),
            &|writer, spec| {
                merge(writer, &path, json!({"spec": spec, "metadata": {"annotations": null}}))
            },
            &|writer, spec| json_patch(writer, "/spec", spec),
        ];
        for (row, write) in writes.iter().enumerate() {
            assert!(is_owners(write(admin, paused.clone())), "{} {row}", door.name);
            assert!(!is_owners(write(admin, spec("b"))), "{} {row}", door.name);
            assert!(is_owners(write(owner, spec("a"))), "{} {row}", door.name);
        }
        let claim = json!({"metadata": {"annotations": {AUTHOR: "me"}}});
        assert!(!is_owners(merge(admin, &path, claim)));
    }
}

#[test]
fn a_stamp_survives_what_the_api_server_does_to_a_create() {
    for door in door::all() {
        let site = Site::at(&door, json!({}));
        let mut item = config_map("a");
        item["odd"] = json!({"none": null, "whole": 1.0, "huge": 1e30, "part": 0.1, "empty": {}});
        let reference = json!({"kind": "ConfigMap", "name": "absent", "optional": null});
        let block = json!({"rawItems": [item], "generators": null, "namespacedItems": [reference], "stray": 1});
        let mut object = resource("", json!({"resources": [block], "settings": null}));
        object["metadata"] = json!({"generateName": "seed-"});
        let created = site.owner.request("POST", &site.collection()).json(&object).send();
        let author = author(&site, created).expect(door.name);
        assert_eq!(author.name, site.tenant.owner_name);
        assert!(author.in_group(TENANT_GROUP));
    }
}

#[test]
fn a_restore_never_makes_the_administrator_the_author() {
    for door in door::all() {
        let site = Site::at(&door, json!({}));
        let spec = keeping(config_map("a"));
        let trial = format!("{}?dryRun=All", site.collection());
        let saved = site.owner.request("POST", &trial).json(&resource("seed", spec.clone())).send();
        let annotations = saved.ok().json()["metadata"]["annotations"].clone();
        let restore = |name| {
            let mut object = resource(name, spec.clone());
            object["metadata"]["annotations"] = annotations.clone();
            site.admin.request("POST", &site.collection()).json(&object).send()
        };
        assert_eq!(author(&site, restore("seed")).unwrap().name, site.tenant.owner_name);
        let renamed = restore("other");
        assert!(renamed.header("warning").unwrap().contains("has no author"), "{renamed}");
        assert_eq!(author(&site, renamed), None);
    }
}
