//! Keeps a RuleStatus in each namespace that has rules, and tells where they cannot be rendered.

use std::{
    collections::HashMap,
    hash::Hasher,
    sync::{Mutex, MutexGuard, PoisonError},
};

use imbl::ordmap::DiffItem;
use k8s_openapi::jiff::Timestamp;
use kube::{
    Api, Client, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, PostParams, Preconditions},
};
use serde::Deserialize;
use serde_json::json;
use tenantgate_api::{
    EffectiveRule, MANAGED_RULE_STATUS, RuleReport, RuleStatus, Tenant, TenantStatus,
};
use tenantgate_filters::{
    index::{Change, NamespaceFacts, Snapshot, TenantFacts},
    labels,
    rules::Fault,
};

use super::{Failures, tenant::conditions};
use crate::{events::cut, feed::State, status_code};

const LONGEST_CAUSE: usize = 1024;

/// The feed has only their metadata. So each is read once for each version of it and of the rules
/// that it should show, and this remembers that pair.
#[derive(Default)]
pub struct RuleStatuses(Mutex<HashMap<String, (Option<String>, u64)>>);

struct Wanted<'a> {
    tenant: &'a str,
    rules: Vec<EffectiveRule>,
    problem: Option<String>,
}

impl RuleStatuses {
    pub async fn reconcile(&self, client: &Client, state: &State, name: &str) -> kube::Result<()> {
        let resource = ApiResource::erase::<RuleStatus>(&());
        // Untyped, so that one that cannot be read can still be repaired.
        let api = Api::<DynamicObject>::namespaced_with(client.clone(), name, &resource);
        let seen = state.rule_statuses.get(name);
        let confirmed = self.confirmed().remove(name);
        let namespace = state.snapshot.namespace(name);
        let outcome = match namespace.map(|it| (it, Wanted::of(it, &state.snapshot))) {
            Some((namespace, Some(wanted))) if !namespace.terminating => {
                let mut version = seen.and_then(|it| it.resource_version.clone());
                let hash = wanted.hash();
                if confirmed != Some((version.clone(), hash)) {
                    version = match wanted.write(&api, &resource).await {
                        // It has changed, and the feed will tell.
                        Err(error) if status_code(&error) == Some(409) => return Ok(()),
                        written => written?,
                    };
                }
                self.confirmed().insert(name.into(), (version, hash));
                return Ok(());
            }
            Some((_, None)) => {
                let is_ours = |it: &&kube::core::ObjectMeta| {
                    let manager = it.labels.as_ref().and_then(|all| all.get(labels::MANAGED_BY));
                    manager.is_some_and(|manager| manager == labels::CONTROLLER)
                };
                let Some(ours) = seen.map(|it| &**it).filter(is_ours) else { return Ok(()) };
                let this_one = Preconditions { uid: ours.uid.clone(), resource_version: None };
                let options = DeleteParams::default().preconditions(this_one);
                api.delete(MANAGED_RULE_STATUS, &options).await
            }
            _ => return Ok(()),
        };
        match outcome {
            Err(error) if !matches!(status_code(&error), Some(404 | 409)) => Err(error),
            _ => Ok(()),
        }
    }

    fn confirmed(&self) -> MutexGuard<'_, HashMap<String, (Option<String>, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The namespaces to revisit beside `changes`: those whose RuleStatus has changed, and those of a
/// changed Tenant with templates, which can read any part of it.
pub fn revisits<'a>(
    old: &State,
    new: &State,
    changes: impl IntoIterator<Item = &'a Change>,
) -> Vec<Change> {
    let mut names: Vec<_> = (old.rule_statuses.diff(&new.rule_statuses))
        .map(|item| match item {
            DiffItem::Add(name, _)
            | DiffItem::Remove(name, _)
            | DiffItem::Update { new: (name, _), .. } => name,
        })
        .collect();
    for change in changes {
        if let Change::Tenant(name) = change
            && let Some(tenant) = new.snapshot.tenant(name)
            && old.snapshot.tenant(name) != Some(tenant)
            && tenant.policy().has_templates()
        {
            names.extend(new.snapshot.namespaces_of(&tenant.reference).map(|it| &it.name));
        }
    }
    names.into_iter().cloned().map(Change::Namespace).collect()
}

/// Adds the namespaces where a template fails. They are rendered against the status that the Tenant
/// would have without failures: one that fed on its own report could be rewritten for ever.
pub fn with_rendering_failures(
    failures: &Failures,
    tenant: &TenantFacts,
    snapshot: &Snapshot,
    healthy: impl FnOnce() -> TenantStatus,
) -> Failures {
    let (mut failures, policy) = (failures.clone(), tenant.policy());
    if !policy.has_templates() {
        return failures;
    }
    let mut status = healthy();
    let of_spaces = status.spaces.iter_mut().flat_map(|space| &mut space.conditions);
    for condition in status.conditions.iter_mut().chain(of_spaces) {
        condition.last_transition_time.0 = Timestamp::UNIX_EPOCH;
    }
    let mut object = Tenant { status: Some(status), ..Tenant::clone(&tenant.object) };
    object.metadata.resource_version = Some("0".into());
    for namespace in snapshot.namespaces_of(&tenant.reference) {
        let broken = policy.select(&object, namespace).broken;
        let faults = broken.iter().flat_map(|broken| &broken.faults);
        if let Some(cause) = cause(faults.filter(|it| !policy.faults().any(|own| own == *it))) {
            failures.insert(namespace.name.clone(), cause);
        }
    }
    failures
}

impl<'a> Wanted<'a> {
    fn of(namespace: &NamespaceFacts, snapshot: &'a Snapshot) -> Option<Self> {
        let tenant = snapshot.tenant_of(namespace)?;
        let effective = tenant.policy().effective(&tenant.object, namespace);
        let rules: Vec<_> = (effective.rules.iter().map(|rule| &rule.spec))
            .filter(|rule| rule.enforce.is_some())
            .map(|it| EffectiveRule { audience: it.audience.clone(), enforce: it.enforce.clone() })
            .collect();
        let problem = cause(effective.broken.iter().flat_map(|broken| &broken.faults));
        let tenant = &tenant.reference.name;
        (!rules.is_empty() || problem.is_some()).then_some(Self { tenant, rules, problem })
    }

    fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(json!([self.tenant, self.rules, self.problem]).to_string().as_bytes());
        hasher.finish()
    }

    /// Writes only what differs, and returns the version that then holds what is wanted.
    async fn write(
        &self,
        api: &Api<DynamicObject>,
        resource: &ApiResource,
    ) -> kube::Result<Option<String>> {
        let (name, options) = (MANAGED_RULE_STATUS, PostParams::default());
        let stored = api.get_opt(name).await?;
        let blank = || DynamicObject::new(name, resource).data(json!({}));
        let mut object = stored.clone().unwrap_or_else(blank);
        let own = [(labels::MANAGED_BY, labels::CONTROLLER), (labels::TENANT, self.tenant)];
        object.labels_mut().extend(own.map(|(key, value)| (key.into(), value.into())));
        if Vec::deserialize(&object.data["spec"]).ok().as_ref() != Some(&self.rules) {
            object.data["spec"] = json!(self.rules);
        }
        object = match stored {
            None => api.create(&options, &object).await?,
            Some(stored) if stored != object => api.replace(name, &options, &object).await?,
            Some(stored) => stored,
        };

        let old = RuleReport::deserialize(&object.data["status"]).unwrap_or_default();
        let generation = object.metadata.generation;
        let mut conditions = conditions(&old.conditions, self.problem.clone(), false, generation);
        conditions.retain(|condition| condition.type_ == "Ready");
        let rules = self.rules.clone();
        let status = RuleReport { conditions, observed_generation: generation, rule: None, rules };
        if status != old {
            object.data["status"] = json!(status);
            object = api.replace_status(name, &options, &object).await?;
        }
        Ok(object.resource_version())
    }
}

fn cause<'a>(faults: impl Iterator<Item = &'a Fault>) -> Option<String> {
    let all: Vec<_> = faults.map(ToString::to_string).collect();
    (!all.is_empty()).then(|| cut(&all.join("; "), LONGEST_CAUSE))
}
