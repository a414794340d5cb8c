//! The ResourcePools, and which namespaces each selects.

use std::sync::Arc;

use imbl::{OrdMap, OrdSet};

use super::{Snapshot, differing};
use crate::quota::pool::Pool;

#[derive(Clone, Default)]
pub(super) struct Pools {
    all: OrdMap<String, Arc<Pool>>,
    namespaces: Links,
    by_namespace: Links,
}

/// With no empty set.
type Links = OrdMap<String, OrdSet<String>>;

impl Snapshot {
    pub fn pools(&self) -> &OrdMap<String, Arc<Pool>> {
        &self.pools.all
    }

    /// The names of the namespaces that each pool selects, where there are any.
    pub fn pool_namespaces(&self) -> &OrdMap<String, OrdSet<String>> {
        &self.pools.namespaces
    }

    /// Those that select the namespace, in order of name.
    pub fn pools_in<'a>(
        &'a self,
        namespace: &str,
    ) -> impl Iterator<Item = &'a Arc<Pool>> + use<'a> {
        let names = self.pools.by_namespace.get(namespace).into_iter().flatten();
        names.filter_map(|name| self.pools.all.get(name))
    }

    /// The pools that bear on a namespace which has begun to terminate since `old`, or has gone.
    pub fn pools_of_ending_namespaces<'a>(
        &'a self,
        old: &'a Self,
    ) -> impl Iterator<Item = &'a String> {
        let stage = |it: &Self, name: &str| it.namespace(name).map(|it| it.terminating);
        let has_ended = move |name: &&String| {
            stage(self, name) != Some(false) && stage(self, name) != stage(old, name)
        };
        differing(&old.namespaces, &self.namespaces).filter(has_ended).flat_map(move |name| {
            let bears = move |pool: &&Arc<Pool>| {
                old.namespace(name).is_some_and(|it| pool.selects(it))
                    || pool.grants.iter().any(|it| it.namespace == *name)
            };
            self.pools.all.values().filter(bears).map(|pool| &pool.name)
        })
    }

    /// Removes the pool when it is given `None`.
    pub fn set_pool(&mut self, name: &str, pool: Option<Pool>) {
        let before = self.pools.all.get(name).map(|it| &it.selectors);
        if before != pool.as_ref().map(|it| &it.selectors) {
            let selected =
                self.namespaces().filter(|it| pool.as_ref().is_some_and(|p| p.selects(it)));
            let selected = selected.map(|it| it.name.clone()).collect();
            relink(&mut self.pools.namespaces, &mut self.pools.by_namespace, name, selected);
        }
        match pool {
            Some(pool) => self.pools.all.insert(name.into(), Arc::new(pool)),
            None => self.pools.all.remove(name),
        };
    }

    pub(super) fn refresh_pools(&mut self, name: &str) {
        let namespace = self.namespace(name);
        let selecting =
            self.pools.all.iter().filter(|(_, it)| namespace.is_some_and(|n| it.selects(n)));
        let selecting = selecting.map(|(name, _)| name.clone()).collect();
        relink(&mut self.pools.by_namespace, &mut self.pools.namespaces, name, selecting);
    }
}

/// Links `key` to exactly `after`, in both directions.
fn relink(forth: &mut Links, back: &mut Links, key: &str, after: OrdSet<String>) {
    let before = forth.get(key).cloned().unwrap_or_default();
    if before == after {
        return;
    }
    for other in before.iter().filter(|it| !after.contains(*it)) {
        let keys = back.entry(other.clone()).or_default();
        keys.remove(key);
        if keys.is_empty() {
            back.remove(other);
        }
    }
    for other in after.iter().filter(|it| !before.contains(*it)) {
        back.entry(other.clone()).or_default().insert(key.into());
    }
    match after.is_empty() {
        true => forth.remove(key),
        false => forth.insert(key.into(), after),
    };
}
