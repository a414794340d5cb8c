//! What the `proxySettings` of a Tenant's owner let them write, judged on whole objects.

use serde_json::Value;

use crate::{
    admit::Context,
    index::Snapshot,
    request::{Resource, Verb},
    view::{Item, Kind, Permit, VOLUMES, View},
};

/// How an update would do more than `Update` grants.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overreach {
    #[error("proxySettings do not let an update take the object out of your Tenant's reach")]
    Escapes,
    #[error("proxySettings do not let an update move the object into or out of another Tenant")]
    Neighbour,
    #[error("proxySettings do not let an update change metadata.ownerReferences, which can delete")]
    Owners,
    #[error("proxySettings do not let an update reserve a volume for a claim outside your view")]
    Claim,
}

/// Asks something of the parts of an object that a view is judged on.
pub fn with_item<T>(object: &Value, ask: impl FnOnce(&Item<'_>) -> T) -> T {
    let metadata = Context::metadata(object);
    ask(&Item {
        name: &metadata.name.unwrap_or_default(),
        uid: &metadata.uid.unwrap_or_default(),
        labels: &metadata.labels.unwrap_or_default(),
        owner_references: &metadata.owner_references.unwrap_or_default(),
    })
}

pub fn permit(view: &View, verb: Verb, resource: &Resource, object: &Value) -> Option<Permit> {
    with_item(object, |item| view.write_permit(verb, &resource.group, &resource.plural, item))
}

pub fn check_update(
    view: &View,
    resource: &Resource,
    old: &Value,
    new: &Value,
    snapshot: &Snapshot,
) -> Result<(), Overreach> {
    permit(view, Verb::Update, resource, new).ok_or(Overreach::Escapes)?;
    let kind = Kind::of(&resource.group, &resource.plural).ok_or(Overreach::Escapes)?;
    let moves =
        |old: &Item<'_>| with_item(new, |new| view.differs_for_others(kind, [old, new], snapshot));
    if with_item(old, moves) {
        return Err(Overreach::Neighbour);
    }
    if old["metadata"]["ownerReferences"] != new["metadata"]["ownerReferences"] {
        return Err(Overreach::Owners);
    }
    let [before, after] = [old, new].map(|volume| &volume["spec"]["claimRef"]);
    let is_theirs = |namespace: &str| view.namespaces_across().contains(namespace);
    if resource.plural == VOLUMES.plural
        && before != after
        && after["namespace"].as_str().is_some_and(|namespace| !is_theirs(namespace))
    {
        return Err(Overreach::Claim);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        fixtures::{Cluster, user},
        labels,
    };

    #[test]
    fn an_update_stays_within_the_tenant_and_deletes_nothing() {
        let settings = json!([{"kind": "PersistentVolumes", "operations": ["Update"]}]);
        let owners = json!([{"kind": "User", "name": "owner", "proxySettings": settings}]);
        let cluster = Cluster::default().tenant("oak", json!({"owners": owners}));
        let cluster = cluster.namespace("oak-web", Some("oak")).namespace("tools", None);
        let view = View::of(&user("owner", &[]), &cluster.0);
        let volume = |tenant: &str, claim: Option<&str>| {
            let claim = claim.map(|namespace| json!({"namespace": namespace, "name": "data"}));
            json!({"metadata": {"labels": {labels::TENANT: tenant}}, "spec": {"claimRef": claim}})
        };
        let mut owned = volume("oak", None);
        owned["metadata"]["ownerReferences"] = json!([crate::fixtures::reference("gone")]);
        let table = [
            (volume("oak", Some("tools")), Ok(())),
            (volume("oak", None), Ok(())),
            (volume("oak", Some("oak-web")), Ok(())),
            (volume("oak", Some("elm-web")), Err(Overreach::Claim)),
            (volume("elm", None), Err(Overreach::Escapes)),
            (owned, Err(Overreach::Owners)),
        ];
        let volumes = Resource { plural: VOLUMES.plural.into(), ..Resource::default() };
        for (new, expected) in table {
            let old = volume("oak", Some("tools"));
            assert_eq!(check_update(&view, &volumes, &old, &new, &cluster.0), expected, "{new}");
        }
    }

    #[test]
    fn an_update_moves_nothing_into_or_out_of_a_tenant_of_others() {
        let settings =
            ["Nodes", "StorageClasses"].map(|kind| json!({"kind": kind, "operations": ["Update"]}));
        let selecting = |label: &str, owner: &str| {
            json!({
                "owners": [{"kind": "User", "name": owner, "proxySettings": settings}],
                "nodeSelector": {label: "yes"}, "storageClasses": {"matchLabels": {label: "yes"}},
            })
        };
        let cluster = (Cluster::default().tenant("unlimited", json!({})))
            .tenant("oak", selecting("oak", "owner"))
            .tenant("ash", selecting("ash", "owner"))
            .tenant("elm", selecting("elm", "neighbour"));
        let view = View::of(&user("owner", &[]), &cluster.0);
        let labelled = |keys: &str| {
            let labels = Value::from_iter(keys.split(' ').map(|key| (key, "yes")));
            json!({"metadata": {"name": "one", "labels": labels}})
        };
        let table = [
            ("oak", "oak elm", Err(Overreach::Neighbour)),
            ("oak elm", "oak", Err(Overreach::Neighbour)),
            ("oak elm", "oak elm other", Ok(())),
            ("oak", "oak other", Ok(())),
            ("oak", "oak ash", Ok(())),
            ("oak ash", "oak", Ok(())),
        ];
        for (group, plural) in [("", "nodes"), ("storage.k8s.io", "storageclasses")] {
            let kind = Resource { group: group.into(), plural: plural.into(), ..<_>::default() };
            for (old, new, expected) in &table {
                let found = check_update(&view, &kind, &labelled(old), &labelled(new), &cluster.0);
                assert_eq!(found, *expected, "{plural}: {old} to {new}");
            }
        }
    }
}
