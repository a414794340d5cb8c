//! `enforce.metadata`, the tenant labels and the guard on our own objects.

use super::*;
use crate::fixtures::user;

#[test]
fn groups_and_kinds_choose_what_a_rule_covers() {
    let table = [
        (json!([]), "Secret", "v1", "Secret", true),
        (json!([""]), "*", "v1", "Secret", true),
        (json!([]), "Deployment", "apps/v1", "Deployment", false),
        (json!(["v1"]), "*", "apps/v1", "Deployment", false),
        (json!(["apps"]), "Deployment", "apps/v2", "Deployment", true),
        (json!(["apps/v1"]), "Deployment", "apps/v2", "Deployment", false),
        (json!(["apps/*"]), "*Set", "apps/v1", "DaemonSet", true),
        (json!(["apps/*"]), "*Set", "apps/v1", "Deployment", false),
        (json!(["*.k8s.io"]), "*", "networking.k8s.io/v1", "Ingress", true),
        (json!(["*"]), "*", "v1", "Namespace", false),
        (json!(["v1"]), "Name*", "v1", "Namespace", false),
        (json!(["apps"]), "Namespace", "v1", "Namespace", false),
        (json!(["*"]), "Namespace", "v1", "Namespace", true),
        (json!(["*"]), "Node", "v1", "Node", false),
    ];
    for (groups, pattern, api_version, kind, covered) in table {
        let mut rule = rule("allow", pattern, json!({"tier": {"required": true}}));
        rule["enforce"]["metadata"][0]["apiGroups"] = groups;
        let cluster = Cluster::oak(json!({"rules": [rule]}));
        let found = cluster.write(object(api_version, kind, json!({}))).violations();
        assert_eq!(!found.is_empty(), covered, "{rule} {api_version} {kind}");
    }
}

#[test]
fn the_last_managed_value_wins_and_then_the_last_default() {
    let tier = |action, policy| rule(action, "ConfigMap", json!({"tier": policy}));
    let default = |value| tier("allow", json!({"default": value}));
    let table = [
        (json!([default("a"), default("b")]), json!({}), "b"),
        (json!([default("a")]), json!({"tier": ""}), ""),
        (json!([tier("deny", json!({"managed": "m"})), default("b")]), json!({"tier": "x"}), "m"),
        (
            json!([tier("allow", json!({"managed": "m", "values": [{"exact": ["x"]}]}))]),
            json!({}),
            "m",
        ),
    ];
    for (rules, sent, expected) in table {
        let cluster = Cluster::oak(json!({"rules": rules}));
        assert_eq!(stored_labels(cluster.write(config_map(sent)))["tier"], expected, "{rules}");
    }
}

#[test]
fn a_namespace_is_selected_by_the_labels_that_it_ends_up_with() {
    let selecting = |operator, key: &str, labels| {
        let mut rule = rule("allow", "Namespace", labels);
        rule["namespaceSelector"] =
            json!({"matchExpressions": [{"key": key, "operator": operator}]});
        rule
    };
    let default = |key: &str| json!({key: {"default": "yes"}});
    let always = rule("allow", "Namespace", default("a"));
    let table = [
        (json!([selecting("Exists", "a", default("b")), always]), json!({"a": "yes", "b": "yes"})),
        (json!([selecting("DoesNotExist", "a", default("b")), always]), json!({"a": "yes"})),
        (json!([selecting("DoesNotExist", "a", default("a"))]), json!({"a": "yes"})),
    ];
    for (rules, expected) in table {
        let cluster = Cluster::oak(json!({"rules": rules}));
        let sent = object("v1", "Namespace", json!({}));
        assert_eq!(stored_labels(cluster.write(sent)), expected, "{rules}");
    }
    let flip =
        |from, to| json!({"namespaceSelector": {"matchLabels": {"a": from}}, "labels": {"a": to}});
    let list = json!([flip("x", "y"), flip("y", "x")]);
    let cluster = Cluster::oak(json!({"namespaceOptions": {"additionalMetadataList": list}}));
    assert_violations(cluster.write(namespace(json!({"a": "x"}))), &["never settle"]);
}

#[test]
fn a_subresource_cannot_change_what_the_object_itself_could_not() {
    let rules = json!([rule("deny", "Namespace", json!({"tier": {"managed": "m"}}))]);
    let cluster = Cluster::oak(json!({"rules": rules}));
    for subresource in [Some("status"), Some("finalize")] {
        let write =
            |old, new| Trial { subresource, ..update(&cluster, namespace(old), namespace(new)) };
        assert_violations(write(json!({"tier": "m"}), json!({"tier": "x"})), &["must be \"m\""]);
        assert_violations(write(json!({"tier": "m"}), json!({})), &["must be \"m\""]);
        let (_, findings) = write(json!({}), json!({})).run();
        assert_eq!((findings.violations, findings.warnings), (vec![], vec![]));
    }
}

#[test]
fn the_tenant_labels_go_on_all_but_events_leases_and_subresources() {
    let cluster = Cluster::oak(json!({}));
    let table = [
        ("v1", "Secret", None, "oak"),
        ("example.test/v1", "Lease", None, "oak"),
        ("coordination.k8s.io/v1", "Lease", None, "sent"),
        ("events.k8s.io/v1", "Event", None, "sent"),
        ("v1", "Pod", Some("status"), "sent"),
    ];
    for (api_version, kind, subresource, expected) in table {
        let sent = object(api_version, kind, json!({"projectcapsule.dev/tenant": "sent"}));
        let (stored, _) = Trial { subresource, ..update(&cluster, sent.clone(), sent) }.run();
        assert_eq!(stored["metadata"]["labels"]["projectcapsule.dev/tenant"], expected, "{kind}");
    }
}

#[test]
fn only_we_and_administrators_write_our_objects_and_kubernetes_cleans_them_up() {
    let cluster = Cluster::oak(json!({}))
        .configuration(json!({"administrators": [{"kind": "User", "name": "admin"}]}));
    let ours = || Some(config_map(json!({"projectcapsule.dev/managed-by": "controller"})));
    let plain = || Some(config_map(json!({})));
    let writes = [
        (None, ours(), None),
        (plain(), ours(), None),
        (ours(), plain(), None),
        (ours(), ours(), None),
        (ours(), None, None),
        (ours(), ours(), Some("status")),
        (ours(), plain(), Some("status")),
        (plain(), None, None),
    ];
    let system = |name| format!("system:serviceaccount:kube-system:{name}");
    // For each write above, whether it is admitted.
    let table = [
        (user("owner", &["projectcapsule.dev"]), "-------y"),
        (user("tenantgate", &[]), "yyyyyyyy"),
        (user("admin", &[]), "yyyyyyyy"),
        (user(&system("generic-garbage-collector"), &[]), "---yyy-y"),
        (user(&system("namespace-controller"), &[]), "---yyy-y"),
        (user(&system("resourcequota-controller"), &[]), "-----y-y"),
    ];
    for (user, expected) in table {
        let verdicts = writes.clone().map(|(old, object, subresource)| {
            let trial =
                Trial { user: user.clone(), old, object, subresource, ..cluster.write(json!({})) };
            if trial.violations().is_empty() { 'y' } else { '-' }
        });
        assert_eq!(String::from_iter(verdicts), expected, "{}", user.name);
    }
}

#[test]
fn a_hook_that_selects_on_the_creators_label_still_guards_our_objects() {
    let creator = "projectcapsule.dev/created-by";
    let expression = json!({"key": creator, "operator": "In", "values": ["controller"]});
    let table: [(_, &[_]); 3] = [
        (json!({"matchExpressions": [expression]}), &["only an administrator"]),
        (json!({"matchLabels": {creator: "controller"}}), &["only an administrator"]),
        (json!({"matchLabels": {creator: "controller", "guarded": "yes"}}), &[]),
    ];
    for (selector, expected) in table {
        let hook = json!({
            "name": "managed.example", "path": "/generic/managed", "objectSelector": selector,
            "admissionReviewVersions": ["v1"], "sideEffects": "None",
        });
        let admission = json!({"validating": {"client": {}, "webhooks": [hook]}});
        let cluster = Cluster::oak(json!({})).configuration(json!({"admission": admission}));
        let ours = config_map(json!({"projectcapsule.dev/managed-by": "controller"}));
        assert_violations(cluster.write(ours), expected);
    }
}

#[test]
fn rules_skip_our_objects_but_not_a_claim_to_be_one() {
    let broken = rule("deny", "*", json!({"a": {"values": [{"exp": "("}]}}));
    let rules = json!([rule("allow", "*", json!({"tier": {"required": true}})), broken]);
    let cluster = Cluster::oak(json!({"rules": rules}));
    let write =
        || cluster.write(config_map(json!({"projectcapsule.dev/managed-by": "controller"})));
    assert_violations(Trial { user: user("tenantgate", &[]), ..write() }, &[]);
    assert_violations(write(), &["is required", "only an administrator", "cannot be judged"]);
}

#[test]
fn a_required_key_does_not_keep_kubernetes_from_furnishing_a_namespace() {
    let cluster =
        Cluster::oak(json!({"rules": [rule("allow", "*", json!({"team": {"required": true}}))]}));
    let table = [
        (
            "ServiceAccount",
            "default",
            "system:serviceaccount:kube-system:service-account-controller",
            false,
        ),
        ("ConfigMap", "kube-root-ca.crt", "system:kube-controller-manager", false),
        ("ConfigMap", "other", "system:kube-controller-manager", true),
        ("ServiceAccount", "default", "owner", true),
    ];
    for (kind, name, writer, refused) in table {
        let mut trial =
            cluster.write(json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}));
        trial.user = crate::fixtures::user(writer, &[]);
        assert_eq!(!trial.violations().is_empty(), refused, "{name} by {writer}");
    }
}
