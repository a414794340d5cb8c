//! Tables of who is on a Tenant's roster, and of what a removed owner or a newcomer is told.

use std::sync::Arc;

use k8s_openapi::api::rbac::v1::{ClusterRoleBinding, RoleBinding};
use serde_json::{Value, from_value, json};
use tenantgate_api::Tenant;

use super::*;
use crate::{
    bindings,
    fixtures::{Cluster, user},
    replication::{Definition, Replication},
};

const ROBOT: &str = "system:serviceaccount:oak-web:robot";

fn subject(kind: &str, name: &str) -> Value {
    json!({"kind": kind, "name": name})
}

fn owner(kind: &str, name: &str) -> Value {
    json!({"kind": kind, "name": name, "clusterRoles": ["admin"]})
}

fn role_ref(kind: &str, name: &str) -> Value {
    json!({"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": name})
}

/// `oak`, with the namespaces `oak-db` and `oak-web`, before any binding is made.
fn oak(cluster: Cluster, spec: Value) -> Cluster {
    cluster.tenant("oak", spec).namespace("oak-db", Some("oak")).namespace("oak-web", Some("oak"))
}

impl Cluster {
    fn store(mut self, binding: RoleBinding) -> Self {
        let metadata = binding.metadata.clone();
        let (namespace, name) = (metadata.namespace.unwrap(), metadata.name.unwrap());
        self.0.set_binding(&namespace, &name, Some(binding.into()));
        self
    }

    fn wanted(&self, namespace: &str) -> Vec<RoleBinding> {
        bindings::wanted(&self.0, self.0.tenant("oak").unwrap(), namespace)
    }

    fn reconciled(self) -> Self {
        let wanted = [self.wanted("oak-db"), self.wanted("oak-web")].concat();
        wanted.into_iter().fold(self, Self::store)
    }

    /// A binding to `edit` in `oak-web`.
    fn bound(self, name: &str, subject: Value) -> Self {
        let metadata = json!({"namespace": "oak-web", "name": name});
        let role = role_ref("ClusterRole", "edit");
        let binding = json!({"metadata": metadata, "roleRef": role, "subjects": [subject]});
        self.store(from_value(binding).unwrap())
    }

    fn roster(&self, replications: &Replications) -> Vec<String> {
        let line = |it: Grant| {
            let mark = if it.source.is_tenant_made() { " *" } else { "" };
            let rights = [it.roles, it.through_proxy].concat().join("+");
            let unbound = if it.unbound.is_empty() { "" } else { " unbound" };
            let namespaces = it.namespaces.join("+");
            format!("{} | {}{mark} | {rights} | {namespaces}{unbound}", it.subject, it.source)
        };
        grants(self.0.tenant("oak").unwrap(), &self.0, replications).into_iter().map(line).collect()
    }

    /// For a change of `oak` to this spec.
    fn removal(&self, spec: Value, cluster: &[ClusterRoleBinding]) -> Vec<String> {
        let (old, new) = (&self.0.tenant("oak").unwrap().object, from_value(spec).unwrap());
        let removal = Removal::of(old, &Tenant::new("oak", new), &self.0);
        removal.map(|it| it.warnings(&Replications::new(), cluster)).unwrap_or_default()
    }

    fn role(mut self, name: &str, group: &str, resource: &str, verb: &str) -> Self {
        let rules = json!([{"apiGroups": [group], "resources": [resource], "verbs": [verb]}]);
        self.0.set_cluster_role(name, Some(from_value(rules).unwrap()));
        self
    }
}

fn cluster_binding(name: &str, role: &str, subject: Value) -> ClusterRoleBinding {
    let role = role_ref("ClusterRole", role);
    from_value(json!({"metadata": {"name": name}, "roleRef": role, "subjects": [subject]})).unwrap()
}

#[test]
fn each_grant_has_the_entry_that_gives_it() {
    let mut lead = owner("User", "lead");
    lead["proxySettings"] = json!([{"kind": "Nodes", "operations": ["List", "Update"]}]);
    let templated = subject("Group", "{{ .namespace.metadata.name }}-dba");
    let spec = json!({
        "owners": [lead, {"kind": "Group", "name": "idle", "clusterRoles": []}],
        "permissions": {"matchOwners": [{"matchLabels": {"team": "ops"}}]},
        "additionalRoleBindings": [{"clusterRoleName": "view", "subjects": [subject("User", "lead")]}],
        "rules": [{}, {
            "namespaceSelector": {"matchLabels": {"tier": "data"}},
            "permissions": {
                "bindings": [{"clusterRoleName": "edit", "subjects": [templated]}],
                "promotions": [{"clusterRoles": ["backup"]}],
            },
        }],
    });
    let configuration = json!({
        "administrators": [subject("User", "root")],
        "allowServiceAccountPromotion": true,
    });
    let selecting = |group, resource, labels| json!({"apiGroups": [group], "resources": [resource], "selector": {"matchLabels": labels}});
    let rules = json!([
        {"subjects": [subject("User", "unrelated")], "clusterResources": [selecting("", "nodes", json!({}))]},
        {"subjects": [subject("User", "watcher")], "clusterResources": [selecting("", "namespaces", json!({"tier": "data"}))]},
    ]);
    let cluster = oak(Cluster::default().configuration(configuration), spec)
        .labelled("oak-db", json!({"tier": "data"}))
        .tenant_owner("ops", json!({"team": "ops"}), owner("Group", "ops"))
        .tenant_owner("other", json!({}), owner("Group", "other"))
        .account("oak-web", "robot", json!({"owner.projectcapsule.dev/promote": "true"}))
        .account("oak-web", "saver", json!({"projectcapsule.dev/promote": "true"}))
        .proxy_setting("oak-web", json!([subject("User", "guest")]))
        .global_settings("audit", rules)
        .namespace("elm-web", Some("elm"))
        .binding("elm-web", subject("User", "neighbour"))
        .reconciled()
        .bound("mine", subject("User", "lead"));

    let expected = [
        "User guest | ProxySetting oak-web/share * | sees namespaces+sees the Tenant | oak-db+oak-web",
        "User lead | spec.owners[0] | admin | oak-db+oak-web",
        "User lead | spec.owners[0].proxySettings | Nodes: List, Update | ",
        "User lead | spec.additionalRoleBindings[0] | view | oak-db+oak-web",
        "User lead | RoleBinding mine * | edit | oak-web",
        "User root | configured administrator | capsule-namespace-deleter | oak-db+oak-web",
        "ServiceAccount oak-web/robot | promoted to owner | capsule-namespace-deleter | oak-db+oak-web",
        "ServiceAccount oak-web/saver | spec.rules[1], promotions[0] | backup | oak-db",
        "User watcher | GlobalProxySettings audit, spec.rules[1] | sees namespaces | oak-db",
        "Group idle | spec.owners[1] |  | oak-db+oak-web",
        "Group oak-db-dba | spec.rules[1], bindings[0] | edit | oak-db",
        "Group ops | TenantOwner ops | admin | oak-db+oak-web",
    ];
    assert_eq!(cluster.roster(&Replications::new()), expected);
}

#[test]
fn an_owner_is_listed_before_there_is_a_namespace_or_a_binding() {
    let spec = json!({"owners": [owner("User", "lead")]});
    let roster = |cluster: Cluster| cluster.roster(&Replications::new());
    let bare = Cluster::default().tenant("oak", spec.clone());
    assert_eq!(roster(bare), ["User lead | spec.owners[0] | admin | "]);
    let unbound = "User lead | spec.owners[0] | admin | oak-db+oak-web unbound";
    assert_eq!(roster(oak(Cluster::default(), spec)), [unbound]);
}

#[test]
fn a_binding_is_the_tenants_only_if_it_would_go_with_its_entry() {
    let cluster = oak(Cluster::default(), json!({"owners": [owner("User", "lead")]})).reconciled();
    type Change = fn(&mut RoleBinding);
    let table: [(Change, &str, Option<&str>); 6] = [
        (|_| {}, "capsule:managed:copy", None),
        (|_| {}, "copy", Some("User lead | RoleBinding copy * | admin")),
        (
            |it| it.metadata.annotations = None,
            "capsule:managed:copy",
            Some("User lead | RoleBinding capsule:managed:copy * | admin"),
        ),
        (
            |it| it.metadata.finalizers = Some(vec!["example.org/keep".into()]),
            "capsule:managed:copy",
            Some("User lead | RoleBinding capsule:managed:copy * | admin"),
        ),
        (
            |it| it.subjects.as_mut().unwrap()[0].name = "other".into(),
            "capsule:managed:copy",
            Some("User other | RoleBinding capsule:managed:copy | admin"),
        ),
        (
            |it| it.role_ref.kind = "Role".into(),
            "copy",
            Some("User lead | RoleBinding copy * | Role/admin"),
        ),
    ];
    for (change, name, expected) in table {
        let mut copy = cluster.wanted("oak-web").remove(0);
        copy.metadata.name = Some(name.into());
        change(&mut copy);

        let roster = cluster.clone().store(copy).roster(&Replications::new());
        assert_eq!(roster[1..], Vec::from_iter(expected.map(|it| format!("{it} | oak-web"))));
    }
}

#[test]
fn a_replication_answers_for_the_bindings_that_it_created() {
    let cluster = oak(Cluster::default(), json!({})).bound("copy", subject("User", "x"));
    let table = [
        ("", "RoleBinding", true, "GlobalTenantResource spread"),
        ("oak-db", "RoleBinding", true, "TenantResource oak-db/spread *"),
        ("", "RoleBinding", false, "RoleBinding copy *"),
        ("", "Role", true, "RoleBinding copy *"),
    ];
    for (namespace, kind, created, expected) in table {
        let item = json!({
            "group": "rbac.authorization.k8s.io", "kind": kind, "namespace": "oak-web", "name": "copy",
            "status": {"type": "Ready", "status": "True", "created": created},
        });
        let replication = Replication {
            metadata: Default::default(),
            definition: Definition::Unreadable(String::new()),
            status: from_value(json!({"processedItems": [item]})).unwrap(),
            orphans: false,
        };
        let all = Replications::unit((namespace.into(), "spread".into()), Arc::new(replication));
        assert_eq!(cluster.roster(&all), [format!("User x | {expected} | edit | oak-web")]);
    }
}

#[test]
fn a_crowd_is_a_subject_that_no_tenant_has_to_itself() {
    let group = |name: &str| Principal::Group(name.into());
    let table = [
        (json!([]), group("system:authenticated"), Some(Crowd::Authenticated)),
        (json!([]), group("system:unauthenticated"), Some(Crowd::Anonymous)),
        (json!([]), Principal::User("system:anonymous".into()), Some(Crowd::Anonymous)),
        (json!([]), Principal::User("system:authenticated".into()), None),
        (json!([]), group("system:serviceaccounts"), Some(Crowd::ServiceAccounts)),
        (json!([]), group("system:serviceaccounts:oak-web"), None),
        (json!([]), group("projectcapsule.dev"), Some(Crowd::TenantUsers)),
        (json!(["staff", "system:serviceaccounts:ci"]), group("staff"), Some(Crowd::TenantUsers)),
        (json!(["staff"]), group("projectcapsule.dev"), None),
        (json!(["red", "blue"]), group("red"), None),
    ];
    for (groups, subject, expected) in table {
        let cluster = Cluster::default().configuration(json!({"userGroups": groups}));
        assert_eq!(Crowd::of(&subject, cluster.0.settings()), expected, "{subject} among {groups}");
    }
}

#[test]
fn a_cluster_role_binding_counts_unless_its_role_is_known_to_be_harmless() {
    let table = [
        (["", "secrets", "get"], true),
        (["*", "*", "*"], true),
        (["example.org", "nodes", "get"], true),
        (["", "nodes", "list"], false),
        (["", "nodes", "*"], true),
        (["", "nodes/proxy", "get"], true),
        (["", "namespaces", "create"], false),
        (["", "namespaces", "delete"], true),
        (["authorization.k8s.io", "selfsubjectaccessreviews", "create"], false),
    ];
    let bindings = [cluster_binding("b", "role", subject("User", "x"))];
    for ([group, resource, verb], counts) in table {
        let cluster = Cluster::default().role("role", group, resource, verb);
        assert_eq!(
            cluster_grants(&bindings, &cluster.0).len(),
            usize::from(counts),
            "{verb} {resource}"
        );
    }
    assert_eq!(cluster_grants(&bindings, &Snapshot::default()), []);
}

#[test]
fn a_name_alone_does_not_make_a_binding_the_control_planes() {
    let account =
        |namespace| json!({"kind": "ServiceAccount", "namespace": namespace, "name": "a"});
    let table = [
        ("system:controller:job", account("kube-system"), true),
        ("system:kube-scheduler", subject("User", "system:kube-scheduler"), true),
        ("system:controller:job", account("oak-web"), false),
        ("system:node", subject("Group", "system:authenticated"), false),
        ("add-on", account("kube-system"), false),
        ("cluster-admin", subject("Group", "system:masters"), false),
    ];
    let cluster = Cluster::default().role("role", "", "pods", "get");
    for (name, subject, expected) in table {
        let grants = cluster_grants(&[cluster_binding(name, "role", subject)], &cluster.0);
        assert_eq!(grants[0].is_control_plane, expected, "{grants:?}");
    }
}

#[test]
fn a_removed_owner_is_warned_of_only_where_something_will_go_on_naming_them() {
    let (lead, robot) = (owner("User", "lead"), owner("ServiceAccount", ROBOT));
    let selecting = json!({"matchOwners": [{"matchLabels": {"team": "ops"}}]});
    let viewer = json!([{"clusterRoleName": "view", "subjects": [subject("User", "lead")]}]);
    let base = oak(Cluster::default(), json!({"owners": [lead, robot], "permissions": selecting}))
        .tenant_owner("ops", json!({"team": "ops"}), owner("Group", "ops"))
        .role("reader", "", "pods", "get")
        .reconciled();
    let bound = |subject| base.clone().bound("mine", subject);
    let by_hand = "RoleBinding oak-web/mine (edit)";

    let table = [
        (base.clone(), json!({}), None),
        (bound(subject("User", "lead")), json!({}), Some(("User lead", by_hand))),
        (bound(subject("User", "lead")), json!({"owners": [lead]}), None),
        (bound(subject("Group", "lead")), json!({}), None),
        (bound(subject("Group", "ops")), json!({}), Some(("Group ops", by_hand))),
        (bound(subject("Group", "ops")), json!({"permissions": selecting}), None),
        (bound(subject("Group", "ops")), json!({"owners": [owner("Group", "ops")]}), None),
        (bound(subject("User", ROBOT)), json!({}), Some(("ServiceAccount oak-web/robot", by_hand))),
        (
            bound(subject("ServiceAccount", "robot")),
            json!({}),
            Some(("ServiceAccount oak-web/robot", by_hand)),
        ),
        (bound(subject("User", ROBOT)), json!({"owners": [owner("User", ROBOT)]}), None),
        (
            base.clone(),
            json!({"additionalRoleBindings": viewer}),
            Some(("User lead", "spec.additionalRoleBindings[0] (view)")),
        ),
        (
            base.clone().proxy_setting("oak-db", json!([subject("User", "lead")])),
            json!({}),
            Some(("User lead", "ProxySetting oak-db/share")),
        ),
    ];
    let warning = |(owner, by)| {
        format!(
            "{owner} is no longer an owner, but is still named by {by}; see tenantgate access --tenant oak"
        )
    };
    for (cluster, spec, expected) in table {
        assert_eq!(
            cluster.removal(spec.clone(), &[]),
            Vec::from_iter(expected.map(warning)),
            "{spec}"
        );
    }

    let across = [cluster_binding("wide", "reader", subject("User", "lead"))];
    let expected = warning(("User lead", "ClusterRoleBinding wide (reader)"));
    assert_eq!(base.removal(json!({}), &across), [expected]);
}

#[test]
fn warnings_of_removed_owners_are_few_short_and_on_one_line() {
    let names = Vec::from_iter((0..9).map(|number| format!("{number}{}", "é".repeat(number * 30))));
    let owners = Vec::from_iter(names.iter().map(|name| owner("User", name)));
    let mut cluster = oak(Cluster::default(), json!({"owners": owners}));
    for (number, name) in names.iter().enumerate() {
        for copy in 0..20 {
            let binding = format!("a\n{number}-{copy}{}", "x".repeat(number * 60));
            cluster = cluster.bound(&binding, subject("User", name));
        }
    }

    let warnings = cluster.removal(json!({}), &[]);
    assert!(warnings.iter().all(|it| it.len() <= 256 && !it.contains('\n')), "{warnings:?}");
    assert!(warnings[0].contains(r"oak-web/a\n0-0 (edit), ") && warnings[0].contains(" more; see"));
    assert!(warnings[3].contains("named by 20 bindings; see"), "{warnings:?}");
    assert_eq!(
        warnings[4..],
        ["5 more removed owners are still named; see tenantgate access --tenant oak"]
    );
}

#[test]
fn a_newcomer_gets_only_a_group_that_means_no_more_than_being_a_tenant_user() {
    let added = |name: &str| Ok(Some(name.to_owned()));
    let table = [
        (json!({}), added("projectcapsule.dev")),
        (json!({"userGroups": ["staff"]}), Err(vec!["staff".to_owned()])),
        (json!({"userGroups": ["red", "projectcapsule.dev"]}), added("projectcapsule.dev")),
        (json!({"userGroups": ["red", "blue"]}), Err(vec!["blue".to_owned(), "red".to_owned()])),
        (json!({"userGroups": ["red", "own"]}), Ok(None)),
        (json!({"userNames": ["new"]}), Ok(None)),
        (json!({"userGroups": ["system:masters"]}), Ok(None)),
    ];
    for (spec, expected) in table {
        let cluster = Cluster::default().configuration(spec.clone());
        assert_eq!(newcomer::missing_group(&user("new", &["own"]), &cluster.0), expected, "{spec}");
    }
}

#[test]
fn a_newcomer_starts_where_they_have_a_right_and_is_told_where_they_have_none() {
    let viewers = json!([{"clusterRoleName": "view", "subjects": [subject("Group", "viewers")]}]);
    let spec = json!({"owners": [owner("User", "lead")], "additionalRoleBindings": viewers});
    let Cluster(snapshot) = oak(Cluster::default(), spec).bound("mine", subject("User", "guest"));
    let tenant = snapshot.tenant("oak").unwrap();
    let table = [
        (user("lead", &[]), "oak-db", None),
        (user("x", &["viewers"]), "oak-db", None),
        (
            user("guest", &[]),
            "oak-web",
            Some("no access to the namespace oak-db, but has to oak-web"),
        ),
        (user("x", &[]), "oak-db", Some("x has no access to Tenant oak")),
    ];
    for (user, start, expected) in table {
        assert_eq!(newcomer::default_namespace(Some(&user), tenant, &snapshot), Some(start));
        let lack = newcomer::lack_of_access(&user, tenant, Some("oak-db"), &snapshot);
        assert_eq!(lack.is_some(), expected.is_some(), "{lack:?}");
        assert!(lack.iter().zip(expected).all(|(lack, it)| lack.contains(it)), "{lack:?}");
    }
}
