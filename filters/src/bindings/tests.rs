use serde_json::{Value, json};

use super::*;
use crate::fixtures::{Cluster, user};

const PROMOTE: &str = "projectcapsule.dev/promote";

fn oak(spec: Value) -> Cluster {
    Cluster::default()
        .configuration(json!({"allowServiceAccountPromotion": true}))
        .tenant("oak", spec)
        .namespace("oak-web", Some("oak"))
        .namespace("oak-db", Some("oak"))
        .labelled("oak-db", json!({"tier": "data"}))
}

fn wanted_in(cluster: &Cluster, namespace: &str) -> Vec<RoleBinding> {
    wanted(&cluster.0, cluster.0.tenant("oak").unwrap(), namespace)
}

fn wanted_for(owner: Value) -> Vec<RoleBinding> {
    wanted_in(&oak(json!({"owners": [owner]})), "oak-web")
}

/// `role=subject+subject`, in order.
fn summary(cluster: &Cluster, namespace: &str) -> Vec<String> {
    let line = |binding: RoleBinding| {
        let names = binding.subjects.into_iter().flatten().map(|it| match it.namespace {
            Some(namespace) => format!("{namespace}/{}", it.name),
            None => it.name,
        });
        format!("{}={}", binding.role_ref.name, names.collect::<Vec<_>>().join("+"))
    };
    let mut lines: Vec<_> = wanted_in(cluster, namespace).into_iter().map(line).collect();
    lines.sort();
    lines
}

fn entry(role: &str, users: &[&str]) -> Value {
    let subjects: Vec<_> = users.iter().map(|name| json!({"kind": "User", "name": name})).collect();
    json!({"clusterRoleName": role, "subjects": subjects})
}

#[test]
fn bindings_are_named_as_capsule_names_them() {
    let names =
        |owner| Vec::from_iter(wanted_for(owner).into_iter().flat_map(|it| it.metadata.name));
    assert_eq!(
        names(json!({"kind": "User", "name": "alice"})),
        ["capsule:managed:8fb969aaa7a67b71", "capsule:managed:b8822dde20953fb1"]
    );
    let name = "system:serviceaccount:any:gitops-reconcile";
    assert_eq!(
        names(
            json!({"kind": "ServiceAccount", "name": name, "clusterRoles": ["configmap-replicator"]})
        ),
        ["capsule:managed:7ad688b586eada40"]
    );
}

#[test]
fn entries_whose_names_collide_lose_no_subject_and_gain_no_role() {
    let account = |namespace| {
        let name = format!("system:serviceaccount:{namespace}:deploy");
        json!({"kind": "ServiceAccount", "name": name, "clusterRoles": ["edit"]})
    };
    let local = json!({"clusterRoleName": "edit", "subjects": [{"kind": "ServiceAccount", "name": "deploy"}]});
    let entries =
        [local, entry("a", &["b", "c"]), entry("aUserb", &["c"]), entry("a", &["bUserc"])];
    let cluster =
        oak(json!({"owners": [account("ci"), account("cd")], "additionalRoleBindings": entries}));
    assert_eq!(
        summary(&cluster, "oak-web"),
        ["a=b+c+bUserc", "aUserb=c", "edit=cd/deploy+ci/deploy+oak-web/deploy"]
    );
}

#[test]
fn a_removed_label_is_drift_and_a_foreign_one_is_not() {
    let plain = wanted_for(json!({"kind": "User", "name": "o"})).remove(0);
    let labelled = wanted_for(json!({"kind": "User", "name": "o", "labels": {"a": "b"}})).remove(0);
    assert!(!is_satisfied(&plain, &labelled));
    assert!(!is_satisfied(&labelled, &plain));
    assert!(!is_satisfied(&plain, &merge([labelled, plain.clone()])[0]));

    let mut foreign = plain.clone();
    foreign.metadata.labels.as_mut().unwrap().insert("a".into(), "b".into());
    assert!(is_satisfied(&plain, &foreign));
}

#[test]
fn a_rule_binds_where_it_selects_and_a_failed_template_costs_only_its_entry() {
    let by_tier =
        entry("view", &["{{ .tenant.metadata.name }}-{{ .namespace.metadata.labels.tier }}"]);
    let near = json!({"matchExpressions": [{"key": "tier", "operator": "Near"}]});
    let cluster = oak(json!({
        "additionalRoleBindings": [entry("view", &["auditor"]), entry("a/b", &["nobody"])],
        "rules": [
            {"namespaceSelector": {"matchLabels": {"tier": "data"}}, "permissions": {"bindings": [entry("edit", &["dba"])]}},
            {"permissions": {"bindings": [by_tier]}},
            {"namespaceSelector": near, "permissions": {"bindings": [entry("admin", &["nobody"])]}},
        ],
    }));
    assert_eq!(summary(&cluster, "oak-db"), ["edit=dba", "view=auditor", "view=oak-data"]);
    assert_eq!(summary(&cluster, "oak-web"), ["view=auditor"]);
    let faults = &cluster.0.granted_in("oak-web").unwrap().faults;
    assert_eq!(faults[0].path(), "spec.rules[1].permissions.bindings[0].subjects[0].name");

    let bound = |cluster: &Cluster, name| cluster.0.namespaces_binding(&user(name, &[])).len();
    assert_eq!(
        ["auditor", "dba", "oak-data", "nobody"].map(|it| bound(&cluster, it)),
        [2, 1, 1, 0]
    );
    assert_eq!(bound(&cluster.clone().labelled("oak-db", json!({})), "dba"), 0);
    assert_eq!(bound(&cluster.clone().namespace("oak-db", None), "auditor"), 1);
    assert_eq!(bound(&cluster.clone().tenant("oak", json!({})), "auditor"), 0);
}

#[test]
fn a_template_is_a_fault_on_write_only_when_it_cannot_be_parsed() {
    let paths = |role| {
        let spec = json!({"rules": [{"permissions": {"bindings": [entry(role, &["a"])]}}]});
        let faults = Grants::compile(&serde_json::from_value(spec).unwrap()).faults;
        Vec::from_iter(faults.iter().map(|fault| fault.path()))
    };
    assert_eq!(paths(r#"{{ printf "%s" .tenant.metadata.name }}"#), [""; 0]);
    for role in ["{{ .tenant", "role-{{ randAlpha 5 }}"] {
        assert_eq!(paths(role), ["spec.rules[0].permissions.bindings[0].clusterRoleName"]);
    }
}

#[test]
fn promotions_select_accounts_and_namespaces_and_stay_in_their_tenant() {
    let wide = json!({"clusterRoles": ["edit"], "selector": {"matchLabels": {"wide": "yes"}}});
    let cluster = oak(json!({"rules": [
        {"permissions": {"promotions": [{"clusterRoles": ["view"]}]}},
        {"namespaceSelector": {"matchLabels": {"tier": "data"}}, "permissions": {"promotions": [wide]}},
    ]}))
    .namespace("tools", None)
    .account("oak-web", "a", json!({PROMOTE: "true"}))
    .account("oak-web", "b", json!({PROMOTE: "true", "wide": "yes"}))
    .account("oak-web", "c", json!({PROMOTE: "false", "wide": "yes"}))
    .account("tools", "d", json!({PROMOTE: "true"}));
    assert_eq!(summary(&cluster, "oak-web"), ["view=oak-web/a", "view=oak-web/b"]);
    assert_eq!(summary(&cluster, "oak-db"), ["edit=oak-web/b", "view=oak-web/a", "view=oak-web/b"]);
    assert_eq!(summary(&cluster.clone().namespace("oak-web", None), "oak-db"), [""; 0]);
    assert_eq!(summary(&cluster.configuration(json!({})), "oak-db"), [""; 0]);
}

#[test]
fn administrators_and_promoted_owners_have_the_configured_roles_under_their_current_names() {
    let cluster = oak(json!({"owners": [{"kind": "User", "name": "o"}]}))
        .account("oak-db", "a", json!({"owner.projectcapsule.dev/promote": "true"}))
        .configuration(json!({
            "allowServiceAccountPromotion": true,
            "administrators": [{"kind": "Group", "name": "ops"}],
            "rbac": {"deleter": "remover", "administrationClusterRoles": ["view"]},
        }));
    assert_eq!(
        summary(&cluster, "oak-web"),
        ["admin=o", "remover=o", "remover=oak-db/a", "view=ops"]
    );
}

#[test]
fn a_stored_binding_lends_its_name_only_to_the_same_grant_of_the_same_tenant() {
    use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};
    let ours = wanted_for(json!({"kind": "User", "name": "o", "clusterRoles": ["edit"]})).remove(0);
    let theirs = |change: fn(&mut RoleBinding)| {
        let mut binding = ours.clone();
        object::identify(&mut binding.metadata, "theirs".into());
        binding.metadata.annotations = None;
        change(&mut binding);
        binding
    };
    let table = [
        (vec![theirs(|_| ())], true),
        // As in a terminating namespace, where its owner keeps it until the end.
        (vec![theirs(|it| it.metadata.deletion_timestamp = Some(Time(Timestamp::now())))], true),
        (vec![theirs(|_| ()), ours.clone()], false),
        (vec![theirs(|it| it.role_ref.name = "admin".into())], false),
        (vec![theirs(|it| it.subjects = None)], false),
        (vec![theirs(|it| it.metadata.owner_references = None)], false),
    ];
    for (row, (stored, is_renamed)) in table.into_iter().enumerate() {
        let mut wanted = [ours.clone()];
        keep_names(&mut wanted, &stored);
        assert_eq!(wanted[0].metadata.name != ours.metadata.name, is_renamed, "row {row}");
    }
    assert!(stands_in_for(&theirs(|_| ()), &ours));
    assert!(!stands_in_for(&theirs(|it| it.role_ref.name = "admin".into()), &ours));
    assert!(!stands_in_for(&theirs(|it| it.subjects = None), &ours));
    let wanted = std::slice::from_ref(&ours);
    assert!(!grants_beyond(&theirs(|_| ()), wanted));
    assert!(grants_beyond(&theirs(|it| it.role_ref.name = "admin".into()), wanted));
    let shared = theirs(|it| it.subjects.get_or_insert_default().push(Default::default()));
    assert!(stands_in_for(&shared, &ours) && grants_beyond(&shared, wanted));
    assert!(is_left_by_capsule(&theirs(|_| ())) && !is_left_by_capsule(&ours));
    // An owner who starts from one of Capsule's keeps its labels under another name.
    assert!(!is_left_by_capsule(&theirs(|it| it.metadata.name = Some("capsule:managed:x".into()))));
}
