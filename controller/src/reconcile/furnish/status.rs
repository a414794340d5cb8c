//! What a Tenant's status says about its classes, and about what each of its namespaces got.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use tenantgate_api::{Action, AvailableClasses, SpaceEnforcement, TenantStatus};
use tenantgate_filters::{
    admit::classes::{ClassKind, DEVICE, GATEWAY, PRIORITY, RUNTIME, STORAGE},
    index::{Change, NamespaceFacts, TenantFacts, differing},
};

use super::{Lane, Report, subject};
use crate::{feed::State, reconcile::Failures};

const STALLED: &str = "Stalled";
const LANES: [Lane; 2] = [Lane::Objects, Lane::Metadata];

/// The Tenants whose status may differ between two states, for what is reported here.
pub fn revisits(old: &State, new: &State) -> Vec<Change> {
    let snapshot = &new.snapshot;
    let mut classes = differing(&old.inventory.classes, &new.inventory.classes);
    let tenants: Vec<_> = if classes.next().is_some() || old.unsynced != new.unsynced {
        snapshot.tenants().collect()
    } else {
        let namespaces = differing(&old.reports, &new.reports);
        namespaces.filter_map(|(name, _)| snapshot.tenant_of(snapshot.namespace(name)?)).collect()
    };
    tenants.into_iter().map(|it| Change::Tenant(it.reference.name.clone())).collect()
}

/// Whether a namespace has yet to get this generation. Until then `observedGeneration` stays
/// behind, which is how `kubectl wait`, Flux and Argo CD know not to trust the conditions.
pub fn is_pending(state: &State, tenant: &TenantFacts) -> bool {
    let mut namespaces = state.snapshot.namespaces_of(&tenant.reference);
    namespaces.any(|it| LANES.iter().any(|lane| report(state, &it.name, *lane).is_none()))
}

pub fn with_failures(failures: &Failures, state: &State, tenant: &TenantFacts) -> Failures {
    let mut failures = failures.clone();
    for NamespaceFacts { name, .. } in
        state.snapshot.namespaces_of(&tenant.reference).map(|it| &**it)
    {
        let failure = |lane: &Lane| report(state, name, *lane)?.outcome.clone().err();
        if let Some(cause) = LANES.iter().find_map(failure) {
            failures.entry(name.clone()).or_insert(cause);
        }
    }
    failures
}

pub fn complete(mut status: TenantStatus, state: &State, tenant: &TenantFacts) -> TenantStatus {
    let before = tenant.object.status.as_ref().map_or(&[][..], |it| &it.spaces);
    for space in &mut status.spaces {
        space.metadata = match report(state, &space.name, Lane::Metadata).map(|it| &it.outcome) {
            Some(Ok(given)) => given.clone(),
            _ => before.iter().find(|it| it.uid == space.uid).and_then(|it| it.metadata.clone()),
        };
        space.enforce = state.snapshot.namespace(&space.name).and_then(|it| enforced(tenant, it));
    }
    status.classes = Some(classes(state, tenant, status.classes.take().unwrap_or_default()));
    status.conditions.extend(stalled(&status, tenant));
    status
}

/// Flux waits out its timeout on a Tenant that is merely not Ready, and gives up on a stalled one.
fn stalled(status: &TenantStatus, tenant: &TenantFacts) -> Option<Condition> {
    let ready = status.conditions.iter().find(|it| it.type_ == "Ready" && it.status == "False")?;
    let mut before = tenant.object.status.iter().flat_map(|it| &it.conditions);
    let since = before.find(|it| it.type_ == STALLED).unwrap_or(ready).last_transition_time.clone();
    (!tenant.faults().is_empty()).then(|| Condition {
        type_: STALLED.into(),
        status: "True".into(),
        reason: "InvalidTenant".into(),
        last_transition_time: since,
        ..ready.clone()
    })
}

fn report<'a>(state: &'a State, namespace: &str, lane: Lane) -> Option<&'a Report> {
    let subject = subject(&state.snapshot, namespace)?;
    state.reports.get(&(namespace.to_owned(), lane)).filter(|it| it.subject == subject)
}

/// The field has no place for an action, so it lists only what rules allow.
fn enforced(tenant: &TenantFacts, namespace: &NamespaceFacts) -> Option<SpaceEnforcement> {
    let rules = tenant.policy().effective(&tenant.object, namespace).rules;
    let allowing = rules.iter().filter(|rule| rule.action == Action::Allow);
    let workloads = allowing.filter_map(|rule| rule.spec.enforce.as_ref()?.workloads.as_ref());
    let registry: Vec<_> = workloads.flat_map(|it| it.registries.clone()).collect();
    (!registry.is_empty()).then_some(SpaceEnforcement { registry })
}

/// A kind that we cannot list at the moment stays as it was.
fn classes(state: &State, tenant: &TenantFacts, before: AvailableClasses) -> AvailableClasses {
    let options = &tenant.policy().options.classes;
    let usable = |kind: &ClassKind, before| {
        if state.unsynced.contains(kind.plural) {
            return before;
        }
        let all = state.inventory.classes.get(kind.plural).into_iter().flatten();
        let usable = all.filter(|(name, it)| tenant.readable && options.may_use(kind, name, it));
        usable.map(|(name, _)| name.clone()).collect()
    };
    AvailableClasses {
        device: usable(&DEVICE, before.device),
        gateway: usable(&GATEWAY, before.gateway),
        priority: usable(&PRIORITY, before.priority),
        runtime: usable(&RUNTIME, before.runtime),
        storage: usable(&STORAGE, before.storage),
    }
}
