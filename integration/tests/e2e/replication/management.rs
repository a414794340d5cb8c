//! Creating, sharing, adopting, forcing and pruning.

use super::*;

#[test]
fn tenants_and_replications_share_an_object_until_the_last_has_left() {
    let (oak, elm, store) = (Tenant::new("sharing"), Tenant::new("sharing"), platform());
    let spec = |data: &str| {
        let item = format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: common, namespace: {store}}}, data: {data}}}"
        );
        format!("scope: Tenant\nresources: [{{rawItems: [{item}]}}]")
    };
    let each = Replication::global(&[&oak, &elm], &spec("{'{{tenant.name}}': here}"));
    let mut data = json!({&oak.name: "here", &elm.name: "here"});
    let common = holds(&store, "common", data.clone());
    assert_eq!(common["metadata"]["ownerReferences"].as_array().unwrap().len(), 1);
    let manager =
        format!("projectcapsule.dev/resource/cluster/{}//{store}/{}/", each.name, oak.name);
    assert!(common["metadata"]["managedFields"].to_string().contains(&manager), "{common}");

    let rivals = Replication::global(&[&oak, &elm], &spec("{winner: '{{tenant.name}}'}"));
    let status = rivals.says("1 of 2 items failed");
    assert!(status.to_string().contains(".data.winner"), "{status}");
    for (winner, verdict) in
        [("both", "reconciled"), ("{{tenant.name}}", "1 of 2"), ("all", "reconciled")]
    {
        rivals.change(&spec(&format!("{{winner: '{winner}'}}")));
        rivals.says(verdict);
    }
    // Not even with force does a replication quarrel with itself.
    rivals.change(&format!("settings: {{force: true}}\n{}", spec("{winner: '{{tenant.name}}'}")));
    rivals.says("1 of 2");
    rivals.change(&spec("{winner: all}"));
    data["winner"] = "all".into();
    holds(&store, "common", data);

    each.delete();
    let common = holds(&store, "common", json!({"winner": "all"}));
    assert_eq!(common["metadata"]["ownerReferences"][0]["name"], rivals.name);
    assert_eq!(common["metadata"]["labels"][MANAGED_BY], "resources");
    rivals.delete();
    admin().get(&config_map_path(&store, "common")).expect_status(404);
}

#[test]
fn an_existing_object_is_adopted_only_on_request_and_is_given_back() {
    let ours = Tenant::new("adopting");
    let [home, other] = ["a", "b"].map(|suffix| ours.namespace(suffix));
    plant(&home, "app", json!({}), json!({"theirs": "1", "disputed": "old"}));
    let replication = Replication::local(&ours, &home, &one_item("app", "{ours: '2'}"));
    let status = replication.says("exists and cannot be adopted");
    assert_eq!(items(&status), [format!("{home}/app=False"), format!("{other}/app=True")]);

    replication.change("settings: {adopt: true}");
    let status = replication.ready();
    let created = [0, 1].map(|item| status["processedItems"][item]["status"]["created"] == true);
    assert_eq!(created, [false, true]);
    let labels = holds(&home, "app", json!({"theirs": "1", "disputed": "old", "ours": "2"}))["metadata"]["labels"].take();
    assert_eq!((&labels[MANAGED_BY], &labels[CREATED_BY]), (&json!("resources"), &Value::Null));

    replication.change(&one_item("app", "{ours: '2', disputed: new}"));
    replication.says(".data.disputed");
    replication.change("settings: {force: true}");
    holds(&home, "app", json!({"theirs": "1", "disputed": "new", "ours": "2"}));

    replication.delete();
    let left = holds(&home, "app", json!({"theirs": "1"}));
    assert_eq!(left["metadata"]["labels"][MANAGED_BY], Value::Null);
    admin().get(&config_map_path(&other, "app")).expect_status(404);
}

#[test]
fn without_pruning_objects_are_released_and_another_replication_can_take_them_on() {
    let ours = Tenant::new("released");
    let home = ours.namespace("a");
    plant(&home, "adopted", json!({}), json!({}));
    let item = |name| {
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{v: '1'}}}}")
    };
    let [made, adopted] = ["made", "adopted"].map(item);
    let spec = format!(
        "{{pruningOnDelete: false, settings: {{adopt: true}}, resources: [{{rawItems: [{made}, {adopted}]}}]}}"
    );
    let replication = Replication::global(&[&ours], &spec);
    replication.ready();
    replication.change(&format!("resources: [{{rawItems: [{made}]}}]"));
    assert_eq!(items(&replication.ready()), [format!("{home}/made=True")]);
    replication.delete();
    for (name, labels) in [("made", json!({CREATED_BY: "resources"})), ("adopted", Value::Null)] {
        let metadata = holds(&home, name, json!({"v": "1"}))["metadata"].take();
        assert_eq!((&metadata["labels"], &metadata["ownerReferences"]), (&labels, &Value::Null));
    }

    let successor = Replication::local(&ours, &home, &one_item("made", "{v: '2'}"));
    holds(&home, "made", json!({"v": "2"}));
    successor.delete();
    admin().get(&config_map_path(&home, "made")).expect_status(404);
}

#[test]
fn a_tampered_copy_is_put_right() {
    let ours = Tenant::new("tampered");
    let home = ours.namespace("a");
    let spec = "resources: [{rawItems: [{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {k: right}}]}]";
    let _replication = Replication::global(&[&ours], spec);
    let path = in_namespace(&home, "secrets/key");
    let is_right = || {
        let secret = admin().get(&path).json();
        secret["data"]["k"] == "cmlnaHQ=" && secret["metadata"]["labels"][CREATED_BY] == "resources"
    };
    wait_until("it is made", is_right);
    for patch in [
        json!({"stringData": {"k": "wrong"}}),
        json!({"data": null}),
        json!({"metadata": {"labels": null}}),
    ] {
        edit(&path, patch);
        wait_until("it is repaired", is_right);
    }
    admin().request("DELETE", &path).send().ok();
    wait_until("it is made again", is_right);
}

#[test]
fn copies_go_with_the_namespace_of_their_tenant_resource_and_stay_in_one_that_leaves() {
    let ours = Tenant::new("leaving");
    let [home, other, leaver] = ["a", "b", "c"].map(|suffix| ours.namespace(suffix));
    let replication = Replication::local(&ours, &home, &one_item("copy", "{v: '1'}"));
    assert_eq!(replication.ready()["size"], 3);

    let detached = json!({"ownerReferences": null, "labels": {"capsule.clastix.io/tenant": null}});
    edit(&format!("/api/v1/namespaces/{leaver}"), json!({"metadata": detached}));
    wait_until("it is released", || {
        holds(&leaver, "copy", json!({"v": "1"}))["metadata"]["labels"][MANAGED_BY].is_null()
    });

    ours.owner.request("DELETE", &format!("/api/v1/namespaces/{home}")).send().ok();
    gone(&config_map_path(&other, "copy"));
    gone(&replication.path);
}
