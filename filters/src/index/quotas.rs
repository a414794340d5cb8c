//! The quotas, and which namespaces each reaches.

use std::sync::Arc;

use imbl::{OrdMap, OrdSet};

use super::{NamespaceFacts, Snapshot};
use crate::{
    labels::TENANT,
    quota::{Quota, QuotaId, Reach},
};

#[derive(Clone, Default)]
pub(super) struct Quotas {
    all: OrdMap<QuotaId, Arc<Quota>>,
    /// By the Tenant, the namespace or the value of the Tenant label that it names, or else `""`.
    by_anchor: OrdMap<String, OrdSet<QuotaId>>,
    /// The namespaces by the value of their Tenant label.
    labelled: OrdMap<String, OrdSet<String>>,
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

    pub(super) fn refresh_quotas(&mut self, name: &str, old: Option<&NamespaceFacts>) {
        let new = self.namespace(name).cloned();
        let values = [old, new.as_deref()].map(|it| it.and_then(|it| it.labels.get(TENANT)));
        if values[0] != values[1] {
            for (value, is_linked) in values.into_iter().zip([false, true]) {
                if let Some(value) = value {
                    toggle(&mut self.quotas.labelled, value, &name.to_owned(), is_linked);
                }
            }
        }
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
            Reach::Selected(_) => match required_label(reach) {
                Some(value) => {
                    let names = self.quotas.labelled.get(value).into_iter().flatten();
                    let labelled = names.filter_map(|it| self.namespace(it));
                    labelled.filter(|it| reach.holds(it)).map(name).collect()
                }
                None => self.namespaces().filter(|it| reach.holds(it)).map(name).collect(),
            },
        }
    }
}

impl Quotas {
    fn reaching(&self, namespace: &NamespaceFacts) -> Vec<&Arc<Quota>> {
        let tenant = namespace.tenant.as_ref().map(|it| it.name.as_str());
        let label =
            namespace.labels.get(TENANT).map(String::as_str).filter(|it| Some(*it) != tenant);
        let anchors = ["", &namespace.name].into_iter().chain(tenant).chain(label);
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
                Some(selected) => required_label(selected).unwrap_or_default(),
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

/// The one value of the Tenant label that every selector asks for, as those of a rule's quota do.
fn required_label(reach: &Reach) -> Option<&str> {
    let Reach::Selected(any) = reach else { return None };
    let mut values = any.iter().map(|(written, _)| written.match_labels.as_ref()?.get(TENANT));
    let first = values.next()??;
    values.all(|it| it == Some(first)).then_some(first.as_str())
}

fn toggle<T: Clone + Ord>(map: &mut OrdMap<String, OrdSet<T>>, key: &str, id: &T, is_linked: bool) {
    let ids = map.entry(key.into()).or_default();
    match is_linked {
        true => ids.insert(id.clone()),
        false => ids.remove(id),
    };
    if ids.is_empty() {
        map.remove(key);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{fixtures::Cluster, quota::custom::compile};

    #[test]
    fn a_quota_is_anchored_by_the_tenant_label_and_follows_it() {
        let of = |tenant| json!({"matchLabels": {TENANT: tenant}});
        for (selectors, anchor, before, after) in [
            (json!([of("oak")]), "oak", "a", "b"),
            (json!([of("oak"), of("oak")]), "oak", "a", "b"),
            (json!([{"matchLabels": {TENANT: "oak", "x": "y"}}]), "oak", "", ""),
            (json!([of("oak"), of("elm")]), "", "ab", "b"),
            (json!([of("oak"), {}]), "", "ab", "ab"),
        ] {
            let id = QuotaId::GlobalCustom("q".into());
            let quota = compile(id.clone(), "", &json!({"namespaceSelectors": selectors}));
            let reached = |it: &Cluster| -> String {
                it.0.quota_namespaces()[&id].iter().map(String::as_str).collect()
            };
            let mut cluster = (Cluster::default().namespace("a", None).namespace("b", None))
                .labelled("a", json!({TENANT: "oak"}))
                .labelled("b", json!({TENANT: "elm"}));
            cluster.0.set_quota(&id, Some(quota.clone()));
            assert_eq!(Vec::from_iter(cluster.0.quotas.by_anchor.keys()), [anchor]);
            assert_eq!(reached(&cluster), before, "{selectors}");

            let mut cluster =
                cluster.labelled("a", json!({})).labelled("b", json!({TENANT: "oak"}));
            assert_eq!(reached(&cluster), after, "{selectors}");
            cluster.0.set_quota(&id, None);
            cluster.0.set_quota(&id, Some(quota));
            assert_eq!(reached(&cluster), after, "{selectors}");
        }
    }
}
