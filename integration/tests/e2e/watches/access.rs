//! A change of access during a watch arrives as `ADDED` and `DELETED` events, and costs no 410.

use super::*;

#[test]
fn a_new_namespace_joins_a_running_watch_with_its_first_objects() {
    let ours = Tenant::new("joins");
    ours.namespace("a");
    let mut accounts = ours.owner.kubectl_lines("get sa -A -w --output-watch-events");
    accounts.wait_for("default");
    // The ServiceAccount is mostly there before the owner's binding.
    for suffix in ["b", "c", "d"] {
        let namespace = ours.namespace(suffix);
        let row = accounts.wait_for("default");
        assert_eq!(Vec::from_iter(row.split_whitespace().take(2)), ["ADDED", &namespace]);
    }
}

#[test]
fn a_tenant_that_is_gained_and_lost_arrives_and_leaves_in_every_form() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("gained");
    config_map(&home, "ours");
    let theirs = config_map(&next_door, "theirs");
    let across = format!("{CONFIG_MAPS}?{MADE}&watch=1&allowWatchBookmarks=true");
    let object = format!("{next_door}/theirs");
    let table = [
        (across.clone(), PROTOBUF_FIRST, "ConfigMap", &object),
        (across.clone(), METADATA, "PartialObjectMetadata", &object),
        (across, TABLE, "Table", &object),
        (format!("{NAMESPACES}?watch=1"), PROTOBUF_FIRST, "Namespace", &next_door),
        (format!("{TENANTS}?watch=1"), PROTOBUF_FIRST, "Tenant", &neighbour.name),
    ];
    let mut watches = table.map(|(path, accept, kind, key)| {
        (ours.owner.request("GET", &path).header("Accept", accept).lines(), kind, key)
    });
    for (event, owner) in [("ADDED", &ours.owner_name), ("DELETED", &neighbour.owner_name)] {
        neighbour.patch(json!({"owners": [{"kind": "User", "name": owner}]}));
        for (watch, kind, key) in &mut watches {
            let sent = expect(watch, event, key);
            assert_eq!(sent["kind"], *kind);
            assert!(*kind != "ConfigMap" || sent == theirs, "{sent}");
        }
    }
    config_map(&next_door, "too-late");
    let last = config_map(&home, "last");
    for (watch, ..) in &mut watches[..3] {
        expect(watch, "ADDED", &key(&last));
        assert!(!watch.seen().concat().contains("too-late"));
        // Made-up events carry old versions, and a client must not resume from those.
        let deleted = watch.seen().iter().position(|line| line.contains("DELETED")).unwrap();
        assert!(watch.seen()[deleted + 1].contains("BOOKMARK"));
    }
}

#[test]
fn a_namespace_that_moves_away_is_deleted_without_naming_its_new_tenant() {
    let Pair { ours, home, neighbour, .. } = Pair::new("moved");
    let path = format!("{NAMESPACES}?watch=1");
    let [mut before, mut after] = [&ours, &neighbour].map(|tenant| watch(&tenant.owner, &path));
    expect(&mut before, "ADDED", &home);
    let moved = json!({"metadata": {"ownerReferences": [neighbour.owner_reference()]}});
    let request = admin().request("PATCH", &format!("{NAMESPACES}/{home}"));
    request.body(MERGE, moved.to_string()).send().ok();
    expect(&mut before, "DELETED", &home);
    expect(&mut after, "ADDED", &home);
    assert!(!before.seen().concat().contains(&neighbour.uid));
    assert!(!after.seen().concat().contains(&ours.uid));
}

#[test]
fn an_edit_takes_an_object_into_and_out_of_sight() {
    let pool = crate::tenancy::unique("pool");
    let ours = Tenant::builder("edited").spec(json!({"nodeSelector": {"pool": pool}})).create();
    let node = |labels: Value| {
        let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": pool, "labels": labels}});
        admin().apply(node).ok();
    };
    node(json!({"pool": "another", "step": "hidden"}));
    let mut nodes = watch(&ours.owner, "/api/v1/nodes?watch=1");
    let steps = [
        (&*pool, "one", "ADDED", "one"),
        (&pool, "two", "MODIFIED", "two"),
        ("another", "hidden", "DELETED", "two"),
        (&pool, "three", "ADDED", "three"),
    ];
    for (label, step, event, shown) in steps {
        node(json!({"pool": label, "step": step}));
        // The controller manager edits a node too.
        let line = nodes.wait_for_match(event, |line| line.contains(event) && line.contains(shown));
        let sent: Value = line.parse().unwrap();
        assert_eq!(sent["object"]["metadata"]["labels"]["step"], shown);
    }
    admin().request("DELETE", &format!("/api/v1/nodes/{pool}")).send().ok();
    expect(&mut nodes, "DELETED", &pool);
    assert!(!nodes.seen().concat().contains("hidden"));
}

#[test]
fn a_watch_has_only_what_rbac_allows_at_each_moment() {
    let (viewer, name, [refused, allowed]) = viewer_with_secrets("revoked");
    let mut secrets = watch(&viewer, "/api/v1/secrets?watch=1");
    let binding = bind(&name, "edit", Some(&allowed));
    expect(&mut secrets, "ADDED", &format!("{allowed}/first"));
    secret(&refused, "second");
    secret(&allowed, "second");
    expect(&mut secrets, "ADDED", &format!("{allowed}/second"));
    admin().request("DELETE", &binding).send().ok();
    for name in ["first", "second"] {
        expect(&mut secrets, "DELETED", &format!("{allowed}/{name}"));
    }
    assert_eq!(secrets.seen().len(), 4, "{:?}", secrets.seen());
}

#[test]
fn a_user_who_becomes_an_administrator_is_told_to_list_again() {
    let ours = Tenant::new("risen");
    let mut namespaces = watch(&ours.owner, &format!("{NAMESPACES}?watch=1"));
    bind(&ours.owner_name, "cluster-admin", None);
    expect_gone(&mut namespaces);
}
