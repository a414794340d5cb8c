//! The ClusterRoles and the binding that self-service rests on: writing namespaces, and reading
//! what limits them.

use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, PolicyRule, Subject};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, ListParams, Patch, Preconditions},
    core::ObjectMeta,
};
use tenantgate_api::RbacConfiguration;
use tenantgate_filters::{
    bindings::cluster_role_ref, index::Snapshot, labels, user::NAMESPACE_WRITERS,
};

use crate::{apply_params, status_code};

/// Part of `view`, `edit` and `admin`. It can also be bound beside a role of another kind.
pub const READER_ROLE: &str = "tenantgate:tenant-reader";
pub(super) const WRITER_ROLE: &str = "tenantgate:namespace-writer";
/// Marks the deleter role, so that it is known for ours after the configuration has renamed it.
const DELETER: &str = "tenantgate.projectcapsule.dev/namespace-deleter";

/// Writes only what differs. Returns what only a change of the configuration can put right.
pub async fn ensure(client: &Client, snapshot: &Snapshot) -> kube::Result<Option<String>> {
    let writing = ensure_writer(client, snapshot).await;
    let deleting = ensure_deleter(client, &snapshot.settings().roles.deleter).await;
    let reading = ensure_reader(client, snapshot).await;
    writing.and(reading).and(deleting)
}

/// Deletes the ClusterRoles that have `label`, but for those that are `kept`.
pub(super) async fn prune(client: &Client, label: &str, kept: &[&str]) -> kube::Result<()> {
    let api = Api::<ClusterRole>::all(client.clone());
    for role in api.list_metadata(&ListParams::default().labels(label)).await? {
        if !kept.contains(&role.name_any().as_str()) {
            let this_one = Preconditions { uid: role.uid(), resource_version: None };
            let options = DeleteParams::default().preconditions(this_one);
            match api.delete(&role.name_any(), &options).await {
                Err(error) if !matches!(status_code(&error), Some(404 | 409)) => return Err(error),
                _ => {}
            }
        }
    }
    Ok(())
}

async fn ensure_deleter(client: &Client, name: &str) -> kube::Result<Option<String>> {
    // Owners hold it wherever they connect, so it must not let them edit a namespace.
    let rules = namespace_rules(&["delete"]);
    let stored = Api::<ClusterRole>::all(client.clone()).get_opt(name).await?;
    let is_ours = |role: &ClusterRole| role.labels().contains_key(DELETER);
    // Capsule's is taken over. A role that serves another purpose is neither rewritten nor pruned.
    let is_deleter = |role: &ClusterRole| {
        let mut rules = role.rules.iter().flatten();
        name == RbacConfiguration::default().deleter
            || role.aggregation_rule.is_none()
                && rules.all(|rule| rule.resources.as_ref().is_some_and(|it| *it == ["namespaces"]))
    };
    let mut problem = None;
    match &stored {
        Some(role) if is_ours(role) && role.rules.as_ref() == Some(&rules) => {}
        Some(role) if !is_ours(role) && !is_deleter(role) => {
            problem = Some(format!(
                "spec.rbac.deleter: the ClusterRole {name:?} serves another purpose, and owners are bound to it as it is"
            ));
        }
        _ => {
            let mut metadata = metadata(name);
            metadata.labels.get_or_insert_default().insert(DELETER.into(), "true".into());
            apply_role(client, metadata, rules).await?;
        }
    }
    prune(client, DELETER, &[name]).await.map(|()| problem)
}

async fn apply_role(
    client: &Client,
    metadata: ObjectMeta,
    rules: Vec<PolicyRule>,
) -> kube::Result<()> {
    let role = ClusterRole { metadata, rules: Some(rules), aggregation_rule: None };
    let api = Api::<ClusterRole>::all(client.clone());
    api.patch(&role.name_any(), &apply_params(), &Patch::Apply(&role)).await.map(drop)
}

async fn ensure_writer(client: &Client, snapshot: &Snapshot) -> kube::Result<()> {
    let rules = namespace_rules(&["create", "patch", "update"]);
    if snapshot.cluster_role(WRITER_ROLE) != Some(&rules) {
        apply_role(client, metadata(WRITER_ROLE), rules).await?;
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

async fn ensure_reader(client: &Client, snapshot: &Snapshot) -> kube::Result<()> {
    let reading = |group: &str, resources: &[&str]| PolicyRule {
        api_groups: Some(vec![group.into()]),
        resources: Some(resources.iter().map(ToString::to_string).collect()),
        verbs: ["get", "list", "watch"].map(String::from).into(),
        ..PolicyRule::default()
    };
    let rules = vec![
        reading("capsule.clastix.io", &["customquotas", "resourcepoolclaims", "rulestatuses"]),
        reading("", &["resourcequotas"]),
    ];
    if snapshot.cluster_role(READER_ROLE) == Some(&rules) {
        return Ok(());
    }

    let mut metadata = metadata(READER_ROLE);
    let label = |role| (format!("rbac.authorization.k8s.io/aggregate-to-{role}"), "true".into());
    metadata.labels.get_or_insert_default().extend(["view", "edit", "admin"].map(label));
    apply_role(client, metadata, rules).await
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
