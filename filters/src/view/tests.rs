//! The rows of the views table, and when a view counts as changed.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::{Value, from_value, json};

use super::{settings::Review, *};
use crate::{
    admit::classes::KINDS,
    fixtures::{Cluster, reference, user},
    labels,
};

const STORAGE: Kind = Kind { group: "storage.k8s.io", plural: "storageclasses" };
const WIDGETS: Kind = Kind { group: "example.com", plural: "widgets" };

fn subject(name: &str) -> Value {
    json!({"kind": "User", "name": name})
}

fn binds(name: &str) -> Value {
    json!([{"clusterRoleName": "view", "subjects": [subject(name)]}])
}

/// A rule for `guest`.
fn rule(kind: Kind, selector: Value) -> Value {
    let entry =
        json!({"apiGroups": [kind.group], "resources": [kind.plural], "selector": selector});
    json!({"subjects": [subject("guest")], "clusterResources": [entry]})
}

fn shared() -> Value {
    json!({"matchLabels": {"shared": "yes"}})
}

fn view(cluster: &Cluster, name: &str) -> View {
    View::of(&user(name, &[]), &cluster.0)
}

fn sight(view: &View, kind: Kind) -> Sight {
    view.sight(kind.group, kind.plural).unwrap()
}

/// An object as the fixtures would make it, unless `metadata` says otherwise.
fn judge<T>(name: &str, metadata: Value, ask: impl Fn(&Item<'_>) -> T) -> T {
    let uid = metadata["uid"].as_str().map_or(format!("uid-of-{name}"), Into::into);
    let labels = from_value(metadata["labels"].clone()).unwrap_or_default();
    let owner = metadata["tenant"].as_str().map(|it| from_value(reference(it)).unwrap());
    ask(&Item { name, uid: &uid, labels: &labels, owner_references: owner.as_slice() })
}

fn shows(view: &View, kind: Kind, name: &str, metadata: Value) -> bool {
    judge(name, metadata, |item| sight(view, kind).shows(item))
}

/// Those that are seen, and those that count across namespaces.
fn namespaces(cluster: &Cluster, name: &str) -> [String; 2] {
    let view = view(cluster, name);
    assert_eq!(sight(&view, NAMESPACES).names(), Some(view.namespaces()));
    let joined = |names: &BTreeSet<String>| Vec::from_iter(names.clone()).join(" ");
    [joined(view.namespaces()), joined(view.namespaces_across())]
}

#[test]
fn a_user_with_no_grant_has_an_empty_sight_of_each_row_and_none_of_other_kinds() {
    let view = view(&Cluster::oak(json!({})), "guest");
    assert_eq!(Kind::all().count(), 15);
    for kind in Kind::all() {
        assert!(sight(&view, kind).is_empty(), "{kind:?}");
        assert_eq!(view.yields_to_rbac(kind.group, kind.plural), kind.plural == "nodes");
    }
    assert_eq!(view.sight(WIDGETS.group, WIDGETS.plural), None);
    assert!(view.yields_to_rbac(WIDGETS.group, WIDGETS.plural));
}

#[test]
fn a_member_sees_where_they_are_bound_and_lists_there_once_the_binding_exists() {
    let rules =
        json!([{"namespaceSelector": shared(), "permissions": {"bindings": binds("guest")}}]);
    let cluster = Cluster::oak(json!({"rules": rules}))
        .namespace("oak-open", Some("oak"))
        .labelled("oak-open", json!({"shared": "yes"}));
    assert_eq!(namespaces(&cluster, "guest"), ["oak-open", ""]);
    let cluster = cluster.binding("oak-open", subject("guest"));
    assert_eq!(namespaces(&cluster, "guest"), ["oak-open", "oak-open"]);
    let view = view(&cluster, "guest");
    assert!(shows(&view, TENANTS, "oak", json!({})));
    assert!(!shows(&view, TENANTS, "oak", json!({"uid": "remade"})));
    assert!(view.tenants().is_empty());
}

#[test]
fn a_namespace_that_was_moved_or_remade_is_not_shown_by_an_index_that_lags() {
    let cluster = Cluster(Snapshot::with_reflector(true))
        .tenant(
            "oak",
            json!({"owners": [subject("owner")], "additionalRoleBindings": binds("member")}),
        )
        .namespace("web", Some("oak"))
        .labelled("web", json!({"shared": "yes"}))
        .binding("web", subject("bound"))
        .proxy_setting("web", json!([subject("friend")]))
        .global_settings("all", json!([rule(NAMESPACES, shared())]));
    let labels = json!({"shared": "yes"});
    let table = [
        (json!({"tenant": "oak", "labels": labels}), "owner member friend bound guest"),
        (json!({"tenant": "elm", "labels": labels}), "bound guest"),
        (json!({"tenant": "oak", "uid": "remade"}), "owner friend"),
        (json!({"uid": "remade"}), ""),
    ];
    for (metadata, expected) in table {
        let mut users = vec!["owner", "member", "friend", "bound", "guest"];
        for name in &users {
            assert!(!shows(&view(&cluster, name), NAMESPACES, "unheard-of", metadata.clone()));
        }
        users.retain(|name| shows(&view(&cluster, name), NAMESPACES, "web", metadata.clone()));
        assert_eq!(users.join(" "), expected, "{metadata}");
    }
}

#[test]
fn reflection_needs_the_reflector_and_across_namespaces_the_label_too() {
    let label = |value| json!({labels::REFLECTION: value});
    let build = |is_on| {
        Cluster(Snapshot::with_reflector(is_on))
            .namespace("a", Some("oak"))
            .namespace("b", Some("oak"))
            .namespace("c", None)
            .binding("a", subject("guest"))
            .labelled_binding("b", subject("guest"), label("true"))
            .labelled_binding("c", subject("guest"), label("false"))
    };
    assert_eq!(namespaces(&build(false), "guest"), ["", ""]);
    assert_eq!(namespaces(&build(true), "guest"), ["a b c", "b"]);
    let mut edited = build(true).binding("b", subject("guest")).binding("a", subject("other"));
    edited.0.set_binding("c", "by-hand", None);
    assert_eq!(namespaces(&edited, "guest"), ["b", ""]);
}

#[test]
fn selected_namespaces_follow_labels_and_a_closed_one_never_counts_across() {
    let labels = json!({"shared": "yes"});
    let cluster = Cluster::oak(json!({}))
        .labelled("oak-web", labels.clone())
        .global_settings("all", json!([rule(NAMESPACES, shared())]))
        .namespace("tools", None)
        .labelled("tools", labels);
    assert_eq!(namespaces(&cluster, "guest"), ["oak-web tools", "tools"]);
    let mut cluster = cluster.binding("oak-web", subject("guest")).labelled("tools", json!({}));
    assert_eq!(namespaces(&cluster, "guest"), ["oak-web", "oak-web"]);
    cluster.0.set_global_settings("all", None);
    assert_eq!(namespaces(&cluster, "guest"), ["", ""]);
}

#[test]
fn global_settings_are_or_across_rules_and_and_within_one_and_a_bad_entry_is_alone() {
    let both = json!({"matchLabels": {"a": "1", "b": "2"}});
    let bad = json!({"matchExpressions": [{"key": "a", "operator": "NotIn"}]});
    let mut only_get = rule(WIDGETS, json!({}));
    only_get["clusterResources"][0]["operations"] = json!(["Get"]);
    let any = Kind { group: "*", plural: "*" };
    let rules = json!([rule(WIDGETS, both), rule(WIDGETS, bad), only_get, rule(any, shared())]);
    let cluster = Cluster::default().global_settings("all", rules);
    let guest = view(&cluster, "guest");
    let table = [
        (WIDGETS, json!({"a": "1", "b": "2"}), true),
        (WIDGETS, json!({"a": "1"}), false),
        (WIDGETS, json!({"shared": "yes"}), true),
        (NODES, json!({"a": "1", "b": "2"}), false),
        (NODES, json!({"shared": "yes"}), true),
        (TENANTS, json!({"shared": "yes"}), true),
    ];
    for (kind, labels, expected) in table {
        assert_eq!(shows(&guest, kind, "x", json!({"labels": labels})), expected, "{labels}");
    }
    assert_eq!(view(&cluster, "other").sight(WIDGETS.group, WIDGETS.plural), None);
    let review = Review::of_global(cluster.0.global_settings("all").unwrap());
    let paths = Vec::from_iter(review.faults.iter().chain(&review.in_vain).map(|it| it.path()));
    let entry = |rule, field| format!("spec.rules[{rule}].clusterResources[0].{field}");
    assert_eq!(paths, [entry(1, "selector"), entry(2, "operations")]);
}

#[test]
fn nodes_follow_the_selector_and_without_one_a_grant_or_rbac() {
    let (pool, none) = (json!({"pool": "a"}), json!({}));
    let table = [
        (&pool, "Update", [true, false, false]),
        (&pool, "List", [true, false, false]),
        (&none, "Update", [false, false, true]),
        (&none, "List", [true, true, true]),
        (&json!({"not a key": "a"}), "List", [false, false, false]),
    ];
    for (selector, operation, expected) in table {
        let mut owner = subject("owner");
        owner["proxySettings"] = json!([{"kind": "Nodes", "operations": [operation]}]);
        let spec = json!({"owners": [owner], "nodeSelector": selector});
        let view = view(&Cluster::default().tenant("oak", spec), "owner");
        for kind in [NODES, NODE_METRICS] {
            let [ours, theirs] =
                ["a", "b"].map(|it| shows(&view, kind, "n", json!({"labels": {"pool": it}})));
            let found = [ours, theirs, view.yields_to_rbac(kind.group, kind.plural)];
            assert_eq!(found, expected, "{selector} {operation}");
        }
    }
}

#[test]
fn classes_are_those_that_any_of_their_tenants_may_use() {
    let classes = json!({"allowed": ["a"], "allowedRegex": "^b-", "default": "c", "matchLabels": {"shared": "yes"}});
    let cluster = Cluster::oak(json!({"storageClasses": classes})).tenant(
        "elm",
        json!({"owners": [subject("owner")], "storageClasses": {"allowed": ["d"], "allowedRegex": "("}}),
    );
    let view = view(&cluster, "owner");
    for (name, expected) in [("a", true), ("b-1", true), ("c", true), ("d", true), ("e", false)] {
        assert_eq!(shows(&view, STORAGE, name, json!({})), expected, "{name}");
    }
    assert!(shows(&view, STORAGE, "e", json!({"labels": {"shared": "yes"}})));
    for unlimited in KINDS.map(Kind::from).into_iter().filter(|kind| *kind != STORAGE) {
        assert!(shows(&view, unlimited, "e", json!({})));
    }
}

#[test]
fn each_write_grant_gives_its_own_verb_on_what_the_tenant_may_use() {
    let build = |operation: &str, cordoned: bool| {
        let mut owner = subject("owner");
        owner["proxySettings"] = json!([{"kind": "PersistentVolumes", "operations": [operation]}]);
        let spec = json!({"owners": [owner, subject("other")], "cordoned": cordoned});
        Cluster::default().tenant("oak", spec)
    };
    let permitted = |view: &View, tenant: &str| {
        let Kind { group, plural } = VOLUMES;
        let mut verbs =
            vec![Verb::Create, Verb::Update, Verb::Patch, Verb::Delete, Verb::DeleteCollection];
        let metadata = json!({"labels": {labels::TENANT: tenant}});
        verbs.retain(|verb| {
            let permit =
                judge("v", metadata.clone(), |it| view.write_permit(*verb, group, plural, it));
            assert!(!view.may_write_some(*verb, NODES.group, NODES.plural));
            assert!(
                tenant != "oak" || permit.is_some() == view.may_write_some(*verb, group, plural)
            );
            permit.is_some()
        });
        verbs
    };
    let table = [
        ("List", vec![]),
        ("Update", vec![Verb::Update, Verb::Patch]),
        ("Delete", vec![Verb::Delete]),
    ];
    for (operation, expected) in table {
        let cluster = build(operation, false);
        assert_eq!(permitted(&view(&cluster, "owner"), "oak"), expected);
        assert_eq!(permitted(&view(&cluster, "owner"), "elm"), []);
        assert_eq!(permitted(&view(&cluster, "other"), "oak"), []);
        assert_eq!(permitted(&view(&build(operation, true), "owner"), "oak"), []);
    }
}

#[test]
fn a_proxy_setting_shares_its_tenants_view_and_never_more() {
    let greedy = json!([{
        "kind": "User",
        "name": "guest",
        "clusterResources": [{"apiGroups": ["*"], "resources": ["*"], "selector": {}}],
        "proxySettings": [{"kind": "Nodes", "operations": ["List", "Update", "Delete"]}],
    }]);
    let mut cluster = Cluster::oak(json!({"storageClasses": {"allowed": ["a"]}}))
        .tenant("elm", json!({"owners": [subject("guest")], "nodeSelector": {"pool": "elm"}, "storageClasses": {}}))
        .namespace("tools", None)
        .proxy_setting("tools", greedy.clone())
        .proxy_setting("oak-web", greedy);
    assert_eq!(namespaces(&cluster, "guest"), ["oak-web", ""]);
    let (owner, guest) = (view(&cluster, "owner"), view(&cluster, "guest"));
    assert_eq!(sight(&guest, STORAGE), sight(&owner, STORAGE));
    assert!(!shows(&guest, NODES, "n", json!({})) && !guest.yields_to_rbac("", "nodes"));
    assert!(!guest.may_write_some(Verb::Update, "", "nodes"));
    assert_eq!(guest.sight(WIDGETS.group, WIDGETS.plural), None);

    let setting = cluster.0.proxy_setting("oak-web", "share").unwrap();
    let review = Review::in_tenant(setting, cluster.0.tenant("oak").map(|it| &**it));
    assert_eq!((review.faults.len(), review.in_vain.len()), (0, 3));
    assert_eq!(Review::in_tenant(setting, None).faults[0].path(), "metadata.namespace");

    let metadata = cluster.0.tenant("oak").unwrap().object.metadata.clone();
    cluster.0.set_unreadable_tenant("oak", metadata, "damaged".into());
    assert!(sight(&view(&cluster, "guest"), STORAGE).is_empty());
}

#[test]
fn definitions_are_those_of_listable_kinds_and_equal_rights_compare_equal() {
    let with =
        |rules: Value| Sight::default().with_listable_kinds(&from_value::<Vec<_>>(rules).unwrap());
    let rule = |group: &str, plural: &str, verb: &str| json!({"apiGroups": [group], "resources": [plural], "verbs": [verb]});
    let mut named = rule("a.io", "cats", "list");
    named["resourceNames"] = json!(["one"]);
    let table = [
        (rule("a.io", "cats", "list"), true),
        (rule("a.io", "*", "*"), true),
        (rule("*", "cats", "list"), true),
        (rule("a.io", "cats", "get"), false),
        (rule("io", "cats.a", "list"), false),
        (rule("a.io", "cats/status", "list"), false),
        (named, false),
    ];
    for (rule, expected) in table {
        let sight = with(json!([rule]));
        assert_eq!(judge("cats.a.io", json!({}), |it| sight.shows(it)), expected, "{rule}");
        assert_eq!(sight.is_empty(), !expected);
    }
    let [narrow, wide, all] =
        [("a.io", "cats"), ("a.io", "*"), ("*", "*")].map(|it| rule(it.0, it.1, "list"));
    assert_eq!(with(json!([narrow, wide, narrow])), with(json!([wide])));
    assert_eq!(with(json!([narrow, all, wide])), with(json!([all])));
    assert_ne!(with(json!([narrow])), with(json!([wide])));
}

#[test]
fn a_rule_over_the_budget_shows_no_definition_and_hides_none() {
    use crate::pairs::tests::wide;
    let sight = Sight::default().with_listable_kinds(&[wide(20_000, 20_000), wide(1, 1)]);
    let shown = ["r0.g0.io", "r1.g1.io"].map(|name| judge(name, json!({}), |it| sight.shows(it)));
    assert_eq!(shown, [true, false]);
}

#[test]
fn a_view_changes_only_with_what_the_user_may_see_or_do() {
    let spec = |class: &str, quota: u32| {
        let classes = json!({"allowedRegex": class});
        json!({"owners": [subject("owner")], "storageClasses": classes, "namespaceOptions": {"quota": quota}})
    };
    let cluster = Cluster(Snapshot::with_reflector(true))
        .tenant("oak", spec("^a", 1))
        .namespace("oak-web", Some("oak"));
    let before = view(&cluster, "owner");
    let mut with_status = tenantgate_api::Tenant::clone(&cluster.0.tenant("oak").unwrap().object);
    with_status.status = Some(Default::default());
    let mut same = (cluster.clone().tenant("elm", json!({})).namespace("elm-web", Some("elm")))
        .binding("oak-web", subject("owner"))
        .labelled("oak-web", json!({"a": "b"}))
        .proxy_setting("oak-web", json!([subject("owner")]))
        .global_settings("all", json!([rule(NAMESPACES, json!({}))]));
    same.0.set_tenant("oak", Some(Arc::new(with_status)));
    assert_eq!(view(&same.tenant("oak", spec("^a", 2)), "owner"), before);
    assert_ne!(view(&cluster.clone().tenant("oak", spec("^b", 1)), "owner"), before);
    assert_ne!(view(&cluster.namespace("oak-db", Some("oak")), "owner"), before);
}

#[test]
fn each_basis_explains_what_it_gives_alone() {
    let cluster = Cluster::oak(json!({"additionalRoleBindings": binds("guest")}))
        .namespace("tools", None)
        .global_settings("all", json!([rule(WIDGETS, shared()), rule(NAMESPACES, json!({}))]));
    let parts = explain(&user("guest", &[]), &cluster.0);
    let parts = parts.iter().map(|(basis, view)| format!("{basis}: {:?}", view.namespaces()));
    let expected = [
        r#"bound by Tenant oak: {"oak-web"}"#,
        "GlobalProxySettings all, spec.rules[0]: {}",
        r#"GlobalProxySettings all, spec.rules[1]: {"oak-web", "tools"}"#,
    ];
    assert_eq!(Vec::from_iter(parts), expected);
}
