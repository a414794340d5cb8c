//! What a tenant user sees and reaches, each time beside a neighbour whose objects must not appear.

pub mod access;
mod agreement;
mod confinement;
mod definitions;
mod lists;
mod metrics;
pub mod paging;
mod paths;
mod random_pages;
mod rows;
mod settings;
mod standing;

use std::sync::LazyLock;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Gate, wait_until};

use crate::shared;
use crate::tenancy::Tenant;

pub const CONFIG_MAPS: &str = "/api/v1/configmaps";
pub const TABLE: &str = "application/json;as=Table;v=v1;g=meta.k8s.io";
pub const PROTOBUF_FIRST: &str = "application/vnd.kubernetes.protobuf,application/json";
pub const RBAC: &str = "/apis/rbac.authorization.k8s.io/v1";
pub const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/// Selects what `config_map` makes, and not what the cluster puts into every namespace.
pub const MADE: &str = "labelSelector=made";

/// Two tenants with a namespace each.
pub struct Pair {
    pub ours: Tenant,
    pub home: String,
    pub neighbour: Tenant,
    pub next_door: String,
}

impl Pair {
    /// The neighbour sorts first, so that an unfiltered answer begins with their objects.
    pub fn new(stem: &str) -> Self {
        let (neighbour, ours) = (Tenant::new(stem), Tenant::new(stem));
        Self { home: ours.namespace("a"), next_door: neighbour.namespace("a"), ours, neighbour }
    }
}

pub fn admin() -> &'static Actor {
    shared::control_plane().admin()
}

/// Another replica, which passes the group `auditors` through unfiltered.
pub fn second_gate() -> &'static Gate {
    static GATE: LazyLock<Gate> = LazyLock::new(|| {
        let builder = shared::gate_builder().flags("--ignored-user-group auditors");
        builder.start(shared::control_plane()).unwrap()
    });
    &GATE
}

#[track_caller]
pub fn create(path: &str, object: Value) -> Value {
    admin().request("POST", path).json(&object).send().expect_status(201).json()
}

/// Labelled `made=<name>`.
#[track_caller]
pub fn config_map(namespace: &str, name: &str) -> Value {
    config_map_of(namespace, name, 0)
}

#[track_caller]
pub fn config_map_of(namespace: &str, name: &str, size: usize) -> Value {
    let metadata = json!({"name": name, "labels": {"made": name}});
    let object = json!({"metadata": metadata, "data": {"text": "x".repeat(size)}});
    create(&format!("/api/v1/namespaces/{namespace}/configmaps"), object)
}

/// Binds a ClusterRole in a namespace or across the cluster, and returns the binding's path.
#[track_caller]
pub fn bind(user: &str, role: &str, namespace: Option<&str>) -> String {
    let path = match namespace {
        Some(namespace) => format!("{RBAC}/namespaces/{namespace}/rolebindings"),
        None => format!("{RBAC}/clusterrolebindings"),
    };
    let name = format!("{user}-{role}");
    let binding = json!({
        "metadata": {"name": name},
        "roleRef": {"kind": "ClusterRole", "name": role},
        "subjects": [{"kind": "User", "name": user}],
    });
    create(&path, binding);
    format!("{path}/{name}")
}

/// Installs a kind whose objects may hold anything, and returns its plural.
#[track_caller]
pub fn define(group: &str, kind: &str, scope: &str) -> String {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}});
    let names = json!({"kind": kind, "plural": plural});
    let spec = json!({"group": group, "scope": scope, "names": names, "versions": [version]});
    create(DEFINITIONS, json!({"metadata": {"name": format!("{plural}.{group}")}, "spec": spec}));
    wait_until("it is served", || admin().get(&format!("/apis/{group}/v1/{plural}")).result());
    wait_until("discovery has it", || {
        admin().get(&format!("/apis/{group}/v1")).text().contains(&plural)
    });
    plural
}

/// Lets a user list and watch a kind across the cluster, and returns the binding's path.
#[track_caller]
pub fn allow_reading(user: &str, group: &str, plural: &str) -> String {
    let role = format!("{user}-{plural}");
    let rule = json!({"apiGroups": [group], "resources": [plural], "verbs": ["list", "watch"]});
    create(&format!("{RBAC}/clusterroles"), json!({"metadata": {"name": role}, "rules": [rule]}));
    bind(user, &role, None)
}

/// A tenant whose owner may not read Secrets, with two namespaces that hold one each.
pub fn viewer_with_secrets(stem: &str) -> (Actor, String, [String; 2]) {
    let name = crate::tenancy::unique(stem);
    let owners = json!({"owners": [{"kind": "User", "name": name, "clusterRoles": ["view"]}]});
    let tenant = Tenant::builder(stem).spec(owners).create();
    let namespaces = ["a", "b"].map(|suffix| tenant.namespace(suffix));
    namespaces.iter().for_each(|namespace| secret(namespace, "first"));
    let groups = [tenantgate_integration::TENANT_GROUP];
    let viewer = shared::gate().actor(&shared::control_plane().certificate(&name, &groups));
    wait_until("the viewer is bound", || {
        viewer.get(&in_namespace(&namespaces[1], "pods")).result()
    });
    (viewer, name, namespaces)
}

#[track_caller]
pub fn secret(namespace: &str, name: &str) {
    create(&in_namespace(namespace, "secrets"), json!({"metadata": {"name": name}}));
}

pub fn in_namespace(namespace: &str, rest: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/{rest}")
}

/// `namespace/name`, or the name alone, of each item or row.
#[track_caller]
pub fn keys(list: &Value) -> Vec<String> {
    assert_ne!(list["kind"], "Status", "{list}");
    let rows = list["rows"].as_array().into_iter().flatten().map(|row| &row["object"]);
    let objects = list["items"].as_array().into_iter().flatten().chain(rows);
    objects.map(key).collect()
}

#[track_caller]
pub fn key(object: &Value) -> String {
    let name = object["metadata"]["name"].as_str().unwrap_or_else(|| panic!("no name: {object}"));
    object["metadata"]["namespace"].as_str().map_or(name.into(), |it| format!("{it}/{name}"))
}
