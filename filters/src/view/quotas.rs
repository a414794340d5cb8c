//! The pools and global quotas that select only namespaces which a user sees.
//!
//! The status of any other would name namespaces that are hidden. One that selects no namespace is
//! nobody's, so it is shown to nobody.

use std::collections::{BTreeMap, BTreeSet};

use imbl::OrdSet;

use super::{
    grants::Right,
    kinds::{GLOBAL_CUSTOM_QUOTAS, GLOBAL_RESOURCE_QUOTAS, POOLS},
};
use crate::{index::Snapshot, quota::QuotaId};

pub(super) fn within<'a>(
    seen: &BTreeSet<&str>,
    snapshot: &'a Snapshot,
) -> impl Iterator<Item = Right<'a>> {
    let (mut met, mut pools) = (BTreeMap::new(), BTreeMap::new());
    for namespace in seen.iter().filter_map(|name| snapshot.namespace(name)) {
        pools.extend(snapshot.pools_in(&namespace.name).map(|pool| (&pool.name, pool)));
        for quota in snapshot.quotas_in(namespace) {
            let key = match &quota.id {
                QuotaId::GlobalCustom(name) => (GLOBAL_CUSTOM_QUOTAS, name.as_str()),
                QuotaId::GlobalResource(name) => (GLOBAL_RESOURCE_QUOTAS, name.as_str()),
                _ => continue,
            };
            met.insert(key, (quota.uid.as_str(), snapshot.quota_namespaces().get(&quota.id)));
        }
    }
    for pool in pools.into_values() {
        // Its status can still name namespaces that it has ceased to select.
        let listed = pool.object.status.iter().flat_map(|it| &it.namespaces);
        let listed = listed.filter(|name| snapshot.namespace(name).is_some());
        let mut named = pool.grants.iter().map(|it| &it.namespace).chain(listed);
        if named.all(|name| seen.contains(name.as_str())) {
            let selected = snapshot.pool_namespaces().get(&pool.name);
            met.insert((POOLS, pool.name.as_str()), (pool.uid.as_str(), selected));
        }
    }
    let is_seen = |all: &OrdSet<String>| all.iter().all(|name| seen.contains(name.as_str()));
    met.retain(|_, (_, selected)| selected.is_some_and(is_seen));
    met.into_iter().map(|((kind, name), (uid, _))| Right::Quota { kind, name, uid })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        fixtures::{Cluster, user},
        view::{Basis, View, explain},
    };

    #[test]
    fn a_pool_is_seen_while_all_of_its_namespaces_are() {
        let of = |team| json!({"selectors": [{"matchLabels": {"team": team}}], "quota": {}});
        let elm = json!({"owners": [{"kind": "User", "name": "owner"}]});
        let granted = |it: &str| json!({"claims": {it: [{"name": "c", "namespace": it, "uid": "c", "claims": {}}]}});
        let cluster = (Cluster::oak(json!({})).tenant("elm", elm))
            .pool("ours", of("a"), granted("oak-web"))
            .pool("lingering", of("a"), granted("tools"))
            .pool("stale", of("a"), json!({"namespaces": ["tools"]}))
            .pool("empty", of("b"), Value::Null)
            .namespace("elm-web", Some("elm"))
            .namespace("tools", None)
            .labelled("oak-web", json!({"team": "a"}))
            .labelled("elm-web", json!({"team": "a"}))
            .pool("all", json!({"selectors": [{}], "quota": {}}), Value::Null);
        let names = |view: &View| {
            let sight = view.sight(POOLS.group, POOLS.plural).unwrap();
            Vec::from_iter(sight.names().unwrap().clone())
        };
        let owner = user("owner", &[]);
        assert_eq!(names(&View::of(&owner, &cluster.0)), ["ours"]);
        let (basis, part) = explain(&owner, &cluster.0).pop().unwrap();
        assert_eq!((basis, names(&part)), (Basis::Namespaces, vec!["ours".to_owned()]));
        assert!(names(&View::of(&user("guest", &[]), &cluster.0)).is_empty());
        let widened = cluster.labelled("tools", json!({"team": "a"}));
        assert!(names(&View::of(&owner, &widened.0)).is_empty());
    }
}
