//! Who becomes an author, what the guard lets through, and what is not a valid replication.

use serde_json::{Value, from_value, json};

use crate::{
    admit::validation::{GLOBAL_TENANT_RESOURCES, TENANT_RESOURCES},
    authorship::{ANNOTATION, SigningKey, author_of},
    fixtures::{Cluster, Trial, user, yaml},
    index::DEFAULT_USER_GROUP,
    user::REPLICATORS,
};

fn cluster() -> Cluster {
    let administrators = json!({"administrators": [{"kind": "User", "name": "root"}]});
    let mut cluster = Cluster::oak(json!({})).configuration(administrators);
    cluster.0.set_signing_key(SigningKey::new(b"a key"));
    cluster
}

fn resource() -> Value {
    yaml(
        "{apiVersion: capsule.clastix.io/v1beta2, kind: TenantResource,
          metadata: {name: seed, namespace: oak-web},
          spec: {resources: [{rawItems: [{apiVersion: v1, kind: A, metadata: {name: a}, size: 1}]}]}}",
    )
}

fn with(object: &Value, path: &[&str], value: Value) -> Value {
    let mut changed = object.clone();
    *path.iter().fold(&mut changed, |within, name| &mut within[name]) = value;
    changed
}

fn stamped(object: &Value, stamp: Value) -> Value {
    with(object, &["metadata", "annotations", ANNOTATION], stamp)
}

fn write(writer: &str, old: Option<&Value>, new: Value) -> Value {
    let (cluster, user) = (cluster(), user(writer, &[DEFAULT_USER_GROUP]));
    let (stored, findings) = Trial { user, old: old.cloned(), ..cluster.write(new) }.run();
    assert_eq!(findings.refusal("it"), None);
    stored
}

fn author(object: &Value) -> Option<String> {
    Some(author_of(&from_value(object.clone()).unwrap(), &cluster().0)?.name)
}

#[test]
fn the_author_is_whoever_last_decided_what_it_does() {
    let (bare, owners) = (resource(), write("owner", None, resource()));
    let roots = write("root", None, resource());
    let spec = |field, value| with(&owners, &["spec", field], value);
    let renamed = with(&owners, &["metadata", "name"], json!("other"));
    let table = [
        ("root", Some(&owners), spec("cordoned", json!(true)), Some("owner")),
        ("root", Some(&owners), spec("resyncPeriod", json!("1h")), Some("owner")),
        ("root", Some(&owners), spec("settings", json!({"force": false})), Some("owner")),
        ("root", Some(&owners), bare.clone(), Some("owner")),
        ("root", Some(&owners), spec("settings", json!({"force": true})), Some("root")),
        ("root", Some(&owners), stamped(&owners, json!("me")), Some("root")),
        ("mate", Some(&roots), with(&roots, &["spec", "resources"], json!([])), Some("mate")),
        ("mate", Some(&owners), spec("serviceAccount", json!({"name": "a"})), Some("mate")),
        // Only an administrator may bring another's stamp, and is never the author by doing so.
        ("mate", Some(&owners), roots.clone(), Some("mate")),
        ("mate", None, roots.clone(), Some("mate")),
        ("root", None, owners.clone(), Some("owner")),
        ("root", None, renamed, None),
        // Stored by Capsule.
        ("root", Some(&bare), with(&bare, &["spec", "cordoned"], json!(true)), None),
        ("tenantgate", Some(&bare), with(&bare, &["metadata", "finalizers"], json!(["a/b"])), None),
        ("owner", Some(&bare), stamped(&bare, json!("me")), Some("owner")),
    ];
    for (row, (writer, old, new, expected)) in table.into_iter().enumerate() {
        let stored = write(writer, old, new);
        assert_eq!(author(&stored).as_deref(), expected, "row {row}");
        assert_eq!(write(writer, old, stored.clone()), stored, "row {row}, run again");
    }
}

#[test]
fn a_stamp_holds_for_one_author_object_and_content() {
    let stored = write("owner", None, resource());
    let stamp = stored["metadata"]["annotations"][ANNOTATION].as_str().unwrap();
    let forgeries = [
        stamped(&stored, json!(stamp.replace("owner", "root"))),
        stamped(&stored, json!(stamp.replace(DEFAULT_USER_GROUP, "system:masters"))),
        with(&stored, &["metadata", "name"], json!("other")),
        with(&stored, &["metadata", "namespace"], json!("oak-db")),
        with(&stored, &["spec", "resources"], json!([])),
        with(&stored, &["spec", "settings"], json!({"adopt": true})),
        with(&stored, &["spec", "serviceAccount"], json!({"name": "a"})),
    ];
    for forged in forgeries {
        assert_eq!(author(&forged), None, "{forged}");
    }
}

/// Stamps are stored, so a change to what is signed would take every author away at an upgrade.
#[test]
fn a_stamp_of_an_earlier_version_holds() {
    let stamp =
        json!({"name": "owner", "signature": "rq88O93WWQIDNqF3CqcroNPrUmM5VyFgA20Gmp9VFIU="});
    assert_eq!(author(&stamped(&resource(), json!(stamp.to_string()))).unwrap(), "owner");
}

#[test]
fn a_generated_name_keeps_its_author_when_the_prefix_goes() {
    let metadata = json!({"generateName": "seed-", "namespace": "oak-web"});
    let created = write("owner", None, with(&resource(), &["metadata"], metadata));
    let stored = with(&created, &["metadata", "name"], json!("seed-x7k2p"));
    assert_eq!(author(&stored).unwrap(), "owner");
    let replaced = with(&stored, &["metadata", "generateName"], Value::Null);
    assert_eq!(author(&write("root", Some(&stored), replaced)).unwrap(), "owner");
}

#[test]
fn only_tenant_users_are_kept_from_a_copy() {
    let plain = yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
    let label = |object: &Value, key: &str| {
        with(
            object,
            &["metadata", "labels", &format!("projectcapsule.dev/{key}")],
            json!("resources"),
        )
    };
    let owned = |object: &Value, api_version: &str| {
        let owner = json!({"apiVersion": api_version, "kind": "K", "name": "a", "uid": "1", "controller": true});
        with(object, &["metadata", "ownerReferences"], json!([owner]))
    };
    let adopted = label(&plain, "managed-by");
    let copy = label(&adopted, "created-by");
    let (heir, adopted_child) = (owned(&copy, "db.example/v1"), owned(&adopted, "db.example/v1"));
    let ours = owned(&copy, "capsule.clastix.io/v1beta2");
    let leaving = with(&copy, &["metadata", "deletionTimestamp"], json!("2026-01-01T00:00:00Z"));
    let tenant: &[_] = &[DEFAULT_USER_GROUP];
    let table = [
        (tenant, Some(&copy), None, false),
        (tenant, Some(&copy), Some(&plain), false),
        (tenant, Some(&copy), Some(&heir), false),
        (tenant, Some(&plain), Some(&copy), false),
        (tenant, None, Some(&copy), false),
        (tenant, Some(&adopted_child), None, false),
        (tenant, Some(&ours), None, false),
        (tenant, None, Some(&heir), true),
        (tenant, Some(&heir), None, true),
        (tenant, Some(&leaving), Some(&leaving), true),
        (&[DEFAULT_USER_GROUP, REPLICATORS], Some(&copy), None, true),
        (&["outsiders"], Some(&copy), None, true),
    ];
    let cluster = cluster();
    for (row, (groups, old, new, is_admitted)) in table.into_iter().enumerate() {
        let (user, old, object) = (user("owner", groups), old.cloned(), new.cloned());
        let violations = Trial { user, old, object, ..cluster.write(Value::Null) }.violations();
        assert_eq!(violations.is_empty(), is_admitted, "row {row}: {violations:?}");
    }
}

#[test]
fn each_fault_of_a_replication_is_named_by_its_path() {
    let table = [
        ("{generators: [{template: '{{ if }}'}]}", "generators[0].template: line 1, column"),
        ("{namespaceSelector: {matchLabels: {a: '{{namespace}}'}}}", "namespaceSelector:"),
        ("{rawItems: [{apiVersion: v1, kind: A, metadata: 1}]}", "rawItems[0].metadata.name:"),
        ("{rawItems: [{kind: A, metadata: {name: a}}]}", "rawItems[0].apiVersion:"),
        ("{namespacedItems: [{kind: ''}]}", "namespacedItems[0].kind:"),
        ("{namespacedItems: [{kind: A, name: '{{tenant}}'}]}", "name: line 1, column 1: unknown"),
        ("{namespacedItems: [{kind: A, selector: {matchLabels: {a: 'b c'}}}]}", "selector:"),
        ("{context: {resources: [{kind: A, index: tenant}]}}", "[0].index: \"tenant\" would hide"),
        ("{context: {resources: [{kind: A}, {kind: A, index: '0'}]}}", "[1].index: \"0\" is the"),
        ("{additionalMetadata: {labels: {a: '{{namespace}}!'}}}", "labels[\"a\"]:"),
        ("{additionalMetadata: {labels: {a: '{{tenant.name}}'}, annotations: {a: '{{'}}}", ""),
        ("{rawItems: [{apiVersion: v1, kind: A, metadata: {name: a}, b: '{{ $x }} {{'}]}", ""),
        (
            "{namespacedItems: [{kind: A, name: '{{tenant.name}}', namespace: '{{ namespace }}',
              selector: {matchExpressions: [{key: a, operator: In, values: ['{{.namespace}}']}]}}]}",
            "",
        ),
    ];
    let blocks = table.map(|(block, fault)| (json!({"resources": [yaml(block)]}), fault));
    let whole = [
        (json!({"resources": [], "resyncPeriod": "daily"}), "spec.resyncPeriod:"),
        (json!({"resources": [], "dependsOn": [{"name": "seed"}]}), "spec.dependsOn[0].name:"),
        (
            json!({"resources": [], "serviceAccount": {"name": "a:b", "namespace": "a"}}),
            "spec.serviceAccount.name:",
        ),
    ];
    for (spec, expected) in blocks.into_iter().chain(whole) {
        for family in [&TENANT_RESOURCES, &GLOBAL_TENANT_RESOURCES] {
            let faults = (family.faults)(&with(&resource(), &["spec"], spec.clone()));
            let faults: Vec<_> = faults.iter().map(ToString::to_string).collect();
            assert_eq!(faults.len(), usize::from(!expected.is_empty()), "{spec}: {faults:?}");
            assert!(faults.concat().contains(expected), "{spec}: {faults:?}");
        }
    }
}
