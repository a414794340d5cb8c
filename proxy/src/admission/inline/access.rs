//! Binds the creator of a new namespace, and waits until the API server's authorizer knows of it.

use std::time::Duration;

use k8s_openapi::api::{authorization::v1::ResourceRule, rbac::v1::PolicyRule};
use tenantgate_controller::{describe, reconcile::namespace::bind_creator};
use tenantgate_filters::{
    index::{Snapshot, TenantFacts},
    user::User,
};

use super::Inline;
use crate::authn::Caller;

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LAST_PAUSE: Duration = Duration::from_millis(200);

impl Inline {
    pub(super) async fn grant_access(
        &self,
        caller: &Caller,
        tenant: &TenantFacts,
        namespace: &str,
    ) -> Result<(), String> {
        let bound = bind_creator(&self.judge.client, tenant, caller.user(), namespace);
        bound.await.map_err(|error| describe(&error))?;
        // So that the caller's next list on this replica has it.
        let indexed = self.feed.wait_for(|state| {
            state
                .snapshot
                .namespace(namespace)
                .is_some_and(|it| it.tenant.as_ref() == Some(&tenant.reference))
        });
        indexed.await;

        let mut pause = FIRST_PAUSE;
        loop {
            // One review shows every binding at work, where a trial request would show only one.
            let held = self.upstream.rules_of(caller, namespace).await;
            let held = held.map_err(|refusal| refusal.to_string())?;
            if holds_their_roles(caller.user(), &held, tenant, &self.feed.latest().snapshot) {
                return Ok(());
            }
            tokio::time::sleep(pause).await;
            pause = LAST_PAUSE.min(pause * 2);
        }
    }
}

/// A role that does not exist is owed nothing, and a RoleBinding grants no non-resource rule.
fn holds_their_roles(
    user: &User,
    held: &[ResourceRule],
    tenant: &TenantFacts,
    snapshot: &Snapshot,
) -> bool {
    (tenant.owners.iter())
        .filter(|owner| owner.principal.names(user))
        .flat_map(|owner| &owner.cluster_roles)
        .flat_map(|role| snapshot.cluster_role(role).unwrap_or_default())
        .all(|rule| rule.resources.is_none() || held.iter().any(|held| is_same(rule, held)))
}

fn is_same(rule: &PolicyRule, held: &ResourceRule) -> bool {
    (&rule.verbs, &rule.api_groups, &rule.resources, &rule.resource_names)
        == (&held.verbs, &held.api_groups, &held.resources, &held.resource_names)
}
