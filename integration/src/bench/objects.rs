//! The objects that the rows write, as JSON text: building values is slow in a debug build.

pub const TENANTS: &str = "/apis/capsule.clastix.io/v1beta2/tenants";
pub const NAMESPACES: &str = "/api/v1/namespaces";
/// The roles to which an owner is bound in each namespace.
pub const OWNER_ROLES: [&str; 2] = ["admin", "capsule-namespace-deleter"];
/// Pods need it, and the controller that would make it is stopped.
pub const DEFAULT_ACCOUNT: &str = r#"{"metadata":{"name":"default"}}"#;
pub const IMAGE: &str = "images.example/shop/web:1.4";

pub fn owner(tenant: &str) -> String {
    format!("{tenant}-owner")
}

pub fn path(namespace: &str, plural: &str) -> String {
    format!("{NAMESPACES}/{namespace}/{plural}")
}

pub fn bindings_path(namespace: &str) -> String {
    format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}/rolebindings")
}

pub fn named(name: &str) -> String {
    format!(r#"{{"metadata":{{"name":"{name}"}}}}"#)
}

pub fn tenant(name: &str, rules: &str) -> String {
    let owner = owner(name);
    format!(
        r#"{{"apiVersion":"capsule.clastix.io/v1beta2","kind":"Tenant","metadata":{{"name":"{name}"}},
        "spec":{{"owners":[{{"kind":"User","name":"{owner}"}}],"rules":{rules}}}}}"#
    )
}

pub fn tenant_namespace(name: &str, tenant: &str, uid: &str) -> String {
    format!(
        r#"{{"metadata":{{"name":"{name}","labels":{{"capsule.clastix.io/tenant":"{tenant}"}},
        "ownerReferences":[{{"apiVersion":"capsule.clastix.io/v1beta2","kind":"Tenant",
        "name":"{tenant}","uid":"{uid}"}}]}}}}"#
    )
}

/// Binds the owner of `tenant`.
pub fn binding(tenant: &str, role: &str) -> String {
    let owner = owner(tenant);
    format!(
        r#"{{"metadata":{{"name":"{role}","labels":{{"capsule.clastix.io/tenant":"{tenant}"}}}},
        "roleRef":{{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"{role}"}},
        "subjects":[{{"kind":"User","name":"{owner}"}}]}}"#
    )
}

pub fn config_map(name: &str) -> String {
    format!(r#"{{"metadata":{{"name":"{name}"}},"data":{{"greeting":"hello"}}}}"#)
}

/// A Burstable Pod with the label `team`.
pub fn pod(name: &str, team: &str, image: &str) -> String {
    format!(
        r#"{{"apiVersion":"v1","kind":"Pod","metadata":{{"name":"{name}","labels":{{"team":"{team}"}}}},
        "spec":{{"containers":[{{"name":"web","image":"{image}","ports":[{{"containerPort":8080}}],
        "resources":{{"requests":{{"cpu":"100m","memory":"64Mi"}}}}}}]}}}}"#
    )
}
