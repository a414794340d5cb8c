use serde_json::json;

use super::*;
use crate::fixtures::{Cluster, user};

fn owned(cluster: &Cluster, name: &str) -> Vec<String> {
    let tenants = cluster.0.tenants_owned_by(&user(name, &[]));
    tenants.iter().map(|tenant| tenant.reference.name.clone()).collect()
}

#[test]
fn a_replaced_owner_loses_the_tenant_and_an_older_snapshot_is_untouched() {
    let before =
        Cluster::default().tenant("oak", json!({"owners": [{"kind": "User", "name": "a"}]}));
    let after = before.clone().tenant("oak", json!({"owners": [{"kind": "User", "name": "b"}]}));
    assert_eq!((owned(&after, "a").len(), owned(&after, "b")), (0, vec!["oak".to_owned()]));
    assert_eq!(owned(&before, "a"), ["oak"]);
}

#[test]
fn tenant_owners_join_by_selector_or_label_and_merge_their_roles() {
    let spec = json!({
        "owners": [{"kind": "User", "name": "a", "clusterRoles": ["view"]}],
        "permissions": {"matchOwners": [{"matchLabels": {"team": "web"}}]},
    });
    let mut cluster = Cluster::default()
        .tenant_owner(
            "1",
            json!({"team": "web"}),
            json!({"kind": "User", "name": "a", "clusterRoles": ["edit", "view"]}),
        )
        .tenant("oak", spec)
        .tenant_owner(
            "2",
            json!({"projectcapsule.dev/tenant": "oak"}),
            json!({"kind": "User", "name": "b"}),
        )
        .tenant_owner("3", json!({"team": "db"}), json!({"kind": "User", "name": "c"}));
    assert_eq!(cluster.0.tenant("oak").unwrap().owners[0].cluster_roles, ["view", "edit"]);
    assert_eq!((owned(&cluster, "b").len(), owned(&cluster, "c").len()), (1, 0));

    cluster.0.set_tenant_owner("2", None);
    assert!(owned(&cluster, "b").is_empty());
    assert!(!cluster.0.is_aggregated_owner(&user("b", &[])));
}

#[test]
fn a_service_account_without_its_namespace_matches_nobody() {
    let cluster = Cluster::default()
        .tenant("oak", json!({"owners": [{"kind": "ServiceAccount", "name": "deploy"}]}));
    assert!(owned(&cluster, "deploy").is_empty());
    assert!(owned(&cluster, "system:serviceaccount:any:deploy").is_empty());
    assert!(cluster.0.tenant("oak").unwrap().faults()[0].contains("\"deploy\""));
}

#[test]
fn a_tenant_made_again_does_not_inherit_namespaces() {
    let mut cluster = Cluster::default().tenant("oak", json!({})).namespace("web", Some("oak"));
    let mut again = (*cluster.0.tenant("oak").unwrap().object).clone();
    again.metadata.uid = Some("another".into());
    cluster.0.set_tenant("oak", Some(Arc::new(again)));
    assert_eq!(cluster.0.tenant_of(cluster.0.namespace("web").unwrap()), None);
    assert_eq!(cluster.0.namespaces_of(&cluster.0.tenant("oak").unwrap().reference).count(), 0);
}

#[test]
fn changes_name_only_what_was_touched() {
    let mut before = Cluster::default().tenant("oak", json!({})).tenant("elm", json!({}));
    for number in 0..500 {
        before = before.namespace(&format!("elm-{number}"), Some("elm"));
    }
    let before = before.namespace("web", Some("oak"));
    let changes = |after: Cluster| Vec::from_iter(after.0.changes_since(&before.0));
    let namespace = |name: &str| Change::Namespace(name.into());
    let tenant = |name: &str| Change::Tenant(name.into());

    assert_eq!(changes(before.clone()), []);
    assert_eq!(
        changes(before.clone().namespace("elm-250", Some("oak"))),
        [namespace("elm-250"), tenant("elm"), tenant("oak")]
    );
    assert_eq!(
        changes(before.clone().tenant("oak", json!({"owners": [{"kind": "User", "name": "a"}]}))),
        [namespace("web"), tenant("oak")]
    );
    assert_eq!(
        changes(before.clone().binding("web", json!({"kind": "User", "name": "a"}))),
        [namespace("web")]
    );
    assert_eq!(changes(before.clone().configuration(json!({}))), [Change::Configuration]);
}

#[test]
fn a_role_an_account_or_a_tenant_owner_touches_only_the_tenants_that_it_bears_on() {
    let subjects = json!([{"kind": "User", "name": "a"}]);
    let entry =
        json!({"clusterRoleName": "{{ .namespace.metadata.name }}-role", "subjects": subjects});
    let before = Cluster::default()
        .configuration(json!({"allowServiceAccountPromotion": true}))
        .tenant("oak", json!({"additionalRoleBindings": [entry]}))
        .tenant("elm", json!({"owners": [{"kind": "User", "name": "a", "clusterRoles": ["own"]}]}))
        .namespace("web", Some("oak"))
        .namespace("db", Some("elm"));
    let changes = |after: Cluster| Vec::from_iter(after.0.changes_since(&before.0));
    let [web, oak] = [Change::Namespace("web".into()), Change::Tenant("oak".into())];

    for (role, tenant) in [("web-role", "oak"), ("own", "elm")] {
        let missing = |it: &Cluster| it.0.missing_roles(it.0.tenant(tenant).unwrap()).len();
        let mut after = before.clone();
        after.0.set_cluster_role(role, Some(Vec::new()));
        assert_eq!((missing(&before), missing(&after)), (1, 0));
        assert_eq!(changes(after), [Change::Tenant(tenant.into())]);
    }
    let promoted = json!({"owner.projectcapsule.dev/promote": "true"});
    assert_eq!(changes(before.clone().account("web", "a", promoted)), [web.clone(), oak.clone()]);
    let labels = json!({"projectcapsule.dev/tenant": "oak"});
    assert_eq!(
        changes(before.clone().tenant_owner("b", labels, json!({"kind": "User", "name": "b"}))),
        [Change::Configuration, web, oak, Change::TenantOwner("b".into())]
    );
}

#[test]
fn a_period_or_role_name_with_a_fault_gives_way_to_the_default() {
    let table = [
        (json!({"cacheInvalidation": "0h30m0s"}), None, 1800),
        (json!({"cacheInvalidation": "0s"}), Some("spec.cacheInvalidation"), 86400),
        (json!({"cacheInvalidation": "daily"}), Some("spec.cacheInvalidation"), 86400),
        (
            json!({"rbac": {"deleter": "tenantgate:namespace-writer"}}),
            Some("spec.rbac.deleter"),
            86400,
        ),
        (json!({"rbac": {"deleter": "x", "provisioner": "x"}}), Some("spec.rbac.deleter"), 86400),
    ];
    for (spec, path, seconds) in table {
        let cluster = Cluster::default().configuration(spec.clone());
        let settings = cluster.0.settings();
        assert_eq!(settings.faults.first().map(|it| it.path()).as_deref(), path, "{spec}");
        assert_eq!(settings.resync.as_secs(), seconds, "{spec}");
        assert_eq!(settings.roles.deleter, "capsule-namespace-deleter");
    }
}
