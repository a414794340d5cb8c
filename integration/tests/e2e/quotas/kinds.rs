//! Each way to limit the Leases and the Pods of a Tenant, and what the cluster says of it.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, wait_until};

use super::{API, items, leases, manifest, merge, post, wait_ready};
use crate::tenancy::{NAMESPACES, Tenant};

pub const LIMIT: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    TenantScope,
    GlobalResource,
    Rule,
    GlobalCustom,
    Custom,
    Annotation,
}

/// A Tenant whose namespaces are under one kind of quota.
pub struct Limited {
    pub kind: Kind,
    pub tenant: Tenant,
    pub namespaces: Vec<String>,
    admin: Actor,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::TenantScope,
        Self::GlobalResource,
        Self::Rule,
        Self::GlobalCustom,
        Self::Custom,
        Self::Annotation,
    ];

    /// Whether each namespace has a ResourceQuota for it, by which the API server may refuse first.
    pub fn is_native(self) -> bool {
        matches!(self, Self::TenantScope | Self::GlobalResource | Self::Rule)
    }
}

impl Limited {
    /// Returns once the quota is in force.
    pub fn new(kind: Kind, control_plane: &ControlPlane, gate: &Gate) -> Self {
        let tenant = Tenant::builder("burst").control_plane(control_plane).gate(gate).create();
        let count = if kind == Kind::Custom { 1 } else { 4 };
        let namespaces = (0..count).map(|it| tenant.namespace(&it.to_string())).collect();
        let limited = Self { kind, tenant, namespaces, admin: control_plane.admin().clone() };
        wait_ready(&limited.admin, &limited.impose());
        limited.wait_for_room();
        limited
    }

    pub fn namespace(&self, number: usize) -> &str {
        &self.namespaces[number % self.namespaces.len()]
    }

    pub fn stored(&self, collection: fn(&str) -> String) -> Vec<Value> {
        self.namespaces.iter().flat_map(|it| items(&self.admin, &collection(it))).collect()
    }

    /// Deletes the Leases, and waits until the whole limit is free again.
    pub fn clear(&self) {
        for namespace in &self.namespaces {
            self.admin.request("DELETE", &leases(namespace)).send().ok();
        }
        self.wait_for_room();
    }

    /// Lets two minutes pass for the reservations. Says how many there were.
    pub fn expire_reservations(&self) -> usize {
        wait_until("the reservations are backdated", || {
            let mut count = 0;
            for mut ledger in self.ledgers() {
                let Some(all) = ledger["status"]["reservations"].as_array_mut() else { continue };
                all.iter_mut().for_each(|it| it["expiresAt"] = "2001-01-01T00:00:00Z".into());
                count += all.len();
                let name = ledger["metadata"]["name"].as_str().unwrap();
                let path = format!("{}/{name}/status", ledgers());
                self.admin.request("PUT", &path).json(&ledger).send().result()?;
            }
            anyhow::Ok(count)
        })
    }

    /// Returns the path of the object whose condition says that it is in force.
    fn impose(&self) -> String {
        let (name, limit) = (&self.tenant.name, LIMIT.to_string());
        let hard = json!({"count/leases.coordination.k8s.io": limit, "pods": limit});
        let selectors = json!([{"matchLabels": {"capsule.clastix.io/tenant": name}}]);
        let sources = json!([
            {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "op": "count"},
            {"apiVersion": "v1", "kind": "Pod", "op": "count"},
        ]);
        let create = |collection: &str, kind, spec| {
            post(&self.admin, &format!("{API}/{collection}"), &manifest(kind, name, spec)).ok();
            format!("{API}/{collection}/{name}")
        };
        match self.kind {
            Kind::TenantScope => {
                let quotas = json!({"scope": "Tenant", "items": [{"hard": hard}]});
                self.tenant.patch(json!({"resourceQuotas": quotas}));
                self.tenant.path()
            }
            Kind::GlobalResource => {
                let spec = json!({"namespaceSelectors": selectors, "quota": {"hard": hard}});
                create("globalresourcequotas", "GlobalResourceQuota", spec)
            }
            Kind::Rule => {
                self.tenant.patch(json!({"rules": [{"quota": [{"name": "all", "hard": hard}]}]}));
                format!("{API}/globalresourcequotas/{name}-all")
            }
            Kind::GlobalCustom => {
                let spec =
                    json!({"namespaceSelectors": selectors, "limit": limit, "sources": sources});
                create("globalcustomquotas", "GlobalCustomQuota", spec)
            }
            Kind::Custom => {
                let collection = format!("namespaces/{}/customquotas", self.namespace(0));
                create(&collection, "CustomQuota", json!({"limit": limit, "sources": sources}))
            }
            Kind::Annotation => {
                let annotations = json!({
                    "quota.resources.capsule.clastix.io/leases.coordination.k8s.io_v1": limit,
                    "quota.resources.capsule.clastix.io/pods_v1": limit,
                });
                let patch = json!({"metadata": {"annotations": annotations}});
                merge(&self.admin, &self.tenant.path(), &patch).ok();
                self.tenant.path()
            }
        }
    }

    fn wait_for_room(&self) {
        let is_all = |amounts: &Value, amount: usize| {
            let amount = amount.to_string();
            amounts.as_object().is_some_and(|all| all.values().all(|it| *it == amount))
        };
        wait_until(&format!("nothing is used under {:?}", self.kind), || {
            let ledgers = self.ledgers();
            let is_empty = |it: &Value| {
                let account = &it["status"]["account"];
                is_all(&account["used"], 0)
                    && account["namespaces"] == json!(self.namespaces)
                    && it["status"]["reservations"].is_null()
            };
            let count = if self.kind == Kind::Annotation { 2 } else { 1 };
            anyhow::ensure!(
                ledgers.len() == count && ledgers.iter().all(is_empty),
                "{}",
                json!(ledgers)
            );
            Ok(())
        });
        for namespace in self.namespaces.iter().filter(|_| self.kind.is_native()) {
            wait_until("the namespace's ResourceQuota has the room too", || {
                let all = items(&self.admin, &format!("{NAMESPACES}/{namespace}/resourcequotas"));
                let status = all.first().map_or(&Value::Null, |it| &it["status"]);
                anyhow::ensure!(
                    is_all(&status["hard"], LIMIT) && is_all(&status["used"], 0),
                    "{status}"
                );
                Ok(())
            });
        }
    }

    fn ledgers(&self) -> Vec<Value> {
        let name = &self.tenant.name;
        let targets = [json!(name), json!(format!("{name}-all"))];
        let mut all = items(&self.admin, &ledgers());
        all.retain(|it| targets.contains(&it["spec"]["targetRef"]["name"]));
        all
    }
}

fn ledgers() -> String {
    format!("{API}/namespaces/capsule-system/quantityledgers")
}
