//! Keeps the roles and the status of the CapsuleConfiguration, and the status of each TenantOwner.

use std::{collections::BTreeSet, fmt::Debug, time::Duration};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::{Api, Client, Resource, ResourceExt, api::PostParams};
use serde::{Serialize, de::DeserializeOwned};
use tenantgate_api::{
    CapsuleConfiguration, CapsuleConfigurationSpec, CapsuleConfigurationStatus, Subject,
    SubjectKind, TenantOwner, TenantOwnerStatus,
};
use tenantgate_filters::{
    admit::{Family, Phase, promotion::Promotions, validation},
    index::{DEFAULT_USER_GROUP, Snapshot},
    rules::Fault,
};

use super::tenant::conditions;
use crate::{
    describe,
    install::{roles, webhooks::EDITOR},
    status_code,
};

const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const GUARDED: &str = "PromotionGuarded";
/// Keeps the message within what a condition holds.
pub(super) const LONGEST_MESSAGE: usize = 2048;

pub async fn reconcile(client: &Client, snapshot: &Snapshot) -> kube::Result<()> {
    let ensured = roles::ensure(client, snapshot).await;
    let Some(stored) = snapshot.configuration() else { return ensured.map(drop) };
    let trouble = ensured.as_ref().map_or_else(|error| Some(describe(error)), Clone::clone);
    let before = stored.status.as_ref().map_or(&[][..], |it| &it.conditions);
    let generation = stored.metadata.generation;
    let mut conditions = ready(before, &validation::configuration(stored), trouble, generation);
    conditions.extend(promotion_guard(before, snapshot, generation));
    let status = Some(CapsuleConfigurationStatus {
        users: users(&stored.spec, snapshot),
        tenants: snapshot.tenants().map(|it| it.reference.name.clone()).collect(),
        conditions,
        observed_generation: generation,
    });
    if status != stored.status {
        replace_status(
            Api::all(client.clone()),
            &CapsuleConfiguration { status, ..stored.clone() },
        )
        .await?;
    }
    ensured.map(drop)
}

/// The time between two reconciles. The status lists every Tenant, so a rewrite for each new one
/// would cost the square of their number.
pub fn pause(snapshot: &Snapshot) -> Duration {
    Duration::from_millis(2 * snapshot.tenants().len() as u64).min(LONGEST_PAUSE)
}

pub async fn reconcile_owner(client: &Client, snapshot: &Snapshot, name: &str) -> kube::Result<()> {
    let Some(stored) = snapshot.tenant_owner(name) else { return Ok(()) };
    let before = stored.status.as_ref().map_or(&[][..], |it| &it.conditions);
    let generation = stored.metadata.generation;
    let status = Some(TenantOwnerStatus {
        tenants: snapshot.tenants_selecting(name).cloned().collect(),
        conditions: ready(before, &validation::tenant_owner(stored), None, generation),
        observed_generation: generation,
    });
    if status == stored.status {
        return Ok(());
    }
    replace_status(Api::all(client.clone()), &TenantOwner { status, ..stored.clone() }).await
}

/// In order of kind and name.
fn users(spec: &CapsuleConfigurationSpec, snapshot: &Snapshot) -> Vec<Subject> {
    let subject = |kind, name: &str| Subject { kind, name: name.into() };
    let names = spec.user_names.iter().map(|name| subject(SubjectKind::User, name));
    let groups = spec.user_groups.iter().map(|name| subject(SubjectKind::Group, name));
    let mut all: BTreeSet<_> = spec.users.iter().cloned().chain(names).chain(groups).collect();
    if all.is_empty() {
        all.insert(subject(SubjectKind::Group, DEFAULT_USER_GROUP));
    }
    let aggregated = snapshot.tenant_owners().filter(|owner| owner.spec.aggregate);
    all.extend(aggregated.map(|owner| subject(owner.spec.kind, &owner.spec.name)));
    let mut all = Vec::from_iter(all);
    all.sort_by_cached_key(|it| it.kind.to_string());
    all
}

pub(super) fn ready(
    before: &[Condition],
    faults: &[Fault],
    trouble: Option<String>,
    generation: Option<i64>,
) -> Vec<Condition> {
    let problems: Vec<_> = trouble.into_iter().chain(faults.iter().map(Fault::to_string)).collect();
    let message = problems.join("; ").chars().take(LONGEST_MESSAGE).collect();
    let mut all = conditions(before, (!problems.is_empty()).then_some(message), false, generation);
    all.retain(|condition| condition.type_ == "Ready");
    all
}

/// While promotion is on, whether a label can be set where nobody judges it.
fn promotion_guard(
    before: &[Condition],
    snapshot: &Snapshot,
    generation: Option<i64>,
) -> Option<Condition> {
    let settings = snapshot.settings();
    if !settings.spec.allow_service_account_promotion {
        return None;
    }
    // The role exists only while the webhook is in force, and every replica sees it.
    let is_guarded = snapshot.cluster_role(EDITOR).is_some()
        && settings.hooks.is_airtight(Promotions.hook(), Phase::Validating);
    let (status, reason, message) = match is_guarded {
        true => ("True", "Webhook", "the webhook judges the promotion labels"),
        false => (
            "False",
            "Unjudged",
            "whoever may edit a Tenant's ServiceAccounts at the API server can promote them",
        ),
    };
    let unchanged = before.iter().find(|it| it.type_ == GUARDED && it.status == status);
    let base = unchanged.cloned().or_else(|| ready(&[], &[], None, generation).pop())?;
    Some(Condition {
        type_: GUARDED.into(),
        status: status.into(),
        reason: reason.into(),
        message: message.into(),
        observed_generation: generation,
        ..base
    })
}

pub(super) async fn replace_status<K>(api: Api<K>, object: &K) -> kube::Result<()>
where
    K: Resource + Clone + Debug + Serialize + DeserializeOwned,
{
    match api.replace_status(&object.name_any(), &PostParams::default(), object).await {
        // It has changed or gone, and the feed will tell.
        Err(error) if matches!(status_code(&error), Some(404 | 409)) => Ok(()),
        written => written.map(drop),
    }
}
