//! Clients that stop reading, or stop sending, hold up no other and cost little memory.

use tenantgate_integration::Lines;

use super::*;

#[test]
fn eight_stalled_readers_delay_no_other_and_lose_nothing_unknowingly() {
    const SIZE: usize = 500_000;
    let scene = Scene::new("stalled", "");
    let (owner, [across, within]) = (&scene.ours.owner, scene.watch_paths());
    let watch = |path: &String| owner.request("GET", path).lines();
    assert_served(owner, &scene.home);
    let baseline = scene.baseline();
    let [mut filtered, mut forwarded] = [&across, &within].map(|path| [path; 4].map(watch));
    let mut quick = watch(&across);
    let has_version = |line: &str, version| line.contains(&format!("Version\":\"{version}\""));
    let mut versions = Vec::new();
    for number in 0..50_000_000 / SIZE {
        let text = format!("{number:04}").repeat(SIZE / 4);
        let version = scene.store(&format!("c{:02}", number % 20), &text);
        assert!(has_version(&quick.next_line().unwrap(), version.clone()));
        versions.push(version);
    }
    assert_served(owner, &scene.home);
    scene.assert_bounded(baseline, "eight stalled readers");

    // What each gets is in order and without a gap, up to an end that it can see.
    let received = |watch: &mut Lines| {
        let is_next = |version: &&String| {
            watch.next_line().is_some_and(|line| has_version(&line, version.to_string()))
        };
        versions.iter().take_while(is_next).count()
    };
    let count = received(&mut forwarded[0]);
    assert!(count == versions.len() || forwarded[0].seen().len() == count);
    wait_until("the filtered ones are cut off", || {
        scene.gate.log().matches("cut off a watch").count() == filtered.len()
    });
    let count = received(&mut filtered[0]);
    let [last] = &filtered[0].wait_for_end()[count..] else { panic!("a gap after {count} events") };
    assert_eq!(last.parse::<Value>().unwrap()["object"]["code"], 410);

    // These are also more than one upstream page may hold.
    let list = format!("{}&resourceVersion=0&limit=2", across.replace("watch=1&", ""));
    let names: Vec<_> = (0..20).map(|number| format!("{}/c{number:02}", scene.home)).collect();
    assert_eq!(keys(&owner.get(&list).json()), names);
    drop((quick, filtered, forwarded));
    admin().request("DELETE", &in_namespace(&scene.home, "configmaps")).send().ok();
}

#[test]
fn a_list_of_fifty_megabytes_streams_in_bounded_memory() {
    let mut scene = Scene::new("bulk", "");
    assert_served(&scene.ours.owner, &scene.home);
    let homes: Vec<_> = (0..9).map(|number| scene.ours.namespace(&format!("n{number}"))).collect();
    let mut names = Vec::new();
    for home in &homes {
        scene.home.clone_from(home);
        for number in 0..6 {
            scene.store(&format!("c{number}"), &"x".repeat(930_000));
            names.push(format!("{home}/c{number}"));
        }
    }
    let baseline = scene.baseline();
    let list = format!("{CONFIG_MAPS}?labelSelector=made={}", scene.ours.name);
    // What the allocator keeps of one list would add to the next.
    for _ in 0..3 {
        assert_eq!(keys(&scene.ours.owner.get(&list).json()), names);
    }
    scene.assert_bounded(baseline, "a list of 50 MB");
    for home in &homes {
        admin().request("DELETE", &in_namespace(home, "configmaps")).send().ok();
    }
}

#[test]
fn three_hundred_half_sent_requests_delay_no_other() {
    let scene = Scene::new("halves", "--read-header-timeout=10m");
    assert_served(&scene.ours.owner, &scene.home);
    let baseline = scene.baseline();
    let mut heads: Vec<_> = (0..150).map(|_| scene.begin("GET", "/version", "X-Half: ")).collect();
    let mut bodies: Vec<_> = (0..150).map(|n| scene.half_create(&format!("h{n}"))).collect();
    assert_served(&scene.ours.owner, &scene.home);
    scene.assert_bounded(baseline, "300 half-sent requests");

    // They were waiting all along, and not turned away.
    heads[0].write_all(b"whole\r\n\r\n").unwrap();
    assert_eq!(status(&mut heads[0]), 200);
    let (stream, rest) = &mut bodies[0];
    stream.write_all(rest.as_bytes()).unwrap();
    assert_eq!(status(stream), 201);
}
