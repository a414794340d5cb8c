//! What widens a view beyond a Tenant's own: the reflector, GlobalProxySettings and ProxySettings.

use serde_json::{Value, json};
use tenantgate_integration::{ControlPlane, TENANT_GROUP, wait_until};

use super::agreement::{Guest, MERGE, lists, sees, sees_none};
use super::rows::{NODES, STORAGE_CLASSES, allow, node};
use super::*;
use crate::tenancy::{NAMESPACES, TENANTS, unique};

const SETTINGS: &str = "/apis/capsule.clastix.io/v1beta1";
const DRIVERS: &str = "/apis/storage.k8s.io/v1/csidrivers";

/// One rule for the guest, and the path of its settings.
pub fn global_settings(guest: &Guest, entries: Value) -> String {
    let rules = json!([{"subjects": [guest.subject()], "clusterResources": entries}]);
    store(SETTINGS, "GlobalProxySettings", &guest.name, json!({"rules": rules}))
}

pub fn entry([group, plural]: [&str; 2], labels: Value) -> Value {
    json!({"apiGroups": [group], "resources": [plural], "selector": {"matchLabels": labels}})
}

fn store(base: &str, kind: &str, name: &str, spec: Value) -> String {
    let path = format!("{base}/{}s", kind.trim_end_matches('s').to_lowercase());
    let version = "capsule.clastix.io/v1beta1";
    create(
        &path,
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}),
    );
    format!("{path}/{name}")
}

/// The status, reason and message of Ready, once it is for the current generation.
fn ready(path: &str) -> String {
    wait_until("the status is written", || {
        let object = admin().get(path).json();
        let [status, reason, message] =
            ["status", "reason", "message"].map(|it| &object["status"]["conditions"][0][it]);
        (object["status"]["observedGeneration"] == object["metadata"]["generation"])
            .then_some(())?;
        Some([status.as_str()?, reason.as_str()?, message.as_str()?].join(" "))
    })
}

#[test]
fn the_reflector_shows_bound_namespaces_and_the_label_their_contents() {
    let gate =
        shared::gate_builder().flags("--enable-reflector").start(shared::control_plane()).unwrap();
    let Pair { ours, home, next_door, .. } = Pair::new("reflect");
    let guest = Guest::at(&gate);
    config_map(&home, "note");
    let binding = bind(&guest.name, "view", Some(&home));
    sees(&guest.actor, NAMESPACES, &[&home], &next_door);
    wait_until("the binding works", || {
        guest.actor.get(&in_namespace(&home, "configmaps/note")).result()
    });
    let notes = format!("{CONFIG_MAPS}?{MADE}");
    lists(&guest.actor, &notes, &[]);
    guest.actor.get(&ours.path()).expect_status(404);

    let label = "reflection.proxy.projectcapsule.dev/enabled=true";
    ours.owner.kubectl(format!("label -n {home} rolebinding {}-view {label}", guest.name)).ok();
    lists(&guest.actor, &notes, &[&format!("{home}/note")]);
    let unreflected = shared::gate().actor(guest.actor.credential());
    wait_until("it knows the binding", || unreflected.get(&in_namespace(&home, "pods")).result());
    sees_none(&unreflected, NAMESPACES, &home);

    admin().request("DELETE", &binding).send().ok();
    lists(&guest.actor, NAMESPACES, &[]);
}

#[test]
fn global_settings_show_namespaces_and_tenants_but_open_nothing() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("selected");
    let guest = Guest::at(shared::gate());
    config_map(&home, "note");
    bind(&guest.name, "view", None);
    let named = |name: &str| json!({"kubernetes.io/metadata.name": name});
    let entries =
        [entry(["", "namespaces"], named(&home)), entry(["*", "tenants"], named(&ours.name))];
    let settings = global_settings(&guest, json!(entries));
    assert_eq!(ready(&settings), "True Succeeded reconciled");
    sees(&guest.actor, NAMESPACES, &[&home], &next_door);
    sees(&guest.actor, TENANTS, &[&ours.name], &neighbour.name);

    let (direct, note) = (
        shared::control_plane().actor(guest.actor.credential()),
        in_namespace(&home, "configmaps/note"),
    );
    wait_until("the ClusterRoleBinding works", || direct.get(&note).result());
    lists(&guest.actor, &format!("{CONFIG_MAPS}?{MADE}"), &[]);
    guest.actor.get(&note).expect_status(404);

    admin().request("DELETE", &settings).send().ok();
    lists(&guest.actor, NAMESPACES, &[]);
}

#[test]
fn other_kinds_follow_rbac_and_else_the_entries_that_can_be_used() {
    let guest = Guest::at(shared::gate());
    let own = &guest.name;
    let labels = [json!({"a": own, "b": own}), json!({"a": own}), json!({"c": own})];
    let [both, half, other] = labels.map(|labels| {
        key(&create(
            DRIVERS,
            json!({"metadata": {"name": unique("offered"), "labels": labels}, "spec": {}}),
        ))
    });
    guest.actor.get(DRIVERS).expect_status(403);

    let kind = ["storage.k8s.io", "csidrivers"];
    let mut entries =
        [json!({"a": own, "b": own}), json!({}), json!({"c": own})].map(|it| entry(kind, it));
    entries[1]["selector"] = json!({"matchExpressions": [{"key": "a", "operator": "NotIn"}]});
    let status = ready(&global_settings(&guest, json!(entries)));
    assert!(
        status.starts_with("False Failed spec.rules[0].clusterResources[1].selector: "),
        "{status}"
    );
    sees(&guest.actor, DRIVERS, &[&both, &other], &half);
    guest.actor.request("DELETE", &format!("{DRIVERS}/{both}")).send().expect_status(403);

    allow(own, &["get", "list", "watch"], kind);
    lists(&guest.actor, &format!("{DRIVERS}?labelSelector=a={own}"), &[&both, &half]);
}

#[test]
fn a_proxy_setting_shares_its_tenants_view_and_never_more() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("share");
    let (guest, node) = (Guest::at(shared::gate()), node());
    for name in [&ours.name, &neighbour.name] {
        create(
            STORAGE_CLASSES,
            json!({"metadata": {"name": name}, "provisioner": "none.example/a"}),
        );
    }
    ours.patch(json!({"storageClasses": {"allowed": [ours.name]}}));
    let mut subject = guest.subject();
    subject["clusterResources"] = json!([entry(["*", "*"], json!({}))]);
    subject["proxySettings"] = json!([{"kind": "Nodes", "operations": ["List", "Delete"]}]);
    let share = |namespace: &str| {
        let base = format!("{SETTINGS}/namespaces/{namespace}");
        store(&base, "ProxySetting", &guest.name, json!({"subjects": [subject]}))
    };
    assert!(
        ready(&share("default"))
            .starts_with("False Failed metadata.namespace: belongs to no Tenant")
    );
    sees_none(&guest.actor, NAMESPACES, "default");

    let setting = share(&home);
    let status = ready(&setting);
    assert!(status.starts_with("True Limited spec.subjects[0].clusterResources: "), "{status}");
    sees(&guest.actor, NAMESPACES, &[&home], &next_door);
    sees(&guest.actor, STORAGE_CLASSES, &[&ours.name], &neighbour.name);
    lists(&guest.actor, TENANTS, &[&ours.name]);
    sees_none(&guest.actor, NODES, &node);
    guest.actor.get(DRIVERS).expect_status(403);
    guest.actor.get(&in_namespace(&home, "configmaps")).expect_status(403);

    ours.patch(json!({"nodeSelector": {"pool": node}}));
    lists(&guest.actor, NODES, &[&node]);
    guest.actor.request("DELETE", &format!("{NODES}/{node}")).send().expect_status(403);
    wait_until("the status follows the Tenant", || !ready(&setting).contains("nodeSelector"));
    let replaced = json!({"spec": {"subjects": [{"kind": "User", "name": unique("guest")}]}});
    admin().request("PATCH", &setting).body(MERGE, replaced.to_string()).send().ok();
    assert_eq!(ready(&setting), "True Succeeded reconciled");
    lists(&guest.actor, NAMESPACES, &[]);
}

#[test]
fn the_example_works_and_a_gate_outlives_the_definitions_of_settings() {
    let control_plane = ControlPlane::start().unwrap();
    let gate = shared::gate_builder().flags("--zap-log-level=debug").start(&control_plane).unwrap();
    let (admin, example) =
        (control_plane.admin(), include_str!("../../../../examples/sharing.yaml"));
    admin.apply(example).ok();
    let user = |name, group| gate.actor(&control_plane.certificate(name, &[TENANT_GROUP, group]));
    let owner = user("ledger-owner", "ledger");
    wait_until("the owner has shared their view", || {
        owner.apply(include_str!("../../../../examples/ledger.yaml")).result()
    });
    let (auditor, helper) = (user("auditor", "auditors"), user("helper", "support"));
    lists(&auditor, NAMESPACES, &["ledger-prod"]);
    lists(&helper, TENANTS, &["ledger"]);

    admin
        .kubectl(
            "delete crd globalproxysettings.capsule.clastix.io proxysettings.capsule.clastix.io",
        )
        .ok();
    lists(&auditor, NAMESPACES, &[]);
    lists(&helper, TENANTS, &[]);
    wait_until("it has missed both APIs", || {
        let log = gate.log();
        let is_missed = |name| log.lines().any(|it| it.contains("is absent") && it.contains(name));
        is_missed("\"globalproxysettings") && is_missed("\"proxysettings")
    });
    wait_until("it is ready without them", || gate.is_ready());
}
