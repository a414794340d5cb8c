//! Keeps a Tenant's status.

use k8s_openapi::{
    apimachinery::pkg::apis::meta::v1::{Condition, Time},
    jiff::Timestamp,
};
use kube::Client;
use tenantgate_api::{SpaceStatus, Tenant, TenantState, TenantStatus};
use tenantgate_filters::{
    admit::unenforced::unenforced_fields,
    index::{Snapshot, TenantFacts},
};

use super::{
    Failures, furnish::status as furnished, life::tenant::missing_marks, permissions,
    rule_status::with_rendering_failures, tenant_quotas,
};
use crate::feed::State;

/// Keeps the Ready message within what a condition holds, and a table column readable.
const PROBLEMS_SHOWN: usize = 3;
const UNKNOWN: &str = "Unknown";

pub async fn reconcile(
    client: &Client,
    state: &State,
    name: &str,
    failures: &Failures,
) -> kube::Result<()> {
    let Some(tenant) = state.snapshot.tenant(name) else { return Ok(()) };
    let snapshot = &state.snapshot;
    let failures = &furnished::with_failures(failures, state, tenant);
    let kept = tenant_quotas::keep(client, state, tenant).await;
    let mut quotas = tenant_quotas::standing(state, tenant);
    quotas.problems.extend(kept.clone().err());
    let status_with = |failures: &Failures| {
        furnished::complete(status(tenant, snapshot, failures, &quotas.problems), state, tenant)
    };
    let healthy = || status_with(&Failures::new());
    let mut status = status_with(&with_rendering_failures(failures, tenant, snapshot, healthy));
    if !was_in_force(tenant) && !state.webhooks.enforce(tenant) {
        wait(&mut status, tenant, "the API server to call the webhook for its rules");
    } else if quotas.is_pending {
        await_quotas(&mut status, tenant);
    }

    // A change of its marks comes back as a job, which then writes the status.
    let written = if tenant.object.status.as_ref() != Some(&status)
        && missing_marks(state, tenant).is_none()
        && !furnished::is_pending(state, tenant)
    {
        super::status::write::<Tenant>(client, &tenant.object.metadata, &status).await
    } else {
        Ok(())
    };
    written.and(kept.map_err(|cause| kube::Error::Service(cause.into())))
}

/// Whether some replica has seen this generation's rules in force. Replicas learn of that at
/// different moments, so none takes it back.
pub fn was_in_force(tenant: &TenantFacts) -> bool {
    ready(tenant).is_some_and(|it| {
        it.status != UNKNOWN && it.observed_generation == tenant.object.metadata.generation
    })
}

fn ready(tenant: &TenantFacts) -> Option<&Condition> {
    tenant.object.status.as_ref()?.conditions.iter().find(|it| it.type_ == "Ready")
}

/// A new leader has no reports at first, so what was said of this generation stands.
fn await_quotas(status: &mut TenantStatus, tenant: &TenantFacts) {
    let now = status.conditions.iter_mut().find(|it| it.type_ == "Ready" && it.status == "True");
    match (now, ready(tenant).filter(|_| was_in_force(tenant))) {
        (Some(now), Some(before)) => now.clone_from(before),
        (Some(_), None) => wait(status, tenant, "its quotas to be counted"),
        (None, _) => {}
    }
}

fn wait(status: &mut TenantStatus, tenant: &TenantFacts, awaited: &str) {
    let since =
        ready(tenant).filter(|it| it.status == UNKNOWN).map(|it| it.last_transition_time.clone());
    if let Some(ready) = status.conditions.iter_mut().find(|it| it.type_ == "Ready") {
        ready.status = UNKNOWN.into();
        ready.reason = "Reconciling".into();
        ready.message = format!("waiting for {awaited}");
        ready.last_transition_time = since.unwrap_or_else(|| Time(Timestamp::now()));
    }
}

fn status(
    tenant: &TenantFacts,
    snapshot: &Snapshot,
    failures: &Failures,
    quotas: &[String],
) -> TenantStatus {
    let object = &tenant.object;
    let old = object.status.clone().unwrap_or_default();
    let mut problems = tenant.faults();
    problems.extend(permissions::missing_roles(tenant, snapshot));
    problems.extend_from_slice(quotas);
    let unenforced = unenforced_fields(&object.spec);
    if !unenforced.is_empty() {
        problems.push(format!("this version does not enforce {}", unenforced.join(", ")));
    }

    let mut spaces = Vec::new();
    for namespace in snapshot.namespaces_of(&tenant.reference) {
        let unrendered = permissions::unrendered(&namespace.name, snapshot);
        let failure = failures.get(&namespace.name).or(unrendered.as_ref());
        problems.extend(failure.map(|cause| format!("namespace {}: {cause}", namespace.name)));
        let before = old.spaces.binary_search_by(|space| space.name.cmp(&namespace.name));
        let before = before.map_or(&[][..], |position| &old.spaces[position].conditions);
        spaces.push(SpaceStatus {
            name: namespace.name.clone(),
            uid: Some(namespace.uid.clone()),
            conditions: conditions(before, failure.cloned(), object.spec.cordoned, None),
            ..SpaceStatus::default()
        });
    }

    let more = problems.len().saturating_sub(PROBLEMS_SHOWN);
    problems.truncate(PROBLEMS_SHOWN);
    problems.extend((more > 0).then(|| format!("and {more} more")));
    let problem = (!problems.is_empty()).then(|| problems.join("; "));
    let generation = object.metadata.generation;
    let status = TenantStatus {
        state: match (tenant.is_terminating(), object.spec.cordoned) {
            (true, _) => TenantState::Terminating,
            (false, true) => TenantState::Cordoned,
            (false, false) => TenantState::Active,
        },
        size: spaces.len().try_into().unwrap_or(i64::MAX),
        namespaces: spaces.iter().map(|space| space.name.clone()).collect(),
        spaces,
        owners: permissions::owners(tenant, snapshot),
        promotions: permissions::promotions(tenant, snapshot),
        conditions: conditions(&old.conditions, problem, object.spec.cordoned, generation),
        observed_generation: generation,
        ..old
    };
    super::life::status::describe(status, tenant, snapshot)
}

pub(super) fn conditions(
    before: &[Condition],
    problem: Option<String>,
    cordoned: bool,
    observed_generation: Option<i64>,
) -> Vec<Condition> {
    let condition = |kind: &str, holds: bool, reason: &str, message: &str| {
        let status = if holds { "True" } else { "False" };
        let unchanged = before.iter().find(|old| old.type_ == kind && old.status == status);
        Condition {
            type_: kind.into(),
            status: status.into(),
            reason: reason.into(),
            message: message.into(),
            observed_generation,
            last_transition_time: unchanged
                .map_or_else(|| Time(Timestamp::now()), |old| old.last_transition_time.clone()),
        }
    };
    let ready = match &problem {
        None => condition("Ready", true, "Succeeded", "reconciled"),
        Some(problem) => condition("Ready", false, "Failed", problem),
    };
    let cordon = match cordoned {
        true => condition("Cordoned", true, "Cordoned", "cordoned"),
        false => condition("Cordoned", false, "Active", "not cordoned"),
    };
    vec![ready, cordon]
}
