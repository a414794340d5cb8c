//! Watchers share one watch on the API server, and none of them can hold it up.

use std::time::Duration;

use tenantgate_integration::wait_within;

use super::*;

/// How many cluster-wide watches of this resource the API server has open.
fn open_watches(resource: &str) -> u32 {
    let metrics = admin().get("/metrics").text();
    let labels = [&format!("resource=\"{resource}\""), "scope=\"cluster\"", "verb=\"WATCH\""];
    let lines = metrics.lines().filter(|line| line.starts_with("apiserver_longrunning_requests{"));
    let ours = lines.filter(|line| labels.iter().all(|label| line.contains(label)));
    ours.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum()
}

#[test]
fn watchers_of_one_topic_share_a_watch_that_ends_with_the_last_of_them() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("shared");
    let group = format!("{}.example.org", ours.name);
    let plural = define(&group, "Echo", "Namespaced");
    let path = format!("/apis/{group}/v1/{plural}");
    for tenant in [&ours, &neighbour] {
        allow_reading(&tenant.owner_name, &group, &plural);
    }
    // The garbage collector and the quota controller may come to watch the kind at any time.
    wait_until("twenty watches cost one, and none once they are closed", || {
        let before = open_watches(&plural);
        let mut watches = [(&ours, &home), (&neighbour, &next_door)].map(|(tenant, namespace)| {
            ([(); 10].map(|()| watch(&tenant.owner, &format!("{path}?watch=1"))), namespace)
        });
        let during = open_watches(&plural);
        let name = crate::tenancy::unique("echo");
        for (watches, namespace) in &mut watches {
            let echo = json!({"apiVersion": format!("{group}/v1"), "kind": "Echo", "metadata": {"name": name}});
            let echo = create(&format!("/apis/{group}/v1/namespaces/{namespace}/{plural}"), echo);
            for watch in watches {
                assert_eq!(expect(watch, "ADDED", &key(&echo)), echo);
                assert!(watch.seen().iter().all(|line| line.contains(&**namespace)));
            }
        }
        drop(watches);
        let closed = || open_watches(&plural) == before;
        during == before + 1 && wait_within(Duration::from_secs(5), "it ends", closed).is_ok()
    });
}

#[test]
fn a_stalled_reader_delays_no_other_and_loses_nothing_unknowingly() {
    let (sleeper, credential) = shared::token_user();
    let owners = json!({"owners": [{"kind": "User", "name": sleeper}]});
    let ours = Tenant::builder("stalled").spec(owners).create();
    let home = ours.namespace("a");
    let selector = format!("labelSelector=made={}", ours.name);
    let within = format!("{}?watch=1&{selector}", in_namespace(&home, "configmaps"));
    let across = format!("{CONFIG_MAPS}?watch=1&{selector}");
    let mut stalled = watch(&shared::gate().actor(&credential), &across);
    let [mut slow, _forwarded, mut quick] =
        [&across, &within, &across].map(|path| watch(&ours.owner, path));
    // More than the history, and than the sockets between the gate and a client, hold.
    let names: Vec<_> = (0..24).map(|number| format!("{home}/c{number}")).collect();
    for (number, name) in names.iter().enumerate() {
        let metadata = json!({"name": format!("c{number}"), "labels": {"made": ours.name}});
        let object = json!({"metadata": metadata, "data": {"text": "x".repeat(900_000)}});
        create(&in_namespace(&home, "configmaps"), object);
        assert_eq!(&key(&quick.next_json()["object"]), name);
    }
    let received = |watch: &mut Lines| {
        let events = names.iter().map(|name| (watch.next_json(), name));
        let whole = events.take_while(|(event, _)| event["object"]["code"] != 410);
        whole.inspect(|(event, name)| assert_eq!(&&key(&event["object"]), name)).count()
    };
    assert!(received(&mut slow) > 0);
    wait_until("the stalled reader is cut off", || {
        shared::gate().log().lines().any(|it| it.contains("cut off") && it.contains(&sleeper))
    });
    assert!(received(&mut stalled) < names.len());
    expect_gone(&mut stalled);

    // These are also more than one upstream page may hold.
    let mut sorted = names.clone();
    sorted.sort();
    let list = ours.owner.get(&format!("{CONFIG_MAPS}?{selector}&resourceVersion=0&limit=2"));
    assert_eq!(keys(&list.json()), sorted);
    admin().request("DELETE", &in_namespace(&home, "configmaps")).send().ok();
}
