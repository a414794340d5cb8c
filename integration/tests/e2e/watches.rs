//! A watch passes the caller's events and no others, in whatever form they ask for.

mod access;
mod resuming;
pub mod sharing;
mod websocket;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Lines, wait_until};

use crate::shared;
use crate::tenancy::{NAMESPACES, TENANTS, Tenant};
use crate::views::*;

#[test]
fn kubectl_follows_objects_across_namespaces() {
    let Pair { ours, home, next_door, .. } = Pair::new("follow");
    config_map(&home, "listed");
    let mut watch = ours.owner.kubectl_lines("get cm -A -l made -w --output-watch-events");
    watch.wait_for("listed");
    config_map(&next_door, "hidden");
    config_map(&home, "watched");
    admin().request("DELETE", &in_namespace(&home, "configmaps/listed")).send().ok();
    watch.wait_for("DELETED");
    let rows = watch.seen().iter().map(|line| line.split_whitespace().take(4).collect::<Vec<_>>());
    let expected = [
        ["EVENT", "NAMESPACE", "NAME", "DATA"],
        ["ADDED", &home, "listed", "1"],
        ["ADDED", &home, "watched", "1"],
        ["DELETED", &home, "listed", "1"],
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn kubectl_follows_new_namespaces_and_changes_to_the_tenant() {
    let Pair { ours, home, neighbour, .. } = Pair::new("grow");
    let mut namespaces = ours.owner.kubectl_lines("get ns -w");
    let mut tenants = ours.owner.kubectl_lines("get tnt -w --show-labels");
    namespaces.wait_for(&home);
    tenants.wait_for(&ours.name);
    for tenant in [&neighbour, &ours] {
        tenant.namespace("new");
        let label = json!({"metadata": {"labels": {"stage": "late"}}}).to_string();
        admin().request("PATCH", &tenant.path()).body(MERGE, label).send().ok();
    }
    assert!(namespaces.wait_for(&format!("{}-new", ours.name)).contains("Active"));
    tenants.wait_for("stage=late");
    for line in namespaces.seen()[1..].iter().chain(&tenants.seen()[1..]) {
        assert!(line.starts_with(&ours.name), "{line}");
    }
}

#[test]
fn every_way_to_ask_for_a_watch_is_filtered() {
    let Pair { ours, home, next_door, .. } = Pair::new("ways");
    config_map(&next_door, "same");
    config_map(&home, "same");
    let same = format!("{home}/same");
    let table = [
        (format!("{CONFIG_MAPS}?{MADE}&watch"), &same),
        (format!("{CONFIG_MAPS}?{MADE}&watch=1&resourceVersion=0"), &same),
        (format!("{CONFIG_MAPS}?watch=1&fieldSelector=metadata.name=same"), &same),
        (format!("/api/v1/watch/configmaps?{MADE}"), &same),
        ("/api/v1/watch/namespaces".into(), &home),
        (format!("/api/v1/watch/namespaces/{home}"), &home),
        (format!("{TENANTS}?watch=true"), &ours.name),
    ];
    for (path, expected) in table {
        for accept in [PROTOBUF_FIRST, METADATA] {
            let request = ours.owner.request("GET", &path).header("User-Agent", "curl/8");
            let event = request.header("Accept", accept).lines().next_json();
            assert_eq!(
                (text(&event["type"]), &key(&event["object"])),
                ("ADDED", expected),
                "{path}"
            );
        }
    }
    let hidden = format!("/api/v1/watch/namespaces/{next_door}?timeoutSeconds=1");
    assert_eq!(watch(&ours.owner, &hidden).wait_for_end(), [""; 0]);
    ours.owner.get(&format!("{CONFIG_MAPS}?watch=1&labelSelector=)")).expect_status(400);
}

#[test]
fn the_first_table_event_has_columns_though_a_neighbours_came_before_it() {
    let Pair { ours, home, next_door, .. } = Pair::new("columns");
    config_map(&next_door, "hidden");
    config_map(&home, "kept");
    for (include, has_object) in [("Metadata", true), ("None", false)] {
        let path = format!("{CONFIG_MAPS}?{MADE}&watch=1&includeObject={include}");
        let event = ours.owner.request("GET", &path).header("Accept", TABLE).lines().next_json();
        let table = &event["object"];
        assert_eq!(table["columnDefinitions"][1]["name"], "Data");
        assert_eq!(table["rows"][0]["cells"][0], "kept");
        assert_eq!(table["rows"][0]["object"].is_object(), has_object);
    }
}

#[test]
fn initial_events_end_with_their_bookmark_though_nothing_is_visible() {
    if !shared::control_plane().has_streaming_lists() {
        return;
    }
    let Pair { ours, next_door, .. } = Pair::new("initial");
    config_map(&next_door, "hidden");
    let path = format!(
        "{CONFIG_MAPS}?{MADE}&watch=1&sendInitialEvents=true&allowWatchBookmarks=true\
         &resourceVersionMatch=NotOlderThan"
    );
    let event = watch(&ours.owner, &path).next_json();
    assert_eq!(event["type"], "BOOKMARK");
    assert_eq!(event["object"]["metadata"]["annotations"]["k8s.io/initial-events-end"], "true");
    let event = ours.owner.request("GET", &path).header("Accept", TABLE).lines().next_json();
    assert_eq!(event["type"], "BOOKMARK");
    assert_eq!(event["object"]["columnDefinitions"][0]["name"], "Name");
}

#[test]
fn bytes_that_are_not_text_end_no_watch_and_spoil_no_list() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("bytes");
    let across = "/apis/apps/v1/controllerrevisions";
    let mut revisions = watch(&ours.owner, &format!("{across}?watch=1"));
    for namespace in [&next_door, &home] {
        let body = b"{\"metadata\":{\"name\":\"odd\"},\"revision\":1,\"data\":{\"a\":\"\xff\"}}";
        let path = format!("/apis/apps/v1/namespaces/{namespace}/controllerrevisions");
        let stored = admin().request("POST", &path).body("application/json", *body).send().ok();
        assert!(stored.body.contains(&0xff), "the API server keeps the byte");
    }
    assert_eq!(key(&revisions.next_json()["object"]), format!("{home}/odd"));
    assert_eq!(keys(&neighbour.owner.get(across).json()), [format!("{next_door}/odd")]);
}

const MERGE: &str = "application/merge-patch+json";
const METADATA: &str = "application/json;as=PartialObjectMetadata;v=v1;g=meta.k8s.io";

/// The watch that follows a list, or the write of an object.
fn resuming(path: &str, after: &Value) -> String {
    format!("{path}&watch=1&resourceVersion={}", text(&after["metadata"]["resourceVersion"]))
}

/// Reads up to this event, and returns its object or Table.
#[track_caller]
fn expect(watch: &mut Lines, kind: &str, wanted: &str) -> Value {
    let line = watch.wait_for_match(&format!("{kind} {wanted}"), |line| {
        let event: Value = line.parse().unwrap();
        assert_ne!(event["type"], "ERROR", "{event}");
        let object = event.pointer("/object/rows/0/object").unwrap_or(&event["object"]);
        event["type"] == kind && key(object) == wanted
    });
    line.parse::<Value>().unwrap()["object"].take()
}

#[track_caller]
fn watch(actor: &Actor, path: &str) -> Lines {
    actor.request("GET", path).lines()
}

#[track_caller]
fn expect_gone(watch: &mut Lines) {
    let last: Value = watch.wait_for_end().last().unwrap().parse().unwrap();
    assert_eq!((text(&last["type"]), &last["object"]["code"]), ("ERROR", &json!(410)), "{last}");
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
