//! A watch resumes from a version only where its client can be brought up to date.

use tenantgate_integration::{ControlPlane, Gate};

use super::*;

#[test]
fn a_namespace_gained_between_list_and_watch_is_sent_or_costs_a_410() {
    let Pair { ours, neighbour, next_door, .. } = Pair::new("between");
    let theirs = key(&config_map(&next_door, "theirs"));
    let (path, elsewhere) = (format!("{CONFIG_MAPS}?{MADE}"), ours.owner_at(second_gate()));
    let hand_to = |owner: &str, is_listed: bool| {
        neighbour.patch(json!({"owners": [{"kind": "User", "name": owner}]}));
        for actor in [&ours.owner, &elsewhere] {
            // With other selectors, so that these lists vouch for no watch.
            let listed = || keys(&actor.get(&format!("{path}=theirs")).json());
            wait_until("the change is served", || listed().contains(&theirs) == is_listed);
        }
    };
    // A replica remembers a list for seconds only, so a slow run may need another round.
    wait_until("the replica that listed makes the change good", || {
        hand_to(&neighbour.owner_name, false);
        let resume = resuming(&path, &ours.owner.get(&path).json());
        hand_to(&ours.owner_name, true);
        expect_gone(&mut watch(&elsewhere, &resume));
        let event = watch(&ours.owner, &resume).next_json();
        event["type"] == "ADDED" && key(&event["object"]) == theirs
    });

    let resume = resuming(&path, &ours.owner.get(&path).json());
    hand_to(&neighbour.owner_name, false);
    for actor in [&ours.owner, &elsewhere] {
        let mut watch = watch(actor, &resume);
        let first = watch.next_json();
        // A review that had not settled lets the watch begin, and then takes the namespace away.
        assert!(first["object"]["code"] == 410 || first["type"] == "DELETED", "{first}");
    }
}

/// On a control plane of its own, where no other test changes anybody's rights.
#[test]
fn a_watch_resumes_on_any_replica_and_outlives_compaction() {
    let flags = ["--etcd-compaction-interval=1s", "--watch-cache-sizes=serviceaccounts#0"];
    let builder =
        flags.into_iter().fold(ControlPlane::builder(), |all, it| all.api_server_flag(it));
    let control_plane = builder.start().unwrap();
    let gates = [(); 2].map(|()| shared::gate_builder().start(&control_plane).unwrap());
    let tenant =
        |stem| Tenant::builder(stem).control_plane(&control_plane).gate(&gates[0]).create();
    let (ours, neighbour) = (tenant("resumed"), tenant("busy"));
    resumes_after_a_neighbours_change(&ours, &neighbour, &gates[1]);
    grows_from_a_compacted_position(&ours, control_plane.admin());
}

fn resumes_after_a_neighbours_change(ours: &Tenant, neighbour: &Tenant, other: &Gate) {
    let (home, elsewhere) = (ours.namespace("a"), ours.owner_at(other));
    let made = |name: Value| {
        let object = json!({"metadata": {"generateName": name, "labels": {"made": "yes"}}});
        let request = ours.owner.request("POST", &in_namespace(&home, "configmaps"));
        request.json(&object).send().ok().json()
    };
    let path = format!("{CONFIG_MAPS}?{MADE}");
    let (resume, second) = wait_until("the owner's last change is behind us", || {
        let resume = resuming(&path, &made("first".into()));
        let second = made("second".into());
        (watch(&elsewhere, &resume).next_json()["object"] == second).then_some((resume, second))
    });

    let next_door = neighbour.namespace("a");
    let busy = neighbour.owner_at(other);
    wait_until("the other replica knows", || keys(&busy.get(NAMESPACES).json()) == [&*next_door]);
    let third = made("third".into());
    // The newer watch is the shared one, so the older has to have one of its own.
    let mut newer = watch(&elsewhere, &resuming(&path, &second));
    let mut older = watch(&elsewhere, &resume);
    assert_eq!(newer.next_json()["object"], third);
    assert_eq!([(); 2].map(|()| older.next_json()["object"].take()), [second, third]);
}

/// With no watch cache there are no bookmarks, so a quiet watch's position grows old.
fn grows_from_a_compacted_position(ours: &Tenant, admin: &Actor) {
    let path = "/api/v1/serviceaccounts?labelSelector=made";
    let metadata = json!({"name": "late", "labels": {"made": "yes"}});
    admin.request("POST", NAMESPACES).json(&json!({"metadata": {"name": "late"}})).send().ok();
    let request = admin.request("POST", &in_namespace("late", "serviceaccounts"));
    request.json(&json!({"metadata": metadata})).send().ok();

    let mut accounts = watch(&ours.owner, &format!("{path}&watch=1"));
    let revision = admin.get(path).json()["metadata"]["resourceVersion"].take();
    let pinned = format!("{path}&resourceVersionMatch=Exact&resourceVersion={}", text(&revision));
    wait_until("its position is compacted", || admin.get(&pinned).status == 410);
    let adopted = json!({"metadata": {"ownerReferences": [ours.owner_reference()]}});
    let request = admin.request("PATCH", &format!("{NAMESPACES}/late"));
    request.body(MERGE, adopted.to_string()).send().ok();
    expect(&mut accounts, "ADDED", "late/late");

    // What the client holds can no longer be read, so it cannot be taken away by events.
    let released = json!({"metadata": {"ownerReferences": null}});
    let request = admin.request("PATCH", &format!("{NAMESPACES}/late"));
    request.body(MERGE, released.to_string()).send().ok();
    expect_gone(&mut accounts);
}

#[test]
fn the_closing_bookmark_passes_the_events_of_others_but_gives_none_away() {
    let Pair { ours, next_door, .. } = Pair::new("timeout");
    let revision = |it: &Value| text(&it["metadata"]["resourceVersion"]).parse::<u64>().unwrap();
    // The revisions of the last bookmark, and of a neighbour's write during the watch.
    let ending = |selector: &str| {
        let path = "/api/v1/podtemplates?watch=1&allowWatchBookmarks=true&timeoutSeconds=2";
        let mut watch = watch(&ours.owner, &format!("{path}{selector}"));
        let template = json!({"spec": {"containers": [{"name": "c", "image": "i"}]}});
        let hidden = json!({"metadata": {"generateName": "hidden"}, "template": template});
        let hidden = create(&in_namespace(&next_door, "podtemplates"), hidden);
        let events: Vec<Value> =
            watch.wait_for_end().iter().map(|it| it.parse().unwrap()).collect();
        assert!(events.iter().all(|event| event["type"] == "BOOKMARK"), "{events:?}");
        (revision(&events.last().unwrap()["object"]), revision(&hidden))
    };
    wait_until(
        "the write falls within the watch",
        || matches!(ending(""), (last, it) if last >= it),
    );
    // The API server's own bookmark, once a minute, may happen to be at the write.
    let probe = format!("&fieldSelector=metadata.namespace={next_door}");
    assert!((0..2).any(|_| matches!(ending(&probe), (last, it) if last != it)));
}
