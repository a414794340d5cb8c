use serde_json::{Value, json};

use super::*;
use crate::fixtures::{Cluster, Trial, reference, user};

fn metadata(name: &str, label: Option<&str>, owners: &[Value]) -> ObjectMeta {
    let labels = label.map(|tenant| json!({labels::TENANT: tenant}));
    serde_json::from_value(json!({"name": name, "labels": labels, "ownerReferences": owners}))
        .unwrap()
}

fn owned_by(group: &str, mut spec: Value) -> Value {
    spec["owners"] = json!([{"kind": "Group", "name": group}]);
    spec
}

fn assigned(cluster: &Cluster, groups: &[&str], new: &ObjectMeta) -> Result<String, Denial> {
    assign(&user("u", groups), new, &cluster.0).map(|tenant| tenant.reference.name.clone())
}

#[test]
fn the_tenant_is_chosen_by_label_then_sole_ownership_then_longest_prefix() {
    let cluster = Cluster::default()
        .tenant("oak", owned_by("oak", json!({})))
        .tenant("oak-lab", owned_by("lab", json!({})))
        .tenant("elm", owned_by("elm", json!({})));
    let foreign =
        |tenant: &str| Denial::ForeignTenant { tenant: tenant.into(), owned: "oak".into() };
    let table: [(&[&str], _, _, _); 9] = [
        (&["oak"], "anything", None, Ok("oak")),
        (&["oak"], "elm-web", None, Ok("oak")),
        (&["oak", "elm"], "elm-web", None, Ok("elm")),
        (&["oak", "elm"], "elm-web", Some("oak"), Ok("oak")),
        (&["oak", "lab"], "oak-lab-1", None, Ok("oak-lab")),
        (&["oak", "elm"], "oakweb", None, Err(Denial::Ambiguous("elm, oak".into()))),
        (&["oak"], "web", Some("elm"), Err(foreign("elm"))),
        (&["oak"], "web", Some("missing"), Err(foreign("missing"))),
        (&[], "web", Some("oak"), Err(Denial::NoTenant("u".into()))),
    ];
    for (groups, name, label, expected) in table {
        let outcome = assigned(&cluster, groups, &metadata(name, label, &[]));
        assert_eq!(outcome, expected.map(String::from), "{groups:?} {name} {label:?}");
    }
}

#[test]
fn names_are_held_to_the_prefix_and_the_protected_pattern() {
    let no_prefix = || Err(Denial::MissingPrefix("oak".into()));
    let forced = json!({"forceTenantPrefix": true});
    let protected = json!({"protectedNamespaceRegex": "^kube-|-system$"});
    let table = [
        (json!({}), forced.clone(), "oak-web", Ok(())),
        (json!({}), forced.clone(), "oak", no_prefix()),
        (forced.clone(), json!({}), "oakweb", no_prefix()),
        (forced, json!({"forceTenantPrefix": false}), "web", Ok(())),
        (
            protected.clone(),
            json!({}),
            "oak-system",
            Err(Denial::Protected("^kube-|-system$".into())),
        ),
        (protected, json!({}), "oak-kube-x", Ok(())),
        (json!({"protectedNamespaceRegex": ""}), json!({}), "web", Ok(())),
        (json!({}), json!({"cordoned": true}), "web", Err(Denial::Cordoned("oak".into()))),
    ];
    for (configuration, spec, name, expected) in table {
        let cluster =
            Cluster::default().configuration(configuration).tenant("oak", owned_by("oak", spec));
        let outcome = assigned(&cluster, &["oak"], &metadata(name, None, &[]));
        assert_eq!(outcome.map(drop), expected, "{name}");
    }
}

#[test]
fn nobody_makes_the_home_of_an_account_that_global_settings_name() {
    let subjects = json!([{"kind": "ServiceAccount", "name": "system:serviceaccount:ci:reader"}]);
    let entry = json!({"apiGroups": [""], "resources": ["nodes"], "selector": {}});
    let cluster = Cluster::default()
        .tenant("oak", owned_by("oak", json!({})))
        .global_settings("all", json!([{"subjects": subjects, "clusterResources": [entry]}]));
    let denial = |name| assigned(&cluster, &["oak"], &metadata(name, None, &[])).err();
    assert_eq!([denial("ci"), denial("ci-2")], [Some(Denial::HomeOfSubjects), None]);
}

#[test]
fn nobody_makes_the_home_of_another_tenants_member() {
    let table = [
        (json!({"kind": "ServiceAccount", "namespace": "ci", "name": "deployer"}), true),
        (json!({"kind": "User", "name": "system:serviceaccount:ci:deployer"}), true),
        (json!({"kind": "Group", "name": "system:serviceaccounts:ci"}), true),
        (json!({"kind": "ServiceAccount", "namespace": "ci-2", "name": "deployer"}), false),
        (json!({"kind": "Group", "name": "ci"}), false),
    ];
    for (subject, is_home) in table {
        let bindings = json!([{"clusterRoleName": "edit", "subjects": [subject]}]);
        let in_rule = json!({"rules": [{"permissions": {"bindings": bindings}}]});
        for spec in [json!({"additionalRoleBindings": bindings}), in_rule] {
            let cluster = Cluster::default()
                .tenant("oak", owned_by("oak", json!({})))
                .tenant("elm", owned_by("elm", spec));
            let new = metadata("ci", None, &[]);
            let denial = assigned(&cluster, &["oak"], &new).err();
            assert_eq!(denial, is_home.then_some(Denial::HomeOfMembers), "{subject}");
            assert_eq!(assigned(&cluster, &["elm"], &new), Ok("elm".into()), "{subject}");
        }
    }
}

#[test]
fn a_protected_pattern_that_does_not_compile_protects_every_name() {
    let cluster = Cluster::default()
        .configuration(json!({"protectedNamespaceRegex": "(open"}))
        .tenant("oak", owned_by("oak", json!({})));
    let outcome = assigned(&cluster, &["oak"], &metadata("web", None, &[]));
    assert!(matches!(outcome, Err(Denial::BrokenPattern(_))), "{outcome:?}");
}

fn stranger() -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "name": "default", "uid": "1"})
}

#[test]
fn a_new_namespace_may_name_no_owner_but_its_tenant() {
    let cluster = Cluster::default().tenant("oak", owned_by("oak", json!({})));
    let with = |owner| assigned(&cluster, &["oak"], &metadata("web", None, &[owner]));
    assert_eq!(with(reference("oak")), Ok("oak".into()));
    assert_eq!(with(reference("elm")), Err(Denial::OwnersChanged("oak".into())));
    assert_eq!(with(stranger()), Err(Denial::OwnersChanged("oak".into())));
    for (field, value) in [("apiVersion", "capsule.clastix.io/v9"), ("kind", "TENANT")] {
        let mut misspelt = reference("oak");
        misspelt[field] = value.into();
        assert_eq!(with(misspelt), Err(Denial::OwnersChanged("oak".into())), "{field}");
    }
}

#[test]
fn no_update_takes_moves_detaches_or_relabels() {
    use Standing::{Outsider, TenantUser};
    let oak = || metadata("n", Some("oak"), &[reference("oak")]);
    let free = || metadata("n", None, &[]);
    let owners = || Err(Denial::OwnersChanged("oak".into()));
    let relabelled = || Err(Denial::LabelChanged { tenant: "oak".into(), key: labels::TENANT });
    let table = [
        (TenantUser, oak(), oak(), Ok(())),
        (TenantUser, metadata("n", None, &[reference("oak")]), oak(), Ok(())),
        (TenantUser, oak(), metadata("n", Some("oak"), &[]), owners()),
        (Outsider, oak(), metadata("n", Some("elm"), &[reference("elm")]), owners()),
        (TenantUser, oak(), metadata("n", Some("oak"), &[reference("oak"), stranger()]), owners()),
        (TenantUser, oak(), metadata("n", Some("elm"), &[reference("oak")]), relabelled()),
        (Outsider, oak(), metadata("n", None, &[reference("oak")]), relabelled()),
        (Outsider, free(), oak(), Err(Denial::Adoption("oak".into()))),
        (Outsider, free(), metadata("n", Some("oak"), &[stranger()]), Ok(())),
        (
            TenantUser,
            free(),
            metadata("n", Some("oak"), &[]),
            Err(Denial::LabelClaimed(labels::TENANT)),
        ),
    ];
    for (row, (standing, old, new, expected)) in table.into_iter().enumerate() {
        assert_eq!(guard(standing, &old, &new), expected, "row {row}");
    }
}

#[test]
fn the_engine_puts_a_new_namespace_in_its_tenant_and_claims_a_place() {
    let cluster =
        Cluster::oak(json!({"namespaceOptions": {"quota": 2}, "forceTenantPrefix": true}));
    let named = |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
    let (stored, findings) = cluster.write(named("oak-db")).run();
    assert_eq!(stored["metadata"]["labels"][labels::TENANT], "oak");
    assert_eq!(stored["metadata"]["ownerReferences"], json!([reference("oak")]));
    assert_eq!((findings.claims[0].namespace.as_str(), findings.claims[0].limit), ("oak-db", 2));
    assert_eq!(
        cluster.write(named("db")).violations(),
        [Denial::MissingPrefix("oak".into()).to_string()]
    );
}

#[test]
fn the_garbage_collector_orphans_the_namespaces_of_a_tenant_that_is_being_deleted() {
    let collector = "system:serviceaccount:kube-system:generic-garbage-collector";
    let namespace = |owners: &[Value]| {
        let metadata = metadata("oak-web", Some("oak"), owners);
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
    };
    let table = [(collector, true, true), (collector, false, false), ("owner", true, false)];
    for (writer, is_deleted, admitted) in table {
        let mut cluster = Cluster::oak(json!({}));
        let mut tenant = (*cluster.0.tenant("oak").unwrap().object).clone();
        let time = json!(is_deleted.then_some("2026-01-01T00:00:00Z"));
        tenant.metadata.deletion_timestamp = serde_json::from_value(time).unwrap();
        cluster.0.set_tenant("oak", Some(Arc::new(tenant)));
        let (user, old) = (user(writer, &[]), Some(namespace(&[reference("oak")])));
        let found = Trial { user, old, ..cluster.write(namespace(&[])) }.violations();
        assert_eq!(found.is_empty(), admitted, "{writer} {is_deleted}: {found:?}");
    }
}
