//! When a replication works and when it does not, and what it says of that.

use super::*;
use crate::shared;
use crate::socket::wait_for_metric;

#[test]
fn a_replication_waits_for_its_dependencies_and_names_a_cycle() {
    let ours = Tenant::new("depending");
    let home = ours.namespace("a");
    let first = Replication::global(&[&ours], &one_item("first", "{'bad key': v}"));
    let spec = format!("{}dependsOn: [{{name: missing}}]", one_item("second", "{v: '2'}"));
    let second = Replication::global(&[&ours], &spec);
    second.says("dependency missing not found");
    second.change(&format!("dependsOn: [{{name: {}}}]", first.name));
    second.says(&format!("dependency {} not ready", first.name));
    first.change(&format!("dependsOn: [{{name: {}}}]", second.name));
    second.says(&format!("dependency cycle: {0} -> {1} -> {0}", second.name, first.name));
    admin().get(&config_map_path(&home, "second")).expect_status(404);

    first.change(&format!("{}dependsOn: null", one_item("first", "{v: '1'}")));
    holds(&home, "second", json!({"v": "2"}));
    second.ready();
    let table = admin()
        .kubectl(format!("get globaltenantresource {}", second.name).as_str())
        .lines()
        .join(" ");
    let words: Vec<_> = table.split_whitespace().collect();
    assert_eq!(
        words[..9],
        ["NAME", "ITEMS", "READY", "STATUS", "AGE", &second.name, "1", "True", "reconciled"]
    );
    let name = &second.name;
    wait_for_metric(
        shared::gate(),
        &format!("capsule_global_resource_condition{{condition=\"Ready\",name=\"{name}\"}} 1"),
    );
}

#[test]
fn a_cordon_pauses_writes_and_deletion() {
    let ours = Tenant::new("paused");
    let home = ours.namespace("a");
    let replication = Replication::local(&ours, &home, &one_item("copy", "{v: '1'}"));
    replication.ready();
    replication.change(&format!("{}cordoned: true", one_item("copy", "{v: '2'}")));
    assert_eq!(replication.ready()["conditions"][1]["status"], "True");
    let labels =
        format!("condition=\"Cordoned\",name=\"{}\",target_namespace=\"{home}\"", replication.name);
    wait_for_metric(shared::gate(), &format!("capsule_resource_condition{{{labels}}} 1"));
    ours.owner.request("DELETE", &replication.path).send().ok();
    replication.says("waits until it is uncordoned");
    holds(&home, "copy", json!({"v": "1"}));

    replication.change("cordoned: false");
    gone(&replication.path);
    admin().get(&config_map_path(&home, "copy")).expect_status(404);
}

/// How many applies of this resource the API server has answered.
fn applies(resource: &str) -> u32 {
    let metrics = admin().get("/metrics").text();
    let ours = |line: &&str| {
        line.contains(&format!("resource=\"{resource}\"")) && line.contains("verb=\"APPLY\"")
    };
    let lines =
        metrics.lines().filter(|line| line.starts_with("apiserver_request_total{")).filter(ours);
    lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum()
}

#[test]
fn an_unchanged_object_is_written_again_only_on_request() {
    let ours = Tenant::new("quiet");
    let (home, group) = (ours.namespace("a"), format!("{}.example.org", ours.name));
    let plural = crate::views::define(&group, "Murmur", "Namespaced");
    // The clock's ConfigMap shows each resync.
    let replication = Replication::global(&[&ours], &format!("
        resyncPeriod: 1s
        resources:
          - rawItems: [{{apiVersion: {group}/v1, kind: Murmur, metadata: {{name: it}}, spec: {{b: 1, a: [x]}}}}]
            generators: [{{template: '{{apiVersion: v1, kind: ConfigMap, metadata: {{name: clock}}, data: {{at: \"{{{{ now }}}}\"}}}}'}}]"));
    let first_apply = replication.ready()["processedItems"][1]["status"]["lastApply"].take();
    let after_resyncs = || {
        for _ in 0..2 {
            let time = || admin().get(&config_map_path(&home, "clock")).json()["data"].take();
            let before = time();
            wait_until("a resync has been", || time() != before);
        }
        applies(&plural)
    };
    assert_eq!(after_resyncs(), 1);

    let annotate = format!(
        "annotate globaltenantresource {} reconcile.projectcapsule.dev/requestedAt=now",
        replication.name
    );
    for expected in [2, 3] {
        admin().kubectl(annotate.as_str()).ok();
        wait_until("it is removed", || {
            admin().get(&replication.path).json()["metadata"]["annotations"].is_null()
        });
        assert_eq!(after_resyncs(), expected);
    }
    assert_eq!(replication.ready()["processedItems"][1]["status"]["lastApply"], first_apply);
}

#[test]
fn a_kind_that_is_installed_later_is_served_then() {
    let ours = Tenant::new("later");
    let (home, group) = (ours.namespace("a"), format!("{}.example.org", ours.name));
    let spec = format!(
        "resources: [{{rawItems: [{{apiVersion: {group}/v1, kind: Sprocket, metadata: {{name: it}}}}]}}]"
    );
    let replication = Replication::global(&[&ours], &spec);
    replication.says("the cluster has no kind Sprocket");
    let plural = crate::views::define(&group, "Sprocket", "Namespaced");
    assert_eq!(items(&replication.ready()), [format!("{home}/it=True")]);

    admin()
        .request("DELETE", &format!("{}/{plural}.{group}", crate::views::DEFINITIONS))
        .send()
        .ok();
    replication.says("1 of 1 items failed");
    replication.delete();
}
