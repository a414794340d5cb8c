//! What becomes of stored labels when a Tenant goes from one spec to another.

use serde_json::{Value, json};

use super::*;
use crate::fixtures::{Cluster, reference, user};

fn us() -> User {
    user("gate", &["operators"])
}

fn demands(spec: Value) -> Demands {
    let Cluster(snapshot) = Cluster::oak(spec);
    Demands::of(snapshot.namespace("oak-web").unwrap(), &us(), &snapshot)
}

fn rule(kind: &str, policy: Value) -> Value {
    let entry = json!({"apiGroups": ["*"], "kinds": [kind], "labels": {"tier": policy}});
    json!({"enforce": {"action": "allow", "metadata": [entry]}})
}

fn gold() -> Value {
    rule("*", json!({"managed": "gold"}))
}

fn revised(before: &Value, after: &Value, kind: &str, labels: Value) -> Value {
    let former = demands(json!({"rules": before})).gifts(&Gifts::new());
    let kind = Kind { name: kind.into(), ..Kind::namespace() };
    let stored = json!({"metadata": {"labels": labels}});
    demands(json!({"rules": after})).revise(&kind, &former, &stored)["metadata"]["labels"].take()
}

#[test]
fn a_managed_value_is_kept_while_its_rule_is_ours_and_taken_back_after() {
    let for_group =
        |name| json!({"audience": [{"kind": "Group", "name": name}], "enforce": gold()["enforce"]});
    let mut conditional = rule("*", json!({"managed": "iron"}));
    conditional["enforce"]["conditions"] = json!([{"expression": "true"}]);
    let broken = rule("*", json!({"values": [{"exp": "("}]}));
    let table = [
        (json!([]), json!([gold()]), None, Some("gold")),
        (json!([]), json!([gold()]), Some("own"), Some("gold")),
        (json!([]), json!([gold(), rule("Pod", json!({"managed": "tin"}))]), None, Some("tin")),
        (json!([]), json!([rule("Secret", json!({"managed": "tin"}))]), None, None),
        (json!([]), json!([rule("*", json!({"default": "tin"}))]), None, None),
        (json!([]), json!([for_group("operators")]), None, Some("gold")),
        (json!([]), json!([for_group("others")]), None, None),
        (json!([]), json!([conditional]), None, None),
        (json!([]), json!([gold(), conditional]), Some("iron"), Some("iron")),
        (json!([]), json!([conditional, gold()]), Some("iron"), Some("gold")),
        (json!([gold()]), json!([]), Some("gold"), None),
        (json!([gold()]), json!([]), Some("own"), Some("own")),
        (json!([conditional]), json!([]), Some("iron"), Some("iron")),
        (json!([for_group("others")]), json!([]), Some("gold"), Some("gold")),
        (
            json!([gold()]),
            json!([rule("*", json!({"required": true}))]),
            Some("gold"),
            Some("gold"),
        ),
        (
            json!([gold()]),
            json!([rule("*", json!({"default": "gold"}))]),
            Some("gold"),
            Some("gold"),
        ),
        (json!([gold()]), json!([broken]), Some("gold"), Some("gold")),
    ];
    for (before, after, stored, expected) in table {
        let labels = stored.map_or(json!({}), |it| json!({"tier": it}));
        let found = revised(&before, &after, "Pod", labels);
        assert_eq!(found["tier"].as_str(), expected, "{before} to {after} on {stored:?}");
    }
}

#[test]
fn events_and_our_own_objects_are_left_alone() {
    let ours = json!({"projectcapsule.dev/managed-by": "controller"});
    for (kind, labels) in [("Event", json!({})), ("Pod", ours)] {
        assert_eq!(revised(&json!([]), &json!([gold()]), kind, labels.clone()), labels);
    }
}

#[test]
fn gifts_are_remembered_while_a_rule_is_broken() {
    let former = demands(json!({"rules": [gold()]})).gifts(&Gifts::new());
    let broken = json!({"rules": [rule("*", json!({"values": [{"exp": "("}]}))]});
    assert_eq!((former.len(), demands(broken).gifts(&former)), (1, former.clone()));
    assert_eq!(demands(json!({})).gifts(&former), Gifts::new());
}

#[test]
fn a_namespace_settles_on_what_its_labels_select() {
    let list = |entries| json!({"namespaceOptions": {"additionalMetadataList": entries}});
    let first = json!({"labels": {"a": "{{namespace}}"}});
    let second =
        json!({"namespaceSelector": {"matchLabels": {"a": "oak-web"}}, "labels": {"b": "2"}});
    let absent = json!({"matchExpressions": [{"key": "c", "operator": "DoesNotExist"}]});
    let once = list(json!([{"namespaceSelector": absent, "labels": {"c": "3"}}]));
    let only = json!({
        "namespaceOptions": {"managedMetadataOnly": true, "requiredMetadata": {"labels": {"r": ""}}},
        "rules": [rule("Namespace", json!({"default": "tin"}))],
    });
    let spared = json!({
        "r": "1", "tier": "own", "name": "oak-web", "kubernetes.io/metadata.name": "oak-web",
        "capsule.clastix.io/tenant": "oak", "projectcapsule.dev/cordoned": "true",
        "tenantgate.projectcapsule.dev/mark": "1",
    });
    let mut crowded = spared.clone();
    crowded["extra"] = "1".into();
    let both = json!({"a": "oak-web", "b": "2"});
    let table = [
        (json!({}), list(json!([second, first])), json!({}), both.clone()),
        (list(json!([first, second])), list(json!([second])), both, json!({})),
        (json!({}), once, json!({}), json!({"c": "3"})),
        (json!({}), json!({"rules": [gold()]}), json!({"own": "1"}), json!({"own": "1"})),
        (json!({}), only, crowded, spared),
    ];
    for (before, after, labels, expected) in table {
        let metadata =
            json!({"name": "oak-web", "labels": labels, "ownerReferences": [reference("oak")]});
        let stored = json!({"metadata": metadata});
        let under = |spec: &Value, stored: &Value, former: &Gifts| {
            let (object, demands) =
                settle(stored, former, &us(), &Cluster::oak(spec.clone()).0).unwrap();
            (object, demands.gifts(former))
        };
        let (object, gifts) = under(&after, &stored, &under(&before, &stored, &Gifts::new()).1);
        assert_eq!(object["metadata"]["labels"], expected, "{before} to {after}");
        assert_eq!(patch(&object, &under(&after, &object, &gifts).0), None, "{after}");
    }
}

#[test]
fn a_given_label_does_not_undo_the_tenants_cordon() {
    for (cordoned, value, kept) in [(false, "false", 1), (true, "false", 0), (true, "true", 1)] {
        let given = json!({"labels": {"projectcapsule.dev/cordoned": value}});
        let spec = json!({"cordoned": cordoned, "namespaceOptions": {"additionalMetadata": given}});
        assert_eq!(demands(spec).kept(&Kind::namespace()).len(), kept, "{cordoned} {value}");
    }
}

#[test]
fn a_given_label_does_not_name_another_tenant() {
    for key in ["capsule.clastix.io/tenant", "projectcapsule.dev/tenant"] {
        for (value, kept) in [("elm", 0), ("oak", 1)] {
            let spec =
                json!({"namespaceOptions": {"additionalMetadata": {"labels": {key: value}}}});
            assert_eq!(demands(spec).kept(&Kind::namespace()).len(), kept, "{key} {value}");
        }
    }
}
