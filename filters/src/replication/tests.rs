use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::fixtures::{Cluster, yaml};

fn replication(namespace: Option<&str>, name: &str, mut spec: Value) -> Replication {
    if spec["resources"].is_null() {
        spec["resources"] = json!([]);
    }
    let metadata = json!({"name": name, "namespace": namespace, "uid": "own-uid"});
    let definition = match namespace {
        None => Definition::Global(serde_json::from_value(spec).unwrap()),
        Some(_) => Definition::Local(
            serde_json::from_value(json!({"metadata": metadata, "spec": spec})).unwrap(),
        ),
    };
    let metadata = serde_json::from_value(metadata).unwrap();
    Replication { metadata, definition, status: ReplicationStatus::default(), orphans: false }
}

fn cluster() -> Cluster {
    Cluster::oak(json!({}))
        .tenant("elm", json!({}))
        .namespace("oak-db", Some("oak"))
        .namespace("elm-web", Some("elm"))
        .namespace("tools", None)
}

fn oak_web() -> Target {
    let snapshot = cluster().0;
    Target {
        tenant: snapshot.tenant("oak").cloned(),
        namespace: snapshot.namespace("oak-web").cloned(),
    }
}

fn rendered(block: Value, sources: Vec<Value>) -> Rendered {
    let sources = vec![(0, vec!["pick".into()], Arc::new(sources))];
    let (inputs, mut rendered) =
        (Inputs { sources, context: Some(Default::default()) }, Rendered::default());
    render((0, &serde_json::from_value(block).unwrap()), inputs, &oak_web(), &mut rendered);
    rendered
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

fn address() -> Address {
    let [tenant, namespace, group, kind, name] =
        ["oak", "oak-web", "", "Secret", "it"].map(Into::into);
    Address { tenant, namespace, group, kind, name }
}

fn live(labels: Value, managers: &[&str]) -> Live {
    let entries = Vec::from_iter(managers.iter().map(|it| json!({"manager": it, "fieldsV1": {}})));
    serde_json::from_str(&json!({"labels": labels, "managedFields": entries}).to_string()).unwrap()
}

#[test]
fn a_tenant_resource_reaches_its_tenants_namespaces_and_nothing_else() {
    let snapshot = cluster().0;
    let table = [
        (Some("oak-web"), Some("oak-db"), true),
        (Some("oak-web"), Some("elm-web"), false),
        (Some("oak-web"), Some("tools"), false),
        (Some("oak-web"), Some("missing"), false),
        (Some("oak-web"), None, false),
        (Some("tools"), Some("tools"), false),
        (None, Some("tools"), true),
        (None, None, true),
    ];
    for (home, place, expected) in table {
        let reaches = replication(home, "it", json!({})).reaches(place, &snapshot);
        assert_eq!(reaches, expected, "{home:?} {place:?}");
    }
}

#[test]
fn a_dependency_is_missing_in_a_cycle_or_not_ready() {
    let needing = |name: &str, others: &[&str]| {
        let others = Vec::from_iter(others.iter().map(|name| json!({"name": name})));
        replication(None, name, json!({"dependsOn": others}))
    };
    let mut ready = needing("ready", &[]);
    let condition = json!({"type": "Ready", "status": "True", "lastTransitionTime": "2030-01-01T00:00:00Z", "reason": "", "message": ""});
    ready.status.conditions = vec![serde_json::from_value(condition).unwrap()];
    let all =
        [ready, needing("a", &["b"]), needing("b", &["b", "c"]), needing("c", &["ready", "a"])];
    let all: Replications =
        all.into_iter().map(|it| ((String::new(), it.name().to_owned()), Arc::new(it))).collect();
    let table = [
        (needing("new", &["ready"]), None),
        (needing("new", &["ready", "gone", "a"]), Some("dependency gone not found")),
        (needing("new", &["a", "gone"]), Some("dependency a not ready")),
        (needing("a", &["b"]), Some("dependency cycle: a -> b -> c -> a")),
        (needing("b", &["b"]), Some("dependency cycle: b -> b")),
        (
            replication(Some("oak-web"), "new", json!({"dependsOn": [{"name": "ready"}]})),
            Some("dependency ready not found"),
        ),
    ];
    for (replication, expected) in table {
        assert_eq!(unmet_dependency(&replication, &all).as_deref(), expected);
    }
}

#[test]
fn a_copy_keeps_its_content_and_loses_what_belongs_to_the_source() {
    let source = |name: &str, namespace: &str, more_labels: &str| {
        yaml(&format!(
            "{{apiVersion: v1, kind: Secret, status: {{}}, data: {{k: dg==}}, metadata: {{name: {name}, \
             namespace: {namespace}, uid: u, finalizers: [f], ownerReferences: [{{uid: o}}], \
             labels: {{pick: me, team: db, projectcapsule.dev/tenant: elm, {more_labels}}}}}}}"
        ))
    };
    let sources = vec![
        source("original", "tools", "capsule.clastix.io/managed-by: elm"),
        source("copy", "tools", "projectcapsule.dev/created-by: resources"),
        source("here-already", "oak-web", ""),
    ];
    let additional = json!({"labels": {"team": "{{tenant.name}}", "projectcapsule.dev/managed-by": "controller"}});
    let items = Vec::from_iter(
        rendered(json!({"additionalMetadata": additional}), sources).items.into_values(),
    );
    let [item] = &items[..] else { panic!("{items:?}") };
    let applied = replication(Some("oak-db"), "it", json!({})).applied(
        item,
        Some("oak-web"),
        Claim::Adopted,
        None,
    );
    let labels = json!({"team": "oak", "projectcapsule.dev/managed-by": "resources"});
    let metadata = json!({"name": "original", "namespace": "oak-web", "resourceVersion": "1", "labels": labels});
    assert_eq!(
        applied,
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"k": "dg=="}})
    );
}

#[test]
fn a_bad_item_is_named_and_spoils_no_other() {
    let generator =
        |template: &str| json!({"generators": [{"template": template, "missingKey": "error"}]});
    let raw = |item: Value| json!({"rawItems": [item]});
    let table = [
        (raw(json!({"kind": "Pod"})), "item 0/raw-0: it has no apiVersion"),
        (raw(config_map("../x", json!({}))), "has a / or a %"),
        (
            raw(json!({"apiVersion": "../v1", "kind": "Pod", "metadata": {"name": "a"}})),
            "is not an apiVersion",
        ),
        (
            raw(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "labels": 1}})),
            "not a map",
        ),
        (
            raw(config_map("good", json!({"k": "other"}))),
            "item 0/raw-1: it disagrees with item 0/raw-0 about .data.k",
        ),
        (generator("{{ .nothing }}"), "item 0/generator-0: error running generator: line 1"),
        (generator("a: [}"), "not YAML"),
        (json!({"generators": vec![json!({}); 1000]}), "at most 1000 items"),
        (
            generator(
                "{{ range 1001 }}\n---\n{apiVersion: v1, kind: Pod, metadata: {name: p}}{{ end }}",
            ),
            "at most 1000 items",
        ),
        (generator("- 1"), "item 0/generator-0-0: it has no apiVersion"),
        (
            generator(
                "{{ range 1001 }}\n---\n{apiVersion: v1, kind: Pod, metadata: {name: p{{ . }} }}{{ end }}",
            ),
            "at most 1000 items",
        ),
    ];
    for (mut block, expected) in table {
        let good = config_map("good", json!({"k": "v"}));
        block["rawItems"] =
            block["rawItems"].as_array().into_iter().flatten().cloned().chain([good]).collect();
        let Rendered { items, problems, .. } = rendered(block, Vec::new());
        assert!(
            matches!(&problems[..], [only] if only.contains(expected)),
            "{expected}: {problems:?}"
        );
        assert!(items.keys().any(|address| address.name == "good"));
    }
}

#[test]
fn a_placeholder_that_gives_nothing_selects_nothing() {
    let (global, tenant_only) =
        (replication(None, "it", json!({})), Target { namespace: None, ..oak_web() });
    let selection = |reference: Value, target: &Target| {
        Selection::of(&serde_json::from_value(reference).unwrap(), &global, target)
            .map(|it| it.namespace)
    };
    let reference = json!({"kind": "Secret", "namespace": "{{.namespace}}"});
    assert_eq!(selection(reference.clone(), &oak_web()), Ok(Some("oak-web".into())));
    assert!(selection(reference, &tenant_only).is_err());
    assert!(selection(json!({"kind": "Secret", "name": "{{namespace}}"}), &tenant_only).is_err());
}

#[test]
fn a_manager_is_spelled_as_capsules_and_always_fits() {
    let manager = |name: &str| replication(None, name, json!({})).manager(&address());
    assert_eq!(manager("keys"), "projectcapsule.dev/resource/cluster/keys//oak-web/oak/");
    let [one, other] = ["a", "b"].map(|last| manager(&format!("{}{last}", "x".repeat(250))));
    assert!(
        one != other && one.len() <= 128 && one.starts_with("projectcapsule.dev/resource/cluster/")
    );
}

#[test]
fn only_what_a_replication_created_is_claimed_without_adoption() {
    let bold = json!({"settings": {"adopt": true, "force": true}});
    let [timid, bold] = [json!({}), bold].map(|spec| replication(Some("oak-db"), "it", spec));
    let (own, global) = (timid.manager(&address()), "projectcapsule.dev/resource/cluster/x//a/b/");
    let created = json!({"projectcapsule.dev/created-by": "resources"});
    let table = [
        (&timid, live(json!({}), &["kubectl"]), false, None),
        (&timid, live(json!({}), &["kubectl"]), true, None),
        (&timid, live(json!({}), &[&own]), true, Some(Claim::Created)),
        (&timid, live(created.clone(), &[]), false, Some(Claim::Created)),
        (&bold, live(json!({}), &["kubectl"]), false, Some(Claim::Adopted)),
        (&bold, live(created, &[global]), false, None),
        (&bold, live(json!({"projectcapsule.dev/managed-by": "controller"}), &[]), false, None),
    ];
    for (row, (replication, live, was_created, expected)) in table.into_iter().enumerate() {
        assert_eq!(
            replication.claim(Some(&live), &address(), was_created).ok(),
            expected,
            "row {row}"
        );
    }

    let global_one = replication(None, "it", json!({}));
    let table = [
        (&timid, Claim::Created, "kubectl", true),
        (&timid, Claim::Adopted, "kubectl", false),
        (&timid, Claim::Created, &own, false),
        (&bold, Claim::Adopted, &own, true),
        (&global_one, Claim::Created, &own, true),
        (&global_one, Claim::Created, global, false),
    ];
    for (row, (replication, claim, rival, expected)) in table.into_iter().enumerate() {
        assert_eq!(replication.overrides(claim, rival), expected, "row {row}");
    }
}

#[test]
fn only_the_last_replication_of_a_created_object_deletes_it() {
    let replication = replication(None, "it", json!({}));
    let (own, other) =
        (replication.manager(&address()), "projectcapsule.dev/resource/cluster/x//a/b/");
    let created = json!({"projectcapsule.dev/created-by": "resources"});
    let table = [
        (live(created.clone(), &[&own, "kubectl"]), Removal::Delete),
        (live(created.clone(), &[&own, other]), Removal::Revert),
        (live(json!({}), &[&own]), Removal::Revert),
        (live(created, &[other]), Removal::Nothing),
    ];
    for (live, expected) in table {
        assert_eq!(replication.removal(&live, &address(), true), expected, "{live:?}");
    }
}

#[test]
fn without_a_named_account_the_default_comes_before_any_other_identity() {
    let defaults =
        |impersonation| cluster().configuration(json!({"impersonation": impersonation})).0;
    let all = json!({
        "globalDefaultServiceAccount": "global", "globalDefaultServiceAccountNamespace": "tools",
        "tenantDefaultServiceAccount": "local",
    });
    let named = json!({"serviceAccount": {"name": "own", "namespace": "ops"}});
    let table = [
        (None, json!({}), json!({}), Ok("")),
        (None, json!({}), all.clone(), Ok("system:serviceaccount:tools:global")),
        (None, named.clone(), all.clone(), Ok("system:serviceaccount:ops:own")),
        (None, json!({}), json!({"globalDefaultServiceAccount": "global"}), Err(())),
        (Some("oak-web"), json!({}), all.clone(), Ok("system:serviceaccount:oak-web:local")),
        (Some("oak-web"), json!({}), json!({}), Err(())),
        (Some("oak-web"), named, all, Err(())),
    ];
    for (row, (home, spec, configured, expected)) in table.into_iter().enumerate() {
        let identity = Identity::of(&replication(home, "it", spec), &defaults(configured));
        let name = identity.map(|it| it.user().unwrap_or_default().name);
        assert_eq!(name.as_deref().map_err(drop), expected, "row {row}");
    }
}
