//! Lists what the caller may do in a namespace: RBAC's rules, less what is refused, and what we add.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::authorization::v1::{ResourceRule, SubjectRulesReviewStatus};
use tenantgate_controller::discovery::{Resources, Scope};
use tenantgate_filters::{
    confinement::Bar,
    pairs,
    request::{Resource, Verb},
    review::{self, ANY},
    view::{Kind, NAMESPACES, Reach, View},
};

use super::{Asker, SelfReviews};
use crate::status::Refusal;

const READS: [Verb; 3] = [Verb::Get, Verb::List, Verb::Watch];

impl SelfReviews {
    pub(super) async fn rules(
        &self,
        asker: &Asker,
        namespace: &str,
        mut status: SubjectRulesReviewStatus,
    ) -> Result<SubjectRulesReviewStatus, Refusal> {
        let mut rules = std::mem::take(&mut status.resource_rules);
        if asker.is_confined {
            let view = View::of(asker.caller.user(), &asker.state.snapshot);
            let is_complete;
            (rules, is_complete) = self.without_refused(asker, &view, namespace, rules).await?;
            rules.extend(self.of_view(asker, &view).await?);
            let shows_any_group = view.selected_groups().any(|group| group == ANY);
            let gaps = [
                shows_any_group.then(|| "GlobalProxySettings may show kinds of any group".into()),
                (!is_complete).then(|| {
                    let most = pairs::BUDGET;
                    format!(
                        "rules past {most} pairs of group and resource may list what is refused"
                    )
                }),
            ];
            if gaps.iter().any(Option::is_some) {
                let causes = [status.evaluation_error.take()].into_iter().chain(gaps).flatten();
                status.evaluation_error = Some(Vec::from_iter(causes).join("; "));
                status.incomplete = true;
            }
        }
        let on_namespaces = |verbs| review::rule(verbs, NAMESPACES.group, NAMESPACES.plural);
        let is_lent = asker.creates_namespaces() && self.lends_rights();
        rules.extend(is_lent.then(|| on_namespaces(&[Verb::Create])));
        if review::is_name(namespace) && self.edits_namespace(asker, namespace).await? {
            let resource_names = Some(vec![namespace.into()]);
            rules.push(ResourceRule {
                resource_names,
                ..on_namespaces(&[Verb::Update, Verb::Patch])
            });
        }
        Ok(SubjectRulesReviewStatus { resource_rules: rules, ..status })
    }

    async fn without_refused(
        &self,
        asker: &Asker,
        view: &View,
        namespace: &str,
        rules: Vec<ResourceRule>,
    ) -> Result<(Vec<ResourceRule>, bool), Refusal> {
        let reach = match review::is_name(namespace) {
            true => self.confine.reach(&asker.caller, namespace, &asker.state).await?,
            false => Reach::Closed,
        };
        // No RoleBinding there names them, so these are the groups of ClusterRoles: a few.
        let groups = rules.iter().flat_map(|rule| rule.api_groups.iter().flatten());
        let groups = groups.filter(|_| reach == Reach::Closed).map(String::as_str);
        let known = self.resources_of(groups.collect()).await;
        let is_elsewhere = |resource: &Resource| {
            let described = known.get(&resource.group).and_then(|it| it.get(&resource.plural));
            described.is_some_and(|it| it.scope == Scope::Cluster) && !resource.is_namespaces()
        };
        let creates_by_rbac = asker.creates_namespaces() && !self.lends_rights();
        Ok(review::without(rules, |verb, resource| {
            if resource.is_namespaces() && verb == Verb::Create {
                return !creates_by_rbac;
            }
            Bar::in_view(verb, resource, view).is_some()
                || reach == Reach::Closed && !is_elsewhere(resource)
        }))
    }

    /// The cluster-scoped kinds that the view serves, and the writes that are granted on them.
    async fn of_view(
        &self,
        Asker { caller, state, .. }: &Asker,
        view: &View,
    ) -> Result<Vec<ResourceRule>, Refusal> {
        let groups = Kind::all().map(|kind| kind.group).chain(view.selected_groups());
        let mut rules = Vec::new();
        for (group, resources) in self.resources_of(groups.collect()).await {
            for (plural, described) in BTreeMap::from_iter(resources) {
                if described.scope != Scope::Cluster
                    || plural.contains('/')
                    || view.sight(&group, &plural).is_none()
                {
                    continue;
                }
                let (group, version) = (group.clone(), described.version);
                let kind = Resource { group, version, plural, ..Resource::default() };
                let is_served =
                    self.lookout.serves(caller, Verb::List, &kind, state).await? == Some(true);
                let writes = [Verb::Update, Verb::Patch, Verb::Delete].into_iter();
                let writes =
                    writes.filter(|verb| view.may_write_some(*verb, &kind.group, &kind.plural));
                let verbs: Vec<_> = READS.into_iter().filter(|_| is_served).chain(writes).collect();
                rules.extend(
                    (!verbs.is_empty()).then(|| review::rule(&verbs, &kind.group, &kind.plural)),
                );
            }
        }
        Ok(rules)
    }

    /// A group that cannot be reached serves nothing.
    async fn resources_of(&self, groups: BTreeSet<&str>) -> BTreeMap<String, Resources> {
        let mut asked = Vec::new();
        for group in groups {
            asked.push(async move {
                (group.to_owned(), self.discovery.group(group).await.unwrap_or_default())
            });
        }
        futures::future::join_all(asked).await.into_iter().collect()
    }
}
