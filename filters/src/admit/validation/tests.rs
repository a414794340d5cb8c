use serde_json::{Value, json};

use crate::fixtures::{Cluster, Trial};

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// Each row is a spec and the paths of its faults.
fn assert_paths(kind: &str, table: &[(Value, &[&str])]) {
    for (spec, expected) in table {
        let found = Cluster::default().write(object(kind, "oak", spec.clone())).violations();
        let paths: Vec<_> = found.iter().map(|it| it.split(": ").next().unwrap()).collect();
        assert_eq!(paths, *expected, "{spec}: {found:?}");
    }
}

#[test]
fn each_fault_of_a_tenant_has_its_path() {
    let bound = |subject| json!({"additionalRoleBindings": [{"clusterRoleName": "view", "subjects": [subject]}]});
    let selector = json!({"matchExpressions": [{"key": "a", "operator": "In"}]});
    assert_paths(
        "Tenant",
        &[
            (
                json!({"owners": [{"kind": "ServiceAccount", "name": "system:serviceaccount:ci:push"}]}),
                &[],
            ),
            (
                json!({"owners": [{"kind": "ServiceAccount", "name": "push"}]}),
                &["spec.owners[0].name"],
            ),
            (
                json!({"owners": [{"kind": "User", "name": "", "clusterRoles": ["a/b"], "labels": {"a": "b c"}}]}),
                &[
                    "spec.owners[0].name",
                    "spec.owners[0].clusterRoles[0]",
                    r#"spec.owners[0].labels["a"]"#,
                ],
            ),
            (bound(json!({"kind": "ServiceAccount", "name": "push"})), &[]),
            (
                bound(json!({"kind": "ServiceAccount", "name": "ci:push"})),
                &["spec.additionalRoleBindings[0].subjects[0].name"],
            ),
            (
                bound(json!({"kind": "Team", "name": "a"})),
                &["spec.additionalRoleBindings[0].subjects[0].kind"],
            ),
            (
                bound(json!({"kind": "User", "name": "a", "apiGroup": "v1"})),
                &["spec.additionalRoleBindings[0].subjects[0].apiGroup"],
            ),
            (
                json!({"permissions": {"matchOwners": [selector]}}),
                &["spec.permissions.matchOwners[0]"],
            ),
            (
                json!({"rules": [{"namespaceSelector": selector}]}),
                &["spec.rules[0].namespaceSelector"],
            ),
            (
                json!({"rules": [{"permissions": {"promotions": [{"selector": selector}]}}]}),
                &["spec.rules[0].permissions.promotions[0].selector"],
            ),
            (
                json!({"rules": [{"enforce": {"teleports": {}}}]}),
                &["spec.rules[0].enforce.teleports"],
            ),
            (
                json!({"rules": [{"audience": [{"kind": "User", "name": "{{ nope }}"}]}]}),
                &["spec.rules[0].audience[0].name"],
            ),
            (json!({"owners": 3}), &["spec"]),
        ],
    );
}

#[test]
fn a_tenants_name_can_be_a_label_and_a_prefix() {
    let (longest, too_long) = ("a".repeat(61), "a".repeat(62));
    for (name, faults) in [("oak-2", 0), (&longest, 0), (&too_long, 1), ("oak.eu", 1)] {
        let found = Cluster::default().write(object("Tenant", name, json!({}))).violations();
        assert_eq!(found.len(), faults, "{name}");
    }
}

#[test]
fn each_fault_of_an_owner_has_its_path() {
    assert_paths(
        "TenantOwner",
        &[
            (json!({"kind": "Group", "name": "oidc:leads"}), &[]),
            (
                json!({"kind": "ServiceAccount", "name": "push", "clusterRoles": [""]}),
                &["spec.name", "spec.clusterRoles[0]"],
            ),
        ],
    );
}

#[test]
fn each_fault_of_the_configuration_has_its_path() {
    let hook = |name: &str, value: Value| {
        let mut hook = json!({"name": "a.b.example", "path": "/pods/validating", "admissionReviewVersions": ["v1"], "sideEffects": "None"});
        hook[name] = value;
        json!({"admission": {"validating": {"client": {}, "webhooks": [hook]}}})
    };
    assert_paths(
        "CapsuleConfiguration",
        &[
            (json!({}), &[]),
            (json!({"protectedNamespaceRegex": "(open"}), &["spec.protectedNamespaceRegex"]),
            (
                json!({"administrators": [{"kind": "ServiceAccount", "name": "a"}]}),
                &["spec.administrators[0].name"],
            ),
            (
                json!({"events": {"namespace": "a.b"}, "rbac": {"deleter": ""}}),
                &["spec.events.namespace", "spec.rbac.deleter"],
            ),
            (hook("path", json!("/generic/cordoning")), &[]),
            (
                hook("path", json!("/pods/mutating")),
                &["spec.admission.validating.webhooks[0].path"],
            ),
            (
                hook("failurePolicy", json!("ignore")),
                &["spec.admission.validating.webhooks[0].failurePolicy"],
            ),
            (
                hook("timeoutSeconds", json!(31)),
                &["spec.admission.validating.webhooks[0].timeoutSeconds"],
            ),
            (
                hook("matchConditions", json!([{"name": "a", "expression": "1 +"}])),
                &["spec.admission.validating.webhooks[0].matchConditions[0].expression"],
            ),
        ],
    );
}

#[test]
fn an_old_fault_only_warns_and_a_new_one_beside_it_refuses() {
    let owners = |names: &[&str]| {
        let owners: Vec<_> =
            names.iter().map(|it| json!({"kind": "ServiceAccount", "name": it})).collect();
        object("Tenant", "oak", json!({"owners": owners}))
    };
    let cluster = Cluster::default();
    for (new, violations) in
        [(owners(&["system:serviceaccount:a:b", "old"]), 0), (owners(&["old", "new"]), 1)]
    {
        let (_, findings) = Trial { old: Some(owners(&["old"])), ..cluster.write(new) }.run();
        assert_eq!((findings.violations.len(), findings.warnings.len()), (violations, 1));
    }
}
