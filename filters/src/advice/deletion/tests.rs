use serde_json::{from_value, json};

use super::*;
use crate::{fixtures::Cluster, index::NamespaceFacts};

const GO: &str = r#"deleting Tenant "oak" deletes 2 namespaces with all contents: oak-db, oak-web"#;
const STAY: &str = "deleting Tenant \"oak\" leaves 2 namespaces with no Tenant, rules or owners' \
                    bindings: oak-db, oak-web";

fn cluster() -> Cluster {
    let cluster = Cluster::oak(json!({})).namespace("oak-db", Some("oak"));
    cluster.namespace("oak-fake", None).labelled("oak-fake", json!({labels::TENANT: "oak"}))
}

fn oak(cluster: &Cluster) -> Tenant {
    Tenant::clone(&cluster.0.tenant("oak").unwrap().object)
}

fn volume(
    name: &str,
    size: &str,
    policy: &str,
    label: &str,
    namespace: &str,
    phase: &str,
) -> Value {
    let uid = if phase == "Available" { "" } else { "1" };
    json!({
        "metadata": {"name": name, "labels": {labels::TENANT: label}},
        "spec": {
            "capacity": {"storage": size}, "persistentVolumeReclaimPolicy": policy,
            "claimRef": {"namespace": namespace, "name": "data", "uid": uid},
        },
        "status": {"phase": phase},
    })
}

#[test]
fn the_options_of_a_delete_and_then_the_finalizers_say_whether_namespaces_go() {
    let kept = "deleting Tenant \"oak\" leaves 2 namespaces in place while it has preventDeletion \
                or cannot be read: oak-db, oak-web";
    let policy = |name| json!({"propagationPolicy": name});
    let table = [
        (Value::Null, "other", false, GO),
        (policy("Orphan"), "other", false, STAY),
        (json!({"orphanDependents": true}), "other", false, STAY),
        (Value::Null, "orphan", false, STAY),
        (policy("Background"), "orphan", false, GO),
        (json!({"orphanDependents": false}), "orphan", false, GO),
        (policy("Background"), "other", true, kept),
        (policy("Foreground"), "other", true, GO),
    ];
    let cluster = cluster();
    for (options, finalizer, is_protected, expected) in table {
        let mut tenant = oak(&cluster);
        tenant.metadata.finalizers = Some(vec![finalizer.into()]);
        tenant.spec.prevent_deletion = is_protected;
        let deletion = Deletion::of(&tenant, Propagation::of(&options), &cluster.0);
        assert_eq!(deletion.warnings(&[]), [expected], "{options} {finalizer}");
    }
}

#[test]
fn a_second_delete_cannot_spare_a_namespace_that_is_terminating() {
    let mut cluster = cluster();
    let ending = NamespaceFacts::clone(cluster.0.namespace("oak-db").unwrap());
    cluster.0.set_namespace("oak-db", Some(NamespaceFacts { terminating: true, ..ending }));
    let mut tenant = oak(&cluster);
    tenant.metadata.deletion_timestamp = from_value(json!("2026-01-01T00:00:00Z")).unwrap();

    let warnings = Deletion::of(&tenant, Propagation::Orphan, &cluster.0).warnings(&[]);
    assert!(warnings[0].ends_with("under way, deletes 1 namespace with all contents: oak-db"));
    assert!(warnings[1].contains("leaves 1 namespace") && warnings[1].ends_with(": oak-web"));
}

#[test]
fn a_volume_goes_by_its_claim_and_its_policy() {
    let (destroyed, left) = (Some(Outcome::Destroyed), Some(Outcome::LeftBehind));
    let table = [
        ("Delete", "oak", "oak-web", "Bound", destroyed),
        ("Recycle", "oak", "oak-web", "Bound", destroyed),
        ("Delete", "elm", "oak-web", "Bound", destroyed),
        ("Retain", "elm", "oak-web", "Bound", left),
        ("Delete", "oak", "elm-web", "Bound", None),
        ("Delete", "oak", "oak-fake", "Bound", None),
        ("Retain", "oak", "gone", "Released", left),
        ("Retain", "elm", "gone", "Released", None),
        ("Delete", "oak", "oak-web", "Released", None),
        ("Delete", "oak", "oak-web", "Failed", left),
        ("Delete", "oak", "oak-web", "Available", left),
    ];
    let cluster = cluster();
    let deletion = Deletion::of(&oak(&cluster), Propagation::Background, &cluster.0);
    for (policy, label, namespace, phase, expected) in table {
        let volume = volume("disk", "1Gi", policy, label, namespace, phase);
        assert!(deletion.outcome(&volume) == expected, "{volume}");
    }
}

#[test]
fn volumes_are_summed_and_long_lists_are_cut_with_a_count() {
    let add = |cluster: Cluster, it| cluster.namespace(&format!("oak-{it:02}"), Some("oak"));
    let cluster = (0..20).fold(cluster(), add);
    let volumes = [
        volume("small", "512Mi", "Delete", "oak", "oak-web", "Bound"),
        volume("large", "2Gi", "Delete", "oak", "oak-db", "Bound"),
        volume("kept", "5Gi", "Retain", "oak", "oak-db", "Bound"),
    ];
    let warnings =
        Deletion::of(&oak(&cluster), Propagation::Unstated, &cluster.0).warnings(&volumes);
    let endings = [
        "oak-09 and 12 more; see kubectl get ns -l capsule.clastix.io/tenant=oak",
        "destroys the data of 2 volumes (2560Mi): large (2Gi, oak-db/data), small (512Mi, oak-web/data)",
        "leaves 1 volume (5Gi) behind: kept (5Gi, oak-db/data)",
    ];
    assert_eq!(warnings.len(), endings.len());
    for (warning, ending) in warnings.iter().zip(endings) {
        assert!(warning.ends_with(ending), "{warning}");
    }

    let orphaning = Deletion::of(&oak(&cluster), Propagation::Orphan, &cluster.0);
    assert_eq!(orphaning.warnings(&volumes).len(), 1);
}
