//! Visits one target: reads, renders, and applies the items that have changed.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};
use kube::Client;
use tenantgate_api::{ItemStatus, ProcessedItem};
use tenantgate_filters::replication::{
    Address, Claim, Item, Live, Rendered, Replication, Target, render,
};

use super::{
    Shared,
    memory::{Applied, Grounds, Memory, Visit},
    objects,
    reads::{Answers, Reader},
    signals::Inbox,
};
use crate::{describe, discovery::kinds::Kind, feed::State, status_code};

/// An object may come or go between our look at it and our write.
const ATTEMPTS: usize = 3;

pub struct Pass<'a> {
    pub shared: &'a Shared,
    pub replication: &'a Arc<Replication>,
    pub state: &'a State,
    pub inbox: &'a Arc<Inbox>,
    pub memory: &'a Memory,
    /// With the replication's rights.
    pub client: Client,
    pub answers: Answers,
    /// The field managers of targets that are gone.
    pub departed: HashSet<String>,
    /// How many more records the status takes.
    pub room: AtomicUsize,
}

/// An item's record, and what to remember if it was applied.
pub type Outcome = (ProcessedItem, Option<Applied>);

impl Pass<'_> {
    pub async fn visit(&self, target: &Target) -> (Visit, Vec<Outcome>) {
        let mut visit = Visit {
            grounds: Grounds::of(target, self.replication),
            retry: self.memory.visit(target).map(|visit| visit.retry).unwrap_or_default(),
            wanted: Default::default(),
            reads: Vec::new(),
            problems: Vec::new(),
            unread: Vec::new(),
            is_crowded_out: false,
            is_stale: false,
        };
        let Rendered { items, problems, .. } = match self.render(target, &mut visit).await {
            Ok(rendered) => rendered,
            Err(problem) => {
                visit.problems.push(problem);
                Rendered::default()
            }
        };
        visit.problems.extend(problems);

        // What others are made in, or of, comes first.
        let mut items = Vec::from_iter(items.into_values());
        items.sort_by_key(|it| {
            !matches!(&*it.address.kind, "Namespace" | "CustomResourceDefinition")
        });
        let mut outcomes = Vec::new();
        for item in items {
            visit.wanted.insert(item.address.clone());
            let take = |room: usize| room.checked_sub(item.address.weight());
            match self.memory.records.get(&item.address) {
                None if self.room.fetch_update(Relaxed, Relaxed, take).is_err() => {
                    visit.is_crowded_out = true
                }
                // Applying the rest would take away the fields of the part that has failed.
                Some(record) if !visit.problems.is_empty() && item.has_lost_parts(record) => {}
                _ => outcomes.push(self.keep(&item).await),
            }
        }
        let has_failed = !visit.problems.is_empty()
            || visit.is_crowded_out
            || outcomes.iter().any(|(_, applied)| applied.is_none());
        let namespace = target.namespace.as_ref().map(|it| it.name.as_str());
        visit.retry = visit.retry.after(has_failed, namespace, self.state);
        (visit, outcomes)
    }

    async fn render(&self, target: &Target, visit: &mut Visit) -> Result<Rendered, String> {
        if let Some(tenant) = target.tenant.as_ref().filter(|tenant| !tenant.readable) {
            return Err(format!("Tenant {:?} cannot be read", tenant.reference.name));
        }
        let (mut reader, mut rendered) =
            (Reader { pass: self, target, visit, bytes: 0 }, Rendered::default());
        for (position, block) in self.replication.spec()?.resources.iter().enumerate() {
            match target.gets(block) {
                Ok(is_selected) if !is_selected || !rendered.has_room() => continue,
                Ok(_) => {}
                Err(cause) => {
                    reader.visit.problems.push(format!("block {position}: {cause}"));
                    continue;
                }
            }
            let inputs = reader.inputs(position, block).await;
            let (block, target) = (block.clone(), target.clone());
            // Templates can take a while, and this thread also serves requests.
            let rendering = tokio::task::spawn_blocking(move || {
                render((position, &block), inputs, &target, &mut rendered);
                rendered
            });
            rendered = rendering.await.map_err(|error| error.to_string())?;
        }
        Ok(rendered)
    }

    async fn keep(&self, item: &Item) -> Outcome {
        let before = self.memory.records.get(&item.address).map(|it| it.status.clone());
        let mut status = ItemStatus { r#type: "Ready".into(), ..before.unwrap_or_default() };
        let outcome = self.apply(item, &mut status).await;
        (status.status, status.message) = match &outcome {
            Ok(_) => ("True".into(), String::new()),
            Err(cause) => {
                ("False".into(), format!("apply failed for item {}: {cause}", item.origin))
            }
        };
        let Address { tenant, namespace, group, kind, name } = item.address.clone();
        let (version, origin) = (item.version.clone(), item.origin.clone());
        (
            ProcessedItem { group, version, kind, name, namespace, tenant, origin, status },
            outcome.ok(),
        )
    }

    async fn apply(&self, item: &Item, status: &mut ItemStatus) -> Result<Applied, String> {
        let Address { group, kind, namespace, .. } = &item.address;
        let found = self.shared.kinds.find(group, Some(&item.version), kind).await?;
        let kind = found.ok_or_else(|| {
            format!("the cluster has no kind {kind} in {}", item.object["apiVersion"])
        })?;
        status.cluster_scoped = !kind.namespaced;
        let place = kind.namespaced.then_some(namespace.as_str());
        if place == Some("") {
            return Err(format!("a {} needs a metadata.namespace in this scope", kind.name));
        } else if !self.replication.reaches(place, &self.state.snapshot) {
            return Err(format!(
                "a TenantResource keeps objects in its Tenant's namespaces alone, so the \
                 cluster-scoped kind {} is not allowed",
                kind.name
            ));
        }
        self.shared.signals.subscribe(self.inbox, &kind, namespace).await;

        let mut hasher = DefaultHasher::new();
        item.object.to_string().hash(&mut hasher);
        let content = hasher.finish();
        if let Some(applied) =
            self.memory.applied.get(&item.address).filter(|it| it.content == content)
        {
            return Ok(applied.clone());
        }
        let is_new = self.memory.contents.get(&item.address) != Some(&content);
        let stored = self.write(item, &kind, is_new, status).await?;
        let fingerprint = stored.fingerprint(&self.replication.manager(&item.address));
        Ok(Applied {
            content,
            fingerprint,
            uid: stored.uid,
            version: stored.resource_version,
            is_touched: false,
        })
    }

    async fn write(
        &self,
        item: &Item,
        kind: &Kind,
        is_new: bool,
        status: &mut ItemStatus,
    ) -> Result<Live, String> {
        let (replication, client) = (self.replication, &self.client);
        let path = kind.object_path(&item.address.namespace, &item.address.name);
        let place = kind.namespaced.then_some(item.address.namespace.as_str());
        let (manager, mut attempts) = (replication.manager(&item.address), 0);
        loop {
            attempts += 1;
            let clients = [client, &self.shared.client];
            let live = objects::inherited(clients, &path, replication, &item.address).await;
            let live = live.map_err(|error| describe(&error))?;
            let claim = replication.claim(live.as_ref(), &item.address, status.created)?;
            let object = replication.applied(item, place, claim, live.as_ref());
            let mut answer = objects::apply(client, &path, &object, &manager, false).await;
            let rivals = answer.as_ref().err().map(objects::rivals).unwrap_or_default();
            let has_rivals = !rivals.is_empty();
            // Targets that share a field could never change it if each waited for the others.
            // If they go on to disagree, the one that loses it has nothing new, and reports that.
            let goes_first = is_new
                && (live.as_ref().is_some_and(|live| live.fingerprint(&manager).is_some())
                    || replication.spec()?.settings.force);
            let gives_way = |rival: &&str| match replication.is_own_manager(rival) {
                true => goes_first || self.departed.contains(*rival),
                false => replication.overrides(claim, rival),
            };
            if has_rivals && rivals.iter().all(gives_way) {
                answer = objects::apply(client, &path, &object, &manager, true).await;
            }
            match answer {
                Ok(stored) => {
                    status.created = claim == Claim::Created;
                    if live.is_none_or(|live| live.resource_version != stored.resource_version)
                        || status.last_apply.is_none()
                    {
                        status.last_apply = Some(Time(Timestamp::now()));
                    }
                    return Ok(stored);
                }
                Err(error)
                    if status_code(&error) == Some(409) && !has_rivals && attempts < ATTEMPTS => {}
                Err(error) => return Err(describe(&error)),
            }
        }
    }
}
