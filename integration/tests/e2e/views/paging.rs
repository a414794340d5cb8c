//! A view is paged like any list: in the API server's order, as one snapshot, on any replica.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::*;
use crate::tenancy::{NAMESPACES, TENANTS};

/// The items of the page that `token` points to, and of all that follow it.
pub fn pages(actor: &Actor, path: &str, limit: usize, mut token: String) -> Vec<String> {
    let mut all = Vec::new();
    loop {
        let page = actor.get(&format!("{path}&limit={limit}&continue={token}")).json();
        assert!(keys(&page).len() <= limit, "{page}");
        all.extend(keys(&page));
        let Some(next) = page["metadata"]["continue"].as_str() else { return all };
        token = next.into();
    }
}

/// What the API server lists at `path`, cut to the keys that begin with `prefix`.
pub fn direct(path: &str, prefix: &str) -> Vec<String> {
    let mut all = keys(&admin().get(path).json());
    all.retain(|key| key.starts_with(prefix));
    all
}

#[test]
fn pages_of_any_size_add_up_to_the_api_servers_list() {
    let Pair { ours, home, next_door, .. } = Pair::new("paged");
    let [dashed, _empty, numbered] = ["a-b", "a-c", "a0"].map(|suffix| ours.namespace(suffix));
    for (namespace, count) in [(&home, 3), (&dashed, 2), (&numbered, 1), (&next_door, 2)] {
        (0..count).for_each(|number| drop(config_map(namespace, &format!("c{number}"))));
    }
    for suffix in ["-b", "0"] {
        let builder = Tenant::builder("").named(&format!("{}{suffix}", ours.name));
        builder.owner(&ours.owner_name, ours.owner.credential()).create();
    }
    let made = format!("{CONFIG_MAPS}?{MADE}");
    for (path, count) in [(&made, 6), (&format!("{NAMESPACES}?"), 4), (&format!("{TENANTS}?"), 3)] {
        let expected = direct(path, &ours.name);
        assert_eq!(expected.len(), count);
        for limit in [1, 2, 3, 4, 6, 500] {
            assert_eq!(pages(&ours.owner, path, limit, String::new()), expected, "{limit} a page");
        }
    }
    let listed = keys(&ours.owner.kubectl("get cm -A -l made --chunk-size 2 -o json").json());
    assert_eq!(listed, direct(&made, &ours.name));
    assert!(listed[0].starts_with(&dashed) && listed[5].starts_with(&numbered));
    assert_eq!(ours.owner.kubectl("get cm -A -l made --chunk-size 4").lines().len(), 1 + 6);
}

#[test]
fn pages_are_one_snapshot_even_on_another_replica() {
    let Pair { ours, home, next_door, .. } = Pair::new("snapshot");
    let other = ours.namespace("b");
    for (namespace, name) in [(&home, "a"), (&home, "b"), (&other, "c"), (&next_door, "d")] {
        config_map(namespace, name);
    }
    let elsewhere = ours.owner_at(second_gate());
    wait_until("it knows both", || keys(&elsewhere.get(NAMESPACES).json()).len() == 2);
    let path = format!("{CONFIG_MAPS}?{MADE}");
    let first = ours.owner.get(&format!("{path}&limit=1")).json();
    config_map(&home, "late");
    config_map(&other, "late");
    admin().request("DELETE", &in_namespace(&other, "configmaps/c")).send().ok();

    let token = first["metadata"]["continue"].as_str().unwrap();
    let rest = [format!("{home}/b"), format!("{other}/c")];
    assert_eq!(pages(&elsewhere, &path, 1, token.into()), rest);
    let revision = first["metadata"]["resourceVersion"].as_str().unwrap();
    let exact = format!("{path}&resourceVersion={revision}&resourceVersionMatch=Exact");
    assert_eq!(keys(&elsewhere.get(&exact).json())[1..], rest);
    let relisted = elsewhere.get(&format!("{path}&resourceVersion={revision}&limit=9")).json();
    assert!(keys(&relisted).contains(&format!("{home}/late")), "{relisted}");
    elsewhere.get(&format!("{path}&continue={token}&resourceVersion=5")).expect_status(400);
    elsewhere.get(&format!("{exact}&continue={token}")).expect_status(422);
}

#[test]
fn a_forged_or_borrowed_continue_token_widens_nothing() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("forged");
    for (namespace, name) in [(&next_door, "a"), (&next_door, "b"), (&home, "c")] {
        config_map(namespace, name);
    }
    let path = format!("{CONFIG_MAPS}?{MADE}");
    let token_of = |actor: &Actor, path: &str| {
        let page = actor.get(&format!("{path}&limit=1")).json();
        page["metadata"]["continue"].as_str().unwrap().to_owned()
    };
    let encode = |token: Value| BASE64_URL_SAFE_NO_PAD.encode(token.to_string());
    let forge =
        |from: &str, within: &str| encode(json!({"revision": "", "from": from, "within": within}));
    let borrowed = token_of(&neighbour.owner, &path);
    for token in [borrowed, forge(&next_door, &token_of(admin(), &path)), forge("", "")] {
        assert_eq!(pages(&ours.owner, &path, 5, token), [format!("{home}/c")]);
    }
    let namespaces = format!("{NAMESPACES}?");
    let from_the_start = forge("", &token_of(admin(), &namespaces));
    assert_eq!(pages(&ours.owner, &namespaces, 5, from_the_start), [&*home]);

    let climbing =
        encode(json!({"v": "meta.k8s.io/v1", "rv": -1, "start": format!("../{next_door}/")}));
    for token in ["%00", "e30", &token_of(admin(), &path), &forge(&home, &climbing)] {
        ours.owner.get(&format!("{path}&continue={token}")).expect_status(400);
    }
}

#[test]
fn a_list_of_several_mebibytes_arrives_whole() {
    let Pair { ours, home, next_door, .. } = Pair::new("large");
    let other = ours.namespace("b");
    for namespace in [&home, &other] {
        (0..3).for_each(|number| drop(config_map_of(namespace, &format!("c{number}"), 600_000)));
    }
    config_map(&next_door, "hidden");
    let list = ours.owner.kubectl("get cm -A -l made -o json").json();
    let items = list["items"].as_array().unwrap();
    let sizes: Vec<_> = items.iter().map(|it| it["data"]["text"].as_str().unwrap().len()).collect();
    assert_eq!(sizes, [600_000; 6]);
    for namespace in [&home, &other] {
        admin().request("DELETE", &in_namespace(namespace, "configmaps")).send().ok();
    }
}
