//! The ClusterRoles and the binding that namespace self-service rests on.

use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, PolicyRule, Subject};
use kube::{Api, Client, api::Patch, core::ObjectMeta};
use tenantgate_filters::{
    bindings::cluster_role_ref, index::Snapshot, labels, user::NAMESPACE_WRITERS,
};

use crate::apply_params;

const WRITER_ROLE: &str = "tenantgate:namespace-writer";

/// Writes only what differs.
pub async fn ensure(client: &Client, snapshot: &Snapshot) -> kube::Result<()> {
    // Owners hold the deleter role wherever they connect, so it must not let them edit a namespace.
    let roles: [(&str, &[&str]); 2] = [
        (&snapshot.settings().roles.deleter, &["delete"]),
        (WRITER_ROLE, &["create", "patch", "update"]),
    ];
    for (name, verbs) in roles {
        let rules = namespace_rules(verbs);
        if snapshot.cluster_role(name) != Some(&rules) {
            let role = ClusterRole {
                metadata: metadata(name),
                rules: Some(rules),
                aggregation_rule: None,
            };
            let api = Api::<ClusterRole>::all(client.clone());
            api.patch(name, &apply_params(), &Patch::Apply(role)).await?;
        }
    }

    let role_ref = cluster_role_ref(WRITER_ROLE);
    let subjects = Some(vec![Subject {
        api_group: Some(role_ref.api_group.clone()),
        kind: "Group".into(),
        name: NAMESPACE_WRITERS.into(),
        namespace: None,
    }]);
    let api = Api::<ClusterRoleBinding>::all(client.clone());
    if api.get_opt(WRITER_ROLE).await?.is_none_or(|stored| stored.subjects != subjects) {
        let binding = ClusterRoleBinding { metadata: metadata(WRITER_ROLE), role_ref, subjects };
        api.patch(WRITER_ROLE, &apply_params(), &Patch::Apply(binding)).await?;
    }
    Ok(())
}

pub(super) fn namespace_rules(verbs: &[&str]) -> Vec<PolicyRule> {
    vec![PolicyRule {
        api_groups: Some(vec![String::new()]),
        resources: Some(vec!["namespaces".into()]),
        verbs: verbs.iter().map(ToString::to_string).collect(),
        ..PolicyRule::default()
    }]
}

pub(super) fn metadata(name: &str) -> ObjectMeta {
    let labels = [(labels::MANAGED_BY.into(), labels::CONTROLLER.into())].into();
    ObjectMeta { name: Some(name.into()), labels: Some(labels), ..ObjectMeta::default() }
}
