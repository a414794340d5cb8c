//! The ClusterRoleBindings that reach into every Tenant at the API server.

use k8s_openapi::api::rbac::v1::{ClusterRoleBinding, PolicyRule};

use crate::{
    index::Snapshot,
    user::{NAMESPACE_WRITERS, Principal, service_account},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClusterGrant {
    pub subject: Principal,
    pub binding: String,
    pub role: String,
    /// One that every cluster has, for a part of Kubernetes or of Tenantgate.
    pub is_control_plane: bool,
}

/// In order of subject. A role that is known to touch nothing of a tenant's is left out.
pub fn cluster_grants(bindings: &[ClusterRoleBinding], snapshot: &Snapshot) -> Vec<ClusterGrant> {
    let mut grants = Vec::new();
    for binding in bindings {
        let (name, role) =
            (binding.metadata.name.as_deref().unwrap_or_default(), &binding.role_ref.name);
        if !snapshot.cluster_role(role).unwrap_or_default().iter().any(may_reach_a_tenant) {
            continue;
        }
        let subjects = binding.subjects.iter().flatten();
        for subject in subjects.filter_map(|it| Principal::of_binding(it, "")) {
            let is_control_plane = is_control_plane(name, &subject);
            grants.push(ClusterGrant {
                subject,
                binding: name.into(),
                role: role.clone(),
                is_control_plane,
            });
        }
    }
    grants.sort();
    grants.dedup();
    grants
}

/// By group. No verb on these touches a tenant's objects.
const HARMLESS: [(&str, &[&str]); 2] = [
    ("authentication.k8s.io", &["selfsubjectreviews", "tokenreviews"]),
    (
        "authorization.k8s.io",
        &["selfsubjectaccessreviews", "selfsubjectrulesreviews", "subjectaccessreviews"],
    ),
];
/// By group. Reading these shows nothing that is in a namespace.
const HARMLESS_TO_READ: [(&str, &[&str]); 7] = [
    ("", &["nodes"]),
    ("apiextensions.k8s.io", &["customresourcedefinitions"]),
    ("certificates.k8s.io", &["clustertrustbundles"]),
    ("networking.k8s.io", &["ingressclasses"]),
    ("node.k8s.io", &["runtimeclasses"]),
    ("scheduling.k8s.io", &["priorityclasses"]),
    ("storage.k8s.io", &["storageclasses"]),
];
/// By group. A new namespace is not yet one of the Tenant's.
const HARMLESS_TO_CREATE: [(&str, &[&str]); 1] = [("", &["namespaces"])];

/// A resource that is not known here may be namespaced, so it counts.
fn may_reach_a_tenant(rule: &PolicyRule) -> bool {
    let only = |verbs: &[&str]| rule.verbs.iter().all(|verb| verbs.contains(&verb.as_str()));
    let is_harmless = |group: &str, resource: &str| {
        let is_in = |table: &[(&str, &[&str])]| {
            table.iter().any(|(known, resources)| *known == group && resources.contains(&resource))
        };
        is_in(&HARMLESS)
            || is_in(&HARMLESS_TO_READ) && only(&["get", "list", "watch"])
            || is_in(&HARMLESS_TO_CREATE) && only(&["create"])
    };

    let mut groups = rule.api_groups.iter().flatten();
    groups.any(|group| rule.resources.iter().flatten().any(|it| !is_harmless(group, it)))
}

/// The subject must fit as well as the name, so that a person added to such a binding is shown.
fn is_control_plane(binding: &str, subject: &Principal) -> bool {
    let is_component = match subject {
        Principal::User(name) => {
            name.starts_with("system:kube-")
                || service_account(name).is_some_and(|(namespace, _)| namespace == "kube-system")
        }
        Principal::Group(name) => ["system:nodes", NAMESPACE_WRITERS].contains(&name.as_str()),
    };
    is_component && ["system:", "kubeadm:", "tenantgate:"].iter().any(|it| binding.starts_with(it))
}
