//! Tables of both directions, and the round trip as a property.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::*;

const ROLES: &str = "clusterrolenames.capsule.clastix.io";
const OURS: &str = "v1beta2.tenantgate.projectcapsule.dev";

fn tenant(api_version: &str, annotations: Value, spec: Value) -> Value {
    let mut metadata = json!({"name": "oil"});
    if annotations != json!({}) {
        metadata["annotations"] = annotations;
    }
    json!({"apiVersion": api_version, "kind": "Tenant", "metadata": metadata, "spec": spec})
}

fn user(name: &str) -> Value {
    json!({"kind": "User", "name": name})
}

fn holder(name: &str, role: &str) -> Value {
    json!({"kind": "User", "name": name, "clusterRoles": [role]})
}

/// As the API server checks what a conversion returns.
fn assert_valid_annotations(old: &Value) {
    let mut size = 0;
    for (key, text) in old["metadata"]["annotations"].as_object().into_iter().flatten() {
        let name = key.rsplit('/').next().unwrap();
        let is_plain = |it: char| it.is_ascii_alphanumeric();
        assert!(
            name.len() <= 63 && name.starts_with(is_plain) && name.ends_with(is_plain),
            "{key}"
        );
        assert!(name.chars().all(|it| is_plain(it) || "-_.".contains(it)), "{key}");
        size += key.len() + text.as_str().unwrap().len();
    }
    assert!(size <= 256 * 1024, "{size}");
}

#[test]
fn capsules_annotations_are_options_both_ways() {
    let forbidden = |kind: &str, keys: Value| json!({"namespaceOptions": {kind: keys}});
    let (labels, annotations) = ("forbiddenLabels", "forbiddenAnnotations");
    for (name, text, spec) in [
        ("cordon", "true", json!({"cordoned": true})),
        ("cordon", "false", json!({"cordoned": false})),
        ("protected", "true", json!({"preventDeletion": true})),
        ("deny-wildcard", "false", json!({"ingressOptions": {"allowWildcardHostnames": true}})),
        ("forbidden-namespace-labels", "a,b", forbidden(labels, json!({"denied": ["a", "b"]}))),
        (
            "forbidden-namespace-labels-regexp",
            "a,",
            forbidden(labels, json!({"deniedRegex": "a,"})),
        ),
        ("forbidden-namespace-annotations", "a", forbidden(annotations, json!({"denied": ["a"]}))),
        (
            "forbidden-namespace-annotations-regexp",
            ".*",
            forbidden(annotations, json!({"deniedRegex": ".*"})),
        ),
    ] {
        let annotation = json!({format!("capsule.clastix.io/{name}"): text});
        let new = tenant(NEW_API_VERSION, json!({}), spec);
        assert_eq!(
            written(tenant(OLD_API_VERSION, annotation.clone(), json!({}))),
            Ok(new.clone())
        );
        assert_eq!(to_old(new)["metadata"]["annotations"], annotation);
    }
}

#[test]
fn roles_are_read_by_position_and_by_name() {
    let annotations = json!({
        format!("{ROLES}/0"): "view,edit", format!("{ROLES}/1"): "ignored",
        format!("{ROLES}/user.joe__AT__example.com"): "edit",
    });
    let owners = json!([user("ann"), user("Joe@example.com"), user("sue")]);
    let new = written(tenant(OLD_API_VERSION, annotations, json!({"owners": owners}))).unwrap();
    let roles = [0, 1, 2].map(|at| new["spec"]["owners"][at]["clusterRoles"].clone());
    assert_eq!(roles, [json!(["view", "edit"]), json!(["edit"]), Value::Null]);
    let shown = &to_old(new)["metadata"]["annotations"];
    for (name, text) in [("0", "view,edit"), ("1", "edit"), ("user.joe__AT__example.com", "edit")] {
        assert_eq!(shown[format!("{ROLES}/{name}")], text);
    }
}

#[test]
fn each_owner_keeps_their_roles_when_an_old_client_edits_the_list() {
    let (ann, joe) = (holder("ann", "admin"), holder("joe", "view"));
    let sue = json!({"kind": "User", "name": "sue", "clusterRoles": [], "labels": {"a": "b"}});
    let read = to_old(tenant(NEW_API_VERSION, json!({}), json!({"owners": [ann, joe, sue]})));
    for (names, edits, expected) in [
        ("joe sue", vec![], Ok(json!([joe, sue]))),
        ("sue ann", vec![], Ok(json!([sue, ann]))),
        ("ann joe sue new", vec![], Ok(json!([ann, joe, sue, user("new")]))),
        ("ann new", vec![], Ok(json!([ann, holder("new", "view")]))),
        ("ann joe", vec![("1", Some("edit"))], Ok(json!([ann, holder("joe", "edit")]))),
        ("ann joe", vec![("user.ann", Some("view"))], Ok(json!([holder("ann", "view"), joe]))),
        ("ann joe", vec![("1", None)], Ok(json!([ann, user("joe")]))),
        ("new ann", vec![("1", Some("admin"))], Ok(json!([holder("new", "admin"), ann]))),
        ("new ann", vec![], Err("may be meant for")),
        ("ann", vec![("user.anne", Some("view"))], Err("user.anne names no owner")),
    ] {
        let mut old = read.clone();
        old["spec"]["owners"] = names.split(' ').map(user).collect();
        for (name, text) in edits {
            old["metadata"]["annotations"][format!("{ROLES}/{name}")] = json!(text);
        }
        match (written(old), expected) {
            (Ok(new), Ok(owners)) => assert_eq!(new["spec"]["owners"], owners, "{names}"),
            (Err(fault), Err(part)) => assert!(fault.contains(part), "{fault}"),
            (outcome, _) => panic!("{names}: {outcome:?}"),
        }
    }
}

#[test]
fn a_malformed_annotation_refuses_a_write_and_only_ours_fail_a_conversion() {
    for (key, text, part, converts) in [
        ("capsule.clastix.io/cordon".to_owned(), "yes", "cordon must be true or false", true),
        ("capsule.clastix.io/deny-wildcard".into(), "", "wildcard must be true or false", true),
        (format!("{OURS}/status"), r#"{"status":{"size":"x"}}"#, "status in its annot", true),
        (format!("{OURS}/spec.rules"), "{", "spec.rules is not as it was read", false),
        (format!("{OURS}/spec.rules"), "[]", "spec.rules is not as it was read", false),
        (format!("{OURS}/x"), r#"{"metadata":{"labels":{}}}"#, "cannot hold metadata", false),
    ] {
        let old = tenant(OLD_API_VERSION, json!({key: text}), json!({}));
        assert_eq!(to_new(old.clone()).is_ok(), converts, "{part}");
        let fault = written(old).unwrap_err();
        assert!(fault.contains(part), "{fault}");
    }
}

#[test]
fn a_large_tenant_can_be_read_and_is_written_whole_or_not_at_all() {
    let text = |kilobytes: usize| "x".repeat(kilobytes * 1024);
    let many: serde_json::Map<_, _> = (0..5000).map(|it| (it.to_string(), it.into())).collect();
    for (annotations, data, fits) in [
        (json!({}), json!(many), true),
        (json!({}), json!(text(250)), true),
        (json!({}), json!(text(256)), false),
        (json!({"note": text(200)}), json!(text(60)), false),
        (json!({"note": text(256)[4..]}), json!(1), false),
    ] {
        let mut new = tenant(NEW_API_VERSION, annotations, json!({"data": data}));
        new["status"] = json!({"size": 1, "spaces": [{"name": text(200)}]});
        let old = to_old(new.clone());
        assert_valid_annotations(&old);
        match written(old) {
            Ok(back) => assert!(fits && back["spec"] == new["spec"]),
            Err(fault) => assert!(!fits && fault.contains("too large"), "{fault}"),
        }
    }
}

/// Maps whose names are often those that the conversion knows, with values of any type.
fn anything() -> impl Strategy<Value = Value> {
    let names = "owners kind name clusterRoles rules cordoned preventDeletion ingressOptions \
                 allowWildcardHostnames namespaceOptions forbiddenLabels denied deniedRegex \
                 storageClasses allowed matchLabels size";
    let known = prop::sample::select(names.split(' ').map(String::from).collect::<Vec<_>>());
    let name = prop_oneof![8 => known, 1 => "[a./é]{0,3}", 1 => "[ab]{70}"];
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(|it| json!(it)),
        "[ab,]{0,3}".prop_map(Value::from),
        prop::collection::vec("[ab,]{0,2}", 0..3).prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 64, 8, move |inner| {
        prop_oneof![
            4 => prop::collection::vec((name.clone(), inner.clone()), 0..8)
                .prop_map(Value::from_iter),
            1 => prop::collection::vec(inner, 0..3).prop_map(Value::from),
        ]
    })
}

fn owners() -> impl Strategy<Value = Vec<Value>> {
    let roles = prop::option::of(prop::collection::vec("[ab,]{0,2}", 0..3));
    let owner = ("[abA]", roles).prop_map(|(name, roles)| match roles {
        Some(roles) => json!({"kind": "User", "name": name, "clusterRoles": roles}),
        None => user(&name),
    });
    prop::collection::vec(owner, 0..4)
}

fn annotations() -> impl Strategy<Value = Value> {
    let keys = vec![
        "note".into(),
        "capsule.clastix.io/cordon".into(),
        "capsule.clastix.io/forbidden-namespace-labels".into(),
        format!("{ROLES}/0"),
        format!("{ROLES}/user.a"),
        format!("{OURS}/read-only"),
    ];
    prop::collection::vec((prop::sample::select(keys), "[ab]?"), 0..4).prop_map(Value::from_iter)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_read_edited_and_written_back_differs_only_by_the_edit(
        spec in anything(), status in anything(), owners in owners(), annotations in annotations(),
    ) {
        let mut new = tenant(NEW_API_VERSION, annotations, json!({"owners": owners}));
        merge(&mut new, json!({"spec": spec, "status": status}));
        let mut old = to_old(new.clone());
        assert_valid_annotations(&old);
        prop_assert_eq!(fields::split(&mut old, ""), json!({}));
        if new["spec"].is_object() {
            for tenant in [&mut old, &mut new] {
                tenant["spec"]["nodeSelector"] = json!({"edited": "yes"});
            }
        }
        let back = to_new(old).unwrap();
        prop_assert_eq!((back.tenant, back.faults), (new, vec![]));
    }

    #[test]
    fn no_value_panics(value in anything(), piece in anything(), spec in anything()) {
        to_old(value.clone());
        drop(to_new(value));
        let carried = json!({format!("{OURS}/x"): json!({"spec": piece}).to_string()});
        drop(written(tenant(OLD_API_VERSION, carried, spec)));
    }
}
