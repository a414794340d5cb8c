//! Finds the cluster-scoped objects that a view shows, by listing each kind that it has a sight of.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResourceList;
use tenantgate_controller::objects;
use tenantgate_filters::{
    admit::Context,
    request::{Query, Resource, Verb},
    user::User,
    view::{Basis, DEFINITIONS, Item, Kind, Sight, View},
};

use super::{
    cluster::{Cluster, IN_FLIGHT},
    report::{Grant, Object, Report},
};

const READING: [Verb; 3] = [Verb::Get, Verb::List, Verb::Watch];
const WRITING: [Verb; 3] = [Verb::Update, Verb::Patch, Verb::Delete];

pub struct Survey<'a> {
    pub cluster: &'a Cluster,
    pub user: &'a User,
    pub view: &'a View,
    pub parts: &'a [(Basis<'a>, View)],
}

impl Survey<'_> {
    /// An API that does not answer costs a note, and the others are still reported.
    pub async fn add_to(&self, report: &mut Report) -> anyhow::Result<()> {
        let kinds = self.kinds(&mut report.notes).await?;
        let surveys = stream::iter(&kinds).map(|kind| self.objects(kind)).buffered(IN_FLIGHT);
        for (kind, found) in kinds.iter().zip(surveys.collect::<Vec<_>>().await) {
            match found {
                Ok(found) if kind.is_tenants() => report.tenants = found,
                Ok(found) => report.objects.extend(found),
                Err(error) => {
                    report.notes.push(format!("cannot read {}: {error}", kind.qualified()))
                }
            }
        }
        Ok(())
    }

    /// In order of name, each in its most preferred version.
    async fn kinds(&self, notes: &mut Vec<String>) -> anyhow::Result<Vec<Resource>> {
        let client = &self.cluster.client;
        let groups = self.cluster.ask(client.list_api_groups()).await?.groups;
        let served = groups.iter().flat_map(|group| {
            group.versions.iter().map(|it| (group.name.as_str(), it.version.as_str()))
        });
        let served = Vec::from_iter([("", "v1")].into_iter().chain(served));
        let discover = async |&(group, version): &(&str, &str)| match group {
            "" => self.cluster.ask(client.list_core_api_resources(version)).await,
            _ => {
                self.cluster
                    .ask(client.list_api_group_resources(&format!("{group}/{version}")))
                    .await
            }
        };
        let answers: Vec<_> =
            stream::iter(&served).map(discover).buffered(IN_FLIGHT).collect().await;
        let (mut kinds, mut met) = (Vec::new(), BTreeSet::new());
        for (&(group, version), answer) in served.iter().zip(answers) {
            let listed = answer.unwrap_or_else(|error| {
                notes.push(format!("cannot read the API {group}/{version}: {error}"));
                APIResourceList::default()
            });
            for entry in listed.resources {
                let (group, version) = (group.to_owned(), version.to_owned());
                let kind = Resource { group, version, plural: entry.name, ..Resource::default() };
                if !entry.namespaced
                    && entry.verbs.iter().any(|verb| verb == "list")
                    && !kind.is_namespaces()
                    && self.view.sight(&kind.group, &kind.plural).is_some()
                    && met.insert(kind.qualified())
                {
                    kinds.push(kind);
                }
            }
        }
        kinds.sort_by_cached_key(Resource::qualified);
        Ok(kinds)
    }

    async fn objects(&self, kind: &Resource) -> anyhow::Result<Vec<Object>> {
        let (Self { cluster, user, view, parts }, Resource { group, plural, .. }) = (self, kind);
        let is_whole = view.yields_to_rbac(group, plural)
            && cluster.allows(user, ["list", group, plural]).await?;
        let mut sights = Vec::new();
        for (basis, part) in *parts {
            sights.extend(part.sight(group, plural).map(|sight| (Grant::from(basis), sight)));
        }
        if Kind::of(group, plural) == Some(DEFINITIONS) {
            let namespaces = view.namespaces();
            for (namespace, rules) in namespaces.iter().zip(cluster.rules(user, namespaces).await?)
            {
                let sight = Sight::default().with_listable_kinds(&rules);
                // One namespace is named for each set of rights.
                if sights.iter().all(|(_, known)| *known != sight) {
                    sights.push((Grant::rbac(Some(namespace)), sight));
                }
            }
        }

        let (path, query) = (kind.collection_path(None), Query::default());
        let mut found = Vec::new();
        for object in cluster.ask(objects::list(&cluster.client, &path, &query)).await? {
            let metadata = Context::metadata(&object);
            let item = Item {
                name: metadata.name.as_deref().unwrap_or_default(),
                uid: metadata.uid.as_deref().unwrap_or_default(),
                labels: &metadata.labels.unwrap_or_default(),
                owner_references: metadata.owner_references.as_deref().unwrap_or_default(),
            };
            let showing = sights.iter().filter(|(_, sight)| sight.shows(&item));
            let mut grants = Vec::from_iter(showing.map(|(grant, _)| grant.clone()));
            grants.extend(is_whole.then(|| Grant::rbac(None)));
            let mut verbs = if grants.is_empty() { Vec::new() } else { READING.to_vec() };
            let permits =
                |view: &View, verb| view.write_permit(verb, group, plural, &item).is_some();
            verbs.extend(WRITING.into_iter().filter(|verb| permits(view, *verb)));
            for (basis, part) in *parts {
                let grant =
                    WRITING.iter().any(|verb| permits(part, *verb)).then(|| Grant::from(basis));
                grants.extend(grant.filter(|grant| !grants.contains(grant)));
            }
            if !verbs.is_empty() {
                let verbs = verbs.into_iter().map(Verb::as_str).collect();
                found.push(Object {
                    resource: kind.qualified(),
                    name: item.name.into(),
                    verbs,
                    grants,
                });
            }
        }
        Ok(found)
    }
}
