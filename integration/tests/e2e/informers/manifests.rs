//! The model's users, roles and grants, as Kubernetes objects.

use serde_json::{Value, json};

use super::layout::{Binding, HOME, OPERATOR, Role, Tenant};

pub const ACCOUNT: &str = "operator";
pub const NAMED_USER: &str = "by-name";
pub const GROUP: &str = "by-group";
/// The annotation that holds a namespace's `born`, on it and on the ConfigMaps that we put in it.
pub const BORN: &str = "born";

pub fn tenant_name(tenant: usize) -> String {
    format!("tenant-{tenant}")
}

/// An owner of that Tenant alone, who creates namespaces and runs no informer.
pub fn keeper_name(tenant: usize) -> String {
    format!("keeper-{tenant}")
}

pub fn tenant(number: usize, tenant: &Tenant) -> Value {
    let owners = tenant.owners.iter().map(|(&user, &role)| {
        let mut owner = subject(user);
        if user == OPERATOR {
            let name = format!("system:serviceaccount:{HOME}:{ACCOUNT}");
            owner = json!({"kind": "ServiceAccount", "name": name});
        }
        owner["clusterRoles"] = json!([role_name(role)]);
        owner
    });
    let keeper = json!({"kind": "User", "name": keeper_name(number)});
    let members = (tenant.members.iter()).map(
        |(&user, &role)| json!({"clusterRoleName": role_name(role), "subjects": [subject(user)]}),
    );
    json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
        "metadata": {"name": tenant_name(number)},
        "spec": {
            "owners": owners.chain([keeper]).collect::<Vec<_>>(),
            "additionalRoleBindings": members.collect::<Vec<_>>(),
            "nodeSelector": {"pool": tenant.pool.to_string()},
        },
    })
}

pub fn role(role: Role, reads_config_maps: bool) -> Value {
    let resource = if reads_config_maps { "configmaps" } else { "pods" };
    cluster_role(role_name(role), &[resource])
}

/// The role and the binding with which the API server would show the operator everything.
pub fn operator_rights() -> [Value; 2] {
    let binding = json!({
        "apiVersion": RBAC, "kind": "ClusterRoleBinding", "metadata": {"name": ACCOUNT},
        "roleRef": {"kind": "ClusterRole", "name": ACCOUNT},
        "subjects": [subject(OPERATOR)],
    });
    [cluster_role(ACCOUNT, &["configmaps", "namespaces", "nodes"]), binding]
}

pub fn binding_name(user: usize) -> String {
    format!("user-{user}")
}

pub fn binding(user: usize, binding: Binding) -> Value {
    let mut metadata = json!({"name": binding_name(user)});
    if binding.labelled {
        metadata["labels"] = json!({"reflection.proxy.projectcapsule.dev/enabled": "true"});
    }
    json!({
        "apiVersion": RBAC, "kind": "RoleBinding", "metadata": metadata,
        "roleRef": {"kind": "ClusterRole", "name": role_name(binding.role)},
        "subjects": [subject(user)],
    })
}

const RBAC: &str = "rbac.authorization.k8s.io/v1";

fn cluster_role(name: &str, resources: &[&str]) -> Value {
    json!({
        "apiVersion": RBAC, "kind": "ClusterRole", "metadata": {"name": name},
        "rules": [{"apiGroups": [""], "resources": resources, "verbs": ["get", "list", "watch"]}],
    })
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Reader => "reader",
        Role::Blind => "blind",
        Role::Fickle => "fickle",
    }
}

fn subject(user: usize) -> Value {
    match user {
        OPERATOR => json!({"kind": "ServiceAccount", "namespace": HOME, "name": ACCOUNT}),
        1 => json!({"kind": "User", "name": NAMED_USER}),
        _ => json!({"kind": "Group", "name": GROUP}),
    }
}
