//! The quotas, and which namespaces each reaches.

use std::sync::Arc;

use imbl::{OrdMap, OrdSet};

use super::{NamespaceFacts, Snapshot};
use crate::quota::{Quota, QuotaId, Reach};

#[derive(Clone, Default)]
pub(super) struct Quotas {
    all: OrdMap<QuotaId, Arc<Quota>>,
    /// By the Tenant or the namespace that it names, with `""` for those that select by label.
    by_anchor: OrdMap<String, OrdSet<QuotaId>>,
    namespaces: OrdMap<QuotaId, OrdSet<String>>,
    by_namespace: OrdMap<String, OrdSet<QuotaId>>,
    ledger_namespace: Option<Arc<str>>,
}

impl Snapshot {
    pub fn quotas(&self) -> &OrdMap<QuotaId, Arc<Quota>> {
        &self.quotas.all
    }

    /// The names of the namespaces that each quota reaches.
    pub fn quota_namespaces(&self) -> &OrdMap<QuotaId, OrdSet<String>> {
        &self.quotas.namespaces
    }

    /// In order of id. The namespace may be newer than the snapshot.
    pub fn quotas_in(&self, namespace: &NamespaceFacts) -> Vec<&Arc<Quota>> {
        let is_known = self.namespace(&namespace.name).is_some_and(|it| {
            std::ptr::eq(&**it, namespace)
                || (&it.tenant, &it.labels) == (&namespace.tenant, &namespace.labels)
        });
        if !is_known {
            return self.quotas.reaching(namespace);
        }
        let ids = self.quotas.by_namespace.get(&namespace.name).into_iter().flatten();
        ids.filter_map(|id| self.quotas.all.get(id)).collect()
    }

    /// Where the ledgers are. `None` with no cluster.
    pub fn ledger_namespace(&self) -> Option<&str> {
        self.quotas.ledger_namespace.as_deref()
    }

    pub fn set_ledger_namespace(&mut self, namespace: &str) {
        self.quotas.ledger_namespace = Some(namespace.into());
    }

    /// Removes the quota when it is given `None`.
    pub fn set_quota(&mut self, id: &QuotaId, quota: Option<Quota>) {
        let old = self.quotas.all.get(id).cloned();
        if old.as_deref() == quota.as_ref() {
            return;
        }
        let [before, after] = [old.as_deref(), quota.as_ref()].map(|it| it.map(|it| &it.reach));
        if before != after {
            let reached = after.map(|reach| self.reached_by(reach));
            self.quotas.move_reach(id, [before, after], reached);
        }
        match quota {
            Some(quota) => self.quotas.all.insert(id.clone(), Arc::new(quota)),
            None => self.quotas.all.remove(id),
        };
    }

    /// Replaces the quotas that a Tenant sets itself.
    pub fn set_tenant_quotas(&mut self, tenant: &str, quotas: Vec<Quota>) {
        let former = self.quotas.by_anchor.get(tenant).cloned().unwrap_or_default();
        let is_gone = |id: &&QuotaId| {
            id.object() == ("Tenant", None, tenant) && !quotas.iter().any(|it| it.id == **id)
        };
        former.iter().filter(is_gone).for_each(|id| self.set_quota(id, None));
        quotas.into_iter().for_each(|quota| self.set_quota(&quota.id.clone(), Some(quota)));
    }

    pub(super) fn refresh_quotas(&mut self, name: &str) {
        let reaching = self.namespace(name).map(|it| self.quotas.reaching(it)).unwrap_or_default();
        let after: OrdSet<_> = reaching.into_iter().map(|it| it.id.clone()).collect();
        let before = self.quotas.by_namespace.get(name).cloned().unwrap_or_default();
        for id in before.iter().filter(|id| !after.contains(*id)) {
            self.quotas.link(id, name, false);
        }
        for id in after.iter().filter(|id| !before.contains(*id)) {
            self.quotas.link(id, name, true);
        }
    }

    fn reached_by(&self, reach: &Reach) -> OrdSet<String> {
        let name = |namespace: &Arc<NamespaceFacts>| namespace.name.clone();
        match reach {
            Reach::Tenant(tenant) => self.namespaces_of(tenant).map(name).collect(),
            Reach::Namespace(own) => self.namespace(own).map(name).into_iter().collect(),
            Reach::Selected(_) => {
                self.namespaces().filter(|it| reach.holds(it)).map(name).collect()
            }
        }
    }
}

impl Quotas {
    fn reaching(&self, namespace: &NamespaceFacts) -> Vec<&Arc<Quota>> {
        let tenant = namespace.tenant.as_ref().map(|it| it.name.as_str());
        let anchors = ["", &namespace.name].into_iter().chain(tenant);
        let ids = anchors.filter_map(|anchor| self.by_anchor.get(anchor)).flatten();
        let mut found: Vec<_> =
            ids.filter_map(|id| self.all.get(id)).filter(|it| it.reach.holds(namespace)).collect();
        found.sort_by_key(|it| &it.id);
        found.dedup_by_key(|it| &it.id);
        found
    }

    fn move_reach(
        &mut self,
        id: &QuotaId,
        [before, after]: [Option<&Reach>; 2],
        reached: Option<OrdSet<String>>,
    ) {
        for (reach, is_linked) in [(before, false), (after, true)] {
            let anchor = match reach {
                None => continue,
                Some(Reach::Tenant(tenant)) => &tenant.name,
                Some(Reach::Namespace(name)) => name,
                Some(Reach::Selected(_)) => "",
            };
            toggle(&mut self.by_anchor, anchor, id, is_linked);
        }
        for name in self.namespaces.remove(id).iter().flatten() {
            toggle(&mut self.by_namespace, name, id, false);
        }
        if let Some(reached) = reached {
            reached.iter().for_each(|name| toggle(&mut self.by_namespace, name, id, true));
            self.namespaces.insert(id.clone(), reached);
        }
    }

    fn link(&mut self, id: &QuotaId, namespace: &str, is_linked: bool) {
        toggle(&mut self.by_namespace, namespace, id, is_linked);
        let reached = self.namespaces.entry(id.clone()).or_default();
        match is_linked {
            true => reached.insert(namespace.into()),
            false => reached.remove(namespace),
        };
    }
}

fn toggle(map: &mut OrdMap<String, OrdSet<QuotaId>>, key: &str, id: &QuotaId, is_linked: bool) {
    let ids = map.entry(key.into()).or_default();
    match is_linked {
        true => ids.insert(id.clone()),
        false => ids.remove(id),
    };
    if ids.is_empty() {
        map.remove(key);
    }
}
