//! What the `proxySettings` of a Tenant's owner let them write, judged on whole objects.

use serde_json::Value;

use crate::{
    admit::Context,
    request::{Resource, Verb},
    view::{Item, Permit, VOLUMES, View},
};

/// How an update would do more than `Update` grants.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overreach {
    #[error("proxySettings do not let an update take the object out of your Tenant's reach")]
    Escapes,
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
) -> Result<(), Overreach> {
    permit(view, Verb::Update, resource, new).ok_or(Overreach::Escapes)?;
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
            assert_eq!(check_update(&view, &volumes, &old, &new), expected, "{new}");
        }
    }
}
