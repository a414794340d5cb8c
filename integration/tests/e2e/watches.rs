//! A watch passes the caller's events and no others, and ends with a 410 when their access changes.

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
    let revision = config_map(&next_door, "first")["metadata"]["resourceVersion"].take();
    config_map(&next_door, "same");
    config_map(&home, "same");
    let same = format!("{home}/same");
    let table = [
        (format!("{CONFIG_MAPS}?{MADE}&watch"), &same),
        (format!("{CONFIG_MAPS}?{MADE}&watch=1&resourceVersion={}", text(&revision)), &same),
        (format!("{CONFIG_MAPS}?watch=1&fieldSelector=metadata.name=same"), &same),
        (format!("/api/v1/watch/configmaps?{MADE}"), &same),
        ("/api/v1/watch/namespaces".into(), &home),
        (format!("/api/v1/watch/namespaces/{home}"), &home),
        (format!("{TENANTS}?watch=true"), &ours.name),
    ];
    let metadata = "application/json;as=PartialObjectMetadata;v=v1;g=meta.k8s.io";
    for (path, expected) in table {
        for accept in [PROTOBUF_FIRST, metadata] {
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
fn a_changed_view_ends_a_watch_with_410() {
    let ours = Tenant::new("changed");
    ours.namespace("a");
    let across = format!("{CONFIG_MAPS}?{MADE}&watch=1");
    let mut narrow = watch(&ours.owner, &across);
    ours.namespace("b");
    expect_gone(&mut narrow);

    let paths = [across, format!("{NAMESPACES}?watch=1"), format!("{TENANTS}?watch=1")];
    let mut watches = paths.map(|path| watch(&ours.owner, &path));
    ours.patch(json!({"owners": [{"kind": "User", "name": "successor"}]}));
    watches.iter_mut().for_each(expect_gone);
}

#[test]
fn a_namespace_that_leaves_the_tenant_ends_a_watch_of_namespaces() {
    let Pair { ours, home, neighbour, .. } = Pair::new("moved");
    let mut namespaces = watch(&ours.owner, &format!("{NAMESPACES}?watch=1"));
    namespaces.wait_for(&home);
    let moved = json!({"metadata": {"ownerReferences": [neighbour.owner_reference()]}});
    let request = admin().request("PATCH", &format!("{NAMESPACES}/{home}"));
    request.body(MERGE, moved.to_string()).send().ok();
    expect_gone(&mut namespaces);
    assert!(!namespaces.seen().concat().contains(&neighbour.uid));
}

#[test]
fn a_watch_has_only_what_rbac_allows_and_ends_when_that_is_revoked() {
    let (viewer, name, [refused, allowed]) = viewer_with_secrets("revoked");
    let path = "/api/v1/secrets?watch=1";
    assert_eq!(watch(&viewer, &format!("{path}&timeoutSeconds=1")).wait_for_end(), [""; 0]);

    let binding = bind(&name, "edit", Some(&allowed));
    let mut secrets = wait_until("the binding counts", || {
        let mut secrets = watch(&viewer, path);
        secrets.wait_for("").contains("ADDED").then_some(secrets)
    });
    secret(&refused, "second");
    secret(&allowed, "second");
    secrets.wait_for("second");
    admin().request("DELETE", &binding).send().ok();
    expect_gone(&mut secrets);
    assert!(secrets.seen().iter().all(|line| !line.contains(&refused)));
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

#[test]
fn a_stalled_reader_blocks_no_other() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("stalled");
    let (across, within) = ("/api/v1/podtemplates", in_namespace(&home, "podtemplates"));
    let template = |name: &str, size: usize| {
        let container = json!({"name": "c", "image": "i", "args": ["x".repeat(size)]});
        json!({"metadata": {"name": name}, "template": {"spec": {"containers": [container]}}})
    };
    for (tenant, namespace) in [(&ours, &home), (&neighbour, &next_door)] {
        bind(&tenant.owner_name, "cluster-admin", Some(namespace));
        let path = in_namespace(namespace, "podtemplates");
        wait_until("the binding works", || tenant.owner.get(&path).result());
    }
    // More than the sockets between the gate and a client hold.
    (0..10).for_each(|number| drop(create(&within, template(&format!("t{number}"), 900_000))));
    let _stalled = [across, &within].map(|path| watch(&ours.owner, &format!("{path}?watch=1")));

    create(&in_namespace(&next_door, "podtemplates"), template("small", 1));
    let event = wait_until("the binding counts for a watch", || {
        let event = watch(&neighbour.owner, &format!("{across}?watch=1")).next_json();
        (event["object"]["code"] != 410).then_some(event)
    });
    assert_eq!(key(&event["object"]), format!("{next_door}/small"));
    assert_eq!(keys(&ours.owner.get(NAMESPACES).json()), [home]);
}

#[test]
fn a_filtered_watch_over_websocket_is_refused() {
    let owner = Tenant::new("socket").owner;
    let request = owner.request("GET", &format!("{CONFIG_MAPS}?watch=1"));
    let reply = request.header("Connection", "Upgrade").header("Upgrade", "WebSocket").send();
    assert!(reply.expect_status(400).text().contains("WebSocket"));
}

const MERGE: &str = "application/merge-patch+json";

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
