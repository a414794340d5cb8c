//! The classes that one Tenant may use, among those that the user sees for all of theirs.

use futures::future::try_join_all;
use serde::Serialize;
use serde_json::Value;
use tenantgate_filters::{
    admit::classes::{ClassKind, ClassOptions, KINDS},
    rules::Policy,
};

use super::cluster::{Answer, Cluster, Listing};

pub struct Classes(Vec<(&'static ClassKind, Listing<Value>)>);

/// One kind of class.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    pub kind: &'static str,
    /// Those that exist. `None` if the user may not list the kind.
    pub usable: Option<Vec<String>>,
    /// What an object gets that names no class: the Tenant's default, or else the cluster's.
    pub default: Option<String>,
    /// What the Tenant allows, in words. `None` where it sets no limit.
    pub allowed: Option<String>,
}

impl Classes {
    pub async fn read(cluster: &Cluster) -> anyhow::Result<Self> {
        let list = async |kind: &'static ClassKind| {
            let path = format!("/apis/{}/v1/{}", kind.group, kind.plural);
            anyhow::Ok((kind, cluster.list(&path).await?))
        };
        Ok(Self(try_join_all(KINDS.map(list)).await?))
    }

    pub fn offered(&self, policy: &Policy) -> Vec<Offer> {
        self.0.iter().map(|(kind, all)| Offer::of(kind, all, &policy.options.classes)).collect()
    }
}

impl Offer {
    fn of(kind: &'static ClassKind, listing: &Listing<Value>, options: &ClassOptions) -> Self {
        let name = |class: &Value| class["metadata"]["name"].as_str().unwrap_or("").to_owned();
        let is_usable = |class: &&Value| {
            let labels = serde_json::from_value(class["metadata"]["labels"].clone());
            options.may_use(kind, &name(class), &labels.unwrap_or_default())
        };
        let mut usable = Vec::from_iter(listing.items.iter().filter(is_usable));

        let allowance = options.of(kind);
        let own_default = allowance.and_then(|it| it.default_class()).map(str::to_owned);
        // To name the cluster's default is to name none, which gives the Tenant's.
        usable.retain(|class| {
            !kind.is_marked_as_default(class) || own_default.iter().all(|it| *it == name(class))
        });
        let of_cluster = kind.cluster_default_among(usable.iter().copied());

        Self {
            kind: kind.kind,
            default: own_default.or_else(|| of_cluster.map(name)),
            usable: (listing.answer != Answer::Forbidden)
                .then(|| usable.iter().map(|class| name(class)).collect()),
            allowed: allowance.map(ToString::to_string),
        }
    }
}
