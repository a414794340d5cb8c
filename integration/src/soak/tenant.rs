//! The model of one Tenant, and the changes in its life. Only one lane touches it, so the model is
//! exact. Each change returns once both replicas have caught up with it.

use std::time::Instant;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};

use super::answer::{Objects, between, delete, expect, get, list, merge, post, seen};
use super::stage::{LONGEST_LAG, REPLICAS, Stage, User};
use super::watch::Watcher;
use crate::wait_within;

pub const NAMESPACES: &str = "/api/v1/namespaces";
/// Secrets are the objects that are listed and watched, because no controller adds any.
pub const SECRETS: &str = "/api/v1/secrets";

pub struct Tenant<'a> {
    pub stage: &'a Stage,
    pub random: Rng,
    pub name: String,
    pub owner: User,
    /// Counts the edits of the spec, from 1. The registry and the limits follow from it.
    pub edition: usize,
    pub view: View,
    /// The paths of the Leases that count against its quota.
    pub leases: Vec<String>,
    pub watcher: Watcher,
}

/// All that the owner sees.
#[derive(Clone, Default)]
pub struct View {
    pub namespaces: Vec<String>,
    pub secrets: Objects,
}

impl<'a> Tenant<'a> {
    pub fn create(stage: &'a Stage, random: Rng, name: String, owner: User) -> Result<Self> {
        let (view, leases, watcher) = (View::default(), Vec::new(), Watcher::new());
        let mut tenant = Self { stage, random, name, owner, edition: 1, view, leases, watcher };
        expect(post(stage.admin(), TENANTS, &tenant.manifest())?, (201, ""))?;
        tenant.await_spec()?;
        tenant.fill_namespace_quota()?;
        Ok(tenant)
    }

    /// Gives it to `heir`, with another registry and higher limits.
    pub fn hand_over(&mut self, heir: User) -> Result<()> {
        let former = std::mem::replace(&mut self.owner, heir);
        self.edition += 1;
        expect(merge(self.stage.admin(), &self.path(), &self.manifest())?, (200, ""))?;
        self.await_spec()?;
        self.await_view(&self.owner, &View::default(), &self.view)?;
        self.await_view(&former, &self.view, &View::default())?;
        for actor in &former.through {
            let path = format!("{NAMESPACES}/{}/serviceaccounts/default", self.view.namespaces[0]);
            self.stage.await_lag("the former owner is shut out", || {
                seen(&get(actor, &path)?, (404, ""), &[(200, "")])
            })?;
        }
        self.watcher = Watcher::new();
        Ok(())
    }

    /// Creates namespaces until one is refused.
    pub fn fill_namespace_quota(&mut self) -> Result<()> {
        loop {
            let name = format!("{}-{}", self.name, self.view.namespaces.len());
            let (replica, namespace) = (self.any_replica(), json!({"metadata": {"name": name}}));
            let reply = post(&self.owner.through[replica], NAMESPACES, &namespace)?;
            if self.view.namespaces.len() == self.limit() {
                expect(reply, (403, "quota"))?;
                self.await_ready()?;
                self.watcher.access_changed = Instant::now();
                return Ok(());
            }
            expect(reply, (201, ""))?;
            let before = self.view.clone();
            self.view.namespaces.push(name.clone());
            // The replica that made a namespace promises that it can be used at once.
            self.put_secret(replica, &name, "first")?;
            self.await_view(&self.owner, &before, &self.view)?;
            wait_within(LONGEST_LAG, "Kubernetes has made the ServiceAccount for Pods", || {
                let path = format!("{NAMESPACES}/{name}/serviceaccounts/default");
                get(self.stage.admin(), &path)?.result()
            })?;
        }
    }

    /// The owner deletes one namespace, and the rest go with the Tenant.
    pub fn delete(mut self) -> Result<()> {
        let (replica, namespace) = (self.any_replica(), self.any_namespace());
        delete(&self.owner.through[replica], &format!("{NAMESPACES}/{namespace}"))?;
        delete(self.stage.admin(), &self.path())?;
        wait_within(LONGEST_LAG, "the Tenant is gone", || {
            expect(get(self.stage.admin(), &self.path())?, (404, ""))
        })?;
        self.await_view(&self.owner, &self.view, &View::default())
    }

    /// The only one that its rule allows.
    pub fn registry(&self) -> String {
        format!("{}-{}.example", self.name, self.edition)
    }

    /// Of namespaces, and of Leases across them.
    pub fn limit(&self) -> usize {
        self.edition + 1
    }

    pub fn any_replica(&mut self) -> usize {
        self.random.usize(..REPLICAS)
    }

    pub fn any_namespace(&mut self) -> String {
        self.view.namespaces[self.random.usize(..self.view.namespaces.len())].clone()
    }

    fn path(&self) -> String {
        format!("{TENANTS}/{}", self.name)
    }

    fn manifest(&self) -> Value {
        let workloads = json!({"registries": [{"exact": [self.registry()]}]});
        let hard = json!({"count/leases.coordination.k8s.io": self.limit().to_string()});
        json!({
            "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
            "metadata": {"name": self.name},
            "spec": {
                "owners": [{"kind": "User", "name": self.owner.name}],
                "namespaceOptions": {"quota": self.limit()},
                "resourceQuotas": {"scope": "Tenant", "items": [{"hard": hard}]},
                "rules": [{"enforce": {"action": "allow", "workloads": workloads}}],
            },
        })
    }

    /// Every edit names a new owner, so a replica that shows them the Tenant has all of it.
    fn await_spec(&self) -> Result<()> {
        for actor in &self.owner.through {
            self.stage.await_lag("the owner sees the Tenant", || {
                seen(&get(actor, &self.path())?, (200, &self.registry()), &[(404, "")])
            })?;
        }
        self.await_ready()
    }

    fn await_ready(&self) -> Result<()> {
        wait_within(LONGEST_LAG, "the Tenant is Ready", || {
            let tenant = expect(get(self.stage.admin(), &self.path())?, (200, ""))?;
            let status = &tenant["status"];
            let mut conditions = status["conditions"].as_array().into_iter().flatten();
            ensure!(
                conditions.any(|it| it["type"] == "Ready" && it["status"] == "True")
                    && status["observedGeneration"] == tenant["metadata"]["generation"]
                    && status["size"].as_u64().unwrap_or(0) == self.view.namespaces.len() as u64,
                "{status}"
            );
            Ok(())
        })
    }

    fn await_view(&self, user: &User, before: &View, after: &View) -> Result<()> {
        for actor in user.through.chunks(1) {
            for (path, before, after) in [
                (NAMESPACES, &before.namespace_objects(), &after.namespace_objects()),
                (SECRETS, &before.secrets, &after.secrets),
            ] {
                self.stage.await_lag(&format!("{path} is current for {}", user.name), || {
                    between(&list(actor, path, 0)?.0, before, after)
                })?;
            }
        }
        Ok(())
    }
}

impl View {
    pub fn namespace_objects(&self) -> Objects {
        self.namespaces.iter().map(|name| (format!("/{name}"), String::new())).collect()
    }
}

const TENANTS: &str = "/apis/capsule.clastix.io/v1beta2/tenants";
