//! What tenant users may do to namespaces at the API server while the webhook guards them.
//!
//! Cluster-wide they may only create. Editing is bound in each namespace, so it cannot reach
//! another. The roles belong to the validating configuration, and are collected with it.

use std::{collections::BTreeSet, time::Instant};

use k8s_openapi::{
    api::rbac::v1::{ClusterRole, ClusterRoleBinding, RoleBinding, Subject},
    apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, ListParams, Patch},
    core::ObjectMeta,
};
use tenantgate_filters::{
    bindings::{self, cluster_role_ref},
    index::{OwnerFacts, Snapshot, TenantFacts},
    user::{Principal, User},
    view::Standing,
};

use super::MANAGED_BY;
use crate::{
    FIELD_MANAGER, apply_params,
    feed::State,
    install::roles::{metadata, namespace_rules, prune},
};

pub const EDITOR: &str = bindings::EDITOR;
/// The binding, and the role too when the configured name is somebody else's.
const PROVISIONER: &str = "tenantgate:namespace-provisioner";
pub const RIGHT: &str = "tenantgate.projectcapsule.dev/guarded-by-webhook";

/// What was last brought about, and the state of RBAC then. Without news, nothing is asked again.
#[derive(Default)]
pub struct Rights(Option<(Option<Grant>, Instant)>);

#[derive(Clone, PartialEq)]
struct Grant {
    registration: OwnerReference,
    role: String,
    creators: BTreeSet<Principal>,
}

/// They follow the role, so replicas with and without the webhook agree on them.
pub fn editor_bindings(
    snapshot: &Snapshot,
    tenant: &TenantFacts,
    namespace: &str,
) -> Vec<RoleBinding> {
    let owners = tenant.owners.iter().filter(|_| snapshot.cluster_role(EDITOR).is_some());
    let editors = owners.map(|it| OwnerFacts { cluster_roles: vec![EDITOR.into()], ..it.clone() });
    editors.flat_map(|editor| bindings::of_owner(tenant, &editor, namespace)).collect()
}

impl Rights {
    pub async fn grant(
        &mut self,
        client: &Client,
        state: &State,
        registration: &ObjectMeta,
    ) -> kube::Result<()> {
        let grant = Grant {
            registration: OwnerReference {
                api_version: "admissionregistration.k8s.io/v1".into(),
                kind: "ValidatingWebhookConfiguration".into(),
                name: registration.name.clone().unwrap_or_default(),
                uid: registration.uid.clone().unwrap_or_default(),
                ..OwnerReference::default()
            },
            role: state.snapshot.settings().roles.provisioner.clone(),
            creators: creators(&state.snapshot),
        };
        let wanted = Some((Some(grant.clone()), state.rbac_changed(None)));
        if self.0 != wanted {
            grant.apply(client).await?;
            self.0 = wanted;
        }
        Ok(())
    }

    pub async fn withdraw(&mut self, client: &Client, state: &State) -> kube::Result<()> {
        let wanted = Some((None, state.rbac_changed(None)));
        if self.0 != wanted {
            if self.0.as_ref().is_none_or(|(granted, _)| granted.is_some()) {
                tracing::warn!(
                    "spec.admission lets namespace writes pass unjudged, so tenant users can make them only through the proxy"
                );
            }
            let (params, ours) = (DeleteParams::default(), ListParams::default().labels(RIGHT));
            Api::<ClusterRoleBinding>::all(client.clone())
                .delete_collection(&params, &ours)
                .await?;
            Api::<ClusterRole>::all(client.clone()).delete_collection(&params, &ours).await?;
            self.0 = wanted;
        }
        Ok(())
    }
}

impl Grant {
    async fn apply(&self, client: &Client) -> kube::Result<()> {
        let roles = Api::<ClusterRole>::all(client.clone());
        // Capsule's role of this name also allows patching every namespace.
        let namesake = roles.get_metadata_opt(&self.role).await?;
        let is_taken =
            self.role == EDITOR || namesake.is_some_and(|it| !it.labels().contains_key(RIGHT));
        let provisioner = if is_taken { PROVISIONER } else { &self.role };
        for (name, verbs) in [(provisioner, &["create"][..]), (EDITOR, &["patch", "update"])] {
            let rules = Some(namespace_rules(verbs));
            let stored = roles.get_opt(name).await?;
            if stored.is_none_or(|it| it.rules != rules || !self.owns(&it.metadata)) {
                let role =
                    ClusterRole { metadata: self.metadata(name), rules, aggregation_rule: None };
                roles.patch(name, &apply_params(), &Patch::Apply(role)).await?;
            }
        }

        prune(client, RIGHT, &[provisioner, EDITOR]).await?;

        let role_ref = cluster_role_ref(provisioner);
        let subject = |principal: &Principal| {
            let (kind, name) = match principal.clone() {
                Principal::User(name) => ("User".into(), name),
                Principal::Group(name) => ("Group".into(), name),
            };
            Subject { api_group: Some(role_ref.api_group.clone()), kind, name, namespace: None }
        };
        let subjects = Some(self.creators.iter().map(subject).collect());
        let api = Api::<ClusterRoleBinding>::all(client.clone());
        match api.get_opt(PROVISIONER).await? {
            // A binding's role cannot be changed.
            Some(it) if it.role_ref != role_ref => {
                drop(api.delete(PROVISIONER, &DeleteParams::default()).await?)
            }
            Some(it) if it.subjects == subjects && self.owns(&it.metadata) => return Ok(()),
            _ => {}
        }
        let binding =
            ClusterRoleBinding { metadata: self.metadata(PROVISIONER), role_ref, subjects };
        api.patch(PROVISIONER, &apply_params(), &Patch::Apply(binding)).await.map(drop)
    }

    fn owns(&self, metadata: &ObjectMeta) -> bool {
        metadata.owner_references.iter().flatten().any(|it| *it == self.registration)
    }

    fn metadata(&self, name: &str) -> ObjectMeta {
        let mut metadata = metadata(name);
        let marks = [(RIGHT.into(), "true".into()), (MANAGED_BY.into(), FIELD_MANAGER.into())];
        metadata.labels.get_or_insert_default().extend(marks);
        ObjectMeta { owner_references: Some(vec![self.registration.clone()]), ..metadata }
    }
}

/// Never an outsider, whose namespace would join no Tenant and count against no quota.
pub fn creators(snapshot: &Snapshot) -> BTreeSet<Principal> {
    let is_tenant_user = |principal: &Principal| {
        let user = match principal.clone() {
            Principal::User(name) => User { name, ..User::default() },
            Principal::Group(name) => User { groups: vec![name], ..User::default() },
        };
        Standing::of(&user, snapshot) == Standing::TenantUser
    };
    let owners = snapshot.tenants().flat_map(|it| &it.owners).map(|it| it.principal.clone());
    let settings = snapshot.settings();
    let configured = settings.users.iter().chain(settings.administrators.iter());
    let all = owners.filter(is_tenant_user).chain(configured);
    all.filter(|(Principal::User(name) | Principal::Group(name))| !name.is_empty()).collect()
}
