//! Watchers share one watch on the API server.

use std::time::Duration;

use tenantgate_integration::wait_within;

use super::*;

/// How many watches of this resource the API server has open, of a `cluster` or a `namespace`.
pub fn open_watches(resource: &str, scope: &str) -> u32 {
    let metrics = admin().get("/metrics").text();
    let labels =
        [&format!("resource=\"{resource}\""), &format!("scope=\"{scope}\""), "verb=\"WATCH\""];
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
        let before = open_watches(&plural, "cluster");
        let mut watches = [(&ours, &home), (&neighbour, &next_door)].map(|(tenant, namespace)| {
            ([(); 10].map(|()| watch(&tenant.owner, &format!("{path}?watch=1"))), namespace)
        });
        let during = open_watches(&plural, "cluster");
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
        let closed = || open_watches(&plural, "cluster") == before;
        during == before + 1 && wait_within(Duration::from_secs(5), "it ends", closed).is_ok()
    });
}
