//! Labels and annotations on what already exists, with the webhook and without.

use serde_json::{Value, json};

use super::{DEFINITIONS, Site, definition, inline, managing, pod};
use crate::shared;

#[test]
fn a_namespace_gets_its_metadata_and_loses_it_whoever_put_it_there() {
    for servers in [inline(), shared::with_webhook()] {
        let site = Site::new(servers, json!({}));
        let older = site.own_path();
        site.merge(&older, json!({"metadata": {"labels": {"own": "kept"}}}));
        let selected = json!({"matchLabels": {"audited": "yes"}});
        site.change(json!({
            "nodeSelector": {"rack": "east"},
            "namespaceOptions": {"additionalMetadataList": [
                {"namespaceSelector": selected, "labels": {"team": "{{tenant.name}}"}},
            ]},
            "rules": [managing(&[], &["Namespace"], "audited")],
        }));
        let given = json!({
            "labels": {"audited": "yes", "team": site.tenant.name},
            "annotations": {"scheduler.alpha.kubernetes.io/node-selector": "rack=east"},
        });
        assert_eq!(site.ready("True")["spaces"][0]["metadata"], given);
        let newer = format!("/api/v1/namespaces/{}", site.tenant.namespace("b"));
        site.expect(&site.tenant.path(), "/status/size", json!(2));
        let found = |path| {
            let metadata = site.read(path, "/metadata");
            let labels = &metadata["labels"];
            json!([labels["audited"], labels["team"], metadata["annotations"]])
        };
        let all = json!(["yes", site.tenant.name, given["annotations"]]);
        assert_eq!([found(&older), found(&newer)], [all.clone(), all]);

        site.merge(&older, json!({"metadata": {"annotations": null, "labels": {"audited": "no"}}}));
        site.expect(&older, "/metadata/annotations", given["annotations"].clone());
        site.expect(&older, "/metadata/labels/audited", json!("yes"));

        site.change(json!({"nodeSelector": null, "namespaceOptions": null, "rules": null}));
        let none = json!([null, null, null]);
        assert_eq!([found(&older), found(&newer)], [none.clone(), none]);
        assert_eq!(site.read(&older, "/metadata/labels/own"), "kept");
        site.change(json!({"namespaceOptions": {"managedMetadataOnly": true}}));
        assert_eq!(site.read(&older, "/metadata/labels/own"), Value::Null);
    }
}

#[test]
fn a_namespace_that_leaves_its_tenant_gives_everything_back() {
    let mut spec = super::copies::spec();
    spec["nodeSelector"] = json!({"rack": "east"});
    let site = Site::new(inline(), spec);
    let limits = site.path("/api/v1", &format!("limitranges/capsule-{}-0", site.tenant.name));
    site.admin.get(&limits).ok();
    let labels = json!({"capsule.clastix.io/tenant": null});
    site.merge(&site.own_path(), json!({"metadata": {"ownerReferences": [], "labels": labels}}));
    site.expect(&site.own_path(), "/metadata/annotations", Value::Null);
    site.expect(&limits, "/code", json!(404));
}

#[test]
fn objects_of_any_kind_get_managed_metadata_and_lose_it_with_the_rule() {
    for servers in [inline(), shared::with_webhook()] {
        let site = Site::new(servers, json!({}));
        let group = format!("{}.test", site.tenant.name);
        site.create(DEFINITIONS, definition(&group, "Crate", "crates", "Namespaced"));
        let custom = |name| json!({"apiVersion": format!("{group}/v1"), "kind": "Crate", "metadata": {"name": name}});
        let crates = site.path(&format!("/apis/{group}/v1"), "crates");
        let service = json!({"metadata": {"name": "old"}, "spec": {"clusterIP": "None"}});
        let roles = site.path("/apis/rbac.authorization.k8s.io/v1", "roles");
        site.create(&roles, json!({"metadata": {"name": "odd name?"}}));
        let mut paths = vec![
            site.create(&site.path("/api/v1", "pods"), pod("old")),
            site.create(&site.path("/api/v1", "services"), service),
            site.create(&crates, custom("old")),
            format!("{roles}/odd%20name%3F"),
        ];
        let mut conditional = managing(&["*"], &["*"], "conditional");
        conditional["enforce"]["conditions"] =
            json!([{"expression": "request.operation == 'CREATE'"}]);
        let options = json!({"additionalMetadata": {"labels": {"option": "yes"}}});
        site.change(json!({
            "podOptions": options, "serviceOptions": options,
            "rules": [managing(&["*"], &["*"], "audited"), conditional],
        }));
        let (maps, new) =
            (site.path("/api/v1", "configmaps"), json!({"metadata": {"name": "new"}}));
        site.tenant.owner.request("POST", &maps).json(&new).send().ok();
        paths.push(format!("{maps}/new"));
        let found = || {
            let labels = paths.iter().map(|path| site.read(path, "/metadata/labels"));
            let held = |it: Value| ["audited", "option", "conditional"].map(|key| it[key] == "yes");
            labels.map(held).collect::<Vec<_>>()
        };
        let (both, managed, none) = ([true, true, false], [true, false, false], [false; 3]);
        assert_eq!(found(), [both, both, managed, managed, [true, false, true]]);

        site.change(json!({"podOptions": null, "serviceOptions": null, "rules": null}));
        assert_eq!(found(), [none, none, none, none, [false, false, true]]);
    }
}
