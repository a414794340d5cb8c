use serde_json::{Value, from_value, json};
use tenantgate_api::Tenant;

use super::{wording::nearest, *};
use crate::fixtures::{Cluster, yaml};

const OBJECTS: &str = "
- [ClusterRole, '', view, {}]
- [ClusterRole, '', admin, {}]
- [ClusterRole, '', capsule-namespace-deleter, {}]
- [StorageClass, '', fast-ssd, {}]
- [DeviceClass, '', gpu, {}]
- [ServiceAccount, ci, deployer, {}]
- [Node, '', one, {pool: general, zone: a}]
- [Node, '', two, {pool: batch, zone: b}]
- [PersistentVolume, '', old-disk, {capsule.clastix.io/tenant: elm}]
";

fn tenant(name: &str, spec: &str) -> Tenant {
    Tenant::new(name, from_value(yaml(spec)).unwrap())
}

/// After every question is answered from `OBJECTS`.
fn advice(cluster: &Cluster, tenant: &Tenant, origin: Origin) -> Advice {
    let objects: Vec<(String, String, String, facts::Labels)> = from_value(yaml(OBJECTS)).unwrap();
    let (mut facts, is_whole) = (Facts::new(&cluster.0, origin), origin == Origin::Cluster);
    for _ in 0..2 {
        for question in Advice::on(tenant, is_whole, &facts).questions {
            let found = objects.iter().filter(|(kind, namespace, _, labels)| {
                (kind.as_str(), namespace)
                    == (question.kind, &question.namespace.clone().unwrap_or_default())
                    && question.labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            });
            let objects = found.map(|it| (it.2.clone(), it.3.clone())).collect();
            facts.learn(question, Answer { objects, is_whole });
        }
    }
    Advice::on(tenant, is_whole, &facts)
}

fn said(cluster: &Cluster, spec: &str) -> Vec<String> {
    let advice = advice(cluster, &tenant("oak", spec), Origin::Cluster);
    assert_eq!(advice.unchecked, []);
    advice.doubts.iter().map(ToString::to_string).collect()
}

#[test]
fn each_place_that_names_something_is_judged() {
    let cases: Vec<(Value, Vec<String>)> = from_value(yaml(include_str!("cases.yaml"))).unwrap();
    let users = json!({"users": [{"kind": "Group", "name": "system:serviceaccounts"}]});
    let cluster = Cluster::default().configuration(users).namespace("ci", None);
    for (spec, expected) in cases {
        let said = said(&cluster, &spec.to_string());
        let is_as_expected = said.iter().zip(&expected).all(|(it, start)| it.starts_with(start));
        assert!(said.len() == expected.len() && is_as_expected, "{spec}: {said:#?}");
    }
}

#[test]
fn an_owning_service_account_must_be_a_tenant_user_in_one_way_or_another() {
    let name = "system:serviceaccount:ci:deployer";
    let subject = json!({"kind": "ServiceAccount", "name": name});
    let plain = || Cluster::oak(json!({})).namespace("ci", None);
    let table = [
        (plain(), true),
        (plain().configuration(json!({"users": [subject]})), false),
        (plain().configuration(json!({"userGroups": ["system:serviceaccounts:ci"]})), false),
        (plain().configuration(json!({"administrators": [subject]})), false),
        (plain().tenant_owner("ci", json!({}), subject.clone()), false),
        (plain().namespace("ci", Some("oak")), false),
    ];
    for (row, (cluster, is_doubted)) in table.iter().enumerate() {
        let said = said(cluster, &json!({"owners": [subject]}).to_string()).concat();
        assert_eq!(said.contains("is not a tenant user"), *is_doubted, "{row}: {said}");
    }
}

#[test]
fn a_role_of_ours_keeps_its_default_name_in_an_owners_entry() {
    let cluster = Cluster::default().configuration(json!({"rbac": {"provisioner": "maker"}}));
    let spec = "owners: [{kind: User, name: ann, clusterRoles: [capsule-namespace-provisioner]}]";
    assert_eq!(said(&cluster, spec), [""; 0]);
    assert_eq!(said(&Cluster::default(), spec).len(), 1);
}

#[test]
fn only_a_new_tenant_is_told_of_the_volumes_with_its_name() {
    let (cluster, elm) = (Cluster::default(), tenant("elm", "{}"));
    let expected = "metadata.name: \"elm\" is still the tenant label of 1 PersistentVolume, which \
                    its owners would see: old-disk";
    assert_eq!(warnings(&advice(&cluster, &elm, Origin::Cluster).doubts), [expected]);
    assert!(Advice::on(&elm, false, &Facts::new(&cluster.0, Origin::Cluster)).questions.is_empty());
}

#[test]
fn what_the_index_has_costs_no_question() {
    let mut cluster = Cluster::default();
    cluster.0.set_cluster_role("view", Some(Vec::new()));
    let oak = tenant("oak", "owners: [{kind: User, name: ann, clusterRoles: [view]}]");
    assert!(Advice::on(&oak, false, &Facts::new(&cluster.0, Origin::Cluster)).questions.is_empty());
}

#[test]
fn a_list_that_is_not_whole_proves_nothing_missing() {
    let spec = "{owners: [{kind: ServiceAccount, name: 'system:serviceaccount:ci:deployer', \
                clusterRoles: [veiw, view]}], nodeSelector: {pool: gpu}}";
    let origin = Origin::Files { has_configuration: false };
    let advice = advice(&Cluster::default(), &tenant("oak", spec), origin);
    assert_eq!(advice.unchecked[1].near.as_deref(), Some("view"));
    let expected = "not checked, since time ran out: whether \"system:serviceaccount:ci:deployer\" \
                    is a tenant user, ClusterRole \"veiw\", whether a node has pool=gpu";
    assert_eq!(warnings(&advice.give_up("time ran out")), [expected]);
}

#[test]
fn a_write_gets_each_problem_once_and_only_so_many() {
    let names: Vec<_> = (0..500).map(|it| format!("class-{}", it / 2)).collect();
    let oak = tenant("oak", &json!({"storageClasses": {"allowed": names}}).to_string());
    let warnings = warnings(&advice(&Cluster::default(), &oak, Origin::Cluster).doubts);
    assert!(warnings[1].contains(r#"allowed[2]: StorageClass "class-1""#), "{warnings:#?}");
    let rest = [
        "only the first 100 doubtful fields were looked at",
        "and 40 more warnings; see tenantgate check --cluster -f FILE",
    ];
    assert_eq!(warnings[10..], rest);
}

#[test]
fn the_near_name_is_a_slip_away_or_shares_a_stem() {
    let known = ["admin", "edit", "view", "fast-ssd", "fast-ssd-encrypted"].map(String::from);
    let table = [
        ("veiw", Some("view")),
        ("VIEW", Some("view")),
        ("viewer", Some("view")),
        ("administrator", Some("admin")),
        ("fast", Some("fast-ssd")),
        ("fastssd", Some("fast-ssd")),
        ("audit", None),
        ("ed", None),
        ("éé", None),
    ];
    for (name, expected) in table {
        assert_eq!(nearest(name, &known), expected, "{name}");
    }
}
