//! What a Tenant shows to its owners and members: its namespaces, nodes, classes and volumes.

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::agreement::{Guest, lists, sees, sees_none};
use super::*;
use crate::tenancy::{NAMESPACES, TENANTS, unique};

pub const NODES: &str = "/api/v1/nodes";
pub const STORAGE_CLASSES: &str = "/apis/storage.k8s.io/v1/storageclasses";
const VOLUMES: &str = "/api/v1/persistentvolumes";

/// The only node of its pool, which has the node's name.
pub fn node() -> String {
    let name = unique("node");
    create(NODES, json!({"metadata": {"name": name, "labels": {"pool": name}}}));
    name
}

/// Binds a new role with these verbs on one resource across the cluster.
pub fn allow(user: &str, verbs: &[&str], [group, plural]: [&str; 2]) {
    let name = unique("reader");
    let rule = json!({"apiGroups": [group], "resources": [plural], "verbs": verbs});
    create(&format!("{RBAC}/clusterroles"), json!({"metadata": {"name": name}, "rules": [rule]}));
    bind(user, &name, None);
}

#[test]
fn a_member_sees_the_namespaces_that_bind_them_and_their_tenant() {
    let Pair { ours, home, neighbour, .. } = Pair::new("member");
    let (guest, other) = (Guest::at(shared::gate()), ours.namespace("b"));
    sees_none(&guest.actor, NAMESPACES, &home);
    sees_none(&guest.actor, TENANTS, &ours.name);
    for namespace in [&home, &other] {
        config_map(namespace, "note");
    }
    let bindings = json!([{"clusterRoleName": "view", "subjects": [guest.subject()]}]);
    let only_home = json!({"matchLabels": {"kubernetes.io/metadata.name": home}});
    ours.patch(
        json!({"rules": [{"namespaceSelector": only_home, "permissions": {"bindings": bindings}}]}),
    );
    sees(&guest.actor, NAMESPACES, &[&home], &other);
    sees(&guest.actor, TENANTS, &[&ours.name], &neighbour.name);
    let notes = format!("{CONFIG_MAPS}?{MADE}");
    lists(&guest.actor, &notes, &[&format!("{home}/note")]);

    ours.patch(json!({"rules": null, "additionalRoleBindings": bindings}));
    lists(&guest.actor, &notes, &[&format!("{home}/note"), &format!("{other}/note")]);
    ours.patch(json!({"additionalRoleBindings": null}));
    for path in [NAMESPACES, TENANTS, &notes] {
        lists(&guest.actor, path, &[]);
    }
}

#[test]
fn a_node_selector_shows_its_nodes_whatever_rbac_allows() {
    let (theirs, ours) = (node(), node());
    let tenant = Tenant::builder("pool").spec(json!({"nodeSelector": {"pool": ours}})).create();
    sees(&tenant.owner, NODES, &[&ours], &theirs);

    allow(&tenant.owner_name, &["get", "list", "watch"], ["", "nodes"]);
    let direct = shared::control_plane().actor(tenant.owner.credential());
    wait_until("RBAC shows every node", || direct.get(&format!("{NODES}/{theirs}")).result());
    sees(&tenant.owner, NODES, &[&ours], &theirs);
}

#[test]
fn without_a_selector_nodes_need_a_grant_or_rbac() {
    let (node, tenant) = (node(), Tenant::new("anynode"));
    let labelled = format!("{NODES}?labelSelector=pool={node}");
    let grant = |operations: &[&str]| {
        let settings = json!([{"kind": "Nodes", "operations": operations}]);
        tenant.patch(json!({"owners": [{"kind": "User", "name": tenant.owner_name, "proxySettings": settings}]}));
    };
    sees_none(&tenant.owner, NODES, &node);
    grant(&["List"]);
    lists(&tenant.owner, &labelled, &[&node]);
    tenant.owner.kubectl(format!("get node {node}")).ok();
    admin().kubectl(format!("wait --for=condition=Ready tenant/{}", tenant.name)).ok();

    grant(&["Update", "Delete"]);
    sees_none(&tenant.owner, NODES, &node);
    allow(&tenant.owner_name, &["get", "list", "watch"], ["", "nodes"]);
    lists(&tenant.owner, &labelled, &[&node]);
    wait_until("they get it", || tenant.owner.get(&format!("{NODES}/{node}")).result());
}

#[test]
fn each_kind_of_class_shows_what_the_tenant_may_use() {
    let definition = include_str!("gatewayclasses.yaml");
    admin().kubectl_with_stdin("apply --server-side --force-conflicts -f -", definition).ok();
    let controller = "edge.example/none";
    let kinds = [
        ("storage.k8s.io", "StorageClass", json!({"provisioner": controller})),
        ("networking.k8s.io", "IngressClass", json!({"spec": {"controller": controller}})),
        ("scheduling.k8s.io", "PriorityClass", json!({"value": 7})),
        ("node.k8s.io", "RuntimeClass", json!({"handler": "plain"})),
        ("gateway.networking.k8s.io", "GatewayClass", json!({})),
        ("resource.k8s.io", "DeviceClass", json!({"spec": {}})),
    ];
    let stem = unique("class");
    let names =
        ["default", "hidden", "labelled", "matched", "named"].map(|it| format!("{stem}-{it}"));
    let [default, hidden, labelled, matched, named] = names.each_ref().map(String::as_str);
    let allowed = json!({"allowed": [named], "allowedRegex": format!("^{stem}-m"), "matchLabels": {"own": labelled}});
    let mut defaulted = allowed.clone();
    defaulted["default"] = default.into();
    let spec = json!({
        "storageClasses": defaulted, "priorityClasses": defaulted, "runtimeClasses": defaulted,
        "ingressOptions": {"allowedClasses": defaulted}, "gatewayOptions": {"allowedClasses": defaulted},
        "deviceClasses": allowed,
    });
    let (tenant, unlimited) =
        (Tenant::builder("classes").spec(spec).create(), Tenant::new("classes"));
    for (group, kind, mut class) in kinds {
        let path = format!("/apis/{group}/v1/{}es", kind.to_lowercase());
        wait_until("the kind is served", || admin().get(&path).result());
        (class["apiVersion"], class["kind"]) = (format!("{group}/v1").into(), kind.into());
        for name in &names {
            class["metadata"] = json!({"name": name, "labels": {"own": name}});
            create(&path, class.clone());
        }
        // A Gateway's default must be allowed in another way, and devices have none.
        let without_default = usize::from(["GatewayClass", "DeviceClass"].contains(&kind));
        sees(&tenant.owner, &path, &[default, labelled, matched, named][without_default..], hidden);
        unlimited.owner.get(&format!("{path}/{hidden}")).ok();
    }
}

#[test]
fn volumes_are_those_labelled_for_the_tenant() {
    let (neighbour, ours) = (Tenant::new("volume"), Tenant::new("volume"));
    let volume = |name: &str, labels: Value| {
        let spec = json!({
            "capacity": {"storage": "1Mi"}, "accessModes": ["ReadWriteOnce"],
            "storageClassName": name, "hostPath": {"path": "/none"},
        });
        create(VOLUMES, json!({"metadata": {"name": name, "labels": labels}, "spec": spec}));
    };
    volume(&neighbour.name, json!({"capsule.clastix.io/tenant": neighbour.name}));
    volume(&unique("unlabelled"), json!({}));
    sees_none(&ours.owner, VOLUMES, &neighbour.name);
    volume(&ours.name, json!({"capsule.clastix.io/tenant": ours.name}));
    sees(&ours.owner, VOLUMES, &[&ours.name], &neighbour.name);
}
