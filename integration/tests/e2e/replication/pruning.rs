//! Nothing that is still wanted is lost, and nothing unwanted is forgotten.

use tenantgate_integration::ControlPlane;

use super::*;
use crate::shared;

const BROKEN: &str = "{missingKey: error, template: '{{ .absent }}'}";

#[test]
fn a_failed_generator_takes_nothing_from_a_joined_object_or_an_earlier_scope() {
    let (ours, store) = (Tenant::new("joined"), platform());
    let item = |key| {
        let metadata = format!("{{name: joined, namespace: {store}}}");
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {metadata}, data: {{{key}: here}}}}")
    };
    let block = |generator: &str| {
        format!("resources: [{{rawItems: [{}], generators: [{generator}]}}]", item("raw"))
    };
    let whole = block(&format!("{{template: '{}'}}", item("generated")));
    let replication = Replication::global(&[&ours], &format!("scope: None\n{whole}"));
    assert_eq!(replication.ready()["processedItems"][0]["origin"], "0/raw-0+1");
    let data = json!({"raw": "here", "generated": "here"});
    let before = holds(&store, "joined", data.clone());

    for spec in [block(BROKEN), format!("scope: Tenant\nresources: [{{generators: [{BROKEN}]}}]")] {
        replication.change(&spec);
        replication.says("error running generator");
        assert_eq!(holds(&store, "joined", data.clone()), before);
    }
    replication.change(&whole);
    assert_eq!(replication.ready()["size"], 1);
    assert_eq!(holds(&store, "joined", data)["metadata"]["uid"], before["metadata"]["uid"]);
}

#[test]
fn an_object_survives_the_move_of_its_namespace_to_another_tenant() {
    let (oak, elm) = (Tenant::new("mover"), Tenant::new("mover"));
    let home = oak.namespace("a");
    let replication =
        Replication::global(&[&oak, &elm], &one_item("kept", "{of: '{{tenant.name}}'}"));
    let before = holds(&home, "kept", json!({"of": oak.name}));
    let moved = json!({"ownerReferences": [elm.owner_reference()], "labels": {"capsule.clastix.io/tenant": elm.name}});
    edit(&format!("/api/v1/namespaces/{home}"), json!({"metadata": moved}));
    holds(&home, "kept", json!({"of": elm.name}));
    wait_until("the old item is gone", || {
        replication.ready()["processedItems"][0]["tenant"] == elm.name
    });
    assert_eq!(
        holds(&home, "kept", json!({"of": elm.name}))["metadata"]["uid"],
        before["metadata"]["uid"]
    );
}

#[test]
fn an_orphaning_deletion_releases_the_objects() {
    let ours = Tenant::new("orphaned");
    let home = ours.namespace("a");
    let replication = Replication::global(&[&ours], &one_item("left", "{v: '1'}"));
    replication.ready();
    admin()
        .kubectl(
            format!("delete globaltenantresource {} --cascade=orphan", replication.name).as_str(),
        )
        .ok();
    assert_eq!(
        holds(&home, "left", json!({"v": "1"}))["metadata"]["labels"],
        json!({CREATED_BY: "resources"})
    );
}

#[test]
fn a_new_leader_prunes_from_the_status_and_changes_nothing_else() {
    let control_plane = ControlPlane::start().unwrap();
    let (admin, start) =
        (control_plane.admin(), || shared::gate_builder().start(&control_plane).unwrap());
    let mut gate = start();
    let apply = |names: &[&str]| {
        let item = |name| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "default"}});
        let spec = json!({"scope": "None", "resources": [{"rawItems": Vec::from_iter(names.iter().map(item))}]});
        let kind = "GlobalTenantResource";
        admin.apply(json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": kind, "metadata": {"name": "it"}, "spec": spec})).ok();
    };
    let size =
        || admin.get(&format!("{API}/globaltenantresources/it")).json()["status"]["size"].take();
    let get = |name| admin.get(&config_map_path("default", name));
    apply(&["dropped", "kept"]);
    wait_until("both are made", || size() == 2);
    let before = get("kept").ok().json();

    gate.terminate().unwrap();
    gate.wait_exit().unwrap();
    apply(&["kept"]);
    let _successor = start();
    wait_until("one is pruned", || size() == 1);
    get("dropped").expect_status(404);
    assert_eq!(get("kept").json(), before);
}
