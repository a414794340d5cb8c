//! Watches in their hundreds cost little while they last, and nothing once their clients have gone.

use super::*;
use crate::watches::sharing::open_watches;

#[test]
fn three_hundred_selectors_delay_no_other_and_two_thousand_abandoned_watches_leave_nothing() {
    // With two connections each, they come close to the limit. Other tests' objects enter the
    // gate's index meanwhile, which can only add, so the least of three tries is the truest.
    gather_and_leave().or_else(|_| gather_and_leave()).or_else(|_| gather_and_leave()).unwrap();
}

/// Fails if memory grows too much, and panics on any other fault.
fn gather_and_leave() -> anyhow::Result<()> {
    let scene = Scene::new("crowd", "");
    let Scene { gate, ours: Tenant { owner, owner_name, name, .. }, home } = &scene;
    // A kind of our own, so that the API server's count of watches is ours.
    let group = format!("{name}.example.org");
    let plural = define(&group, "Throng", "Namespaced");
    allow_reading(owner_name, &group, &plural);
    let across = format!("/apis/{group}/v1/{plural}");
    let within = format!("/apis/{group}/v1/namespaces/{home}/{plural}");
    let watch =
        |path: &str, more: &str| owner.request("GET", &format!("{path}?watch=1&{more}")).lines();
    let make = |name: String| {
        let (api, text) = (format!("{group}/v1"), "x".repeat(1000));
        let metadata = json!({"name": name, "labels": {"of": name}});
        create(
            &within,
            json!({"apiVersion": api, "kind": "Throng", "metadata": metadata, "text": text}),
        )
    };
    make("first".into());
    wait_until("the owner may read them", || owner.get(&within).result());
    watch(&across, "").wait_for("first");
    assert_served(owner, home);
    let (baseline, descriptors) = (scene.baseline(), scene.stats().descriptors);

    let distinct = |number| watch(&across, &format!("labelSelector=of+in+(news,only{number})"));
    let mut crowd: Vec<_> = (0..300).map(distinct).collect();
    assert!(open_watches(&plural, "cluster") >= 300);
    socket::wait_for_metric(gate, "tenantgate_watch_subscribers 300");
    socket::wait_for_metric(gate, r#"tenantgate_upstream_watches{sharing="shared"} 300"#);
    make("news".into());
    assert_served(owner, home);
    for watch in &mut crowd {
        watch.wait_for("news");
    }
    scene.ensure_bounded(baseline, "300 selectors")?;
    drop(crowd);

    let revision = admin().get(&across).json()["metadata"]["resourceVersion"].take();
    let resume = format!("resourceVersion={}", revision.as_str().unwrap());
    let keeper = watch(&across, &resume);
    for number in 300..2000 {
        match number % 20 {
            0 => drop(watch(&within, "")),
            // These leave before they have an answer.
            1 => drop(scene.begin("GET", &format!("{within}?watch=1"), "\r\n")),
            2 => drop(scene.begin(
                "GET",
                &format!("{across}?watch=1&labelSelector=n{number}"),
                "\r\n",
            )),
            _ => drop(watch(&across, &resume)),
        }
    }
    drop(keeper);
    socket::wait_for_metric(gate, "tenantgate_open_watches 0");
    socket::wait_for_metric(gate, "tenantgate_watch_subscribers 0");
    socket::wait_for_metric(gate, r#"tenantgate_upstream_watches{sharing="shared"} 0"#);
    socket::wait_for_metric(gate, r#"tenantgate_upstream_watches{sharing="unshared"} 0"#);
    wait_until("no watch is left at the API server", || {
        // The garbage collector may have come to watch the kind. The gauges show that it is not us.
        open_watches(&plural, "cluster") <= 1 && open_watches(&plural, "namespace") == 0
    });
    wait_until("no descriptor is left", || {
        // Idle connections to the API server come and go.
        let now = scene.stats().descriptors;
        anyhow::ensure!(now <= descriptors + 10, "{now}, from {descriptors}");
        Ok(())
    });
    assert_served(owner, home);
    Ok(())
}
