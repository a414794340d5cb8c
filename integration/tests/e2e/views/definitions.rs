//! A tenant user sees the CustomResourceDefinitions of the kinds that they may list.

use super::*;

#[test]
fn definitions_follow_the_right_to_list_their_kind() {
    let Pair { ours, neighbour, .. } = Pair::new("defined");
    let group = format!("{}.example.org", ours.name);
    let [gear, lever] = ["Gear", "Lever"].map(|kind| define(&group, kind, "Namespaced"));
    let [gears, levers] = [&gear, &lever].map(|plural| format!("{plural}.{group}"));
    let listed = |actor: &Actor| {
        let mut names = keys(&actor.kubectl("get crd -o json").json());
        names.retain(|name| name.ends_with(&group));
        names
    };
    let mut watch = ours.owner.request("GET", &format!("{DEFINITIONS}?watch=1")).lines();
    assert_eq!(listed(&ours.owner), [""; 0]);

    allow_reading(&neighbour.owner_name, &group, &lever);
    let binding = allow_reading(&ours.owner_name, &group, &gear);
    assert!(watch.wait_for(&gears).contains("\"ADDED\""));
    assert_eq!(listed(&ours.owner), [&*gears]);
    ours.owner.get(&format!("{DEFINITIONS}/{gears}")).ok();
    ours.owner.get(&format!("{DEFINITIONS}/{levers}")).expect_status(404);

    admin().request("DELETE", &binding).send().ok();
    watch.wait_for_match("its removal", |it| it.contains(&gears) && it.contains("\"DELETED\""));
    assert_eq!(listed(&ours.owner), [""; 0]);
    assert!(!watch.seen().concat().contains(&levers));
}
