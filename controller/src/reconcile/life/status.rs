//! What cordons and deletion put into a Tenant's status.

use k8s_openapi::{
    apimachinery::pkg::apis::meta::v1::{Condition, Time},
    jiff::Timestamp,
};
use tenantgate_api::TenantStatus;
use tenantgate_filters::{
    index::{Snapshot, TenantFacts},
    life::{Fate, is_cordoned},
};

const NAMES_SHOWN: usize = 3;
const TERMINATING: &str = "Terminating";

pub fn describe(
    mut status: TenantStatus,
    tenant: &TenantFacts,
    snapshot: &Snapshot,
) -> TenantStatus {
    let none = TenantStatus::default();
    let old = tenant.object.status.as_ref().unwrap_or(&none);
    for space in &mut status.spaces {
        let Some(namespace) = snapshot.namespace(&space.name) else { continue };
        let before = old.spaces.binary_search_by(|it| it.name.cmp(&space.name));
        let before = before.map_or(&[][..], |position| &old.spaces[position].conditions);
        if is_cordoned(namespace, tenant) {
            set(&mut space.conditions, before, ("Cordoned", true), "Cordoned", "cordoned");
        }
        if namespace.terminating {
            set(&mut space.conditions, before, ("Ready", false), TERMINATING, "being deleted");
        }
    }
    let Some(fate) = Fate::of(tenant) else { return status };
    let message = match fate {
        Fate::Kept if !tenant.readable => {
            "its namespaces are kept until its spec can be read".into()
        }
        Fate::Kept => "its namespaces are kept while spec.preventDeletion is true".into(),
        Fate::Deleted | Fate::Orphaned => {
            let shown = &status.namespaces[..status.namespaces.len().min(NAMES_SHOWN)];
            let more = if shown.len() < status.namespaces.len() { ", ..." } else { "" };
            format!("being deleted; namespaces left: [{}{more}]", shown.join(", "))
        }
    };
    set(&mut status.conditions, &old.conditions, ("Ready", false), TERMINATING, &message);
    // The State column shows this condition's reason.
    for cordon in status.conditions.iter_mut().filter(|it| it.type_ == "Cordoned") {
        cordon.reason = TERMINATING.into();
    }
    status
}

fn set(
    conditions: &mut [Condition],
    before: &[Condition],
    (kind, holds): (&str, bool),
    reason: &str,
    message: &str,
) {
    let Some(condition) = conditions.iter_mut().find(|it| it.type_ == kind) else { return };
    let status = if holds { "True" } else { "False" };
    let unchanged = before.iter().find(|it| it.type_ == kind && it.status == status);
    condition.last_transition_time =
        unchanged.map_or_else(|| Time(Timestamp::now()), |it| it.last_transition_time.clone());
    (condition.status, condition.reason, condition.message) =
        (status.into(), reason.into(), message.into());
}
